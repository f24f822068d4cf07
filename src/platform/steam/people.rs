//! Friends and avatars, and what friends see of us.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;
use std::time::Duration;

use super::api::{Persona, Steam};
use super::board::Mark;
use super::target;
use crate::codes::{AvatarSize, Visibility};
use crate::ids::{LobbyId, MemberId};
use crate::link::{Avatar, Friend, Notice, SocialNews, keys};
use crate::time::Time;

/// Steam reports each change of each friend, and they come in bursts.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
const AVATAR_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_AVATARS: usize = 1024;
/// The keys of rich presence that we set. The game's others are left alone.
const PRESENCE_KEYS: [&str; 4] =
    ["status", "connect", "steam_player_group", "steam_player_group_size"];

#[derive(Default)]
pub struct People {
    /// The list as the peer has it. `None` has it sent even if nothing changed.
    friends: Option<Vec<Friend>>,
    /// From when the list may be read again. `None` until the game first asks for it.
    refresh_at: Option<Time>,
    are_friends_stale: bool,
    /// Friends who have changed, while the list as a whole has not.
    changed: BTreeSet<MemberId>,
    /// Each with the time to give up.
    avatars: Vec<(MemberId, AvatarSize, Time)>,
    are_avatars_stale: bool,
    presence: BTreeMap<&'static str, String>,
    /// The lobby that the presence describes, if it is up to date.
    shown: Option<Option<LobbyId>>,
}

impl People {
    pub fn watch_friends(&mut self, now: Time) {
        (self.friends, self.refresh_at, self.are_friends_stale) = (None, Some(now), true);
    }

    pub fn fetch_avatar(&mut self, now: Time, user: MemberId, size: AvatarSize) {
        let patience =
            if self.avatars.len() < MAX_AVATARS { AVATAR_TIMEOUT } else { Duration::ZERO };
        self.avatars.push((user, size, now + patience));
        self.are_avatars_stale = true;
    }

    pub fn handle_persona(&mut self, persona: Persona) {
        self.are_avatars_stale = true;
        match persona {
            Persona::Of(user) if self.friends.iter().flatten().any(|one| one.id == user) => {
                self.changed.insert(user);
            }
            Persona::Friendships => self.are_friends_stale = true,
            Persona::Of(_) | Persona::Image => {}
        }
    }

    pub fn handle_lobby_data(&mut self) {
        self.shown = None;
    }

    pub fn update(&mut self, steam: &Steam, now: Time, notices: &mut VecDeque<Notice>) {
        let has_changes = self.are_friends_stale || !self.changed.is_empty();
        if has_changes && self.refresh_at.is_some_and(|due| now >= due) {
            self.refresh_at = Some(now + REFRESH_INTERVAL);
            let (is_stale, changed) =
                (mem::take(&mut self.are_friends_stale), mem::take(&mut self.changed));
            let friends = match self.friends.clone().filter(|_| !is_stale) {
                None => steam.friends(),
                Some(mut friends) => {
                    for friend in friends.iter_mut().filter(|one| changed.contains(&one.id)) {
                        *friend = steam.friend(friend.id, steam.app_id());
                    }
                    friends
                }
            };
            if self.friends.as_ref() != Some(&friends) {
                notices.push_back(Notice::Social(SocialNews::Friends(
                    self.friends.insert(friends).clone(),
                )));
            }
        }

        let is_stale = mem::take(&mut self.are_avatars_stale);
        self.avatars.retain(|&(member, size, deadline)| {
            let avatar = is_stale.then(|| steam.avatar(member, size)).flatten();
            let Some(avatar) = avatar.or_else(|| (now >= deadline).then(Avatar::default)) else {
                return true;
            };
            notices.push_back(Notice::Social(SocialNews::Avatar(member, avatar)));
            false
        });
    }

    /// Shows friends the lobby that we are in, or that we are in none.
    pub fn show(&mut self, steam: &Steam, lobby: Option<LobbyId>) {
        if self.shown.replace(lobby) == Some(lobby) {
            return;
        }
        let mark = lobby.and_then(|lobby| Some((lobby, Mark::read(steam, lobby)?)));
        let values = match mark {
            None => Default::default(),
            // Its id is all that it takes to join a private lobby.
            Some((_, Mark { visibility: Visibility::Private, .. })) => {
                ["In a private lobby", "", "", ""].map(String::from)
            }
            Some((lobby, Mark { members, .. })) => [
                steam.lobby_value(lobby, keys::ROOM_NAME),
                target::connect_string(lobby),
                lobby.to_string(),
                members.to_string(),
            ],
        };
        for (key, value) in PRESENCE_KEYS.into_iter().zip(values) {
            let shown = self.presence.entry(key).or_default();
            if *shown != value {
                steam.set_presence(key, &value);
                *shown = value;
            }
        }
    }
}
