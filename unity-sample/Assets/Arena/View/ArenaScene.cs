#nullable enable

using System;
using System.Globalization;
using Instep;
using Instep.Unity;
using UnityEngine;

namespace Arena
{
    /// <summary>The one component in each of the two scenes: the menu, the keys, and in batch mode the server.</summary>
    public sealed class ArenaScene : MonoBehaviour
    {
        [SerializeField] private Netcode netcode = Netcode.Lockstep;

        private Game? game;
        private DedicatedHost? server;
        private string target = "", notice = "";

        private static string? Argument(string name)
        {
            string[] arguments = Environment.GetCommandLineArgs();
            int value = Array.IndexOf(arguments, name) + 1;
            return value > 0 && value < arguments.Length ? arguments[value] : null;
        }

        private static int Axis(KeyCode less, KeyCode more) => (Input.GetKey(more) ? 1 : 0) - (Input.GetKey(less) ? 1 : 0);

        private void Start()
        {
            Application.targetFrameRate = 60;
            if (Application.isBatchMode)
            {
                int players = int.Parse(Argument("-players") ?? "2", CultureInfo.InvariantCulture);
                server = new DedicatedHost(Host(Platform.Direct), Math.Max(players, 1));
            }
        }

        private void Update()
        {
            if (server != null)
            {
                server.Update();
            }
            else if (game != null)
            {
                int x = Axis(KeyCode.LeftArrow, KeyCode.RightArrow), y = Axis(KeyCode.DownArrow, KeyCode.UpArrow);
                game.Steer(x, y, dashes: Input.GetKeyDown(KeyCode.Space));
                game.Draw(Time.unscaledDeltaTime);
            }
        }

        // Controls are placed by hand, so a click may change which there are.
        private void OnGUI()
        {
            Painter.Label(0, $"Arena in {netcode}. Arrows move, space dashes, and {Game.Goal} gems win.");
            Painter.Label(1, notice);
            if (game == null)
            {
                DrawMenu();
                return;
            }
            Painter.DrawField(game);
            if (Painter.Button(2, "Leave"))
            {
                Close();
            }
            else if (game.Peer.Lobby.IsHost && game.Peer.Match.Phase == MatchPhase.None)
            {
                Painter.Label(4, $"Players: {game.Peer.Lobby.Info.MemberCount}");
                if (Painter.Button(3, "Start"))
                {
                    game.Start(game.Peer.Random.NextUInt64());
                }
            }
        }

        private void OnDisable() => Close();

        private void DrawMenu()
        {
            target = GUI.TextField(Painter.Row(4), target);
            if (Painter.Button(2, "Single player"))
            {
                _ = Host(Platform.Offline);
            }
            else if (Painter.Button(3, "Host"))
            {
                _ = Host(Platform.Direct);
            }
            else if (Painter.Button(5, "Join this room code or invite"))
            {
                _ = Open(Platform.Direct).Peer.Lobby.JoinAsync(target);
            }
        }

        private Game Host(Platform platform)
        {
            Game opened = Open(platform);
            Lobby lobby = opened.Peer.Lobby;
            opened.Peer.Events.LobbyCreated += _ =>
                Tell(platform == Platform.Offline ? "" : $"Room code {lobby.GetRoomCode()}, invite {lobby.GetInvite()}");
            _ = lobby.CreateAsync(new LobbyOptions { LateJoin = true });
            return opened;
        }

        private Game Open(Platform platform)
        {
            var config = new PeerConfig($"arena-{netcode}") { Platform = platform, ListenAddress = Argument("-listen") };
            var peer = new Peer(config);
            peer.Events.LobbyFailed += Part;
            peer.Events.LobbyLeft += Part;
            peer.Events.MatchStarting += () => Tell("The match is on.");
            peer.Events.MatchEnded += end => Tell($"The match is over: {end}.");
            PeerRunner.Run(peer);
            return game = Game.Of(netcode, peer);
        }

        private void Part(Ending ending)
        {
            Tell($"Not in a lobby: {ending.Reason}.");
            Close();
        }

        private void Tell(string text)
        {
            notice = text;
            Debug.Log(text);
        }

        private void Close()
        {
            game?.Peer.Dispose();
            (game, server) = (null, null);
        }
    }
}
