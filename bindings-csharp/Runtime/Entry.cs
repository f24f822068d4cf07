#nullable enable

namespace Instep
{
    /// <summary>One step of a match.</summary>
    public readonly struct Entry
    {
        private readonly InstepEntry native;

        internal Entry(in InstepEntry native) => this.native = native;

        /// <summary>Only an action has something to execute.</summary>
        public EntryKind Kind => native.kind;

        /// <summary>Its place in the log.</summary>
        public ulong Version => native.version;

        /// <summary>Who asked for the action, or 0 if the host began it.</summary>
        public ulong Member => native.member;

        /// <summary>The seat that acts, or <see cref="Seat.None"/>.</summary>
        public uint Seat => native.seat;

        /// <summary>The turn after it.</summary>
        public ulong TurnId => native.turn_id;

        /// <summary>Whether the game must write its state before <see cref="Peer.Applied"/>.</summary>
        public bool IsCheckpoint => native.is_checkpoint != 0;
    }
}
