#nullable enable

using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Instep;

namespace TH1_Logic.Net
{
    /// <summary>The room, as every platform has it. Off Steam, an invite ends in an error event.</summary>
    public class LobbyBase : ILobby
    {
        private readonly NetSession session;

        internal LobbyBase(NetSession session)
        {
            this.session = session;
            session.Failed += sentence => OnLobbyErrorEvent?.Invoke(sentence);
            PeerEvents events = session.Peer.Events;
            events.LobbyCreated += id => OnLobbyCreatedEvent?.Invoke(id);
            events.LobbyEntered += id => OnLobbyEnteredEvent?.Invoke(id);
            events.LobbyLeft += ending => OnLobbyLeftEvent?.Invoke(ending.Reason);
            events.MemberJoined += member => OnMemberJoinedEvent?.Invoke(member.Id);
            events.MemberLeft += ending => OnMemberLeftEvent?.Invoke(ending.Member.Id);
            events.HostChanged += host => OnOwnerChangedEvent?.Invoke(host.Id);
        }

        /// <inheritdoc/>
        public event Action<ulong>? OnLobbyCreatedEvent;

        /// <inheritdoc/>
        public event Action<ulong>? OnLobbyEnteredEvent;

        /// <inheritdoc/>
        public event Action<Reason>? OnLobbyLeftEvent;

        /// <inheritdoc/>
        public event Action<string>? OnLobbyErrorEvent;

        /// <inheritdoc/>
        public event Action<ulong>? OnMemberJoinedEvent;

        /// <inheritdoc/>
        public event Action<ulong>? OnMemberLeftEvent;

        /// <inheritdoc/>
        public event Action<ulong>? OnOwnerChangedEvent;

        /// <inheritdoc/>
        public event Action<List<LobbyListInfo>>? OnLobbyListEvent;

        /// <inheritdoc/>
        public LobbyState State => session.State;

        /// <inheritdoc/>
        public void CreateLobby(int maxMembers, bool isPublic) => Await(lobby => lobby.CreateAsync(new LobbyOptions
        {
            MaxMembers = maxMembers,
            Visibility = isPublic ? Visibility.Public : Visibility.FriendsOnly,
        }));

        /// <inheritdoc/>
        public void JoinLobby(ulong lobbyId) => Await(lobby => lobby.JoinAsync(lobbyId));

        /// <inheritdoc/>
        public void JoinLobbyById(ulong lobbyId) => JoinLobby(lobbyId);

        /// <inheritdoc/>
        public void JoinByRoomCode(string code) => Await(lobby => lobby.JoinAsync(code));

        /// <inheritdoc/>
        public void SearchPublicLobbies(string nameOrCode = "") => Await(async lobby =>
        {
            var found = new List<Listing>(await lobby.SearchAsync(nameOrCode));
            OnLobbyListEvent?.Invoke(found.ConvertAll(listing => new LobbyListInfo(listing)));
        });

        /// <inheritdoc/>
        public void LeaveLobby() => session.Try(peer => peer.Lobby.Leave());

        /// <inheritdoc/>
        public void DisbandLobby() => session.Try(peer => peer.Lobby.Disband());

        /// <inheritdoc/>
        public void TryGoOnAlone() => session.Try(peer => peer.Lobby.TryGoOnAlone());

        /// <inheritdoc/>
        public void KickMember(ulong memberId) => session.Try(peer => peer.Lobby.Kick(memberId));

        /// <inheritdoc/>
        public void SetGameState(int state)
        {
            if (state == 0)
            {
                LobbyManager.Instance.Playing?.Game.Quit();
            }
        }

        /// <inheritdoc/>
        public void SetLobbyData(string key, string value) => session.Try(peer => peer.Lobby.SetData(key, value));

        /// <inheritdoc/>
        public string GetLobbyData(string key) =>
            session.IsInLobby ? GameHooks.AsText(session.Peer.Lobby.GetData(key) ?? "") : "";

        /// <inheritdoc/>
        public string GetRoomCode() => session.IsInLobby ? session.Peer.Lobby.GetRoomCode() : "";

        /// <inheritdoc/>
        public bool IsLobbyOwner() => session.IsHost;

        /// <inheritdoc/>
        public ulong GetLobbyOwnerId() => session.IsInLobby ? session.Peer.Lobby.Info.HostId : 0;

        /// <inheritdoc/>
        public ulong GetSelfMemberId() => session.Peer.Id;

        /// <inheritdoc/>
        public List<ulong> GetMemberIds() =>
            new List<Member>(session.GetMembers()).FindAll(member => member.IsPresent).ConvertAll(member => member.Id);

        /// <inheritdoc/>
        public string GetMemberName(ulong memberId) => GameHooks.AsText(session.GetMember(memberId).Name ?? "");

        /// <inheritdoc/>
        public void InviteFriend(ulong memberId) => session.Try(peer => peer.Friends.Invite(memberId));

        /// <inheritdoc/>
        public void OpenInviteOverlay() => session.Try(peer => peer.Friends.OpenOverlay());

        /// <inheritdoc/>
        public void SendGameInvite(ulong memberId) => session.Try(peer => peer.Friends.InviteInGame(memberId));

        /// <inheritdoc/>
        [Obsolete("Delete this call: Instep chooses the new host and reconnects to it. See OnOwnerChangedEvent.")]
        public void CheckOwnerChange()
        {
        }

        private async void Await(Func<Lobby, Task> start)
        {
            try
            {
                await start(session.Peer.Lobby);
            }
            catch (Exception error) when (error is LobbyException or InstepException)
            {
                session.Fail(error.Message);
            }
            catch (Exception error) when (error is OperationCanceledException or ObjectDisposedException)
            {
                // The player left, searched again, or quit the game.
            }
        }
    }
}
