//! The Steam platform: Steam's lobbies, friends and invites, and links over its P2P network.
//!
//! `docs/steam.md` describes it, and gives its formats.

mod api;
mod board;
mod invites;
mod link;
mod membership;
mod openings;
mod people;
mod platform;
mod search;
mod sockets;
mod target;

use std::path::PathBuf;
use std::time::Duration;

pub use self::api::Callback;
use self::api::{Settings, Steam};
use self::invites::Invites;
pub use self::platform::SteamPlatform;
pub use self::target::parse as parse_target;
use crate::error::{Result, ensure};

/// How to set up the Steam platform.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SteamConfig {
    /// Whether we initialise, pump and shut down Steam. Otherwise we are a guest: the game does
    /// those, and forwards its callbacks.
    pub is_owner: bool,
    /// Steam's library. By default a guest uses the copy that the game has loaded, and an owner the
    /// one that the system finds.
    pub library: Option<PathBuf>,
    /// Where every peer listens, and the channel of in-game invites. The same on all peers.
    pub virtual_port: u16,
    /// The fixed rate at which Steam sends on each link.
    pub bytes_per_second: u32,
    /// Whether to take in-game invites. We then accept connectionless sessions from anyone, and
    /// close them after 20 s, so the game cannot use them itself.
    pub game_invites: bool,
    /// Whether to call Steam's sockets only during an update, and never from our thread. A game
    /// that stalls then sends no heartbeats.
    pub update_only: bool,
}

impl Default for SteamConfig {
    fn default() -> Self {
        Self {
            is_owner: false,
            library: None,
            virtual_port: 731,
            // Steam's own default.
            bytes_per_second: 256 << 10,
            game_invites: false,
            update_only: false,
        }
    }
}

/// Opens the platform for `game`. A link that hears nothing for `link_timeout` has timed out.
pub fn open(config: &SteamConfig, game: &str, link_timeout: Duration) -> Result<SteamPlatform> {
    let SteamConfig { virtual_port, bytes_per_second, .. } = *config;
    ensure!(
        (16 << 10..=64 << 20).contains(&bytes_per_second),
        BadArgument,
        "Steam's send rate is {bytes_per_second} bytes a second, and must be from 16 KiB to 64 MiB"
    );
    let steam = Steam::open(config.library.as_deref(), config.is_owner)?;
    ensure!(steam.id().0 != 0, PlatformFailed, "nobody is logged in to Steam");
    let invites = Invites::new(&steam, game, virtual_port.into(), config.game_invites);
    Ok(SteamPlatform::new(
        steam,
        Settings { virtual_port, bytes_per_second, link_timeout },
        invites,
    ))
}
