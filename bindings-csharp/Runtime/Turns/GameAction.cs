#nullable enable
using System;

namespace Instep
{
    /// <summary>An action, for the length of one call. Copy what has to last longer.</summary>
    public readonly ref struct GameAction
    {
        /// <summary>Makes one, as a game's own tests do.</summary>
        public GameAction(uint seat, ReadOnlySpan<byte> bytes, ulong member = 0, Waivers waivers = Waivers.None)
        {
            Seat = seat;
            Bytes = bytes;
            MemberId = member;
            Waivers = waivers;
        }

        /// <summary>The seat that acts, or <see cref="Instep.Seat.None"/> for a follow-up.</summary>
        public uint Seat { get; }

        /// <summary>The game's own bytes.</summary>
        public ReadOnlySpan<byte> Bytes { get; }

        /// <summary>Who proposed it, or 0 if the host owed it or executed it directly.</summary>
        public ulong MemberId { get; }

        /// <summary>The checks that its request asked to pass. Only <see cref="ITurnGame.IsLegal"/> is told.</summary>
        public Waivers Waivers { get; }
    }
}
