#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A match at one checkpoint. It belongs to no peer and never changes, so a worker thread can open or export one
    /// while the game plays. Use it from one thread at a time.
    /// </summary>
    public sealed unsafe class Save : Records, IDisposable
    {
        internal Save(ulong handle)
        {
            Handle = new Handle(nameof(Save), handle, instep_save_destroy);
            var info = new InstepSaveInfo { struct_size = (uint)sizeof(InstepSaveInfo) };
            Check(instep_save_info(handle, &info));
            Seed = info.seed;
            Netcode = info.netcode;
            IsSolo = info.is_solo != 0;
            Version = info.version;
            TurnId = info.turn_id;
            TurnLimit = TimeSpan.FromMilliseconds(info.turn_limit_ms);
            TurnLeft = TimeSpan.FromMilliseconds(info.turn_left_ms);
            RecordCount = (int)info.record_count;
            RecordBytes = (long)info.record_bytes;
            StateHash = new Hash256(info.state_hash);
            ChainHash = new Hash256(info.chain_hash);
            Game = ReadText((to, capacity, length) => instep_save_game(handle, (byte*)to, capacity, length))!;
            GameVersion =
                ReadText((to, capacity, length) => instep_save_game_version(handle, (byte*)to, capacity, length))!;
        }

        /// <summary>The name of the game that made it.</summary>
        public string Game { get; }

        /// <summary>The version of the game that made it, which tells a newer one what to upgrade.</summary>
        public string GameVersion { get; }

        /// <summary>The seed of the shared randomness.</summary>
        public ulong Seed { get; }

        /// <summary>The last entry that the records include.</summary>
        public ulong Version { get; }

        /// <summary>How its match was played.</summary>
        public Netcode Netcode { get; }

        /// <summary>Whether the match had one member, who held every seat but the AI's.</summary>
        public bool IsSolo { get; }

        /// <summary>The turn as of that entry.</summary>
        public ulong TurnId { get; }

        /// <summary>How long a turn may take, or zero for no limit.</summary>
        public TimeSpan TurnLimit { get; }

        /// <summary>What was left of that for the present turn.</summary>
        public TimeSpan TurnLeft { get; }

        /// <summary>How many records there are.</summary>
        public int RecordCount { get; }

        /// <summary>The size of all records together.</summary>
        public long RecordBytes { get; }

        /// <summary>The hash of the records.</summary>
        public Hash256 StateHash { get; }

        /// <summary>The hash of the entries up to <see cref="Version"/>.</summary>
        public Hash256 ChainHash { get; }

        internal Handle Handle { get; }

        /// <summary>Opens a save from its bytes, and checks all of them.</summary>
        /// <exception cref="InstepException">They are not a whole save; the status and the message say how.</exception>
        public static Save Open(ReadOnlySpan<byte> bytes, OpenOptions? options = null) => new Save(
            OpenOptions.Open(bytes, options, (data, length, native, save) =>
                instep_save_open(data, length, native, save)));

        /// <summary>Opens a save from a file, and checks all of it.</summary>
        /// <exception cref="InstepException">
        /// It is missing, or not a whole save; the status and the message say how.
        /// </exception>
        public static Save OpenFile(string path, OpenOptions? options = null) =>
            new Save(OpenOptions.Open(Utf8(path), options, instep_save_open_file));

        /// <summary>Compresses it into a file's bytes.</summary>
        public byte[] Export() =>
            ReadArray<byte>((to, capacity, length) => instep_save_export(Handle.Value, to, capacity, length))!;

        /// <summary>
        /// Compresses it into a file, in a folder that exists. A failure leaves the previous file whole.
        /// </summary>
        public void ExportFile(string path)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(path);
            Handle.Check(instep_save_export_file(Handle.Value, name.data, name.len));
        }

        /// <summary>Reads the seats, in the order of their numbers.</summary>
        public Seat[] GetSeats() =>
            ReadArray<Seat>((to, capacity, length) =>
                instep_save_seats(Handle.Value, (InstepSeat*)to, capacity, length))!;

        /// <summary>Reads the seats that may act next.</summary>
        public uint[] GetActiveSeats() =>
            ReadArray<uint>((to, capacity, length) =>
                instep_save_active_seats(Handle.Value, (uint*)to, capacity, length))!;

        /// <summary>Reads what a seat's holder was called, or gives null if the save has no name for it.</summary>
        public string? GetMemberName(ulong member) =>
            ReadText((to, capacity, length) =>
                instep_save_member_name(Handle.Value, member, (byte*)to, capacity, length));

        /// <summary>Reads the ids of those who may not join, oldest ban first.</summary>
        public ulong[] GetBans() =>
            ReadArray<ulong>((to, capacity, length) => instep_save_bans(Handle.Value, (ulong*)to, capacity, length))!;

        /// <summary>Reads the settings that the lobby had.</summary>
        public byte[] GetSettings() =>
            ReadArray<byte>((to, capacity, length) => instep_save_settings(Handle.Value, to, capacity, length))!;

        /// <summary>Frees it.</summary>
        public void Dispose() => Handle.Dispose();

        private protected override Status ReadContent(InstepText table, ulong id, byte* to, uint capacity,
            uint* length) =>
            instep_save_read(Handle.Value, table.data, table.len, id, to, capacity, length);

        private protected override Status ReadIds(InstepText table, ulong* to, uint capacity, uint* length) =>
            instep_save_ids(Handle.Value, table.data, table.len, to, capacity, length);

        private protected override Status ReadTable(uint index, byte* to, uint capacity, uint* length) =>
            instep_save_table(Handle.Value, index, to, capacity, length);
    }
}
