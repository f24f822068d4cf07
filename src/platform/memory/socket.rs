//! One end of a link, from its hello to its goodbye.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::stream::{Payload, Stream};
use super::{JOIN_TIMEOUT, LINGER, LINK_TIMEOUT};
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Ending, Full, Lane, Notice};
use crate::time::Time;

/// A stream, which its sender and its receiver both hold. Nobody locks two at once.
pub(super) type SharedStream = Arc<Mutex<Stream>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// We said hello to a host.
    Joining {
        deadline: Time,
    },
    /// We host, and a hello is on its way.
    Accepting,
    Open,
    /// We said goodbye.
    Lingering {
        deadline: Time,
    },
    Done,
}

/// Dropping a socket says nothing to the other end, which then times out.
#[derive(Debug)]
pub(super) struct Socket {
    pub remote: MemberId,
    phase: Phase,
    outgoing: SharedStream,
    incoming: SharedStream,
    /// The first pump that found a direction cut or the other end gone.
    broken_since: Option<Time>,
}

impl Socket {
    /// The joiner's end and the host's end of a new link. Each stream comes with its sender.
    pub fn pair(
        now: Time,
        (joiner, up): (MemberId, SharedStream),
        (host, down): (MemberId, SharedStream),
    ) -> (Self, Self) {
        up.lock().push_reliable(Lane::Control, Payload::Hello);
        let end = |remote, phase, outgoing, incoming| Self {
            remote,
            phase,
            outgoing,
            incoming,
            broken_since: None,
        };
        let joining = Phase::Joining { deadline: now + JOIN_TIMEOUT };
        (end(host, joining, up.clone(), down.clone()), end(joiner, Phase::Accepting, down, up))
    }

    pub fn is_joining(&self) -> bool {
        matches!(self.phase, Phase::Joining { .. })
    }

    pub fn is_open_to(&self, member: MemberId) -> bool {
        self.phase == Phase::Open && self.remote == member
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
        let refusal;
        let ending = match self.phase {
            Phase::Lingering { .. } | Phase::Done => return,
            // Left in flight, the hello could overtake a later attempt's and replace its link.
            Phase::Joining { .. } if outgoing.recall_hello() => {
                self.phase = Phase::Done;
                return;
            }
            Phase::Accepting => {
                refusal = Ending::new(Reason::NoSuchLobby, "the lobby has just closed");
                &refusal
            }
            Phase::Joining { .. } | Phase::Open => ending,
        };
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

    /// Reads up to the next notice, and fires the timers once nothing is left to read.
    pub fn poll_notice(&mut self, now: Time) -> Option<Notice> {
        while !self.is_done() {
            let arrived = self.incoming.lock().read(now, self.phase == Phase::Open);
            let Some((lane, payload)) = arrived else { return self.handle_timeout(now) };
            if let Some(notice) = self.handle_payload(now, lane, payload) {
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
            Phase::Joining { deadline } | Phase::Lingering { deadline } => Some(deadline),
            Phase::Accepting => self.incoming.lock().is_abandoned().then_some(now),
            Phase::Open => self.broken_since.map(|since| since + LINK_TIMEOUT),
            Phase::Done => Some(now),
        }
    }

    fn handle_timeout(&mut self, now: Time) -> Option<Notice> {
        self.deadline(now).filter(|&deadline| deadline <= now)?;
        let remote = self.remote;
        if self.is_joining() {
            let detail = format!("host {remote} did not answer within {JOIN_TIMEOUT:?}");
            let ending = Ending::new(Reason::Unreachable, detail);
            self.close(now, &ending);
            return Some(Notice::Failed(ending));
        }
        let detail = format_args!("nothing got through to member {remote} for {LINK_TIMEOUT:?}");
        self.finish(Ending::new(Reason::TimedOut, detail))
    }

    fn handle_payload(&mut self, now: Time, lane: Lane, payload: Payload) -> Option<Notice> {
        match (self.phase, payload) {
            (_, Payload::Goodbye(ending)) => self.finish(ending),
            (Phase::Joining { .. }, Payload::Hello) => {
                self.phase = Phase::Open;
                Some(Notice::Joined(self.remote))
            }
            (Phase::Accepting, Payload::Hello) => {
                self.outgoing.lock().push_reliable(Lane::Control, Payload::Hello);
                self.phase = Phase::Open;
                Some(Notice::Connected(self.remote))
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

    /// Ends the link, with a notice if the peer knows of it.
    fn finish(&mut self, ending: Ending) -> Option<Notice> {
        match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Joining { .. } => Some(Notice::Failed(ending)),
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
