using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Instep.Tests
{
    /// <summary>The clock, timers and moves. The vectors hold their arithmetic to that of Rust.</summary>
    internal static class FrameTests
    {
        public static void AGameEndsTheSameAtAnyDisplayRateAndAfterALoad()
        {
            byte[] Play(int updatesASecond, ulong loadAt)
            {
                var game = new Game();
                while (game.State.Frame < 200)
                {
                    game.Update(1f / updatesASecond);
                    if (game.State.Frame == loadAt)
                    {
                        byte[] saved = BytesOf(game.State);
                        (game, loadAt) = (new Game(), 0);
                        game.Load(saved);
                    }
                }
                Assert.Equal(game.State.Patrols, 4);
                return BytesOf(game.State);
            }
            byte[] plain = Play(60, loadAt: ulong.MaxValue);
            Assert.True(Play(144, loadAt: 77).SequenceEqual(plain), "a load changed the game");
            Assert.True(Play(5, loadAt: 100).SequenceEqual(plain), "a slow display changed the game");
        }

        public static void AMoveThatTakesOverFromAnotherIsDrawnWithNoJump()
        {
            var game = new Game();
            for (int update = 0; update < 1000; update++)
            {
                FixedVector2 before = game.Drawn;
                game.Update(0.01f);
                // The guard goes a unit in each 300 ms, at most.
                Assert.True(Math.Abs(game.Drawn.X.Raw - before.X.Raw) < Fixed.One.Raw / 29, $"a jump at {update}");
            }
            Assert.True(game.Drawn != default, "the guard did not move");
        }

        public static void AnySlicingOfTheSameTimeGivesTheSameFrames()
        {
            using var random = new RandomStream(1);
            for (int round = 0; round < 200; round++)
            {
                (int rate, int percent) = (random.Next(1, 1001), random.Next(1, 6401));
                var clock = new FrameClock(rate, int.MaxValue) { SpeedPercent = percent };
                decimal ticks = 0;
                for (int slice = 0; slice < 10; slice++)
                {
                    var elapsed = new TimeSpan(random.Next(1 << random.Next(23)));
                    clock.Advance(elapsed);
                    ticks += elapsed.Ticks;
                }
                while (clock.TryStep())
                {
                }
                decimal frames = ticks * rate * percent / 100 / TimeSpan.TicksPerSecond;
                Assert.Equal((clock.Frame, clock.Fraction.Raw), ((ulong)frames, (long)(frames % 1 * (1L << 32))));
                clock.Advance(clock.UntilStep!.Value - new TimeSpan(1));
                Assert.Equal(clock.Due, 0);
                clock.Advance(new TimeSpan(1));
                Assert.Equal(clock.Due, 1);
            }
        }

        public static void AnyDeltaTimeIsTakenAndNaNIsRefused()
        {
            var clock = new FrameClock(60, 4);
            for (ulong frame = 1; frame <= 60 * 3600; frame++)
            {
                clock.AdvanceSeconds(1 / 60f);
                Assert.True(clock.TryStep() && !clock.TryStep(), "a sixtieth of a second was not one step");
            }
            Fixed fraction = clock.Fraction;
            clock.AdvanceSeconds(-1);
            clock.Advance(TimeSpan.MinValue);
            Assert.Throws<ArgumentOutOfRangeException>(() => clock.AdvanceSeconds(double.NaN));
            Assert.Equal((clock.Due, clock.Fraction), (0, fraction));
            clock.AdvanceSeconds(double.PositiveInfinity);
            clock.Advance(TimeSpan.MaxValue);
            Assert.Equal((clock.Due, clock.Dropped), (4, 2_213_609_288_841UL));
            clock.IsPaused = true;
            Assert.Equal(clock.UntilStep, null);
        }

        public static void ASettingOutOfRangeIsNamed()
        {
            static string Name(Action call) => Assert.Throws<ArgumentOutOfRangeException>(call).ParamName;
            var clock = new FrameClock(FrameClock.MaxRate, 1) { SpeedPercent = FrameClock.MaxSpeedPercent };
            Assert.Equal(Name(() => _ = new FrameClock(1001, 1)), "rate");
            Assert.Equal(Name(() => _ = new FrameClock(60, 0)), "maxSteps");
            Assert.Equal(Name(() => clock.SpeedPercent = 0), "SpeedPercent");
            Assert.Equal(Name(() => clock.SpeedPercent++), "SpeedPercent");
            Assert.Equal(clock.SpeedPercent, 6400);
            Assert.Equal(Name(() => FrameTimer.Once(0, -1)), "frames");
            Assert.Equal(Name(() => FrameTimer.Every(0, 1, -1)), "times");
            Assert.Equal(Name(() => _ = new FrameMove<Fixed>(0, -1, default, default)), "frames");
        }

        public static void TimersAndMovesKeepAllThatMattersInTheFieldsThatUnitySerializes()
        {
            static object Copy(object value)
            {
                Type type = value.GetType();
                if (type.IsPrimitive)
                {
                    return value;
                }
                Assert.True(type.IsSerializable, $"{type} lacks [Serializable]");
                object copy = Activator.CreateInstance(type);
                var fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance).Where(it => !it.IsInitOnly);
                fields.ToList().ForEach(field => field.SetValue(copy, Copy(field.GetValue(value))));
                return copy;
            }
            var flight = new FrameMove<FixedVector3>(1, 2, new FixedVector3(3, 4, 5), new FixedVector3(6, 7, 8));
            foreach (object value in new object[] { FrameTimer.Every(1, 2, 3), flight })
            {
                Assert.Equal((Copy(value), Copy(value).GetHashCode()), (value, value.GetHashCode()));
                Assert.True(!value.Equals(Activator.CreateInstance(value.GetType())), "it equals the default");
            }
        }

        public static void AFrameAllocatesNothing()
        {
            var game = new Game();
            game.Update(1);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int update = 0; update < 1000; update++)
            {
                game.Update(1 / 60f);
            }
            Assert.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        private static byte[] BytesOf(World state) =>
            MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref state, 1)).ToArray();

        private struct World
        {
            public ulong Frame;
            public FrameTimer Patrol;
            public FrameMove<FixedVector2> Guard;
            public long Patrols;
        }

        /// <summary>docs/clock.md shows this game.</summary>
        private sealed class Game
        {
            private readonly FrameClock clock = new(rate: 20, maxSteps: 8);
            private World world = new() { Patrol = FrameTimer.Every(start: 0, frames: 50) };

            public World State => world;

            public FixedVector2 Drawn { get; private set; }

            public void Update(float deltaTime)
            {
                clock.AdvanceSeconds(deltaTime);
                while (clock.TryStep())
                {
                    RunFrame(world.Frame = clock.Frame);
                }
                Drawn = world.Guard.Position(world.Frame, clock.Fraction);
            }

            public void Load(byte[] saved)
            {
                world = MemoryMarshal.Read<World>(saved);
                clock.RestartAt(world.Frame);
            }

            private void RunFrame(ulong frame)
            {
                if (world.Patrol.Fires(frame))
                {
                    var post = new FixedVector2(++world.Patrols % 2 == 0 ? 0 : 10, 0);
                    world.Guard = new FrameMove<FixedVector2>(frame, 60, world.Guard.Position(frame), post);
                }
            }
        }
    }
}
