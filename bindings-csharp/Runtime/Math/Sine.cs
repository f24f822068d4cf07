#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Instep
{
    /// <summary>Sine, cosine and tangent: the nearest of 1,024 steps round the circle, and a short series.</summary>
    internal static class Sine
    {
        /// <summary>1 in Q62, the form of a sine before it is rounded.</summary>
        public const long Unit = 1L << 62;

        /// <summary>The halves of a quarter turn in Q127.</summary>
        private const ulong HalfPiHigh = 0xC90FDAA22168C234, HalfPiLow = 0xC4C6628B80DC1CD1;

        /// <summary>The radians from one entry of the table to the next, in Q64.</summary>
        private const long Step = (long)(HalfPiHigh >> 7);

        /// <summary>In Q32. Not every compiler turns a division by a constant into a product.</summary>
        private const long Sixth = (1L << 32) / 6;

        /// <summary>A turn of sines in Q62.</summary>
        private static readonly long[] Sines = MakeSines();

        /// <summary>In Q96, which keeps 64 bits of a turn for the largest angle.</summary>
        private static Wide TurnsPerRadian => new Wide(0x28BE60DB, 0x9391054A7F09D5F4);

        public static long Sin(Fixed angle) => angle.Raw < 0 ? -QuickSine(Phase(angle)) : QuickSine(Phase(angle));

        public static long Cos(Fixed angle) => QuickSine(unchecked(Phase(angle) + (1L << 62)));

        /// <summary>Both in Q62, each within 2 to the -57, for what magnifies their error.</summary>
        public static void SinCos(Fixed angle, out long sin, out long cos)
        {
            long past = NearestStep(Phase(angle), out long stepSin, out long stepCos);

            // What is left of the angle, its sine, and 1 minus its cosine, in Q64.
            long rest = High(past, Step), square = High(rest, rest);
            long restSin = rest - High(High(rest, square), long.MaxValue / 3 - square / 120);
            long restVersine = (square >> 1) - High(square, square) / 24;

            sin = stepSin + High(stepCos, restSin) - High(stepSin, restVersine);
            cos = stepCos - High(stepSin, restSin) - High(stepCos, restVersine);
            sin = angle.Raw < 0 ? -sin : sin;
        }

        public static long Tan(Fixed angle)
        {
            SinCos(angle, out long sin, out long cos);
            if (Math.Abs(cos) >= Unit / 64)
            {
                return Fixed.FromRatio(sin, cos).Raw;
            }
            unchecked
            {
                // Near a pole, the cosine has too few good bits to divide by.
                ulong size = Wide.Size(angle.Raw), quarterTurn = (ulong)Fixed.HalfPi.Raw;
                Wide pole = new Wide((long)HalfPiHigh, HalfPiLow).Times((size + quarterTurn / 2) / quarterTurn);
                Wide shortBy = pole - new Wide((long)(size << 31), 0), tangent = Cotangent(shortBy.Abs());
                return ((shortBy.High ^ angle.Raw) < 0 ? default(Wide) - tangent : tangent).Narrow(8);
            }
        }

        /// <summary>1/x - x/3 - x³/45 in Q40, for a Q127 angle under about 1/64.</summary>
        private static Wide Cotangent(Wide angle)
        {
            Wide remainder = new Wide(1L << 32, 0), reciprocal = default;
            if ((remainder - angle).High >= 0)
            {
                return new Wide(long.MaxValue, 0);
            }
            // Long division of 2^167.
            for (int bit = 96; bit < 167; bit++)
            {
                remainder <<= 1;
                reciprocal <<= 1;
                if ((remainder - angle).High >= 0)
                {
                    remainder -= angle;
                    reciprocal += new Wide(0, 1);
                }
            }
            long x = (angle << 1).High;
            return reciprocal - new Wide(0, (ulong)((x / 3 + High(High(x, x), x) / 45) >> 24));
        }

        /// <summary>
        /// The angle's size as a part of a turn, in Q64: whole turns fall off the top. Callers put the sign back last,
        /// so that the symmetries are exact.
        /// </summary>
        private static long Phase(Fixed angle) => TurnsPerRadian.Times(Wide.Size(angle.Raw)).High;

        /// <summary>The sine and cosine of the nearest step, and how far the phase is past it, in Q64 steps.</summary>
        [MethodImpl(Wide.Inline)]
        private static long NearestStep(long phase, out long sin, out long cos)
        {
            long step = unchecked(phase + (1L << 53)) >> 54;
            sin = Sines[step & 1023];
            cos = Sines[(step + 256) & 1023];
            return phase << 10;
        }

        /// <summary>The sine in Q32, from 36 good bits, which need no product wider than 64.</summary>
        private static long QuickSine(long phase)
        {
            long past = NearestStep(phase, out long sin, out long cos);
            // sin + x (cos - x (sin/2 + x cos/6)), with x in Q40, the inner sum in Q30 and the outer in Q31.
            long x = ((past >> 32) * (Step >> 25)) >> 31;
            long bend = (sin >> 33) + ((x * (((cos >> 32) * Sixth) >> 32)) >> 40);
            long slope = (cos >> 31) - ((x * bend) >> 39);
            return (sin + ((x * slope) >> 9) + (1 << 29)) >> 30;
        }

        [MethodImpl(Wide.Inline)]
        private static long High(long a, long b) => Wide.Product(a, b).High;

        /// <summary>By Taylor's series.</summary>
        private static long[] MakeSines()
        {
            var table = new long[1024];
            var step = new Wide((long)(HalfPiHigh >> 9), (HalfPiHigh << 55) | (HalfPiLow >> 9));
            for (uint index = 0; index < 256; index++)
            {
                long angle = step.Times(index).High, term = angle;
                for (int power = 1; term != 0; power++)
                {
                    table[index] += power % 4 == 1 ? term : power % 4 == 3 ? -term : 0;
                    term = High(term / (power + 1), angle) * 4;
                }
                table[512 - index] = table[index];
                table[512 + index] = table[(1024 - index) % 1024] = -table[index];
            }
            (table[256], table[768]) = (Unit, -Unit);
            return table;
        }
    }
}
