using System;
using System.Collections.Generic;
using Steamworks;

namespace Instep.Tests
{
    internal static class AttachingTests
    {
        private static int Handlers => CallbackDispatcher.Registered.Count;

        public static void AttachingTwiceListensOnceAndDisposingLetsGo()
        {
            using var game = new Game();
            SteamBridge.Attach(game.Peer);
            SteamBridge.Attach(game.Peer);
            Assert.Equal(Handlers, 16);
            game.Peer.Dispose();
            Assert.Equal(Handlers, 0);
            Assert.Throws<ObjectDisposedException>(() => SteamBridge.Attach(game.Peer));
        }

        public static void ShuttingTheLibraryDownLetsGoAndTheNextPeerIsServed()
        {
            using var game = new Game();
            SteamBridge.Attach(game.Peer);
            Library.ShutdownAll();
            Assert.Equal(Handlers, 0);

            using Peer next = Game.NewGuest();
            SteamBridge.Attach(next);
            _ = next.Lobby.CreateAsync();
            Game.Until("a lobby", () => next.Lobby.IsHost, () =>
            {
                SteamAPI.RunCallbacks();
                next.Update();
            });
        }

        public static void TheManualsTwoLinesAttachAGuest()
        {
            using var game = new Game();
            game.Peer.Dispose();
            using var peer = new Peer(new PeerConfig("my-game") { Platform = Platform.SteamGuest });
            SteamBridge.Attach(peer);
            Assert.Equal(Handlers, 16);
        }

        public static void APeerOfAnotherPlatformNeedsNoSteam()
        {
            using var peer = new Peer(new PeerConfig("bridge") { Platform = Platform.Offline });
            SteamBridge.Attach(peer);
            Assert.Equal(Handlers, 0);
            Assert.Throws<ArgumentNullException>(() => SteamBridge.Attach(null!));
        }

        public static void AGuestBeforeInitIsToldToInitialiseSteam()
        {
            // Whether or not an earlier test has loaded Steam's library.
            Assert.Refused(() => Game.NewGuest().Dispose(), Status.PlatformFailed, "initialise");
        }

        public static void SteamThatSteamworksDidNotStartIsRefused()
        {
            using var game = new Game();
            CallbackDispatcher.Shutdown();
            Exception error = Assert.Throws<InvalidOperationException>(() => SteamBridge.Attach(game.Peer));
            Assert.Contains(error.Message, "SteamAPI.Init");
            Assert.Equal(Handlers, 0);
        }

        public static void TheGameMayDisposeThePeerInItsOwnHandlerOfACallback()
        {
            using var game = new Game();
            using var own = Callback<LobbyMatchList_t>.Create(_ => game.Peer.Dispose());
            SteamBridge.Attach(game.Peer);
            var search = game.Peer.Lobby.SearchAsync();
            game.Until("the game's handler", () => game.Peer.IsDisposed);
            Assert.True(search.IsCanceled, "the search outlived its peer");
        }

        public static void AHandlerOfTheGameThatThrowsCostsThePeerNothing()
        {
            var logged = new List<Exception>();
            CallbackDispatcher.SteamworksExceptionHandler usual = CallbackDispatcher.ExceptionHandler;
            CallbackDispatcher.ExceptionHandler = logged.Add;
            try
            {
                using var game = new Game();
                using var own = Callback<LobbyCreated_t>.Create(_ => throw new FormatException());
                SteamBridge.Attach(game.Peer);
                game.Finish(game.Peer.Lobby.CreateAsync());
                Assert.True(logged.Count == 1 && logged[0] is FormatException, string.Join("\n", logged));
            }
            finally
            {
                CallbackDispatcher.ExceptionHandler = usual;
            }
        }
    }
}
