//! Three nodes and a real Valkey or Redis.

use std::collections::BTreeMap;

use instep::MatchEnd;
use tempfile::TempDir;

use super::player::Player;
use super::redis::{PASSWORD, Redis};
use super::*;

const ROOM_SIZE: usize = 4;

/// Nodes with one key, which know of each other.
pub fn start(redis: &Redis, count: u64) -> Vec<Server> {
    let keys = TempDir::new().unwrap();
    let key = keys.path().join("key").display().to_string();
    let mut flags = vec!["--key", &key, "--http", "127.0.0.1:0", "--log", "debug"];
    let url = redis.url();
    flags.extend(["--directory", &url, "--max-clients-per-address", "1000"]);
    let nodes = Vec::from_iter((0..count).map(|_| Server::start(&flags)));
    wait_for(|| nodes.iter().all(|node| node.metric("nodes") == count).then_some(()));
    nodes
}

fn queue(nodes: &[Server], count: usize) -> Vec<Player> {
    let entrances = nodes.iter().cycle().take(count);
    entrances.map(|node| Player::queue(client(node.config()), ROOM_SIZE as u32)).collect()
}

fn play_until(
    players: &mut [Player],
    (actions, ends): (u8, bool),
    is_done: impl Fn(&Player) -> bool,
) {
    wait_for(|| {
        players.iter_mut().for_each(|player| player.frame(actions, ends));
        players.iter().all(&is_done).then_some(())
    });
}

fn play_to(players: &mut [Player], actions: u8) {
    play_until(players, (actions, false), |player| player.has_reached(actions));
}

/// Everyone was matched once, with a full room, and ends as the others there do.
fn finish(players: &mut [Player], actions: u8) {
    play_until(players, (actions, true), |player| player.end.is_some());
    let mut rooms = BTreeMap::<_, Vec<_>>::new();
    for player in players {
        assert_eq!((player.matches, player.end), (1, Some(MatchEnd::Finished)));
        assert!(player.has_reached(actions) && !player.has_reached(actions + 1));
        let peer = player.driver.peer();
        let (lobby, info) = (peer.lobby().unwrap().entrance.lobby, peer.match_info().unwrap());
        rooms.entry(lobby).or_default().push((info.applied, info.state_hash, info.chain_hash));
    }
    rooms.values().for_each(|ends| assert_eq!(*ends, [ends[0]; ROOM_SIZE]));
}

fn sum(nodes: &[Server], metric: &str) -> u64 {
    nodes.iter().map(|node| node.metric(metric)).sum()
}

fn until_sum(nodes: &[Server], metric: &str, wanted: u64) {
    wait_for(|| (sum(nodes, metric) == wanted).then_some(()));
}

#[test]
fn two_hundred_are_matched_once_and_finish_after_a_node_and_then_the_directory_die() {
    let redis = Redis::start();
    let mut nodes = start(&redis, 3);
    let mut players = queue(&nodes, 200);
    play_to(&mut players, 2);
    until_sum(&nodes, "rooms", 50);
    until_sum(&nodes, "placements_total", 200);

    nodes.sort_by_key(|node| node.metric("rooms"));
    let moved = nodes[2].metric("rooms") as usize * ROOM_SIZE;
    players.iter_mut().for_each(|player| player.frame(3, false));
    assert_eq!(sum(&nodes, "placements_total"), 200);
    drop(nodes.pop());
    play_to(&mut players, 4);
    assert!(players.iter().filter(|player| player.losses > 0).count() >= moved);
    until_sum(&nodes, "rooms", 50);

    let port = redis.port;
    drop(redis);
    until_sum(&nodes, "directory_up", 0);
    finish(&mut players, 6);

    let redis = wait_for(|| Redis::start_at(port, &[]));
    wait_for(|| (redis.rooms() == 50).then_some(()));
    assert!(nodes.iter().all(|node| !node.log().contains(PASSWORD)));
}

#[test]
fn a_node_that_is_told_to_stop_hands_its_matches_on() {
    let redis = Redis::start();
    let mut nodes = start(&redis, 3);
    let mut players = queue(&nodes, 12);
    for actions in [2, 4] {
        play_to(&mut players, actions);
        until_sum(&nodes, "rooms", 3);
        nodes.sort_by_key(|node| node.metric("rooms"));
        assert!(nodes.pop().unwrap().terminate().success());
    }
    finish(&mut players, 6);
    until_sum(&nodes, "rooms", 3);
}
