//! One member sends too much, and the rest play on.

use instep::ids::TransferId;
use instep::wire::{Progress, Proposal, Report, Stage, Talk};

use crate::seen;
use crate::support::game::*;
use crate::support::*;

/// Has player 2 send `message(0)`, `message(1)` and so on, past its own library. Asserts that it is
/// dropped, that memory stayed small, and that the others noticed nothing else.
fn assert_flood_is_dropped(count: u64, message: impl Fn(u64) -> ToHost) {
    let mut table = Table::playing(3);
    table[HOST].holds_requests = true;
    (0..count).for_each(|index| table[2].tap.send(table[HOST].id, message(index)));
    let peak_mib = memory::peak_mib(|| table.run(secs(3)));
    assert!(peak_mib < 48, "{peak_mib} MiB, the other players' kept events included");
    assert_eq!(table[2].reasons(), [Reason::Flooding]);
    assert_eq!(table[1].reasons_for(table[2].id), [Reason::Flooding]);

    table[HOST].holds_requests = false;
    table[HOST].act(Some(Seat(0)), END_TURN);
    table.until_in_step([1]);
    let request = table[1].propose(1, MOVE);
    table.until_in_step([1]);
    assert_eq!((table[1].outcomes(request), table[HOST].requests.len()), (vec![None], 1));
    table.assert_untroubled([HOST, 1]);
}

fn proposal(index: u64, bytes: usize) -> ToHost {
    let (request, waivers) = (RequestId(index + 1), Waivers { turn: true, version: true });
    let bytes = vec![0; bytes].into();
    ToHost::Propose(
        FIRST_MATCH,
        Proposal { request, seat: Seat(2), after: Version(0), turn_id: 0, waivers, bytes },
    )
}

#[test]
fn a_flood_of_requests_is_dropped() {
    assert_flood_is_dropped(1000, |index| proposal(index, 4));
    assert_flood_is_dropped(20, |index| proposal(index, 256 << 10));
    assert_flood_is_dropped(5000, |index| ToHost::Choose(RequestId(index + 1), "Rome".into()));
}

#[test]
fn a_flood_of_talk_is_dropped() {
    assert_flood_is_dropped(1000, |_| ToHost::Talk(Audience::Others, Talk::Chat("spam".into())));
    assert_flood_is_dropped(200, |_| {
        ToHost::Talk(Audience::Host, Talk::Reliable(vec![0; 256 << 10].into()))
    });
    assert_flood_is_dropped(1000, |_| ToHost::SendSettings);
}

#[test]
fn a_game_that_floods_is_throttled_by_its_own_library() {
    let mut table = Table::playing(2);
    table[HOST].holds_requests = true;
    let mut taken = 0;
    for _ in 0..3000 {
        let mut peer = table[1].peer();
        taken +=
            std::iter::repeat_with(|| peer.send_chat("spam")).take_while(Result::is_ok).count();
        assert_refused(peer.send_chat("spam"), Status::Busy, "try again later");
        while peer.propose(Seat(1), Waivers::default(), MOVE).is_ok() {}
        drop(peer);
        table.frame();
    }
    assert!((480..=512).contains(&taken), "a burst, then eight a second for a minute: {taken}");
    table.run(secs(1));
    assert_eq!(seen!(table[HOST], Event::Chat(..) => ()).len(), taken);
    table.assert_untroubled(0..2);
}

#[test]
fn a_member_at_its_rate_is_not_dropped_when_a_stalled_link_delivers_at_once() {
    let mut table = Table::playing(2);
    table.set_cut(1, true);
    let mut taken = 0;
    for _ in 0..28 {
        let mut peer = table[1].peer();
        taken +=
            std::iter::repeat_with(|| peer.send_chat("hello?")).take_while(Result::is_ok).count();
        drop(peer);
        table.run(secs(1));
    }
    table.set_cut(1, false);
    table.run(secs(2));
    assert_eq!(
        (seen!(table[HOST], Event::Chat(..) => ()).len(), table[1].endings()),
        (taken, vec![])
    );
}

#[test]
fn a_flood_of_repair_requests_is_throttled() {
    let mut table = Table::playing(3);
    for _ in 0..600 {
        table[2].peer().request_force_update().unwrap();
        for transfer in (0..20).map(TransferId) {
            let progress =
                Progress { match_id: FIRST_MATCH, transfer, stage: Stage::Asking, desync: None };
            let report = Report { game_state: 1, stalled: false, progress: Some(progress) };
            table[2].tap.send(table[HOST].id, ToHost::Report(report));
        }
        table[HOST].act(Some(Seat(0)), MOVE);
        assert_eq!(memory::peak_mib(|| table.run(ms(100))), 0);
    }
    let sent = table[HOST].tap.record();
    table.until_in_step([1]);
    table.run(secs(31));

    let offers = sent.lock().iter().find_map(|message| match message {
        Message::ToMember(ToMember::Offer(offer)) => Some(offer.transfer),
        _ => None,
    });
    assert_eq!(offers, Some(TransferId(8)), "the start, then after 0, 1, 2, 4, 8, 16 and 30 s");
    table.assert_untroubled([HOST, 1]);
}

#[test]
fn a_game_that_takes_no_events_is_told_how_many_it_missed() {
    let mut table = Table::playing(2);
    table[1].is_blocked = true;
    let peak_mib = memory::peak_mib(|| {
        for _ in 0..300 {
            table[HOST].peer().send_message(Audience::Others, true, &[0; 200_000]).unwrap();
            table.run(ms(100));
        }
    });
    table[1].is_blocked = false;
    table.frame();

    let kept = seen!(table[1], Event::Message { .. } => ()).len() as u64;
    assert_eq!(seen!(table[1], Event::Dropped(count) => count), [300 - kept]);
    assert!(peak_mib < 20, "{peak_mib} MiB");
}

#[test]
fn talk_for_a_slow_member_neither_piles_up_nor_holds_up_its_entries() {
    let mut table = Table::playing(3);
    let slow = Conditions {
        bytes_per_second: Some(200_000),
        buffer_bytes: 100_000,
        ..Conditions::default()
    };
    table.wires.set_path(table[HOST].id, table[1].id, slow);
    for _ in 0..400 {
        table[2].peer().send_message(Audience::One(table[1].id), true, &[0; 90_000]).unwrap();
        table.run(ms(200));
    }
    table[HOST].act(Some(Seat(0)), MOVE);
    assert!(table.until(|table| table[1].game.actions == 1) < secs(2));

    table.run(secs(100));
    let kept = seen!(table[1], Event::Message { .. } => ()).len() as u64;
    assert_eq!(seen!(table[1], Event::Dropped(count) => count), [400 - kept]);
    table.assert_untroubled(0..3);
}
