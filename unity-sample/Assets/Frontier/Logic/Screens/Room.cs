#nullable enable

using System.Collections.Generic;
using System.Linq;
using Instep;

namespace Frontier
{
    /// <summary>What the lobby and the match have in common: chat, news, and trouble with the host.</summary>
    internal sealed class Room
    {
        private const int LinesKept = 10;

        private readonly App app;
        private readonly LobbyScreen lobbyScreen;
        private readonly MatchScreen matchScreen;
        private readonly Queue<string> lines = new Queue<string>();
        private string draft = "";

        public Room(App app, Session session)
        {
            this.app = app;
            Session = session;
            lobbyScreen = new LobbyScreen(app, session);
            matchScreen = new MatchScreen(app, session, Note);

            PeerEvents events = session.Peer.Events;
            events.LobbyEntered += _ => lines.Clear();
            events.LobbyLeft += TellWhyLeft;
            events.RequestRejected += outcome => app.Tell(Explain(outcome));
            events.Chat += line => Add($"{line.Sender.Name}: {line.Text}");
            events.MemberJoined += member => Note($"{member.Name} joined.");
            events.MemberLeft += ending => Note($"{ending.Member.Name} left.");
            events.HostChanged += member => Note($"{member.Name} is now the host.");
            events.Desync += desync => Note($"{desync.Member.Name} went out of step, and is being repaired.");
            events.PlaybackEnded += TellOfDamage;
            session.RecordingFailed += Note;
        }

        public Session Session { get; }

        private Lobby Lobby => Session.Peer.Lobby;

        /// <summary>Shows the lobby, the match or a replay, unless we are in none.</summary>
        public bool Show(Page page, float seconds)
        {
            if (Session.Peer.Playback.Info is PlaybackInfo playback)
            {
                // The animations hurry too, or they would set the pace.
                _ = matchScreen.Show(page, seconds * playback.SpeedPercent / 100);
                ReplayBar.Show(page, app, Session.Peer.Playback, playback);
                page.Grid(1, lines.Reverse().Select(Widget.Label));
                return true;
            }
            LobbyState state = Lobby.State;
            if (state is LobbyState.Creating or LobbyState.Joining)
            {
                page.Row(Widget.Label("Connecting..."), app.Button("Cancel", Lobby.Leave));
                return true;
            }
            if (state != LobbyState.InLobby)
            {
                return false;
            }
            ShowHostTrouble(page);
            if (!matchScreen.Show(page, seconds))
            {
                lobbyScreen.Show(page);
            }
            page.Row(app.Button("Leave", Lobby.Leave));
            if (Session.Peer.Platform != Platform.Offline)
            {
                page.Row(Widget.Field(draft, 200, text => draft = text), app.Button("Send", Send));
                page.Enter = app.Command(Send);
            }
            page.Grid(1, lines.Reverse().Select(Widget.Label));
            return true;
        }

        public void Watch(string path)
        {
            lines.Clear();
            Session.Watch(path);
        }

        private static string Explain(Outcome outcome) => (outcome.Rejection, (Refusal)outcome.GameCode) switch
        {
            (Rejection.ByGame, Refusal.Taken) => "Another player has chosen that people.",
            (Rejection.ByGame, _) => "The rules do not allow that.",
            (Rejection.Stale, _) => "Something else happened first. Try again.",
            (Rejection.NotYourTurn, _) => "It is no longer your turn.",
            _ => "That did not go through.",
        };

        private void ShowHostTrouble(Page page)
        {
            HostState state = Session.Peer.Info.HostState;
            if (state == HostState.Lost)
            {
                page.Text("The host is gone. Reconnecting...");
            }
            else if (state == HostState.Stranded)
            {
                page.Text("Nobody answers. You can wait, save, leave, or go on alone, with the AI playing the others.");
                page.Row(app.Button("Go on alone", () => Lobby.TryGoOnAlone()));
            }
        }

        private void TellWhyLeft(Ending ending)
        {
            if (ending.Reason != Reason.Left)
            {
                app.Tell($"You are out of the lobby: {ending.Detail}");
            }
        }

        private void TellOfDamage(PlaybackEnd end)
        {
            if (end.Damage != null)
            {
                app.Tell($"This replay is not whole: {end.Damage.Message}");
            }
        }

        private void Send()
        {
            // A line that cannot go now stays in the field.
            if (draft.Trim().Length == 0 || Lobby.TrySendChat(draft))
            {
                draft = "";
            }
        }

        private void Note(string news) => Add($"* {news}");

        private void Add(string line)
        {
            lines.Enqueue(line);
            if (lines.Count > LinesKept)
            {
                lines.Dequeue();
            }
        }
    }
}
