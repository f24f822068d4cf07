#nullable enable
using System;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A <see cref="System.Random"/> that draws from the library, without bias, and so gives the same numbers on every
    /// runtime and machine.
    /// </summary>
    public unsafe class RandomSource : Random
    {
        // The base class's own generator is never used.
        internal RandomSource(Handle source) : base(0) => Source = source;

        private protected Handle Source { get; }

        /// <summary>Draws 64 bits.</summary>
        public ulong NextUInt64()
        {
            ulong value;
            Source.Check(instep_random_next(Source.Value, &value));
            return value;
        }

        /// <summary>
        /// Draws from <paramref name="min"/> up to but not including <paramref name="max"/>, which is greater.
        /// </summary>
        public long NextRange(long min, long max)
        {
            long value;
            Source.Check(instep_random_range(Source.Value, min, max, &value));
            return value;
        }

        /// <summary>
        /// Draws from <paramref name="min"/> up to but not including <paramref name="max"/>, which is greater.
        /// </summary>
        public Fixed NextFixed(Fixed min, Fixed max)
        {
            long value;
            Source.Check(instep_random_fixed(Source.Value, min.Raw, max.Raw, &value));
            return Fixed.FromRaw(value);
        }

        /// <inheritdoc/>
        public override int Next() => Next(0, int.MaxValue);

        /// <inheritdoc/>
        public override int Next(int maxValue) => Next(0, (int)Calls.Count(maxValue, nameof(maxValue)));

        /// <inheritdoc/>
        public override int Next(int minValue, int maxValue) =>
            minValue < maxValue ? (int)NextRange(minValue, maxValue)
            : minValue == maxValue ? minValue
            : throw new ArgumentOutOfRangeException(nameof(minValue), minValue, $"It must not be past {maxValue}.");

        /// <summary>
        /// Draws a multiple of 2 to the -53, from 0 up to but not including 1. No rounding is involved.
        /// </summary>
        public override double NextDouble() => (long)(NextUInt64() >> 11) * (1.0 / (1L << 53));

        /// <inheritdoc/>
        public override void NextBytes(byte[] buffer) =>
            NextBytes((buffer ?? throw new ArgumentNullException(nameof(buffer))).AsSpan());

        /// <inheritdoc/>
        public override void NextBytes(Span<byte> buffer)
        {
            fixed (byte* data = buffer)
            {
                Source.Check(instep_random_fill(Source.Value, data, (uint)buffer.Length));
            }
        }

        /// <inheritdoc/>
        protected override double Sample() => NextDouble();
    }
}
