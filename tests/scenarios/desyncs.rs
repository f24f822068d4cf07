//! What a desync costs, what its report says, and what happens when repairs do not hold.

use std::sync::Arc;

use crate::seen;
use crate::support::game::*;
use crate::support::*;

/// Where the tally is in the game's record.
const TALLY: u32 = 24;

fn diverge(table: &mut Table, index: usize) -> Version {
    let version = table[HOST].position().unwrap().0.next();
    table[index].diverges_at = Some(version);
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(5));
    version
}

fn report(table: &Table, reader: usize, on: usize) -> Arc<Report> {
    let member = table[on].id;
    table[reader].peer().desync_report(member).unwrap()
}

#[test]
fn both_sides_get_the_same_report() {
    let mut table = Table::playing(3);
    table.pass_turn();
    let version = diverge(&mut table, 1);
    let member = table[1].id;
    assert!(
        [HOST, 1]
            .iter()
            .all(|&index| table[index].has_seen(&Event::ReportReady { member, version }))
    );
    assert_eq!(table[2].peer().desync_report(member).map(drop), None);

    let report = report(&table, HOST, 1);
    assert_eq!(report.export(), self::report(&table, 1, 1).export());
    assert_eq!((report.cause, report.evidence), (DesyncCause::Mismatch, Evidence::Compared));
    assert_eq!((report.version, report.agreed), (Version(3), Version(2)));
    assert_eq!(report.action.as_ref().unwrap().bytes, MOVE);

    let hashes: Vec<_> =
        report.witnesses.iter().map(|witness| witness.state_hash.unwrap()).collect();
    assert!(hashes[0] != hashes[1] && hashes[0] == hashes[2] && !report.is_host_alone());
    let [difference] = &report.differences[..] else { panic!("{:?}", report.differences) };
    let ranges: Vec<_> = difference.ranges.iter().map(|range| range.host.clone()).collect();
    assert_eq!((&*difference.table, ranges), ("game", Vec::from_iter(Some(TALLY..TALLY + 1))));
    let byte = |content: &Option<Bytes>| content.as_ref().unwrap()[TALLY as usize];
    assert_eq!(byte(&difference.host) ^ 1, byte(&difference.member));
}

#[test]
fn a_repair_sends_and_names_only_what_changed() {
    let mut table = Table::lobby(2);
    table.start(noise(1 << 20));
    table.until_started();
    table.forget();
    table[1].holds_loads = true;
    diverge(&mut table, 1);
    assert!(seen!(table[1], Event::Transfer { total_bytes, .. } => total_bytes)[0] < 200);
    assert_eq!(seen!(table[1], Event::Load { changed, .. } => changed), [Some(1)]);
    assert_eq!(Vec::from_iter(table[1].peer().changed_records().unwrap().unwrap()), [("game", 0)]);
}

#[test]
fn a_host_that_no_longer_holds_the_checkpoint_says_so_and_sends_everything() {
    let mut table = Table::lobby_with(2, |config| config.limits.retained_bytes = 0);
    table.start(noise(100_000));
    table.until_started();
    table.forget();
    table[1].diverges_at = Some(Version(1));
    (0..3).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(secs(5));
    table.until_all_in_step();

    assert!(seen!(table[1], Event::Transfer { total_bytes, .. } => total_bytes)[0] > 100_000);
    for reader in [HOST, 1] {
        let report = report(&table, reader, 1);
        assert_eq!((report.version, report.evidence), (Version(1), Evidence::HostForgot));
    }
}

#[test]
fn an_entry_that_the_game_could_not_execute_is_reported_as_that() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    table[1].peer().next_entry().unwrap().unwrap();
    table[1].peer().failed().unwrap();
    table.run(secs(5));
    assert_eq!(report(&table, HOST, 1).cause, DesyncCause::Failure);
    assert_eq!(seen!(table[1], Event::Load { changed, .. } => changed), [None]);
}

#[test]
fn a_member_that_leaves_before_it_is_heard_still_gets_a_report_on_the_host() {
    let mut table = Table::playing(2);
    table[1].tap.rewrite(|message| (!matches!(message, Message::Inquiry(..))).then_some(message));
    diverge(&mut table, 1);
    table[1].peer().leave_lobby();
    table.run(secs(1));
    assert_eq!(report(&table, HOST, 1).evidence, Evidence::MemberSilent);
}

#[test]
fn repairs_run_out_and_the_member_keeps_its_seat_and_may_retry() {
    let mut table = Table::playing(3);
    let last = [(); 4].map(|()| diverge(&mut table, 1))[3];
    table.run(secs(60));
    use LoadCause::*;
    assert_eq!(table[1].loads(), [Repair, ReloadAll, Repair]);
    let member = table[1].id;
    for index in [HOST, 1] {
        assert_eq!(seen!(table[index], Event::RepairFailed { member } => member), [member]);
        assert_eq!(report(&table, index, 1).version, last);
    }
    assert_eq!(table[2].health_of(member).state, MemberState::Error);
    assert!(table[HOST].is_ai(1));

    table[1].peer().request_force_update().unwrap();
    table.until(|table| !table[HOST].is_ai(1));
    table.until_united(0..3);
    assert_eq!(table[1].peer().mode(), Mode::Multi);
}

#[test]
fn a_hundred_entries_in_step_start_the_count_over() {
    let mut table = Table::playing(2);
    for _ in 0..5 {
        diverge(&mut table, 1);
        (0..100).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
        table.run(secs(2));
    }
    assert_eq!(table[1].loads(), [LoadCause::Repair; 5]);
}

#[test]
fn fewer_than_a_hundred_do_not() {
    let mut table = Table::playing(2);
    for _ in 0..2 {
        diverge(&mut table, 1);
        (0..99).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
        table.run(secs(2));
    }
    assert_eq!(table[1].loads(), [LoadCause::Repair, LoadCause::ReloadAll]);
}

#[test]
fn hidden_state_on_the_host_is_named_and_healed_by_everyone_reloading() {
    let mut table = Table::playing(4);
    table[HOST].game.cache = 5;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(5));
    assert!((1..4).all(|index| report(&table, index, index).is_host_alone()));
    assert!(report(&table, HOST, 1).is_host_alone());

    for _ in 0..10 {
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(secs(2));
    }
    table.until_united(0..4);
    assert_eq!(table[HOST].loads(), [LoadCause::ReloadAll]);
    assert!((1..4).all(|index| table[index].loads() == [LoadCause::Repair, LoadCause::ReloadAll]));
}

#[test]
fn everyone_reloads_at_most_once_a_minute() {
    let mut table = Table::playing(3);
    for index in [1, 1, 2, 2] {
        diverge(&mut table, index);
    }
    table.until_united(0..3);
    assert_eq!(table[HOST].loads(), [LoadCause::ReloadAll]);
}

fn check(player: &Player) -> Option<Arc<Report>> {
    let mut peer = player.peer();
    peer.begin_snapshot().unwrap();
    player.game.write_all(&mut peer);
    peer.check_snapshot().unwrap()
}

#[test]
fn the_development_check_names_a_record_that_a_preview_changed() {
    let mut table = Table::playing(2);
    assert!(table.players.iter().all(|player| check(player).is_none()));
    table[1].game.tally ^= 0x100;
    let report = check(&table[1]).unwrap();
    let [difference] = &report.differences[..] else { panic!("{:?}", report.differences) };
    assert_eq!((report.cause, &*difference.table), (DesyncCause::Check, "game"));
    assert_eq!(difference.ranges[0].member, TALLY + 1..TALLY + 2);
}

#[test]
fn the_development_check_names_a_record_that_was_changed_and_not_written() {
    let mut table = Table::playing(1);
    table[HOST].game.map[2] = b'S';
    table[HOST].act(Some(Seat(0)), MOVE);
    assert_eq!(check(&table[HOST]).unwrap().differences[0].table, "map");
}

#[test]
fn nothing_moves_during_a_snapshot_and_a_check_needs_a_checkpoint() {
    let mut table = Table::playing(2);
    table[1].peer().begin_snapshot().unwrap();
    table[HOST].checkpoints = CheckpointChoice::No;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    assert_eq!(table[1].game.actions, 0);
    table[1].peer().cancel_snapshot().unwrap();
    table.until_all_in_step();

    let mut host = table[HOST].peer();
    host.begin_snapshot().unwrap();
    assert_refused(host.begin_action(None, MOVE), Status::WrongPhase, "a snapshot was begun");
    assert_refused(host.check_snapshot(), Status::WrongPhase, "action 1 is not in the store");
    assert!(host.is_host_ready(), "a refused check ends the snapshot too");
    assert_refused(host.cancel_snapshot(), Status::WrongPhase, "no snapshot was begun");
}

#[test]
fn a_new_link_or_a_new_host_does_not_replace_a_full_report() {
    let mut table = Table::lobby_with(3, |config| config.report_only = true).started();
    diverge(&mut table, 2);
    table.set_apart(&[2], true);
    table.run(secs(40));
    table.set_apart(&[2], false);
    table.run(secs(20));
    assert_eq!(seen!(table[HOST], Event::Desync { version, .. } => version), [Version(1)]);
    assert_eq!(report(&table, HOST, 2).evidence, Evidence::Compared);

    table[HOST].peer().leave_lobby();
    table.run(secs(20));
    assert_eq!(report(&table, 2, 2).evidence, Evidence::Compared);
}

#[test]
fn the_host_has_its_report_on_the_last_action_before_the_match_ends() {
    let mut table = Table::playing(3);
    table[1].diverges_at = Some(Version(1));
    table[HOST].act(Some(Seat(0)), MOVE);
    table[HOST].end_match();
    table.until(|table| !table[HOST].match_ends().is_empty());
    assert_eq!(report(&table, HOST, 1).evidence, Evidence::Compared);
}

#[test]
fn a_host_that_alone_is_wrong_has_a_report_on_every_member() {
    let mut table = Table::playing(12);
    table[HOST].game.cache = 5;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(5));
    assert!((1..12).all(|index| report(&table, HOST, index).is_host_alone()));
}
