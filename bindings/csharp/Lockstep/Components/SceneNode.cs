using System;
using System.Collections.Generic;

namespace Lockstep.Components
{
    /// <summary>Makes its node a body. It is read when the body is made, and when its type changes; otherwise change
    /// the body through the world.</summary>
    public sealed class Rigidbody
    {
        /// <summary>The key, name and pose come from the node.</summary>
        public BodyDef Def = BodyDef.Default;
        /// <summary>Kilograms; 0 takes the mass from the colliders' densities.</summary>
        public float Mass;
    }

    /// <summary>A shape of the nearest Rigidbody at or above its node. With none there, its node is a static body.
    /// </summary>
    public sealed class Collider
    {
        public Collider(ShapeDef def) => Def = def;

        /// <summary>The type is such as Ls.ShapeHull or Ls.ShapeMesh.</summary>
        public Collider(uint type, Asset asset)
        {
            (Def, Asset) = (ShapeDef.Default, asset);
            Def.Type = type;
        }

        /// <summary>In its node's frame. The stage gives it its number and its asset.</summary>
        public ShapeDef Def;
        /// <summary>Every Stage.Sync reads it, so dispose of it only once the collider has left the stage.</summary>
        public Asset Asset { get; set; }

        /// <summary>As of the last Stage.Sync that found it.</summary>
        public Shape Shape { get; internal set; }
        public SceneNode Node { get; internal set; }
    }

    /// <summary>An object of an engine's hierarchy: a GameObject, or a Node3D.</summary>
    public sealed class SceneNode
    {
        readonly List<SceneNode> children = new List<SceneNode>();

        /// <summary>The key is that of its body, if it comes to have one: an entity id that every peer agrees on.</summary>
        public SceneNode(ulong key = 0, string name = null) => (Key, Name) = (key, name);

        public ulong Key { get; }
        public string Name { get; }
        public SceneNode Parent { get; private set; }
        public IReadOnlyList<SceneNode> Children => children;

        /// <summary>Relative to the parent. For a body that moves, the position and rotation are only where it starts.
        /// </summary>
        public FixedVec3 Position { get; set; }
        public Quat Rotation { get; set; } = Quat.Identity;
        public Vec3 Scale { get; set; } = new Vec3(1, 1, 1);

        public Rigidbody Rigidbody { get; set; }
        public List<Collider> Colliders { get; } = new List<Collider>();
        /// <summary>Yours: the engine's object, say.</summary>
        public object Tag { get; set; }

        public Body Body => new Body(Key);

        /// <summary>Takes the child from its parent, if it has one, and returns it.</summary>
        public SceneNode Add(SceneNode child)
        {
            for (SceneNode above = this; above != null; above = above.Parent)
                if (above == child) throw new ArgumentException("a node cannot be put under itself", nameof(child));
            child.Detach();
            child.Parent = this;
            children.Add(child);
            return child;
        }

        public void Detach()
        {
            Parent?.children.Remove(this);
            Parent = null;
        }
    }
}
