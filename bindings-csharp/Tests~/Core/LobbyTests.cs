using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Instep.Tests
{
    internal static class LobbyTests
    {
        public static void ATaskFinishesInsideUpdateOnTheGamesThread()
        {
            using var table = new Table();
            Peer peer = table.Add().Peer;
            async Task<(int, LobbyState)> CreateAsync()
            {
                await peer.Lobby.CreateAsync();
                return (Environment.CurrentManagedThreadId, peer.Lobby.State);
            }
            Task<(int, LobbyState)> creating = CreateAsync();
            table.Network.Advance(TimeSpan.FromSeconds(1));
            Assert.Equal(creating.IsCompleted, false);
            peer.Update();
            Assert.Equal(creating.IsCompleted, true);
            Assert.Equal(creating.Result, (Environment.CurrentManagedThreadId, LobbyState.InLobby));
        }

        public static void AJoinThatFailsSaysWhy()
        {
            using var table = new Table();
            Lobby host = table.Add(config => config.Content["mod"] = new byte[] { 1 }).Peer.Lobby;
            table.Finish(host.CreateAsync(new LobbyOptions { Password = "pässword" }));
            Lobby modded = table.Add(config => config.Content["mod"] = new byte[] { 2 }).Peer.Lobby;
            Lobby guest = table.Add(config => config.Content["mod"] = new byte[] { 1 }).Peer.Lobby;
            LobbyException Refusal(Task joining) => Assert.Throws<LobbyException>(() => table.Finish(joining));

            Assert.Contains(Refusal(modded.JoinAsync(host.GetInvite(), "pässword")).Message, "mod");
            Assert.Equal(Refusal(guest.JoinAsync(host.Info.Id, "wrong")).Reason, Reason.WrongPassword);
            Assert.Contains(Refusal(guest.JoinAsync("房间?")).Message, "房间?");
            Assert.Equal(Refusal(guest.JoinAsync("")).Status, Status.BadArgument);
            string pasted = $"\uFEFF {host.GetRoomCode().ToLowerInvariant()}.\u200B\r\n";
            Task first = guest.JoinAsync(pasted, "pässword\u200B");
            Assert.Equal(Refusal(guest.JoinAsync(host.GetInvite())).Status, Status.WrongPhase);
            table.Finish(first);
            Assert.Equal((guest.Info.HostId, guest.Info.MemberCount), (table.Host.Peer.Id, 2));
        }

        public static void AnEarlierAttemptsEventsDoNotSettleALaterOne()
        {
            using var table = Table.InLobby(1);
            Lobby guest = table.Add().Peer.Lobby;
            Task created = guest.CreateAsync();
            table.Network.Advance(TimeSpan.FromSeconds(1));
            guest.Leave();
            Task joined = guest.JoinAsync(table.Host.Peer.Lobby.GetInvite());
            table.Guest.Peer.Update();
            Assert.Equal((created.IsCanceled, joined.IsCompleted), (true, false));
            table.Finish(joined);
            Assert.Equal(guest.Info.HostId, table.Host.Peer.Id);
        }

        public static void ACancelledJoinLeaves()
        {
            using var table = Table.InLobby(1);
            using var cancellation = new CancellationTokenSource();
            Lobby guest = table.Add().Peer.Lobby;
            Task joining = guest.JoinAsync(table.Host.Peer.Lobby.GetInvite(), cancellation: cancellation.Token);
            cancellation.Cancel();
            table.Run(TimeSpan.FromSeconds(2));
            Assert.Equal((joining.IsCanceled, guest.State, table.Host.Peer.Lobby.Info.MemberCount),
                (true, LobbyState.None, 1));
        }

        public static void EachSearchGetsItsOwnResults()
        {
            using var table = new Table();
            foreach (string room in new[] { "Alpha", "Beta" })
            {
                Lobby host = table.Add(config => config.GameVersion = "1.2").Peer.Lobby;
                table.Finish(host.CreateAsync(new LobbyOptions { RoomName = room, MaxMembers = 4 }));
                host.SetData("map", $"{room} isles");
            }
            table.Step();
            Lobby seeker = table.Add().Peer.Lobby;
            Task<Listing[]> all = seeker.SearchAsync(), replaced = seeker.SearchAsync("al"), beta =
                seeker.SearchAsync("BET", false, "map");
            Listing found = table.Finish(beta).Single();
            Assert.Equal((all.Result.Length, replaced.IsCanceled), (2, true));
            Assert.Equal((found.RoomName, found.HostName, found.GameVersion, found.Data["map"]),
                ("Beta", "玩家 1", "1.2", "Beta isles"));
            Assert.Equal((found.HostId, found.MemberCount, found.MaxMembers), (table.Guest.Peer.Id, 1, 4));
            Assert.Equal(found.RoomCode, table.Guest.Peer.Lobby.GetRoomCode());
        }

        public static void SettingsDataAndChoicesReachEveryone()
        {
            using var table = Table.InLobby();
            Lobby host = table.Host.Peer.Lobby, guest = table.Guest.Peer.Lobby;
            table.Host.Loop.CheckChoice = (ulong member, ReadOnlySpan<byte> choice, out uint reason) =>
                (reason = choice[0]) < 5;
            string chooser = "";
            table.Host.Peer.Events.ChoiceChanged += member => chooser = member.Name;
            host.SetSettings(new byte[] { 1, 2 });
            host.SetData("地图", "大");
            Assert.Equal(table.Finish(guest.ChooseAsync(new byte[] { 9 })).GameCode, 9u);
            Assert.True(table.Finish(guest.ChooseAsync(new byte[] { 3 })).IsApplied, "the choice was rejected");
            Assert.Equal((chooser, host.GetChoice(table.Guest.Peer.Id).Single()), ("玩家 1", (byte)3));
            Assert.Equal((guest.GetSettings().Length, guest.GetData("地图"), guest.GetData("other")),
                (2, "大", (string?)null));

            table.Guest.Heard.Clear();
            guest.RequestSettings();
            table.Until(() => table.Guest.Heard.Contains(EventKind.SettingsChanged), "the settings");
            Assert.Refused(() => guest.SetSettings(default), Status.NotHost, "host");
        }

        public static void TalkCarriesItsSender()
        {
            using var table = Table.InLobby();
            var heard = new List<string>();
            PeerEvents events = table.Host.Peer.Events;
            events.Chat += line => heard.Add($"{line.Sender.Name}: {line.Text}");
            events.Debug += line => heard.Add($"debug {line.Text}");
            events.Message += (sender, bytes, isReliable) =>
                heard.Add($"{sender == table.Guest.Peer.Id} {bytes.Length} {isReliable}");
            Lobby guest = table.Guest.Peer.Lobby;
            Assert.True(guest.TrySendChat("حظ 👩‍🚀") && guest.TrySendDebug(Lobby.ToOthers, "x"), "there was no room");
            Assert.True(guest.TrySendMessage(Lobby.ToHost, new byte[100_000]), "there was no room");
            table.Run(TimeSpan.FromSeconds(1));
            Assert.Equal(string.Join("|", heard), "玩家 1: حظ 👩‍🚀|debug x|True 100000 True");

            Assert.True(Enumerable.Range(0, 100).Any(_ => !guest.TrySendChat("spam")), "a flood was let through");
            Assert.Refused(() => guest.TrySendChat(new string('x', 3000)), Status.LimitExceeded, "3000");
        }

        public static void AnEndingNamesTheMemberAndTheReason()
        {
            using var table = Table.InLobby(3);
            var heard = new List<string>();
            table.Players[2].Peer.Events.MemberLeft += left => heard.Add($"{left.Member.Name} {left.Reason}");
            table.Players[2].Peer.Events.LobbyLeft += left =>
                heard.Add($"{left.Member.Id == table.Players[2].Peer.Id} {left.Reason}");
            Assert.Equal(string.Concat(table.Guest.Peer.Lobby.GetMembers().Select(it => it.IsHost ? "H" : "m")), "Hmm");
            table.Host.Peer.Lobby.Kick(table.Guest.Peer.Id);
            table.Run(TimeSpan.FromSeconds(1));
            table.Host.Peer.Lobby.Disband();
            table.Run(TimeSpan.FromSeconds(1));
            Assert.Equal(string.Join("|", heard), "玩家 1 Kicked|True Disbanded");
        }

        public static void AScreenCanPollAPeerThatIsInNoLobby()
        {
            using var table = new Table();
            (Lobby lobby, Match match) = (table.Add().Peer.Lobby, table.Host.Match);
            Assert.Equal(lobby.GetMembers().Length + lobby.GetSettings().Length + lobby.GetChoice(1).Length, 0);
            Assert.Equal(lobby.GetInvite() + lobby.GetRoomCode() + lobby.GetData("Game"), "");
            Assert.Equal(match.GetSeats().Length + match.GetActiveSeats().Length, 0);
            Assert.True(!match.IsAI(0) && !match.IsActive(0) && !match.CanAct(0), "there is a seat");
            Assert.True(!lobby.TrySendChat("hello") && !lobby.TrySendMessage(Lobby.ToHost, default), "something was sent");
        }

        public static void TextIsCutToALimitBetweenCharacters()
        {
            string[] cuts = Enumerable.Range(2, 8).Select(bytes => PlayerText.Fit("名\n🚀!", bytes)).ToArray();
            Assert.Equal(string.Join("|", cuts), "|名|名 |名 |名 |名 |名 🚀|名 🚀!");
        }

        public static void EveryKindOfEventHasATypedFormOrEndsATask()
        {
            IEnumerable<string> typed = typeof(PeerEvents).GetEvents().Select(it => it.Name);
            Assert.Equal(string.Join(" ", Enum.GetNames(typeof(EventKind)).Except(typed)),
                "SearchFinished ReplayJudged ReplayUnjudged");
        }
    }
}
