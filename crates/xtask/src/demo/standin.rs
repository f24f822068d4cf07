//! The Steam stand-in: an account and a library for each player, and whether they were used well.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use steam_standin::{Flavour, Hub};

use crate::players::Player;

/// One Steam, on the real clock and at its default limits.
pub struct Standin {
    hub: Hub,
    libraries: BTreeMap<Player, PathBuf>,
}

impl Standin {
    /// The players take turns at having a new SDK's library and an old one's.
    pub fn start(players: u8) -> Result<Self> {
        let hub = Hub::start();
        let flavours = [Flavour::New, Flavour::Old].into_iter().cycle();
        let libraries = Player::all(players).zip(flavours).map(|(player, flavour)| {
            let user = hub.add_user(&player.to_string());
            (player, hub.install(user, flavour))
        });
        Ok(Self { libraries: libraries.collect(), hub })
    }

    pub fn library(&self, player: Player) -> &Path {
        &self.libraries[&player]
    }

    /// Once the players have exited, fails if any of them misused Steam or left something open.
    pub fn verdict(&self) -> Result<&'static str> {
        let faults = self.hub.faults();
        ensure!(faults.is_empty(), "on the Steam stand-in: {}", faults.join("; "));
        Ok("the stand-in saw no misuse and no leak")
    }
}

#[cfg(test)]
mod tests {
    use steam_standin::Game;

    use super::*;

    #[test]
    fn a_player_that_leaves_a_socket_open_fails_the_demo() {
        let steam = Standin::start(2).unwrap();
        drop(Game::start(steam.library(Player::HOST)));
        steam.verdict().unwrap();

        Game::start(steam.library(Player::VICTIM)).listen(0);
        let error = steam.verdict().unwrap_err().to_string();
        assert!(error.contains("player-2 left") && error.contains("sockets: 1"), "{error}");
    }
}
