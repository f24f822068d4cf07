#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Instep;

namespace Arena
{
    /// <summary>
    /// The arena in state sync. Only the host simulates it, with floats. Each fighter and each gem is a record, so only
    /// those that change travel. The others' fighters are smoothed, and our own is predicted.
    /// </summary>
    public sealed class StateSyncGame : Game, IStateSyncGame
    {
        private const string FighterTable = "fighters", GemTable = "gems";
        private const int Rate = 20;
        private const float DashSeconds = 0.2f, DashEverySeconds = 1;

        private static readonly MoveRule<Fighter> Guess = (fighter, input, seconds) =>
        {
            fighter.Obey(input);
            fighter.Move(fighter.Stick, seconds);
            return fighter;
        };

        private readonly StateSyncLoop loop;
        private readonly Fighter[] fighters = new Fighter[Seats];
        private readonly List<(ulong Id, Vector2 Position)> gems = new List<(ulong, Vector2)>();
        private readonly List<ulong> taken = new List<ulong>();
        private readonly Smoother[] smoothers = Enumerable.Range(0, Seats).Select(_ => new Smoother()).ToArray();

        /// <summary>Attaches it to a peer.</summary>
        public StateSyncGame(Peer peer) : base(peer) => loop = new StateSyncLoop(peer, this) { Options = { Rate = Rate } };

        /// <inheritdoc/>
        public bool IsOver => Array.Exists(fighters, fighter => fighter.Score >= Goal);

        private protected override MatchLoop Loop => loop;

        /// <inheritdoc/>
        public void Simulate(Frame frame)
        {
            foreach (FrameInput input in frame.Inputs)
            {
                fighters[input.Seat].Obey(input.Bytes);
            }
            // Who goes first changes, so that no seat wins every tie.
            for (uint turn = 0; turn < Seats && !IsOver; turn++)
            {
                uint seat = (uint)((frame.Number + turn) % Seats);
                ref Fighter fighter = ref fighters[seat];
                bool isAI = frame.PresenceOf(seat) == Presence.AI;
                fighter.Move(isAI ? gems[(int)seat % GemCount].Position - fighter.Position : fighter.Stick, 1f / Rate);
                Collect(ref fighter);
            }
        }

        /// <inheritdoc/>
        public void WriteState(Store store, bool everything)
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                Write(store, FighterTable, (ulong)seat, fighters[seat]);
            }
            foreach ((ulong id, Vector2 position) in gems)
            {
                Write(store, GemTable, id, position);
            }
            foreach (ulong id in taken)
            {
                store.Remove(GemTable, id);
            }
            if (!everything)
            {
                taken.Clear();
            }
        }

        /// <inheritdoc/>
        public void Apply(Store store, Tick tick)
        {
            foreach (RecordKey key in tick.Changed)
            {
                Read(store, key.Table, key.Id);
            }
        }

        /// <inheritdoc/>
        public void LoadState(Store store, LoadCause cause)
        {
            gems.Clear();
            taken.Clear();
            foreach (string table in store.GetTables())
            {
                Array.ForEach(store.GetIds(table), id => Read(store, table, id));
            }
            for (int seat = 0; seat < Seats; seat++)
            {
                smoothers[seat].Reset();
                Correct(seat, fighters[seat]);
            }
        }

        /// <inheritdoc/>
        public void Present()
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                if (!IsPredicted(seat))
                {
                    Correct(seat, fighters[seat]);
                }
            }
        }

        private protected override void SetUp()
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                (int x, int y) = Corner(seat);
                fighters[seat] = new Fighter { Position = new Vector2(x, y), Facing = Vector2.UnitX };
            }
            gems.Clear();
            taken.Clear();
            gems.AddRange(Enumerable.Range(0, GemCount).Select(id => ((ulong)id, Spot())));
        }

        private protected override void AddFigures(Timing timing, float seconds)
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                Smoother smoother = smoothers[seat];
                smoother.Advance(seconds * timing.TimeScale);
                if (IsPredicted(seat))
                {
                    // Through the smoother too, so that a wrong guess is put right gently.
                    Correct(seat, loop.Predict((uint)seat, fighters[seat], Guess));
                }
                var position = new Vector2(smoother.Position.X, smoother.Position.Y);
                Fighters.Add(new Figure(position, Vector2.Transform(Vector2.UnitX, smoother.Rotation), fighters[seat].Score));
            }
            foreach ((ulong _, Vector2 position) in gems)
            {
                Gems.Add(new Figure(position));
            }
        }

        private static void Write<T>(Store store, string table, ulong id, T value) where T : unmanaged =>
            store.Write(table, id, MemoryMarshal.AsBytes(MemoryMarshal.CreateReadOnlySpan(ref value, 1)));

        private void Read(Store store, string table, ulong id)
        {
            if (table == FighterTable)
            {
                fighters[id] = MemoryMarshal.Read<Fighter>(store.Read(table, id));
            }
            else if (store.TryRead(table, id, out ReadOnlySpan<byte> gem))
            {
                // A gem never moves, so this one is new.
                gems.Add((id, MemoryMarshal.Read<Vector2>(gem)));
            }
            else
            {
                Forget(id);
            }
        }

        private void Forget(ulong id)
        {
            for (int gem = gems.Count - 1; gem >= 0; gem--)
            {
                if (gems[gem].Id == id)
                {
                    gems.RemoveAt(gem);
                }
            }
        }

        private bool IsPredicted(int seat) =>
            seat == OwnSeat && Peer.Match.Phase == MatchPhase.Playing && !Peer.Match.IsAI((uint)seat);

        private void Correct(int seat, Fighter fighter) => smoothers[seat].Correct(
            new Vector3(fighter.Position, 0),
            new Vector3(fighter.Velocity, 0),
            Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.Atan2(fighter.Facing.Y, fighter.Facing.X)));

        private Vector2 Spot() => new Vector2(Peer.Random.Next(1, Side), Peer.Random.Next(1, Side));

        private void Collect(ref Fighter fighter)
        {
            for (int gem = 0; gem < GemCount; gem++)
            {
                if (Vector2.Distance(fighter.Position, gems[gem].Position) < 1)
                {
                    fighter.Score++;
                    taken.Add(gems[gem].Id);
                    gems[gem] = (gems[gem].Id + GemCount, Spot());
                }
            }
        }

        /// <summary>Its bytes are its record. The host and a member's prediction move it by the same rule.</summary>
        private struct Fighter
        {
            public Vector2 Position, Velocity, Facing, Stick;
            public float Cooldown;
            public int Score;

            public void Obey(ReadOnlySpan<byte> input)
            {
                Stick = input.Length == 2 ? new Vector2(Axis(input[0]), Axis(input[1])) : Stick;
                Cooldown = input.Length == 1 && Cooldown == 0 ? DashEverySeconds : Cooldown;
            }

            public void Move(Vector2 direction, float seconds)
            {
                bool isSteered = direction != Vector2.Zero;
                float speed = isSteered ? Speed : 0, dashLeft = Cooldown - (DashEverySeconds - DashSeconds);
                float dashed = Math.Clamp(dashLeft, 0, seconds);
                Facing = isSteered ? Vector2.Normalize(direction) : Facing;
                Vector2 next = Position + Facing * (DashSpeed * dashed + speed * (seconds - dashed));
                Position = Vector2.Clamp(next, Vector2.Zero, new Vector2(Side));
                Velocity = Position == next ? Facing * (dashLeft > seconds ? DashSpeed : speed) : Vector2.Zero;
                Cooldown = Math.Max(Cooldown - seconds, 0);
            }
        }
    }
}
