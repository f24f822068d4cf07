#nullable enable
using System;
using System.Text;

namespace Instep
{
    /// <summary>The conventions that every call of the C ABI shares.</summary>
    internal static unsafe class Calls
    {
        /// <summary>Throws for an error, and returns false if there was nothing to read.</summary>
        public static bool Check(Status status) =>
            status >= 0 ? status == Status.Ok : throw new InstepException(status, LastError());

        /// <summary>Grows a buffer that was too small, and returns true if the call has to be made again.</summary>
        public static bool Grew(ref byte[] buffer, Status status, uint needed)
        {
            if (status != Status.BufferTooSmall)
            {
                return false;
            }
            buffer = new byte[Math.Max(needed, Math.Min(2L * buffer.Length, 1 << 20))];
            return true;
        }

        public static byte[] Utf8(string? text) => Encoding.UTF8.GetBytes(text ?? "");

        public static InstepText Text(byte* data, byte[] pinned) => new InstepText { data = data, len = (uint)pinned.Length };

        private static string LastError()
        {
            uint length;
            _ = NativeMethods.instep_last_error(null, 0, &length);
            var message = new byte[length];
            fixed (byte* data = message)
            {
                _ = NativeMethods.instep_last_error(data, length, &length);
            }
            return Encoding.UTF8.GetString(message);
        }
    }
}
