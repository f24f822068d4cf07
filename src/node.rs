//! One peer and one platform, and the pump that moves things between them.

use crate::config::Config;
use crate::error::Result;
use crate::peer::{Features, Peer};
use crate::platform::Platform;
use crate::time::Time;

pub(crate) struct Node {
    pub peer: Peer,
    pub platform: Box<dyn Platform>,
}

impl Node {
    /// `seed` feeds the draws that the game makes outside any entry.
    pub fn new(config: Config, platform: Box<dyn Platform>, seed: u64, now: Time) -> Result<Self> {
        let features = Features {
            is_online: platform.is_online(),
            has_friends: platform.has_friends(),
            has_server: platform.has_server(),
        };
        let peer = Peer::new(config.checked()?, platform.id(), features, seed, now);
        Ok(Self { peer, platform })
    }

    /// Takes in what has arrived, acts on it and on the time, and sends what can be sent.
    pub fn pump(&mut self, now: Time) {
        self.peer.handle_time(now);
        self.platform.receive(now);
        // What has arrived comes first, so that a pause of our own is not taken for others'
        // silence.
        self.exchange(now);
        self.peer.advance();
        self.exchange(now);
        self.peer.flush(&mut *self.platform);
        self.platform.transmit(now);
        self.peer.handle_lingering(self.platform.is_lingering());
    }

    /// Gives the platform its turn on the game's thread. A pump is due after it.
    pub fn update(&mut self, now: Time) {
        if self.peer.take_wants_pump() {
            self.pump(now);
        }
        self.platform.update(now);
        self.peer.handle_update();
    }

    /// Runs each command before the next notice, which may be about a link that the command closes.
    fn exchange(&mut self, now: Time) {
        loop {
            while let Some(command) = self.peer.poll_command(&mut *self.platform) {
                self.platform.handle_command(now, command);
            }
            let Some(notice) = self.platform.poll_notice() else { return };
            self.peer.handle_notice(notice);
        }
    }

    /// Pumps, and does any heavy work on the spot. For nodes that have no thread.
    pub fn pump_to_rest(&mut self, now: Time) {
        self.pump(now);
        while let Some(job) = self.peer.poll_job() {
            job.finish();
            self.pump(now);
        }
    }

    /// When to pump next, if nothing arrives before.
    pub fn poll_timeout(&self) -> Option<Time> {
        Time::earliest([self.peer.poll_timeout(), self.platform.poll_timeout()])
    }
}
