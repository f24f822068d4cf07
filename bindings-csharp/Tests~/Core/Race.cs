using System;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>Players of a real-time match.</summary>
    internal sealed class Race : Party<Racer>
    {
        public static readonly TimeSpan Second = TimeSpan.FromSeconds(1);

        private readonly Netcode netcode;

        /// <summary>Gathers them in a lobby.</summary>
        public Race(Netcode netcode, int players = 2)
        {
            this.netcode = netcode;
            Finish(Add().Peer.Lobby.CreateAsync(new LobbyOptions { LateJoin = true }));
            while (Players.Count < players)
            {
                Join(Add());
            }
        }

        public static Race Running(Netcode netcode, int players = 2)
        {
            var race = new Race(netcode, players);
            race.Start();
            return race;
        }

        public Racer Add(Netcode? other = null, int framesPerUpdate = 0)
        {
            var config = new PeerConfig("tests") { Platform = Platform.Memory, Network = Network };
            config.FramesPerUpdate = framesPerUpdate;
            Players.Add(new Racer(config, other ?? netcode));
            return Players[^1];
        }

        /// <summary>Seats the players in order, and then the AI.</summary>
        public void Start(bool isDedicated = false)
        {
            var holders = Players.Skip(isDedicated ? 1 : 0).Select(it => it.Peer.Id)
                .Concat(Enumerable.Repeat(Seat.AI, Racer.Seats)).Take(Racer.Seats);
            Host.Loop.Start(42, holders.Select((holder, seat) => new Seat((uint)seat, holder)).ToArray());
            Until(() => Players.All(it => it.Match.Phase == MatchPhase.Playing), "the start");
        }

        /// <summary>Each player holds another speed and taps, ten times a second.</summary>
        public void Play(int times)
        {
            for (int time = 1; time <= times; time++)
            {
                foreach (Racer racer in Live)
                {
                    foreach (Seat seat in racer.Match.GetSeats().Where(it => it.Holder == racer.Peer.Id))
                    {
                        Assert.True(racer.Match.TrySetInput(seat.Number, new[] { Racer.Hold, (byte)time }), "no hold");
                        Assert.True(racer.Match.TrySendInput(seat.Number, new[] { Racer.Tap }), "no tap");
                    }
                }
                Run(Second / 10);
            }
        }

        /// <summary>A player finishes the race, and everyone's own memory must hold the same state.</summary>
        public void End(Racer by, uint seat)
        {
            Assert.True(by.Match.TrySendInput(seat, new[] { Racer.Finish }), "no finishing");
            Until(() => Live.All(it => it.Match.Phase == MatchPhase.None), "the end");
            Assert.True(Live.All(it => it.IsOver), "the match ended undecided");
            Assert.Equal(string.Join("\n", Live.Select(it => it.State).Distinct()), by.State);
        }

        public void AssertNoTrouble()
        {
            Assert.Equal(string.Join("\n", Players.SelectMany(it => it.Faults)), "");
            Assert.True(!Players.Any(it => it.Heard.Contains(EventKind.Desync)), "there was a desync");
        }

        protected override Peer PeerOf(Racer player) => player.Peer;
    }
}
