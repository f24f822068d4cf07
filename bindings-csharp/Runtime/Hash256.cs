#nullable enable
using System;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;

namespace Instep
{
    /// <summary>A hash of 32 bytes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Hash256 : IEquatable<Hash256>
    {
        /// <summary>How many bytes it has.</summary>
        public const int Size = 32;

        private readonly ulong a, b, c, d;

        internal Hash256(byte* bytes) => this = MemoryMarshal.Read<Hash256>(new ReadOnlySpan<byte>(bytes, Size));

        /// <summary>Whether all bytes are the same.</summary>
        public static bool operator ==(Hash256 left, Hash256 right) => left.Equals(right);

        /// <summary>Whether any byte differs.</summary>
        public static bool operator !=(Hash256 left, Hash256 right) => !left.Equals(right);

        /// <summary>Reads what <see cref="ToString"/> gave, in either case and with any space around it.</summary>
        /// <exception cref="FormatException">It is not 64 hexadecimal digits.</exception>
        public static Hash256 Parse(string text)
        {
            string digits = text.Trim();
            if (digits.Length != 2 * Size || !Array.TrueForAll(digits.ToCharArray(), Uri.IsHexDigit))
            {
                throw new FormatException(
                    $"A hash is 64 hexadecimal digits, and \"{PlayerText.OneLine(text)}\" is not.");
            }
            byte* bytes = stackalloc byte[Size];
            for (int index = 0; index < Size; index++)
            {
                bytes[index] = byte.Parse(digits.AsSpan(2 * index, 2), NumberStyles.HexNumber, null);
            }
            return new Hash256(bytes);
        }

        /// <summary>Copies its bytes.</summary>
        public byte[] ToArray()
        {
            Hash256 copy = this;
            return new ReadOnlySpan<byte>(&copy, Size).ToArray();
        }

        /// <inheritdoc/>
        public bool Equals(Hash256 other) => a == other.a && b == other.b && c == other.c && d == other.d;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Hash256 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (int)a;

        /// <summary>64 lower-case hexadecimal digits.</summary>
        public override string ToString()
        {
            var text = new StringBuilder(2 * Size);
            foreach (byte value in ToArray())
            {
                text.Append(value.ToString("x2", null));
            }
            return text.ToString();
        }
    }
}
