#nullable enable
using System.Runtime.CompilerServices;

namespace Instep
{
    /// <summary>
    /// An exact intermediate result of 128 bits, and the one way back to 64: round to nearest, with halves away from
    /// zero, and saturate.
    /// </summary>
    /// <remarks>This folder is the library's src/math in C#, and must give the same bits.</remarks>
    internal readonly struct Wide
    {
        public const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        public readonly long High;
        public readonly ulong Low;

        [MethodImpl(Inline)]
        public Wide(long high, ulong low)
        {
            High = high;
            Low = low;
        }

        public bool IsZero => High == 0 && Low == 0;

        [MethodImpl(Inline)]
        public static Wide operator +(Wide a, Wide b) =>
            unchecked(new Wide(a.High + b.High + (a.Low + b.Low < a.Low ? 1 : 0), a.Low + b.Low));

        [MethodImpl(Inline)]
        public static Wide operator -(Wide a, Wide b) =>
            unchecked(new Wide(a.High - b.High - (a.Low < b.Low ? 1 : 0), a.Low - b.Low));

        /// <summary>By 1 to 63 bits.</summary>
        [MethodImpl(Inline)]
        public static Wide operator <<(Wide a, int bits) =>
            new Wide((a.High << bits) | unchecked((long)(a.Low >> (64 - bits))), a.Low << bits);

        [MethodImpl(Inline)]
        public static Wide Product(long a, long b)
        {
            unchecked
            {
                long aHigh = a >> 32, aLow = (uint)a, bHigh = b >> 32, bLow = (uint)b;
                long first = aHigh * bLow + (long)((ulong)(aLow * bLow) >> 32);
                long second = aLow * bHigh + (uint)first;
                return new Wide(aHigh * bHigh + (first >> 32) + (second >> 32), (ulong)(a * b));
            }
        }

        /// <summary>The low 128 bits of the product with an unsigned number.</summary>
        [MethodImpl(Inline)]
        public Wide Times(ulong factor)
        {
            unchecked
            {
                long a = (long)Low, b = (long)factor;
                return new Wide(Product(a, b).High + ((a >> 63) & b) + ((b >> 63) & a) + High * b, Low * factor);
            }
        }

        /// <summary>The sum, or about the limit if it is past that.</summary>
        public Wide Plus(Wide other)
        {
            Wide sum = this + other;
            return ((High ^ sum.High) & (other.High ^ sum.High)) < 0 ? new Wide(Limit(High), 0) : sum;
        }

        [MethodImpl(Inline)]
        public Wide Abs() => High < 0 ? default(Wide) - this : this;

        /// <summary>This over 2 to the power of 1 to 63.</summary>
        [MethodImpl(Inline)]
        public long Narrow(int bits)
        {
            unchecked
            {
                Wide sum = this + new Wide(0, (ulong)((1L << (bits - 1)) + (High >> 63)));
                long result = (sum << (64 - bits)).High;
                return sum.High >> (bits - 1) == result >> 63 ? result : Limit(High);
            }
        }

        /// <summary>Division by zero gives the limit that has this number's sign, or zero for zero.</summary>
        public long Over(long divisor)
        {
            unchecked
            {
                ulong size = Size(divisor);
                Wide dividend = Abs() + new Wide(0, size / 2);
                ulong quotient = (ulong)dividend.High < size ? dividend.Divide(size) : IsZero ? 0 : ulong.MaxValue;
                long sign = (High ^ divisor) >> 63;
                return quotient > long.MaxValue ? Limit(sign) : ((long)quotient ^ sign) - sign;
            }
        }

        /// <summary>Unsigned and rounded down, for a divisor that is greater than the high half.</summary>
        public ulong Divide(ulong divisor)
        {
            if (High == 0)
            {
                return Low / divisor;
            }
            // Knuth's algorithm D, with two digits of 32 bits.
            int shift = LeadingZeros(divisor);
            Wide scaled = shift == 0 ? this : this << shift;
            ulong remainder = unchecked((ulong)scaled.High);
            ulong first = NextDigit(ref remainder, scaled.Low >> 32, divisor << shift);
            return (first << 32) | NextDigit(ref remainder, scaled.Low & uint.MaxValue, divisor << shift);
        }

        [MethodImpl(Inline)]
        public static ulong Size(long value) => unchecked((ulong)((value ^ (value >> 63)) - (value >> 63)));

        /// <summary>The limit that has the sign of a value.</summary>
        [MethodImpl(Inline)]
        public static long Limit(long value) => (value >> 63) ^ long.MaxValue;

        public static int LeadingZeros(ulong value)
        {
            unchecked
            {
                // Sets every bit after the first, and counts them in pairs, fours and bytes.
                value |= value >> 1;
                value |= value >> 2;
                value |= value >> 4;
                value |= value >> 8;
                value |= value >> 16;
                value |= value >> 32;
                value -= (value >> 1) & 0x5555555555555555;
                value = (value & 0x3333333333333333) + ((value >> 2) & 0x3333333333333333);
                return 64 - (int)((((value + (value >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56);
            }
        }

        [MethodImpl(Inline)]
        private static ulong NextDigit(ref ulong remainder, ulong next, ulong divisor)
        {
            unchecked
            {
                ulong top = divisor >> 32, digit = remainder / top, rest = remainder - digit * top;
                while (rest >> 32 == 0 && (digit >> 32 != 0 || digit * (uint)divisor > ((rest << 32) | next)))
                {
                    digit--;
                    rest += top;
                }
                remainder = ((remainder << 32) | next) - digit * divisor;
                return digit;
            }
        }
    }
}
