using System;
using System.Collections.Generic;
using static Instep.Tests.Depot;

namespace Instep.Tests
{
    internal static class ReloadTests
    {
        public static void ADictionaryThatOnlyOnePlayerReloadedIsHealedByEveryoneReloading()
        {
            using var depots = new Depots();
            var hostLoads = new List<LoadCause>();
            int desyncs = 0;
            depots.Host.Peer.Events.Load += load => hostLoads.Add(load.Cause);
            depots.Host.Peer.Events.Desync += _ => desyncs++;
            for (byte crate = 1; crate <= 4; crate++)
            {
                depots.Do(Add, crate);
            }
            // On the host alone, the next crate takes the slot that this leaves.
            depots.Do(ShipFirst, 0);
            depots.Host.Peer.Match.PushForceUpdate(depots.Guest.Peer.Id);

            for (byte crate = 5; crate < 15; crate++)
            {
                depots.Do(Add, crate);
                depots.Do(ShipFirst, 0);
            }
            Assert.Equal((desyncs, string.Join(" ", hostLoads)), (2, "ReloadAll"));
            Assert.Equal(depots.Guest.Peer.Store.Digest, depots.Host.Peer.Store.Digest);
        }

        private sealed class Depots : Party<TurnLoop>
        {
            public Depots()
            {
                var config = new PeerConfig("depot") { Platform = Platform.Memory, Network = Network };
                while (Players.Count < 2)
                {
                    Players.Add(new TurnLoop(new Peer(config), new Depot(Flaw.TrustsDictionaryOrder)));
                }
                Finish(Host.Peer.Lobby.CreateAsync());
                Join(Guest);
                Host.Start(1, new Seat(0, Host.Peer.Id), new Seat(1, Guest.Peer.Id));
                Until(() => Host.Peer.Match.CanAct(0), "the start");
            }

            public void Do(byte verb, byte crate)
            {
                Run(TimeSpan.FromSeconds(3));
                Assert.True(Host.TryExecute(0, new[] { verb, crate }), "the host could not act");
                Run(TimeSpan.FromSeconds(3));
            }

            protected override Peer PeerOf(TurnLoop player) => player.Peer;
        }
    }
}
