#nullable enable
using System;

namespace Instep
{
    /// <summary>Arc tangents: the nearest of 128 slopes in an eighth of a turn, and a short series.</summary>
    internal static class ArcTangent
    {
        /// <summary>In Q48.</summary>
        private const long HalfPi = 0x1921FB54442D2;

        /// <summary>The arc tangent of each 128th from 0 to 1, in Q48.</summary>
        private static readonly long[] Angles = MakeAngles();

        /// <summary>The angle of a point whose coordinates have any one scale.</summary>
        public static Fixed Of(long y, long x)
        {
            ulong rise = Wide.Size(y), run = Wide.Size(x);
            long angle = FirstOctant(Math.Min(rise, run), Math.Max(rise, run));
            angle = rise > run ? HalfPi - angle : angle;
            angle = x < 0 ? 2 * HalfPi - angle : angle;
            long size = (angle + (1 << 15)) >> 16;
            return Fixed.FromRaw(y < 0 ? -size : size);
        }

        /// <summary>The short sides, in Q48, of a right triangle that has this one and a long side of 1.</summary>
        public static void Sides(Fixed value, out long side, out long other)
        {
            const long One = 1L << 48;
            side = Fixed.Clamp(value, -1, 1).Raw << 16;
            other = Root.Of(Wide.Product(One - side, One + side));
        }

        /// <summary>The arc tangent in Q48 of a slope of at most 1, within 2 to the -36.</summary>
        private static long FirstOctant(ulong shorter, ulong longer)
        {
            if (longer == 0)
            {
                return 0;
            }
            // With 54 bits, nothing below overflows.
            int shift = Wide.LeadingZeros(longer);
            long rise = (long)(shorter << shift >> 10), run = (long)(longer << shift >> 10);
            long step = (128 * rise + run / 2) / run;
            // The slope that is left after turning back by that step: under 1/256, in Q39.
            long rest = ((128 * rise - step * run) << 9) / ((128 * run + step * rise) >> 30);
            long cube = (((rest * rest) >> 39) * rest) >> 30;
            return Angles[step] + (rest << 9) - cube / 3;
        }

        /// <summary>By Euler's series.</summary>
        private static long[] MakeAngles()
        {
            var table = new long[129];
            for (long rise = 0; rise <= 128; rise++)
            {
                long hypotenuseSquared = 128 * 128 + rise * rise, term = (rise << 55) / hypotenuseSquared;
                for (int even = 2; term != 0; even += 2)
                {
                    table[rise] += term;
                    term = term * rise * rise / hypotenuseSquared * even / (even + 1);
                }
            }
            return table;
        }
    }
}
