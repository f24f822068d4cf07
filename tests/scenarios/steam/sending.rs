//! Keeping to Steam's message size, buffer and rate.

use super::SteamTable;
use crate::seen;
use crate::support::*;
use crate::transfer::{play_through_a_large_repair, play_through_refused_sends};

#[test]
fn twenty_megabytes_cross_steams_default_link_while_play_goes_on() {
    let SteamTable { table, world, .. } = SteamTable::lobby(3);
    let host = table[HOST].id.0;
    play_through_a_large_repair(table);
    assert!(
        world.hub.peak_queued_bytes(host) < 100_000,
        "little waits where it cannot be overtaken"
    );
}

#[test]
fn nothing_reliable_is_lost_while_steam_refuses_sends() {
    let SteamTable { table, world, .. } = SteamTable::lobby(3);
    play_through_refused_sends(table, |_, id, is_refusing| {
        world.hub.set_refusing(id.0, is_refusing)
    });
}

#[test]
fn the_send_rate_is_a_setting() {
    let seconds = [256 << 10, 2 << 20].map(|rate| {
        let mut table = SteamTable::new(0);
        (0..2).for_each(|_| _ = table.add_user(|steam| steam.bytes_per_second = rate));
        table.gather();
        table.start(noise(2 << 20));
        table.until(|table| table[1].has_seen(&Event::MatchStarted)).as_secs()
    });
    assert_eq!(seconds, [8, 1]);
}

#[test]
fn what_was_sent_before_a_kick_arrives_before_it() {
    let mut table = SteamTable::lobby(2);
    table[HOST].peer().send_message(Audience::Others, true, &noise(256 << 10)).unwrap();
    table[HOST].peer().kick(table[1].id).unwrap();
    table.run(secs(3));
    assert_eq!(seen!(table[1], Event::Message { bytes, .. } => bytes), [noise(256 << 10)]);
    assert_eq!(table[1].reasons(), [Reason::Kicked]);
}

#[test]
fn a_stalled_guest_keeps_its_links_and_a_joiner_gets_in_afterwards() {
    let mut table = SteamTable::lobby(2);
    let late = table.add_user(|_| {});
    table[late].join(&table[HOST].invite(), "");
    table[HOST].is_blocked = true;
    table.run(secs(25));
    assert_eq!(table[1].states_of(table[HOST].id), []);
    assert_eq!(table[late].peer().lobby_state(), LobbyState::Joining);

    table[HOST].is_blocked = false;
    table.run(secs(4));
    table.assert_in_lobby(late);
}

#[test]
fn a_cut_link_times_out_with_a_reason_on_both_sides() {
    let mut table = SteamTable::playing(2);
    table.hub().set_cut(table.user(HOST), table.user(1), true);
    table.run(secs(20));
    assert_eq!(table[HOST].states_of(table[1].id), [MemberState::Timeout], "past Steam's own 10 s");
    table.run(secs(20));
    let losses = seen!(table[1], Event::HostLost(ending) => ending.reason);
    assert_eq!([losses, table[HOST].reasons_for(table[1].id)], [[Reason::TimedOut]; 2]);
    assert_eq!(table[1].peer().host_state(), HostState::Stranded);
}
