//! The Steam stand-in: an account and a library for each player, and whether they were used well.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use steam_standin::{Flavour, Hub};

use super::players::Player;

/// One Steam, on the real clock and at its default limits.
pub struct Standin {
    hub: Hub,
    accounts: BTreeMap<Player, Account>,
}

struct Account {
    user: u64,
    library: PathBuf,
}

impl Standin {
    /// The players take turns at having a new SDK's library and an old one's.
    pub fn start(players: u8) -> Result<Self> {
        let hub = Hub::start();
        let flavours = [Flavour::New, Flavour::Old].into_iter().cycle();
        let accounts = Player::all(players).zip(flavours).map(|(player, flavour)| {
            let user = hub.add_user(&player.to_string());
            (player, Account { user, library: hub.install(user, flavour) })
        });
        Ok(Self { accounts: accounts.collect(), hub })
    }

    pub fn library(&self, player: Player) -> &Path {
        &self.accounts[&player].library
    }

    /// Once the players have exited, fails if any of them misused Steam or left something open.
    pub fn verdict(&self) -> Result<&'static str> {
        let violations = self.hub.violations();
        ensure!(violations.is_empty(), "Steam was misused: {}", violations.join("; "));
        for (player, account) in &self.accounts {
            let leaks = self.hub.leaks(account.user);
            ensure!(leaks.is_empty(), "{player} left something open in Steam: {leaks:?}");
        }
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
        assert!(error.starts_with("player-2 left") && error.contains("sockets: 1"), "{error}");
    }
}
