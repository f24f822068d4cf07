#nullable enable
using static Instep.Calls;

namespace Instep
{
    /// <summary>What a replay has to be, beyond legal.</summary>
    public sealed class VerifyOptions
    {
        /// <summary>How many entries to go through at most; by default a million.</summary>
        public int MaxSteps { get; set; }

        /// <summary>
        /// The match's seed. Its rolls must then start at the first, unless <see cref="ChainHash"/> is given too.
        /// </summary>
        public ulong? Seed { get; set; }

        /// <summary>
        /// The <see cref="Store.Digest"/> of its opening state. Without it, the match may open with any state at all.
        /// </summary>
        public Hash256? OpeningDigest { get; set; }

        /// <summary>The <see cref="MatchInfo.ChainHash"/> that a peer which is trusted had at the end.</summary>
        public Hash256? ChainHash { get; set; }

        internal unsafe InstepVerifyOptions ToNative(Pins pins) => new InstepVerifyOptions
        {
            struct_size = (uint)sizeof(InstepVerifyOptions),
            requires_seed = Flag(Seed != null),
            seed = Seed ?? 0,
            max_steps = Count(MaxSteps, nameof(MaxSteps)),
            opening_digest = pins.Bytes(OpeningDigest?.ToArray()),
            chain_hash = pins.Bytes(ChainHash?.ToArray()),
        };
    }
}
