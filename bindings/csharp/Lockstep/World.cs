using System;

namespace Lockstep
{
    /// <summary>Each method is the C function of that name, without ls_ or ls_world_, and throws a
    /// LockstepException where that returns an error. Dispose of it: a finalizer would run on the wrong thread.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        IntPtr handle;

        public World() : this(WorldDef.Default) { }

        public World(WorldDef def)
        {
            Error error;
            IntPtr created;
            def.Error = &error;
            LockstepException.Check(Native.ls_world_create(&def, &created), &error);
            handle = created;
        }

        /// <summary>For the functions of Native.</summary>
        public IntPtr Handle => Native.Alive(handle, nameof(World));

        public void Dispose()
        {
            Native.ls_world_destroy(handle);
            handle = IntPtr.Zero;
        }

        /// <summary>Throws, with the world's message, unless a function of Native that changes it succeeded.</summary>
        public void Check(int result)
        {
            if (result != Ls.Ok) throw new LockstepException(result, Native.Text(Native.ls_world_error(handle)));
        }

        public Body BodyCreate(BodyDef def, string name)
        {
            fixed (byte* text = Native.Utf8(name))
            {
                def.Name = text;
                return BodyCreate(def);
            }
        }

        public string BodyName(Body body) => Native.Text(Native.ls_body_name(Handle, body));

        /// <summary>The last step's events of one type, in the library's own memory. They are valid until the world
        /// is next stepped, restored, rebuilt, reserved or disposed of.</summary>
        public ReadOnlySpan<WorldEvent> Events(uint type)
        {
            uint count;
            WorldEvent* events = Native.ls_world_events(Handle, type, &count);
            return new ReadOnlySpan<WorldEvent>(events, (int)count);
        }

        public void RenderPoses(float alpha, ReadOnlySpan<Body> bodies, Span<RenderPose> poses)
        {
            if (poses.Length < bodies.Length) throw new ArgumentException("there are more bodies than poses");
            fixed (Body* first = bodies)
            fixed (RenderPose* written = poses)
                LockstepException.Check(Native.ls_world_render_poses(Handle, alpha, first, (uint)bodies.Length, written));
        }

        /// <summary>For a query that has shapes, or bodies to ignore. Returns how many hits there are.</summary>
        public uint Query(Query query, ReadOnlySpan<ShapeDef> shapes, ReadOnlySpan<Body> ignored, Span<Hit> hits)
        {
            fixed (ShapeDef* firstShape = shapes)
            fixed (Body* firstIgnored = ignored)
            {
                query.Shapes = firstShape;
                query.ShapeCount = (uint)shapes.Length;
                query.Filter.Ignored = firstIgnored;
                query.Filter.IgnoredCount = (uint)ignored.Length;
                return Query(query, hits);
            }
        }

        public bool CastRay(FixedVec3 origin, Vec3 travel, out Hit hit)
        {
            Hit found = default;
            bool hits = Query(Lockstep.Query.Ray(origin, travel), new Span<Hit>(&found, 1)) > 0;
            hit = found;
            return hits;
        }

        public Ragdoll RagdollCreate(RagdollDef def, ReadOnlySpan<BoneDef> bones)
        {
            fixed (BoneDef* first = bones)
            {
                def.Bones = first;
                def.BoneCount = (uint)bones.Length;
                return RagdollCreate(def);
            }
        }

        /// <summary>Each span has an item for each sample of the area, row after row, or is empty.</summary>
        public void HeightFieldEdit(Shape shape, HeightArea area, ReadOnlySpan<float> heights, ReadOnlySpan<byte> materials = default)
        {
            CheckFills(area, heights.Length, materials.Length);
            fixed (float* firstHeight = heights)
            fixed (byte* firstMaterial = materials)
                Check(Native.ls_height_field_edit(Handle, shape, &area, firstHeight, firstMaterial));
        }

        /// <summary>The spans are as for HeightFieldEdit.</summary>
        public void HeightFieldGet(Shape shape, HeightArea area, Span<float> heights, Span<byte> materials = default)
        {
            CheckFills(area, heights.Length, materials.Length);
            fixed (float* firstHeight = heights)
            fixed (byte* firstMaterial = materials)
                LockstepException.Check(Native.ls_height_field_get(Handle, shape, &area, firstHeight, firstMaterial));
        }

        static void CheckFills(HeightArea area, int heights, int materials)
        {
            ulong samples = (ulong)area.Columns * area.Rows;
            if ((heights != 0 && (ulong)heights != samples) || (materials != 0 && (ulong)materials != samples))
                throw new ArgumentException($"it has {samples} samples, for {heights} heights and {materials} materials", nameof(area));
        }

        /// <summary>`velocities` is empty, for none, or as long as `positions`.</summary>
        public void ParticlesAdd(Deformable system, uint material, FixedVec3 origin, ReadOnlySpan<Vec3> positions, ReadOnlySpan<Vec3> velocities = default)
        {
            CheckPairs(positions.Length, velocities.Length);
            fixed (Vec3* firstPosition = positions, firstVelocity = velocities)
                Check(Native.ls_particles_add(Handle, system, material, (uint)positions.Length, origin, firstPosition, firstVelocity));
        }

        /// <summary>Returns how many points there are, and writes those that fit. The spans are as for ParticlesAdd.</summary>
        public uint DeformablePoints(Deformable deformable, FixedVec3 origin, Span<Vec3> positions, Span<Vec3> velocities = default)
        {
            CheckPairs(positions.Length, velocities.Length);
            fixed (Vec3* firstPosition = positions, firstVelocity = velocities)
                return Native.ls_deformable_points(Handle, deformable, origin, firstPosition, firstVelocity, (uint)positions.Length);
        }

        static void CheckPairs(int positions, int velocities)
        {
            if (velocities != 0 && velocities != positions) throw new ArgumentException("there must be a velocity for each position, or none");
        }

        /// <summary>Waits for the step that StepBegin started. Returns how many queued writes were refused.</summary>
        public uint StepEnd(Span<WriteError> errors)
        {
            uint count;
            fixed (WriteError* first = errors) Check(Native.ls_world_step_end(Handle, first, (uint)errors.Length, &count));
            return count;
        }

        /// <summary>Writes the state, with its assets, as a replay with no steps.</summary>
        public void SaveFile(string path)
        {
            fixed (byte* text = Native.Utf8(path)) Check(Native.ls_world_save_file(Handle, text, null));
        }

        /// <summary>Takes the final state of a replay, such as SaveFile writes.</summary>
        public void LoadFile(string path)
        {
            fixed (byte* text = Native.Utf8(path)) Check(Native.ls_world_load_file(Handle, text));
        }

        /// <summary>The state as portable bytes, which name its assets and do not hold them.</summary>
        public byte[] Serialize()
        {
            var bytes = new byte[SerializedSize()];
            fixed (byte* first = bytes) Check(Native.ls_world_serialize(Handle, (IntPtr)first, (nuint)bytes.Length));
            return bytes;
        }

        public void Deserialize(ReadOnlySpan<byte> bytes, params Asset[] assets)
        {
            fixed (byte* first = bytes)
            fixed (IntPtr* known = Array.ConvertAll(assets, asset => asset.Handle))
                Check(Native.ls_world_deserialize(Handle, (IntPtr)first, (nuint)bytes.Length, known, (uint)assets.Length));
        }
    }
}
