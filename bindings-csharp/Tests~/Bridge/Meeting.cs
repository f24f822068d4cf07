using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Steamworks;

namespace Instep.Tests
{
    /// <summary>Four friends take turns to host, so that each also comes once by each way of joining.</summary>
    internal sealed class Meeting
    {
        private const int Players = 4;
        private const int BySearch = 1, ByFriendsInvite = 2, ByGameInvite = 3;

        private readonly Game game;
        private readonly Peer peer;
        private readonly ulong[] ids;
        private readonly string[] names;
        private readonly int me;
        private readonly List<TextLine> chat = new List<TextLine>();
        private Invitation accepted, offered;
        private Ending? ending;

        private Meeting(Game game, string[] args)
        {
            this.game = game;
            peer = game.Peer;
            ids = args.Take(Players).Select(id => ulong.Parse(id, CultureInfo.InvariantCulture)).ToArray();
            names = args.Skip(Players).ToArray();
            me = Array.IndexOf(ids, peer.Id);
            peer.Events.Chat += chat.Add;
            peer.Events.JoinRequested += invitation => accepted = invitation;
            peer.Events.Invited += invitation => offered = invitation;
            peer.Events.LobbyLeft += left => ending = left;
        }

        /// <summary>Takes everyone's SteamID, and then everyone's name.</summary>
        public static void Attend(string[] args)
        {
            using var game = new Game();
            SteamBridge.Attach(game.Peer);
            // On this line, xtask clicks on the invite in Steam's chat.
            using var invited = Callback<LobbyInvite_t>.Create(_ => Console.WriteLine("invited"));
            var meeting = new Meeting(game, args);
            Console.WriteLine("ready");
            Assert.Equal(Console.ReadLine(), "go");
            meeting.SeeFriends();
            for (int host = 0; host < Players; host++)
            {
                meeting.Meet(host);
            }
            Console.WriteLine("met");
        }

        private void SeeFriends()
        {
            Assert.Equal(SteamUser.GetSteamID().m_SteamID, peer.Id);
            Assert.Equal(SteamFriends.GetPersonaName(), names[me]);
            int next = (me + 1) % Players;
            SteamAvatar avatar = default;
            peer.Events.Avatar += arrived => avatar = arrived;
            peer.Friends.Watch();
            Assert.True(peer.Friends.TryFetchAvatar(ids[next], AvatarSize.Large), "there was no room to ask");
            game.Until("friends and an avatar", () => peer.Friends.GetAll().Length > 0 && avatar.User == ids[next]);

            IEnumerable<string> friends = peer.Friends.GetAll().OrderBy(it => it.Id).Select(it => it.Name);
            Assert.Equal(string.Join(", ", friends), string.Join(", ", names.Where(name => name != names[me])));
            Assert.Equal(avatar.Pixels.Length, 184 * 184 * 4);
            Assert.True(avatar.Pixels.ToArray().All(value => value == next + 1), "the avatar is someone else's");
        }

        private void Meet(int host)
        {
            chat.Clear();
            ending = null;
            if (host == me)
            {
                Host();
            }
            else
            {
                Visit(host);
            }
            game.Until("the end of the lobby", () => ending != null);
            Assert.Equal(ending!.Value.Reason, Reason.Disbanded);
        }

        private void Host()
        {
            var options = new LobbyOptions { Visibility = Visibility.Public, RoomName = names[me] };
            game.Finish(peer.Lobby.CreateAsync(options));
            peer.Friends.Invite(ids[(me + ByFriendsInvite) % Players]);
            peer.Friends.InviteInGame(ids[(me + ByGameInvite) % Players]);
            game.Until("three greetings", () => chat.Count == Players - 1);
            Assert.Equal(chat.Select(line => line.Sender.Id).Distinct().Count(), Players - 1);
            chat.ForEach(line => Assert.Equal(line.Text, $"你好 from {line.Sender.Name}"));
            peer.Lobby.Disband();
        }

        private void Visit(int host)
        {
            ulong lobby = ((me - host + Players) % Players) switch
            {
                BySearch => Search(host),
                ByFriendsInvite => AwaitInvitation(host, () => accepted),
                _ => AwaitInvitation(host, () => offered),
            };
            game.Finish(peer.Lobby.JoinAsync(lobby));
            Assert.Equal(peer.Lobby.Info.HostId, ids[host]);
            Assert.True(peer.Lobby.TrySendChat($"你好 from {names[me]}"), "the greeting was refused");
        }

        private ulong Search(int host)
        {
            Listing? found = null;
            Game.Until("a listing", () => found != null, () =>
                found = game.Finish(peer.Lobby.SearchAsync()).Result.FirstOrDefault(it => it.HostId == ids[host]));
            Assert.Equal(found!.RoomName, names[host]);
            return found.LobbyId;
        }

        private ulong AwaitInvitation(int host, Func<Invitation> latest)
        {
            game.Until("an invitation", () => latest().SenderId == ids[host]);
            return latest().LobbyId;
        }
    }
}
