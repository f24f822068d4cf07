//! What is waiting for room on one link.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use bytes::Bytes;

use super::{Change, Message, ToHost, ToMember};
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Ending, Lane, Links};
use crate::time::Time;

/// With this much of its own talk waiting, our game is asked to try again later.
const OWN_TALK_BYTES: usize = 4 << 20;
/// With this much talk waiting, other members' is counted instead of relayed.
const TALK_BYTES: usize = 16 << 20;
/// With this much of the protocol's own messages, the link is beyond saving.
const PROTOCOL_BYTES: usize = 16 << 20;
/// What a queued message costs beside its bytes.
const OVERHEAD_BYTES: usize = 128;

/// One link's unsent messages. The protocol's go before talk, so that play waits for no more of a
/// flood than the platform has already taken.
///
/// Entries and chunks do not wait here: they are drawn from their source as the link takes them.
pub(crate) struct Outbox {
    to: MemberId,
    protocol: Queue,
    talk: Queue,
    bulk: Queue,
    unreliable: Queue,
    dropped_talk: u64,
    /// When the control lane was last seen to take a message, or to have none to take.
    flowed_at: Option<Time>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    Plain,
    /// Our own game's talk, and what it counts as.
    Own(usize),
    /// Of these kinds only the newest matters.
    Report,
    Settings,
    Data,
    Health,
    Clock,
    Word,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<(Tag, Bytes)>,
    bytes: usize,
    own_bytes: usize,
    /// The link has taken a message since this was last cleared.
    has_flowed: bool,
}

impl Outbox {
    pub fn new(to: MemberId) -> Self {
        let (protocol, talk, bulk, unreliable) = Default::default();
        Self { to, protocol, talk, bulk, unreliable, dropped_talk: 0, flowed_at: None }
    }

    pub fn to(&self) -> MemberId {
        self.to
    }

    pub fn push(&mut self, message: impl Into<Message>) {
        let message = message.into();
        self.push_encoded(&message, message.encode());
    }

    /// Queues a message that was encoded once for several links.
    pub fn push_encoded(&mut self, message: &Message, bytes: Bytes) {
        match (message.lane(), message) {
            (Lane::Unreliable, _) => self.unreliable.push(Tag::Plain, bytes),
            (Lane::Bulk, _) => self.bulk.push(Tag::Plain, bytes),
            (_, Message::ToHost(ToHost::Talk(..))) => {
                self.talk.push(Tag::Own(message.cost_bytes(0)), bytes);
            }
            (_, Message::ToMember(ToMember::Talk(..))) if self.talk.bytes >= TALK_BYTES => {
                self.dropped_talk += 1;
            }
            (_, Message::ToMember(ToMember::Talk(..))) => self.talk.push(Tag::Plain, bytes),
            _ => self.protocol.push(tag(message), bytes),
        }
    }

    /// Queues the host's own reliable talk, which is never dropped.
    pub fn push_own_talk(&mut self, bytes: Bytes) {
        self.talk.push(Tag::Own(bytes.len() + OVERHEAD_BYTES), bytes);
    }

    /// Queues the last messages of a source that is about to go, as far as there is room.
    pub fn push_rest(&mut self, mut source: impl FnMut() -> Option<ToMember>) {
        while self.protocol.bytes < PROTOCOL_BYTES / 2
            && let Some(message) = source()
        {
            self.push(message);
        }
    }

    /// Whether our own game should hold back its talk. Nobody else's talk can make it so.
    pub fn is_busy(&self) -> bool {
        self.talk.own_bytes >= OWN_TALK_BYTES
    }

    /// Refuses a link that has fallen too far behind to keep, or has taken nothing for `patience`.
    pub fn check(&mut self, now: Time, patience: Duration) -> Result<(), Ending> {
        let has_flowed =
            mem::take(&mut self.protocol.has_flowed) | mem::take(&mut self.talk.has_flowed);
        if has_flowed || self.protocol.bytes + self.talk.bytes == 0 {
            self.flowed_at = None;
        }
        let detail = if self.protocol.bytes >= PROTOCOL_BYTES {
            "the link's send queue is full"
        } else if now - *self.flowed_at.get_or_insert(now) >= patience {
            "the other side has stopped reading"
        } else {
            return Ok(());
        };
        Err(Ending::new(Reason::Overwhelmed, detail))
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
            queue.push(Tag::Plain, message.encode());
        };

        self.unreliable.flush(links, to, Lane::Unreliable);
        if pour(&mut self.protocol, Lane::Control, links) {
            if self.dropped_talk > 0 && self.talk.bytes < TALK_BYTES / 4 {
                let count = mem::take(&mut self.dropped_talk);
                self.talk.push(Tag::Plain, Message::from(ToMember::Dropped(count)).encode());
            }
            self.talk.flush(links, to, Lane::Control);
        }
        pour(&mut self.bulk, Lane::Bulk, links);
    }
}

fn tag(message: &Message) -> Tag {
    match message {
        Message::ToHost(ToHost::Report(_)) => Tag::Report,
        Message::ToMember(ToMember::Change(Change::Settings(_))) => Tag::Settings,
        Message::ToMember(ToMember::Change(Change::Data(_))) => Tag::Data,
        Message::ToMember(ToMember::Change(Change::Health(_))) => Tag::Health,
        Message::ToMember(ToMember::Clock(_)) => Tag::Clock,
        Message::Word(_) => Tag::Word,
        _ => Tag::Plain,
    }
}

impl Queue {
    fn push(&mut self, tag: Tag, message: Bytes) {
        self.bytes += message.len();
        match tag {
            Tag::Plain => {}
            Tag::Own(bytes) => self.own_bytes += bytes,
            _ => {
                if let Some((_, older)) = self.messages.iter_mut().find(|(other, _)| *other == tag)
                {
                    self.bytes -= mem::replace(older, message).len();
                    return;
                }
            }
        }
        self.bytes += OVERHEAD_BYTES;
        self.messages.push_back((tag, message));
    }

    /// Says whether everything was taken.
    fn flush(&mut self, links: &mut dyn Links, to: MemberId, lane: Lane) -> bool {
        while let Some((tag, message)) = self.messages.front() {
            if links.send(to, lane, message).is_err() {
                return false;
            }
            if let Tag::Own(bytes) = tag {
                self.own_bytes -= bytes;
            }
            self.bytes -= message.len() + OVERHEAD_BYTES;
            self.has_flowed = true;
            self.messages.pop_front();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Talk;

    #[test]
    fn talk_is_relayed_until_16_mib_of_it_waits_and_then_counted() {
        let (mut outbox, talk) = (Outbox::new(MemberId(1)), Bytes::from(vec![0; 256 << 10]));
        let dropped = (0..66).map(|_| {
            outbox.push(ToMember::Talk(MemberId(2), Talk::Reliable(talk.clone())));
            outbox.dropped_talk
        });
        assert_eq!(Vec::from_iter(dropped)[62..], [0, 0, 1, 2]);
    }

    #[test]
    fn a_link_with_a_full_queue_is_given_up_at_once() {
        let (mut outbox, choice) = (Outbox::new(MemberId(1)), Bytes::from(vec![0; 1 << 20]));
        let taken = (0..100).take_while(|&index| {
            outbox.push(ToHost::Choose(crate::ids::RequestId(index), choice.clone()));
            outbox.check(Time::ZERO, Duration::MAX).is_ok()
        });
        assert_eq!(taken.count(), 15);
        assert_eq!(
            outbox.check(Time::ZERO, Duration::MAX).unwrap_err().reason,
            Reason::Overwhelmed
        );
    }
}
