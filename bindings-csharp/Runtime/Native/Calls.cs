#nullable enable
using System;
using System.Text;

namespace Instep
{
    /// <summary>The conventions that every call of the C ABI shares.</summary>
    internal static unsafe class Calls
    {
        /// <summary>A call whose output is of varying size.</summary>
        public delegate Status Output(void* buffer, uint capacity, uint* length);

        /// <summary>Throws for an error, and returns false if there was nothing to read.</summary>
        public static bool Check(Status status) =>
            status >= 0 ? status == Status.Ok : throw new InstepException(status, LastError());

        /// <summary>As <see cref="Check"/>, for a call with one refusal that is no fault of the caller's.</summary>
        public static bool CheckUnless(Status expected, Status status) => status != expected && Check(status);

        /// <summary>For a read that a screen polls: with no lobby or no match, there is just nothing to read.</summary>
        public static Status OrEmpty(Status status) => status == Status.WrongPhase ? Status.Empty : status;

        /// <summary>As <see cref="Check"/>, and false if there is no room for now, or no lobby or match.</summary>
        public static bool Tried(Status status) => status != Status.WrongPhase && CheckUnless(Status.Busy, status);

        /// <summary>Grows a buffer that was too small, and returns true if the call has to be made again.</summary>
        public static bool Grew(ref byte[] buffer, Status status, uint needed)
        {
            if (status != Status.BufferTooSmall)
            {
                return false;
            }
            // With room to spare, so that a record that keeps growing is not a new array each time.
            buffer = new byte[Math.Min(needed + needed / 4L, int.MaxValue)];
            return true;
        }

        /// <summary>Adds to a list that is handed out as a span, which a <c>List</c> cannot be.</summary>
        public static void Append<T>(ref T[] items, ref int count, in T item)
        {
            if (count == items.Length)
            {
                Array.Resize(ref items, Math.Max(2 * count, 64));
            }
            items[count++] = item;
        }

        /// <summary>Reads an output into an array of its size, or gives null if there is nothing to read.</summary>
        public static T[]? ReadArray<T>(Output output) where T : unmanaged
        {
            T[] items = Array.Empty<T>();
            while (true)
            {
                uint length;
                Status status;
                fixed (T* buffer = items)
                {
                    status = output(buffer, (uint)items.Length, &length);
                }
                if (status != Status.BufferTooSmall && !Check(status))
                {
                    return null;
                }
                Array.Resize(ref items, checked((int)length));
                if (status == Status.Ok)
                {
                    return items;
                }
            }
        }

        /// <summary>Reads text, or gives null if there is nothing to read.</summary>
        public static string? ReadText(Output output) =>
            ReadArray<byte>(output) is byte[] text ? Encoding.UTF8.GetString(text) : null;

        public static byte[] Utf8(string? text) => Encoding.UTF8.GetBytes(text ?? "");

        public static uint Flag(bool isSet) => isSet ? 1u : 0u;

        /// <summary>A time that is not zero never becomes 0, which the library reads as its default.</summary>
        public static uint Milliseconds(TimeSpan time, string name) =>
            time >= TimeSpan.Zero && time.TotalMilliseconds <= uint.MaxValue
                ? (uint)Math.Ceiling(time.TotalMilliseconds)
                : throw new ArgumentOutOfRangeException(name, time, "A time must be from 0 to 49 days.");

        public static TimeSpan Microseconds(uint count) => new TimeSpan(count * (TimeSpan.TicksPerMillisecond / 1000));

        public static uint Count(int count, string name) =>
            count >= 0 ? (uint)count : throw new ArgumentOutOfRangeException(name, count, "It must not be negative.");

        private static string LastError()
        {
            uint length;
            _ = NativeMethods.instep_last_error(null, 0, &length);
            var message = new byte[length];
            fixed (byte* data = message)
            {
                _ = NativeMethods.instep_last_error(data, length, &length);
            }
            return Encoding.UTF8.GetString(message);
        }
    }
}
