using System;
using System.Linq;

namespace Instep.Tests
{
    internal static class MatchTests
    {
        private static readonly byte[] Move = { 1, 2, 3 };

        public static void AMatchSurvivesADesyncOverLoopback()
        {
            using var match = new Match();
            Player host = match.Host, guest = match.Guest;
            match.Start();
            Assert.Equal(string.Join(", ", guest.Peer.GetMembers().Select(guest.Peer.GetName)), "主机, Гость 👩‍🚀");
            Assert.Equal(guest.Peer.GetName(0), null);
            Assert.Equal(guest.Peer.GetSeats().Single(seat => seat.Number == 1).Holder, guest.Id);
            guest.Peer.SendChat("حظ سعيد");
            Assert.Equal(match.Await(host, EventKind.Chat).Text, "حظ سعيد");

            string opening = Match.StateHash(host);
            match.PlayRound(Move);
            match.PlayRound(Enumerable.Repeat((byte)7, 100_000).ToArray());
            Assert.True(Match.StateHash(host) != opening, "the actions changed nothing");
            Assert.Equal(guest.State, host.State);

            guest.State++;
            match.PlayRound(Move);
            PeerEvent desync = match.Await(host, EventKind.Desync).Event;
            Assert.Equal((desync.Member, desync.Version), (guest.Id, 5UL));
            Assert.Equal(match.Await(guest, EventKind.Load).Event.LoadCause, LoadCause.Repair);

            guest.Peer.Propose(1, Move);
            Assert.Equal(match.Await(guest, EventKind.RequestRejected).Event.Rejection, Rejection.NotYourTurn);
            host.Peer.Propose(0, ReadOnlySpan<byte>.Empty);
            Assert.Equal(match.Await(host, EventKind.RequestRejected).Event.GameCode, Player.EmptyAction);

            match.PlayRound(Move);
            match.EndInStep();
            Assert.True(host.Events.All(seen => seen.Event.Kind != EventKind.Desync), "the repair did not hold");
            guest.Peer.LeaveLobby();
            Assert.Equal(match.Await(host, EventKind.MemberLeft).Event.Reason, Reason.Left);
        }

        public static void AnAbortedActionLeavesTheStoreAsItWas()
        {
            using var match = new Match();
            Peer host = match.Host.Peer;
            match.Start();
            host.BeginAction(Seat.None, Move);
            host.Remove("game", 0);
            host.Write("units", 1, Move);
            host.Abort();
            Assert.Equal(match.Await(match.Host, EventKind.Load).Event.LoadCause, LoadCause.Abort);
            match.Await(match.Host, EventKind.HostReady);
            match.PlayRound(Move);
            Assert.Equal(host.TryRead("units", 1, out _), false);
            match.EndInStep();
        }

        public static void AnEntryThatFailsIsRepaired()
        {
            using var match = new Match();
            match.Start();
            match.Guest.FailsNextEntry = true;
            match.PlayRound(Move);
            Assert.Equal(match.Await(match.Guest, EventKind.Load).Event.LoadCause, LoadCause.Repair);
            match.EndInStep();
        }
    }
}
