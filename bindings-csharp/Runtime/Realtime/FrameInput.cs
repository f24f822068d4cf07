#nullable enable
using System;

namespace Instep
{
    /// <summary>One input of a <see cref="Frame"/>.</summary>
    public readonly struct FrameInput
    {
        private readonly ArraySegment<byte> bytes;

        internal FrameInput(uint seat, ArraySegment<byte> bytes) => (Seat, this.bytes) = (seat, bytes);

        /// <summary>Whose it is. Trust this, never a seat that its bytes name.</summary>
        public uint Seat { get; }

        /// <summary>The game's own bytes. A member's may be anything, so pass over those that make no sense.</summary>
        public ReadOnlySpan<byte> Bytes => bytes;
    }
}
