using System;
using System.Linq;
using System.Numerics;

namespace Instep.Tests
{
    internal static class StateSyncTests
    {
        public static void AMemberSimulatesNothingAndReadsOnlyWhatChangedOrWent()
        {
            using Race race = Race.Running(Netcode.StateSync, players: 3);
            foreach (int flags in new[] { 1, 0 })
            {
                race.Guest.Changes.Clear();
                Assert.True(race.Guest.Match.TrySendInput(1, new[] { Racer.Tap }), "no tap");
                race.Run(Race.Second);
                Assert.Equal(string.Join(" ", race.Guest.Changes.Distinct()), "runners/1 旗/1");
                Assert.Equal(race.Guest.Flags.Count, flags);
            }
            Assert.Equal((race.Guest.Simulated, race.Guest.LastInput), (0, 2ul));
            Assert.True(race.Guest.Shown > 0 && race.Host.Shown > 0, "nothing was shown");
        }

        public static void LosingTheHostEndsTheMatch()
        {
            using Race race = Race.Running(Netcode.StateSync, players: 3);
            MatchEnd? end = null;
            race.Guest.Peer.Events.MatchEnded += reason => end = reason;
            race.Crash(race.Host);
            race.Until(() => end != null, "the end");
            Assert.Equal(end, MatchEnd.HostLost);
            race.AssertNoTrouble();
        }

        public static void APredictedUnitObeysAtOnceAndEndsWhereTheHostHasIt()
        {
            using Race race = Race.Running(Netcode.StateSync);
            race.Network.SetConditions(new NetworkConditions { Delay = TimeSpan.FromMilliseconds(150) });
            race.Run(3 * Race.Second);
            float Predicted() => ((StateSyncLoop)race.Guest.Loop).Predict(1, (float)race.Guest.Places[1],
                (place, input, seconds) => place + input[1] * seconds * Racer.Rate);

            // One a tick, so it is in ticks.
            Assert.True(race.Guest.Match.TrySetInput(1, new byte[] { Racer.Hold, 1 }), "no hold");
            for (int steps = 1; steps <= 50; steps++)
            {
                race.Step();
                Assert.True(Math.Abs(Predicted() - steps / 2f) < 1.6f, $"after {steps} steps it is at {Predicted()}");
                Assert.True(steps > 10 || race.Guest.Places[1] == 0, "the host answered too soon to tell");
            }
            Assert.True(race.Guest.Match.TrySetInput(1, new byte[] { Racer.Hold, 0 }), "no letting go");
            race.Run(Race.Second);
            Assert.Equal(Predicted(), race.Host.Places[1]);
        }

        public static void ASmootherExtrapolatesClosesAnErrorAndSnaps()
        {
            var smoother = new Smoother();
            Assert.Equal((smoother.Threshold, smoother.Gain), (0.1f, 20f));
            Assert.Equal((smoother.MaxExtrapolation, smoother.TeleportDistance), (0.25f, 5f));
            (smoother.Threshold, smoother.Gain, smoother.MaxExtrapolation, smoother.TeleportDistance) = (0, 2, 1, 50);

            var turn = Quaternion.Normalize(new Quaternion(1, 2, 3, 4));
            smoother.Correct(new Vector3(1, 2, 3), new Vector3(4, 5, 6), turn);
            smoother.Advance(0.5f);
            AssertNear(smoother.Position, new Vector3(3, 4.5f, 6));
            AssertNear(smoother.Velocity, new Vector3(4, 5, 6));
            Assert.True(Quaternion.Dot(smoother.Rotation, turn) > 0.9999f, $"it is turned by {smoother.Rotation}");

            smoother.Correct(new Vector3(13, 4.5f, 6), Vector3.Zero);
            smoother.Advance(0.5f);
            AssertNear(smoother.Position, new Vector3(13 - 10 / MathF.E, 4.5f, 6));
            smoother.Reset();
            smoother.Correct(Vector3.One, Vector3.Zero);
            AssertNear(smoother.Position, Vector3.One);
            Assert.Refused(() => smoother.Correct(new Vector3(float.NaN), Vector3.Zero), Status.BadArgument, "NaN");
        }

        private static void AssertNear(Vector3 value, Vector3 wanted) =>
            Assert.True(Vector3.Distance(value, wanted) < 0.001f, $"got {value}, and wanted {wanted}");
    }
}
