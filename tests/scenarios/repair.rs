//! Finding that a member's state is wrong, and putting it right.

use instep::wire::{Progress, Report, Stage};

use crate::seen;
use crate::support::game::*;
use crate::support::*;

fn desyncs(player: &Player) -> Vec<(MemberId, Version)> {
    seen!(player, Event::Desync { member, version } => (member, version))
}

#[test]
fn a_mismatch_stops_the_member_and_repairs_it() {
    let mut table = Table::playing(3);
    table[1].diverges_at = Some(Version(2));
    (0..5).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.until(|table| !desyncs(&table[1]).is_empty());
    assert_eq!(table[1].game.actions, 2, "it applies nothing after the bad entry");

    table.until_all_in_step();
    table.run(secs(1));
    let expected = [(table[1].id, Version(2))];
    assert_eq!((desyncs(&table[HOST]), desyncs(&table[1])), (expected.into(), expected.into()));
    assert_eq!(table[1].loads(), [LoadCause::Repair]);
    assert_eq!(table[2].health_of(table[1].id).state, MemberState::Ok);
    table.assert_untroubled([HOST, 2]);
}

#[test]
fn a_divergence_in_the_very_last_action_is_caught_and_repaired() {
    for (checkpoints, caught_at) in [(CheckpointChoice::Yes, 1), (CheckpointChoice::No, 2)] {
        let mut table = Table::playing(2);
        table[HOST].checkpoints = checkpoints;
        table[1].diverges_at = Some(Version(1));
        table[HOST].act(Some(Seat(0)), MOVE);
        table[HOST].end_match();
        table.until(|table| !table[HOST].match_ends().is_empty());

        assert_eq!(desyncs(&table[HOST]), [(table[1].id, Version(caught_at))]);
        assert_eq!(
            (table[1].loads(), table[1].match_ends()),
            (vec![LoadCause::Repair], vec![MatchEnd::Finished])
        );
        assert_eq!(table[1].game, table[HOST].game);
    }
}

#[test]
fn a_game_that_fails_to_execute_is_repaired() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    table[HOST].act(Some(Seat(0)), MOVE);
    table.run(secs(1));
    table[1].peer().next_entry().unwrap().unwrap();
    assert_refused(table[1].peer().next_entry(), Status::WrongPhase, "entry 1 is being applied");
    table[1].peer().failed().unwrap();
    table.until_all_in_step();
    assert_eq!(
        (table[1].loads(), desyncs(&table[HOST])),
        (vec![LoadCause::Repair], vec![(table[1].id, Version(1))])
    );
}

#[test]
fn a_game_may_choose_only_to_report() {
    let mut table = Table::lobby_with(2, |config| config.report_only = true).started();
    table[1].diverges_at = Some(Version(2));
    (0..5).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    table.run(secs(10));

    assert_eq!(desyncs(&table[HOST]), [(table[1].id, Version(2))]);
    assert_eq!(table[1].game.actions, 5);
    assert_ne!(table[1].game, table[HOST].game);
    table.assert_untroubled([1]);
}

#[test]
fn position_and_hashes_are_compared_while_nobody_acts() {
    let lies: [fn(&mut wire::Position); 3] = [
        |position| position.chain = blake3::hash(b"another log"),
        |position| position.checkpoint.state = blake3::hash(b"another state"),
        |position| position.version = Version(9),
    ];
    for lie in lies {
        let mut table = Table::playing(2);
        let mut is_first = true;
        table[1].tap.rewrite(move |mut message| {
            if let Message::ToHost(ToHost::Report(Report { progress: Some(progress), .. })) =
                &mut message
                && let Progress { stage: Stage::Running(position), .. } = progress
                && std::mem::take(&mut is_first)
            {
                lie(position);
            }
            Some(message)
        });
        table.run(secs(5));
        assert_eq!(table[1].loads(), [LoadCause::Repair]);
        assert_eq!((desyncs(&table[HOST]).len(), desyncs(&table[1]).len()), (1, 1));
    }
}

#[test]
fn a_member_that_keeps_diverging_is_in_error_while_it_waits() {
    let mut table = Table::lobby_with(3, |config| config.no_reload_all = true).started();
    for version in 1..=3 {
        table[1].diverges_at = Some(Version(version));
        table[HOST].act(Some(Seat(0)), MOVE);
        table.until_all_in_step();
    }
    assert!(table[2].states_of(table[1].id).contains(&MemberState::Error));
    assert_eq!(table[1].loads(), [LoadCause::Repair; 3]);
}

#[test]
fn asking_for_a_force_update_many_times_is_asking_once() {
    let mut table = Table::playing(2);
    for _ in 0..3 {
        table[1].peer().request_force_update().unwrap();
        table.frame();
    }
    table.run(secs(10));
    assert_eq!((table[1].loads(), desyncs(&table[HOST])), (vec![LoadCause::ForceUpdate], vec![]));
}

#[test]
fn the_host_pushes_a_force_update_to_one_or_to_all() {
    let mut table = Table::playing(3);
    table[HOST].peer().push_force_update(Some(table[2].id)).unwrap();
    table.run(secs(1));
    assert_eq!([0, 1, 2].map(|index| table[index].loads().len()), [0, 0, 1]);
    table[HOST].peer().push_force_update(None).unwrap();
    table.run(secs(1));
    assert_eq!([0, 1, 2].map(|index| table[index].loads().len()), [0, 1, 2]);
    assert_refused(
        table[HOST].peer().push_force_update(Some(MemberId(99))),
        Status::NotFound,
        "member 99",
    );
}

#[test]
fn a_force_update_waits_for_the_step_that_the_game_is_in() {
    let mut table = Table::playing(2);
    table[1].holds_loads = true;
    table[HOST].peer().push_force_update(None).unwrap();
    table.run(secs(1));
    table[HOST].act(Some(Seat(0)), MOVE);
    table[HOST].peer().push_force_update(None).unwrap();
    table.run(secs(1));
    assert_eq!(Game::read(&table[1].peer()).actions, 0, "the store holds still during a load");

    table[1].holds_loads = false;
    table.until_all_in_step();
    assert_eq!(seen!(table[1], Event::Load { version, .. } => version.0), [0, 1]);
}

#[test]
fn a_request_that_a_load_skips_past_still_has_its_outcome() {
    let mut table = Table::playing(2);
    table.pass_turn();
    table[1].holds_entries = true;
    let [illegal, applied, stale] = [ILLEGAL, MOVE, MOVE].map(|action| table[1].propose(1, action));
    table.run(secs(1));
    table[1].peer().request_force_update().unwrap();
    table.until_all_in_step();
    let outcomes = [illegal, applied, stale].map(|request| table[1].outcomes(request));
    assert_eq!(outcomes, [[Some(Rejection::ByGame)], [None], [Some(Rejection::Stale)]]);
}

#[test]
fn the_host_retains_checkpoints_until_members_confirm_them() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    let mut records = Vec::new();
    for _ in 0..10 {
        table[HOST].act(Some(Seat(0)), MOVE);
        records.push(table[HOST].peer().read("game", 0).unwrap().unwrap().to_vec());
    }
    table.run(secs(5));
    for (version, record) in (1..).map(Version).zip(&records) {
        assert_eq!(table[HOST].peer().read_at(version, "game", 0), Ok(Some(record.clone().into())));
    }

    table[1].holds_entries = false;
    table.run(secs(5));
    assert_refused(
        table[HOST].peer().read_at(Version(9), "game", 0),
        Status::NotFound,
        "version 9",
    );
    assert_eq!(
        [0, 1].map(|index| table[index].peer().match_info().unwrap().retained_bytes),
        [0, 0]
    );
}

fn with_small_log(players: usize) -> Table {
    let small_log = |config: &mut Config| {
        (config.limits.payload_bytes, config.limits.log_bytes) = (4000, 64 << 10)
    };
    Table::lobby_with(players, small_log).started()
}

#[test]
fn a_member_that_falls_off_the_log_is_reloaded() {
    let mut table = with_small_log(3);
    table[1].is_blocked = true;
    for _ in 0..60 {
        table[HOST].act(Some(Seat(0)), &[1; 4000]);
        table.run(ms(400));
    }
    assert_refused(table[HOST].peer().log_entry(Version(1)), Status::NotFound, "to 60");

    table[1].is_blocked = false;
    table.until_all_in_step();
    assert_eq!(
        (table[1].loads().last(), table[1].endings()),
        (Some(&LoadCause::FellBehind), vec![])
    );
    table.assert_untroubled([2]);
}

#[test]
fn a_log_with_no_checkpoint_cannot_grow_without_end() {
    let mut table = with_small_log(2);
    table[HOST].checkpoints = CheckpointChoice::No;
    (0..8).for_each(|_| table[HOST].act(None, &[1; 4000]));
    let mut host = table[HOST].peer();
    host.begin_action(None, MOVE).unwrap();
    assert_refused(
        host.commit(Turn::default(), CheckpointChoice::No),
        Status::LimitExceeded,
        "as a checkpoint",
    );
    assert_eq!(host.commit(Turn::default(), CheckpointChoice::Yes), Ok(Version(9)));
}

#[test]
fn an_action_chosen_on_the_old_state_during_a_load_is_stale() {
    let mut table = Table::playing(2);
    table.pass_turn();
    (table[1].holds_entries, table[1].holds_loads) = (true, true);
    table[HOST].act(Some(Seat(1)), MOVE);
    table[HOST].peer().push_force_update(None).unwrap();
    table.until(|table| !table[1].loads().is_empty());
    let request = table[1].propose(1, MOVE);
    table.run(secs(1));
    assert_eq!(table[1].outcomes(request), [Some(Rejection::Stale)]);
}
