#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Instep.Unity;
using UnityEditor;
using UnityEngine;
using static System.FormattableString;

namespace Instep.Editor
{
    /// <summary>
    /// Turns a desync report into the fields that differ, such as <c>Units[17].Hp: 10, 9</c>. It logs them for each
    /// desync of a peer that a <see cref="PeerRunner"/> runs, and for a file chosen under Tools, Instep.
    /// <see cref="Describe"/> also takes the report of a <see cref="SyncTest"/>.
    /// </summary>
    public static class DesyncInspector
    {
        private const int MaxRecords = 20;

        private static readonly Dictionary<string, Func<byte[], object?>> Readers =
            new Dictionary<string, Func<byte[], object?>>();

        /// <summary>
        /// Says how to deserialize a table's records, in place of any earlier way. Call it from an
        /// <c>[InitializeOnLoadMethod]</c>. The function must make new objects, and leave the running game alone.
        /// </summary>
        public static void Register(string table, Func<byte[], object?> deserialize) =>
            Readers[table] = deserialize ?? throw new ArgumentNullException(nameof(deserialize));

        /// <summary>Describes the first 20 records that differ, and says whose value comes first.</summary>
        public static string Describe(Report report)
        {
            if (report.Differences.Count == 0)
            {
                return report.GetText();
            }
            string host = report.GetSideName(ReportSide.Host), member = report.GetSideName(ReportSide.Member);
            string sides = report.HostId == report.MemberId
                ? $"{host}'s, then {member}'s"
                : Invariant($"{host}'s ({report.HostId}), then {member}'s ({report.MemberId})");
            string what = report.Cause switch
            {
                DesyncCause.SyncTest => "A reload changes what the action does",
                DesyncCause.Reload => "The state does not survive a reload",
                _ => "Desync",
            };
            var lines = new List<string> { Invariant($"{what} at version {report.Version}. Values are {sides}.") };
            foreach (Difference difference in report.Differences.Take(MaxRecords))
            {
                lines.Add(PlayerText.OneLine(difference.Key.ToString()));
                lines.AddRange(Explain(report, difference).Select(line => "  " + PlayerText.OneLine(line)));
            }
            long rest = Math.Max(0, report.Differences.Count - MaxRecords) + report.Unlisted;
            if (rest > 0)
            {
                lines.Add(Invariant($"and {rest} more records"));
            }
            return string.Join("\n", lines);
        }

        private static IEnumerable<string> Explain(Report report, Difference difference)
        {
            byte[]? host = difference.GetContent(ReportSide.Host);
            byte[]? member = difference.GetContent(ReportSide.Member);
            if (!Readers.TryGetValue(difference.Key.Table, out Func<byte[], object?>? read))
            {
                string table = difference.Key.Table;
                return new[] { Bytes(difference), $"To see fields, call DesyncInspector.Register(\"{table}\", ...)." };
            }
            string step = $"Deserializing {report.GetSideName(ReportSide.Host)}'s record";
            try
            {
                object? left = host == null ? null : read(host);
                step = $"Deserializing {report.GetSideName(ReportSide.Member)}'s record";
                object? right = member == null ? null : read(member);
                step = "Comparing the records";
                return host == null || member == null
                    ? new[] { FieldDiff.Unpaired(left ?? right, isOnHost: host != null) }
                    : Compare(difference, left, right);
            }
            catch (Exception error)
            {
                return new[] { Bytes(difference), $"{step} threw {error.GetType().Name}: {error.Message}" };
            }
        }

        private static IEnumerable<string> Compare(Difference difference, object? host, object? member)
        {
            if (host is not ValueType && ReferenceEquals(host, member))
            {
                return new[] { Bytes(difference), "The registered function gave one object for both. Make a new one." };
            }
            IReadOnlyList<string> lines = FieldDiff.Compare(host, member);
            return lines.Count > 0 ? lines : new[]
            {
                Bytes(difference),
                "No field differs. Look for what reading loses: padding in a struct, the order of a dictionary or a " +
                "set, or bytes that are written and never read.",
            };
        }

        private static string Bytes(Difference difference)
        {
            static string Size(int? length) => length == null ? FieldDiff.Absent : Invariant($"{length}");
            string sizes = $"Bytes: {Size(difference.HostLength)}, {Size(difference.MemberLength)}";
            int first = difference.GetRanges().FirstOrDefault().HostStart;
            return difference.HostLength == null || difference.MemberLength == null
                ? sizes
                : Invariant($"{sizes}; the first that differs is at {first}");
        }

        [InitializeOnLoadMethod]
        private static void WatchPeers() => PeerRunner.Started += peer => peer.Events.ReportReady += desync =>
        {
            using Report? report = peer.Match.GetDesyncReport(desync.Member.Id);
            if (report != null)
            {
                Debug.LogWarning(Describe(report));
            }
        };

        [MenuItem("Tools/Instep/Inspect Desync Report...")]
        private static void InspectFile()
        {
            string path = EditorUtility.OpenFilePanel("Inspect a desync report", Application.persistentDataPath, "");
            if (path.Length == 0)
            {
                return;
            }
            try
            {
                using Report report = Report.OpenFile(path);
                string game = PlayerText.OneLine($"{report.Game} {report.GameVersion}".TrimEnd());
                Debug.Log($"{path}, from {game}\n{Describe(report)}");
            }
            catch (InstepException error)
            {
                Debug.LogError($"Instep cannot inspect {path}: {error.Message}");
            }
        }
    }
}
