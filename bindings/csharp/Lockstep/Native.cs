using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockstep
{
    /// <summary>Every function of the C library, under its own name. A bool is a byte.</summary>
    public static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "lockstep";
#endif

        public static string Text(byte* utf8) => Marshal.PtrToStringUTF8((IntPtr)utf8);

        /// <summary>The text with a zero after it, or null.</summary>
        public static byte[] Utf8(string text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("the text has a NUL character", nameof(text));
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        internal static IntPtr Alive(IntPtr handle, string owner) =>
            handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(owner);
    }
}
