#nullable enable

namespace Instep
{
    /// <summary>How much of a compressed checkpoint has reached a member.</summary>
    public readonly struct TransferProgress
    {
        private readonly InstepEvent native;

        internal TransferProgress(in InstepEvent native) => this.native = native;

        /// <summary>Who receives it.</summary>
        public ulong MemberId => native.member;

        /// <summary>How many bytes have arrived.</summary>
        public long Bytes => (long)native.count;

        /// <summary>How many there are.</summary>
        public long TotalBytes => (long)native.total;
    }

    /// <summary>The game has to replace its state with the store's.</summary>
    public readonly struct LoadOrder
    {
        private readonly InstepEvent native;

        internal LoadOrder(in InstepEvent native) => this.native = native;

        /// <summary>What to give to <see cref="Match.Loaded"/>.</summary>
        public ulong Id => native.load;

        /// <summary>The entry whose state the store holds.</summary>
        public ulong Version => native.version;

        /// <summary>Why.</summary>
        public LoadCause Cause => native.load_cause;
    }

    /// <summary>Records that the game wrote back with other bytes than it had loaded.</summary>
    public readonly struct LoadDifference
    {
        internal LoadDifference(PeerEvent raw)
        {
            First = new RecordKey(raw.GetText(), raw.Native.record);
            Count = (int)raw.Native.count;
        }

        /// <summary>The first of them.</summary>
        public RecordKey First { get; }

        /// <summary>How many there are.</summary>
        public int Count { get; }
    }

    /// <summary>A member whose state was not the host's.</summary>
    public readonly struct Desync
    {
        internal Desync(Member member, ulong version)
        {
            Member = member;
            Version = version;
        }

        /// <summary>Who. It may be us.</summary>
        public Member Member { get; }

        /// <summary>The entry at which it showed.</summary>
        public ulong Version { get; }
    }

    /// <summary>A host that keeps aborting.</summary>
    public readonly struct AbortStreak
    {
        private readonly InstepEvent native;

        internal AbortStreak(in InstepEvent native) => this.native = native;

        /// <summary>The entry that it cannot get past.</summary>
        public ulong Version => native.version;

        /// <summary>How many times in a row it has aborted.</summary>
        public int Count => (int)native.count;
    }

    /// <summary>A seat that has passed to the AI, back, or to another holder.</summary>
    public readonly struct SeatChange
    {
        private readonly InstepEvent native;

        internal SeatChange(in InstepEvent native) => this.native = native;

        /// <summary>The seat as it is from <see cref="Version"/> on.</summary>
        public Seat Seat =>
            new Seat(new InstepSeat { seat = native.seat, holder = native.member, is_ai = native.is_ai });

        /// <summary>The entry that changed it.</summary>
        public ulong Version => native.version;
    }

    /// <summary>A real-time match's pause and speed.</summary>
    public readonly struct TempoChange
    {
        private readonly InstepEvent native;

        internal TempoChange(in InstepEvent native) => this.native = native;

        /// <summary>Whether it is paused from <see cref="Version"/> on.</summary>
        public bool IsPaused => native.is_paused != 0;

        /// <summary>100 is normal.</summary>
        public int SpeedPercent => (int)native.speed_percent;

        /// <summary>The entry that changed it.</summary>
        public ulong Version => native.version;
    }
}
