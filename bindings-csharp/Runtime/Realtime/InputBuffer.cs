#nullable enable
using System;

namespace Instep
{
    /// <summary>Holds the bytes of a list of inputs, so that all stay valid until the next list is read.</summary>
    internal sealed class InputBuffer
    {
        private byte[] bytes = new byte[4 * Match.MaxInputBytes];
        private int used;

        public void Clear() => used = 0;

        /// <summary>Room for any input.</summary>
        public Span<byte> Reserve()
        {
            if (bytes.Length - used < Match.MaxInputBytes)
            {
                // What was taken stays in the old array.
                (bytes, used) = (new byte[2 * bytes.Length], 0);
            }
            return bytes.AsSpan(used, Match.MaxInputBytes);
        }

        /// <summary>Keeps the start of what was reserved.</summary>
        public ArraySegment<byte> Take(uint length)
        {
            var taken = new ArraySegment<byte>(bytes, used, (int)length);
            used += taken.Count;
            return taken;
        }
    }
}
