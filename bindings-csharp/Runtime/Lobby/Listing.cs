#nullable enable
using System.Collections.Generic;

namespace Instep
{
    /// <summary>One result of a search. Its text comes from strangers: show it as plain text.</summary>
    public sealed class Listing
    {
        internal static readonly string[] OwnKeys = { "Owner", "RoomName", "Version", "RoomCode" };

        private readonly InstepListingInfo native;

        internal Listing(in InstepListingInfo native, IReadOnlyDictionary<string, string> data)
        {
            this.native = native;
            Data = data;
        }

        /// <summary>What to join it by.</summary>
        public ulong LobbyId => native.lobby;

        /// <summary>The host's member id.</summary>
        public ulong HostId => native.host;

        /// <summary>The host's name.</summary>
        public string HostName => Own("Owner");

        /// <summary>The room's name.</summary>
        public string RoomName => Own("RoomName");

        /// <summary>The room's code.</summary>
        public string RoomCode => Own("RoomCode");

        /// <summary>The host's version of the game, which is the only one that it admits.</summary>
        public string GameVersion => Own("Version");

        /// <summary>How many are in it, the host included.</summary>
        public int MemberCount => (int)native.members;

        /// <summary>How many fit.</summary>
        public int MaxMembers => (int)native.max_members;

        /// <summary>Whether a match is running.</summary>
        public bool IsPlaying => native.is_playing != 0;

        /// <summary>The keys that the search asked for, where they are set.</summary>
        public IReadOnlyDictionary<string, string> Data { get; }

        private string Own(string key) => Data.TryGetValue(key, out string? value) ? value : "";
    }
}
