//! The links of a peer that is in a lobby: at most one to each identity, whichever side dialled.

use std::collections::{BTreeMap, VecDeque};

use super::Sockets;
use super::call::{Answered, Call};
use super::contact::Whereabouts;
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Contact, Ending, Lane, Notice};
use crate::quic::{Endpoint, Event, HANDSHAKE_TIMEOUT, LinkId};
use crate::time::Time;

pub struct Mesh {
    pub lobby: LobbyId,
    links: BTreeMap<MemberId, Link>,
    members: BTreeMap<LinkId, MemberId>,
    /// Each with the time to give up.
    dials: BTreeMap<MemberId, (Call, Time)>,
}

struct Link {
    id: LinkId,
    came_in: bool,
    /// Only a link with this id or a later one began after this one was up.
    first_newer: LinkId,
}

/// What becomes of a knock that names our lobby.
pub enum Verdict {
    Welcome,
    /// It crossed our own, which the other side will welcome.
    Ignore,
    Refuse(Ending),
}

impl Mesh {
    pub fn new(lobby: LobbyId) -> Self {
        let (links, members, dials) = Default::default();
        Self { lobby, links, members, dials }
    }

    pub fn link_to(&self, member: MemberId) -> Option<LinkId> {
        Some(self.links.get(&member)?.id)
    }

    /// Says whether an answer is to come, or a link is there already.
    pub fn dial(
        &mut self,
        now: Time,
        (sockets, endpoint): (&impl Sockets, &mut Endpoint),
        member: MemberId,
        contact: &Contact,
    ) -> bool {
        if self.links.contains_key(&member) || self.dials.contains_key(&member) {
            return true;
        }
        let Some(whereabouts) = Whereabouts::read(contact, member) else { return false };
        let mut call = Call::new(sockets, Some(self.lobby));
        for address in whereabouts.addresses() {
            // An address that is nonsense, or out of our reach, does not spoil the other.
            _ = call.ring(now, (sockets, endpoint), address, Some(whereabouts.key));
        }
        let is_ringing = !call.is_idle();
        self.dials.extend(is_ringing.then_some((member, (call, now + HANDSHAKE_TIMEOUT))));
        is_ringing
    }

    pub fn judge(&self, us: MemberId, link: LinkId, member: MemberId) -> Verdict {
        match (self.links.get(&member), self.dials.get(&member)) {
            // Loss can hold back the knock of a dial that was given up for the link that we have.
            (Some(ours), _) if link < ours.first_newer => {
                Verdict::Refuse(Ending::superseded(ours.came_in))
            }
            (_, Some((call, _))) if call.has_knocked() && us < member => Verdict::Ignore,
            _ => Verdict::Welcome,
        }
    }

    /// Takes a link that came in, in place of any link or dial to that identity.
    pub fn accept(
        &mut self,
        now: Time,
        endpoint: &mut Endpoint,
        (link, whereabouts): (LinkId, Whereabouts),
        notices: &mut VecDeque<Notice>,
    ) {
        let member = whereabouts.key.id();
        let older = self.links.get(&member);
        notices.extend(older.map(|_| Notice::Closed(member, Ending::reconnected())));
        let ending = Ending::superseded(older.is_some_and(|older| older.came_in));
        self.close(now, endpoint, member, &ending);
        self.insert(endpoint, link, member, true);
        notices.push_back(Notice::Connected(member, whereabouts.contact()));
    }

    /// Takes a link that we dialled, which `announce` tells the peer of.
    pub fn adopt(
        &mut self,
        endpoint: &Endpoint,
        Answered { link, whereabouts, early, .. }: Answered,
        announce: fn(MemberId, Contact) -> Notice,
        notices: &mut VecDeque<Notice>,
    ) {
        let member = whereabouts.key.id();
        self.dials.remove(&member);
        self.insert(endpoint, link, member, false);
        notices.push_back(announce(member, whereabouts.contact()));
        notices.extend(early.into_iter().map(|it| Notice::Message(member, Lane::Bulk, it)));
    }

    fn insert(&mut self, endpoint: &Endpoint, id: LinkId, member: MemberId, came_in: bool) {
        self.links.insert(member, Link { id, came_in, first_newer: endpoint.next_link() });
        self.members.insert(id, member);
    }

    pub fn owns(&self, link: LinkId) -> bool {
        self.members.contains_key(&link) || self.dials.values().any(|(call, _)| call.owns(link))
    }

    pub fn handle_event(
        &mut self,
        now: Time,
        endpoint: &mut Endpoint,
        (link, event): (LinkId, Event),
        notices: &mut VecDeque<Notice>,
    ) {
        if let Some(&member) = self.members.get(&link) {
            match event {
                Event::Opened(..) => {}
                Event::Message(lane, it) => notices.push_back(Notice::Message(member, lane, it)),
                Event::Closed(ending) => {
                    self.close(now, endpoint, member, &ending);
                    notices.push_back(Notice::Closed(member, ending));
                }
            }
        } else if let Some((&member, (call, _))) =
            self.dials.iter_mut().find(|(_, (call, _))| call.owns(link))
        {
            match call.handle_event(now, endpoint, link, event) {
                Ok(Some(answered)) => self.adopt(endpoint, answered, Notice::Connected, notices),
                Err(_) if call.is_idle() => {
                    self.dials.remove(&member);
                    notices.push_back(Notice::Unreached(member));
                }
                Ok(None) | Err(_) => {}
            }
        }
    }

    /// Gives up the dials whose time is over.
    pub fn expire(&mut self, now: Time, endpoint: &mut Endpoint, notices: &mut VecDeque<Notice>) {
        for (member, (mut call, _)) in self.dials.extract_if(.., |_, (_, until)| now >= *until) {
            call.hang_up(now, endpoint, &Ending::new(Reason::TimedOut, "no welcome came"));
            notices.push_back(Notice::Unreached(member));
        }
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        self.dials.values().map(|&(_, deadline)| deadline).min()
    }

    /// Closes the link to a member, or cancels the dial.
    pub fn close(&mut self, now: Time, endpoint: &mut Endpoint, member: MemberId, ending: &Ending) {
        if let Some(Link { id, .. }) = self.links.remove(&member) {
            self.members.remove(&id);
            endpoint.close(now, id, ending.clone());
        }
        if let Some((mut call, _)) = self.dials.remove(&member) {
            call.hang_up(now, endpoint, ending);
        }
    }

    pub fn close_all(self, now: Time, endpoint: &mut Endpoint, ending: &Ending) {
        self.links.into_values().for_each(|link| endpoint.close(now, link.id, ending.clone()));
        self.dials.into_values().for_each(|(mut call, _)| call.hang_up(now, endpoint, ending));
    }
}
