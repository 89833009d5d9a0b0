using System;
using System.Collections.Generic;

namespace Lockstep.Components
{
    /// <summary>Keeps a world's bodies and shapes in step with a hierarchy of nodes.</summary>
    public sealed class Stage
    {
        sealed class Owner
        {
            public SceneNode Node;
            public Frame Frame;
            public readonly List<(Collider Collider, ShapeDef Def)> Shapes = new List<(Collider, ShapeDef)>();
        }

        readonly World world;
        readonly SortedSet<ulong> keys = new SortedSet<ulong>();
        Dictionary<ulong, Owner> owners = new Dictionary<ulong, Owner>();
        RenderPose[] poses = Array.Empty<RenderPose>();
        ulong cursor;

        public Stage(World world) => this.world = world;

        public SceneNode Root { get; } = new SceneNode();

        /// <summary>Call it after changing the hierarchy. It compares the hierarchy with the world, and gives commands
        /// only for what differs, so it disturbs nothing else and may be called after a restore.</summary>
        public void Sync()
        {
            var found = new Dictionary<ulong, Owner>();
            Collect(Root, Frame.Identity, null, Frame.Identity, found);
            foreach (ulong key in keys)
                if (!found.ContainsKey(key) && world.BodyExists(new Body(key))) world.BodyDestroy(new Body(key));
            keys.Clear();
            keys.UnionWith(found.Keys);
            owners = found;
            foreach (ulong key in keys)
            {
                try
                {
                    SyncBody(found[key]);
                }
                catch (LockstepException refusal)
                {
                    throw new LockstepException(refusal.Code, $"{Describe(found[key].Node)}: {refusal.Message}");
                }
            }
        }

        /// <summary>Null for a body that is not this stage's.</summary>
        public SceneNode NodeOf(Body body) => owners.TryGetValue(body.Key, out Owner owner) ? owner.Node : null;

        public Collider ColliderOf(Body body, ulong number) =>
            owners.TryGetValue(body.Key, out Owner owner) && number >= 1 && number <= (ulong)owner.Shapes.Count
                ? owner.Shapes[(int)number - 1].Collider
                : null;

        /// <summary>Where to draw each body of the world that may have moved since the last call.</summary>
        public ReadOnlySpan<RenderPose> MovedPoses(float alpha)
        {
            uint bodies = world.Bodies(default);
            if (poses.Length < bodies) poses = new RenderPose[2 * bodies];
            return poses.AsSpan(0, (int)world.MovedPoses(alpha, ref cursor, poses));
        }

        static string Describe(SceneNode node) => $"node {node.Key} \"{node.Name}\"";

        void Collect(SceneNode node, Frame inWorld, Owner rigid, Frame inRigid, Dictionary<ulong, Owner> found)
        {
            inWorld = inWorld.Then(node);
            inRigid = inRigid.Then(node);
            Owner owner = rigid;
            if (node.Rigidbody != null || (rigid == null && node.Colliders.Count > 0))
            {
                if (node.Key == 0 || found.ContainsKey(node.Key))
                    throw new InvalidOperationException($"{Describe(node)} is a body, so it needs a key of its own");
                if (TypeOf(node) != Ls.BodyStatic && world.BodyExists(node.Body))
                {
                    BodyState now = world.BodyGetState(node.Body);
                    inWorld = new Frame(now.Position, (FixedQuat)now.Rotation, inWorld.Scale);
                }
                inRigid = new Frame(default, FixedQuat.Identity, inWorld.Scale);
                found[node.Key] = owner = new Owner { Node = node, Frame = inWorld };
            }
            foreach (Collider collider in node.Colliders)
            {
                ShapeDef def = collider.Def;
                // A bare pointer could outlive its asset, between one Sync and the next.
                if (def.Asset != IntPtr.Zero)
                    throw new InvalidOperationException($"{Describe(node)}: give the asset to the Collider, and not to its Def");
                def.Asset = collider.Asset?.Handle ?? IntPtr.Zero;
                def = inRigid.Place(def);
                def.Number = (uint)owner.Shapes.Count + 1;
                (collider.Node, collider.Shape) = (node, new Shape { Body = owner.Node.Body, Number = def.Number });
                owner.Shapes.Add((collider, def));
            }
            foreach (SceneNode child in node.Children)
                Collect(child, inWorld, node.Rigidbody != null ? owner : rigid, inRigid, found);
        }

        static uint TypeOf(SceneNode node) => node.Rigidbody?.Def.Type ?? Ls.BodyStatic;

        void SyncBody(Owner owner)
        {
            SceneNode node = owner.Node;
            BodyDef def = node.Rigidbody?.Def ?? BodyDef.Default;
            (def.Key, def.Type) = (node.Key, TypeOf(node));
            (def.Position, def.Rotation) = (owner.Frame.Position, (Quat)owner.Frame.Rotation);
            bool isNew = !world.BodyExists(node.Body);
            if (isNew) world.BodyCreate(def, node.Name);
            BodyState now = world.BodyGetState(node.Body);
            // A dynamic body cannot have a mesh, so its shapes change while it is of the other type.
            if (def.Type == Ls.BodyDynamic) SyncShapes(owner);
            if (now.Type != def.Type)
            {
                world.BodySetType(node.Body, def.Type);
                world.BodySetOptions(node.Body, def);
                world.BodySetDamping(node.Body, def.LinearDamping, def.AngularDamping);
            }
            if (def.Type != Ls.BodyDynamic) SyncShapes(owner);
            float mass = node.Rigidbody?.Mass ?? 0;
            if (now.Type != def.Type || (isNew && mass != 0))
                world.BodyOverrideMass(node.Body, mass != 0 ? Ls.MassTotal : 0, new Mass { MassValue = mass });
            if (def.Type == Ls.BodyStatic && (now.Position != def.Position || !Frame.AreAlike(now.Rotation, def.Rotation)))
                world.BodySetPose(node.Body, def.Position, def.Rotation);
        }

        void SyncShapes(Owner owner)
        {
            var present = new Shape[world.BodyShapes(owner.Node.Body, default)];
            world.BodyShapes(owner.Node.Body, present);
            var kept = new bool[owner.Shapes.Count + 1];
            foreach (Shape shape in present)
            {
                if (shape.Number < (ulong)kept.Length) kept[shape.Number] = true;
                else world.ShapeDestroy(shape);
            }
            foreach ((_, ShapeDef def) in owner.Shapes)
            {
                var shape = new Shape { Body = owner.Node.Body, Number = def.Number };
                if (!kept[def.Number]) world.ShapeCreate(owner.Node.Body, def);
                else if (!AreAlike(world.ShapeGet(shape), def)) world.ShapeSet(shape, def);
            }
        }

        static bool AreAlike(ShapeDef a, ShapeDef b)
        {
            if (!Frame.AreAlike(a.Rotation, b.Rotation)) return false;
            // Equal assets are one to a world, whichever pointer it was given.
            if (a.Asset != IntPtr.Zero && b.Asset != IntPtr.Zero && NameOf(a.Asset) == NameOf(b.Asset)) a.Asset = b.Asset;
            return (a.Type, a.Asset, a.Radius, a.HalfHeight, a.Density, a.Flags, a.UserData) ==
                   (b.Type, b.Asset, b.Radius, b.HalfHeight, b.Density, b.Flags, b.UserData) &&
                   (a.Friction, a.Restitution, a.StaticFriction, a.RollingResistance, a.FrictionCombine, a.RestitutionCombine) ==
                   (b.Friction, b.Restitution, b.StaticFriction, b.RollingResistance, b.FrictionCombine, b.RestitutionCombine) &&
                   (a.Layer, a.Category, a.Mask, a.Group) == (b.Layer, b.Category, b.Mask, b.Group) &&
                   AreAlike(a.HalfExtents, b.HalfExtents) && AreAlike(a.Scale, b.Scale) &&
                   AreAlike(a.Position, b.Position) && AreAlike(a.SurfaceVelocity, b.SurfaceVelocity);
        }

        static (ulong, ulong) NameOf(IntPtr asset)
        {
            AssetName name = Native.ls_asset_get_name(asset);
            return (name.Low, name.High);
        }

        static bool AreAlike(Vec3 a, Vec3 b) => (a.X, a.Y, a.Z) == (b.X, b.Y, b.Z);
    }
}
