using System;
using System.Buffers;
using System.Collections.Generic;

namespace Instep.Tests
{
    /// <summary>
    /// A peer and its game. The state is a sum, into which an action stirs its one byte and a die. Seats take turns;
    /// a move of <see cref="Pass"/> ends one, and the host then owes the start of the next.
    /// </summary>
    internal sealed class Player : ITurnGame
    {
        public const byte Stir = 1, Pass = 2, StartTurn = 3, Resign = 4;
        public const uint NoSuchMove = 451;

        public Player(PeerConfig config)
        {
            Peer = new Peer(config);
            Loop = new TurnLoop(Peer, this) { Budget = TimeSpan.FromHours(1) };
            Peer.Faulted += Faults.Add;
            Peer.Events.Any += raw => Heard.Add(raw.Kind);
        }

        public Peer Peer { get; }

        public TurnLoop Loop { get; }

        public Match Match => Peer.Match;

        public long Sum { get; set; } = 1;

        public long TurnNumber { get; set; }

        public long Seats { get; set; }

        public bool IsBetweenTurns { get; set; }

        public bool IsOver { get; set; }

        public int MovesThisTurn { get; set; }

        /// <summary>Runs at the start of each of the game's methods, with its name.</summary>
        public Action<string>? Trap { get; set; }

        public List<GameException> Faults { get; } = new();

        public List<EventKind> Heard { get; } = new();

        public List<LoadCause> Loads { get; } = new();

        public List<byte> Shown { get; } = new();

        /// <summary>The sum as a screen has it, which only a load or showing an action brings up to date.</summary>
        public long SumOnScreen { get; private set; }

        public int Writes { get; private set; }

        public uint ActiveSeat => IsBetweenTurns ? Seat.None : (uint)(TurnNumber % Seats);

        public Turn Turn
        {
            get
            {
                Trap?.Invoke(nameof(Turn));
                return new((ulong)TurnNumber, ActiveSeat);
            }
        }

        public void ThrowOnceIn(string method) => Trap = name =>
        {
            if (name == method)
            {
                Trap = null;
                throw new FormatException($"planted in {method}");
            }
        };

        public bool IsLegal(GameAction action, out uint gameCode)
        {
            Trap?.Invoke(nameof(IsLegal));
            gameCode = NoSuchMove;
            return action.Bytes.Length > 0 && action.Bytes[0] switch
            {
                Resign => true,
                StartTurn => action.Seat == Seat.None,
                Stir or Pass => action.Seat == ActiveSeat,
                _ => false,
            };
        }

        public void Execute(GameAction action)
        {
            Sum = unchecked(Sum * 31 + action.Bytes.Length + Peer.Random.Next(1, 7));
            Trap?.Invoke(nameof(Execute));
            byte move = action.Bytes[0];
            MovesThisTurn = move == Stir ? MovesThisTurn + 1 : 0;
            IsBetweenTurns = move == Pass;
            TurnNumber += move == StartTurn ? 1 : 0;
            IsOver |= move == Resign;
        }

        public void Present(GameAction action)
        {
            Trap?.Invoke(nameof(Present));
            Shown.Add(action.Bytes[0]);
            SumOnScreen = Sum;
        }

        public void WriteState(Store store, bool everything)
        {
            Writes++;
            using RecordWriter sum = store.Open("sum", 0), turn = store.Open("回合", 7);
            sum.Write(BitConverter.GetBytes(Sum));
            Trap?.Invoke(nameof(WriteState));
            turn.Write(new[] { (byte)TurnNumber, (byte)Seats, Bit(IsBetweenTurns), Bit(IsOver), (byte)MovesThisTurn });
        }

        public void LoadState(Store store, LoadCause cause)
        {
            Trap?.Invoke(nameof(LoadState));
            Loads.Add(cause);
            SumOnScreen = Sum = BitConverter.ToInt64(store.Read("sum", 0));
            ReadOnlySpan<byte> turn = store.Read("回合", 7);
            (TurnNumber, Seats, IsBetweenTurns, IsOver, MovesThisTurn) =
                (turn[0], turn[1], turn[2] != 0, turn[3] != 0, turn[4]);
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action)
        {
            Trap?.Invoke(nameof(NextOwed));
            if (IsOver)
            {
                return Owed.End;
            }
            if (!IsBetweenTurns && !match.IsAI(ActiveSeat) && !match.IsTurnExpired)
            {
                return Owed.Nothing;
            }
            action.Write(new[] { IsBetweenTurns ? StartTurn : match.IsTurnExpired || MovesThisTurn >= 3
                ? Pass : Stir });
            return Owed.Action(ActiveSeat);
        }

        private static byte Bit(bool isSet) => (byte)(isSet ? 1 : 0);
    }
}
