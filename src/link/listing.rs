//! A lobby as outsiders see it, and how a search picks among them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Advert, Entrance};
use crate::codes::Visibility;
use crate::ids::{LobbyId, MemberId};
use crate::typed;

/// Public text that a host attaches to its lobby.
pub type LobbyData = BTreeMap<String, String>;

/// The keys of [`LobbyData`] that the library writes. Any that starts with `instep.` is its too.
pub mod keys {
    /// The game's name.
    pub const GAME: &str = "Game";
    /// The host's name.
    pub const OWNER: &str = "Owner";
    /// The game's version.
    pub const VERSION: &str = "Version";
    /// The lobby's name.
    pub const ROOM_NAME: &str = "RoomName";
    /// The lobby's room code.
    pub const ROOM_CODE: &str = "RoomCode";
    /// `0` between matches, `1` during one.
    pub const GAME_STATE: &str = "GameState";
    /// `true` once the host has disbanded the lobby.
    pub const DISBANDED: &str = "disbanded";
    /// The queue that fills the lobby between matches: the size of its rooms, a dash, and a hash of
    /// all that their players must share.
    #[doc(hidden)]
    pub const QUEUE: &str = "instep.queue";
    /// For a platform's own use. No game sees it.
    pub(crate) const MARK: &str = "instep";

    /// The size of the rooms that a value of [`QUEUE`] stands for.
    #[doc(hidden)]
    pub fn queue_size(name: &str) -> Option<u32> {
        name.split_once('-')?.0.parse().ok()
    }

    /// The library's own spelling of `key`, if it is one of these in any letter case.
    pub(crate) fn reserved(key: &str) -> Option<&'static str> {
        let all = [GAME, OWNER, VERSION, ROOM_NAME, ROOM_CODE, GAME_STATE, DISBANDED, QUEUE, MARK];
        all.into_iter().find(|reserved| reserved.eq_ignore_ascii_case(key))
    }
}

/// One result of a search. Its text comes from a stranger.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// The lobby, for joining.
    pub lobby: LobbyId,
    /// Its host.
    pub host: MemberId,
    /// How many are in it.
    pub members: u32,
    /// How many fit.
    pub max_members: u32,
    /// The library's keys and the game's.
    pub data: LobbyData,
}

impl Listing {
    /// What a platform shows for `advert`.
    #[doc(hidden)]
    pub fn new(entrance: &Entrance, host: MemberId, advert: &Advert) -> Self {
        let mut data = advert.data.clone();
        data.insert(keys::ROOM_CODE.into(), entrance.room_code.clone());
        let Advert { members, max_members, .. } = *advert;
        Self { lobby: entrance.lobby, host, members, max_members, data }
    }

    /// The value of a key, or nothing if it is not set.
    pub fn text(&self, key: &str) -> &str {
        self.data.get(key).map_or("", String::as_str)
    }

    /// Whether a match is running.
    pub fn is_playing(&self) -> bool {
        self.text(keys::GAME_STATE) == "1"
    }
}

/// What a search looks for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Only this game's lobbies are listed, in any of its versions.
    pub game: String,
    /// Part of a room's name, or its whole code, in any letter case. Empty matches all.
    pub text: String,
    /// Whether to list lobbies whose match is running.
    pub include_playing: bool,
}

impl Query {
    /// Whether the search lists this lobby.
    pub fn matches(&self, visibility: Visibility, listing: &Listing) -> bool {
        let text = typed::trim(&self.text).to_lowercase();
        visibility == Visibility::Public
            && listing.text(keys::GAME) == self.game
            && listing.text(keys::DISBANDED).is_empty()
            && (self.include_playing || !listing.is_playing())
            && (listing.text(keys::ROOM_NAME).to_lowercase().contains(&text)
                || listing.text(keys::ROOM_CODE).eq_ignore_ascii_case(&text)
                || super::RoomCode::parse(&text)
                    .is_ok_and(|code| code.to_string() == listing.text(keys::ROOM_CODE)))
    }
}
