#nullable enable
using System;
using static Instep.Calls;

namespace Instep
{
    /// <summary>What a save, a replay or a report must be, in order to open.</summary>
    public sealed unsafe class OpenOptions
    {
        internal delegate Status Opener(byte* source, uint length, InstepOpenOptions* options, ulong* handle);

        /// <summary>The game's name, as in <see cref="PeerConfig"/>. By default a file of any game opens.</summary>
        public string? Game { get; set; }

        /// <summary>
        /// As <see cref="PeerConfig.StoreBytes"/>. A file that holds more is refused before it is unpacked.
        /// </summary>
        public int StoreBytes { get; set; }

        /// <summary>As <see cref="PeerConfig.StoreRecords"/>.</summary>
        public int StoreRecords { get; set; }

        /// <summary>Opens a file from its bytes or its path, and gives its handle.</summary>
        internal static ulong Open(ReadOnlySpan<byte> source, OpenOptions? options, Opener open)
        {
            Library.Load();
            using var pins = new Pins();
            var native = new InstepOpenOptions
            {
                struct_size = (uint)sizeof(InstepOpenOptions),
                game = pins.Text(options?.Game),
                store_bytes = Count(options?.StoreBytes ?? 0, nameof(StoreBytes)),
                store_records = Count(options?.StoreRecords ?? 0, nameof(StoreRecords)),
            };
            ulong handle;
            fixed (byte* data = source)
            {
                Check(open(data, (uint)source.Length, &native, &handle));
            }
            return handle;
        }
    }
}
