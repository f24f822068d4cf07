//! The host's queue of requests.

use std::collections::{BTreeMap, VecDeque};

use super::{Request, has_room};
use crate::codes::Reason;
use crate::config::Limits;
use crate::ids::{MemberId, RequestId};
use crate::link::Ending;

/// Requests in the order of their arrival.
#[derive(Default)]
pub(crate) struct Inbox {
    queue: VecDeque<Request>,
    newest: BTreeMap<MemberId, RequestId>,
}

impl Inbox {
    /// Notes a request's id, and says whether this is the first time that it has come.
    pub fn is_new(&mut self, request: &Request) -> bool {
        let newest = self.newest.entry(request.member).or_default();
        let is_new = request.id > *newest;
        *newest = request.id.max(*newest);
        is_new
    }

    pub fn push(&mut self, request: Request, limits: &Limits) -> Result<(), Ending> {
        let waiting = self.queue.iter().filter(|other| other.member == request.member);
        if !has_room(waiting.map(|other| other.bytes.len()), request.bytes.len(), limits) {
            return Err(Ending::new(Reason::Flooding, "too many requests were waiting"));
        }
        self.queue.push_back(request);
        Ok(())
    }

    pub fn peek(&self) -> Option<&Request> {
        self.queue.front()
    }

    pub fn pop(&mut self) -> Option<Request> {
        self.queue.pop_front()
    }

    /// Drops waiting requests whose senders settle them by themselves.
    pub fn discard(&mut self, unwanted: impl Fn(&Request) -> bool) {
        self.queue.retain(|request| !unwanted(request));
    }

    /// Forgets a member that is out of the lobby. If it returns, it sends again what is still open.
    pub fn forget(&mut self, member: MemberId) {
        self.discard(|request| request.member == member);
        self.newest.remove(&member);
    }
}
