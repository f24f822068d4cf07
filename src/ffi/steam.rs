//! What only Steam has: callbacks, friends, avatars and invites.

use std::ffi::{c_char, c_void};

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{AvatarSize, FriendStatus, Status};
use crate::error::{Result, error};
use crate::ids::MemberId;
use crate::link::Friend;
use crate::peer::Peer;

/// One of the player's friends.
#[repr(C)]
pub struct InstepFriendInfo {
    pub struct_size: u32,
    pub status: FriendStatus,
    /// Its member id, in any lobby.
    pub member: u64,
    /// The lobby of this game that it is in, if friends may see that; or 0.
    pub lobby: u64,
    /// 1 if it is running this game.
    pub is_in_game: u32,
    pub reserved: u32,
}

/// Steam guest: hands over one of Steam's callbacks, as its id and its struct's bytes. The next
/// update acts on it. Forward them all, or at least 101, 103, 117, 304, 333, 334, 337, 504, 505,
/// 506, 510, 512, 513, 704, 1221 and 1251. Other ids, and the game's own lobbies and connections,
/// are ignored. A length that is not the struct's is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_steam_callback(
    peer: InstepPeer,
    id: i32,
    data: *const c_void,
    data_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.forward_callback(id, args::bytes("data", data, data_len)?))
}

/// Steam: asks for the player's friends. FRIENDS_CHANGED follows, and comes again whenever one of
/// them changes. This call and the next ones that ask Steam for something are carried out in the
/// next update, and are busy while 256 wait for it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_friends_watch(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.watch_friends())
}

/// Reads one of the friends, counted from 0. The list changes only during an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_friend_info(
    peer: InstepPeer,
    index: u32,
    info: *mut InstepFriendInfo,
) -> Status {
    with_peer(peer, |peer| {
        let (info, friend) = (Out::sized("info", info)?, friend(peer, index)?);
        info.set(InstepFriendInfo {
            struct_size: 0,
            status: friend.status,
            member: friend.id.0,
            lobby: friend.lobby.map_or(0, |lobby| lobby.0),
            is_in_game: friend.is_in_game.into(),
            reserved: 0,
        });
        Ok(())
    })
}

/// Reads the name of one of the friends, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_friend_name(
    peer: InstepPeer,
    index: u32,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::new(buffer, capacity, len)?.set(friend(peer, index)?.name.as_bytes())
    })
}

/// Steam: asks for any user's avatar. `size` is an `InstepAvatarSize`. One AVATAR event follows,
/// within 10 s, with at most 256 KiB.
#[unsafe(no_mangle)]
pub extern "C" fn instep_avatar_fetch(peer: InstepPeer, member: u64, size: u32) -> Status {
    with_peer(peer, |peer| {
        peer.fetch_avatar(MemberId(member), args::variant("size", size, AvatarSize::from_repr)?)
    })
}

/// Steam: invites a friend to our lobby, through Steam's chat. If the friend accepts, its game gets
/// JOIN_REQUESTED, also when Steam has to start it first.
#[unsafe(no_mangle)]
pub extern "C" fn instep_invite_friend(peer: InstepPeer, member: u64) -> Status {
    with_peer(peer, |peer| peer.invite_friend(MemberId(member)))
}

/// Steam: opens the overlay, for the player to pick friends to invite to our lobby.
#[unsafe(no_mangle)]
pub extern "C" fn instep_invite_open_overlay(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.open_invite_overlay())
}

/// Steam: invites any user who is running this game, friend or not. Its game gets INVITED if it has
/// set `steam_game_invites`, at most once in 20 s from one sender. Nothing says whether it did.
#[unsafe(no_mangle)]
pub extern "C" fn instep_invite_in_game(peer: InstepPeer, member: u64) -> Status {
    with_peer(peer, |peer| peer.invite_in_game(MemberId(member)))
}

fn friend(peer: &Peer, index: u32) -> Result<&Friend> {
    let friends = peer.friends();
    friends.get(index as usize).ok_or_else(|| {
        error!(NotFound, "there is no friend {index}; the list has {}", friends.len())
    })
}
