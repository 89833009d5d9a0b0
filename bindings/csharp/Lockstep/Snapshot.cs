using System;

namespace Lockstep
{
    /// <summary>A state in memory, for rollback. Saving into it again makes no garbage.</summary>
    public sealed unsafe class Snapshot : IDisposable
    {
        IntPtr handle;

        public void Save(World world)
        {
            IntPtr saved = handle;
            world.Check(Native.ls_world_save(world.Handle, &saved));
            handle = saved;
        }

        public void Restore(World world) => world.Check(Native.ls_world_restore(world.Handle, handle));

        public void Dispose()
        {
            Native.ls_snapshot_destroy(handle);
            handle = IntPtr.Zero;
        }
    }
}
