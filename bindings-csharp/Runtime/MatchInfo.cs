#nullable enable
using System;

namespace Instep
{
    /// <summary>Where a peer stands in the match that it holds.</summary>
    public readonly struct MatchInfo
    {
        private readonly InstepMatchInfo native;

        internal MatchInfo(in InstepMatchInfo native) => this.native = native;

        /// <summary>The seed of the shared randomness.</summary>
        public ulong Seed => native.seed;

        /// <summary>The turn as of the last entry applied.</summary>
        public ulong TurnId => native.turn_id;

        /// <summary>The entry whose state the store holds.</summary>
        public ulong Checkpoint => native.checkpoint;

        /// <summary>The last entry applied.</summary>
        public ulong Applied => native.applied;

        /// <summary>The last entry received. Being behind it is no error.</summary>
        public ulong Received => native.received;

        /// <summary>Copies the 32 bytes of the store's hash.</summary>
        public unsafe byte[] GetStateHash()
        {
            fixed (byte* hash = native.state_hash)
            {
                return new ReadOnlySpan<byte>(hash, 32).ToArray();
            }
        }
    }
}
