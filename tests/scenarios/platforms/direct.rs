//! Whole peers on the direct platform, over the seeded network.

use std::ops::{Deref, DerefMut};

use instep::platform::direct::Identity;
use instep::platform::direct::seeded::SeededNetwork;

use super::survival::{Venue, assert_plays, until_succeeded};
use crate::support::*;

struct DirectTable {
    table: Table,
    network: SeededNetwork,
    identities: Vec<Identity>,
}

impl DirectTable {
    fn add_as(&mut self, identity: Identity) -> usize {
        self.identities.push(identity.clone());
        self.table.add_on(config("Player"), self.network.add_as(identity))
    }
}

impl Venue for DirectTable {
    fn lobby(players: usize) -> Self {
        let conditions =
            Conditions { delay: ms(50), loss_per_million: 20_000, ..Default::default() };
        let network = SeededNetwork::new(1, conditions);
        let mut table = Self { table: Table::new(), network, identities: Vec::new() };
        (0..players).for_each(|_| _ = table.add_stranger());
        table.gather();
        table
    }

    fn silence(&mut self, index: usize) {
        self.network.set_cut(self[index].id, true);
    }

    /// It comes back at another address.
    fn restart(&mut self, index: usize) -> usize {
        self.network.set_cut(self[index].id, false);
        self.add_as(self.identities[index].clone())
    }

    fn add_stranger(&mut self) -> usize {
        self.add_as(self.network.new_identity())
    }
}

impl Deref for DirectTable {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl DerefMut for DirectTable {
    fn deref_mut(&mut self) -> &mut Table {
        &mut self.table
    }
}

crate::survival_stories!(DirectTable);

#[test]
fn a_host_that_was_cut_off_comes_back_as_a_member() {
    for outage in [secs(8), secs(45)] {
        let table = &mut DirectTable::playing(3);
        table.network.set_cut(table[HOST].id, true);
        let end = table.clock.now() + outage;
        let heir = until_succeeded(table, &[1, 2]);
        table.until(|table| table.clock.now() >= end);
        table.network.set_cut(table[HOST].id, false);
        table.until(|table| table[HOST].has_seen(&Event::HostChanged(table[heir].id)));
        table.run(secs(2));
        assert_plays(table, HOST, 0, &[1, 2]);
    }
}

#[test]
fn a_member_whose_link_has_timed_out_rejoins_by_itself() {
    let table = &mut DirectTable::playing(3);
    table.network.set_cut(table[1].id, true);
    table.run(secs(40));
    assert_plays(table, 2, 2, &[HOST]);
    table.network.set_cut(table[1].id, false);
    table.until(|table| table[1].has_seen(&Event::HostFound));
    table.run(secs(2));
    assert_plays(table, 1, 1, &[HOST, 2]);
    assert_eq!(table[1].loads(), []);
}
