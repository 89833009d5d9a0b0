// What the headers' inline functions give to C.
using System;

namespace Lockstep
{
    public partial struct ShapeDef
    {
        public static ShapeDef Plane() => Of(Ls.ShapePlane, 0, 0);
        public static ShapeDef Sphere(float radius) => Of(Ls.ShapeSphere, radius, 0);
        public static ShapeDef Capsule(float radius, float halfHeight) => Of(Ls.ShapeCapsule, radius, halfHeight);
        public static ShapeDef Cylinder(float radius, float halfHeight) => Of(Ls.ShapeCylinder, radius, halfHeight);
        public static ShapeDef Cone(float radius, float halfHeight) => Of(Ls.ShapeCone, radius, halfHeight);

        public static ShapeDef Box(float halfX, float halfY, float halfZ)
        {
            ShapeDef def = Of(Ls.ShapeBox, 0, 0);
            def.HalfExtents = new Vec3(halfX, halfY, halfZ);
            return def;
        }

        /// <summary>The type is such as Ls.ShapeHull or Ls.ShapeMesh. The definition only points to the asset,
        /// so do not use it once that is disposed of.</summary>
        public static ShapeDef Of(uint type, Asset asset)
        {
            ShapeDef def = Of(type, 0, 0);
            def.Asset = asset.Handle;
            return def;
        }

        static ShapeDef Of(uint type, float radius, float halfHeight)
        {
            ShapeDef def = Default;
            (def.Type, def.Radius, def.HalfHeight) = (type, radius, halfHeight);
            return def;
        }
    }

    public partial struct BodyDef
    {
        public static BodyDef Of(uint type, FixedVec3 position)
        {
            BodyDef def = Default;
            (def.Type, def.Position) = (type, position);
            return def;
        }
    }

    public partial struct JointDef
    {
        public static JointDef Of(uint type, Body a, Body b)
        {
            JointDef def = Default;
            (def.Type, def.BodyA, def.BodyB) = (type, a, b);
            return def;
        }
    }

    public unsafe partial struct Humanoid
    {
        /// <summary>In the order of Ls.BonePelvis and the rest.</summary>
        public BoneDef[] Bones()
        {
            Error error;
            Humanoid preset = this;
            var bones = new BoneDef[Ls.HumanoidBones];
            bones[0] = BoneDef.Default;
            fixed (BoneDef* first = bones)
                LockstepException.Check(Native.ls_humanoid_get_bones(&preset, first, (uint)bones.Length, &error), &error);
            return bones;
        }
    }

    public unsafe partial struct RagdollDef
    {
        public static RagdollDef Of(uint kind)
        {
            RagdollDef def;
            Native.ls_ragdoll_def_init(&def, (uint)sizeof(RagdollDef), kind);
            return def;
        }
    }

    public partial struct Query
    {
        public static Query Of(uint kind, FixedVec3 position)
        {
            Query query = Default;
            (query.Kind, query.Position) = (kind, position);
            return query;
        }

        public static Query Ray(FixedVec3 origin, Vec3 travel)
        {
            Query query = Of(Ls.QueryRay, origin);
            query.Travel = travel;
            return query;
        }
    }

    public unsafe partial struct Accumulator
    {
        /// <summary>The share of a step that is left over.</summary>
        public float Alpha { get { fixed (Accumulator* self = &this) return Native.ls_accumulator_alpha(self); } }

        /// <summary>Returns how many steps to run now.</summary>
        public uint Advance(TimeSpan elapsed)
        {
            fixed (Accumulator* self = &this)
                return Native.ls_accumulator_advance(self, (ulong)Math.Max(elapsed.Ticks, 0) * 100);
        }
    }

    public partial struct Body : IEquatable<Body>
    {
        public Body(ulong key) => Key = key;
        public static bool operator ==(Body a, Body b) => a.Key == b.Key;
        public static bool operator !=(Body a, Body b) => a.Key != b.Key;
        public bool Equals(Body other) => this == other;
        public override bool Equals(object obj) => obj is Body other && this == other;
        public override int GetHashCode() => Key.GetHashCode();
    }
}
