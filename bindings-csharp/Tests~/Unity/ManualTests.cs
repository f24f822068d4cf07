using System;
using System.Threading.Tasks;
using Instep.Unity;
using UnityEngine;
using UnityStubs;

namespace Instep.Tests
{
    /// <summary>The code that the manual shows.</summary>
    internal static class ManualTests
    {
        public static void TheReadmesLinesOpenALobby()
        {
            using var session = new Session();
            Task<bool> opening = Open(Platform.Offline, new Counter());
            session.Await(opening);
            Assert.True(opening.Result, "it hosts no lobby");

            static async Task<bool> Open(Platform platform, ITurnGame game)
            {
                var peer = new Peer(new PeerConfig("my-game") { Platform = platform });
                var loop = new TurnLoop(peer, game);
                SteamBridge.Attach(peer);
                PeerRunner.Run(peer);
                await peer.Lobby.CreateAsync();
                return peer.Lobby.IsHost && loop.Budget > TimeSpan.Zero;
            }
        }

        public static void TheFiveMinuteChecksScriptOpensALobbyTwice()
        {
            for (int time = 0; time < 2; time++)
            {
                using var session = new Session();
                new GameObject().AddComponent<Check>();
                Engine.Frame();
                Engine.Frame();
                PanelTests.PressF3();
                session.UntilShown("Copy invite");
            }
        }

        public static void ALockstepLoopTakesInputsAndGivesAFraction()
        {
            using var session = new Session();
            (Peer peer, Counter game, ulong seed, Seat[] seats) = Table(session, isAI: false);
            (uint seat, byte[] stick, byte[] shot) = (0, new byte[1], new byte[2]);
            FixedVector2 before = FixedVector2.Zero, now = new FixedVector2(1, 0);

            var loop = new LockstepLoop(peer, game) { Options = { Rate = 60 } };
            loop.Start(seed, seats);

            session.Until(() => peer.Match.Phase == MatchPhase.Playing);
            peer.Match.TrySetInput(seat, stick);
            peer.Match.TrySendInput(seat, shot);
            FixedVector2 drawn = FixedVector2.Lerp(before, now, peer.Match.Timing!.Value.Fraction);

            session.Until(() => game.Count == 3);
            Assert.True(drawn.X >= 0 && drawn.X <= 1, $"it is drawn at {drawn}");
        }

        public static void AStateSyncLoopSmoothsAndPredicts()
        {
            using var session = new Session();
            (Peer peer, Counter game, ulong seed, Seat[] seats) = Table(session, isAI: false);
            (uint seat, byte[] stick, float[] ships) = (0, new byte[1], new[] { 5f });
            var smoother = new Smoother();
            Vector3 position = new Vector3(1, 2, 3), velocity = new Vector3(60, 0, 0);
            var rotation = new Quaternion(0, 0, 0, 1);

            var loop = new StateSyncLoop(peer, game);
            loop.Start(seed, seats);

            session.Until(() => peer.Match.Phase == MatchPhase.Playing);
            smoother.Correct(position, velocity, rotation);

            peer.Match.TrySetInput(seat, stick);
            smoother.Advance(Time.unscaledDeltaTime * peer.Match.Timing!.Value.TimeScale);
            Vector3 drawn = smoother.Position.ToUnity();

            float predicted = loop.Predict(seat, ships[seat], Fly);

            Assert.True(Math.Abs(drawn.x - 2) < 0.01f && predicted >= 5, $"it is drawn at {drawn.x} and {predicted}");
            session.Until(() => game.Count == 1);

            static float Fly(float place, ReadOnlySpan<byte> input, float seconds) => place + seconds;
        }

        public static void AMatchIsRecordedWatchedVerifiedAndSyncTested()
        {
            using var session = new Session();
            (Peer peer, Counter game, ulong issuedSeed, Seat[] seats) = Table(session, isAI: true);
            var loop = new TurnLoop(peer, game);
            const string path = "match.replay";

            peer.Recording.Start(path);

            loop.Start(issuedSeed, seats);
            session.Until(() => game.Count == 3 && peer.Match.Phase == MatchPhase.None);
            peer.Lobby.Leave();
            Engine.Frame();

            peer.Recording.Stop();
            using var replay = Replay.OpenFile(path);
            peer.Playback.Start(replay);
            peer.Playback.Seek(replay.LastVersion / 2);

            bool hasEnded = false;
            peer.Events.PlaybackEnded += _ => hasEnded = true;
            session.Until(() => hasEnded);
            Assert.Equal(game.Count, 3);
            Assert.Equal(Verify(path, new Counter(), issuedSeed), 0);
            Assert.True(PassesTheSyncTest(replay), "the sync test failed");
        }

        public static void FixedNumbersAimAndMove()
        {
            using var peer = new Peer(new PeerConfig("my-game") { Platform = Platform.Offline });
            FixedVector2 position = FixedVector2.Zero, target = new FixedVector2(12, 0);

            Fixed speed = Fixed.Parse("2.5"), step = speed * Fixed.FromRatio(1, 30);
            Fixed spread = peer.Random.NextFixed(-Fixed.Half, Fixed.Half);
            FixedVector2 aim = (target - position).Normalized().Rotated(spread);
            position = FixedVector2.MoveTowards(position, target, step);
            Vector2 drawn = position.ToUnity();

            Assert.True(aim.X > Fixed.Half && Math.Abs(drawn.x - 1 / 12f) < 1e-6, $"{aim} and {drawn.x}");
        }

        private static int Verify(string path, ITurnGame game, ulong issuedSeed)
        {
            using var peer = new Peer(new PeerConfig("my-game") { Platform = Platform.Offline });
            Verification found = new TurnLoop(peer, game).VerifyFile(path, new VerifyOptions { Seed = issuedSeed });
            Console.WriteLine(found.Detail);
            return (int)found.Verdict;
        }

        private static bool PassesTheSyncTest(Replay replay)
        {
            using var peer = new Peer(new PeerConfig("my-game") { Platform = Platform.Offline });
            using SyncTestResult result = SyncTest.Run(peer, replay, () => new Counter());
            return result.IsPassed;
        }

        private static (Peer, Counter, ulong, Seat[]) Table(Session session, bool isAI)
        {
            var config = new PeerConfig("my-game") { Platform = Platform.Memory, Network = session.Network };
            var peer = new Peer(config);
            PeerRunner runner = PeerRunner.Run(peer);
            session.Await(runner.Peer.Lobby.CreateAsync());
            return (peer, new Counter(), 7, new[] { new Seat(0, isAI ? Seat.AI : peer.Id) });
        }
    }
}
