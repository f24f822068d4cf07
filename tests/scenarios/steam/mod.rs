//! Whole peers on the Steam stand-in. Every story ends by checking that nothing was left open.

mod guest;
mod invites;
mod lobbies;
mod outages;
mod people;
mod sending;
mod starting;
mod succession;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use steam_standin::{Flavour, Hub, LobbyView};

use crate::standin::{Host, World};
use crate::support::*;

/// A table whose players are on one Steam. Every other one is a guest, the host included.
pub struct SteamTable {
    table: Table,
    games: Vec<Option<Host>>,
    world: Arc<World>,
}

impl SteamTable {
    fn new(players: usize) -> Self {
        let mut table = Self { table: Table::new(), games: Vec::new(), world: World::new() };
        (0..players).for_each(|_| _ = table.add_user(|_| {}));
        table
    }

    fn lobby(players: usize) -> Self {
        let mut table = Self::new(players);
        table.gather();
        table
    }

    fn playing(players: usize) -> Self {
        let Self { table, games, world } = Self::lobby(players);
        Self { table: table.started(), games, world }
    }

    fn add_user(&mut self, change: impl FnOnce(&mut SteamConfig)) -> usize {
        let user = self.world.add_user(&format!("User {}", self.players.len()));
        self.add_client(user, change)
    }

    fn add_client(&mut self, user: u64, change: impl FnOnce(&mut SteamConfig)) -> usize {
        let index = self.players.len();
        let mut steam = SteamConfig::default();
        steam.is_owner = index % 2 == 1;
        change(&mut steam);
        let client = self.world.open(user, [Flavour::Old, Flavour::New][index / 2 % 2], steam);
        self.games.push(client.game.clone());
        self.table.add_on(config(&format!("Player {index}")), client)
    }

    fn hub(&self) -> &Hub {
        &self.world.hub
    }

    fn user(&self, index: usize) -> u64 {
        self[index].id.0
    }

    fn lobby_id(&self) -> LobbyId {
        self[HOST].peer().lobby().unwrap().entrance.lobby
    }

    /// The host's lobby, as Steam has it.
    fn view(&self) -> LobbyView {
        self.hub().lobby(self.lobby_id().0).unwrap()
    }

    fn join_id(&mut self, index: usize, lobby: LobbyId) {
        self[index].peer().join_lobby(Target::Lobby(lobby), "").unwrap();
        self.until(|table| table[index].peer().lobby_state() != LobbyState::Joining);
    }

    #[track_caller]
    fn assert_in_lobby(&self, index: usize) {
        assert_eq!(
            (self[index].endings(), self[index].peer().lobby_state()),
            (vec![], LobbyState::InLobby)
        );
    }
}

impl Deref for SteamTable {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl DerefMut for SteamTable {
    fn deref_mut(&mut self) -> &mut Table {
        &mut self.table
    }
}
