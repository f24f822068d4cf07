//! What the server has been told of us in a lobby, so that a new link can be told it again.

use std::time::Duration;

use super::protocol::{Ticket, Up};
use crate::ids::{LobbyId, MemberId};
use crate::link::Advert;
use crate::time::Time;

/// A game may change its lobby's data on every frame, which the server would take for a flood.
const ADVERT_INTERVAL: Duration = Duration::from_millis(100);

pub struct Stay {
    pub lobby: LobbyId,
    pub ticket: Option<Ticket>,
    /// While we host.
    advert: Option<Advert>,
    is_advert_owed: bool,
    /// The next advert waits until then.
    quiet_until: Time,
    admitted: Option<Vec<MemberId>>,
    follows: Option<MemberId>,
}

impl Stay {
    pub fn new(lobby: LobbyId, advert: Option<Advert>, follows: Option<MemberId>) -> Self {
        let (ticket, is_advert_owed, quiet_until, admitted) = Default::default();
        Self { lobby, ticket, advert, is_advert_owed, quiet_until, admitted, follows }
    }

    pub fn host(&mut self, advert: Advert) -> Up {
        self.follows = None;
        Up::Host(self.advert.insert(advert).clone())
    }

    pub fn follow(&mut self, host: MemberId) -> Up {
        (self.advert, self.is_advert_owed, self.follows) = (None, false, Some(host));
        Up::Follow(host)
    }

    pub fn advertise(&mut self, advert: Advert) {
        if let Some(ours) = &mut self.advert {
            (*ours, self.is_advert_owed) = (advert, true);
        }
    }

    /// The advert goes first, since the queue counts the vacancies by both.
    pub fn admit(&mut self, members: Vec<MemberId>) -> Vec<Up> {
        if self.admitted.replace(members.clone()).is_some_and(|old| old == members) {
            return Vec::new();
        }
        self.take_advert().into_iter().chain([Up::Admit(members)]).collect()
    }

    fn take_advert(&mut self) -> Option<Up> {
        std::mem::take(&mut self.is_advert_owed).then(|| self.advert.clone())?.map(Up::Advertise)
    }

    pub fn poll_advert(&mut self, now: Time) -> Option<Up> {
        self.poll_timeout().filter(|&due_at| due_at <= now)?;
        self.quiet_until = now + ADVERT_INTERVAL;
        self.take_advert()
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        self.is_advert_owed.then_some(self.quiet_until)
    }

    /// What takes our place again. One who was never admitted has none.
    pub fn comeback(&self) -> Vec<Up> {
        let Some(ticket) = self.ticket else { return Vec::new() };
        let role = self.advert.clone().map(Up::Host).or(self.follows.map(Up::Follow));
        let words =
            [Some(Up::Return(self.lobby, ticket)), role, self.admitted.clone().map(Up::Admit)];
        words.into_iter().flatten().collect()
    }
}
