using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Instep.Tests
{
    /// <summary>Players on a simulated network, and the passing of its time. The first is the host.</summary>
    /// <typeparam name="T">A peer with its game.</typeparam>
    public abstract class Party<T> : IDisposable
    {
        /// <summary>The time of one step, and the network's delay.</summary>
        protected static readonly TimeSpan StepTime = TimeSpan.FromMilliseconds(20);

        /// <summary>What they are on.</summary>
        public MemoryNetwork Network { get; } = new(seed: 5, new NetworkConditions { Delay = StepTime });

        /// <summary>In the order in which they were added.</summary>
        public List<T> Players { get; } = new();

        /// <summary>The first.</summary>
        public T Host => Players[0];

        /// <summary>The second.</summary>
        public T Guest => Players[1];

        /// <summary>Those whose peers have not been disposed.</summary>
        public IEnumerable<T> Live => Players.Where(player => !PeerOf(player).IsDisposed);

        /// <summary>Has a player join whoever is the host now.</summary>
        public void Join(T player) =>
            Finish(PeerOf(player).Lobby.JoinAsync(Live.Select(PeerOf).First(it => it.Lobby.IsHost).Lobby.GetInvite()));

        /// <summary>Ends a player's peer with no goodbye.</summary>
        public void Crash(T player)
        {
            Peer peer = PeerOf(player);
            Players.ForEach(other => Network.SetCut(peer.Id, PeerOf(other).Id, PeerOf(other) != peer));
            peer.Dispose();
            Players.ForEach(other => Network.SetCut(peer.Id, PeerOf(other).Id, false));
        }

        /// <summary>One rendered frame of everyone's.</summary>
        public void Step()
        {
            Network.Advance(StepTime);
            foreach (T player in Live.ToArray())
            {
                Update(player);
            }
        }

        /// <summary>Steps for so long.</summary>
        public void Run(TimeSpan time)
        {
            for (; time > TimeSpan.Zero; time -= StepTime)
            {
                Step();
            }
        }

        /// <summary>Steps until something holds, and fails if that takes 100 s.</summary>
        public void Until(Func<bool> isDone, string what)
        {
            for (int frames = 0; !isDone(); frames++)
            {
                Assert.True(frames < 5000, $"gave up waiting for {what}");
                Step();
            }
        }

        /// <summary>Steps until a task has ended, and throws what it threw.</summary>
        public void Finish(Task task)
        {
            Until(() => task.IsCompleted, "a task");
            task.GetAwaiter().GetResult();
        }

        /// <summary>The same, with the task's result.</summary>
        public TResult Finish<TResult>(Task<TResult> task)
        {
            Finish((Task)task);
            return task.Result;
        }

        /// <inheritdoc/>
        public void Dispose()
        {
            Players.ForEach(player => PeerOf(player).Dispose());
            Network.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>A player's peer.</summary>
        protected abstract Peer PeerOf(T player);

        /// <summary>What a player does in each step.</summary>
        protected virtual void Update(T player) => PeerOf(player).Update();
    }
}
