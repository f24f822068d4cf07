#nullable enable

namespace Instep
{
    /// <summary>Something that happened. What its <see cref="Kind"/> does not name is 0.</summary>
    public readonly struct PeerEvent
    {
        private readonly InstepEvent native;

        internal PeerEvent(in InstepEvent native) => this.native = native;

        /// <summary>What happened. Ignore a kind that you do not know.</summary>
        public EventKind Kind => native.kind;

        /// <summary>The lobby's id.</summary>
        public ulong Lobby => native.lobby;

        /// <summary>Whom it is about, or from.</summary>
        public ulong Member => native.member;

        /// <summary>The id that <see cref="Peer.Propose"/> gave.</summary>
        public ulong Request => native.request;

        /// <summary>The id to give to <see cref="Peer.Loaded"/>.</summary>
        public ulong Load => native.load;

        /// <summary>The entry that it is about.</summary>
        public ulong Version => native.version;

        /// <summary>The first record that the game wrote back differently.</summary>
        public ulong Record => native.record;

        /// <summary>How many listings, bytes, records, aborts or lost events.</summary>
        public ulong Count => native.count;

        /// <summary>The size of a transfer, in bytes.</summary>
        public ulong Total => native.total;

        /// <summary>Why a membership or an attempt to join ended.</summary>
        public Reason Reason => native.reason;

        /// <summary>The new state of our link to the host.</summary>
        public LinkState LinkState => native.link_state;

        /// <summary>The member's new state.</summary>
        public MemberState MemberState => native.member_state;

        /// <summary>Why the game has to load.</summary>
        public LoadCause LoadCause => native.load_cause;

        /// <summary>Why the request was rejected.</summary>
        public Rejection Rejection => native.rejection;

        /// <summary>What the host's game gave to <see cref="Peer.Reject"/>.</summary>
        public uint GameCode => native.game_code;

        /// <summary>How the match ended for us.</summary>
        public MatchEnd MatchEnd => native.match_end;

        /// <summary>Whether the message was sent reliably.</summary>
        public bool Reliable => native.reliable != 0;
    }
}
