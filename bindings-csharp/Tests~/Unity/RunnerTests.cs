using System;
using System.Linq;
using Instep.Unity;
using UnityEngine;
using UnityStubs;

namespace Instep.Tests
{
    internal static class RunnerTests
    {
        public static void ItUpdatesWhileTimeStandsStillAndAcrossScenes()
        {
            using var session = new Session();
            Time.timeScale = 0;
            PeerRunner ann = session.Host();
            Engine.UnloadScene();
            session.Join(ann);
            Assert.Equal(ann.Peer.Lobby.Info.MemberCount, 2);
            Assert.True(PeerRunner.Run(ann.Peer) == ann, "the peer got a second runner");
        }

        public static void TheGameRunsInTheBackgroundUntilTheLastPeerIsOffline()
        {
            using var session = new Session();
            session.Await(PeerRunner.Run(Offline()).Peer.Lobby.CreateAsync());
            session.Add("Idle");
            Engine.Frame();
            Assert.Equal(Application.runInBackground, false);

            PeerRunner ann = session.Host(), bo = session.Join(ann);
            bo.Peer.Dispose();
            Engine.Frame();
            Assert.Equal(Application.runInBackground, true);
            ann.Peer.Lobby.Leave();
            session.Until(() => !Application.runInBackground);

            session.Host();
            Engine.ExitPlayMode();
            Assert.Equal(Application.runInBackground, false);
        }

        public static void AGameThatAlwaysRunsInTheBackgroundGoesOnDoingSo()
        {
            using var session = new Session();
            Application.runInBackground = true;
            session.Host().Peer.Dispose();
            Assert.Equal(Application.runInBackground, true);
        }

        public static void AnIdleFrameWithThePanelHiddenMakesNoGarbage()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            Action Message(string name) => (Action)Delegate.CreateDelegate(typeof(Action), ann, name);
            Action frame = Message("Update") + Message("LateUpdate");
            frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 100; i++)
            {
                frame();
            }
            Assert.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        }

        public static void AFaultIsLoggedAndLaterEventsStillArrive()
        {
            using var session = new Session();
            Peer ann = session.Host().Peer;
            int heard = 0;
            ann.Events.Chat += line => throw new FormatException($"cannot show line {++heard}");
            Assert.True(ann.Lobby.TrySendChat("one") && ann.Lobby.TrySendChat("two"), "chat was refused");
            session.Until(() => heard == 2);
            Assert.Contains(Session.TakeLog(LogType.Exception), "cannot show line 2");
        }

        public static void TheRunnerAndItsPeerEndTogether()
        {
            using var session = new Session();
            Peer ann = session.Host().Peer;
            ann.Events.Chat += _ => ann.Dispose();
            ann.Lobby.TrySendChat("bye");
            session.Until(() => !Engine.GameObjects.Any());
            Assert.Throws<ObjectDisposedException>(() => PeerRunner.Run(ann));

            PeerRunner bo = session.Host("Bo");
            UnityEngine.Object.Destroy(bo.gameObject);
            Engine.Frame();
            Assert.True(bo.Peer.IsDisposed, "the peer outlived its runner");
        }

        public static void OnQuitTheGameMayStillSaveAndEveryPeerIsGoneBeforeSteamIs()
        {
            foreach (Action end in new Action[] { Engine.Quit, Engine.ExitPlayMode })
            {
                using var session = new Session();
                var manager = new GameObject().AddComponent<Manager>();
                manager.Peers = new[] { session.Host().Peer, Offline() };
                end();
                Assert.Equal((manager.LiveAtQuit, manager.LiveAtDestroy), (2, 0));
            }
        }

        public static void AQuitThatTheGameRefusesEndsNothing()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            static bool Refuse() => false;
            Application.wantsToQuit += Refuse;
            Engine.Quit();
            Application.wantsToQuit -= Refuse;
            session.Join(ann);
        }

        public static void WithoutDomainReloadEachPlayStartsAfresh()
        {
            for (int play = 0; play < 3; play++)
            {
                using var session = new Session();
                PeerRunner ann = session.Host();
                Devices.Press(KeyCode.F3);
                Engine.Frame();
                Assert.True(ann.IsPanelShown && Gui.Shown.All(it => it.Text != "Next peer"), Session.OnScreen);
                PeerRunner.IsPanelKeyEnabled = false;
            }
        }

        public static void AReloadEndsThePeersAndTheirRunnersRemoveThemselves()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            ann.IsPanelShown = true;
            Engine.BeginReload();
            Assert.True(ann.Peer.IsDisposed && !Application.runInBackground, "the peer is still online");

            // What Unity rebuilds after the reload: the script, with none of its state.
            new GameObject().AddComponent<PeerRunner>();
            Engine.Frame();
            Assert.Equal(Engine.GameObjects.Count(), 0);
        }

        public static void InEditModeThereIsNoRunnerAndClosingTheEditorEndsThePeer()
        {
            Peer peer = Offline();
            Assert.Contains(Assert.Throws<InvalidOperationException>(() => PeerRunner.Run(peer)).Message, "play mode");
            Engine.QuitEditor();
            Assert.True(peer.IsDisposed, "the peer outlived the editor");
        }

        private static Peer Offline() => new Peer(new PeerConfig("test") { Platform = Platform.Offline });

        private sealed class Manager : MonoBehaviour
        {
            internal Peer[] Peers { get; set; } = Array.Empty<Peer>();
            internal int LiveAtQuit { get; private set; } = -1;
            internal int LiveAtDestroy { get; private set; } = -1;

            private void OnApplicationQuit() => LiveAtQuit = Peers.Count(it => !it.IsDisposed);

            private void OnDestroy() => LiveAtDestroy = Peers.Count(it => !it.IsDisposed);
        }
    }
}
