#nullable enable
using System;

namespace Instep
{
    /// <summary>An input of ours that the latest tick does not yet reflect.</summary>
    public readonly struct UnconfirmedInput
    {
        private readonly ArraySegment<byte> bytes;

        internal UnconfirmedInput(TimeSpan duration, ArraySegment<byte> bytes) =>
            (Duration, this.bytes) = (duration, bytes);

        /// <summary>How long it has been in effect.</summary>
        public TimeSpan Duration { get; }

        /// <summary>The game's own bytes.</summary>
        public ReadOnlySpan<byte> Bytes => bytes;
    }
}
