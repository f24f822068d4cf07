using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using static Instep.NativeMethods;

namespace Instep.Tests
{
    /// <summary>The maths of C# gives what the library's gives, for seeded arguments.</summary>
    internal static unsafe class NativeTests
    {
        private const int Cases = 10_000;

        private static readonly Dictionary<string, Func<long[], long[]>> Native = new()
        {
            ["fixed_from_int"] = n => Raw(instep_fixed_from_int(unchecked((int)n[0]))),
            ["fixed_to_int"] = n => Raw(instep_fixed_to_int(n[0])),
            ["fixed_from_ratio"] = n => Raw(instep_fixed_from_ratio(n[0], n[1])),
            ["fixed_from_double"] = n => Raw(instep_fixed_from_double(BitConverter.Int64BitsToDouble(n[0]))),
            ["fixed_to_double"] = n => Raw(BitConverter.DoubleToInt64Bits(instep_fixed_to_double(n[0]))),
            ["fixed_add"] = n => Raw(instep_fixed_add(n[0], n[1])),
            ["fixed_sub"] = n => Raw(instep_fixed_sub(n[0], n[1])),
            ["fixed_mul"] = n => Raw(instep_fixed_mul(n[0], n[1])),
            ["fixed_div"] = n => Raw(instep_fixed_div(n[0], n[1])),
            ["fixed_rem"] = n => Raw(instep_fixed_rem(n[0], n[1])),
            ["fixed_mul_div"] = n => Raw(instep_fixed_mul_div(n[0], n[1], n[2])),
            ["fixed_neg"] = n => Raw(instep_fixed_neg(n[0])),
            ["fixed_abs"] = n => Raw(instep_fixed_abs(n[0])),
            ["fixed_min"] = n => Raw(instep_fixed_min(n[0], n[1])),
            ["fixed_max"] = n => Raw(instep_fixed_max(n[0], n[1])),
            ["fixed_clamp"] = n => Raw(instep_fixed_clamp(n[0], n[1], n[2])),
            ["fixed_floor"] = n => Raw(instep_fixed_floor(n[0])),
            ["fixed_ceil"] = n => Raw(instep_fixed_ceil(n[0])),
            ["fixed_round"] = n => Raw(instep_fixed_round(n[0])),
            ["fixed_trunc"] = n => Raw(instep_fixed_trunc(n[0])),
            ["fixed_lerp"] = n => Raw(instep_fixed_lerp(n[0], n[1], n[2])),
            ["fixed_sqrt"] = n => Raw(instep_fixed_sqrt(n[0])),
            ["fixed_sin"] = n => Raw(instep_fixed_sin(n[0])),
            ["fixed_cos"] = n => Raw(instep_fixed_cos(n[0])),
            ["fixed_tan"] = n => Raw(instep_fixed_tan(n[0])),
            ["fixed_asin"] = n => Raw(instep_fixed_asin(n[0])),
            ["fixed_acos"] = n => Raw(instep_fixed_acos(n[0])),
            ["fixed_atan2"] = n => Raw(instep_fixed_atan2(n[0], n[1])),

            ["vec2_add"] = n => Raw(instep_vec2_add(V2(n, 0), V2(n, 2))),
            ["vec2_sub"] = n => Raw(instep_vec2_sub(V2(n, 0), V2(n, 2))),
            ["vec2_mul"] = n => Raw(instep_vec2_mul(V2(n, 0), n[2])),
            ["vec2_div"] = n => Raw(instep_vec2_div(V2(n, 0), n[2])),
            ["vec2_dot"] = n => Raw(instep_vec2_dot(V2(n, 0), V2(n, 2))),
            ["vec2_cross"] = n => Raw(instep_vec2_cross(V2(n, 0), V2(n, 2))),
            ["vec2_length"] = n => Raw(instep_vec2_length(V2(n, 0))),
            ["vec2_distance"] = n => Raw(instep_vec2_distance(V2(n, 0), V2(n, 2))),
            ["vec2_normalize"] = n => Raw(instep_vec2_normalize(V2(n, 0))),
            ["vec2_with_length"] = n => Raw(instep_vec2_with_length(V2(n, 0), n[2])),
            ["vec2_lerp"] = n => Raw(instep_vec2_lerp(V2(n, 0), V2(n, 2), n[4])),
            ["vec2_move_towards"] = n => Raw(instep_vec2_move_towards(V2(n, 0), V2(n, 2), n[4])),
            ["vec2_rotate"] = n => Raw(instep_vec2_rotate(V2(n, 0), n[2])),
            ["vec2_angle"] = n => Raw(instep_vec2_angle(V2(n, 0))),
            ["vec2_angle_to"] = n => Raw(instep_vec2_angle_to(V2(n, 0), V2(n, 2))),

            ["vec3_add"] = n => Raw(instep_vec3_add(V3(n, 0), V3(n, 3))),
            ["vec3_sub"] = n => Raw(instep_vec3_sub(V3(n, 0), V3(n, 3))),
            ["vec3_mul"] = n => Raw(instep_vec3_mul(V3(n, 0), n[3])),
            ["vec3_div"] = n => Raw(instep_vec3_div(V3(n, 0), n[3])),
            ["vec3_dot"] = n => Raw(instep_vec3_dot(V3(n, 0), V3(n, 3))),
            ["vec3_cross"] = n => Raw(instep_vec3_cross(V3(n, 0), V3(n, 3))),
            ["vec3_length"] = n => Raw(instep_vec3_length(V3(n, 0))),
            ["vec3_distance"] = n => Raw(instep_vec3_distance(V3(n, 0), V3(n, 3))),
            ["vec3_normalize"] = n => Raw(instep_vec3_normalize(V3(n, 0))),
            ["vec3_with_length"] = n => Raw(instep_vec3_with_length(V3(n, 0), n[3])),
            ["vec3_lerp"] = n => Raw(instep_vec3_lerp(V3(n, 0), V3(n, 3), n[6])),
            ["vec3_move_towards"] = n => Raw(instep_vec3_move_towards(V3(n, 0), V3(n, 3), n[6])),
            ["vec3_rotate"] = n => Raw(instep_vec3_rotate(V3(n, 0), V3(n, 3), n[6])),
            ["vec3_angle_to"] = n => Raw(instep_vec3_angle_to(V3(n, 0), V3(n, 3))),

            ["timer_fires"] = n => Raw(instep_timer_fires(Timer(n), Unsigned(n[3]))),
            ["timer_count"] = n => Raw(unchecked((long)instep_timer_count(Timer(n), Unsigned(n[3])))),
            ["timer_frames_left"] = n => Raw(unchecked((long)instep_timer_frames_left(Timer(n), Unsigned(n[3])))),
            ["move_position"] = n => Raw(instep_move_position(Move<InstepFrameMove>(n), Unsigned(n[4]), n[5])),
            ["move2_position"] = n => Raw(instep_move2_position(Move<InstepFrameMove2>(n), Unsigned(n[6]), n[7])),
            ["move3_position"] = n => Raw(instep_move3_position(Move<InstepFrameMove3>(n), Unsigned(n[8]), n[9])),
        };

        public static void EveryOperationGivesTheSameBits()
        {
            using var random = new RandomStream(1);
            for (int done = 0; done < Cases; done++)
            {
                // Every other case has arguments of one size, as a vector's components often are.
                int shift = random.Next(64);
                long[] n = Enumerable.Range(0, 10).Select(_ => Draw(random, done % 2 == 0 ? shift : random.Next(64)))
                    .ToArray();
                foreach (string operation in Native.Keys)
                {
                    Compare(operation, n);
                }
            }
        }

        public static void AClockGivesTheSameFrames()
        {
            using var random = new RandomStream(4);
            for (int done = 0; done < Cases / 20; done++)
            {
                var ours = new FrameClock(random.Next(1, FrameClock.MaxRate + 1), random.Next(1, 9));
                var native = new InstepFrameClock { rate = (uint)ours.Rate, max_steps = (uint)ours.MaxSteps };
                native.struct_size = (uint)sizeof(InstepFrameClock);
                for (int update = 0; update < 20; update++)
                {
                    native.speed_percent = (uint)(ours.SpeedPercent = random.Next(1, FrameClock.MaxSpeedPercent + 1));
                    native.is_paused = Calls.Flag(ours.IsPaused = random.Next(8) == 0);
                    ulong elapsed = random.NextUInt64() >> random.Next(64), wait;
                    ours.AdvanceNanoseconds(elapsed);
                    Calls.Check(instep_clock_advance(&native, elapsed));
                    for (int steps = random.Next(16); steps > 0; steps--)
                    {
                        Assert.Equal(ours.TryStep(), Calls.Check(instep_clock_step(&native)));
                    }
                    long fraction;
                    Calls.Check(instep_clock_fraction(&native, &fraction));
                    Assert.Equal(
                        (ours.Frame, (uint)ours.Due, ours.Dropped, ours.Fraction.Raw),
                        (native.frame, native.due, native.dropped, fraction));
                    bool isRunning = Calls.Check(instep_clock_until_step(&native, &wait));
                    Assert.Equal(ours.UntilStep?.Ticks, isRunning ? (long)(wait + 99) / 100 : null);
                }
            }
        }

        public static void TangentsBesidePolesAndHalvesOfAUnitGiveTheSameBits()
        {
            using var random = new RandomStream(2);
            for (int done = 0; done < Cases; done++)
            {
                Fixed pole = Fixed.HalfPi * (2 * random.Next(-5, 5) + 1);
                Compare("fixed_tan", pole.Raw + Draw(random, random.Next(36, 64)));
                double half = (Draw(random, random.Next(64)) + 0.5) / Fixed.One.Raw;
                Compare("fixed_from_double", BitConverter.DoubleToInt64Bits(half) + random.Next(-1, 2));
            }
        }

        public static void TextIsWrittenAndReadAlike()
        {
            const string Typos = "0123456789059.-+, e";
            using var random = new RandomStream(3);
            byte* buffer = stackalloc byte[Fixed.MaxTextLength];
            for (int done = 0; done < Cases; done++)
            {
                long raw = Draw(random, random.Next(64));
                uint length;
                Calls.Check(instep_fixed_format(raw, buffer, Fixed.MaxTextLength, &length));
                string text = Fixed.FromRaw(raw).ToString();
                Assert.Equal(text, Encoding.UTF8.GetString(buffer, (int)length));
                for (int typos = 0; typos < 3; typos++)
                {
                    CompareParsing(text);
                    text = text.Insert(random.Next(text.Length + 1), Typos[random.Next(Typos.Length)].ToString());
                }
            }
        }

        public static void TheSameCharactersAreBlank()
        {
            for (int code = 0; code <= char.MaxValue; code++)
            {
                if (!char.IsSurrogate((char)code))
                {
                    string text = $"{(char)code}1";
                    Assert.Equal((code, Fixed.TryParse(text, out _)), (code, Parse(text, out _) == Status.Ok));
                }
            }
        }

        private static void Compare(string operation, params long[] n)
        {
            long[] ours = Operations.Compute(operation, n), native = Native[operation](n);
            if (!ours.SequenceEqual(native))
            {
                Assert.Equal($"{operation} {string.Join(' ', n)} = {string.Join(' ', ours)}", string.Join(' ', native));
            }
        }

        private static void CompareParsing(string text)
        {
            Status status = Parse(text, out long raw);
            Assert.Equal((text, Fixed.TryParse(text, out Fixed value), value.Raw), (text, status == Status.Ok, raw));
        }

        private static Status Parse(string text, out long raw)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            raw = 0;
            fixed (byte* data = bytes)
            fixed (long* value = &raw)
            {
                return instep_fixed_parse(data, (uint)bytes.Length, value);
            }
        }

        /// <summary>One in four is at or beside a power of two, where limits and carries are.</summary>
        private static long Draw(RandomStream random, int shift) => unchecked(random.Next(8) switch
        {
            0 => (long.MaxValue >> shift) + random.Next(-1, 3),
            1 => (long.MinValue >> shift) + random.Next(-1, 2),
            _ => (long)random.NextUInt64() >> shift,
        });

        private static InstepVec2 V2(long[] n, int at) => new() { x = n[at], y = n[at + 1] };

        private static InstepVec3 V3(long[] n, int at) => new() { x = n[at], y = n[at + 1], z = n[at + 2] };

        private static ulong Unsigned(long value) => unchecked((ulong)value);

        private static InstepFrameTimer Timer(long[] n) =>
            new() { start = Unsigned(n[0]), frames = unchecked((uint)n[1]), times = unchecked((uint)n[2]) };

        /// <summary>The arguments are in the order of its memory, and the library ignores `reserved`.</summary>
        private static T Move<T>(long[] n) where T : unmanaged => MemoryMarshal.Cast<long, T>(n.AsSpan())[0];

        private static long[] Raw(long value) => new[] { value };

        private static long[] Raw(InstepVec2 vector) => new[] { vector.x, vector.y };

        private static long[] Raw(InstepVec3 vector) => new[] { vector.x, vector.y, vector.z };
    }
}
