using System;

namespace Lockstep
{
    /// <summary>Records a world to a replay file, from now until it is disposed of.</summary>
    public sealed unsafe class Recorder : IDisposable
    {
        IntPtr handle;

        public Recorder(World world, string path) : this(world, path, RecorderDef.Default) { }

        public Recorder(World world, string path, RecorderDef def)
        {
            IntPtr opened;
            fixed (byte* text = Native.Utf8(path))
                world.Check(Native.ls_recorder_open_file(world.Handle, text, &def, &opened));
            handle = opened;
        }

        public IntPtr Handle => Native.Alive(handle, nameof(Recorder));

        /// <summary>The game's raw input for the coming step.</summary>
        public void Input(uint channel, ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = bytes)
                Check(Native.ls_recorder_input(Handle, channel, (IntPtr)first, (nuint)bytes.Length));
        }

        public void Mark(string text)
        {
            fixed (byte* utf8 = Native.Utf8(text)) Check(Native.ls_recorder_mark(Handle, utf8));
        }

        /// <summary>The name is from Native.Utf8, made once, so that a step makes no garbage.</summary>
        public void GameHash(byte[] name, ulong hash)
        {
            if (Array.IndexOf(name, (byte)0) < 0) throw new ArgumentException("it has no zero at its end", nameof(name));
            fixed (byte* utf8 = name) Check(Native.ls_recorder_game_hash(Handle, utf8, hash));
        }

        public void Confirm(ulong state) => Check(Native.ls_recorder_confirm(Handle, state));

        /// <summary>Completes the file, and throws if any write failed. Dispose alone does not tell.</summary>
        public void Finish()
        {
            Error error;
            LockstepException.Check(Native.ls_recorder_finish(Handle, &error), &error);
        }

        public void Dispose()
        {
            _ = Native.ls_recorder_close(handle);
            handle = IntPtr.Zero;
        }

        void Check(int result)
        {
            if (result == Ls.Ok) return;
            Error error;
            LockstepException.Check(Native.ls_recorder_status(handle, &error), &error);
            LockstepException.Check(result);
        }
    }
}
