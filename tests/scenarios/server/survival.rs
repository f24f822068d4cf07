//! Matches that outlive a player, a link or the server itself.

use std::ops::{Deref, DerefMut};

use super::*;
use crate::platforms::survival::{Venue, assert_plays, entrance, until_succeeded};

pub struct ServedTable<const NODES: usize = 1>(Table);

impl<const NODES: usize> Venue for ServedTable<NODES> {
    fn lobby(players: usize) -> Self {
        let conditions =
            Conditions { delay: ms(25), loss_per_million: 20_000, ..Default::default() };
        let mut table = Self(Table::clustered(1, conditions, NODES));
        (0..players).for_each(|_| _ = table.add_stranger());
        table.gather();
        table
    }

    fn silence(&mut self, index: usize) {
        self.0.crash(index);
    }

    fn restart(&mut self, index: usize) -> usize {
        self.add_twin(index)
    }

    fn add_stranger(&mut self) -> usize {
        self.add(config("Player"))
    }
}

impl<const NODES: usize> Deref for ServedTable<NODES> {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.0
    }
}

impl<const NODES: usize> DerefMut for ServedTable<NODES> {
    fn deref_mut(&mut self) -> &mut Table {
        &mut self.0
    }
}

crate::survival_stories!(ServedTable);

#[test]
fn a_host_that_was_cut_off_comes_back_as_a_member() {
    for outage in [secs(8), secs(45)] {
        let table = &mut <ServedTable>::playing(3);
        table.set_apart(&[HOST], true);
        let end = table.clock.now() + outage;
        let heir = until_succeeded(table, &[1, 2]);
        table.until(|table| table.clock.now() >= end);
        table.set_apart(&[HOST], false);
        table.until(|table| table[HOST].has_seen(&Event::HostChanged(table[heir].id)));
        table.run(secs(2));
        assert_plays(table, HOST, 0, &[1, 2]);
    }
}

#[test]
fn a_member_whose_link_has_timed_out_rejoins_by_itself() {
    let table = &mut <ServedTable>::playing(3);
    table.set_apart(&[1], true);
    table.run(secs(40));
    assert_plays(table, 2, 2, &[HOST]);
    table.set_apart(&[1], false);
    table.until(|table| table[1].has_seen(&Event::HostFound));
    table.run(secs(2));
    assert_plays(table, 1, 1, &[HOST, 2]);
    assert_eq!(table[1].loads(), []);
}

#[test]
fn a_match_and_its_code_outlive_a_restart_of_the_server() {
    for outage in [secs(0), secs(10), secs(90)] {
        let table = &mut <ServedTable>::playing(3);
        let code = entrance(&table[HOST]).room_code;
        table.server().kill();
        table.run(outage);
        table.server().start(|_| {});
        table.until(|table| metrics(table).clients == 3);
        table.until_united(0..3);
        table.until(|table| (0..3).all(|seat| !table[HOST].is_ai(seat)));
        assert_plays(table, 1, 1, &[HOST, 2]);
        assert_eq!(metrics(table).rooms, 1);

        table.crash(2);
        let restarted = table.restart(2);
        crate::platforms::survival::rejoin(table, restarted, &code, 2);
    }
}

#[test]
fn a_room_goes_when_its_players_have_all_crashed() {
    let table = &mut <ServedTable>::playing(3);
    (0..3).for_each(|index| table.crash(index));
    table.run(secs(35));
    let Metrics { clients, rooms, circuits, .. } = metrics(table);
    assert_eq!((clients, rooms, circuits), (0, 0, 0));
}

#[test]
fn a_clean_restart_of_the_server_costs_nobody_a_seat() {
    let table = &mut <ServedTable>::playing(3);
    table.server().hub().stop();
    table.until(|table| table.server().hub().has_stopped());
    table.server().kill();
    table.run(secs(1));
    table.server().start(|_| {});
    assert!(table.until(|table| metrics(table).circuits >= 2) < secs(6));
    table.run(secs(15));
    assert_ending(&losses(&table[1])[..1], Reason::ServerBusy, "shutting down");
    assert!((0..3).all(|seat| table[1].handovers(seat).is_empty()));
    assert_plays(table, 1, 1, &[HOST, 2]);
}

#[test]
fn a_server_that_comes_back_with_another_key_ends_the_lobby() {
    let table = &mut <ServedTable>::playing(3);
    table.server().impersonate();
    table.run(secs(40));
    for player in &table.players {
        assert_ending(&player.endings(), Reason::WrongIdentity, "another key");
    }
}
