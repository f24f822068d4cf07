#nullable enable

namespace Instep
{
    /// <summary>Square roots, always the nearest.</summary>
    internal static class Root
    {
        /// <summary>1 over the root of the middle of each 256th from 1/4 to 1, in Q15.</summary>
        private static readonly ushort[] Reciprocals = MakeReciprocals();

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
                // Goldschmidt's method doubles the good bits of the root (Q32) and its reciprocal (Q31).
                ulong reciprocal = (ulong)Reciprocals[(square >> 56) - 64] << 16;
                ulong root = ((square >> 32) * reciprocal) >> 31;
                for (int round = 0; round < 2; round++)
                {
                    ulong factor = (3UL << 30) - ((root * reciprocal) >> 33);
                    root = (root * factor) >> 31;
                    reciprocal = (reciprocal * factor) >> 31;
                }
                long excess = (long)(square - root * root);
                return (root << 31) + (ulong)(((excess >> 8) * (long)reciprocal) >> 25);
            }
        }

        private static ushort[] MakeReciprocals()
        {
            var table = new ushort[192];
            long root = ushort.MaxValue;
            for (int index = 0; index < table.Length; index++)
            {
                while (root * root * (2 * index + 129) > 1L << 39)
                {
                    root--;
                }
                table[index] = (ushort)root;
            }
            return table;
        }
    }
}
