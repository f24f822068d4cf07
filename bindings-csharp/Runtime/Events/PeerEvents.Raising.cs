#nullable enable
using System;

namespace Instep
{
    public sealed partial class PeerEvents
    {
        private readonly Peer peer;
        private readonly Handlers handlers = new Handlers();

        internal PeerEvents(Peer peer) => this.peer = peer;

        internal void Raise(PeerEvent raw)
        {
            foreach (Delegate handler in handlers.Of(nameof(Any), Any))
            {
                try
                {
                    ((PeerEventCallback)handler)(raw);
                }
                catch (Exception error)
                {
                    ReportFault(nameof(Any), error);
                }
            }

            InstepEvent it = raw.Native;
            switch (raw.Kind)
            {
                case EventKind.LobbyCreated: Raise(nameof(LobbyCreated), LobbyCreated, it.lobby); break;
                case EventKind.LobbyEntered: Raise(nameof(LobbyEntered), LobbyEntered, it.lobby); break;
                case EventKind.LobbyFailed: Raise(nameof(LobbyFailed), LobbyFailed, EndingOf(raw)); break;
                case EventKind.LobbyLeft: Raise(nameof(LobbyLeft), LobbyLeft, EndingOf(raw)); break;
                case EventKind.LinkChanged: Raise(nameof(LinkChanged), LinkChanged, it.link_state); break;
                case EventKind.MemberJoined: Raise(nameof(MemberJoined), MemberJoined, MemberOf(raw)); break;
                case EventKind.MemberLeft: Raise(nameof(MemberLeft), MemberLeft, EndingOf(raw)); break;
                case EventKind.MemberRefused: Raise(nameof(MemberRefused), MemberRefused, EndingOf(raw)); break;
                case EventKind.MemberStateChanged:
                    Raise(nameof(MemberStateChanged), MemberStateChanged,
                        new StateChange(MemberOf(raw), it.member_state));
                    break;
                case EventKind.SettingsChanged: Raise(nameof(SettingsChanged), SettingsChanged); break;
                case EventKind.DataChanged: Raise(nameof(DataChanged), DataChanged); break;
                case EventKind.ChoiceChanged: Raise(nameof(ChoiceChanged), ChoiceChanged, MemberOf(raw)); break;
                case EventKind.Chat: Raise(nameof(Chat), Chat, LineOf(raw)); break;
                case EventKind.Debug: Raise(nameof(Debug), Debug, LineOf(raw)); break;
                case EventKind.Message: RaiseMessage(raw); break;
                case EventKind.Dropped: Raise(nameof(Dropped), Dropped, (long)it.count); break;
                case EventKind.MatchStarting: Raise(nameof(MatchStarting), MatchStarting); break;
                case EventKind.Transfer: Raise(nameof(Transfer), Transfer, new TransferProgress(it)); break;
                case EventKind.Load: Raise(nameof(Load), Load, new LoadOrder(it)); break;
                case EventKind.LoadDiffers: Raise(nameof(LoadDiffers), LoadDiffers, new LoadDifference(raw)); break;
                case EventKind.MatchStarted: Raise(nameof(MatchStarted), MatchStarted); break;
                case EventKind.HostReady: Raise(nameof(HostReady), HostReady); break;
                case EventKind.RequestApplied: Raise(nameof(RequestApplied), RequestApplied, new Outcome(it)); break;
                case EventKind.RequestRejected: Raise(nameof(RequestRejected), RequestRejected, new Outcome(it)); break;
                case EventKind.Desync: Raise(nameof(Desync), Desync, DesyncOf(raw)); break;
                case EventKind.ReportReady: Raise(nameof(ReportReady), ReportReady, DesyncOf(raw)); break;
                case EventKind.RepairFailed: Raise(nameof(RepairFailed), RepairFailed, MemberOf(raw)); break;
                case EventKind.RepeatedAbort: Raise(nameof(RepeatedAbort), RepeatedAbort, new AbortStreak(it)); break;
                case EventKind.SeatChanged: Raise(nameof(SeatChanged), SeatChanged, new SeatChange(it)); break;
                case EventKind.TurnExpired: Raise(nameof(TurnExpired), TurnExpired, it.turn_id); break;
                case EventKind.TempoChanged: Raise(nameof(TempoChanged), TempoChanged, new TempoChange(it)); break;
                case EventKind.MatchEnded: Raise(nameof(MatchEnded), MatchEnded, it.match_end); break;
                case EventKind.RecordingEnded:
                    Raise(nameof(RecordingEnded), RecordingEnded, peer.Recording.End(raw));
                    break;
                case EventKind.PlaybackEnded: Raise(nameof(PlaybackEnded), PlaybackEnded, new PlaybackEnd(raw)); break;
                case EventKind.HostLost: Raise(nameof(HostLost), HostLost, EndingOf(raw)); break;
                case EventKind.Stranded: Raise(nameof(Stranded), Stranded); break;
                case EventKind.HostFound: Raise(nameof(HostFound), HostFound); break;
                case EventKind.HostChanged: Raise(nameof(HostChanged), HostChanged, MemberOf(raw)); break;
                case EventKind.PlatformChanged:
                    Raise(nameof(PlatformChanged), PlatformChanged, it.platform_state);
                    break;
                case EventKind.ServerLost: Raise(nameof(ServerLost), ServerLost, EndingOf(raw)); break;
                case EventKind.MatchFound: Raise(nameof(MatchFound), MatchFound); break;
                case EventKind.OwnerChanged: Raise(nameof(OwnerChanged), OwnerChanged, MemberOf(raw)); break;
                case EventKind.JoinRequested: Raise(nameof(JoinRequested), JoinRequested, new Invitation(raw)); break;
                case EventKind.Invited: Raise(nameof(Invited), Invited, new Invitation(raw)); break;
                case EventKind.FriendsChanged: Raise(nameof(FriendsChanged), FriendsChanged); break;
                case EventKind.Avatar: Raise(nameof(Avatar), Avatar, new SteamAvatar(raw)); break;
            }
        }

        private Member MemberOf(PeerEvent raw) => peer.Lobby.GetMember(raw.MemberId == 0 ? peer.Id : raw.MemberId);

        private Ending EndingOf(PeerEvent raw) => new Ending(MemberOf(raw), raw.Native.reason, raw.GetText());

        private TextLine LineOf(PeerEvent raw) => new TextLine(MemberOf(raw), raw.GetText());

        private Desync DesyncOf(PeerEvent raw) => new Desync(MemberOf(raw), raw.Version);

        internal void Raise(string name, Action? combined)
        {
            foreach (Delegate handler in handlers.Of(name, combined))
            {
                try
                {
                    ((Action)handler)();
                }
                catch (Exception error)
                {
                    ReportFault(name, error);
                }
            }
        }

        private void Raise<T>(string name, Action<T>? combined, T value)
        {
            foreach (Delegate handler in handlers.Of(name, combined))
            {
                try
                {
                    ((Action<T>)handler)(value);
                }
                catch (Exception error)
                {
                    ReportFault(name, error);
                }
            }
        }

        private void RaiseMessage(PeerEvent raw)
        {
            foreach (Delegate handler in handlers.Of(nameof(Message), Message))
            {
                try
                {
                    ((MessageCallback)handler)(raw.MemberId, raw.Bytes, raw.Native.reliable != 0);
                }
                catch (Exception error)
                {
                    ReportFault(nameof(Message), error);
                }
            }
        }

        private void ReportFault(string name, Exception error) =>
            peer.ReportFault($"A handler of {name} threw.", error);
    }
}
