using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Instep;

namespace Frontier.Headless
{
    /// <summary>Obeys commands, plays its seat with the game's AI, and says what happens, a line at a time.</summary>
    internal sealed class Player
    {
        public const string Commands = "Commands: host, join INVITE, rejoin, start SEED, play [UNTIL_ROUND], " +
            "say TEXT, save, resume, corrupt, culture";

        private readonly Session session;
        private readonly Profile profile;
        private readonly Peer peer;
        private readonly Action<string> say;
        private int untilRound;
        private ulong? restedAt;

        public Player(Session session, Profile profile, Action<string> say)
        {
            (this.session, this.profile, peer, this.say) = (session, profile, session.Peer, say);
            peer.Faulted += fault => say($"error {fault}");
            peer.Events.MemberJoined += member => say($"member {member.Name}");
            peer.Events.Chat += line => say($"chat {line.Sender.Name}: {line.Text}");
            peer.Events.Desync += desync => say($"desync {desync.Member.Name}");
            peer.Events.ReportReady += SayReport;
            peer.Events.LoadDiffers += difference => say($"error {difference.First} changed by being loaded");
            peer.Events.HostChanged += member => say($"host {member.Name}");
            peer.Events.SeatChanged += change =>
                say($"seat {change.Seat.Number} {(change.Seat.IsAI ? "AI" : "player")}");
            peer.Events.RequestApplied += _ => say($"acted {World.Round}");
            peer.Events.MatchEnded += end => say(end == MatchEnd.Finished ? $"end {State()}" : $"left {end}");
            peer.Events.RecordingEnded += _ => say($"recorded {peer.Match.Info?.ChainHash}");
            session.RecordingFailed += sentence => say($"error {sentence}");
            session.Game.Loaded += cause => say($"loaded {cause}");
        }

        private World World => session.Game.World;

        public async void Obey(string line)
        {
            string[] words = line.Trim().Split(' ', 2);
            try
            {
                await Obey(words[0].ToUpperInvariant(), words.Length > 1 ? words[1].Trim() : "");
            }
            catch (Exception error) when (error is InstepException or LobbyException or FormatException
                or OverflowException or InvalidOperationException or IOException or InvalidDataException
                or KeyNotFoundException or OperationCanceledException)
            {
                say($"error {words[0]}: {error.Message}");
            }
        }

        public void Update()
        {
            if (peer.Match.Phase != MatchPhase.Playing || World.IsOver)
            {
                restedAt = null;
            }
            else if (World.Round < untilRound)
            {
                if (session.CanAct)
                {
                    session.Give(AI.Choose(World));
                }
            }
            else if (World.IsTurnOpen && !peer.Match.IsAI((uint)World.Active) && restedAt != peer.Match.Info?.Applied)
            {
                // It is a player's turn, in a round that we were not told to play.
                restedAt = peer.Match.Info?.Applied;
                say($"rest {State()}");
            }
        }

        private async Task Obey(string command, string argument)
        {
            switch (command)
            {
                case "":
                    break;
                case "HOST":
                    await peer.Lobby.CreateAsync();
                    session.Settings = new Settings { MapSize = 16, Rounds = 16 };
                    say($"invite {peer.Lobby.GetInvite()}");
                    break;
                case "JOIN":
                case "REJOIN":
                    await peer.Lobby.JoinAsync(command == "JOIN" ? argument : profile.GetInvite(peer.Platform) ?? "");
                    say("joined");
                    break;
                case "START":
                    session.Start(ulong.Parse(argument, CultureInfo.InvariantCulture));
                    break;
                case "PLAY":
                    untilRound = argument == "" ? int.MaxValue : int.Parse(argument, CultureInfo.InvariantCulture);
                    break;
                case "SAY":
                    say(peer.Lobby.TrySendChat(argument) ? "said" : "error say: the line cannot be sent now");
                    break;
                case "SAVE":
                    say($"saved {session.Save()}");
                    break;
                case "RESUME":
                    session.Resume(profile.GetSaves().FirstOrDefault() ?? throw new IOException("there is no save"));
                    break;
                case "CORRUPT":
                    // The commonest cause of a desync: a change to the state outside any action.
                    World.Realms[0].Glory++;
                    say($"corrupted {State()}");
                    break;
                case "CULTURE":
                    CultureInfo culture = CultureInfo.CurrentCulture;
                    say($"culture {1234.5:N1} {"I".ToLower(culture)} {new DateTime(2001, 1, 1):MMMM}");
                    break;
                default:
                    say($"error no such command. {Commands}");
                    break;
            }
        }

        /// <summary>The round, the version, and the whole world from our own memory, not from the store.</summary>
        private string State()
        {
            var text = new StringBuilder($"{World.Round} {peer.Match.Info?.Applied} ");
            WorldRecords.Write(
                World,
                (table, id, content) => text.Append($"{table}/{id}={Convert.ToBase64String(content)};"),
                everything: true);
            return text.ToString();
        }

        private void SayReport(Desync desync)
        {
            using Report? report = peer.Match.GetDesyncReport(desync.Member.Id);
            IEnumerable<string> records = report!.Differences.Select(it => $"{it.Key.Table}/{it.Key.Id}");
            say($"report {string.Join(" ", records)}");
        }
    }
}
