#nullable enable
using System;
using System.Collections.Generic;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>What a desync was. Like a save, it belongs to no peer and never changes.</summary>
    public sealed unsafe class Report : IDisposable
    {
        private readonly Handle handle;
        private readonly InstepReportInfo info;

        internal Report(ulong report)
        {
            handle = new Handle(nameof(Report), report, instep_report_destroy);
            var native = new InstepReportInfo { struct_size = (uint)sizeof(InstepReportInfo) };
            Check(instep_report_info(report, &native));
            info = native;
            Game = ReadText((to, capacity, length) => instep_report_game(report, (byte*)to, capacity, length))!;
            GameVersion =
                ReadText((to, capacity, length) => instep_report_game_version(report, (byte*)to, capacity, length))!;
            var witnesses = new Witness[info.witness_count];
            for (uint index = 0; index < witnesses.Length; index++)
            {
                witnesses[index] = Witness.Read(report, index);
            }
            var differences = new Difference[info.difference_count];
            for (uint index = 0; index < differences.Length; index++)
            {
                differences[index] = new Difference(handle, index);
            }
            Witnesses = witnesses;
            Differences = differences;
        }

        /// <summary>The name of the game that made it.</summary>
        public string Game { get; }

        /// <summary>The version of the game that made it.</summary>
        public string GameVersion { get; }

        /// <summary>How the desync was found.</summary>
        public DesyncCause Cause => info.cause;

        /// <summary>The first bad checkpoint, or the entry that failed.</summary>
        public ulong Version => info.version;

        /// <summary>The last checkpoint that both sides agreed on.</summary>
        public ulong Agreed => info.agreed;

        /// <summary>The host. In a development check or a sync test, the peer that ran it.</summary>
        public ulong HostId => info.host;

        /// <summary>Who disagreed. In a development check or a sync test, the peer that ran it.</summary>
        public ulong MemberId => info.member;

        /// <summary>Who asked for the action at <see cref="Version"/>, or 0.</summary>
        public ulong ActionMemberId => info.action_member;

        /// <summary>The seat that acted, or <see cref="Seat.None"/>.</summary>
        public uint ActionSeat => info.action_seat;

        /// <summary>
        /// Whether the two stores could be compared, or why there are no <see cref="Differences"/>.
        /// </summary>
        public Evidence Evidence => info.evidence;

        /// <summary>Whether two or more members have a hash, all the same, and it is not the host's.</summary>
        public bool IsHostAlone => info.is_host_alone != 0;

        /// <summary>What each peer had at that version. The host and the member are among them.</summary>
        public IReadOnlyList<Witness> Witnesses { get; }

        /// <summary>The records that differ, by table and then by id: at most 1,024.</summary>
        public IReadOnlyList<Difference> Differences { get; }

        /// <summary>How many more differ.</summary>
        public long Unlisted => (long)info.unlisted;

        /// <summary>Opens a report from its bytes, and checks all of them.</summary>
        /// <exception cref="InstepException">
        /// They are not a whole report; the status and the message say how.
        /// </exception>
        public static Report Open(ReadOnlySpan<byte> bytes, OpenOptions? options = null) => new Report(OpenOptions.Open(
            bytes, options, (data, length, native, report) => instep_report_open(data, length, native, report)));

        /// <summary>Opens a report from a file, and checks all of it.</summary>
        /// <exception cref="InstepException">
        /// It is missing, or not a whole report; the status and the message say how.
        /// </exception>
        public static Report OpenFile(string path, OpenOptions? options = null) =>
            new Report(OpenOptions.Open(Utf8(path), options, instep_report_open_file));

        /// <summary>What a side stands for, given the <see cref="Cause"/>, such as "the reloaded run".</summary>
        public string GetSideName(ReportSide side)
        {
            (string host, string member) = Cause switch
            {
                DesyncCause.Check => ("the store", "the game"),
                DesyncCause.SyncTest => ("the original run", "the reloaded run"),
                DesyncCause.Reload => ("the loaded state", "the rewritten state"),
                DesyncCause.Failure when HostId == MemberId => ("the last good state", "the failed state"),
                _ => ("the host", "the member"),
            };
            return side == ReportSide.Host ? host : member;
        }

        /// <summary>Reads the bytes of the action at <see cref="Version"/>, or gives null if it has none.</summary>
        public byte[]? GetAction() =>
            ReadArray<byte>((to, capacity, length) => instep_report_action(handle.Value, to, capacity, length));

        /// <summary>
        /// Reads it as lines of English, for a log. Players' text is escaped. The wording may change.
        /// </summary>
        public string GetText() =>
            ReadText((to, capacity, length) => instep_report_text(handle.Value, (byte*)to, capacity, length))!;

        /// <summary>Compresses it into a file's bytes.</summary>
        public byte[] Export() =>
            ReadArray<byte>((to, capacity, length) => instep_report_export(handle.Value, to, capacity, length))!;

        /// <summary>
        /// Compresses it into a file, in a folder that exists. The command <c>instep inspect</c> reads it.
        /// </summary>
        public void ExportFile(string path)
        {
            using var pins = new Pins();
            InstepText name = pins.Text(path);
            handle.Check(instep_report_export_file(handle.Value, name.data, name.len));
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();
    }
}
