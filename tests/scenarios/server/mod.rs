//! Whole peers that go through a server.

mod cluster;
mod failover;
mod login;
mod queue;
mod survival;
mod verdicts;

use instep_server::Metrics;

use crate::seen;
use crate::support::*;

/// So many players, each a 40 ms round trip from the server, and in no lobby.
fn crowd(players: usize) -> Table {
    crowd_at(1, players)
}

/// As that, with so many nodes. Player K enters at node K, or K modulo that.
fn crowd_at(nodes: usize, players: usize) -> Table {
    let conditions = Conditions { delay: ms(20), ..Conditions::default() };
    let mut table = Table::clustered(1, conditions, nodes);
    (0..players).for_each(|_| _ = table.add(config("Player")));
    table
}

/// One count from each node that is up.
fn each_node<T>(table: &Table, count: impl Fn(Metrics) -> T) -> Vec<T> {
    let nodes = table.server().nodes().filter(|node| node.is_up());
    nodes.map(|node| count(node.hub().metrics())).collect()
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
