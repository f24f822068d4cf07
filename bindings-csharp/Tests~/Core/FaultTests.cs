using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Instep.Tests
{
    /// <summary>The game's own code throws, or pulls the peer away, at each place where a peer calls it.</summary>
    internal static class FaultTests
    {
        private static readonly string[] StateChangers = { "Execute", "WriteState" };
        private static readonly string[] MemberMethods = { "Execute", "WriteState", "Present", "LoadState" };
        private static readonly string[] HostMethods = MemberMethods.Append("IsLegal").Append("NextOwed").ToArray();

        public static void AHostAbortsAnActionThatThrows()
        {
            foreach (string method in StateChangers)
            {
                using var table = Table.Playing();
                table.Move(table.Host, Player.Pass);
                long before = table.Host.Sum;
                table.Host.ThrowOnceIn(method);
                Assert.Equal(table.Move(table.Guest, Player.Stir).Rejection, Rejection.Aborted);
                Assert.Equal((table.Host.Sum, table.Host.Loads[^1], table.Guest.Shown.Count),
                    (before, LoadCause.Abort, 2));
                Assert.Equal(table.Host.Faults.Single().InnerException!.Message, $"planted in {method}");
                Assert.True(table.Move(table.Guest, Player.Stir).IsApplied, "the match did not go on");
                table.AssertInStep();
            }
        }

        public static void AMemberIsRepairedAfterAnActionThatThrows()
        {
            foreach (string method in StateChangers)
            {
                using var table = Table.Playing();
                table.Guest.ThrowOnceIn(method);
                table.Move(table.Host, Player.Stir);
                table.AssertInStep();
                Assert.Equal((table.Guest.Loads[^1], table.Guest.Shown.Count), (LoadCause.Repair, 0));
                Assert.Contains(table.Guest.Faults.Single().Message, "version 1");
            }
        }

        public static void APresentationThatThrowsIsOnlyReported()
        {
            using var table = Table.Playing();
            table.Players.ForEach(player => player.ThrowOnceIn("Present"));
            Assert.True(table.Move(table.Host, Player.Stir).IsApplied, "the action did not stand");
            table.AssertInStep();
            table.Players.ForEach(player => Assert.Equal((player.Faults.Count, player.Loads.Count), (1, 1)));
        }

        public static void ACheckThatThrowsRejectsTheRequest()
        {
            using var table = Table.InLobby();
            table.Host.Loop.CheckChoice = (ulong member, ReadOnlySpan<byte> choice, out uint reason) =>
                throw new FormatException();
            Assert.Equal(table.Finish(table.Guest.Peer.Lobby.ChooseAsync(new byte[1])).GameCode, TurnLoop.CheckThrew);
            table.Start();
            table.Host.ThrowOnceIn("IsLegal");
            Assert.Equal(table.Move(table.Host, Player.Stir).GameCode, TurnLoop.CheckThrew);
            Assert.Equal((table.Host.Faults.Count, table.Host.Loads.Count), (2, 1));
        }

        public static void AnOwedActionThatKeepsFailingIsNotTriedEveryFrame()
        {
            foreach (string broken in new[] { "NextOwed", "IsLegal", "Execute" })
            {
                using var table = Table.Playing();
                table.Host.Loop.TryExecute(0, new[] { Player.Pass });
                table.Host.Trap = method => Assert.True(method != broken, "planted");
                table.Run(TimeSpan.FromMilliseconds(20 * 170));
                Assert.Equal(table.Host.Faults.Count, 3);
                Assert.Equal(table.Host.Heard.Contains(EventKind.RepeatedAbort), broken == "Execute");
                table.Host.Trap = null;
                table.Until(() => table.Guest.Match.CanAct(1), "the next turn");
                table.AssertInStep();
            }
        }

        public static void ALoadThatThrowsIsTriedAgain()
        {
            using var table = Table.InLobby();
            table.Guest.ThrowOnceIn("LoadState");
            table.Start();
            Assert.Contains(table.Guest.Faults.Single().Message, "LoadState threw");
            table.AssertInStep();
        }

        public static void APeerThatCannotLoadHoldsNobodyUp()
        {
            foreach (int broken in Enumerable.Range(0, 2))
            {
                using var table = Table.InLobby(3);
                Player[] others = table.Players.Where((_, index) => index != broken).ToArray();
                table.Players[broken].Trap = method => Assert.True(method != "LoadState", "planted");
                table.Host.Seats = 3;
                Seat[] seats = table.Players.Select((it, seat) => new Seat((uint)seat, it.Peer.Id)).ToArray();
                table.Host.Loop.Start(1, seats);
                table.Run(TimeSpan.FromSeconds(10));
                Assert.True(others.All(it => it.Match.Phase == MatchPhase.Playing), "the others still wait");
                Assert.Contains(table.Players[broken].Faults[2].Message, "gives up the match");
            }
        }

        public static void AGateThatStaysShutIsReported()
        {
            using var table = Table.Playing();
            table.Host.Loop.IsBusy = () => true;
            table.Host.Loop.BusyWarning = TimeSpan.FromDays(1);
            table.Step();
            table.Host.Loop.BusyWarning = TimeSpan.Zero;
            table.Step();
            Assert.Contains(table.Host.Faults.Single().Message, "IsBusy has been true");
        }

        public static void AWorkerThreadCannotDrawInTheMiddleOfAnAction()
        {
            using var table = Table.Playing();
            Exception? refusal = null;
            table.Guest.Trap = method =>
            {
                var worker = new Thread(() =>
                    refusal = Assert.Throws<InvalidOperationException>(() => table.Guest.Peer.Random.Next()));
                worker.Start();
                worker.Join();
            };
            table.Move(table.Host, Player.Stir);
            table.AssertInStep();
            Assert.Contains(refusal!.Message, "RandomStream");
        }

        public static void AStartThatThrowsStartsNothing()
        {
            using var table = Table.InLobby();
            table.Host.ThrowOnceIn("WriteState");
            Assert.Throws<FormatException>(() => table.Start());
            table.Run(TimeSpan.FromSeconds(1));
            Assert.Equal((table.Host.Match.Phase, table.Guest.Match.Phase), (MatchPhase.None, MatchPhase.None));
            table.Start();
            table.AssertInStep();
        }

        public static void AHandlerThatThrowsStopsNeitherOtherHandlersNorLaterEvents()
        {
            using var table = Table.InLobby();
            var lines = new List<string>();
            PeerEvents events = table.Guest.Peer.Events;
            events.Any += _ => throw new FormatException();
            events.Chat += _ => throw new FormatException();
            events.Chat += line => lines.Add(line.Text);
            events.Load += _ => throw new FormatException();
            table.Host.Peer.Lobby.TrySendChat("one");
            table.Host.Peer.Lobby.TrySendChat("two");
            table.Start();
            Assert.Equal(string.Join(" ", lines), "one two");
            Assert.Equal(table.Guest.Faults.Count(fault => fault.Message == "A handler of Chat threw."), 2);
            table.AssertInStep();
        }

        public static void TheGameMayDisposeOrLeaveFromAnyOfItsMethods()
        {
            foreach (Action<Peer> quit in new Action<Peer>[] { peer => peer.Dispose(), peer => peer.Lobby.Leave() })
            {
                Array.ForEach(HostMethods, method => QuitIn(method, table => table.Host, quit));
                Array.ForEach(MemberMethods, method => QuitIn(method, table => table.Guest, quit));
            }
        }

        public static void UpdatingFromAHandlerIsRefused()
        {
            using var table = Table.InLobby(1);
            table.Host.Peer.Events.Chat += _ => table.Host.Peer.Update();
            table.Host.Peer.Lobby.TrySendChat("again");
            table.Step();
            Assert.Contains(table.Host.Faults.Single().InnerException!.Message, "from inside itself");
        }

        private static void QuitIn(string method, Func<Table, Player> who, Action<Peer> quit)
        {
            using var table = Table.Playing();
            Player player = who(table);
            player.Trap = name =>
            {
                if (name == method)
                {
                    player.Trap = null;
                    quit(player.Peer);
                }
            };
            table.Host.Match.TryPropose(0, new[] { Player.Stir });
            if (method == "LoadState")
            {
                table.Guest.Match.TryRequestForceUpdate();
                table.Host.Match.BeginAction(0, new[] { Player.Stir });
                table.Host.Match.Abort();
            }
            table.Run(TimeSpan.FromSeconds(3));
            Assert.True(player.Peer.IsDisposed || player.Peer.Lobby.State == LobbyState.None, $"{method} never ran");
        }
    }
}
