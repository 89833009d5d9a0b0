// The float types have no arithmetic: C# may round it differently from one runtime to the next. Work in the fixed ones.
using System;

namespace Lockstep
{
    public partial struct Vec3
    {
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);
        public static Quat Identity => new Quat(0, 0, 0, 1);
        public static Quat FromAxisAngle(Vec3 axis, float angle) => Native.ls_quat_from_axis_angle(axis, angle);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    /// <summary>It is also the type of a position in the world.</summary>
    public partial struct FixedVec3 : IEquatable<FixedVec3>
    {
        public FixedVec3(Fixed x, Fixed y, Fixed z) => (X, Y, Z) = (x, y, z);

        public Fixed Length => Fixed.FromBits(Native.ls_fixed_vec3_length(this));
        public FixedVec3 Normalized => Native.ls_fixed_vec3_normalize(this);

        public static explicit operator FixedVec3(Vec3 v) => new FixedVec3((Fixed)v.X, (Fixed)v.Y, (Fixed)v.Z);
        public static explicit operator Vec3(FixedVec3 v) => new Vec3((float)v.X, (float)v.Y, (float)v.Z);
        public static FixedVec3 operator +(FixedVec3 a, FixedVec3 b) => new FixedVec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static FixedVec3 operator -(FixedVec3 a, FixedVec3 b) => new FixedVec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static FixedVec3 operator -(FixedVec3 v) => new FixedVec3(-v.X, -v.Y, -v.Z);
        public static FixedVec3 operator *(FixedVec3 v, Fixed factor) => new FixedVec3(v.X * factor, v.Y * factor, v.Z * factor);
        public static bool operator ==(FixedVec3 a, FixedVec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(FixedVec3 a, FixedVec3 b) => !(a == b);

        /// <summary>Component by component.</summary>
        public static FixedVec3 Scale(FixedVec3 a, FixedVec3 b) => new FixedVec3(a.X * b.X, a.Y * b.Y, a.Z * b.Z);
        public static Fixed Dot(FixedVec3 a, FixedVec3 b) => Fixed.FromBits(Native.ls_fixed_vec3_dot(a, b));
        public static FixedVec3 Cross(FixedVec3 a, FixedVec3 b) => Native.ls_fixed_vec3_cross(a, b);
        public static Fixed Distance(FixedVec3 a, FixedVec3 b) => Fixed.FromBits(Native.ls_fixed_vec3_distance(a, b));
        public static FixedVec3 Lerp(FixedVec3 from, FixedVec3 to, Fixed t) => Native.ls_fixed_vec3_lerp(from, to, t.Bits);

        public bool Equals(FixedVec3 other) => this == other;
        public override bool Equals(object obj) => obj is FixedVec3 other && this == other;
        // HashCode.Combine differs from one process to the next.
        public override int GetHashCode() => unchecked((X.Bits * 31 + Y.Bits) * 31 + Z.Bits).GetHashCode();
        public override string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct FixedQuat
    {
        public FixedQuat(Fixed x, Fixed y, Fixed z, Fixed w) => (X, Y, Z, W) = (x, y, z, w);

        public static FixedQuat Identity => new FixedQuat(0, 0, 0, 1);
        public FixedQuat Inverse => Native.ls_fixed_quat_conjugate(this);
        public FixedQuat Normalized => Native.ls_fixed_quat_normalize(this);

        public static explicit operator FixedQuat(Quat q) => new FixedQuat((Fixed)q.X, (Fixed)q.Y, (Fixed)q.Z, (Fixed)q.W);
        public static explicit operator Quat(FixedQuat q) => new Quat((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
        /// <summary>The rotation b, then a.</summary>
        public static FixedQuat operator *(FixedQuat a, FixedQuat b) => Native.ls_fixed_quat_mul(a, b);
        public static FixedVec3 operator *(FixedQuat q, FixedVec3 v) => Native.ls_fixed_quat_rotate(q, v);

        public static FixedQuat FromAxisAngle(FixedVec3 axis, Fixed angle) => Native.ls_fixed_quat_from_axis_angle(axis, angle.Bits);
        public static FixedQuat Slerp(FixedQuat from, FixedQuat to, Fixed t) => Native.ls_fixed_quat_slerp(from, to, t.Bits);
        public override string ToString() => $"({X}, {Y}, {Z}, {W})";
    }
}
