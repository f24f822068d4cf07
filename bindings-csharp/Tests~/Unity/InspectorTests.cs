using System;
using System.IO;
using System.Linq;
using Instep.Editor;
using Instep.Unity;
using UnityEngine;
using UnityStubs;

namespace Instep.Tests
{
    internal static class InspectorTests
    {
        public static void ALiveDesyncIsLoggedAsFields()
        {
            using var session = new Session();
            using Report report = Provoke(session, (_, member) => member.Hp[17]--);
            Assert.Contains(Session.TakeLog(LogType.Warning), "\nmap/0\n  Units[17].Hp: 10, 9");
        }

        public static void TheMenuItemReadsAFileOrSaysWhyNot()
        {
            using var session = new Session();
            using Report report = Provoke(session, (_, member) => member.Hp[17]--);
            report.ExportFile("报告 1.report");
            Engine.ExitPlayMode();
            Inspect("报告 1.report");
            Assert.Contains(Session.TakeLog(LogType.Log), "\nmap/0\n  Units[17].Hp: 10, 9");

            File.WriteAllText("notes.txt", "not a report at all, but some notes");
            Inspect("notes.txt");
            Assert.Contains(Session.TakeLog(LogType.Error), "cannot inspect notes.txt: ");
            Inspect("");
            Assert.Equal(Session.TakeLog(LogType.Log), "");
        }

        public static void EachRecordThatCannotBeComparedSaysWhyAndTheRestStillAre()
        {
            object shared = new object();
            DesyncInspector.Register("city", bytes => new { Size = bytes[0] });
            DesyncInspector.Register("fragile", bytes => bytes[0] == 1 ? 1 : throw new FormatException("bad\nbyte"));
            DesyncInspector.Register("in-place", _ => shared);
            DesyncInspector.Register("padded", bytes => bytes[0]);
            using var session = new Session();
            using Report report = Provoke(session, (host, member) =>
            {
                host.Extras[("city", 1)] = new byte[] { 3 };
                member.Extras[("city", 2)] = new byte[] { 4 };
                foreach (string table in "fragile in-place unknown".Split(" "))
                {
                    (host.Extras[(table, 0)], member.Extras[(table, 0)]) = (new byte[] { 1 }, new byte[] { 2, 2 });
                }
                (host.Extras[("padded", 0)], member.Extras[("padded", 0)]) = (new byte[] { 1, 0 }, new byte[] { 1, 9 });
            });
            string text = DesyncInspector.Describe(report);
            Assert.Contains(text, "{ Size = 3 }, (absent)\ncity/2\n  (absent), ");
            Assert.Contains(text, "Deserializing the member's record threw FormatException: bad byte\n");
            Assert.Contains(text, "gave one object for both");
            Assert.Contains(text, "padded/0\n  Bytes: 2, 2; the first that differs is at 1\n  No field differs.");
            Assert.Contains(text, "call DesyncInspector.Register(\"unknown\", ...)");
        }

        public static void OnlyTheFirstRecordsAreListed()
        {
            using var session = new Session();
            using Report report = Provoke(session, (host, _) =>
                Enumerable.Range(0, 1100).ToList().ForEach(id => host.Extras[("many", (ulong)id)] = new byte[1]));
            string[] lines = DesyncInspector.Describe(report).Split('\n');
            Assert.Equal(lines[2], "  Bytes: 1, (absent)");
            Assert.Equal((lines.Length, lines[^1]), (62, "and 1080 more records"));
        }

        public static void ADevelopmentCheckIsDescribedToo()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            Skirmish host = session.Start(ann, session.Join(ann)).Host;
            RegisterMap();
            host.Hp[2] = 0;
            using Report report = host.Loop.CheckState()!;
            Assert.Contains(DesyncInspector.Describe(report), "store's, then the game's.\nmap/0\n  Units[2].Hp: 10, 0");
        }

        public static void ASyncTestsReportNamesItsOwnSides()
        {
            DesyncInspector.Register(SyncTest.BytesTable, bytes => new { Gold = bytes[0] });
            using SyncTestResult result = SyncTest.Reload(new byte[] { 7 }, _ => new byte[] { 0 });
            Assert.Equal(DesyncInspector.Describe(result.Report!),
                "The state does not survive a reload at version 0. Values are the loaded state's, then the " +
                "rewritten state's.\nsave/0\n  Gold: 7, 0");
        }

        private static void RegisterMap() =>
            DesyncInspector.Register("map", bytes => new { Units = bytes.Select(Hp => new { Hp }).ToList() });

        private static void Inspect(string path)
        {
            Engine.ChosenFile = path;
            Engine.ChooseMenuItem("Tools/Instep/Inspect Desync Report...", typeof(DesyncInspector).Assembly);
        }

        private static Report Provoke(Session session, Action<Skirmish, Skirmish> corrupt)
        {
            RegisterMap();
            PeerRunner ann = session.Host(), bo = session.Join(ann);
            var (host, member) = session.Start(ann, bo);
            Report? report = null;
            ann.Peer.Events.ReportReady += _ => report ??= ann.Peer.Match.GetDesyncReport(bo.Peer.Id);
            corrupt(host, member);
            host.Wound(0);
            session.Until(() => report != null);
            return report!;
        }
    }
}
