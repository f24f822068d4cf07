//! Driving the Steam platform.

use super::clock::Clock;
use super::thread::{self, Thread};
use super::{Driver, entropy};
use crate::config::Config;
use crate::error::Result;
use crate::node::Node;
use crate::platform::steam::{self, SteamConfig};

impl Driver {
    /// A player on Steam. If it has no name, it gets its Steam name. Lobbies, friends and invites
    /// move only during [`super::PeerGuard::update`]; its thread keeps links going between those.
    pub fn steam(config: Config, steam: SteamConfig) -> Result<Self> {
        let mut config = config.checked()?;
        let platform = steam::open(&steam, &config.game, config.timeouts.link)?;
        if config.player_name.is_empty() {
            let name = platform.persona_name().replace(char::is_control, " ");
            config.player_name = name[..name.floor_char_boundary(config.limits.name_bytes)].into();
        }
        let clock = Clock::real();
        let node = Node::new(config, Box::new(platform), entropy()?, clock.now())?;
        let mut driver = Self::new(node, clock);
        driver.shared.state.lock().update_only = steam.update_only;
        driver.thread = Some(Thread::spawn(driver.shared.clone(), thread::poll()?)?);
        Ok(driver)
    }
}
