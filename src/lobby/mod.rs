//! The lobby: who is in it and what they have agreed, as every member sees it.

pub(crate) mod admission;
pub(crate) mod data;

use std::collections::VecDeque;

use bytes::Bytes;

use crate::codec::Malformed;
use crate::codes::{MemberState, Reason, Visibility};
use crate::config::GAME_STATE_MENU;
use crate::config::MAX_MEMBERS;
use crate::event::{Event, Events};
use crate::ids::{MemberId, Version};
use crate::link::{Advert, Ending, Entrance, LobbyData};
use crate::wire::{Change, Health, Welcome};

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
}

impl Default for LobbyOptions {
    fn default() -> Self {
        let (visibility, room_name, password) = Default::default();
        Self { visibility, max_members: 10, room_name, password }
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
    /// The latest to go, newest first.
    gone: VecDeque<Member>,
}

/// Someone in the lobby.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Member {
    /// Who it is.
    pub id: MemberId,
    /// What it calls itself. Show it as plain text.
    pub name: String,
    /// Its latest choice that the host accepted.
    pub choice: Bytes,
    /// How it is doing.
    pub health: Health,
    /// False for one who is out of the lobby.
    pub is_present: bool,
}

impl Lobby {
    /// Builds the lobby that `welcome` describes. What happened before we came is no event.
    pub(crate) fn new(host: MemberId, welcome: Welcome) -> Result<Self, Malformed> {
        let Welcome { entrance, visibility, max_members, changes } = welcome;
        let (members, settings, data, is_playing, gone) = Default::default();
        let mut lobby = Self {
            entrance,
            host,
            visibility,
            max_members,
            members,
            settings,
            data,
            is_playing,
            gone,
        };
        let mut unheard = Events::default();
        changes.into_iter().try_for_each(|change| lobby.apply(change, &mut unheard))?;
        Ok(lobby)
    }

    pub(crate) fn welcome(&self) -> Welcome {
        let members = self.present().flat_map(|Member { id, name, choice, .. }| {
            [Change::Joined(*id, name.clone()), Change::Choice(*id, choice.clone())]
        });
        let rest = [
            Change::Health(self.present().map(|member| (member.id, member.health)).collect()),
            Change::Settings(self.settings.clone()),
            Change::Data(self.data.clone()),
            Change::Playing(self.is_playing),
        ];
        Welcome {
            entrance: self.entrance.clone(),
            visibility: self.visibility,
            max_members: self.max_members,
            changes: members.chain(rest).collect(),
        }
    }

    pub(crate) fn advert(&self) -> Advert {
        Advert {
            visibility: self.visibility,
            members: self.present().count() as u32,
            max_members: self.max_members,
            data: self.data.clone(),
        }
    }

    /// A listed member, or one of the last 64 to go: an id from a list or an event can be looked up
    /// even if its owner has left since.
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().chain(&self.gone).find(|member| member.id == id)
    }

    /// Those who are in the lobby now.
    pub fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_present)
    }

    pub(crate) fn is_present(&self, id: MemberId) -> bool {
        self.member(id).is_some_and(|member| member.is_present)
    }

    fn present_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == id && member.is_present)
    }

    pub(crate) fn apply(&mut self, change: Change, events: &mut Events) -> Result<(), Malformed> {
        match change {
            Change::Joined(id, name) => self.add(id, name, events)?,
            Change::Left(id, ending) => self.remove(id, ending, events),
            Change::Choice(id, choice) => {
                if let Some(member) = self.present_mut(id) {
                    member.choice = choice;
                    events.push(Event::ChoiceChanged(id));
                }
            }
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
            Change::Playing(is_playing) => {
                self.is_playing = is_playing;
                self.unlist_absent();
            }
        }
        Ok(())
    }

    fn add(&mut self, id: MemberId, name: String, events: &mut Events) -> Result<(), Malformed> {
        let is_listed = self.members.iter().any(|member| member.id == id);
        if is_listed || self.members.len() >= MAX_MEMBERS as usize {
            return Err(Malformed(format!("member {id} joined twice, or joined a full lobby")));
        }
        let health = Health {
            state: MemberState::Ok,
            ping_ms: 0,
            game_state: GAME_STATE_MENU,
            applied: Version(0),
        };
        self.members.push(Member { id, name, choice: Bytes::new(), health, is_present: true });
        events.push(Event::MemberJoined(id));
        Ok(())
    }

    fn remove(&mut self, id: MemberId, ending: Ending, events: &mut Events) {
        let state = match ending.reason {
            Reason::Left | Reason::Kicked => MemberState::Left,
            _ => MemberState::Disconnected,
        };
        if self.is_playing {
            self.update_health(id, events, |health| health.state = state);
        }
        if let Some(member) = self.present_mut(id) {
            (member.is_present, member.health.state) = (false, state);
            events.push(Event::MemberLeft(id, ending));
        }
        if !self.is_playing {
            self.unlist_absent();
        }
    }

    fn unlist_absent(&mut self) {
        for member in self.members.extract_if(.., |member| !member.is_present) {
            self.gone.push_front(member);
        }
        self.gone.truncate(MAX_MEMBERS as usize);
    }

    pub(crate) fn update_health(
        &mut self,
        id: MemberId,
        events: &mut Events,
        update: impl FnOnce(&mut Health),
    ) {
        let Some(Member { health, .. }) = self.present_mut(id) else { return };
        let before = health.state;
        update(health);
        if health.state != before {
            events.push(Event::MemberStateChanged(id, health.state));
        }
    }
}
