//! One script gives one result, and a match survives, whatever carries it.

mod direct;
pub mod survival;

use std::net::Ipv4Addr;

use instep::platform::direct::seeded::SeededNetwork;

use crate::support::game::*;
use crate::support::*;

const SEATS: u32 = 3;

/// Plays a fixed match, with the seats dealt round the players. `until` runs everyone's frames
/// until its condition holds. Gives each player's state hash after every action.
fn play(table: &mut Table, until: impl Fn(&mut Table, &dyn Fn(&Table) -> bool)) -> Vec<[u8; 32]> {
    let players = table.players.len();
    let all = |table: &Table, is: &dyn Fn(&Player) -> bool| table.players.iter().all(is);
    table[HOST].peer().create_lobby(&LobbyOptions::default()).unwrap();
    until(table, &|table| table[HOST].peer().lobby().is_ok());
    (1..players).for_each(|index| table[index].join(&table[HOST].invite(), ""));
    until(table, &|table| all(table, &|one| one.peer().lobby().is_ok()));

    let seats = (0..SEATS).map(|seat| (Seat(seat), Some(table[seat as usize % players].id)));
    let seats = seats.collect();
    table[HOST].checkpoints = CheckpointChoice::Yes;
    table[HOST].start_match(2024, seats, noise(200_000));
    until(table, &|table| all(table, &|one| one.has_seen(&Event::MatchStarted)));

    let mut hashes = Vec::new();
    for step in 0..30 {
        let seat = table[HOST].game.turn().active[0].0;
        let index = seat as usize % players;
        let request = table[index].propose(seat, if step % 4 == 3 { END_TURN } else { MOVE });
        until(table, &|table| {
            table[index].outcomes(request) == [None]
                && all(table, &|one| {
                    one.position() == table[HOST].position() && !one.game.is_between_turns
                })
        });
        hashes.push(table[HOST].position().unwrap().1);
    }
    table[HOST].end_match();
    until(table, &|table| all(table, &|one| one.match_ends() == [MatchEnd::Finished]));
    assert!(all(table, &|one| one.loads() == [LoadCause::Start]));
    hashes
}

fn on_virtual_time(table: &mut Table, is_done: &dyn Fn(&Table) -> bool) {
    table.until(is_done);
}

fn on_real_time(table: &mut Table, is_done: &dyn Fn(&Table) -> bool) {
    wait_for(|| {
        table.players.iter_mut().for_each(Player::frame);
        is_done(table)
    });
}

fn table_of(drivers: impl IntoIterator<Item = Result<Driver>>) -> Table {
    let players =
        drivers.into_iter().map(|driver| Player::new(driver.unwrap(), Default::default()));
    let mut table = Table::new();
    table.players.extend(players);
    table
}

fn offline_hashes() -> Vec<[u8; 32]> {
    play(&mut table_of([Driver::offline(config("Alone"))]), on_real_time)
}

fn bad() -> Conditions {
    Conditions { delay: ms(50), jitter: ms(10), loss_per_million: 100_000, ..Conditions::default() }
}

#[test]
fn memory_gives_the_hashes_of_offline() {
    let mut table = Table::new();
    table.wires.set_conditions(bad());
    (0..3).for_each(|_| _ = table.add(config("Player")));
    assert_eq!(play(&mut table, on_virtual_time), offline_hashes());
}

#[test]
fn quic_on_a_bad_network_gives_the_hashes_of_offline() {
    let (mut table, network) = (Table::new(), SeededNetwork::new(1, bad()));
    (0..3).for_each(|_| _ = table.add_on(config("Player"), network.add()));
    assert_eq!(play(&mut table, on_virtual_time), offline_hashes());
}

#[test]
fn a_server_on_a_bad_network_gives_the_hashes_of_offline() {
    let mut table = Table::served(1, bad());
    (0..3).for_each(|_| _ = table.add(config("Player")));
    assert_eq!(play(&mut table, on_virtual_time), offline_hashes());
}

#[test]
fn direct_gives_the_hashes_of_offline() {
    let mut direct = DirectConfig::default();
    direct.listen_address = (Ipv4Addr::LOCALHOST, 0).into();
    direct.search_port = 0;

    let mut table = table_of((0..3).map(|_| Driver::direct(config("Player"), direct.clone())));
    assert_eq!(play(&mut table, on_real_time), offline_hashes());
}

#[test]
fn offline_only_turn_starts_and_the_ends_of_the_match_are_checkpoints() {
    let mut table = table_of([Driver::offline(config("Alone"))]);
    let player = &mut table[HOST];
    player.peer().create_lobby(&LobbyOptions::default()).unwrap();
    player.start_match(1, [(Seat(0), Some(player.id)), (Seat(1), None)].into(), Vec::new());
    player.frame();
    assert_eq!(player.peer().mode(), Mode::Single);
    for action in [MOVE, END_TURN, START_TURN, MOVE] {
        player.act(Some(Seat(0)), action);
    }
    player.end_match();

    let peer = player.peer();
    let checkpoints =
        (0..=5).filter(|&version| peer.log_entry(Version(version)).unwrap().is_checkpoint);
    assert_eq!(checkpoints.collect::<Vec<_>>(), [0, 3, 5]);
    assert_eq!((Game::read(&peer), peer.match_phase()), (player.game.clone(), MatchPhase::None));
}

#[test]
fn one_seed_gives_one_run() {
    let run = || {
        let mut table = Table::lobby(3);
        table.wires.set_conditions(bad());
        table[2].diverges_at = Some(Version(2));
        let mut table = table.started();
        table.pass_turn();
        (
            table.clock.now(),
            table.players.into_iter().map(|player| player.events).collect::<Vec<_>>(),
        )
    };
    assert_eq!(run(), run());
}
