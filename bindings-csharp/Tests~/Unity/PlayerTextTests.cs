using System;
using System.Text.RegularExpressions;

namespace Instep.Tests
{
    internal static class PlayerTextTests
    {
        public static void ChatArrivesAsWrittenAndNoTagInItSurvivesForRichText()
        {
            using var session = new Session();
            Unity.PeerRunner ann = session.Host(), bo = session.Join(ann);
            string? heard = null;
            ann.Peer.Events.Chat += line => heard = line.Text;
            foreach (string line in new[]
            {
                "<size=999>big", "<#000>dark", "</noparse><b>", "<b></b>", @"\u003Csize=999>", @"a\nb\\",
                "1 <", "你好 😀",
            })
            {
                Assert.True(bo.Peer.Lobby.TrySendChat(line), "chat was refused");
                session.Until(() => heard == line);
                Assert.Equal(Rendered(PlayerText.ForRichText(heard) + "n>"), line + "n>");
                Assert.True(Rendered(line) != line || !line.Contains('>', StringComparison.Ordinal), "a harmless line");
            }
        }

        public static void LogsKeepChatOnOneLine()
        {
            const string Line = "a\r\nb\u001B[2J\u0085c\u2028d\u202Ee\u2066\0<size=999>";
            Assert.Equal(PlayerText.OneLine(Line), "a  b [2J c d e  <size=999>");
            Assert.Equal(Rendered(PlayerText.ForRichText(Line)), PlayerText.OneLine(Line));
            Assert.Equal(PlayerText.OneLine("👩\u200D🚀 שלום"), "👩\u200D🚀 שלום");
            Assert.Equal(PlayerText.OneLine(null), "");
        }

        /// <summary>As TextMesh Pro reads: backslash sequences, then tags, which hold no other bracket.</summary>
        private static string Rendered(string markup) => Regex.Replace(
            Regex.Replace(markup, @"\\(u[0-9A-F]{4}|[nrtv\\])", found => Regex.Unescape(found.Value)), "<[^<>]*>", "");
    }
}
