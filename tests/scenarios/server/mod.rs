//! Whole peers that go through a server.

mod login;
mod queue;
mod survival;
mod verdicts;

use instep_server::Metrics;

use crate::seen;
use crate::support::*;

/// So many players, each a 40 ms round trip from the server, and in no lobby.
fn crowd(players: usize) -> Table {
    let mut table = Table::served(1, Conditions { delay: ms(20), ..Conditions::default() });
    (0..players).for_each(|_| _ = table.add(config("Player")));
    table
}

fn metrics(table: &Table) -> Metrics {
    table.server().hub().metrics()
}

fn losses(player: &Player) -> Vec<Ending> {
    seen!(player, Event::ServerLost(ending) => ending)
}

#[track_caller]
fn assert_ending(endings: &[Ending], reason: Reason, words: &str) {
    let fits = |it: &Ending| it.reason == reason && it.detail.contains(words);
    assert!(matches!(endings, [ending] if fits(ending)), "{endings:?}");
}
