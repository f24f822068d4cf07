//! Repair, rejoining, spectators and migration, in lockstep.

use super::*;

#[test]
fn a_member_that_diverges_is_reported_and_repaired_while_the_rest_play_on() {
    let mut track = Track::racing(3, LOCKSTEP);
    let (stalls, wrong) = (track[1].timing().stalls, track[2].game.world.frame + 10);
    track[2].game.diverges_at = Some(wrong);
    track.run_tapping(secs(3), 0..3);
    track.until_together();
    track.assert_taps_counted(HOST, 0..3);
    assert_eq!(track[2].loads(), [LoadCause::Repair]);
    assert_eq!([track[HOST].desyncs(), track[2].desyncs()], [[track[2].id]; 2]);
    assert_eq!(track[1].timing().stalls, stalls);
    track.assert_untroubled([HOST, 1]);

    for index in [HOST, 2] {
        let report = track[index].peer().desync_report(track[2].id).unwrap();
        let [Difference { table, id: 0, ranges, .. }] = &report.differences[..] else {
            panic!("{report}")
        };
        assert_eq!(
            (&**table, &ranges[..]),
            ("runners", &[ByteRange { host: 0..1, member: 0..1 }][..])
        );
        let frame_at =
            |version| track[HOST].peer().log_entry(version).unwrap().frame().unwrap().number;
        let (agreed, differed) = (frame_at(report.agreed), frame_at(report.version));
        assert!(agreed < wrong && wrong <= differed && differed - agreed == 30, "{report}");
    }
}

#[test]
fn a_divergence_in_the_last_frames_is_detected() {
    let mut track = Track::racing(2, LOCKSTEP);
    track[1].game.diverges_at = Some(track[HOST].game.world.frame);
    track.finish(HOST);
    assert_eq!([track[HOST].desyncs(), track[1].desyncs()], [[track[1].id]; 2]);
}

#[test]
fn a_host_with_hidden_state_is_healed_when_everyone_reloads() {
    let mut track = Track::racing(3, LOCKSTEP);
    track[HOST].game.world.cache = 1;
    track.until(|track| !track[HOST].loads().is_empty());
    track.until_together();
    track.run(secs(2));
    track.forget();
    track.run_tapping(secs(3), 0..3);
    track.until_together();
    track.assert_taps_counted(HOST, 0..3);
    assert_eq!(track[HOST].desyncs(), []);
}

#[test]
fn a_forced_update_loses_no_input() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track.run_tapping(ms(500), 0..3);
        track[HOST].peer().push_force_update(Some(track[1].id)).unwrap();
        track[2].peer().request_force_update().unwrap();
        track.run_tapping(secs(2), 0..3);
        track.until_together();
        track.assert_taps_counted(HOST, 0..3);
        assert_eq!([1, 2].map(|index| track[index].loads().len()), [1, 1]);
    }
}

#[test]
fn a_member_whose_link_died_rejoins_and_takes_its_seat_back_from_the_ai() {
    for (choose, outage) in [(LOCKSTEP, secs(40)), (STATE_SYNC, secs(20))] {
        let mut track = Track::racing(3, choose);
        track.run_tapping(secs(1), 0..3);
        track.run(secs(1));
        track.set_apart(&[2], true);
        track.run(outage);
        assert!(track[HOST].is_ai(2));
        track.set_apart(&[2], false);
        track.until(|track| !track[HOST].is_ai(2));
        track.until_together();
        track.run_tapping(secs(1), 0..3);
        track.until_together();
        track.assert_taps_counted(2, 0..3);
        assert_eq!(track[1].handovers(2), track[HOST].handovers(2));
    }
}

#[test]
fn a_restarted_player_loads_and_its_new_inputs_count() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track.run_tapping(secs(2), 0..3);
        track.until_together();
        let (taps, invite) = (track[2].game.taps, track[HOST].invite());
        track.restart(2, &invite);
        track.until_together();
        track[2].game.taps = taps;
        track.run_tapping(secs(1), 0..3);
        track.until_together();
        track.assert_taps_counted(2, 0..3);
        assert_eq!((track[2].loads().len(), track[2].desyncs()), (1, vec![]));
    }
}

#[test]
fn a_spectator_joins_from_a_checkpoint_holds_up_nobody_and_can_be_given_a_seat() {
    let track = Track::open_lobby(2);
    let mut seats = track.seats();
    seats.insert(Seat(2), None);
    let options = lockstep(|options| options.wait = secs(2));
    let mut track = track.raced_by(seats, |peer| peer.use_lockstep(&options));
    track.run_tapping(secs(5), 0..2);
    let late = track.add_spectator();
    track.until_together();
    assert!(track[late].game.frames[0].number > 250);
    assert_eq!(track[late].peer().mode(), Mode::Spectator);
    assert_refused(track[late].peer().send_input(Seat(2), b""), Status::BadArgument, "seat 2");
    track.set_cut(late, true);
    assert!(track.progress(1, secs(2)).abs_diff(100) <= 2);
    track.set_cut(late, false);

    track[HOST].peer().assign_seat(Seat(2), Some(track[late].id)).unwrap();
    track.until_together();
    track.run_tapping(secs(1), 0..3);
    track.until_together();
    track.assert_taps_counted(late, 0..3);
    assert_eq!(track[HOST].desyncs(), []);
}

/// The one among players 1 and up that has taken over.
fn successor(track: &mut Track) -> usize {
    let others = 1..track.players.len();
    let changed =
        |track: &Track, index: usize| seen!(track[index], Event::HostChanged(host) => host);
    track.until(|track| others.clone().all(|index| !changed(track, index).is_empty()));
    let host = others.clone().find(|&index| changed(track, 1) == [track[index].id]).unwrap();
    track.run(secs(2));
    track.until_with(host, others);
    host
}

#[test]
fn when_the_host_dies_another_sequences_and_each_input_counts_once() {
    for updates in 0..8 {
        let mut track = Track::racing(4, LOCKSTEP);
        track.wires.set_conditions(bad_link(10));
        track.run_tapping(ms(500), 0..4);
        // Only the others get the host's last frames, so the first in line has to fetch them.
        track.wires.set_cut(track[HOST].id, track[1].id, updates % 2 == 1);
        track.run_tapping(ms(30 * updates), 0..4);
        track.crash(HOST);
        track.run_tapping(ms(500), 1..4);

        let host = successor(&mut track);
        track.run_tapping(secs(1), 1..4);
        track.run(secs(1));
        track.until_with(host, 1..4);
        track.assert_taps_counted(host, 1..4);
        assert!(track.progress(3, secs(4)).abs_diff(200) <= 10);
        for player in &track.players[1..] {
            assert_eq!((player.loads(), player.desyncs()), (vec![], vec![]), "after {updates}");
        }
    }
}

#[test]
fn a_new_host_keeps_the_tempo_and_repairs_in_its_turn() {
    let mut track = Track::racing(3, LOCKSTEP);
    track[HOST].set_tempo(true, 200);
    track.run(secs(1));
    track[HOST].peer().leave_lobby();
    let host = successor(&mut track);
    assert_eq!(track.progress(host, secs(1)), 0);
    assert_eq!(track[host].timing().tempo, Tempo { is_paused: true, speed_percent: 200 });

    let member = 3 - host;
    track[member].game.diverges_at = Some(track[member].game.world.frame + 5);
    track[host].set_tempo(false, 200);
    track.run(secs(2));
    track.until_with(host, [member]);
    assert_eq!(track[member].loads(), [LoadCause::Repair]);
    track.finish(host);
    assert_eq!(track[member].match_ends(), [MatchEnd::Finished]);
}

#[test]
fn a_host_that_was_cut_off_gives_up_its_own_frames_and_plays_on_as_a_member() {
    let mut track = Track::racing(3, LOCKSTEP);
    track.set_apart(&[HOST], true);
    let host = successor(&mut track);
    track.set_apart(&[HOST], false);
    track.until(|track| !track[HOST].loads().is_empty() && !track[host].is_ai(0));
    track.until_with(host, 0..3);
    track.run_tapping(secs(1), 0..3);
    track.until_with(host, 0..3);
    track.assert_taps_counted(host, 0..3);
}

#[test]
fn a_member_whose_every_frame_awaits_its_hash_keeps_its_log_within_the_limit() {
    let track = Track::lobby_with(2, |config| {
        (config.limits.payload_bytes, config.limits.log_bytes) = (16 << 10, 64 << 10);
    });
    let options = lockstep(|options| options.checkpoint_frames = 1);
    let mut track = track.raced(|peer| peer.use_lockstep(&options));
    track.run(secs(20));
    track.assert_untroubled(0..2);
    assert!(track[1].peer().log_entry(Version(700)).is_err());
}

#[test]
fn what_a_player_holds_is_said_again_when_the_ai_hands_its_seat_back() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track[2].hold(2, 5);
        track.until_together();
        track.set_apart(&[2], true);
        track.until(|track| track[HOST].is_ai(2));
        track[HOST].game.frames.clear();
        track.set_apart(&[2], false);
        track.until(|track| !track[HOST].is_ai(2));
        track.until_together();
        let inputs = track[HOST].game.frames.iter().flat_map(|frame| &frame.inputs);
        assert_eq!(Vec::from_iter(inputs.map(|input| &input.bytes[..])), [hold(5)]);
    }
}

#[test]
fn a_member_that_never_gets_some_hashes_compares_the_later_ones() {
    let options = lockstep(|options| options.checkpoint_frames = 1);
    let mut track = Track::racing(2, |peer| peer.use_lockstep(&options));
    let is_hash = |it: &Message| matches!(it, Message::ToMember(ToMember::State(..)));
    track[HOST].tap.rewrite(move |message| Some(message).filter(|it| !is_hash(it)));
    track.run(secs(1));
    track[HOST].tap.rewrite(Some);
    track[1].game.diverges_at = Some(track[1].game.world.frame + 10);
    track.run(secs(2));
    assert_eq!(track[1].loads(), [LoadCause::Repair]);
}
