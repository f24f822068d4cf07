using System;
using System.Diagnostics;
using System.Threading;

namespace Instep.Tests
{
    /// <summary>Two players on the direct platform, over loopback.</summary>
    internal sealed class Match : IDisposable
    {
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

        public Player Host { get; } = new Player("主机");

        public Player Guest { get; } = new Player("Гость 👩‍🚀");

        public void Dispose()
        {
            Guest.Dispose();
            Host.Dispose();
        }

        public void Start()
        {
            Host.Peer.CreateLobby(Visibility.Private, "Evening game", "pässword");
            Await(Host, EventKind.LobbyEntered);
            Guest.Peer.JoinLobby(Host.Peer.GetInvite(), "pässword");
            Await(Guest, EventKind.LobbyEntered);

            Host.Peer.BeginMatch(42, stackalloc[] { new Seat(0, Host.Id), new Seat(1, Guest.Id) });
            Host.State = 1;
            Host.WriteState();
            Host.Peer.Commit(stackalloc uint[] { 0 }, 0);
            Await(Host, EventKind.HostReady);
            Await(Guest, EventKind.MatchStarted);
            Assert.Equal(Await(Host, EventKind.Load).Event.LoadCause, LoadCause.Start);
            Assert.Equal(Await(Guest, EventKind.Load).Event.LoadCause, LoadCause.Start);
        }

        /// <summary>The host acts by itself; the guest has to ask.</summary>
        public void PlayRound(byte[] action)
        {
            Host.Peer.BeginAction(0, action);
            Host.Execute(action);
            Host.CommitTurn();
            Until(() => Guest.Peer.GetMatchInfo().Applied == Host.Peer.GetMatchInfo().Applied
                && Guest.Peer.GetInfo().MatchPhase == MatchPhase.Playing, "the guest to catch up");
            ulong request = Guest.Peer.Propose(1, action);
            Assert.Equal(Await(Guest, EventKind.RequestApplied).Event.Request, request);
        }

        public void EndInStep()
        {
            Host.Peer.BeginEnd();
            Host.Peer.Commit(ReadOnlySpan<uint>.Empty, 0);
            Assert.Equal(Await(Guest, EventKind.MatchEnded).Event.MatchEnd, MatchEnd.Finished);
            Assert.Equal(Await(Host, EventKind.MatchEnded).Event.MatchEnd, MatchEnd.Finished);
            Assert.Equal(Guest.State, Host.State);
            Assert.Equal(StateHash(Guest), StateHash(Host));
        }

        public (PeerEvent Event, string Text) Await(Player player, EventKind kind)
        {
            int index = -1;
            Until(() => (index = player.Events.FindIndex(seen => seen.Event.Kind == kind)) >= 0, kind.ToString());
            (PeerEvent, string) found = player.Events[index];
            player.Events.RemoveAt(index);
            return found;
        }

        public static string StateHash(Player player) => Convert.ToHexString(player.Peer.GetMatchInfo().GetStateHash());

        private void Until(Func<bool> isDone, string what)
        {
            for (var clock = Stopwatch.StartNew(); !isDone(); Thread.Yield())
            {
                Assert.True(clock.Elapsed < Patience, $"gave up waiting for {what}");
                Host.PlayFrame();
                Guest.PlayFrame();
            }
        }
    }
}
