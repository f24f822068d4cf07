//! Our end of one link.

use super::context::Context;
use crate::event::Event;
use crate::health::Pulse;
use crate::ids::MemberId;
use crate::link::Ending;
use crate::time::Time;
use crate::wire::{Message, Outbox, Talk};

pub(super) struct Channel {
    pub outbox: Outbox,
    pub pulse: Pulse,
}

impl Channel {
    pub fn new(to: MemberId, now: Time) -> Self {
        Self { outbox: Outbox::new(to), pulse: Pulse::new(now) }
    }

    /// Refuses a link that is no longer worth keeping.
    pub fn check(&mut self, cx: &Context) -> Result<(), Ending> {
        self.pulse.check(cx.listened_at, &cx.config.timeouts)?;
        self.outbox.check(cx.listened_at, cx.config.timeouts.stall)
    }

    pub fn is_silent(&self, cx: &Context) -> bool {
        self.pulse.is_silent(cx.listened_at, &cx.config.timeouts)
    }

    pub fn poll_timeout(&self, cx: &Context) -> Time {
        self.pulse.poll_timeout(cx.listened_at, &cx.config.timeouts)
    }

    /// Notes a sign of life, and deals with pings and pongs. Other messages are the role's.
    pub fn handle(&mut self, now: Time, message: Message) -> Option<Message> {
        self.pulse.handle_message(now);
        match message {
            Message::Ping(sent) => self.outbox.push(Message::Pong(sent)),
            Message::Pong(sent) => self.pulse.handle_pong(now, sent),
            other => return Some(other),
        }
        None
    }
}

/// The event that delivers `talk` to our game.
pub(super) fn heard(from: MemberId, talk: Talk) -> Event {
    match talk {
        Talk::Chat(text) => Event::Chat(from, text),
        Talk::Debug(text) => Event::Debug(from, text),
        Talk::Reliable(bytes) => Event::Message { from, reliable: true, bytes },
        Talk::Unreliable(bytes) => Event::Message { from, reliable: false, bytes },
    }
}
