//! Inputs that no honest game makes are refused, and affect nobody else.

use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use instep::wire::{Batch, Inputs, Part, Run};

use super::*;

/// A match of three, whose player 2 sends these batches in place of its own for two seconds.
fn forged(choose: Choose, forge: impl Fn(&mut Batch) + Send + 'static) -> Track {
    let mut track = Track::racing(3, choose);
    let (before, stalls) = (track[1].game.world.frame, track[1].timing().stalls);
    track[2].tap.rewrite(move |mut message| {
        if let Message::ToHost(ToHost::Inputs(Inputs { batch: Some(batch), .. })) = &mut message {
            forge(batch);
        }
        Some(message)
    });
    track.run_tapping(secs(2), 0..2);
    track[2].tap.rewrite(Some);
    assert!(track[1].game.world.frame - before >= 98 && track[1].timing().stalls == stalls);
    track.until_with(HOST, [1]);
    track.assert_taps_counted(HOST, 0..3);
    assert_eq!((track[1].loads(), track[1].endings()), (vec![], vec![]));
    track
}

/// Adds a number to the batch, with these inputs of a seat.
fn append(batch: &mut Batch, seat: u32, inputs: impl IntoIterator<Item = Vec<u8>>) {
    let run = |bytes| Run { seat: Seat(seat), offset: batch.count, times: 1, bytes };
    let runs = Vec::from_iter(inputs.into_iter().map(Bytes::from).map(run));
    batch.runs.extend(runs);
    batch.count += 1;
}

#[test]
fn a_game_is_told_why_its_input_is_refused_and_the_next_one_counts() {
    for choose in BOTH {
        let mut track = Track::racing(2, choose);
        let mut peer = track[1].peer();
        for put_in in [Peer::send_input, Peer::set_input] {
            assert_refused(put_in(&mut peer, Seat(1), &[9; 1025]), Status::LimitExceeded, "1025");
            assert_refused(put_in(&mut peer, Seat(0), &hold(1)), Status::BadArgument, "seat 0");
            assert_refused(put_in(&mut peer, Seat(7), &hold(1)), Status::BadArgument, "seat 7");
        }
        let refusal = (0..100).find_map(|_| peer.send_input(Seat(1), b"").err()).unwrap();
        assert_refused::<()>(Err(refusal), Status::Busy, "a frame takes 32");
        drop(peer);
        track.run(ms(100));
        track.run_tapping(ms(100), 0..2);
        track.until_together();
        track.assert_taps_counted(HOST, 0..2);
        assert_eq!(track[HOST].runner(0).speed, 0);
    }
}

#[test]
fn the_host_passes_over_an_input_for_anothers_seat() {
    for choose in BOTH {
        let track = forged(choose, |batch| append(batch, 1, [hold(9).into()]));
        assert_eq!(track[HOST].runner(1).place, 0);
    }
}

#[test]
fn the_host_passes_over_an_input_far_in_the_future_and_hears_its_sender_again() {
    for choose in BOTH {
        for ahead in [10_000, u64::MAX / 2] {
            let mut track = forged(choose, move |batch| {
                batch.count += ahead;
                append(batch, 2, [hold(9).into()]);
            });
            track.run_tapping(ms(100), [2]);
            track.until_together();
            track.assert_taps_counted(HOST, [2]);
            assert_eq!(track[HOST].runner(2).place, 0);
        }
    }
}

#[test]
fn a_member_that_overfills_a_frame_is_dropped() {
    for choose in BOTH {
        for inputs in [vec![tap(1, 1025)], vec![tap(1, 5); 33], vec![tap(1, 520); 2]] {
            let track = forged(choose, move |batch| append(batch, 2, inputs.clone()));
            assert_eq!(track[2].reasons(), [Reason::BadMessage]);
            assert!(track[2].endings()[0].detail.contains("past a frame's limit"));
        }
    }
}

#[test]
fn a_member_that_piles_up_inputs_for_later_frames_is_dropped() {
    let next = AtomicU64::new(2000);
    let track = forged(LOCKSTEP, move |batch| {
        let (offset, bytes) = (next.fetch_add(50, Ordering::Relaxed), tap(1, 1000).into());
        let runs = vec![Run { seat: Seat(2), offset, times: 50, bytes }];
        *batch = Batch { after: 0, count: offset + 50, runs };
    });
    assert_eq!(track[2].reasons(), [Reason::BadMessage]);
    assert!(track[2].endings()[0].detail.contains("too many inputs waiting"));
}

#[test]
fn a_member_leaves_a_host_whose_update_makes_no_sense() {
    let tampers: [fn(&mut Part); 3] =
        [|it| it.count = u16::MAX, |it| it.index = 9, |it| it.bytes = vec![0xfd; 40].into()];
    for tamper in tampers {
        let mut track = Track::racing(2, STATE_SYNC);
        track[HOST].tap.rewrite(move |mut message| {
            if let Message::ToMember(ToMember::Part(part)) = &mut message {
                tamper(part);
            }
            Some(message)
        });
        assert!(memory::peak_mib(|| track.run(secs(1))) < 3);
        assert_eq!(track[1].reasons(), [Reason::BadMessage]);
    }
}

#[test]
fn a_member_whose_datagrams_unfold_into_a_flood_is_dropped() {
    let mut track = Track::racing(3, STATE_SYNC);
    let sent = track[2].tap.record();
    track.frame_time = ms(50);
    track.frame();
    let Some(Message::ToHost(ToHost::Inputs(inputs))) = sent.lock().pop() else { panic!() };
    let run = |nth: u64| Run { seat: Seat(1), offset: 255 * nth, times: 255, bytes: Bytes::new() };
    let batch = Some(Batch { after: 9, count: 8000, runs: (0..30).map(run).collect() });
    for _ in 0..700 {
        let inputs = Inputs { batch: batch.clone(), ..inputs.clone() };
        track[2].tap.send(track[HOST].id, ToHost::Inputs(inputs));
    }
    track.until_with(HOST, [1]);
    assert_eq!(track[2].reasons(), [Reason::Flooding]);
}
