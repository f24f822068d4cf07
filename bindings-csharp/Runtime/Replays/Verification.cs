#nullable enable
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>The outcome of verifying a replay. What was never reached is zero.</summary>
    public sealed unsafe class Verification
    {
        internal Verification(Peer peer, (ulong Version, string? Text) advice)
        {
            InstepVerification* native = stackalloc InstepVerification[1];
            *native = new InstepVerification { struct_size = (uint)sizeof(InstepVerification) };
            string detail = ReadText((to, capacity, length) =>
                instep_verify_result(peer.Handle, native, (byte*)to, capacity, length))!;
            Detail = advice.Version == native->version ? detail + advice.Text : detail;
            Verdict = native->verdict;
            Version = native->version;
            Steps = (long)native->steps;
            Seed = native->seed;
            OpeningDigest = new Hash256(native->opening_digest);
            FinalDigest = new Hash256(native->final_digest);
            ChainHash = new Hash256(native->chain_hash);
        }

        /// <summary>What was found. Its number suits a verifier's exit code.</summary>
        public Verdict Verdict { get; }

        /// <summary>The same as one line of English, with the cause. The wording may change.</summary>
        public string Detail { get; }

        /// <summary>The entry at fault if it diverged, and otherwise the last that was found good.</summary>
        public ulong Version { get; }

        /// <summary>How many entries were gone through.</summary>
        public long Steps { get; }

        /// <summary>The match's seed.</summary>
        public ulong Seed { get; }

        /// <summary>The digest of the opening state, which is the file's word unless it was required.</summary>
        public Hash256 OpeningDigest { get; }

        /// <summary>The digest of the final state, if it is verified.</summary>
        public Hash256 FinalDigest { get; }

        /// <summary>The chain hash of the last entry, if it is verified.</summary>
        public Hash256 ChainHash { get; }

        /// <summary>Gives <see cref="Detail"/>.</summary>
        public override string ToString() => Detail;
    }
}
