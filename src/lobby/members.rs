//! Who is in a lobby, and who was.

use bytes::Bytes;

use super::Lobby;
use crate::codec::Malformed;
use crate::codes::{MemberState, Reason};
use crate::config::{GAME_STATE_MENU, MAX_MEMBERS};
use crate::event::{Event, Events};
use crate::ids::{MemberId, Version};
use crate::link::{Contact, Ending};
use crate::wire::{Change, Health};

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
    pub(crate) contact: Contact,
}

impl Member {
    fn new(id: MemberId, name: String, contact: Contact) -> Self {
        let (state, game_state) = (MemberState::Ok, GAME_STATE_MENU);
        let health = Health { state, ping_ms: 0, game_state, applied: Version(0), unwell_ms: 0 };
        Self { id, name, choice: Bytes::new(), health, is_present: true, contact }
    }
}

impl Lobby {
    /// A listed member, or one of the last 64 to go: an id from a list or an event can be looked up
    /// even if its owner has left since.
    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().chain(&self.gone).find(|member| member.id == id)
    }

    /// Those who are in the lobby now.
    pub fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_present)
    }

    /// Those who are in the lobby, and those who may not know that they are out of it.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = &Member> {
        let all = self.members.iter().chain(&self.gone);
        all.filter(|member| member.is_present || member.health.state != MemberState::Left)
    }

    pub(crate) fn is_present(&self, id: MemberId) -> bool {
        self.member(id).is_some_and(|member| member.is_present)
    }

    pub(crate) fn is_listed(&self, id: MemberId) -> bool {
        self.members.iter().any(|member| member.id == id)
    }

    pub(crate) fn name(&self, id: MemberId) -> String {
        self.member(id).map(|member| member.name.clone()).unwrap_or_default()
    }

    pub(crate) fn contact(&self, id: MemberId) -> Contact {
        self.member(id).map(|member| member.contact.clone()).unwrap_or_default()
    }

    /// Notes the way by which we reached a member ourselves.
    pub(crate) fn set_contact(&mut self, id: MemberId, contact: Contact) {
        if let Some(member) = self.listed_mut(id) {
            member.contact = contact;
        }
    }

    fn listed_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == id)
    }

    /// The changes that build the list from nothing.
    pub(super) fn member_changes(&self) -> impl Iterator<Item = Change> {
        let each = self.members.iter().flat_map(|member| {
            let Member { id, ref name, ref choice, ref contact, is_present, .. } = *member;
            let left = (!is_present).then(|| Change::Left(id, unseen_leaving()));
            [Change::Joined(id, name.clone(), contact.clone()), Change::Choice(id, choice.clone())]
                .into_iter()
                .chain(left)
        });
        each.chain([Change::Health(self.members.iter().map(|one| (one.id, one.health)).collect())])
    }

    /// One who is listed keeps its place and its choice.
    pub(super) fn add(
        &mut self,
        id: MemberId,
        name: String,
        contact: Contact,
        events: &mut Events,
    ) -> Result<(), Malformed> {
        if self.is_present(id) || self.present().count() >= MAX_MEMBERS as usize {
            return Err(Malformed(format!("member {id} joined twice, or joined a full lobby")));
        }
        if contact.0.len() > Contact::MAX_BYTES {
            return Err(Malformed(format!("the contact of member {id} is too long")));
        }
        self.gone.retain(|member| member.id != id);
        if let Some(member) = self.listed_mut(id) {
            (member.name, member.contact, member.is_present) = (name, contact, true);
        } else {
            if self.members.len() >= MAX_MEMBERS as usize {
                let oldest = self.members.extract_if(.., |member| !member.is_present).next();
                self.remember(oldest);
            }
            self.members.push(Member::new(id, name, contact));
        }
        events.push(Event::MemberJoined(id));
        Ok(())
    }

    /// Lists someone as having left, if there is room.
    pub(super) fn add_absent(&mut self, id: MemberId, name: String) {
        if !self.is_listed(id) && self.members.len() < MAX_MEMBERS as usize {
            let mut member = Member::new(id, name, Contact::default());
            (member.is_present, member.health.state) = (false, MemberState::Left);
            self.gone.retain(|member| member.id != id);
            self.members.push(member);
        }
    }

    pub(super) fn remove(&mut self, id: MemberId, ending: Ending, events: &mut Events) {
        let state = match ending.reason {
            Reason::Left | Reason::HostLeft | Reason::Kicked => MemberState::Left,
            _ => MemberState::Disconnected,
        };
        if self.is_playing {
            self.update_health(id, events, |health| health.state = state);
        }
        if let Some(member) = self.listed_mut(id).filter(|member| member.is_present) {
            (member.is_present, member.health.state) = (false, state);
            events.push(Event::MemberLeft(id, ending));
        }
        if !self.is_playing {
            self.unlist_absent();
        }
    }

    pub(super) fn unlist_absent(&mut self) {
        let absent: Vec<_> = self.members.extract_if(.., |member| !member.is_present).collect();
        self.remember(absent);
    }

    fn remember(&mut self, gone: impl IntoIterator<Item = Member>) {
        gone.into_iter().for_each(|member| self.gone.push_front(member));
        self.gone.truncate(MAX_MEMBERS as usize);
    }

    pub(super) fn set_choice(&mut self, id: MemberId, choice: Bytes, events: &mut Events) {
        if let Some(member) = self.listed_mut(id) {
            member.choice = choice;
            events.push(Event::ChoiceChanged(id));
        }
    }

    pub(crate) fn update_health(
        &mut self,
        id: MemberId,
        events: &mut Events,
        update: impl FnOnce(&mut Health),
    ) {
        let Some(Member { health, .. }) = self.listed_mut(id) else { return };
        let before = health.state;
        update(health);
        if health.state != before {
            events.push(Event::MemberStateChanged(id, health.state));
        }
    }

    /// Tells how the members differ from those of `older`, and remembers those who have gone.
    pub(super) fn catch_up_with_members(
        &mut self,
        older: Self,
        loss: &Ending,
        events: &mut Events,
    ) {
        for &Member { id, .. } in older.present().filter(|member| !self.is_present(member.id)) {
            let ending = if id == older.host { loss.clone() } else { unseen_leaving() };
            events.push(Event::MemberLeft(id, ending));
        }
        for Member { id, choice, health, is_present, .. } in &self.members {
            let before = older.member(*id);
            if *is_present && !older.is_present(*id) {
                events.push(Event::MemberJoined(*id));
            }
            if before.map_or(!choice.is_empty(), |before| before.choice != choice) {
                events.push(Event::ChoiceChanged(*id));
            }
            if before.is_some_and(|before| before.health.state != health.state) {
                events.push(Event::MemberStateChanged(*id, health.state));
            }
        }
        let known = older.gone.into_iter().rev().chain(older.members);
        let mut gone: Vec<_> = known.filter(|member| !self.is_listed(member.id)).collect();
        for member in gone.iter_mut().filter(|member| member.is_present) {
            (member.is_present, member.health.state) = (false, MemberState::Disconnected);
        }
        self.remember(gone);
    }
}

fn unseen_leaving() -> Ending {
    Ending::new(Reason::Unknown, "it went while we were cut off from the host")
}
