//! What is waiting for room on one link.

use std::collections::VecDeque;

use bytes::Bytes;

use super::{Change, Message, ToHost, ToMember};
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Ending, Lane, Links};

/// With this much talk waiting, our own game is asked to try again later.
const TALK_BUSY_BYTES: usize = 4 << 20;
/// With this much, other members' talk is counted instead of relayed.
const TALK_FULL_BYTES: usize = 16 << 20;
/// With this much of the protocol's own messages, the link is beyond saving.
const PROTOCOL_FULL_BYTES: usize = 16 << 20;
/// What a queued message costs beside its bytes.
const OVERHEAD_BYTES: usize = 128;

/// One link's unsent messages. The protocol's go before talk, so that no flood holds up play.
///
/// Entries and chunks do not wait here: they are drawn from their source as the link takes them.
pub(crate) struct Outbox {
    to: MemberId,
    protocol: Queue,
    talk: Queue,
    bulk: Queue,
    unreliable: Queue,
    dropped_talk: u64,
}

/// Messages of which only the newest matters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Report,
    Settings,
    Data,
    Health,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<(Option<Slot>, Bytes)>,
    bytes: usize,
}

impl Outbox {
    pub fn new(to: MemberId) -> Self {
        let (protocol, talk, bulk, unreliable) = Default::default();
        Self { to, protocol, talk, bulk, unreliable, dropped_talk: 0 }
    }

    pub fn push(&mut self, message: impl Into<Message>) {
        let message = message.into();
        self.push_encoded(&message, message.encode());
    }

    /// Queues a message that was encoded once for several links.
    pub fn push_encoded(&mut self, message: &Message, bytes: Bytes) {
        let is_talk = matches!(
            message,
            Message::ToHost(ToHost::Talk(..)) | Message::ToMember(ToMember::Talk(..))
        );
        match message.lane() {
            Lane::Unreliable => self.unreliable.push(None, bytes),
            Lane::Bulk => self.bulk.push(None, bytes),
            Lane::Control if !is_talk => self.protocol.push(slot(message), bytes),
            Lane::Control if self.talk.bytes < TALK_FULL_BYTES => self.talk.push(None, bytes),
            Lane::Control => self.dropped_talk += 1,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.talk.bytes >= TALK_BUSY_BYTES
    }

    /// Refuses a link that has fallen too far behind to keep.
    pub fn check(&self) -> Result<(), Ending> {
        match self.protocol.bytes < PROTOCOL_FULL_BYTES {
            true => Ok(()),
            false => Err(Ending::new(Reason::Overwhelmed, "the link's send queue is full")),
        }
    }

    /// Sends what the link takes. `source` is asked for more whenever a reliable lane has taken
    /// all that was queued for it.
    pub fn flush(
        &mut self,
        links: &mut dyn Links,
        mut source: impl FnMut(Lane) -> Option<Message>,
    ) {
        let to = self.to;
        let mut pour = |queue: &mut Queue, lane, links: &mut dyn Links| loop {
            if !queue.flush(links, to, lane) {
                return false;
            }
            let Some(message) = source(lane) else { return true };
            queue.push(None, message.encode());
        };

        self.unreliable.flush(links, to, Lane::Unreliable);
        if pour(&mut self.protocol, Lane::Control, links) {
            if self.dropped_talk > 0 && self.talk.bytes < TALK_BUSY_BYTES {
                let count = std::mem::take(&mut self.dropped_talk);
                self.talk.push(None, Message::from(ToMember::Dropped(count)).encode());
            }
            self.talk.flush(links, to, Lane::Control);
        }
        pour(&mut self.bulk, Lane::Bulk, links);
    }
}

fn slot(message: &Message) -> Option<Slot> {
    match message {
        Message::ToHost(ToHost::Report(_)) => Some(Slot::Report),
        Message::ToMember(ToMember::Change(Change::Settings(_))) => Some(Slot::Settings),
        Message::ToMember(ToMember::Change(Change::Data(_))) => Some(Slot::Data),
        Message::ToMember(ToMember::Change(Change::Health(_))) => Some(Slot::Health),
        _ => None,
    }
}

impl Queue {
    fn push(&mut self, slot: Option<Slot>, message: Bytes) {
        self.bytes += message.len();
        let older = slot.and_then(|_| self.messages.iter_mut().find(|(other, _)| *other == slot));
        match older {
            Some((_, older)) => self.bytes -= std::mem::replace(older, message).len(),
            None => {
                self.bytes += OVERHEAD_BYTES;
                self.messages.push_back((slot, message));
            }
        }
    }

    /// Says whether everything was taken.
    fn flush(&mut self, links: &mut dyn Links, to: MemberId, lane: Lane) -> bool {
        while let Some((_, message)) = self.messages.front() {
            if links.send(to, lane, message).is_err() {
                return false;
            }
            self.bytes -= message.len() + OVERHEAD_BYTES;
            self.messages.pop_front();
        }
        true
    }
}
