#nullable enable

using System;
using System.Linq;
using System.Threading.Tasks;
using Instep;

namespace Frontier
{
    /// <summary>The ways into a lobby.</summary>
    internal sealed class MenuScreen
    {
        private readonly App app;
        private readonly bool hasSteam;
        private Platform platform;
        private string? name;
        private string target = "";
        private string password = "";
        private Listing[] listings = Array.Empty<Listing>();
        private string searchStatus = "";

        public MenuScreen(App app, bool hasSteam)
        {
            this.app = app;
            this.hasSteam = hasSteam;
            platform = hasSteam ? Platform.SteamGuest : Platform.Direct;
        }

        private Lobby Lobby => app.Open(platform).Peer.Lobby;

        public void Show(Page page)
        {
            if (platform == Platform.SteamGuest)
            {
                // Only a peer hears of Steam's invites. If making it fails, the player is told once.
                platform = Platform.Direct;
                _ = app.Open(Platform.SteamGuest);
                platform = Platform.SteamGuest;
            }
            page.Title("Frontier");
            page.Row(Button("Single player", () => app.Open(Platform.Offline).Peer.Lobby.CreateAsync()));
            if (app.Profile.GetReplays().FirstOrDefault() is string replay)
            {
                page.Row(app.Button("Watch your last match", () => app.Watch(replay)));
            }

            bool isSteam = platform == Platform.SteamGuest;
            page.Title(isSteam ? "On Steam" : "On your network");
            if (hasSteam)
            {
                page.Row(app.Button(isSteam ? "Play without Steam" : "Play on Steam", SwitchPlatform));
            }
            if (!isSteam)
            {
                page.Row(Widget.Label("Your name"), Widget.Field(name ??= app.Profile.Name, 24, text => name = text));
            }
            if (app.Profile.GetInvite(platform) is string invite)
            {
                page.Row(Button("Rejoin your last match", () => Lobby.JoinAsync(invite, password)));
            }
            page.Row(Widget.Label("Password, if any"), Widget.Field(password, 32, text => password = text));
            page.Row(
                Button("Host", () => Host(Visibility.Public)),
                Button("Host unlisted", () => Host(Visibility.Private)));
            page.Row(Widget.Label("Room code or invite"), Widget.Field(target, 200, text => target = text));
            page.Row(Button("Join", () => Lobby.JoinAsync(target, password)), Button("Search", Search));
            page.Text(searchStatus);
            foreach (Listing listing in listings)
            {
                page.Row(Button(
                    $"{listing.RoomName} ({listing.MemberCount} of {listing.MaxMembers})",
                    () => Lobby.JoinAsync(listing.LobbyId, password)));
            }
        }

        private Widget Button(string text, Func<Task> start) => app.Button(text, () =>
        {
            // A peer's name is fixed when it is made.
            if (name?.Trim() is { Length: > 0 } typed && typed != app.Profile.Name)
            {
                app.Profile.Name = typed;
                app.Dispose();
            }
            app.Begin(start);
        });

        private void SwitchPlatform()
        {
            platform = platform == Platform.Direct ? Platform.SteamGuest : Platform.Direct;
            (listings, searchStatus) = (Array.Empty<Listing>(), "");
        }

        private Task Host(Visibility visibility) =>
            Lobby.CreateAsync(new LobbyOptions { Visibility = visibility, Password = password, LateJoin = true });

        private async Task Search()
        {
            searchStatus = "Searching...";
            try
            {
                listings = await Lobby.SearchAsync(includePlaying: true);
            }
            finally
            {
                searchStatus = listings.Length == 0 ? "No lobby was found." : "";
            }
        }
    }
}
