#nullable enable

using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Instep;

namespace Arena
{
    /// <summary>The arena in lockstep. Every peer simulates it, in fixed point, and only inputs travel.</summary>
    public sealed class LockstepGame : Game, ILockstepGame
    {
        private const int Rate = 30, DashFrames = 6, DashEveryFrames = 30;

        private readonly Fighter[] fighters = new Fighter[Seats];
        private readonly FixedVector2[] gems = new FixedVector2[GemCount];

        // Only for drawing, so no part of the state.
        private readonly Fighter[] before = new Fighter[Seats];

        /// <summary>Attaches it to a peer.</summary>
        public LockstepGame(Peer peer) : base(peer) =>
            Loop = new LockstepLoop(peer, this) { Options = { Rate = Rate } };

        /// <inheritdoc/>
        public bool IsOver => Array.Exists(fighters, fighter => fighter.Score >= Goal);

        private protected override MatchLoop Loop { get; }

        /// <inheritdoc/>
        public void Simulate(Frame frame)
        {
            fighters.CopyTo(before, 0);
            foreach (FrameInput input in frame.Inputs)
            {
                fighters[input.Seat].Obey(input.Bytes);
            }
            // Who goes first changes, so that no seat wins every tie. A frame or two may follow the deciding one.
            for (uint turn = 0; turn < Seats && !IsOver; turn++)
            {
                uint seat = (uint)((frame.Number + turn) % Seats);
                ref Fighter fighter = ref fighters[seat];
                bool isAI = frame.PresenceOf(seat) == Presence.AI;
                fighter.Move(isAI ? gems[seat % GemCount] - fighter.Position : fighter.Stick);
                Collect(ref fighter);
            }
        }

        /// <inheritdoc/>
        public void Present()
        {
        }

        /// <inheritdoc/>
        public void WriteState(Store store, bool everything)
        {
            store.Write("fighters", 0, MemoryMarshal.AsBytes(fighters.AsSpan()));
            store.Write("gems", 0, MemoryMarshal.AsBytes(gems.AsSpan()));
        }

        /// <inheritdoc/>
        public void LoadState(Store store, LoadCause cause)
        {
            store.Read("fighters", 0).CopyTo(MemoryMarshal.AsBytes(fighters.AsSpan()));
            store.Read("gems", 0).CopyTo(MemoryMarshal.AsBytes(gems.AsSpan()));
            fighters.CopyTo(before, 0);
        }

        private protected override void SetUp()
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                (int x, int y) = Corner(seat);
                fighters[seat] = new Fighter { Position = new FixedVector2(x, y), Facing = new FixedVector2(1, 0) };
            }
            for (int gem = 0; gem < GemCount; gem++)
            {
                gems[gem] = Spot();
            }
        }

        private protected override void AddFigures(Timing timing, float seconds)
        {
            for (int seat = 0; seat < Seats; seat++)
            {
                Fighter fighter = fighters[seat];
                FixedVector2 between = FixedVector2.Lerp(before[seat].Position, fighter.Position, timing.Fraction);
                Fighters.Add(new Figure(ToFloats(between), ToFloats(fighter.Facing), fighter.Score));
            }
            foreach (FixedVector2 gem in gems)
            {
                Gems.Add(new Figure(ToFloats(gem)));
            }
        }

        private static Vector2 ToFloats(FixedVector2 vector) => new Vector2(vector.X.ToFloat(), vector.Y.ToFloat());

        private FixedVector2 Spot() =>
            new FixedVector2(Peer.Random.NextFixed(1, Side - 1), Peer.Random.NextFixed(1, Side - 1));

        private void Collect(ref Fighter fighter)
        {
            for (int gem = 0; gem < GemCount; gem++)
            {
                if (FixedVector2.Distance(fighter.Position, gems[gem]) < 1)
                {
                    fighter.Score++;
                    gems[gem] = Spot();
                }
            }
        }

        /// <summary>Its bytes are its record, so it has no padding. What a seat holds is part of the state.</summary>
        private struct Fighter
        {
            public FixedVector2 Position, Facing, Stick;
            public int Cooldown, Score;

            public void Obey(ReadOnlySpan<byte> input)
            {
                Stick = input.Length == 2 ? new FixedVector2(Axis(input[0]), Axis(input[1])) : Stick;
                Cooldown = input.Length == 1 && Cooldown == 0 ? DashEveryFrames : Cooldown;
            }

            public void Move(FixedVector2 direction)
            {
                bool isSteered = direction != FixedVector2.Zero;
                int speed = Cooldown > DashEveryFrames - DashFrames ? DashSpeed : isSteered ? Speed : 0;
                Facing = isSteered ? direction.Normalized() : Facing;
                FixedVector2 next = Position + Facing * Fixed.FromRatio(speed, Rate);
                Position = new FixedVector2(Fixed.Clamp(next.X, 0, Side), Fixed.Clamp(next.Y, 0, Side));
                Cooldown = Math.Max(Cooldown - 1, 0);
            }
        }
    }
}
