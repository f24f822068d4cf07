#nullable enable
using System;

namespace Instep
{
    /// <summary>Whose turn it is. The host rejects requests for other seats before the game sees them.</summary>
    public readonly struct Turn
    {
        // The complement, so that in a default turn nobody is active.
        private readonly uint notSeat;
        private readonly ReadOnlyMemory<uint> severalSeats;

        /// <summary>One seat may act, or with <see cref="Seat.None"/> nobody.</summary>
        public Turn(ulong id, uint activeSeat)
        {
            Id = id;
            notSeat = ~activeSeat;
            severalSeats = default;
        }

        /// <summary>Any number of seats may act.</summary>
        public Turn(ulong id, ReadOnlyMemory<uint> activeSeats)
        {
            Id = id;
            notSeat = ~Seat.None;
            severalSeats = activeSeats;
        }

        /// <summary>
        /// The game's own number, which changes whenever a new turn starts, and with it the turn's clock.
        /// </summary>
        public ulong Id { get; }

        internal ReadOnlySpan<uint> GetSeats(Span<uint> roomForOne)
        {
            roomForOne[0] = ~notSeat;
            return ~notSeat == Seat.None ? severalSeats.Span : roomForOne;
        }
    }
}
