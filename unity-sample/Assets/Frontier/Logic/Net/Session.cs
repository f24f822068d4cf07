#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Instep;

namespace Frontier
{
    /// <summary>One player's game on one peer: choosing, starting, giving orders, saving and recording.</summary>
    public sealed class Session
    {
        internal const Waivers AnyTime = Waivers.Turn | Waivers.Version;

        private const string GameName = "frontier";

        private readonly Profile profile;
        private ulong? openRequest;
        private bool isToRecord;

        /// <summary>Puts the game on a peer that was made from <see cref="Configure"/>.</summary>
        public Session(Peer peer, Profile profile)
        {
            Peer = peer;
            this.profile = profile;
            Game = new Game(peer.Random);
            Loop = new TurnLoop(peer, Game) { AllowedWaivers = AnyTime, CheckChoice = IsFree };
            if (peer.Platform is Platform.Direct or Platform.Memory)
            {
                profile.KeepIdentity(peer.GetIdentity()!);
            }

            // The invite changes with the host, and a restarted game needs the latest.
            Game.Loaded += _ => KeepInvite();
            peer.Events.DataChanged += KeepInvite;
            peer.Events.MatchEnded += ForgetInvite;
            peer.Events.RequestApplied += Close;
            peer.Events.RequestRejected += Close;
            peer.Events.MatchStarting += () => isToRecord = peer.Playback.Info == null;
            peer.Events.Load += Record;
            peer.Events.RecordingEnded += end => TellOfRecording(end.Error);
        }

        /// <summary>The match is not being recorded, and this sentence says why. Play goes on.</summary>
        public event Action<string>? RecordingFailed;

        /// <summary>The peer, for all that needs nothing of the game: hosting, joining, searching, chat.</summary>
        public Peer Peer { get; }

        /// <summary>The game.</summary>
        public Game Game { get; }

        /// <summary>What runs the game, inside <see cref="Peer.Update"/>.</summary>
        public TurnLoop Loop { get; }

        /// <summary>The lobby's settings. Only the host can set them.</summary>
        public Settings Settings
        {
            get => Settings.Parse(Peer.Lobby.GetSettings());
            set => Peer.Lobby.SetSettings(value.ToBytes());
        }

        /// <summary>Our realm in the match that is loaded, or null for a spectator and in a replay.</summary>
        public Realm? Own => Peer.Playback.Info != null ? null
            : Game.World.Realms.Find(realm => Peer.Match.GetSeat((uint)realm.Seat)?.Holder == Peer.Id);

        /// <summary>Whether it is our turn, and our last order has been answered.</summary>
        public bool CanAct => openRequest == null && Peer.Match.Phase == MatchPhase.Playing
            && Own is Realm own && Peer.Match.CanAct((uint)own.Seat);

        /// <summary>The settings for this game's peer.</summary>
        public static PeerConfig Configure(Platform platform, Profile? profile = null) => new PeerConfig(GameName)
        {
            // Change this with the rules or the records. A host admits only its own version.
            GameVersion = "1",
            Platform = platform,
            PlayerName = platform == Platform.SteamGuest ? null : profile?.Name,
            Identity = platform is Platform.Direct or Platform.Server ? profile?.Identity : null,

            // Otherwise a player could work out a battle's rolls before attacking.
            SaltedRolls = true,
        };

        /// <summary>Asks the host for a people.</summary>
        public void Choose(People people) => _ = Peer.Lobby.ChooseAsync(new[] { (byte)people.Number });

        /// <summary>The people that a member has chosen, if it has.</summary>
        public People? ChoiceOf(ulong member) => ParseChoice(Peer.Lobby.GetChoice(member));

        /// <summary>Host: starts a match on a new map. Members past the last seat watch.</summary>
        public void Start(ulong seed)
        {
            Settings settings = Settings;
            var holders = Present().Take(People.All.Count).ToList();
            var free = new Queue<People>(People.All.Except(holders.Select(ChoiceOf).OfType<People>()));
            var peoples = holders.Select(member => ChoiceOf(member) ?? free.Dequeue()).ToList();
            peoples.AddRange(free.Take(Math.Max(settings.AISeats, 2 - holders.Count)));
            Game.World = settings.MakeWorld(seed, peoples);
            Peer.Match.SetTurnLimit(TimeSpan.FromSeconds(settings.TurnSeconds));
            Loop.Start(seed, peoples
                .Select((_, seat) => new Seat((uint)seat, seat < holders.Count ? holders[seat] : Seat.AI))
                .ToArray());
        }

        /// <summary>Asks the host, which may be us, to carry out an order of our realm's.</summary>
        public void Give(Order order)
        {
            Waivers waivers = order.Kind == OrderKind.Surrender ? AnyTime : Waivers.None;
            if (Own is Realm own && Peer.Match.TryPropose((uint)own.Seat, order.ToBytes(), waivers, out ulong request))
            {
                openRequest = request;
            }
        }

        /// <summary>Saves the match to a new file, and gives its path. Anyone can, also when stranded.</summary>
        public string Save()
        {
            string path = profile.NewSavePath(Game.World.Round);
            using Save save = Loop.Save();
            save.ExportFile(path);
            return path;
        }

        /// <summary>
        /// Host: starts a match from a save. Players get their seats back, newcomers get those of players who are
        /// absent, and the AI plays the rest until their holders join.
        /// </summary>
        public void Resume(string path)
        {
            using Save save = Instep.Save.OpenFile(path, new OpenOptions { Game = GameName });

            // Better to refuse it here than to start a match that nobody can load.
            _ = WorldRecords.Read(save.Read);
            Seat[] seats = save.GetSeats();
            var present = Present().ToList();
            var newcomers = new Queue<ulong>(present.Except(seats.Select(seat => seat.Holder)));
            Loop.Resume(save, Array.ConvertAll(seats, seat =>
            {
                bool isAbsent = seat.Holder != Seat.AI && !present.Contains(seat.Holder);
                return new Seat(seat.Number, isAbsent && newcomers.Count > 0 ? newcomers.Dequeue() : seat.Holder);
            }));
        }

        /// <summary>Plays a replay, outside any lobby. <see cref="Peer.Playback"/> steers it.</summary>
        public void Watch(string path)
        {
            FinishRecording();
            using Replay replay = Replay.OpenFile(path);
            Peer.Playback.Start(replay, new PlaybackOptions { HoldsAtEnd = true });
        }

        private static People? ParseChoice(ReadOnlySpan<byte> choice) =>
            choice.Length == 1 && choice[0] < People.All.Count ? People.All[choice[0]] : null;

        private IEnumerable<ulong> Present() =>
            Peer.Lobby.GetMembers().Where(member => member.IsPresent).Select(member => member.Id);

        private bool IsFree(ulong member, ReadOnlySpan<byte> choice, out uint reason)
        {
            People? people = ParseChoice(choice);
            reason = (uint)(people == null ? Refusal.Malformed : Refusal.Taken);
            return people != null && Present().All(other => other == member || ChoiceOf(other) != people);
        }

        private void Close(Outcome outcome) => openRequest = outcome.Request == openRequest ? null : openRequest;

        /// <summary>Starts at a match's first load, where its seed tells whether we have part of it already.</summary>
        private void Record(LoadOrder load)
        {
            if (!isToRecord || Peer.Match.Info is not MatchInfo match)
            {
                return;
            }
            isToRecord = false;
            string path = profile.ReplayPath(match.Seed);
            try
            {
                if (load.Version == 0 || !TryContinue(path))
                {
                    Peer.Recording.Start(path);
                }
            }
            catch (InstepException error)
            {
                TellOfRecording(error);
            }
        }

        /// <summary>False if there is no such replay, or it is damaged, or does not lead to where we are.</summary>
        private bool TryContinue(string path)
        {
            try
            {
                Peer.Recording.Start(path, continues: path);
                return true;
            }
            catch (InstepException)
            {
                return false;
            }
        }

        /// <summary>The last match's replay may still be on its way to the disk.</summary>
        private void FinishRecording()
        {
            try
            {
                if (Peer.Match.Phase == MatchPhase.None)
                {
                    Peer.Recording.Stop();
                }
            }
            catch (InstepException)
            {
                // RecordingEnded tells of it too.
            }
        }

        private void TellOfRecording(InstepException? error)
        {
            if (error != null)
            {
                RecordingFailed?.Invoke($"This match is not being recorded: {error.Message}");
            }
        }

        private void KeepInvite()
        {
            if (Peer.Platform != Platform.Offline && Peer.Match.Phase != MatchPhase.None)
            {
                profile.KeepInvite(Peer.Platform, Peer.Lobby.GetInvite());
            }
        }

        private void ForgetInvite(MatchEnd end)
        {
            if (Peer.Platform != Platform.Offline && end == MatchEnd.Finished)
            {
                profile.KeepInvite(Peer.Platform, "");
            }
        }
    }
}
