#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Instep;

namespace Frontier
{
    /// <summary>The whole program but for the engine. Which screen shows follows from where the peer stands.</summary>
    public sealed class App : IDisposable
    {
        private readonly Func<PeerConfig, Peer> makePeer;
        private readonly MenuScreen menu;
        private Room? room;
        private Platform opened;
        private string? notice;

        /// <summary>Starts at the menu.</summary>
        /// <param name="profile">The player's files.</param>
        /// <param name="makePeer">Makes a peer, and sees to it that the peer is updated each frame.</param>
        /// <param name="hasSteam">Whether Steamworks.NET is up.</param>
        public App(Profile profile, Func<PeerConfig, Peer> makePeer, bool hasSteam)
        {
            Profile = profile;
            this.makePeer = makePeer;
            menu = new MenuScreen(this, hasSteam);
        }

        /// <summary>The session on the platform that was last used.</summary>
        public Session? Session => room?.Session;

        internal Profile Profile { get; }

        /// <summary>Lets time pass, and says what to draw. Call it once a frame, after the peer's update.</summary>
        public Page Update(float seconds)
        {
            var page = new Page();
            if (notice != null)
            {
                page.Row(Widget.Label(notice), Button("OK", () => notice = null));
            }
            Do(() =>
            {
                if (room == null || !room.Show(page, seconds))
                {
                    menu.Show(page);
                }
            });
            return page;
        }

        /// <summary>Leaves, and frees the peer.</summary>
        public void Dispose()
        {
            Session?.Peer.Dispose();
            room = null;
        }

        /// <summary>The session on a platform. There is one at a time.</summary>
        internal Session Open(Platform platform)
        {
            if (room == null || opened != platform)
            {
                Dispose();
                var session = new Session(makePeer(Session.Configure(platform, Profile)), Profile);
                session.Peer.Events.JoinRequested += invitation => Begin(() =>
                {
                    session.Peer.Lobby.Leave();
                    return session.Peer.Lobby.JoinAsync(invitation.LobbyId);
                });
                (room, opened) = (new Room(this, session), platform);
            }
            return Session!;
        }

        internal void Watch(string replay)
        {
            _ = Open(Platform.Offline);
            room!.Watch(replay);
        }

        internal void Tell(string text) => notice = text;

        internal Widget Button(string text, Action click, bool isEnabled = true) =>
            Widget.Button(text, isEnabled ? Command(click) : null);

        /// <summary>What a click or a key does: it clears the last notice, and may bring another.</summary>
        internal Action Command(Action action) => () =>
        {
            notice = null;
            Do(action);
        };

        /// <summary>Starts what takes a while. Instep's tasks finish on the game's thread.</summary>
        internal async void Begin(Func<Task> start)
        {
            try
            {
                await start();
            }
            catch (OperationCanceledException)
            {
                // The player gave up, or went on to something else.
            }
            catch (Exception error) when (IsForPlayer(error))
            {
                Tell(error.Message);
            }
        }

        /// <summary>Whether it is a refusal or a bad file, whose message says what is wrong, and not a bug.</summary>
        private static bool IsForPlayer(Exception error) =>
            error is LobbyException or InstepException or PluginException
            or IOException or UnauthorizedAccessException or InvalidDataException or KeyNotFoundException;

        private void Do(Action action)
        {
            try
            {
                action();
            }
            catch (Exception error) when (IsForPlayer(error))
            {
                Tell(error.Message);
            }
        }
    }
}
