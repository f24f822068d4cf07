//! What carries a demo's match.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::cluster::Cluster;
use super::options::{Options, Platform};
use super::standin::Standin;
use crate::players::Player;
use crate::server::Server;

pub enum Venue {
    Direct,
    Steam(Standin),
    Server(Server),
    Cluster(Cluster),
}

impl Venue {
    pub fn open(options: &Options, profile: &str) -> Result<Self> {
        Ok(match options.platform {
            Platform::Direct => Self::Direct,
            Platform::SteamStandin => Self::Steam(Standin::start(options.players)?),
            Platform::Server => Self::Server(Server::start(profile)?),
            Platform::Cluster => Self::Cluster(Cluster::start(profile)?),
        })
    }

    /// Gives a player's game the flags for being there. Its key, if it has one, is kept in `keys`.
    pub fn introduce(&self, player: Player, keys: &Path, game: &mut Command) {
        match self {
            Self::Direct => {}
            // Its account there is its identity, and bears its name.
            Self::Steam(steam) => {
                game.args(["--steam", "--steam-library"]).arg(steam.library(player));
                return;
            }
            Self::Server(server) => _ = game.args(server.flags()),
            Self::Cluster(cluster) => cluster.introduce(player, game),
        }
        let name = player.to_string();
        game.args(["--name", &name, "--identity"]).arg(keys.join(&name));
    }
}
