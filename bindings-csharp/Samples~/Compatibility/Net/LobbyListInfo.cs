#nullable enable

using Instep;

namespace TH1_Logic.Net
{
    /// <summary>A room that a search found. Its names and version are text to show.</summary>
    public sealed class LobbyListInfo
    {
        private readonly Listing listing;

        internal LobbyListInfo(Listing listing) => this.listing = listing;

        /// <summary>For <see cref="ILobby.JoinLobby"/>.</summary>
        public ulong LobbyId => listing.LobbyId;

        /// <summary>Its host's id.</summary>
        public ulong OwnerId => listing.HostId;

        /// <summary>Its host's name.</summary>
        public string OwnerName => GameHooks.AsText(listing.HostName);

        /// <summary>Its name.</summary>
        public string RoomName => GameHooks.AsText(listing.RoomName);

        /// <summary>For <see cref="ILobby.JoinByRoomCode"/>.</summary>
        public string RoomCode => GameHooks.AsText(listing.RoomCode);

        /// <summary>Its version of the game. Joining another than ours fails, and names both.</summary>
        public string Version => GameHooks.AsText(listing.GameVersion);

        /// <summary>How many are in it.</summary>
        public int CurrentPlayers => listing.MemberCount;

        /// <summary>How many fit.</summary>
        public int MaxPlayers => listing.MaxMembers;

        /// <summary>0 in the menu, 1 playing.</summary>
        public int GameState => listing.IsPlaying ? 1 : 0;
    }
}
