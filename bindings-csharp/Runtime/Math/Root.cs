#nullable enable

namespace Instep
{
    /// <summary>Square roots, always the nearest.</summary>
    internal static class Root
    {
        /// <summary>1 over the root of each 256th from 1/4 to 1, in Q15.</summary>
        private static readonly uint[] Reciprocals = MakeReciprocals();

        /// <summary>The nearest value to the root, or zero for a negative number.</summary>
        public static Fixed Of(Fixed value)
        {
            if (value.Raw <= 0)
            {
                return Fixed.Zero;
            }
            unchecked
            {
                // The estimate has bits to spare, so the nearest is this one or the next, and the low half of the
                // square says which.
                int shift = Wide.LeadingZeros((ulong)value.Raw) & ~1;
                long root = (long)(Estimate((ulong)value.Raw << shift) >> (15 + shift / 2));
                long excess = (value.Raw << 32) - root * root;
                return Fixed.FromRaw(root - ((root - excess) >> 63));
            }
        }

        /// <summary>The nearest integer to the root of a number that is not negative, saturated.</summary>
        public static long Of(Wide square)
        {
            if (square.IsZero)
            {
                return 0;
            }
            if (square.High >> 62 != 0)
            {
                return long.MaxValue;
            }
            unchecked
            {
                int shift = Wide.LeadingZeros(square.High == 0 ? square.Low : (ulong)square.High) & ~1;
                ulong top = square.High == 0 ? square.Low << shift : (ulong)(square << shift).High;
                int surplus = shift / 2 + (square.High == 0 ? 31 : -1);
                ulong root = (Estimate(top) + (1UL << surplus >> 1)) >> surplus;
                // Newton's method, until the root is proved nearest. Few roots under 2^48 need a step.
                while (true)
                {
                    Wide excess = square - new Wide(0, root).Times(root), size = excess.Abs();
                    if (size.High == 0 && (excess.High < 0 ? size.Low < root : size.Low <= root))
                    {
                        return root > long.MaxValue ? long.MaxValue : (long)root;
                    }
                    ulong step = (size.Divide(root) + 1) / 2;
                    root = excess.High < 0 ? root - step : root + step;
                }
            }
        }

        /// <summary>About 55 bits of the root, in Q63, of a Q64 number from 1/4 up to 1.</summary>
        private static ulong Estimate(ulong square)
        {
            unchecked
            {
                // Between two entries of the table, the reciprocal (Q31) and the root (Q32) have 15 good bits.
                ulong before = Reciprocals[square >> 56], after = Reciprocals[(square >> 56) + 1];
                ulong reciprocal = (before << 16) - (before - after) * ((square >> 40) & 0xFFFF);
                ulong root = ((square >> 32) * reciprocal) >> 31;
                // A step of Goldschmidt's method doubles them, and one of Newton's doubles the root's again.
                ulong factor = (3UL << 30) - ((root * reciprocal) >> 33);
                root = (root * factor) >> 31;
                reciprocal = (reciprocal * factor) >> 31;
                long excess = (long)(square - root * root);
                return (root << 31) + (ulong)(((excess >> 8) * (long)reciprocal) >> 25);
            }
        }

        private static uint[] MakeReciprocals()
        {
            var table = new uint[257];
            long root = 1 << 16;
            for (int index = 64; index <= 256; index++)
            {
                while (root * root * index > 1L << 38)
                {
                    root--;
                }
                table[index] = (uint)root;
            }
            return table;
        }
    }
}
