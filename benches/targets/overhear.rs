//! A platform that keeps a copy of each message that it hands its peer.

use std::sync::Arc;

use bytes::Bytes;
use instep::link::{Command, Full, Lane, Links, Notice};
use instep::platform::Platform;
use instep::time::Time;
use instep::{MemberId, Result, Target};
use parking_lot::Mutex;

pub struct Overheard<P> {
    platform: P,
    pub heard: Arc<Mutex<Vec<Bytes>>>,
}

impl<P> Overheard<P> {
    pub fn new(platform: P) -> Self {
        Self { platform, heard: Arc::default() }
    }
}

impl<P: Platform> Links for Overheard<P> {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        self.platform.send(to, lane, message)
    }
}

impl<P: Platform> Platform for Overheard<P> {
    fn poll_notice(&mut self) -> Option<Notice> {
        let notice = self.platform.poll_notice()?;
        if let Notice::Message(_, _, message) = &notice {
            self.heard.lock().push(message.clone());
        }
        Some(notice)
    }

    fn id(&self) -> MemberId {
        self.platform.id()
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        self.platform.parse_target(text)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.platform.handle_command(now, command);
    }

    fn receive(&mut self, now: Time) {
        self.platform.receive(now);
    }

    fn transmit(&mut self, now: Time) {
        self.platform.transmit(now);
    }

    fn poll_timeout(&self) -> Option<Time> {
        self.platform.poll_timeout()
    }

    fn is_lingering(&self) -> bool {
        self.platform.is_lingering()
    }
}
