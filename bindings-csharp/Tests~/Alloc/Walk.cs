using System;

namespace Instep.Tests
{
    /// <summary>A real-time match of a host, a member and an AI.</summary>
    internal sealed class Walk : Party<Walker>
    {
        private const int Frames = 600;

        /// <summary>Prints what each role allocates in its rendered frames, after a second that fills buffers.</summary>
        public static void Measure(Netcode netcode)
        {
            using var walk = new Walk();
            walk.Players.AddRange(new[] { new Walker(walk.Network, netcode), new Walker(walk.Network, netcode) });
            (Walker host, Walker member) = (walk.Host, walk.Guest);
            walk.Finish(host.Peer.Lobby.CreateAsync());
            walk.Join(member);
            host.Loop.Start(7, new Seat(0, host.Peer.Id), new Seat(1, member.Peer.Id), new Seat(2, Seat.AI));
            walk.Until(() => member.Shown > 30, "play");

            (host.Allocated, member.Allocated) = (0, 0);
            walk.Run(Frames * StepTime);
            Assert.Equal(host.Trouble ?? member.Trouble, null);
            Assert.True(member.Shown > Frames / 3 && member.Place > Frames / 2, "the member's inputs did not count");
            Console.WriteLine($"{host.Allocated} {Frames} frame of a host in {netcode}");
            Console.WriteLine($"{member.Allocated} {Frames} frame of a member in {netcode}");
        }

        protected override Peer PeerOf(Walker player) => player.Peer;

        protected override void Update(Walker player) => player.Render();
    }
}
