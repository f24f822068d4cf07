//! Our own requests that have no outcome yet.

use std::collections::BTreeMap;

use super::has_room;
use crate::action_log::Ledger;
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
    /// Each request's kind and size.
    waiting: BTreeMap<RequestId, (RequestKind, usize)>,
}

impl Pending {
    /// The id that a request of `bytes` would get, if there is room for it.
    pub fn next_id(&self, bytes: usize, limits: &Limits) -> Result<RequestId> {
        ensure!(
            has_room(self.waiting.values().map(|&(_, bytes)| bytes), bytes, limits),
            Busy,
            "{} requests are waiting for their outcome; send more when they have one",
            self.waiting.len()
        );
        Ok(RequestId(self.newest.0 + 1))
    }

    pub fn insert(&mut self, id: RequestId, kind: RequestKind, bytes: usize) {
        self.newest = id;
        self.waiting.insert(id, (kind, bytes));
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

    /// Settles the actions that `ledger` includes, whether we executed them or loaded past them.
    ///
    /// The host answers a member's requests in order, and sends a rejection before any later entry
    /// or offer. So what is still waiting, up to the last one applied, was applied.
    pub fn settle_applied(&mut self, us: MemberId, ledger: &Ledger, events: &mut Events) {
        if let Some(&last) = ledger.last_requests.get(&us) {
            self.settle_up_to(last, RequestKind::Action, Outcome::Applied(ledger.version), events);
        }
    }

    pub fn reject_all(&mut self, kind: RequestKind, rejection: Rejection, events: &mut Events) {
        self.settle_up_to(self.newest, kind, Outcome::Rejected(rejection, 0), events);
    }

    fn settle_up_to(
        &mut self,
        last: RequestId,
        kind: RequestKind,
        outcome: Outcome,
        events: &mut Events,
    ) {
        for (request, _) in self.waiting.extract_if(..=last, |_, (other, _)| *other == kind) {
            events.push(outcome.event(request));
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
