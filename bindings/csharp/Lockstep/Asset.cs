using System;

namespace Lockstep
{
    /// <summary>Cooked geometry. Worlds hold their own references, so dispose of it once no more shapes will be made
    /// from it.</summary>
    public sealed unsafe class Asset : IDisposable
    {
        IntPtr handle;

        /// <summary>Takes over a reference that a function of Native gave.</summary>
        public Asset(IntPtr handle) => this.handle = handle;

        public IntPtr Handle => Native.Alive(handle, nameof(Asset));

        /// <summary>From a file that `lockstep cook` wrote, or from ToBytes.</summary>
        public static Asset Load(ReadOnlySpan<byte> bytes)
        {
            Error error;
            IntPtr asset;
            fixed (byte* first = bytes)
                LockstepException.Check(Native.ls_asset_load((IntPtr)first, (nuint)bytes.Length, null, &asset, &error), &error);
            return new Asset(asset);
        }

        public static Asset Hull(ReadOnlySpan<Vec3> points)
        {
            Error error;
            IntPtr asset;
            fixed (Vec3* first = points)
                LockstepException.Check(Native.ls_hull_create(first, (uint)points.Length, null, &asset, &error), &error);
            return new Asset(asset);
        }

        /// <summary>Three indices for each triangle, as Unity and Godot give them.</summary>
        public static Asset Mesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices) =>
            Cook(vertices, indices, 0, (mesh, _, asset, error) => Native.ls_mesh_create(mesh, null, asset, error));

        /// <summary>A mesh that has an inside, and so can be concave and move.</summary>
        public static Asset SolidMesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, SolidMeshDef? options = null) =>
            Cook(vertices, indices, options ?? SolidMeshDef.Default,
                (mesh, def, asset, error) => Native.ls_solid_mesh_create(mesh, &def, null, asset, error));

        /// <summary>For ClothDef.</summary>
        public static Asset ClothMesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, ClothMeshDef? options = null) =>
            Cook(vertices, indices, options ?? ClothMeshDef.Default,
                (mesh, def, asset, error) => Native.ls_cloth_mesh_create(mesh, &def, null, asset, error));

        /// <summary>For SoftBodyDef, from a closed mesh.</summary>
        public static Asset SoftMesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, SoftMeshDef? options = null) =>
            Cook(vertices, indices, options ?? SoftMeshDef.Default,
                (mesh, def, asset, error) => Native.ls_soft_mesh_create(mesh, &def, null, asset, error));

        delegate int Cooker<TOptions>(MeshDef* mesh, TOptions options, IntPtr* asset, Error* error);

        static Asset Cook<TOptions>(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices, TOptions options, Cooker<TOptions> cooker)
        {
            if (indices.Length % 3 != 0)
                throw new ArgumentException("a triangle has three", nameof(indices));
            Error error;
            IntPtr asset;
            fixed (Vec3* firstVertex = vertices)
            fixed (int* firstIndex = indices)
            {
                MeshDef mesh = MeshDef.Empty;
                mesh.Vertices = firstVertex;
                mesh.VertexCount = (uint)vertices.Length;
                mesh.Indices = (uint*)firstIndex;
                mesh.TriangleCount = (uint)indices.Length / 3;
                LockstepException.Check(cooker(&mesh, options, &asset, &error), &error);
            }
            return new Asset(asset);
        }

        /// <summary>A convex shape in chunks, for World.DestructibleCreate.</summary>
        public static Asset Fracture(ShapeDef shape, FractureDef def)
        {
            Error error;
            IntPtr asset;
            LockstepException.Check(Native.ls_fracture_create(&shape, &def, null, &asset, &error), &error);
            return new Asset(asset);
        }

        /// <summary>The heights come row after row.</summary>
        public static Asset HeightField(ReadOnlySpan<float> heights, int columns, float cellSizeX, float cellSizeZ)
        {
            if (columns <= 0 || heights.Length % columns != 0)
                throw new ArgumentException("they do not fill whole rows", nameof(heights));
            Error error;
            IntPtr asset;
            fixed (float* first = heights)
            {
                HeightFieldDef def = HeightFieldDef.Empty;
                def.Heights = first;
                (def.Columns, def.Rows) = ((uint)columns, (uint)(heights.Length / columns));
                (def.CellSizeX, def.CellSizeZ) = (cellSizeX, cellSizeZ);
                LockstepException.Check(Native.ls_height_field_create(&def, null, &asset, &error), &error);
            }
            return new Asset(asset);
        }

        public byte[] ToBytes()
        {
            nuint size;
            IntPtr bytes = Native.ls_asset_bytes(Handle, &size);
            return new ReadOnlySpan<byte>((void*)bytes, checked((int)size)).ToArray();
        }

        public void Dispose()
        {
            Native.ls_asset_release(handle);
            handle = IntPtr.Zero;
        }
    }
}
