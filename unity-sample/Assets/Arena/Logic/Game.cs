#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Instep;

namespace Arena
{
    /// <summary>
    /// Four fighters race for gems. This is what the two modes share: the seats, the controls and the picture. An input
    /// of two bytes is the stick, which is held, and one of a single byte is a dash, which counts once.
    /// </summary>
    public abstract class Game
    {
        /// <summary>The side of the field. A fighter and a gem are both 1 across.</summary>
        public const int Side = 20;

        /// <summary>The AI plays those that are left over.</summary>
        public const int Seats = 4;

        /// <summary>So many gems win.</summary>
        public const int Goal = 10;

        private protected const int GemCount = 3, Speed = 6, DashSpeed = 15;

        private protected Game(Peer peer)
        {
            Peer = peer;
            peer.Events.Load += _ => FindSeat();
            peer.Events.SeatChanged += _ => FindSeat();
        }

        /// <summary>Whoever plays it.</summary>
        public Peer Peer { get; }

        /// <summary>Our seat, or null for a spectator and a dedicated host.</summary>
        public uint? OwnSeat { get; private set; }

        /// <summary>By seat, as of the last <see cref="Draw"/>.</summary>
        public List<Figure> Fighters { get; } = new List<Figure>();

        /// <summary>As of the last <see cref="Draw"/>.</summary>
        public List<Figure> Gems { get; } = new List<Figure>();

        private protected abstract MatchLoop Loop { get; }

        /// <summary>Attaches the game of one mode to a peer.</summary>
        public static Game Of(Netcode netcode, Peer peer) => netcode switch
        {
            Netcode.Lockstep => new LockstepGame(peer),
            Netcode.StateSync => new StateSyncGame(peer),
            _ => throw new ArgumentOutOfRangeException(nameof(netcode), netcode, "The arena is played in real time."),
        };

        /// <summary>Host: seats the members, and starts. A dedicated host takes no seat itself.</summary>
        public void Start(ulong seed, bool isDedicated = false)
        {
            IEnumerable<ulong> holders = Peer.Lobby.GetMembers()
                .Where(member => !(isDedicated && member.IsHost))
                .Select(member => member.Id)
                .Concat(Enumerable.Repeat(Seat.AI, Seats));
            SetUp();
            Loop.Start(seed, holders.Take(Seats).Select((holder, seat) => new Seat((uint)seat, holder)).ToArray());
        }

        /// <summary>Gives the controls, every rendered frame. Each axis is -1, 0 or 1.</summary>
        public void Steer(int x, int y, bool dashes)
        {
            if (OwnSeat is uint seat)
            {
                _ = Peer.Match.TrySetInput(seat, stackalloc[] { (byte)x, (byte)y });
                _ = dashes && Peer.Match.TrySendInput(seat, stackalloc byte[1]);
            }
        }

        /// <summary>Brings the figures up to date, so many seconds after the last time.</summary>
        public void Draw(float seconds)
        {
            Fighters.Clear();
            Gems.Clear();
            if (Peer.Match.Timing is Timing timing)
            {
                AddFigures(timing, seconds);
            }
        }

        /// <summary>A member may send any byte, and gains nothing by a large one.</summary>
        private protected static int Axis(byte input) => Math.Sign((sbyte)input);

        /// <summary>Each seat starts near a corner of its own.</summary>
        private protected static (int X, int Y) Corner(int seat) => (seat % 2 == 0 ? 2 : Side - 2, seat < 2 ? 2 : Side - 2);

        /// <summary>Makes the opening state.</summary>
        private protected abstract void SetUp();

        private protected abstract void AddFigures(Timing timing, float seconds);

        private void FindSeat() => OwnSeat =
            Peer.Match.GetSeats().Where(seat => seat.Holder == Peer.Id).Select(seat => (uint?)seat.Number).FirstOrDefault();
    }
}
