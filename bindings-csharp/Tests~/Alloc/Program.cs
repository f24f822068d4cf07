using System;
using System.IO;
using System.Threading.Tasks;

namespace Instep.Tests
{
    /// <summary>
    /// Plays a host, a member that records and an AI on virtual time, then the replay, and then each real-time mode.
    /// It prints a line for each role and kind of work: the bytes allocated, how often the work was done, and what it
    /// was. A first round, which fills the buffers, is left out.
    /// </summary>
    internal sealed class Program : IDisposable
    {
        private const int Count = 1200;
        private const int FrameLimit = 50 * Count;

        private static readonly TimeSpan FrameTime = TimeSpan.FromMilliseconds(16);

        private readonly MemoryNetwork network = new(seed: 1, new NetworkConditions { Delay = FrameTime });
        private readonly Player host;
        private readonly Player member;
        private readonly Meter hostMeter;
        private readonly Meter memberMeter;
        private readonly string path = Path.GetTempFileName();
        private ulong goal;

        private Program()
        {
            (host, member) = (new Player(network), new Player(network));
            (hostMeter, memberMeter) = (new Meter(host), new Meter(member));
        }

        public void Dispose()
        {
            member.Dispose();
            host.Dispose();
            network.Dispose();
            File.Delete(path);
        }

        private static void Main()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Assert.True(GC.GetAllocatedBytesForCurrentThread() > before, "this runtime does not count one object");

            using var program = new Program();
            program.Start();
            program.Play(actions: 2 * Player.Seats);
            _ = (program.hostMeter.Take(), program.memberMeter.Take());

            program.Play(Count);
            program.Print("action");
            int frames = 0;
            program.Until(() => ++frames > Count);
            program.Print("idle frame");
            program.Watch();

            Walk.Measure(Netcode.Lockstep);
            Walk.Measure(Netcode.StateSync);
        }

        private void Start()
        {
            Finish(host.Peer.Lobby.CreateAsync());
            Finish(member.Peer.Lobby.JoinAsync(host.Peer.Lobby.GetInvite()));
            member.Peer.Recording.Start(path);
            host.Loop.Start(7, new Seat(0, host.Peer.Id), new Seat(1, member.Peer.Id), new Seat(2, Seat.AI));
            Until(() => host.Peer.Info.IsHostReady && member.Peer.Match.Phase == MatchPhase.Playing);
            host.Peer.Match.SetTurnLimit(TimeSpan.FromHours(1));
        }

        private void Finish(Task task)
        {
            Until(() => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        private void Play(ulong actions)
        {
            (int hostHeard, int memberHeard) = (host.Heard, member.Heard);
            goal += actions;
            Until(() => host.Actions == goal && member.Actions == goal);
            Assert.True(host.Heard > hostHeard && member.Heard > memberHeard, "no event was raised");
        }

        /// <summary>The member goes through its replay once to warm up, plays it, and seeks back.</summary>
        private void Watch()
        {
            (Playback playback, ulong actions) = (member.Peer.Playback, goal);
            member.Peer.Recording.Stop();
            member.Peer.Lobby.Leave();
            host.Peer.Lobby.Leave();
            using Replay replay = Replay.OpenFile(path);
            playback.Start(replay, new PlaybackOptions { SpeedPercent = 400, HoldsAtEnd = true });
            playback.Seek(replay.LastVersion);
            Until(() => playback.Info!.Value.IsAtEnd);
            _ = memberMeter.Take();

            playback.Seek(replay.FirstVersion);
            Until(() => playback.Info!.Value.IsAtEnd);
            Assert.Equal(member.Actions, actions);
            Console.WriteLine($"{memberMeter.Take()} {actions} action of a replay");

            playback.Pause();
            playback.Seek(replay.LastVersion / 3);
            Until(() => !playback.Info!.Value.IsSeeking);
            Assert.True(member.Actions is > 0 and < Count, "the seek went nowhere");
            Console.WriteLine($"{memberMeter.Take()} 1 seek");
        }

        private void Until(Func<bool> isDone)
        {
            for (int frame = 0; !isDone(); frame++)
            {
                network.Advance(FrameTime);
                hostMeter.Frame(goal);
                memberMeter.Frame(goal);
                Assert.True(frame < FrameLimit, "the match is stuck");
                Assert.Equal(host.Trouble ?? member.Trouble, null);
            }
        }

        private void Print(string work)
        {
            Console.WriteLine($"{hostMeter.Take()} {Count} {work} of a host");
            Console.WriteLine($"{memberMeter.Take()} {Count} {work} of a member that records");
        }
    }
}
