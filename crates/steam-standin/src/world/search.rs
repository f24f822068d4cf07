//! Searching for lobbies.

use std::mem;

use super::lobbies::{INVISIBLE, PUBLIC};
use super::{ClientId, LobbyView, World};
use crate::layout::Callback;

/// `k_ELobbyDistanceFilterWorldwide`.
pub const WORLDWIDE: i32 = 3;
const MAX_RESULTS: usize = 50;

#[derive(PartialEq, Eq)]
pub enum Filter {
    /// With an `ELobbyComparison` of the lobby's value to this one.
    Text { key: String, value: String, comparison: i32 },
    /// An `ELobbyDistanceFilter`.
    Distance(i32),
}

impl Filter {
    fn passes(&self, lobby: &LobbyView) -> bool {
        let Self::Text { key, value, comparison } = self else { return true };
        let order = lobby.get(key).cmp(value);
        match comparison {
            -2 => order.is_le(),
            -1 => order.is_lt(),
            0 => order.is_eq(),
            1 => order.is_gt(),
            2 => order.is_ge(),
            _ => order.is_ne(),
        }
    }
}

#[derive(Default)]
pub struct Search {
    /// For the next search.
    filters: Vec<Filter>,
    /// The only call that may still be answered.
    latest_call: u64,
    found: Vec<u64>,
}

impl World {
    pub fn add_filter(&mut self, client: ClientId, filter: Filter) {
        self.client_mut(client).search.filters.push(filter);
    }

    pub fn search(&mut self, client: ClientId) -> u64 {
        let call = self.next_serial().into();
        let search = &mut self.client_mut(client).search;
        search.latest_call = call;
        let filters = mem::take(&mut search.filters);
        self.later(client, move |world| {
            let found = world.matches(world.user_of(client), &filters);
            world.later(client, move |world| {
                let search = &mut world.client_mut(client).search;
                if search.latest_call == call {
                    search.found = found.iter().map(|&(id, _)| id).collect();
                    world.complete(client, call, Callback::LobbyList { count: found.len() as u32 });
                    found.into_iter().for_each(|(id, view)| world.glimpse(client, id, view));
                }
            });
        });
        call
    }

    pub fn found(&self, client: ClientId) -> &[u64] {
        &self.client(client).search.found
    }

    fn matches(&self, user: u64, filters: &[Filter]) -> Vec<(u64, LobbyView)> {
        let worldwide = filters.contains(&Filter::Distance(WORLDWIDE));
        let is_listed = |lobby: &LobbyView| {
            matches!(lobby.kind, PUBLIC | INVISIBLE)
                && !lobby.is_full()
                && (worldwide || self.user(lobby.owner).region == self.user(user).region)
                && filters.iter().all(|filter| filter.passes(lobby))
        };
        let listed = self.lobbies.iter().filter(|(_, it)| self.is_online(user) && is_listed(it));
        listed.take(MAX_RESULTS).map(|(&id, lobby)| (id, lobby.seen_from_outside())).collect()
    }
}
