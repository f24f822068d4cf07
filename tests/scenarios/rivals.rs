//! Partitions, and two peers that both think they are the host.

use instep::ids::{Epoch, Lineage};
use instep::wire::{Stance, Word};

use crate::support::HostNews::*;
use crate::support::game::*;
use crate::support::*;

#[test]
fn an_old_host_comes_back_as_a_member_and_what_it_did_alone_is_undone() {
    let mut table = Table::playing(3);
    table.set_apart(&[HOST], true);
    (0..5).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.until_united(1..3);
    table[1].act(None, MOVE);
    table.run(secs(60));

    table.set_apart(&[HOST], false);
    assert_eq!(table.until_united(0..3), 1);
    assert_eq!(table[HOST].host_news(), [Lost(Reason::HostChanged), Changed(table[1].id)]);
    assert_eq!((table[HOST].loads(), table[HOST].game.actions), (vec![LoadCause::Superseded], 1));
    table.run(secs(1));
    assert!(!table[2].is_ai(0));
}

#[test]
fn those_who_stayed_with_the_old_host_come_over_too() {
    let mut table = Table::playing(6);
    table.set_apart(&[HOST, 1], true);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(60));
    table.set_apart(&[HOST, 1], false);
    assert_eq!(table.until_united(0..6), 2);
    assert_eq!((table[1].loads(), table[1].game.actions), (vec![LoadCause::Superseded], 0));
    assert!((2..6).all(|index| table[index].loads().is_empty()));
}

#[test]
fn a_host_steps_down_only_between_two_entries() {
    let mut table = Table::playing(3);
    table.set_apart(&[HOST], true);
    table.run(secs(40));
    table[HOST].peer().begin_action(None, MOVE).unwrap();
    table[HOST].holds_requests = true;
    table.set_apart(&[HOST], false);
    table.run(secs(30));
    table[HOST].peer().commit(Turn::default(), CheckpointChoice::Default).unwrap();
    assert_eq!(table.until_united(0..3), 1);
}

#[test]
fn a_minority_that_is_cut_off_deposes_nobody() {
    for minority in [&[1][..], &[1, 2]] {
        let mut table = Table::playing(5);
        table.set_apart(minority, true);
        for _ in 0..100 {
            table[HOST].act(Some(Seat(0)), MOVE);
            table.run(secs(1));
        }
        table.set_apart(minority, false);
        assert_eq!(table.until_united(0..5), HOST);
        assert_eq!(table[1].host_news(), [Lost(Reason::TimedOut), Stranded, Found]);
        assert_eq!(
            (table[4].host_news(), table[4].peer().match_info().unwrap().epoch),
            (vec![], 0)
        );
    }
}

#[test]
fn one_that_can_reach_everyone_but_the_host_deposes_nobody() {
    let mut table = Table::playing(3);
    table.set_cut(1, true);
    table.run(secs(100));
    table.set_cut(1, false);
    assert_eq!(table.until_united(0..3), HOST);
    assert_eq!(table[2].host_news(), []);
}

#[test]
fn a_member_that_claims_to_be_the_host_is_not_believed() {
    let mut table = Table::playing(4);
    let liar = table[3].id;
    table[3].tap.rewrite(move |message| match message {
        Message::Word(_) => {
            let (epoch, stance) = (
                Epoch { number: 50, host: liar },
                Stance::Hosting { is_stalled: false, is_upheld: false },
            );
            Some(Message::Word(Word { lineage: Lineage(0), epoch, stance }))
        }
        Message::Hello { .. } => None,
        other => Some(other),
    });
    table.set_apart(&[3], true);
    table.run(secs(35));
    table.set_apart(&[3], false);
    table.run(secs(60));
    assert_eq!(table.until_united(0..3), HOST);
    assert!(
        (0..3).all(|index| table[index].host_news().is_empty() && table[index].loads().is_empty())
    );
}

#[test]
fn the_first_invite_still_leads_to_the_host() {
    let mut table = Table::playing(4);
    let invite = table[HOST].invite();
    table.set_apart(&[HOST], true);
    table.run(secs(40));
    table.set_apart(&[HOST], false);
    table.until_united(0..4);
    table.restart(3, &invite);
    assert_eq!(table.until_united(0..4), 1);
}

#[test]
fn those_who_have_left_are_no_majority_for_a_liar() {
    let mut table = Table::playing(6);
    (3..6).for_each(|index| table[index].peer().leave_lobby());
    table.run(secs(1));
    let (epoch, stance) = (
        Epoch { number: 5, host: table[5].id },
        Stance::Hosting { is_stalled: false, is_upheld: false },
    );
    let lie = Message::Word(Word { lineage: Lineage(0), epoch, stance });
    table[5].tap.rewrite(move |_| Some(lie.clone()));
    table[5].join(&table[HOST].invite(), "");
    table.run(secs(30));
    assert!((0..3).all(|index| table[index].host_news().is_empty()));
}

/// Cuts `group` off from a lobby until the rest have a host of their own, and has each side's host
/// start a match for its side.
fn split_into_two_matches(table: &mut Table, group: &[usize], rest: &[usize]) {
    table.set_apart(group, true);
    table.run(secs(40));
    for side in [group, rest] {
        let seats = (0..).map(Seat).zip(side.iter().map(|&index| Some(table[index].id))).collect();
        table[side[0]].start_match(side[0] as u64, seats, Vec::new());
    }
    table.run(secs(1));
}

#[test]
fn two_hosts_that_each_have_their_players_leave_each_other_alone() {
    let mut table = Table::lobby(5);
    split_into_two_matches(&mut table, &[HOST, 1], &[2, 3, 4]);
    table.set_apart(&[HOST, 1], false);
    let positions = [HOST, 2].map(|index| table[index].position());
    table.run(secs(60));
    assert_eq!([HOST, 2].map(|index| table[index].position()), positions);
    assert_eq!((table.until_united(0..2), table.until_united(2..5)), (HOST, 2));
}

#[test]
fn a_match_that_an_old_host_started_alone_is_not_taken_for_its_successors() {
    let mut table = Table::new();
    (0..3).for_each(|_| _ = table.add(config("Player")));
    table[HOST].peer().create_lobby(&options(|options| options.late_join = true)).unwrap();
    table.frame();
    (1..3).for_each(|index| table.join(index, ""));
    table.run(secs(1));
    split_into_two_matches(&mut table, &[HOST], &[1, 2]);
    table.set_apart(&[HOST], false);
    table.until(|table| !table[HOST].peer().is_host());
    assert_eq!(table.until_united(0..3), 1);
    assert_eq!(table[HOST].match_ends(), [MatchEnd::LeftBehind]);
    assert_eq!(table[HOST].loads(), [LoadCause::Start, LoadCause::Join]);
}

#[test]
fn an_old_host_is_told_of_its_lost_entries_when_they_are_too_old_to_check() {
    let small_log = |config: &mut Config| {
        (config.limits.payload_bytes, config.limits.log_bytes) = (1 << 10, 64 << 10);
    };
    let mut table = Table::lobby_with(3, small_log).started();
    table.set_apart(&[HOST], true);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_united(1..3);
    (0..100).for_each(|_| table[1].act(None, &[0; 1000]));
    table.set_apart(&[HOST], false);
    assert_eq!(table.until_united(0..3), 1);
    assert_eq!(table[HOST].loads(), [LoadCause::Superseded]);
}

#[test]
fn an_end_that_an_old_host_was_still_waiting_on_is_undone() {
    let mut table = Table::playing(5);
    table.set_apart(&[HOST, 1], true);
    table.run(secs(40));
    table[1].holds_entries = true;
    table[HOST].end_match();
    table.set_apart(&[HOST, 1], false);
    table.until(|table| !table[HOST].peer().is_host());
    table[1].holds_entries = false;
    assert_eq!(table.until_united(0..5), 2);
    assert_eq!(
        (table[HOST].match_ends(), table[HOST].loads()),
        (vec![], vec![LoadCause::Superseded])
    );
}

#[test]
fn an_old_host_that_meets_only_its_successors_survivor_helps_that_one_take_over() {
    let mut table = Table::playing(3);
    table.set_apart(&[HOST], true);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.until_united(1..3);
    (0..2).for_each(|_| table[1].act(None, MOVE));
    table.run(secs(20));
    table.crash(1);
    table.set_apart(&[HOST], false);
    assert_eq!(table.until_united([HOST, 2]), 2);
    assert_eq!((table[HOST].loads(), table[HOST].game.actions), (vec![LoadCause::Superseded], 2));
}

#[test]
fn a_host_that_kicked_a_voter_while_it_was_cut_off_still_steps_down() {
    let mut table = Table::lobby(3);
    table.set_apart(&[HOST], true);
    table[HOST].peer().kick(table[2].id).unwrap();
    table.until(|table| table[1].peer().is_host());
    table.set_apart(&[HOST], false);
    table.until(|table| !table[HOST].peer().is_host());
    table.run(secs(1));
    assert_eq!(table[HOST].host_news().last(), Some(&Changed(table[1].id)));
}
