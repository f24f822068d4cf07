//! Our own requests that have no outcome yet.

use std::collections::BTreeMap;

use super::{Request, has_room};
use crate::action_log::{Ledger, Receipts};
use crate::codes::{Rejection, RequestKind};
use crate::config::Limits;
use crate::error::{Result, ensure};
use crate::event::{Event, Events};
use crate::ids::{MemberId, RequestId, Version};

#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Applied(Version),
    /// With the game's code.
    Rejected(Rejection, u32),
}

/// Gives each request exactly one outcome: the first that it hears of.
#[derive(Default)]
pub(crate) struct Pending {
    newest: RequestId,
    /// Kept whole, for whoever is the host when we next have a link.
    waiting: BTreeMap<RequestId, Request>,
}

impl Pending {
    /// The id that a request of `bytes` would get, if there is room for it.
    pub fn next_id(&self, bytes: usize, limits: &Limits) -> Result<RequestId> {
        let id = RequestId(self.newest.0 + 1);
        let oldest = self.waiting.keys().next().unwrap_or(&id);
        ensure!(
            id.0 - oldest.0 < Receipts::WINDOW
                && has_room(self.requests().map(|request| request.bytes.len()), bytes, limits),
            Busy,
            "{} requests are waiting for their outcome; send more when they have one",
            self.waiting.len()
        );
        Ok(id)
    }

    pub fn insert(&mut self, request: Request) {
        self.newest = request.id;
        self.waiting.insert(request.id, request);
    }

    /// Oldest first.
    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.waiting.values()
    }

    /// Leaves out the ids that this identity used before a restart.
    pub fn skip_to(&mut self, last: RequestId) {
        self.newest = self.newest.max(last.min(RequestId(u64::MAX / 2)));
    }

    /// Makes the actions stale, because the entries that they were made after have been replaced.
    pub fn outdate(&mut self) {
        self.waiting.values_mut().for_each(|request| request.after = Version(0));
    }

    /// A request that is over as soon as it is made, because the link is gone.
    pub fn abandon(&mut self, events: &mut Events) -> RequestId {
        self.newest.0 += 1;
        events.push(Outcome::Rejected(Rejection::Abandoned, 0).event(self.newest));
        self.newest
    }

    pub fn settle(&mut self, request: RequestId, outcome: Outcome, events: &mut Events) {
        if self.waiting.remove(&request).is_some() {
            events.push(outcome.event(request));
        }
    }

    /// Settles the actions that `ledger` has passed, whether we executed them or loaded past them.
    ///
    /// A host answers a member's requests in order, so one that is passed and not applied was
    /// rejected. On a link that lasts, the rejection itself comes first.
    pub fn settle_applied(&mut self, us: MemberId, ledger: &Ledger, events: &mut Events) {
        let receipts = ledger.receipts(us);
        let is_action = |_: &_, request: &mut Request| request.kind() == RequestKind::Action;
        for (request, _) in self.waiting.extract_if(..=receipts.last, is_action) {
            let outcome = match receipts.includes(request) {
                true => Outcome::Applied(ledger.version),
                false => Outcome::Rejected(Rejection::Unheard, 0),
            };
            events.push(outcome.event(request));
        }
    }

    /// Settles the request for the choice that we are found to have, whose answer was lost.
    pub fn settle_chosen(&mut self, choice: &[u8], events: &mut Events) {
        let is_it = |request: &&Request| request.seat.is_none() && request.bytes == choice;
        let chosen = self.requests().find(is_it).map(|request| request.id);
        chosen.into_iter().for_each(|id| self.settle(id, Outcome::Applied(Version(0)), events));
    }

    pub fn reject_all(&mut self, kind: RequestKind, rejection: Rejection, events: &mut Events) {
        for (request, _) in self.waiting.extract_if(.., |_, request| request.kind() == kind) {
            events.push(Outcome::Rejected(rejection, 0).event(request));
        }
    }
}

impl Outcome {
    fn event(self, request: RequestId) -> Event {
        match self {
            Self::Applied(version) => Event::RequestApplied { request, version },
            Self::Rejected(rejection, game_code) => {
                Event::RequestRejected { request, rejection, game_code }
            }
        }
    }
}
