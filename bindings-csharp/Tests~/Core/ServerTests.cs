using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Instep.Tests
{
    /// <summary>
    /// Against the server that <c>cargo xtask test</c> runs, whose verifier reads a replay as an exit code and a
    /// sentence.
    /// </summary>
    internal static class ServerTests
    {
        public static void ThreeWhoQueueAreAwaitedUntilTheirLobbyIsFull()
        {
            using Peer ann = Connect(), bob = Connect(), cem = Connect();
            int found = 0;
            ann.Events.MatchFound += () => found++;
            CancellationToken cancellation = CancellationToken.None;
            Task all = Task.WhenAll(Array.ConvertAll(new[] { ann, bob, cem }, Find));
            Until(() => all.IsCompleted, ann, bob, cem);
            all.GetAwaiter().GetResult();
            Assert.Equal(found, 1);

            async Task Find(Peer peer)
            {
                await peer.Lobby.FindMatchAsync(new QueueOptions(roomSize: 3) { Pool = "ranked" }, cancellation);
                Assert.Equal(peer.Lobby.GetMembers().Length, 3);
            }
        }

        public static void AWaitInTheQueueIsCancelledTimesOutOrIsRefused()
        {
            using Peer peer = Connect();
            using var source = new CancellationTokenSource();
            Task cancelled = peer.Lobby.FindMatchAsync(new QueueOptions(9), source.Token);
            Assert.Equal(peer.Lobby.State, LobbyState.Queued);
            source.Cancel();
            Until(() => cancelled.IsCanceled, peer);

            Task late = peer.Lobby.FindMatchAsync(new QueueOptions(9) { Timeout = TimeSpan.FromMilliseconds(1) });
            Until(() => late.IsCompleted, peer);
            Assert.Equal(FailureOf(late).Reason, Reason.TimedOut);
            Assert.Equal(FailureOf(peer.Lobby.FindMatchAsync(new QueueOptions(0))).Status, Status.BadArgument);
        }

        public static void TheQueueFillsAHostsLobby()
        {
            using Peer host = Connect(), guest = Connect();
            Task created = host.Lobby.CreateAsync(new LobbyOptions { MaxMembers = 2 });
            Until(() => created.IsCompleted, host);
            host.Lobby.FillFromQueue(4, "hosted");
            Task found = guest.Lobby.FindMatchAsync(new QueueOptions(4) { Pool = "hosted" });
            Until(() => found.IsCompleted, host, guest);
            Assert.Equal(guest.Lobby.GetRoomCode(), host.Lobby.GetRoomCode());
        }

        public static void AReplayGetsAVerdictOrAReasonOrIsCancelledWithItsPeer()
        {
            using Peer peer = Connect();
            Task<Judgement> Submit(string replay) => peer.Server.SubmitReplayAsync(Encoding.UTF8.GetBytes(replay));
            async Task<Judgement> Await(byte[] replay)
            {
                Judgement answer = await peer.Server.SubmitReplayAsync(replay);
                return answer;
            }
            Task<Judgement> judged = Await(Encoding.UTF8.GetBytes("10 at version 7"));
            Assert.Refused(() => Submit("0"), Status.Busy, "no verdict yet");
            Until(() => judged.IsCompleted, peer);
            Assert.Equal((judged.Result.Verdict, judged.Result.Detail), (Verdict.Diverged, "at version 7"));

            Task<Judgement> unjudged = Submit("99");
            Until(() => unjudged.IsCompleted, peer);
            Assert.Equal((unjudged.Result.Verdict, unjudged.Result.Reason), (null, Reason.NoVerdict));

            Task<Judgement> abandoned = Submit("0");
            peer.Dispose();
            Assert.True(abandoned.IsCanceled, "the task outlived its peer");
        }

        public static void AServerThatCannotProveItselfIsTriedAgainOnlyWithANewToken()
        {
            using Peer peer = Connect(config => config.ServerFingerprint = null);
            var reasons = new List<Reason>();
            peer.Events.ServerLost += ending => reasons.Add(ending.Reason);
            Until(() => reasons.Count == 1, peer);
            peer.Server.UseToken("another try");
            Until(() => reasons.Count == 2, peer);
            Assert.Equal((reasons[0], reasons[1]), (Reason.WrongIdentity, Reason.WrongIdentity));
        }

        private static LobbyException FailureOf(Task task) =>
            Assert.Throws<LobbyException>(() => task.GetAwaiter().GetResult());

        private static Peer Connect(Action<PeerConfig>? change = null)
        {
            string? address = Environment.GetEnvironmentVariable("SERVER_ADDRESS");
            string? fingerprint = Environment.GetEnvironmentVariable("SERVER_FINGERPRINT");
            var config = new PeerConfig("my-game")
            {
                Platform = Platform.Server,
                ServerAddress = address,
                ServerFingerprint = fingerprint,
            };
            change?.Invoke(config);
            return new Peer(config);
        }

        private static void Until(Func<bool> isDone, params Peer[] peers)
        {
            var watch = Stopwatch.StartNew();
            while (!isDone())
            {
                Assert.True(watch.Elapsed.TotalSeconds < 120, "it never happened");
                Array.ForEach(peers, peer => peer.Update());
                Thread.Sleep(1);
            }
        }
    }
}
