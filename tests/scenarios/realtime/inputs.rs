//! Each input counts once, whatever the network does, and a late one holds up nobody.

use instep::link::Lane;

use super::*;

fn is_inputs(message: &Message) -> bool {
    matches!(message, Message::ToHost(ToHost::Inputs(..)))
}

#[test]
fn taps_that_fall_between_two_frames_all_count_in_order() {
    for choose in BOTH {
        let mut track = Track::racing(2, choose);
        for index in [1, HOST, 1, 1, HOST] {
            track[index].tap(index);
        }
        track.until_together();
        track.assert_taps_counted(HOST, 0..2);
    }
}

#[test]
fn inputs_that_arrive_twice_and_out_of_order_count_once() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track.wires.set_conditions(Conditions { jitter: ms(80), ..bad_link(20) });
        let sent = track[1].tap.record();
        track.run_tapping(secs(2), 0..3);
        let copies = Vec::from_iter(sent.lock().drain(..).filter(is_inputs));
        assert!(copies.len() > 50);
        for copy in copies.into_iter().rev() {
            track[1].tap.send(track[HOST].id, copy);
            track.run_tapping(ms(1), 0..3);
        }
        track.run(secs(1));
        track.until_together();
        track.assert_taps_counted(HOST, 0..3);
        track.assert_untroubled(0..3);
    }
}

#[test]
fn frames_and_ticks_that_arrive_again_change_nothing() {
    for choose in BOTH {
        let mut track = Track::racing(2, choose);
        let sent = track[HOST].tap.record();
        track.run_tapping(secs(1), 0..2);
        let copies =
            Vec::from_iter(sent.lock().drain(..).filter(|it| it.lane() == Lane::Unreliable));
        assert!(copies.len() > 40);
        for copy in copies.into_iter().rev() {
            track[HOST].tap.send(track[1].id, copy);
            track.frame();
        }
        track.until_together();
        assert!(track[1].game.ticks.is_sorted_by(|older, newer| older.number < newer.number));
        track.assert_untroubled(0..2);
    }
}

#[test]
fn one_datagram_in_five_is_enough_both_ways_since_each_repeats_what_is_unacknowledged() {
    for choose in BOTH {
        let mut track = Track::racing(2, choose);
        for player in &track.players {
            let mut count = 0;
            player.tap.rewrite(move |message| {
                assert!(!matches!(message, Message::ToHost(ToHost::InputsReliably(..))));
                count += u32::from(message.lane() == Lane::Unreliable);
                (message.lane() != Lane::Unreliable || count % 5 == 0).then_some(message)
            });
        }
        track.run_tapping(secs(3), 0..2);
        track.until_together();
        track.assert_taps_counted(HOST, 0..2);
        track.assert_untroubled(0..2);
    }
}

#[test]
fn what_overflows_a_datagram_goes_reliably_both_ways() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track.wires.set_conditions(bad_link(5));
        let sent = [HOST, 1].map(|index| track[index].tap.record());
        for _ in 0..30 {
            (0..3).for_each(|index| track[index].tap_with(index, 1024));
            track.run(ms(40));
        }
        track.run(secs(1));
        track.until_together();
        track.assert_taps_counted(HOST, 0..3);
        track.assert_untroubled(0..3);

        let is_reliable = |it: &Message| matches!(it, Message::ToHost(ToHost::InputsReliably(..)));
        assert!(sent[1].lock().iter().any(is_reliable));
        for message in sent.iter().flat_map(|sent| sent.lock().clone()) {
            assert!(message.encode().len() <= message.lane().max_message_bytes());
        }
    }
}

#[test]
fn held_input_is_sent_only_when_it_changes_and_the_last_change_arrives() {
    for choose in BOTH {
        let mut track = Track::racing(2, choose);
        for _ in 0..100 {
            track[1].hold(1, 1);
            track.frame();
        }
        let inputs = track[HOST].game.frames.iter().flat_map(|frame| &frame.inputs);
        assert_eq!(inputs.count(), 1);

        track.set_cut(1, true);
        for speed in (0..3000).map(|count| (count % 100) as i8) {
            track[1].hold(1, speed);
            if speed % 10 == 0 {
                track.frame();
            }
        }
        track[1].hold(1, -5);
        track.wires.set_conditions(bad_link(30));
        track.set_cut(1, false);
        track.run(secs(3));
        track.until_together();
        assert_eq!(track[1].runner(1).speed, -5);
    }
}

#[test]
fn a_player_that_lags_is_logged_as_missing_and_its_taps_come_in_later_frames() {
    let mut track = Track::racing(3, LOCKSTEP);
    let (stalls, before) = (track[1].timing().stalls, track[HOST].game.world.clone());
    track.set_cut(2, true);
    track.run_tapping(secs(1), 0..3);
    track.run_tapping(secs(2), 0..2);
    let during = track[1].game.world.clone();
    assert!(during.frame - before.frame > 140 && track[1].timing().stalls == stalls);
    assert!(during.runners[2].missed - before.runners[2].missed > 130);
    assert_eq!((during.runners[2].taps, during.runners[1].missed), (0, before.runners[1].missed));
    assert_eq!(track[1].game.frames.last().unwrap().missing, [Seat(2)]);

    track.set_cut(2, false);
    track.until_together();
    track.run(secs(3));
    track.assert_taps_counted(2, 0..3);
    assert_eq!(track[2].game.frames.last().unwrap().missing, []);
    track.assert_untroubled(0..3);
}

#[test]
fn a_player_that_drops_is_missing_and_then_the_ais_at_one_frame_for_everyone() {
    let mut track = Track::racing(3, LOCKSTEP);
    track.crash(2);
    assert!(track.progress(1, secs(20)).abs_diff(20 * u64::from(RATE)) <= 2);
    track.until_with(HOST, [1]);
    let runner = track[1].runner(2);
    assert!(runner.missed > 100 && runner.coasted > 100, "{runner:?}");
    assert_eq!((track[1].handovers(2).len(), track[1].handovers(2)), (1, track[HOST].handovers(2)));
}

fn waiting(limit: Duration) -> Track {
    Track::racing(3, |peer| peer.use_lockstep(&lockstep(|options| options.wait = limit)))
}

#[test]
fn a_match_that_waits_stands_still_for_a_late_player_and_misses_nothing() {
    let mut track = waiting(secs(4));
    track.set_cut(2, true);
    track.run_tapping(ms(200), 0..3);
    track.run(ms(300));
    assert_eq!(track.progress(1, secs(2)), 0);
    track.set_cut(2, false);
    track.until_together();
    assert!(track.progress(1, secs(2)).abs_diff(2 * u64::from(RATE)) <= 5);
    track.assert_taps_counted(HOST, 0..3);
    assert!(track[HOST].game.frames.iter().all(|frame| frame.missing.is_empty()));
}

#[test]
fn a_wait_that_runs_out_is_not_repeated_until_that_player_has_been_on_time() {
    let mut track = waiting(secs(1));
    for _ in 0..2 {
        track.set_cut(2, true);
        track.run(ms(400));
        assert_eq!(track.progress(HOST, ms(500)), 0);
        track.run(ms(600));
        assert!(track.progress(HOST, secs(1)).abs_diff(RATE.into()) <= 2);
        assert_eq!(track[HOST].game.frames.last().unwrap().missing, [Seat(2)]);
        track.set_cut(2, false);
        track.until_together();
        track.run(secs(3));
    }
}

#[test]
fn a_stick_that_moves_throughout_a_pause_leaves_room_for_orders() {
    let mut track = Track::racing(2, LOCKSTEP);
    track[HOST].set_tempo(true, 100);
    for speed in 0..100 {
        track[1].hold(1, speed);
        track.frame();
    }
    (0..25).for_each(|_| track[1].tap(1));
    track[HOST].set_tempo(false, 100);
    track.until_together();
    assert_eq!((track[1].runner(1).speed, track[1].runner(1).taps), (99, 25));
}
