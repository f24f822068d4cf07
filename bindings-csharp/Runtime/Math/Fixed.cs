#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>
    /// A number with 32 bits on each side of the point, whose results are the same on every runtime and machine.
    /// </summary>
    /// <remarks>
    /// Arithmetic never throws. A result is rounded to the nearest value, with halves away from zero, and stops at
    /// <see cref="MinValue"/> or <see cref="MaxValue"/>.
    /// </remarks>
    [Serializable]
    [StructLayout(LayoutKind.Sequential)]
    public partial struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        /// <summary>The number times 2 to the 32: what to store and to send.</summary>
        [SuppressMessage("Design", "CA1051", Justification = "Unity serializes only fields that can be written.")]
        public long Raw;

        private const long RawOne = 1L << 32;

        [MethodImpl(Wide.Inline)]
        private Fixed(long raw) => Raw = raw;

        /// <summary>0.</summary>
        public static Fixed Zero => default;

        /// <summary>0.5.</summary>
        public static Fixed Half => new Fixed(RawOne / 2);

        /// <summary>1.</summary>
        public static Fixed One => new Fixed(RawOne);

        /// <summary>The unit in the last place: 2 to the -32.</summary>
        public static Fixed Epsilon => new Fixed(1);

        /// <summary>-2,147,483,648.</summary>
        public static Fixed MinValue => new Fixed(long.MinValue);

        /// <summary>One unit under 2,147,483,648.</summary>
        public static Fixed MaxValue => new Fixed(long.MaxValue);

        /// <summary>A quarter turn, in radians.</summary>
        public static Fixed HalfPi => new Fixed(NativeMethods.INSTEP_FIXED_HALF_PI);

        /// <summary>A half turn, in radians.</summary>
        public static Fixed Pi => new Fixed(NativeMethods.INSTEP_FIXED_PI);

        /// <summary>A whole turn, in radians.</summary>
        public static Fixed Tau => new Fixed(NativeMethods.INSTEP_FIXED_TAU);

        /// <summary>A whole number. Nothing converts a float unasked.</summary>
        public static implicit operator Fixed(int value) => new Fixed((long)value << 32);

        /// <summary>The sum.</summary>
        [MethodImpl(Wide.Inline)]
        public static Fixed operator +(Fixed a, Fixed b)
        {
            long sum = unchecked(a.Raw + b.Raw);
            return new Fixed(((a.Raw ^ sum) & (b.Raw ^ sum)) < 0 ? Wide.Limit(a.Raw) : sum);
        }

        /// <summary>The difference.</summary>
        [MethodImpl(Wide.Inline)]
        public static Fixed operator -(Fixed a, Fixed b)
        {
            long difference = unchecked(a.Raw - b.Raw);
            return new Fixed(((a.Raw ^ b.Raw) & (a.Raw ^ difference)) < 0 ? Wide.Limit(a.Raw) : difference);
        }

        /// <summary>The number with the other sign.</summary>
        public static Fixed operator -(Fixed value) => Zero - value;

        /// <summary>The product.</summary>
        public static Fixed operator *(Fixed a, Fixed b) => new Fixed(Wide.Product(a.Raw, b.Raw).Narrow(32));

        /// <summary>Division by zero gives the limit that has the dividend's sign, or zero for zero.</summary>
        public static Fixed operator /(Fixed a, Fixed b) => FromRatio(a.Raw, b.Raw);

        /// <summary>The remainder, with the dividend's sign, or zero if the divisor is zero.</summary>
        public static Fixed operator %(Fixed a, Fixed b) => new Fixed(b.Raw is 0 or -1 ? 0 : a.Raw % b.Raw);

        /// <summary>Whether they are exactly equal.</summary>
        public static bool operator ==(Fixed a, Fixed b) => a.Raw == b.Raw;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Fixed a, Fixed b) => a.Raw != b.Raw;

        /// <summary>Whether the first is less.</summary>
        public static bool operator <(Fixed a, Fixed b) => a.Raw < b.Raw;

        /// <summary>Whether the first is greater.</summary>
        public static bool operator >(Fixed a, Fixed b) => a.Raw > b.Raw;

        /// <summary>Whether the first is less or equal.</summary>
        public static bool operator <=(Fixed a, Fixed b) => a.Raw <= b.Raw;

        /// <summary>Whether the first is greater or equal.</summary>
        public static bool operator >=(Fixed a, Fixed b) => a.Raw >= b.Raw;

        /// <summary>The number that is <paramref name="raw"/> over 2 to the 32.</summary>
        public static Fixed FromRaw(long raw) => new Fixed(raw);

        /// <summary>The nearest value to a fraction.</summary>
        public static Fixed FromRatio(long numerator, long denominator) =>
            new Fixed(new Wide(numerator >> 32, unchecked((ulong)numerator) << 32).Over(denominator));

        /// <summary>
        /// The nearest value, or zero for NaN. It is for tools and constants: the conversion is the same everywhere,
        /// but a float that was computed may not be.
        /// </summary>
        public static Fixed FromDouble(double value)
        {
            // Runtimes differ in Math.Round and in a cast that is out of range. Each step here is exact.
            double scaled = value * RawOne;
            if (!(Math.Abs(scaled) < -(double)long.MinValue))
            {
                return scaled > 0 ? MaxValue : scaled < 0 ? MinValue : Zero;
            }
            long whole = (long)scaled;
            return new Fixed(whole + (long)((scaled - whole) * 2));
        }

        /// <summary>The whole part, rounded towards zero.</summary>
        public readonly int ToInt() => (int)(Raw / RawOne);

        /// <summary>The nearest double, for drawing.</summary>
        public readonly double ToDouble() => (double)Raw / RawOne;

        /// <summary>The nearest float to <see cref="ToDouble"/>, for drawing.</summary>
        public readonly float ToFloat() => (float)ToDouble();

        /// <inheritdoc/>
        public readonly int CompareTo(Fixed other) => Raw.CompareTo(other.Raw);

        /// <inheritdoc/>
        public readonly bool Equals(Fixed other) => Raw == other.Raw;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Fixed other && Equals(other);

        /// <summary>The same in every process and on every runtime.</summary>
        public override readonly int GetHashCode() => unchecked((int)(Raw ^ (Raw >> 32)));
    }
}
