//! What users know of each other: names, avatars and presence.

use std::collections::BTreeSet;

use super::clients::Client;
use super::lobbies::{FRIENDS_ONLY, PUBLIC};
use super::{ClientId, World};
use crate::layout::Callback;

// `EPersonaChange`.
pub const NAME: i32 = 0x1;
pub const STATUS: i32 = 0x2;
pub const GAME_PLAYED: i32 = 0x10;
pub const AVATAR: i32 = 0x40;
pub const RELATIONSHIP: i32 = 0x200;
/// `k_EFriendFlagImmediate`.
const REGULAR_FRIENDS: i32 = 0x4;

const MAX_PRESENCE_KEYS: usize = 30;
const MAX_PRESENCE_KEY_BYTES: usize = 64;
const MAX_PRESENCE_VALUE_BYTES: usize = 256;

/// In pixels a side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AvatarSize {
    Small = 32,
    Medium = 64,
    Large = 184,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image {
    pub side: u32,
    colour: [u8; 4],
}

impl Image {
    pub fn pixels(self) -> Vec<u8> {
        self.colour.repeat(self.side.pow(2) as usize)
    }
}

/// What a client has fetched, beyond the names and small avatars of its friends.
#[derive(Default)]
pub struct Downloads {
    pub names: BTreeSet<u64>,
    avatars: BTreeSet<u64>,
    large_avatars: BTreeSet<u64>,
}

impl World {
    pub fn befriend(&mut self, a: u64, b: u64) {
        for (user, friend) in [(a, b), (b, a)] {
            if !self.user(user).friends.contains(&friend) {
                self.user_mut(user).friends.push(friend);
                self.post_to_user(user, &Callback::Persona { user: friend, changes: RELATIONSHIP });
            }
        }
    }

    pub fn set_persona(&mut self, id: u64, name: &str, state: i32) {
        let user = self.user_mut(id);
        let changes =
            (NAME * i32::from(user.name != name)) | (STATUS * i32::from(user.state != state));
        (user.name, user.state) = (name.into(), state);
        self.announce(id, changes);
    }

    pub fn set_avatar(&mut self, user: u64, colour: Option<[u8; 4]>) {
        self.user_mut(user).avatar = colour;
        for client in self.clients.values_mut() {
            client.downloads.large_avatars.remove(&user);
        }
        self.announce(user, AVATAR);
    }

    fn announce(&mut self, user: u64, changes: i32) {
        for client in self.clients_where(|client| self.knows_name(client, user)) {
            self.post(client, Callback::Persona { user, changes });
        }
    }

    /// Tells a user's friends that its game, or its lobby there, is another now.
    pub(super) fn announce_game(&mut self, user: u64) {
        for friend in self.user(user).friends.clone() {
            self.post_to_user(friend, &Callback::Persona { user, changes: GAME_PLAYED });
        }
    }

    pub(super) fn is_self_or_friend(&self, me: u64, user: u64) -> bool {
        me == user || self.user(me).friends.contains(&user)
    }

    fn knows_name(&self, client: &Client, user: u64) -> bool {
        self.is_self_or_friend(client.user, user) || client.downloads.names.contains(&user)
    }

    fn knows_avatar(&self, client: &Client, user: u64) -> bool {
        self.is_self_or_friend(client.user, user) || client.downloads.avatars.contains(&user)
    }

    pub fn friends(&self, client: ClientId, flags: i32) -> &[u64] {
        if flags & REGULAR_FRIENDS == 0 { &[] } else { &self.user(self.user_of(client)).friends }
    }

    /// A name and an `EPersonaState`, as far as the client knows them.
    pub fn persona(&self, client: ClientId, id: u64) -> (&str, i32) {
        match self.users.get(&id).filter(|_| self.knows_name(self.client(client), id)) {
            Some(user) => (&user.name, if self.is_online(id) { user.state } else { 0 }),
            None => ("[unknown]", 0),
        }
    }

    /// For a friend who is in the game, the lobby that friends can see it in, or zero.
    pub fn game_played(&self, client: ClientId, user: u64) -> Option<u64> {
        let visible = self.is_self_or_friend(self.user_of(client), user) && self.is_online(user);
        let lobby = self.lobbies.iter().rev().find(|(_, lobby)| {
            matches!(lobby.kind, FRIENDS_ONLY | PUBLIC) && lobby.members.contains(&user)
        });
        (visible && !self.clients_of(user).is_empty()).then(|| lobby.map_or(0, |(&id, _)| id))
    }

    /// Says whether there was anything to fetch.
    pub fn request_user(&mut self, id: ClientId, user: u64, name_only: bool) -> bool {
        let client = self.client(id);
        if self.knows_name(client, user) && (name_only || self.knows_avatar(client, user)) {
            return false;
        }
        self.later(id, move |world| {
            let downloads = &mut world.client_mut(id).downloads;
            let changes = (NAME * i32::from(downloads.names.insert(user)))
                | (AVATAR * i32::from(!name_only && downloads.avatars.insert(user)));
            if changes != 0 {
                world.deliver(id, Callback::Persona { user, changes });
            }
        });
        true
    }

    /// An image's handle, zero for none or not yet known, or -1 while a large one loads.
    pub fn avatar(&mut self, client: ClientId, user: u64, size: AvatarSize) -> i32 {
        if self.request_user(client, user, false) {
            return 0;
        }
        let Some(colour) = self.users.get(&user).and_then(|user| user.avatar) else { return 0 };
        let wanted = Image { side: size as u32, colour };
        let index = self.images.iter().position(|&image| image == wanted).unwrap_or_else(|| {
            self.images.push(wanted);
            self.images.len() - 1
        });
        let image = index as i32 + 1;
        if size != AvatarSize::Large || self.client(client).downloads.large_avatars.contains(&user)
        {
            return image;
        }
        self.later(client, move |world| {
            if world.client_mut(client).downloads.large_avatars.insert(user) {
                world.deliver(client, Callback::AvatarLoaded { user, image, side: size as i32 });
            }
        });
        -1
    }

    pub fn image(&self, handle: i32) -> Option<Image> {
        self.images.get(usize::try_from(handle).ok()?.checked_sub(1)?).copied()
    }

    pub fn set_rich_presence(&mut self, client: ClientId, key: &str, value: &str) -> bool {
        if !self.fits(client, "rich presence key", key, MAX_PRESENCE_KEY_BYTES)
            || !self.fits(client, "rich presence value", value, MAX_PRESENCE_VALUE_BYTES)
            || key.is_empty()
        {
            return false;
        }
        let presence = &mut self.user_mut(self.user_of(client)).rich_presence;
        presence.remove(key);
        if !value.is_empty() {
            if presence.len() == MAX_PRESENCE_KEYS {
                return false;
            }
            presence.insert(key.into(), value.into());
        }
        true
    }

    /// Checks a text's length. One that is too long is a violation.
    pub(super) fn fits(&mut self, client: ClientId, what: &str, text: &str, most: usize) -> bool {
        if text.len() > most {
            self.misuse(client, format_args!("a {what} has {} bytes, above {most}", text.len()));
        }
        text.len() <= most
    }
}
