#nullable enable

namespace Instep
{
    /// <summary>One step of a match.</summary>
    public readonly struct Entry
    {
        private readonly InstepEntry native;

        internal Entry(in InstepEntry native) => this.native = native;

        /// <summary>Only an action or a frame has something to execute.</summary>
        public EntryKind Kind => native.kind;

        /// <summary>Its place in the log.</summary>
        public ulong Version => native.version;

        /// <summary>
        /// Who asked for the action, or whom the entry is about. 0 for an action that the host began.
        /// </summary>
        public ulong MemberId => native.member;

        /// <summary>The request of <see cref="Member"/> that the action answers, or 0.</summary>
        public ulong Request => native.request;

        /// <summary>The seat that acts or changes hands, or <see cref="Seat.None"/>.</summary>
        public uint Seat => native.seat;

        /// <summary>The turn after a start or an action.</summary>
        public ulong TurnId => native.turn_id;

        /// <summary>Whether the game must write its state before <see cref="Match.Applied"/>.</summary>
        public bool IsCheckpoint => native.is_checkpoint != 0;

        /// <summary>
        /// Of an entry just taken: the checks that its request asked to pass. The host's own action has
        /// <see cref="Waivers.Turn"/> if its seat is not active.
        /// </summary>
        public Waivers Waivers => (Waivers)native.waivers;

        /// <summary>Of an entry just taken: whether it need not be shown, as in a seek, since a load follows.</summary>
        public bool IsSkipped => native.is_skipped != 0;
    }
}
