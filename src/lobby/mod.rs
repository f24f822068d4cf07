//! The lobby: who is in it and what they have agreed, as every member sees it.

pub(crate) mod admission;
pub(crate) mod data;
mod members;

use std::collections::VecDeque;

use bytes::Bytes;

pub use self::members::Member;
use crate::codec::Malformed;
use crate::codes::Visibility;
use crate::config::MAX_MEMBERS;
use crate::event::{Event, Events};
use crate::ids::{Epoch, Lineage, LobbyId, MatchId, MemberId, RequestId};
use crate::link::{Advert, Contact, Ending, Entrance, LobbyData};
use crate::wire::{Admission, Change, Footing, Welcome};

/// How to open a lobby.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LobbyOptions {
    /// Who can find it.
    pub visibility: Visibility,
    /// How many fit, the host and spectators included.
    pub max_members: u32,
    /// What searches show. Empty means the host's name.
    pub room_name: String,
    /// Empty means none. Spaces around it do not count; letter case does.
    pub password: String,
    /// Whether strangers may join a running match, as spectators. Those who hold a seat always may.
    pub late_join: bool,
}

impl Default for LobbyOptions {
    fn default() -> Self {
        let (visibility, room_name, password) = Default::default();
        Self { visibility, max_members: 10, room_name, password, late_join: false }
    }
}

/// One peer's copy of the lobby. Only the host changes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lobby {
    /// The ways in.
    pub entrance: Entrance,
    /// Its host.
    pub host: MemberId,
    /// Who can find it.
    pub visibility: Visibility,
    /// How many fit.
    pub max_members: u32,
    /// In the order of joining. Those who drop out during a match are listed until it ends.
    pub members: Vec<Member>,
    /// The host's settings for the next match, in the game's own bytes.
    pub settings: Bytes,
    /// What searches show.
    pub data: LobbyData,
    /// Whether a match is running.
    pub is_playing: bool,
    /// The latest match.
    #[doc(hidden)]
    pub match_id: MatchId,
    pub(crate) terms: Admission,
    #[doc(hidden)]
    pub lineage: Lineage,
    /// The number of the host's epoch.
    epoch_number: u32,
    /// The latest to go, newest first.
    gone: VecDeque<Member>,
}

impl Lobby {
    /// Builds the lobby that `welcome` describes. What happened before we came is no event.
    pub(crate) fn new(welcome: Welcome, sender: MemberId) -> Result<Self, Malformed> {
        if welcome.epoch.host != sender {
            return Err(Malformed("the welcome is from one who is not its host".into()));
        }
        let Welcome { entrance, visibility, terms, lineage, epoch, changes, .. } = welcome;
        let (members, settings, data, is_playing, match_id, gone) = Default::default();
        let mut lobby = Self {
            entrance,
            host: epoch.host,
            visibility,
            max_members: terms.max_members,
            members,
            settings,
            data,
            is_playing,
            match_id,
            terms,
            lineage,
            epoch_number: epoch.number,
            gone,
        };
        let mut unheard = Events::default();
        changes.into_iter().try_for_each(|change| lobby.apply(change, &mut unheard))?;
        Ok(lobby)
    }

    /// What a replay tells of its lobby, for a game that looks up names or the settings.
    pub(crate) fn of_replay(
        epoch: Epoch,
        names: impl Iterator<Item = (MemberId, String)>,
        settings: Bytes,
    ) -> Self {
        let (room_code, invite, late_join, password_key, bans) = Default::default();
        let joined = names.take(MAX_MEMBERS as usize);
        let joined = joined.map(|(id, name)| Change::Joined(id, name, Contact::default()));
        let rest = [Change::Settings(settings), Change::Playing(MatchId::default(), true)];
        let welcome = Welcome {
            entrance: Entrance { lobby: LobbyId(0), room_code, invite },
            visibility: Visibility::Private,
            terms: Admission { max_members: MAX_MEMBERS, late_join, password_key, bans },
            lineage: Lineage(0),
            epoch,
            changes: joined.chain(rest).collect(),
            footing: Footing::Outside,
            last_request: RequestId(0),
        };
        Self::new(welcome, epoch.host).expect("no member comes twice, and all fit")
    }

    pub(crate) fn welcome(&self, footing: Footing, last_request: RequestId) -> Welcome {
        let playing = Change::Playing(self.match_id, self.is_playing);
        let rest = [Change::Settings(self.settings.clone()), Change::Data(self.data.clone())];
        Welcome {
            entrance: self.entrance.clone(),
            visibility: self.visibility,
            terms: self.terms.clone(),
            lineage: self.lineage,
            epoch: self.epoch(),
            changes: [playing].into_iter().chain(self.member_changes()).chain(rest).collect(),
            footing,
            last_request,
        }
    }

    /// Takes on the lobby that we have come back to, and tells the game what it missed. `loss` is
    /// how we lost our host.
    pub(crate) fn catch_up(&mut self, newer: Self, loss: &Ending, events: &mut Events) {
        let older = std::mem::replace(self, newer);
        if self.settings != older.settings {
            events.push(Event::SettingsChanged);
        }
        if self.data != older.data || self.entrance != older.entrance {
            events.push(Event::DataChanged);
        }
        self.catch_up_with_members(older, loss, events);
    }

    pub(crate) fn advert(&self) -> Advert {
        Advert {
            visibility: self.visibility,
            members: self.present().count() as u32,
            max_members: self.max_members,
            data: self.data.clone(),
        }
    }

    #[doc(hidden)]
    pub fn epoch(&self) -> Epoch {
        Epoch { number: self.epoch_number, host: self.host }
    }

    pub(crate) fn set_epoch(&mut self, epoch: Epoch) {
        (self.epoch_number, self.host) = (epoch.number, epoch.host);
    }

    pub(crate) fn is_banned(&self, id: MemberId) -> bool {
        self.terms.bans.contains(id)
    }

    pub(crate) fn apply(&mut self, change: Change, events: &mut Events) -> Result<(), Malformed> {
        match change {
            Change::Joined(id, name, contact) => self.add(id, name, contact, events)?,
            Change::Left(id, ending) => self.remove(id, ending, events),
            Change::Choice(id, choice) => self.set_choice(id, choice, events),
            Change::Settings(settings) => {
                self.settings = settings;
                events.push(Event::SettingsChanged);
            }
            Change::Data(data) => {
                self.data = data;
                events.push(Event::DataChanged);
            }
            Change::Health(all) => {
                for (id, health) in all {
                    self.update_health(id, events, |old| *old = health);
                }
            }
            Change::Moved(entrance) => self.entrance = entrance,
            Change::Playing(match_id, is_playing) => {
                (self.match_id, self.is_playing) = (match_id, is_playing);
                self.unlist_absent();
            }
            Change::Awaited(id, name) => self.add_absent(id, name),
            Change::Banned(id) => self.terms.bans.add(id),
            Change::Outbid(number) => self.epoch_number = number,
        }
        Ok(())
    }
}
