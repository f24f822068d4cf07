#nullable enable

namespace Instep
{
    /// <summary>Where a peer stands in the match that it holds.</summary>
    public readonly unsafe struct MatchInfo
    {
        internal MatchInfo(InstepMatchInfo native)
        {
            Seed = native.seed;
            TurnId = native.turn_id;
            Oldest = native.oldest;
            Checkpoint = native.checkpoint;
            Applied = native.applied;
            Received = native.received;
            Epoch = native.epoch;
            RetainedBytes = native.retained_bytes;
            StateHash = new Hash256(native.state_hash);
            ChainHash = new Hash256(native.chain_hash);
        }

        /// <summary>The seed of the shared randomness.</summary>
        public ulong Seed { get; }

        /// <summary>The turn as of the last entry applied.</summary>
        public ulong TurnId { get; }

        /// <summary>The oldest entry that the log holds.</summary>
        public ulong Oldest { get; }

        /// <summary>The entry whose state the store holds.</summary>
        public ulong Checkpoint { get; }

        /// <summary>The last entry applied. The library's own entries take versions too.</summary>
        public ulong Applied { get; }

        /// <summary>The last entry received.</summary>
        public ulong Received { get; }

        /// <summary>
        /// How many entries wait to be applied. Being behind is no error; a game may shorten its animations.
        /// </summary>
        public int Backlog => (int)(Received - Applied);

        /// <summary>Grows with each change of host.</summary>
        public uint Epoch { get; }

        /// <summary>What the host keeps in order to rebuild earlier checkpoints.</summary>
        public long RetainedBytes { get; }

        /// <summary>The hash of the store.</summary>
        public Hash256 StateHash { get; }

        /// <summary>The hash of the entries up to the last applied.</summary>
        public Hash256 ChainHash { get; }
    }
}
