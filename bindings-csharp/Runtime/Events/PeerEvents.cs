#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// What happens to a peer, raised in order inside <see cref="Peer.Update"/>. The peer has already changed, and may
    /// have changed again since. A handler that throws is reported to <see cref="Peer.Faulted"/>, and stops neither
    /// the other handlers nor later events.
    /// </summary>
    public sealed partial class PeerEvents
    {
        /// <summary>Every event, before its typed form. For a log.</summary>
        public event PeerEventCallback? Any;

        /// <summary>Our lobby, which has this id, is open. <see cref="LobbyEntered"/> follows.</summary>
        public event Action<ulong>? LobbyCreated;

        /// <summary>We are in the lobby with this id, as its host or as a member.</summary>
        public event Action<ulong>? LobbyEntered;

        /// <summary>Creating or joining failed.</summary>
        public event Action<Ending>? LobbyFailed;

        /// <summary>We are out of the lobby.</summary>
        public event Action<Ending>? LobbyLeft;

        /// <summary>Our link to the host is in this state.</summary>
        public event Action<LinkState>? LinkChanged;

        /// <summary>A member entered the lobby after us.</summary>
        public event Action<Member>? MemberJoined;

        /// <summary>A member is out of the lobby.</summary>
        public event Action<Ending>? MemberLeft;

        /// <summary>We are the host, and turned someone away.</summary>
        public event Action<Ending>? MemberRefused;

        /// <summary>A member, which may be us, is in another state.</summary>
        public event Action<StateChange>? MemberStateChanged;

        /// <summary>The host set the lobby's settings, or sent them on request. On entering, just read them.</summary>
        public event Action? SettingsChanged;

        /// <summary>The lobby's data changed, and its id, room code and invite may have.</summary>
        public event Action? DataChanged;

        /// <summary>The host accepted a choice of this member.</summary>
        public event Action<Member>? ChoiceChanged;

        /// <summary>A chat line. Our own come back too.</summary>
        public event Action<TextLine>? Chat;

        /// <summary>A string that is meant for a log.</summary>
        public event Action<TextLine>? Debug;

        /// <summary>A message of the game's own.</summary>
        public event MessageCallback? Message;

        /// <summary>So many messages or lobby events were lost, because we did not update in time.</summary>
        public event Action<long>? Dropped;

        /// <summary>A match is starting, or we are joining one. Exactly one <see cref="MatchEnded"/> follows.</summary>
        public event Action? MatchStarting;

        /// <summary>Part of a checkpoint has reached a member. For a progress bar.</summary>
        public event Action<TransferProgress>? Transfer;

        /// <summary>The game has to load the store. A <see cref="MatchLoop"/> sees to that, after this event.</summary>
        public event Action<LoadOrder>? Load;

        /// <summary>The game's state does not survive being loaded and written again.</summary>
        public event Action<LoadDifference>? LoadDiffers;

        /// <summary>We have loaded the opening state, and so has everyone who is worth waiting for.</summary>
        public event Action? MatchStarted;

        /// <summary>We are the host, and may begin entries.</summary>
        public event Action? HostReady;

        /// <summary>An action or a choice that we asked for took effect.</summary>
        public event Action<Outcome>? RequestApplied;

        /// <summary>An action or a choice that we asked for did not take effect.</summary>
        public event Action<Outcome>? RequestRejected;

        /// <summary>
        /// A member's state was not the host's, and its repair has begun. The member and the host are told.
        /// </summary>
        public event Action<Desync>? Desync;

        /// <summary><see cref="Match.GetDesyncReport"/> has the report on this desync.</summary>
        public event Action<Desync>? ReportReady;

        /// <summary>
        /// This member has run out of repairs. It keeps its seat, and a force update tries once more.
        /// </summary>
        public event Action<Member>? RepairFailed;

        /// <summary>We are the host, and keep aborting. If we leave the lobby, another player takes over.</summary>
        public event Action<AbortStreak>? RepeatedAbort;

        /// <summary>A seat changed. A load puts the seats as they were at its version, with no such event.</summary>
        public event Action<SeatChange>? SeatChanged;

        /// <summary>We are the host, and the time of the turn with this id is up.</summary>
        public event Action<ulong>? TurnExpired;

        /// <summary>A real-time match was paused, resumed, or given another speed.</summary>
        public event Action<TempoChange>? TempoChanged;

        /// <summary>The match is over for us. Its store and log can be read until the next match or lobby.</summary>
        public event Action<MatchEnd>? MatchEnded;

        /// <summary>A recording's file is closed, since its match ended, it was stopped or it failed.</summary>
        public event Action<RecordingEnd>? RecordingEnded;

        /// <summary>
        /// Playback has nothing more to play. <see cref="MatchEnded"/> follows, unless it holds at the end.
        /// </summary>
        public event Action<PlaybackEnd>? PlaybackEnded;

        /// <summary>We have lost the host, or as the host have met our successor. Requests wait meanwhile.</summary>
        public event Action<Ending>? HostLost;

        /// <summary>
        /// We can reach neither the host nor enough players to replace it, and keep trying. The game may wait, save,
        /// leave, or call <see cref="Lobby.TryGoOnAlone"/>.
        /// </summary>
        public event Action? Stranded;

        /// <summary>We are back with the same host.</summary>
        public event Action? HostFound;

        /// <summary>This member, which may be us, is now the host.</summary>
        public event Action<Member>? HostChanged;

        /// <summary>Steam's servers, its client or our server came or went.</summary>
        public event Action<PlatformState>? PlatformChanged;

        /// <summary>
        /// Server: a login failed, or the link ended. Unless the server refused us, the peer tries again by itself.
        /// </summary>
        public event Action<Ending>? ServerLost;

        /// <summary>Server: the lobby that the queue put us in is full, or its match has begun.</summary>
        public event Action? MatchFound;

        /// <summary>Steam made this member the owner of its lobby. The host has not changed.</summary>
        public event Action<Member>? OwnerChanged;

        /// <summary>Steam: the player accepted an invite, or chose to join a friend.</summary>
        public event Action<Invitation>? JoinRequested;

        /// <summary>Steam: another player's game invites us. Ask the player.</summary>
        public event Action<Invitation>? Invited;

        /// <summary>Steam: <see cref="Friends.GetAll"/> has a new list.</summary>
        public event Action? FriendsChanged;

        /// <summary>Steam: a picture that <see cref="Friends.TryFetchAvatar"/> asked for.</summary>
        public event Action<SteamAvatar>? Avatar;
    }
}
