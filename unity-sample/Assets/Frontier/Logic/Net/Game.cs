#nullable enable

using System;
using System.Buffers;
using Instep;

namespace Frontier
{
    /// <summary>
    /// Joins the rules to Instep. This is all that a match needs: the same code serves a single player, a host, a
    /// member and a member who becomes the host.
    /// </summary>
    public sealed class Game : ITurnGame
    {
        private readonly Random dice;
        private World? world;
        private Deed? lastDeed;

        /// <summary>Makes a game that rolls these dice, which in a match are <see cref="Peer.Random"/>.</summary>
        public Game(Random dice) => this.dice = dice;

        /// <summary>An order was carried out.</summary>
        public event Action<Deed>? Played;

        /// <summary>The world was replaced. Let go of all that was in the old one.</summary>
        public event Action<LoadCause>? Loaded;

        /// <summary>The state, from the first load on. A host sets it before starting a match.</summary>
        public World World
        {
            get => world ?? throw new InvalidOperationException("No match has been loaded.");
            set => world = value;
        }

        /// <inheritdoc/>
        public Turn Turn => new Turn(
            (ulong)(World.Round * World.Realms.Count + World.Active),
            World.IsTurnOpen && !World.IsOver ? (uint)World.Active : Seat.None);

        /// <inheritdoc/>
        public bool IsLegal(GameAction action, out uint gameCode)
        {
            Refusal refusal = Order.Parse(action.Bytes) is not Order order ? Refusal.Malformed
                : action.Waivers != Waivers.None && order.Kind != OrderKind.Surrender ? Refusal.NotNow
                : Rules.Check(World, SeatOf(action), order);
            gameCode = (uint)refusal;
            return refusal == Refusal.None;
        }

        /// <inheritdoc/>
        public void Execute(GameAction action) =>
            lastDeed = Rules.Execute(World, SeatOf(action), Order.Parse(action.Bytes)!.Value, dice);

        /// <inheritdoc/>
        public void Present(GameAction action) => Played?.Invoke(lastDeed!);

        /// <inheritdoc/>
        public void WriteState(Store store, bool everything) => WorldRecords.Write(World, store.Write, everything);

        /// <inheritdoc/>
        public void LoadState(Store store, LoadCause cause)
        {
            World = WorldRecords.Read(store.Read);
            Loaded?.Invoke(cause);
        }

        /// <inheritdoc/>
        public Owed NextOwed(Match match, IBufferWriter<byte> action)
        {
            uint seat = (uint)World.Active;
            return World.IsOver ? Owed.End
                : !World.IsTurnOpen ? Owe(Seat.None, new Order(OrderKind.StartTurn))
                : match.IsAI(seat) ? Owe(seat, AI.Choose(World))
                : match.IsTurnExpired ? Owe(seat, new Order(OrderKind.EndTurn))
                : Owed.Nothing;

            Owed Owe(uint by, Order order)
            {
                action.Write(order.ToBytes());
                return Owed.Action(by);
            }
        }

        private static int SeatOf(GameAction action) => action.Seat == Seat.None ? Rules.Nobody : (int)action.Seat;
    }
}
