//! One member drags its feet or lies about its progress, and cannot hold up the rest.

use instep::wire::{Report, Stage, Talk};

use crate::seen;
use crate::support::*;

/// Has player 1 report `stage` from now on, whatever it is really doing.
fn pretend(table: &Table, stage: Stage) {
    table[1].tap.rewrite(move |mut message| {
        if let Message::ToHost(ToHost::Report(Report { progress: Some(progress), .. })) =
            &mut message
        {
            progress.stage = stage;
        }
        Some(message)
    });
}

#[test]
fn a_member_cannot_hold_up_the_end_by_asking_for_repairs() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    table[1].holds_loads = true;
    pretend(&table, Stage::Stopped);
    table[HOST].end_match();
    assert!(table.until(|table| !table[HOST].match_ends().is_empty()) < secs(30));
}

#[test]
fn a_member_whose_download_stops_is_dropped() {
    let mut table = Table::playing(2);
    pretend(&table, Stage::Receiving { bytes: 0, base: None });
    table[HOST].peer().push_force_update(None).unwrap();
    table.run(secs(119));
    assert_eq!(seen!(table[1], Event::HostLost(why) => why), []);
    table.run(secs(3));
    let told = seen!(table[1], Event::HostLost(why) => why);
    assert_eq!(told, [Ending::new(Reason::TimedOut, "its download stopped")]);
}

#[test]
fn a_member_that_claims_to_have_finished_in_mid_match_has_quit() {
    let mut table = Table::playing(2);
    pretend(&table, Stage::Finished);
    table.run(secs(2));
    assert_eq!(table[HOST].states_of(table[1].id), [MemberState::Left]);
}

#[test]
fn a_state_that_flickers_is_announced_ten_times_a_second() {
    let mut table = Table::lobby(3);
    for index in 0..1000 {
        let report = Report { stalled: index % 2 == 0, ..Report::default() };
        table[1].tap.send(table[HOST].id, ToHost::Report(report));
        table[1].peer().update();
        table.clock.advance(ms(2));
    }
    table.frame();
    assert!((10..=34).contains(&table[2].states_of(table[1].id).len()));
}

#[test]
fn a_member_that_does_not_read_cannot_silence_the_host() {
    let mut table = Table::lobby(3);
    let trickle = Conditions { bytes_per_second: Some(1), ..Conditions::default() };
    table.wires.set_path(table[HOST].id, table[1].id, trickle);
    for _ in 0..30 {
        let talk =
            ToHost::Talk(Audience::One(table[1].id), Talk::Reliable(vec![0; 256 << 10].into()));
        table[1].tap.send(table[HOST].id, talk);
    }
    table.run(secs(2));
    assert_eq!(table[HOST].peer().send_chat("can anyone hear me?"), Ok(()));
    table.run(secs(1));
    assert_eq!(seen!(table[2], Event::Chat(..) => ()).len(), 1);
}

#[test]
fn a_link_that_takes_nothing_for_two_minutes_is_closed() {
    let mut table = Table::lobby_with(2, |config| config.timeouts.link = secs(600));
    table.wires.set_refusing(table[HOST].id, true);
    let took = table.until(|table| !table[HOST].reasons_for(table[1].id).is_empty());
    assert_eq!(
        (took.as_secs() / 5, table[HOST].reasons_for(table[1].id)),
        (120 / 5, vec![Reason::Overwhelmed])
    );
}

#[test]
fn the_end_does_not_wait_for_a_member_that_is_in_the_menu() {
    let mut table = Table::playing(2);
    table[1].holds_entries = true;
    table[1].peer().set_game_state(0);
    table[HOST].end_match();
    assert!(table.until(|table| !table[HOST].match_ends().is_empty()) < secs(2));
}
