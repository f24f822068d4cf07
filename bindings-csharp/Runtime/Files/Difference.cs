#nullable enable
using System.Runtime.InteropServices;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// A record that differs between the two sides of a report. Its contents last as long as the report.
    /// Where no host and member took part, <see cref="Report.GetSideName"/> says what the sides are.
    /// </summary>
    public sealed unsafe class Difference
    {
        private readonly Handle report;
        private readonly uint index;

        internal Difference(Handle report, uint index)
        {
            this.report = report;
            this.index = index;
            InstepDifference* native = stackalloc[] { new InstepDifference { struct_size =
                (uint)sizeof(InstepDifference) } };
            string table = ReadText((to, capacity, length) =>
                instep_report_difference(report.Value, index, native, (byte*)to, capacity, length))!;
            Key = new RecordKey(table, native->id);
            HostLength = native->host_has != 0 ? (int)native->host_len : (int?)null;
            MemberLength = native->member_has != 0 ? (int)native->member_len : (int?)null;
        }

        /// <summary>Which record.</summary>
        public RecordKey Key { get; }

        /// <summary>Its size on the host's side, or null if it does not exist there.</summary>
        public int? HostLength { get; }

        /// <summary>Its size on the member's side, or null if it does not exist there.</summary>
        public int? MemberLength { get; }

        /// <summary>Reads the whole record as one side had it, or gives null if that side had none.</summary>
        public byte[]? GetContent(ReportSide side) => ReadArray<byte>((to, capacity, length) =>
            instep_report_content(report.Value, index, (uint)side, to, capacity, length));

        /// <summary>
        /// Reads where it differs, in order. If there are 256 ranges, the last covers all that is left.
        /// </summary>
        public ByteRange[] GetRanges() => ReadArray<ByteRange>((to, capacity, length) =>
            instep_report_ranges(report.Value, index, (InstepByteRange*)to, capacity, length))!;
    }

    /// <summary>
    /// Where a record differs: the host has these bytes where the member has those. An end is one past the last byte,
    /// so one side of an insertion is empty.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ByteRange
    {
        // The only field, so that the library fills an array of these as it is.
        private readonly InstepByteRange native;

        /// <summary>On the host's side.</summary>
        public int HostStart => (int)native.host_start;

        /// <summary>On the host's side.</summary>
        public int HostEnd => (int)native.host_end;

        /// <summary>On the member's side.</summary>
        public int MemberStart => (int)native.member_start;

        /// <summary>On the member's side.</summary>
        public int MemberEnd => (int)native.member_end;
    }
}
