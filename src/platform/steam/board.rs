//! What we keep in a Steam lobby's data: the advert, and a mark that the lobby is ours.

use super::api::Steam;
use super::target;
use crate::codes::Visibility;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Advert, Listing, LobbyData, keys};

/// The most of a stranger's lobby data that we hold.
const MAX_DATA_BYTES: usize = 16 << 10;

/// What Steam does not tell outsiders, or knows otherwise: its owner need not be our host, and
/// those in its lobby need not have been admitted.
pub struct Mark {
    pub host: MemberId,
    pub members: u32,
    pub max_members: u32,
    pub visibility: Visibility,
}

impl Mark {
    /// `None` for a lobby that is not ours, or whose host has withdrawn it.
    pub fn read(steam: &Steam, lobby: LobbyId) -> Option<Self> {
        let text = steam.lobby_value(lobby, keys::MARK);
        let mut words = text.split(' ');
        let host = MemberId(words.next()?.parse().ok().filter(|&host| host != 0)?);
        let mut number = || words.next()?.parse().ok();
        Some(Self {
            host,
            members: number()?,
            max_members: number()?,
            visibility: Visibility::from_repr(number()?)?,
        })
    }
}

/// Whether Steam has shown us none of a lobby's data, so that nothing can be said of it yet.
pub fn is_blank(steam: &Steam, lobby: LobbyId) -> bool {
    steam.lobby_data(lobby).next().is_none()
}

pub fn listing(steam: &Steam, lobby: LobbyId) -> Option<(Visibility, Listing)> {
    let Mark { host, members, max_members, visibility } = Mark::read(steam, lobby)?;
    let mut bytes = 0;
    let fitting = steam.lobby_data(lobby).take_while(|(key, value)| {
        bytes += key.len() + value.len();
        bytes <= MAX_DATA_BYTES
    });
    // Steam ignores the case of a key, and need not keep it.
    let mut data: LobbyData = fitting
        .map(|(key, value)| (keys::reserved(&key).map_or(key, String::from), value))
        .collect();
    data.remove(keys::MARK);
    Some((visibility, Listing { lobby, host, members, max_members, data }))
}

/// A host's advert, and how much of it Steam has.
pub struct Board {
    advert: Advert,
    published: LobbyData,
    published_visibility: Option<Visibility>,
    is_current: bool,
}

impl Board {
    /// A lobby is made private, so that no search finds it before it has its data.
    pub const FIRST_VISIBILITY: Visibility = Visibility::Private;

    pub fn new(advert: Advert) -> Self {
        Self {
            advert,
            published: LobbyData::new(),
            published_visibility: Some(Self::FIRST_VISIBILITY),
            is_current: false,
        }
    }

    pub fn advertise(&mut self, advert: Advert) {
        (self.advert, self.is_current) = (advert, false);
    }

    /// Starts over, for a new lobby.
    pub fn clear(&mut self) {
        *self = Self::new(self.advert.clone());
    }

    /// Someone else has owned the lobby, and may have changed anything, or left keys of its own.
    pub fn distrust(&mut self, steam: &Steam, lobby: LobbyId) {
        let keys =
            steam.lobby_data(lobby).map(|(key, _)| keys::reserved(&key).map_or(key, String::from));
        self.published = keys.map(|key| (key, String::new())).collect();
        (self.published_visibility, self.is_current) = (None, false);
    }

    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// Writes what has changed. We must own the lobby.
    pub fn publish(&mut self, steam: &Steam, lobby: LobbyId, host: MemberId) {
        let Advert { visibility, members, max_members, ref data } = self.advert;
        let mut wanted = data.clone();
        wanted.insert(keys::ROOM_CODE.into(), target::room_code(lobby));
        wanted.insert(
            keys::MARK.into(),
            format!("{host} {members} {max_members} {}", visibility as u32),
        );

        self.published
            .retain(|key, _| wanted.contains_key(key) || !steam.set_lobby_value(lobby, key, ""));
        for (key, value) in &wanted {
            if self.published.get(key) != Some(value) && steam.set_lobby_value(lobby, key, value) {
                self.published.insert(key.clone(), value.clone());
            }
        }
        if self.published_visibility != Some(visibility) && steam.set_visibility(lobby, visibility)
        {
            self.published_visibility = Some(visibility);
        }
        self.is_current = self.published == wanted && self.published_visibility == Some(visibility);
    }

    /// Steam keeps a lobby until its last member goes. This stops anyone from finding ours
    /// meanwhile.
    pub fn withdraw(mut self, steam: &Steam, lobby: LobbyId, host: MemberId) {
        self.advert.visibility = Visibility::Private;
        self.publish(steam, lobby, host);
        steam.set_lobby_value(lobby, keys::MARK, "");
    }
}
