#nullable enable

using System;
using System.Collections.Generic;
using Instep;

namespace TH1_Logic.Net
{
    /// <summary>
    /// The room, on any platform. What a player can get wrong, or the network can break, ends in
    /// <see cref="OnLobbyErrorEvent"/> and never in an exception. Every name and sentence that comes out has been
    /// through <c>GameHooks.AsText</c>.
    /// </summary>
    public interface ILobby
    {
        /// <summary>Our room is open. <see cref="OnLobbyEnteredEvent"/> follows.</summary>
        event Action<ulong>? OnLobbyCreatedEvent;

        /// <summary>We are in the room with this id.</summary>
        event Action<ulong>? OnLobbyEnteredEvent;

        /// <summary>We are out of the room, for this reason.</summary>
        event Action<Reason>? OnLobbyLeftEvent;

        /// <summary>Something failed, and this sentence says why.</summary>
        event Action<string>? OnLobbyErrorEvent;

        /// <summary>This member has come in.</summary>
        event Action<ulong>? OnMemberJoinedEvent;

        /// <summary>This member has gone.</summary>
        event Action<ulong>? OnMemberLeftEvent;

        /// <summary>This member, which may be us, has taken over as the host.</summary>
        event Action<ulong>? OnOwnerChangedEvent;

        /// <summary>A search has found these rooms.</summary>
        event Action<List<LobbyListInfo>>? OnLobbyListEvent;

        /// <summary>Where we stand with a room.</summary>
        LobbyState State { get; }

        /// <summary>Opens a room. One that is not public is for friends.</summary>
        void CreateLobby(int maxMembers, bool isPublic);

        /// <summary>Joins a room by its id.</summary>
        void JoinLobby(ulong lobbyId);

        /// <summary>The same as <see cref="JoinLobby"/>.</summary>
        void JoinLobbyById(ulong lobbyId);

        /// <summary>Joins by what a player typed or pasted: a room code, an invite, or an address.</summary>
        void JoinByRoomCode(string code);

        /// <summary>Looks for public rooms that are not playing: all, or by part of a name or a whole code.</summary>
        void SearchPublicLobbies(string nameOrCode = "");

        /// <summary>Leaves the room and its match. If we are the host, another member takes over.</summary>
        void LeaveLobby();

        /// <summary>Host: closes the room for everyone.</summary>
        void DisbandLobby();

        /// <summary>With the host lost: becomes the host of a separate match, with the AI for the others.</summary>
        void TryGoOnAlone();

        /// <summary>Host: removes a member, for as long as the room lasts.</summary>
        void KickMember(ulong memberId);

        /// <summary>
        /// With 0, goes back to the menu and stays in the room: a host or a single player ends the match, and a member
        /// quits it. Other values do nothing, since starting a match marks the room as playing.
        /// </summary>
        void SetGameState(int state);

        /// <summary>Host: sets a key of the room's public data, such as <c>RoomName</c>.</summary>
        void SetLobbyData(string key, string value);

        /// <summary>A key of the room's public data, as text to show. Empty if it is not set.</summary>
        string GetLobbyData(string key);

        /// <summary>What others type to join. Empty outside a room.</summary>
        string GetRoomCode();

        /// <summary>Whether we are the host. This can differ from the owner of Steam's lobby, for a while.</summary>
        bool IsLobbyOwner();

        /// <summary>The host's id, or 0 outside a room.</summary>
        ulong GetLobbyOwnerId();

        /// <summary>Our id, which on Steam is the SteamID.</summary>
        ulong GetSelfMemberId();

        /// <summary>Those who are in the room now, in the order of joining.</summary>
        List<ulong> GetMemberIds();

        /// <summary>A member's name, as text to show. Empty for a stranger.</summary>
        string GetMemberName(ulong memberId);

        /// <summary>Steam: invites a friend through Steam's chat. One who accepts joins by itself.</summary>
        void InviteFriend(ulong memberId);

        /// <summary>Steam: opens the overlay, to pick friends to invite.</summary>
        void OpenInviteOverlay();

        /// <summary>Steam: invites anyone who is running the game. It arrives as an <c>InviteMessage</c>.</summary>
        void SendGameInvite(ulong memberId);

        /// <summary>Does nothing.</summary>
        [Obsolete("Delete this call: Instep chooses the new host and reconnects to it. See OnOwnerChangedEvent.")]
        void CheckOwnerChange();
    }
}
