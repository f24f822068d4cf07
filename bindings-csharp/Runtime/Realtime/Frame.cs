#nullable enable
using System;

namespace Instep
{
    /// <summary>The inputs of one frame or tick, for the length of one call. Copy what has to last longer.</summary>
    public readonly ref struct Frame
    {
        private readonly Match match;

        internal Frame(Match match, ulong number, ReadOnlySpan<FrameInput> inputs)
        {
            this.match = match;
            Number = number;
            Inputs = inputs;
        }

        /// <summary>The first is 1.</summary>
        public ulong Number { get; }

        /// <summary>
        /// By seat, and then in the order in which they were made. A seat with none has changed nothing, so keep what
        /// each seat holds in the game's state.
        /// </summary>
        public ReadOnlySpan<FrameInput> Inputs { get; }

        /// <summary>Whether a seat's holder was on time, or was late, or the game's AI has to play it.</summary>
        public Presence PresenceOf(uint seat) => match.PresenceOf(seat);
    }
}
