//! Large checkpoints over slow links.

use instep::platform::direct::seeded::SeededNetwork;

use crate::seen;
use crate::support::game::*;
use crate::support::*;

fn slow(bytes_per_second: u32) -> Conditions {
    Conditions {
        delay: ms(25),
        bytes_per_second: Some(bytes_per_second),
        buffer_bytes: 512 << 10,
        ..Conditions::default()
    }
}

fn progress(player: &Player, of: MemberId) -> Vec<(u64, u64)> {
    seen!(player, Event::Transfer { member, bytes, total_bytes } if member == of => (bytes, total_bytes))
}

/// Repairs player 1 with 20 MB at 256 KiB/s, while the host acts once a second.
pub fn play_through_a_large_repair(mut table: Table) {
    table.start(noise(20_000_000));
    table.until_started();
    table.run(secs(2));
    table.forget();

    table[1].refuse_deltas();
    table[1].diverges_at = Some(Version(1));
    let (mut seconds, mut worst_ping_ms) = (0, 0);
    while table[1].loads().is_empty() {
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(secs(1));
        seconds += 1;
        assert!(seconds < 100, "the link carries it in 77 s");
        assert_eq!(table[2].game.actions, seconds, "play goes on");
        let pings = [HOST, 1].map(|index| table[index].health_of(table[1].id).ping_ms);
        worst_ping_ms = pings.into_iter().fold(worst_ping_ms, u32::max);
    }
    table.until_all_in_step();

    assert!(worst_ping_ms < 1000, "{worst_ping_ms}");
    table.assert_untroubled([HOST, 2]);
    assert_eq!(table[1].host_news(), []);
    let loads = seen!(table[1], Event::Load { version, .. } => version);
    assert_eq!(
        (loads, table[1].game.actions),
        (vec![Version(1)], seconds),
        "later actions follow the load"
    );
    assert_eq!(table[2].states_of(table[1].id), [MemberState::Loading, MemberState::Ok]);
    for watcher in [HOST, 1] {
        let steps = progress(&table[watcher], table[1].id);
        assert!(steps.len() > 60 && steps.is_sorted(), "{}", steps.len());
        assert!(steps.last().is_some_and(|(bytes, total)| bytes == total && *total > 20_000_000));
    }
}

#[test]
fn twenty_megabytes_cross_a_slow_link_while_play_goes_on() {
    let table = Table::lobby(3);
    table.wires.set_conditions(slow(256 << 10));
    play_through_a_large_repair(table);
}

#[test]
fn twenty_megabytes_cross_a_slow_link_over_quic_too() {
    let network = SeededNetwork::new(1, slow(256 << 10));
    let mut table = Table::new();
    for name in ["Host", "Slow", "Other"] {
        table.add_on(config(name), network.add());
    }
    table.gather();
    play_through_a_large_repair(table);
}

#[test]
fn a_crawling_download_counts_as_life() {
    let mut table = Table::lobby(2);
    table.wires.set_conditions(slow(20_000));
    table.start(noise(4_000_000));
    let took = table.until(|table| table[HOST].has_seen(&Event::MatchStarted));

    assert!(took > secs(200), "well past the limit on loading without progress: {took:?}");
    assert_eq!(table[HOST].states_of(table[1].id), [MemberState::Loading, MemberState::Ok]);
    assert!(!table[1].states_of(table[HOST].id).contains(&MemberState::Timeout));
}

#[test]
fn a_checkpoint_is_compressed() {
    let mut table = Table::lobby(2);
    table.start(b"plains, hills, ".repeat(100_000));
    table.until_started();
    let (_, total_bytes) = *progress(&table[1], table[1].id).last().unwrap();
    assert!(total_bytes < 15_000, "{total_bytes}");
}

#[test]
fn nothing_reliable_is_lost_while_the_platform_refuses_sends() {
    play_through_refused_sends(Table::lobby(3), |table, id, is_refusing| {
        table.wires.set_refusing(id, is_refusing)
    });
}

/// Has the platforms of the host and of player 1 refuse every send for five seconds.
pub fn play_through_refused_sends(mut table: Table, set_refusing: impl Fn(&Table, MemberId, bool)) {
    table.start(noise(300_000));
    table.until_started();
    table.pass_turn();
    table[HOST].peer().push_force_update(Some(table[2].id)).unwrap();
    table.run(ms(40));
    table.forget();

    for index in [HOST, 1] {
        set_refusing(&table, table[index].id, true);
    }
    let waivers = Waivers { version: true, ..Waivers::default() };
    let mut requests = Vec::new();
    for round in 0..10u8 {
        table[HOST].act(Some(Seat(1)), MOVE);
        table[HOST].peer().set_settings(&[round]).unwrap();
        table[HOST].peer().send_chat(&round.to_string()).unwrap();
        table[1].peer().send_message(Audience::Others, true, &[round]).unwrap();
        requests.push(table[1].peer().propose(Seat(1), waivers, MOVE).unwrap());
        table.run(ms(500));
    }
    for index in [HOST, 1] {
        set_refusing(&table, table[index].id, false);
    }
    table.run(secs(4));
    table.until_all_in_step();

    assert_eq!(table[2].game.actions, 22);
    assert!(requests.iter().all(|&request| table[1].outcomes(request) == [None]));
    assert_eq!(seen!(table[2], Event::Chat(_, line) => line).concat(), "0123456789");
    assert_eq!(seen!(table[2], Event::Message { bytes, .. } => bytes[0]), Vec::from_iter(0..10));
    assert_eq!(
        (&table[2].peer().lobby().unwrap().settings[..], table[1].loads()),
        (&[9][..], vec![])
    );
}

#[test]
fn members_who_load_one_checkpoint_share_one_packed_copy() {
    let mut table = Table::lobby(9);
    table.wires.set_conditions(slow(100_000));
    let map = noise(8 << 20);
    let peak_mib = memory::peak_mib(|| {
        table.start(map);
        table.run(secs(1));
    });
    assert!(peak_mib < 4 * 8, "the store, the packed copy and the game's: {peak_mib} MiB");
}
