using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Instep;
using Instep.Tests;
using Instep.Unity;
using UnityEngine;
using UnityStubs;

namespace Arena.Tests
{
    /// <summary>The Unity side, driven through the stubs.</summary>
    internal static class Scene
    {
        /// <summary>Needs <c>-batchmode -players 1</c>, and a loopback address after <c>-listen</c>.</summary>
        public static void EachSceneServesAPlayerWithNoWindow() => Array.ForEach(Table.Modes, netcode =>
        {
            Open(netcode);
            Until(() => Engine.Log.Any(it => it.Text.StartsWith("Room code", StringComparison.Ordinal)));
            using var peer = new Peer(new PeerConfig($"arena-{netcode}") { ListenAddress = "127.0.0.1:0" });
            Game player = Game.Of(netcode, peer);
            _ = peer.Lobby.JoinAsync(Engine.Log[^1].Text.Split(' ')[^1]);
            Until(() =>
            {
                peer.Update();
                player.Steer(0, 1, dashes: false);
                player.Draw(Time.unscaledDeltaTime);
                return peer.Match.Timing?.Frame > 10 && player.Fighters[0].Position.Y > 3;
            });
            Assert.Equal(peer.Match.GetSeats().Single(it => !it.IsAI).Holder, peer.Id);
            Assert.Equal(Gui.Calls, 0);
            Engine.Quit();
        });

        /// <summary>Adds the component with the value that the scene's file gives it.</summary>
        public static ArenaScene Open(Netcode netcode)
        {
            using var file = new StreamReader(typeof(Scene).Assembly.GetManifestResourceStream($"{netcode}")!);
            Assert.Contains(file.ReadToEnd(), $"  netcode: {(int)netcode}");
            Engine.Log.Clear();
            Engine.Play(typeof(PeerRunner).Assembly);
            ArenaScene scene = new GameObject("Arena").AddComponent<ArenaScene>();
            Field("netcode").SetValue(scene, netcode);
            return scene;
        }

        public static FieldInfo Field(string name) =>
            typeof(ArenaScene).GetField(name, BindingFlags.NonPublic | BindingFlags.Instance)!;

        public static void Click(string text)
        {
            Until(() => Gui.Shown.Any(it => it.Text == text));
            Gui.Click(text);
            Engine.Frame();
        }

        public static void Until(Func<bool> condition)
        {
            for (var clock = Stopwatch.StartNew(); !condition(); Thread.Sleep(1))
            {
                Assert.True(clock.Elapsed.TotalSeconds < 120, $"stuck after: {string.Join(" | ", Engine.Log)}");
                Engine.Frame();
                Assert.Equal(string.Join("\n", Engine.Log.Where(it => it.Type != LogType.Log)), "");
            }
        }
    }

    internal static class SceneTests
    {
        public static void EachSceneGoesFromItsMenuIntoAMatchAndObeysTheKeys() => Array.ForEach(Table.Modes, netcode =>
        {
            ArenaScene scene = Scene.Open(netcode);
            Scene.Click("Single player");
            Scene.Click("Start");
            Scene.Until(() => Gui.Shown.Any(it => it.Text == "Red (you): 0"));
            var game = (Game)Scene.Field("game").GetValue(scene)!;
            Assert.Equal(game.Peer.Match.Timing?.Netcode, netcode);
            Scene.Until(() =>
            {
                Devices.Press(KeyCode.UpArrow);
                return game.Fighters[0].Position is { X: 2, Y: > 3 };
            });
            Scene.Click("Leave");
            Scene.Until(() => Gui.Shown.Any(it => it.Text == "Host"));
            Assert.True(game.Peer.IsDisposed, "the peer outlived its match");
            Engine.Quit();
        });
    }
}
