//! The AI taking over and handing back, the turn limit, and salted rolls.

use crate::seen;
use crate::support::game::*;
use crate::support::*;

fn left(player: &Player) -> Duration {
    player.peer().turn_clock().unwrap().left
}

fn expiries(player: &Player) -> Vec<u64> {
    seen!(player, Event::TurnExpired { turn_id } => turn_id)
}

fn with_turn_limit(players: usize) -> Table {
    let table = Table::playing(players);
    table[HOST].peer().set_turn_limit(Some(secs(60))).unwrap();
    table
}

#[test]
fn the_ai_takes_over_ten_seconds_after_a_timeout_and_hands_back() {
    let mut table = Table::playing(3);
    table.set_apart(&[1], true);
    table.until(|table| table[HOST].states_of(table[1].id) == [MemberState::Timeout]);
    let took = table.until(|table| table[HOST].is_ai(1));
    assert!((ms(9950)..=ms(10_050)).contains(&took), "{took:?}");

    table.set_apart(&[1], false);
    table.until(|table| !table[HOST].is_ai(1));
    table.until_united(0..3);
    for player in &table.players {
        assert_eq!(player.handovers(1), [(true, Version(1)), (false, Version(2))]);
    }
}

#[test]
fn it_takes_over_ten_seconds_after_repairs_have_run_out() {
    let mut table = Table::lobby_with(2, |config| config.repair_attempts = 1).started();
    for version in 1..=2 {
        table.run(secs(5));
        table[1].diverges_at = Some(Version(version));
        table[HOST].act(Some(Seat(0)), MOVE);
    }
    table.until(|table| table[HOST].health_of(table[1].id).state == MemberState::Error);
    let took = table.until(|table| table[HOST].is_ai(1));
    assert!((ms(9950)..=ms(10_050)).contains(&took), "{took:?}");
}

#[test]
fn it_takes_over_at_once_from_one_who_leaves_and_never_from_one_who_loads() {
    let mut table = Table::playing(3);
    table[2].holds_loads = true;
    table[HOST].peer().push_force_update(Some(table[2].id)).unwrap();
    table[1].peer().leave_lobby();
    assert!(table.until(|table| table[HOST].is_ai(1)) < ms(100));
    table.run(secs(100));
    assert_eq!(table[HOST].handovers(2), []);
}

#[test]
fn when_a_player_returns_just_as_the_ai_acts_one_action_counts() {
    let mut winners = Vec::new();
    for return_frame in 0..10 {
        let mut table = Table::playing(3);
        table.pass_turn();
        table.set_apart(&[1], true);
        table.until(|table| table[HOST].is_ai(1));
        let request = table[1].propose(1, END_TURN);
        for frame in 0..100 {
            table.set_apart(&[1], frame < return_frame);
            table[HOST].ai_moves = (frame >= 5).then_some(0);
            table.frame();
        }
        table.until_united(0..3);

        assert_eq!((table[1].game.turn, table[1].game.actions), (2, 4));
        assert!(table.players.iter().all(|one| one.handovers(1) == table[HOST].handovers(1)));
        let [outcome] = table[1].outcomes(request)[..] else { panic!("it has one outcome") };
        winners.push(outcome.is_none());
    }
    assert!(winners.contains(&true) && winners.contains(&false), "{winners:?}");
}

#[test]
fn everyone_sees_the_time_left_and_the_host_is_told_once_when_it_is_up() {
    let mut table = with_turn_limit(2);
    table.run(secs(20));
    assert!(table.players.iter().all(|one| left(one).abs_diff(secs(40)) < ms(100)));
    table.run(secs(50));
    assert_eq!((expiries(&table[HOST]), left(&table[1])), (vec![0], secs(0)));

    table.pass_turn();
    assert!(left(&table[1]) > secs(59));
    table[HOST].peer().set_turn_limit(None).unwrap();
    table.run(secs(70));
    assert_eq!((expiries(&table[HOST]), table[1].peer().turn_clock()), (vec![0], None));
}

#[test]
fn an_end_turn_that_crosses_the_expiry_ends_no_later_turn() {
    for version in [false, true] {
        // Player 1 holds every seat, so the next turn is its own too.
        let mut table = Table::lobby(2);
        table[HOST].peer().set_turn_limit(Some(secs(60))).unwrap();
        let seats = [(Seat(0), Some(table[1].id))].into();
        table[HOST].start_match(7, seats, Vec::new());
        table.until(|table| !expiries(&table[HOST]).is_empty());

        let waivers = Waivers { version, ..Waivers::default() };
        let request = table[1].peer().propose(Seat(0), waivers, END_TURN).unwrap();
        table[HOST].act(Some(Seat(0)), END_TURN);
        table.until_all_in_step();
        assert_eq!(
            (table[1].outcomes(request), table[1].game.turn),
            (vec![Some(Rejection::Stale)], 1)
        );
    }
}

#[test]
fn the_clock_stands_while_its_player_loads_and_not_while_another_does() {
    let mut table = with_turn_limit(3);
    table.pass_turn();
    for (loader, expected) in [(1, secs(60)), (2, secs(30))] {
        table[loader].holds_loads = true;
        table[HOST].peer().push_force_update(Some(table[loader].id)).unwrap();
        table.run(secs(30));
        assert!(left(&table[2]).abs_diff(expected) < secs(1), "{:?}", left(&table[2]));
        assert_eq!(table[2].peer().turn_clock().unwrap().is_paused, loader == 1);
        table[loader].holds_loads = false;
    }
}

#[test]
fn the_clocks_carry_over_to_a_new_host() {
    let mut table = with_turn_limit(5);
    table.run(secs(10));
    table.crash(4);
    table.until(|table| table[1].states_of(table[4].id) == [MemberState::Timeout]);
    table.run(secs(7));
    let before = left(&table[1]);
    table[HOST].peer().leave_lobby();
    table.until_united(1..4);

    assert!(before.abs_diff(left(&table[2])) < secs(1), "{before:?}, {:?}", left(&table[2]));
    assert!(table.until(|table| table[1].is_ai(4)) < secs(4));
    table.until(|table| expiries(&table[1]) == [0]);
}

#[test]
fn with_salted_rolls_no_member_can_work_out_the_next() {
    // The best that a member can do is to run the same match by itself.
    let tally = |salted_rolls, host_id| {
        let mut table = Table::new();
        for id in [host_id, 1] {
            let mut config = config("Player");
            config.salted_rolls = salted_rolls;
            table.add_on(config, table.wires.add_as(MemberId(id)).unwrap());
        }
        table.gather();
        let mut table = table.started();
        table[HOST].act(Some(Seat(0)), MOVE);
        table.until_all_in_step();
        table.assert_untroubled([1]);
        table[1].game.tally
    };
    assert_eq!(tally(false, 2), tally(false, 3));
    assert_ne!(tally(true, 2), tally(true, 3));
}

#[test]
fn a_host_that_rolls_back_draws_the_same_salted_rolls_again() {
    let mut table = Table::lobby_with(2, |config| config.salted_rolls = true).started();
    table[HOST].checkpoints = CheckpointChoice::No;
    for action in [MOVE, MOVE, THROW] {
        table[HOST].act(Some(Seat(0)), action);
    }
    table.until_united(0..2);
    assert_eq!((table[HOST].loads(), table[1].game.actions), (vec![LoadCause::Abort], 2));
}

#[test]
fn a_player_cannot_stop_the_clock_for_ever_by_asking_for_updates() {
    let mut table = with_turn_limit(2);
    table.pass_turn();
    let took = table.until(|table| {
        table[1].peer().request_force_update().unwrap();
        !expiries(&table[HOST]).is_empty()
    });
    assert!(took.abs_diff(secs(120 + 60)) < secs(2), "{took:?}");
}

#[test]
fn an_expiry_is_never_told_of_a_past_turn_and_is_told_again_after_an_abort() {
    let mut table = with_turn_limit(2);
    table[HOST].is_blocked = true;
    table.run(secs(61));
    table[HOST].is_blocked = false;
    table.pass_turn();
    assert_eq!(expiries(&table[HOST]), [0; 0]);

    table.run(secs(61));
    table[HOST].act(Some(Seat(1)), THROW);
    table.run(secs(1));
    assert_eq!(expiries(&table[HOST]), [1, 1]);
}

#[test]
fn the_clock_stands_once_the_hosts_game_has_stopped() {
    let mut table = Table::playing(2);
    table[HOST].peer().set_turn_limit(Some(secs(180))).unwrap();
    table[HOST].is_blocked = true;
    table.run(secs(300));
    let clock = table[1].peer().turn_clock().unwrap();
    assert!(clock.is_paused && clock.left.abs_diff(secs(60)) < secs(2), "{clock:?}");
}
