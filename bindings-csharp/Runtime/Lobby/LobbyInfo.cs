#nullable enable

namespace Instep
{
    /// <summary>The lobby that a peer is in.</summary>
    public readonly struct LobbyInfo
    {
        private readonly InstepLobbyInfo native;

        internal LobbyInfo(in InstepLobbyInfo native) => this.native = native;

        /// <summary>The lobby's id.</summary>
        public ulong Id => native.lobby;

        /// <summary>The host's member id.</summary>
        public ulong HostId => native.host;

        /// <summary>Who can find it.</summary>
        public Visibility Visibility => native.visibility;

        /// <summary>How many are in it now, the host included.</summary>
        public int MemberCount => (int)native.members;

        /// <summary>How many fit.</summary>
        public int MaxMembers => (int)native.max_members;

        /// <summary>Whether a match is running.</summary>
        public bool IsPlaying => native.is_playing != 0;
    }
}
