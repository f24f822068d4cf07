//! One end of a link, from its hello to its goodbye.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::stream::{Payload, Stream};
use super::{JOIN_TIMEOUT, LINGER, LINK_TIMEOUT};
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Contact, Ending, Full, Lane, Notice};
use crate::time::Time;

/// A stream, which its sender and its receiver both hold. Nobody locks two at once.
pub(super) type SharedStream = Arc<Mutex<Stream>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// We said hello.
    Calling {
        deadline: Time,
    },
    /// A hello is on its way to us.
    Accepting,
    Open,
    /// We said goodbye.
    Lingering {
        deadline: Time,
    },
    Done,
}

/// How a link began, as one end sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Join,
    Dial,
    Incoming,
}

/// Dropping a socket says nothing to the other end, which then times out.
#[derive(Debug)]
pub(super) struct Socket {
    pub remote: MemberId,
    pub origin: Origin,
    /// The lobby that the caller asked for.
    pub lobby: LobbyId,
    phase: Phase,
    outgoing: SharedStream,
    incoming: SharedStream,
    /// The first pump that found a direction cut or the other end gone.
    broken_since: Option<Time>,
}

impl Socket {
    /// The caller's end and the other end of a new link. Each stream comes with its sender.
    pub fn pair(
        now: Time,
        origin: Origin,
        lobby: LobbyId,
        (caller, up): (MemberId, SharedStream),
        (called, down): (MemberId, SharedStream),
    ) -> (Self, Self) {
        up.lock().push_reliable(Lane::Control, Payload::Hello);
        let end = |remote, origin, phase, outgoing, incoming| Self {
            remote,
            origin,
            lobby,
            phase,
            outgoing,
            incoming,
            broken_since: None,
        };
        let calling = Phase::Calling { deadline: now + JOIN_TIMEOUT };
        let callers_end = end(called, origin, calling, up.clone(), down.clone());
        (callers_end, end(caller, Origin::Incoming, Phase::Accepting, down, up))
    }

    pub fn is_accepting(&self) -> bool {
        self.phase == Phase::Accepting
    }

    pub fn is_open_to(&self, member: MemberId) -> bool {
        self.phase == Phase::Open && self.remote == member
    }

    /// Whether it is our link to the member, or our dial.
    pub fn leads_to(&self, member: MemberId) -> bool {
        self.is_open_to(member)
            || self.is_calling() && self.origin == Origin::Dial && self.remote == member
    }

    fn is_calling(&self) -> bool {
        matches!(self.phase, Phase::Calling { .. })
    }

    pub fn is_lingering(&self) -> bool {
        matches!(self.phase, Phase::Lingering { .. })
    }

    pub fn is_done(&self) -> bool {
        self.phase == Phase::Done
    }

    pub fn send(&mut self, lane: Lane, message: &Bytes) -> Result<(), Full> {
        self.outgoing.lock().send(lane, message)
    }

    /// Says goodbye. No notice comes from this socket afterwards.
    pub fn close(&mut self, now: Time, ending: &Ending) {
        let mut outgoing = self.outgoing.lock();
        match self.phase {
            Phase::Lingering { .. } | Phase::Done => return,
            // Left in flight, the hello could overtake a later attempt's and replace its link.
            Phase::Calling { .. } if outgoing.recall_hello() => {
                self.phase = Phase::Done;
                return;
            }
            Phase::Calling { .. } | Phase::Accepting | Phase::Open => {}
        }
        outgoing.advance(now);
        let ending = Ending::new(ending.reason, &ending.detail);
        outgoing.push_reliable(Lane::Control, Payload::Goodbye(ending));
        self.phase = Phase::Lingering { deadline: now + LINGER };
    }

    /// Begins a pump.
    pub fn advance(&mut self, now: Time) {
        self.outgoing.lock().advance(now);
        self.broken_since = self.is_broken().then(|| self.broken_since.unwrap_or(now));
    }

    /// Reads up to the next notice, and fires the timers once nothing is left to read. `lobby` is
    /// the one that our endpoint is in.
    pub fn poll_notice(&mut self, now: Time, lobby: Option<LobbyId>) -> Option<Notice> {
        while !self.is_done() {
            let arrived = self.incoming.lock().read(now, self.phase == Phase::Open);
            let Some((lane, payload)) = arrived else { return self.handle_timeout(now) };
            if self.is_accepting() && lobby != Some(self.lobby) {
                let detail = format_args!("the peer is not in lobby {}", self.lobby);
                self.close(now, &Ending::new(Reason::NoSuchLobby, detail));
            } else if let Some(notice) = self.handle_payload(now, lane, payload) {
                return Some(notice);
            }
        }
        None
    }

    /// When to pump again. `now` is the last pump, and stands for "at once".
    pub fn poll_timeout(&self, now: Time) -> Option<Time> {
        let arrival = self.incoming.lock().next_arrival(self.phase == Phase::Open);
        let sending = self.outgoing.lock().sender_timeout();
        let has_changed = self.is_broken() != self.broken_since.is_some();
        let arrives = arrival.map(|(arrives, _)| arrives);
        Time::earliest([arrives, sending, has_changed.then_some(now), self.deadline(now)])
    }

    fn is_broken(&self) -> bool {
        let is_cut = self.outgoing.lock().is_cut();
        let incoming = self.incoming.lock();
        is_cut || incoming.is_cut() || incoming.is_abandoned()
    }

    /// When the present phase ends by itself.
    fn deadline(&self, now: Time) -> Option<Time> {
        match self.phase {
            Phase::Lingering { .. } if self.outgoing.lock().is_delivered() => Some(now),
            Phase::Calling { deadline } | Phase::Lingering { deadline } => Some(deadline),
            Phase::Accepting => self.incoming.lock().is_abandoned().then_some(now),
            Phase::Open => self.broken_since.map(|since| since + LINK_TIMEOUT),
            Phase::Done => Some(now),
        }
    }

    fn handle_timeout(&mut self, now: Time) -> Option<Notice> {
        self.deadline(now).filter(|&deadline| deadline <= now)?;
        let remote = self.remote;
        if self.is_calling() {
            let detail = format!("host {remote} did not answer within {JOIN_TIMEOUT:?}");
            let ending = Ending::new(Reason::Unreachable, detail);
            self.close(now, &ending);
            return Some(self.failure(ending));
        }
        let detail = format_args!("nothing got through to member {remote} for {LINK_TIMEOUT:?}");
        self.finish(Ending::new(Reason::TimedOut, detail))
    }

    fn handle_payload(&mut self, now: Time, lane: Lane, payload: Payload) -> Option<Notice> {
        match (self.phase, payload) {
            (_, Payload::Goodbye(ending)) => self.finish(ending),
            (Phase::Calling { .. }, Payload::Hello) => {
                self.phase = Phase::Open;
                Some(match self.origin {
                    Origin::Join => Notice::Joined(self.remote, Contact::default()),
                    _ => Notice::Connected(self.remote, Contact::default()),
                })
            }
            (Phase::Accepting, Payload::Hello) => {
                self.outgoing.lock().push_reliable(Lane::Control, Payload::Hello);
                self.phase = Phase::Open;
                Some(Notice::Connected(self.remote, Contact::default()))
            }
            (Phase::Open, Payload::Message(message)) => {
                let (bytes, limit) = (message.len(), lane.max_message_bytes());
                if bytes <= limit {
                    return Some(Notice::Message(self.remote, lane, message));
                }
                let detail = format!("a message is {bytes} bytes, and its lane carries {limit}");
                let ending = Ending::new(Reason::BadMessage, detail);
                self.close(now, &ending);
                Some(Notice::Closed(self.remote, ending))
            }
            _ => None,
        }
    }

    fn failure(&self, ending: Ending) -> Notice {
        match self.origin {
            Origin::Join => Notice::Failed(ending),
            _ => Notice::Unreached(self.remote),
        }
    }

    /// Ends the link, with a notice if the peer knows of it.
    fn finish(&mut self, ending: Ending) -> Option<Notice> {
        match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Calling { .. } => Some(self.failure(ending)),
            Phase::Open => Some(Notice::Closed(self.remote, ending)),
            Phase::Accepting | Phase::Lingering { .. } | Phase::Done => None,
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.outgoing.lock().abandon();
    }
}
