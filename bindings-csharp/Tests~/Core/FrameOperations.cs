using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Instep.Tests
{
    /// <summary>The operations of the vectors on the clock, timers and moves, through the C# API.</summary>
    internal static class FrameOperations
    {
        public static long[]? Compute(string operation, long[] n)
        {
            ulong U(int at) => unchecked((ulong)n[at]);
            uint Low(int at) => unchecked((uint)n[at]);
            Fixed F(int at) => Fixed.FromRaw(n[at]);
            FixedVector2 V2(int at) => new(F(at), F(at + 1));
            FixedVector3 V3(int at) => new(F(at), F(at + 1), F(at + 2));
            FrameTimer Timer() => new() { Start = U(0), Frames = Low(1), Times = Low(2) };
            FrameMove<T> Move<T>(T from, T to) where T : unmanaged, IEquatable<T> =>
                new(U(0), 0, from, to) { Frames = Low(1) };
            return operation switch
            {
                "clock" => Clock(n),
                "timer_fires" => Words(Timer().Fires(U(3)) ? 1L : 0L),
                "timer_count" => Words(Timer().Count(U(3))),
                "timer_frames_left" => Words(Timer().FramesLeft(U(3))),
                "timer_memory" => Words(Timer()),
                "move_position" => Words(Move(F(2), F(3)).Position(U(4), F(5))),
                "move2_position" => Words(Move(V2(2), V2(4)).Position(U(6), F(7))),
                "move3_position" => Words(Move(V3(2), V3(5)).Position(U(8), F(9))),
                "move3_memory" => Words(Move(V3(2), V3(5))),
                _ => null,
            };
        }

        private static long[] Clock(long[] n)
        {
            var clock = new FrameClock((int)n[0], (int)n[1]);
            var results = new List<long>();
            for (int at = 3; at < 3 + 3 * n[2]; at += 3)
            {
                (clock.IsPaused, clock.SpeedPercent) = (n[at] == 0, Math.Max((int)n[at], 1));
                clock.AdvanceNanoseconds(unchecked((ulong)n[at + 1]));
                for (int step = 0; step < n[at + 2]; step++)
                {
                    clock.TryStep();
                }
                results.AddRange(new[] { (long)clock.Frame, clock.Due, (long)clock.Dropped, clock.Fraction.Raw });
            }
            return results.ToArray();
        }

        private static long[] Words<T>(T value) where T : unmanaged =>
            MemoryMarshal.Cast<T, long>(new[] { value }.AsSpan()).ToArray();
    }
}
