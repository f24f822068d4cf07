#nullable enable
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>What one peer had at the version of a desync.</summary>
    public readonly unsafe struct Witness
    {
        private Witness(InstepWitness native, string name)
        {
            MemberId = native.member;
            Name = name;
            StateHash = native.has_hash != 0 ? new Hash256(native.state_hash) : (Hash256?)null;
        }

        /// <summary>Its member id.</summary>
        public ulong MemberId { get; }

        /// <summary>What it called itself. Show it as plain text.</summary>
        public string Name { get; }

        /// <summary>Its state hash, or null if it had not executed that version.</summary>
        public Hash256? StateHash { get; }

        internal static Witness Read(ulong report, uint index)
        {
            InstepWitness* native = stackalloc[] { new InstepWitness { struct_size = (uint)sizeof(InstepWitness) } };
            string name = ReadText((to, capacity, length) =>
                instep_report_witness(report, index, native, (byte*)to, capacity, length))!;
            return new Witness(*native, name);
        }
    }
}
