//! Stories of lost hosts and restarted players, for any platform that real players use.

use std::ops::DerefMut;

use crate::seen;
use crate::support::game::*;
use crate::support::*;

/// A table on one platform.
pub trait Venue: DerefMut<Target = Table> + Sized {
    fn lobby(players: usize) -> Self;

    /// Makes sure that nothing more of this player's gets out.
    fn silence(&mut self, index: usize);

    /// Adds a player with the identity of one that has crashed.
    fn restart(&mut self, index: usize) -> usize;

    fn add_stranger(&mut self) -> usize;

    fn playing(players: usize) -> Self {
        let mut table = Self::lobby(players);
        table.start(b"a small map".into());
        table.until_started();
        table[HOST].act(Some(Seat(0)), END_TURN);
        table.until_all_in_step();
        table.forget();
        table
    }

    fn crash(&mut self, index: usize) {
        self.silence(index);
        self[index].is_blocked = true;
        self[index].driver = Driver::offline(config("Gone")).unwrap();
    }
}

/// Makes a test of each story.
#[macro_export]
macro_rules! survival_stories {
    ($venue:ty) => {
        $crate::survival_stories!($venue:
            a_match_outlives_a_crashed_host,
            a_match_outlives_a_host_that_says_goodbye,
            a_lobby_outlives_its_host_and_keeps_its_ways_in,
            a_restarted_member_takes_its_seat_again,
            a_restarted_member_finds_the_successor_by_the_old_invite,
            a_restarted_host_returns_by_its_old_room_code,
            a_host_that_restarts_at_once_returns_by_its_old_invite,
            a_host_of_two_that_restarts_finds_the_stranded_survivor,

        );
    };
    ($venue:ty: $($story:ident,)+) => {
        $(
            #[test]
            fn $story() {
                $crate::platforms::survival::$story::<$venue>();
            }
        )+
    };
}

pub fn entrance(player: &Player) -> Entrance {
    player.peer().lobby().unwrap().entrance.clone()
}

/// Waits until these players have all turned to one of their own, and says who that is.
#[track_caller]
pub fn until_succeeded(table: &mut Table, survivors: &[usize]) -> usize {
    let hosts = |table: &Table, index: usize| seen!(table[index], Event::HostChanged(id) => id);
    let start = table.clock.now();
    table.until(|table| {
        assert!(table.clock.now() < start + secs(9), "nobody has taken over");
        survivors.iter().all(|&index| !hosts(table, index).is_empty())
    });
    let chosen = hosts(table, survivors[0]);
    survivors.iter().for_each(|&index| assert_eq!(hosts(table, index), chosen));
    *survivors.iter().find(|&&index| [table[index].id] == *chosen).unwrap()
}

/// Has a player move for its seat out of turn, and checks that all of `players` agree on the
/// result.
#[track_caller]
pub fn assert_plays(table: &mut Table, index: usize, seat: u32, players: &[usize]) {
    let waivers = Waivers { turn: true, version: true };
    let request = table[index].peer().propose(Seat(seat), waivers, MOVE).unwrap();
    table.until(|table| !table[index].outcomes(request).is_empty());
    table.run(ms(400));
    assert_eq!(table[index].outcomes(request), [None]);
    for &other in players {
        assert_eq!(table[other].endings(), []);
        assert_eq!(table[other].position(), table[index].position(), "player {other}");
        assert_eq!(table[other].game, table[index].game, "player {other}");
    }
}

/// Joins by what a player kept, and waits until it has loaded the match and has its seat back.
#[track_caller]
pub fn rejoin(table: &mut Table, index: usize, typed: &str, seat: u32) {
    table[index].join(typed, "");
    table.until(|table| {
        assert_eq!(table[index].endings(), []);
        let peer = table[index].peer();
        peer.match_phase() == MatchPhase::Playing && !peer.match_info().unwrap().is_ai(Seat(seat))
    });
    assert_eq!(table[index].loads(), [LoadCause::Join]);
}

pub fn a_match_outlives_a_crashed_host<V: Venue>() {
    let table = &mut V::playing(4);
    let old = entrance(&table[HOST]);
    table.crash(HOST);
    let in_flight = table[1].propose(1, MOVE);
    let heir = until_succeeded(table, &[1, 2, 3]);
    assert_plays(table, 3, 3, &[1, 2, 3]);
    assert_eq!(table[1].outcomes(in_flight).len(), 1);
    (1..4).for_each(|index| assert_eq!(table[index].loads(), []));

    let new = entrance(&table[heir]);
    assert_eq!((new.lobby, &new.room_code), (old.lobby, &old.room_code));
    assert_eq!(new.invite == old.invite, table.server.is_some());
    (1..4).for_each(|index| assert_eq!(entrance(&table[index]), new));
}

pub fn a_match_outlives_a_host_that_says_goodbye<V: Venue>() {
    let table = &mut V::playing(3);
    let start = table.clock.now();
    table[HOST].peer().leave_lobby();
    until_succeeded(table, &[1, 2]);
    assert!(table.clock.now() - start < secs(2));
    assert_plays(table, 1, 1, &[1, 2]);
    assert_plays(table, 2, 2, &[1, 2]);
}

pub fn a_lobby_outlives_its_host_and_keeps_its_ways_in<V: Venue>() {
    let table = &mut V::lobby(3);
    let old = entrance(&table[HOST]);
    table[HOST].peer().leave_lobby();
    let heir = until_succeeded(table, &[1, 2]);
    table.run(ms(500));

    let late = table.add_stranger();
    table[late].peer().search("", false).unwrap();
    table.until(|table| table[late].has_seen(&Event::SearchFinished(1)));
    let listings = table[late].peer().listings().to_vec();
    let [listing] = &listings[..] else { panic!("the search found {listings:?}") };
    assert_eq!((listing.lobby, listing.host, listing.members), (old.lobby, table[heir].id, 2));

    for (index, typed) in [(late, &old.room_code), (HOST, &old.invite)] {
        table[index].join(typed, "");
        table.until(|table| table[index].peer().lobby_state() != LobbyState::Joining);
        assert_eq!(table[index].peer().lobby().map(|lobby| lobby.host), Ok(table[heir].id));
    }
}

pub fn a_restarted_member_takes_its_seat_again<V: Venue>() {
    let table = &mut V::playing(3);
    let code = entrance(&table[1]).room_code;
    table.crash(1);
    table.run(secs(1));
    let restarted = table.restart(1);
    rejoin(table, restarted, &code, 1);
    assert_plays(table, restarted, 1, &[HOST, 2]);

    // The others have its new whereabouts, or they could not be a majority.
    table.crash(HOST);
    until_succeeded(table, &[2, restarted]);
    assert_plays(table, restarted, 1, &[2]);
}

pub fn a_restarted_member_finds_the_successor_by_the_old_invite<V: Venue>() {
    let table = &mut V::playing(4);
    let invite = table[3].invite();
    [HOST, 3].into_iter().for_each(|index| table.crash(index));
    until_succeeded(table, &[1, 2]);
    let restarted = table.restart(3);
    rejoin(table, restarted, &invite, 3);
    assert_plays(table, restarted, 3, &[1, 2]);
}

pub fn a_restarted_host_returns_by_its_old_room_code<V: Venue>() {
    let table = &mut V::playing(3);
    let code = entrance(&table[HOST]).room_code;
    table.crash(HOST);
    let heir = until_succeeded(table, &[1, 2]);
    let restarted = table.restart(HOST);
    rejoin(table, restarted, &code, 0);
    assert_eq!(table[restarted].peer().lobby().unwrap().host, table[heir].id);
    assert_plays(table, restarted, 0, &[1, 2]);
}

pub fn a_host_that_restarts_at_once_returns_by_its_old_invite<V: Venue>() {
    let table = &mut V::playing(3);
    let invite = table[HOST].invite();
    table.crash(HOST);
    let restarted = table.restart(HOST);
    rejoin(table, restarted, &invite, 0);
    assert_plays(table, restarted, 0, &[1, 2]);
}

pub fn a_host_of_two_that_restarts_finds_the_stranded_survivor<V: Venue>() {
    let table = &mut V::playing(2);
    let invite = table[HOST].invite();
    table.crash(HOST);
    table.until(|table| table[1].has_seen(&Event::Stranded));
    let restarted = table.restart(HOST);
    rejoin(table, restarted, &invite, 0);
    assert_plays(table, restarted, 0, &[1]);
}
