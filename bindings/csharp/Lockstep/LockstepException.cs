using System;

namespace Lockstep
{
    /// <summary>The library refused a call, which changed nothing.</summary>
    public sealed unsafe class LockstepException : Exception
    {
        public LockstepException(int code, string message) : base(message) => Code = code;

        /// <summary>Such as Ls.ErrorNotFound.</summary>
        public int Code { get; }

        public static void Check(int result)
        {
            if (result != Ls.Ok) throw new LockstepException(result, Native.Text(Native.ls_result_text(result)));
        }

        public static void Check(int result, Error* error)
        {
            if (result != Ls.Ok) throw new LockstepException(result, Native.Text(error->Message));
        }
    }
}
