//! Hosts that come and go, and Steam's own idea of who owns the lobby.

use super::SteamTable;
use crate::platforms::survival::{Venue, assert_plays, entrance, rejoin, until_succeeded};
use crate::seen;
use crate::support::*;

impl Venue for SteamTable {
    fn lobby(players: usize) -> Self {
        Self::lobby(players)
    }

    fn silence(&mut self, index: usize) {
        self.hub().kill(self.user(index));
    }

    fn restart(&mut self, index: usize) -> usize {
        self.add_client(self.user(index), |_| {})
    }

    fn add_stranger(&mut self) -> usize {
        self.add_user(|_| {})
    }
}

crate::survival_stories!(SteamTable);

impl SteamTable {
    /// Waits until Steam's lobby is owned by this player, and marked as its own.
    #[track_caller]
    fn until_owned_by(&mut self, index: usize) -> Duration {
        let (world, user) = (self.world.clone(), self.user(index));
        self.until(|table| {
            let view = world.hub.lobby(entrance(&table[index]).lobby.0).unwrap();
            view.owner == user && view.get("instep").starts_with(&user.to_string())
        })
    }
}

#[test]
fn the_one_whom_steam_makes_the_owner_succeeds_a_host_that_leaves() {
    for mut table in [SteamTable::lobby(4), SteamTable::playing(4)] {
        table[HOST].peer().leave_lobby();
        assert_eq!(until_succeeded(&mut table, &[1, 2, 3]), 3, "Steam picks the newest member");
        assert!(table.until_owned_by(3) < secs(1));
        assert_eq!(seen!(table[3], Event::OwnerChanged(owner) => owner), [table[3].id]);
    }
}

#[test]
fn an_owner_that_is_not_healthy_is_passed_over_and_hands_the_lobby_on() {
    let mut table = SteamTable::lobby(4);
    table[3].holds_loads = true;
    table.start(Vec::new());
    table.run(secs(1));
    table[HOST].peer().leave_lobby();
    assert_eq!(until_succeeded(&mut table, &[1, 2, 3]), 1);
    assert!(table.until_owned_by(1) < secs(3));
}

#[test]
fn a_successor_gets_the_lobby_once_steam_has_missed_the_crashed_host() {
    let mut table = SteamTable::playing(3);
    let old = entrance(&table[HOST]);
    table.crash(HOST);
    assert_eq!(until_succeeded(&mut table, &[1, 2]), 1);
    table[1].peer().set_lobby_data("Turn", "2").unwrap();
    assert!((secs(20)..secs(30)).contains(&table.until_owned_by(1)));

    let view = table.hub().lobby(old.lobby.0).unwrap();
    assert_eq!((view.get("Owner"), view.get("Turn"), view.kind), ("Player 1", "2", 2));
    assert_eq!(table.hub().lobbies(), [old.lobby.0]);
    table.run(ms(100));
    assert_eq!(seen!(table[2], Event::OwnerChanged(owner) => owner), [table[2].id, table[1].id]);
}

#[test]
fn a_successor_that_never_gets_the_lobby_opens_another_after_ninety_seconds() {
    let mut table = SteamTable::playing(2);
    let old = table.lobby_id();
    table.hub().set_cut(table.user(HOST), table.user(1), true);
    table.until(|table| table[1].has_seen(&Event::Stranded));
    table[1].peer().go_on_alone().unwrap();
    let took = table.until(|table| entrance(&table[1]).lobby != old);
    assert!((secs(90)..secs(93)).contains(&took), "{took:?}");
    table.until_owned_by(1);
    assert_eq!(table.view().members, [table.user(HOST)]);
}

#[test]
fn an_unplugged_member_is_missed_long_before_steam_says_so_and_reclaims_its_seat() {
    let mut table = SteamTable::playing(3);
    let (id, user) = (table[1].id, table.user(1));
    table.hub().set_unplugged(user, true);
    let noticed = table.until(|table| table[HOST].states_of(id) == [MemberState::Timeout]);
    assert!(noticed < secs(7), "{noticed:?}");
    table.until(|table| table[2].peer().match_info().unwrap().is_ai(Seat(1)));
    assert!(table.view().members.contains(&user));

    let (world, lobby) = (table.world.clone(), table.lobby_id().0);
    table.until(|_| !world.hub.lobby(lobby).unwrap().members.contains(&user));
    assert_plays(&mut table, 2, 2, &[HOST]);
    table.hub().set_unplugged(user, false);
    table.until(|table| table[1].has_seen(&Event::HostFound));
    table.run(secs(3));
    assert!(!table[HOST].peer().match_info().unwrap().is_ai(Seat(1)));
    assert_plays(&mut table, 1, 1, &[HOST, 2]);
    assert!(table.view().members.contains(&user));
}

#[test]
fn an_unplugged_host_that_comes_back_hands_its_lobby_to_the_successor() {
    let mut table = SteamTable::playing(3);
    table.hub().set_unplugged(table.user(HOST), true);
    let heir = until_succeeded(&mut table, &[1, 2]);
    table.hub().set_unplugged(table.user(HOST), false);
    assert!(table.until_owned_by(heir) < secs(15));
    table.run(secs(1));
    assert_plays(&mut table, HOST, 0, &[1, 2]);
}

#[test]
fn a_friends_only_match_takes_back_a_seat_holder_whose_friend_has_gone_and_no_stranger() {
    let mut table = SteamTable::new(3);
    for pair in [[HOST, 1], [1, 2]] {
        table.hub().befriend(table.user(pair[0]), table.user(pair[1]));
    }
    let options = options(|it| (it.visibility, it.late_join) = (Visibility::FriendsOnly, true));
    table[HOST].peer().create_lobby(&options).unwrap();
    table.run(ms(200));
    (1..3).for_each(|index| table.join(index, ""));
    table.start(Vec::new());
    table.until_started();
    (1..3).for_each(|index| table[index].peer().leave_lobby());
    table.run(secs(1));
    table.forget();

    let (code, stranger) = (entrance(&table[HOST]).room_code, table.add_stranger());
    rejoin(&mut table, 2, &code, 2);
    assert_plays(&mut table, 2, 2, &[HOST]);
    table.join(stranger, "");
    assert!(table[stranger].endings()[0].detail.contains("friends"));
    assert_eq!((table.view().kind, table.view().members), (1, vec![table.user(HOST)]));
}
