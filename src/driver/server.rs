//! A driver on the server platform.

use super::clock::{self, Clock};
use super::thread::{self, Thread};
use super::{Driver, entropy};
use crate::config::Config;
use crate::error::Result;
use crate::node::Node;
use crate::platform::server::{self, ServerConfig};

impl Driver {
    /// A player whose lobbies and links go through `instep serve`. It starts to log in at once, and
    /// [`crate::Event::PlatformChanged`] tells how that went. No call has to wait for that.
    pub fn server(config: Config, server: ServerConfig) -> Result<Self> {
        let config = config.checked()?;
        let (poll, epoch) = (thread::poll()?, clock::epoch());
        let platform = server::open(server, config.timeouts.link, poll.registry(), epoch)?;
        let clock = Clock::Real(epoch);
        let mut driver =
            Self::new(Node::new(config, Box::new(platform), entropy()?, clock.now())?, clock);
        driver.thread = Some(Thread::spawn(driver.shared.clone(), poll)?);
        Ok(driver)
    }
}
