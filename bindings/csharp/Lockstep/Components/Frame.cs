using System;

namespace Lockstep.Components
{
    /// <summary>A pose with a scale along its own axes, composed in fixed point. Shear is dropped.</summary>
    readonly struct Frame
    {
        public readonly FixedVec3 Position, Scale;
        public readonly FixedQuat Rotation;

        public Frame(FixedVec3 position, FixedQuat rotation, FixedVec3 scale) =>
            (Position, Rotation, Scale) = (position, rotation, scale);

        public static Frame Identity => new Frame(default, FixedQuat.Identity, new FixedVec3(1, 1, 1));

        public Frame Then(SceneNode child) => Then(child.Position, child.Rotation, (FixedVec3)child.Scale);

        public Frame Then(FixedVec3 position, Quat rotation, FixedVec3 scale)
        {
            FixedQuat turn = ((FixedQuat)rotation).Normalized;
            int x = Sign(Scale.X), y = Sign(Scale.Y), z = Sign(Scale.Z);
            // A mirror passes through a rotation, and leaves the rotation's mirror image.
            var mirrored = new FixedQuat(turn.X * (y * z), turn.Y * (x * z), turn.Z * (x * y), turn.W);
            var stretch = new FixedVec3(x * Along(turn, 1, 0, 0), y * Along(turn, 0, 1, 0), z * Along(turn, 0, 0, 1));
            return new Frame(Position + Rotation * FixedVec3.Scale(Scale, position), Rotation * mirrored,
                             FixedVec3.Scale(stretch, scale));
        }

        /// <summary>A round shape cannot be squashed, so it takes the largest scale across it.</summary>
        public ShapeDef Place(ShapeDef def)
        {
            Frame frame = Then((FixedVec3)def.Position, def.Rotation, new FixedVec3(1, 1, 1));
            var size = new FixedVec3(Fixed.Abs(frame.Scale.X), Fixed.Abs(frame.Scale.Y), Fixed.Abs(frame.Scale.Z));
            Fixed across = Fixed.Max(size.X, size.Z);
            bool upsideDown = frame.Scale.Y < 0 && (def.Type == Ls.ShapeCone || def.Type == Ls.ShapePlane);
            def.Position = (Vec3)frame.Position;
            def.Rotation = (Quat)(upsideDown ? frame.Rotation * new FixedQuat(1, 0, 0, 0) : frame.Rotation);
            def.Radius = (float)((Fixed)def.Radius * (def.Type == Ls.ShapeSphere ? Fixed.Max(across, size.Y) : across));
            def.HalfHeight = (float)((Fixed)def.HalfHeight * size.Y);
            def.HalfExtents = (Vec3)FixedVec3.Scale((FixedVec3)def.HalfExtents, size);
            if (def.Asset != IntPtr.Zero) def.Scale = (Vec3)FixedVec3.Scale((FixedVec3)def.Scale, frame.Scale);
            return def;
        }

        /// <summary>The library normalises a rotation that it is given, which may change its last bits.</summary>
        public static bool AreAlike(Quat a, Quat b)
        {
            FixedQuat between = (FixedQuat)a * ((FixedQuat)b).Inverse;
            return new FixedVec3(between.X, between.Y, between.Z).Length < Fixed.Ratio(1, 1000000);
        }

        static int Sign(Fixed value) => value < 0 ? -1 : 1;

        Fixed Along(FixedQuat turn, int x, int y, int z)
        {
            Fixed size = Fixed.Abs(Scale.X);
            bool isEven = size == Fixed.Abs(Scale.Y) && size == Fixed.Abs(Scale.Z);
            return isEven ? size : FixedVec3.Scale(Scale, turn * new FixedVec3(x, y, z)).Length;
        }
    }
}
