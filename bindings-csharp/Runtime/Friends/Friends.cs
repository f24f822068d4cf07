#nullable enable
using System.Collections.Generic;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>Steam's friends, avatars and invites. What is asked here is carried out in the next update.</summary>
    public sealed unsafe class Friends
    {
        private readonly Peer peer;

        internal Friends(Peer peer) => this.peer = peer;

        /// <summary>
        /// Asks for the list. <see cref="PeerEvents.FriendsChanged"/> follows, and again on each change.
        /// </summary>
        public void Watch() => Check(instep_friends_watch(peer.Handle));

        /// <summary>Reads the latest list, which is empty until <see cref="Watch"/> has been answered.</summary>
        public Friend[] GetAll()
        {
            var friends = new List<Friend>();
            var info = new InstepFriendInfo { struct_size = (uint)sizeof(InstepFriendInfo) };
            for (uint index = 0; CheckUnless(Status.NotFound, instep_friend_info(peer.Handle, index, &info)); index++)
            {
                string? name = ReadText((to, capacity, length) =>
                    instep_friend_name(peer.Handle, index, (byte*)to, capacity, length));
                friends.Add(new Friend(info, name ?? ""));
            }
            return friends.ToArray();
        }

        /// <summary>
        /// Asks for any user's picture. One <see cref="PeerEvents.Avatar"/> follows, within 10 s. Returns false while
        /// 256 requests wait for the next update.
        /// </summary>
        public bool TryFetchAvatar(ulong user, AvatarSize size) =>
            CheckUnless(Status.Busy, instep_avatar_fetch(peer.Handle, user, (uint)size));

        /// <summary>Invites a friend to our lobby, through Steam's chat.</summary>
        public void Invite(ulong friend) => Check(instep_invite_friend(peer.Handle, friend));

        /// <summary>Opens the overlay, for the player to pick friends to invite to our lobby.</summary>
        public void OpenOverlay() => Check(instep_invite_open_overlay(peer.Handle));

        /// <summary>
        /// Invites any user who is running this game with <see cref="PeerConfig.SteamGameInvites"/>, friend or not.
        /// Nothing says whether it arrived.
        /// </summary>
        public void InviteInGame(ulong user) => Check(instep_invite_in_game(peer.Handle, user));
    }
}
