#nullable enable

namespace Instep
{
    /// <summary>What a member asks of the host's game.</summary>
    public readonly struct Request
    {
        private readonly InstepRequest native;

        internal Request(in InstepRequest native) => this.native = native;

        /// <summary>An action, or a choice in the lobby.</summary>
        public RequestKind Kind => native.kind;

        /// <summary>Who asks, as the platform proved it. It may be the host.</summary>
        public ulong MemberId => native.member;

        /// <summary>The sender's number for it.</summary>
        public ulong Id => native.request;

        /// <summary>The last entry that the sender had executed.</summary>
        public ulong After => native.after;

        /// <summary>The seat that is to act, which the sender holds.</summary>
        public uint Seat => native.seat;

        /// <summary>The checks that it asked to pass.</summary>
        public Waivers Waivers => (Waivers)native.waivers;
    }
}
