//! Recording a lockstep match, and playing, verifying and testing the recording.

use tempfile::TempDir;

use super::*;

/// A match of three with a pause, a change of speed and a repair, as `recorder` recorded it.
fn recorded_by(recorder: usize) -> (Vec<u8>, Track) {
    let (folder, track) = (TempDir::new().unwrap(), Track::lobby(3));
    let (path, mut options) = (folder.path().join("race.replay"), RecordingOptions::default());
    options.keyframe_entries = 60;
    track[recorder].driver.start_recording(&path, &options).unwrap();
    let mut track = track.raced(LOCKSTEP);
    track[1].hold(1, 3);
    track[2].game.diverges_at = Some(track[2].game.world.frame + 10);
    track.run_tapping(secs(2), 0..3);
    track[HOST].set_tempo(true, 100);
    track.run(secs(1));
    track[HOST].set_tempo(false, 200);
    track.run_tapping(secs(1), 0..3);
    track.finish(HOST);
    track[recorder].driver.stop_recording().unwrap();
    (std::fs::read(path).unwrap(), track)
}

pub fn open(bytes: &[u8]) -> Replay {
    Replay::open(bytes, "Tally", &Limits::default()).unwrap()
}

pub fn watch(bytes: &[u8], change: impl FnOnce(&mut PlaybackOptions)) -> Track {
    let (mut track, mut options) = (Track::new(), PlaybackOptions::default());
    track.add(config("Viewer"));
    change(&mut options);
    track[0].peer().start_playback(&open(bytes), &options).unwrap();
    track
}

/// Runs a verification or a sync test to its end. `is_run` sees each entry first.
fn run_through(peer: &mut Peer, mut is_run: impl FnMut(&mut Peer, &mut World) -> bool) {
    let mut world = World::default();
    loop {
        match peer.next_event() {
            Some(Event::Load { load, .. }) => {
                world = World::read(peer);
                world.write(peer);
                peer.loaded(load).unwrap();
            }
            Some(Event::MatchEnded(_)) => return,
            Some(_) => {}
            None => {
                let entry = peer.next_entry().unwrap().expect("it never waits");
                if is_run(peer, &mut world) {
                    world.apply(peer, &entry);
                }
            }
        }
    }
}

/// `judge` gives the code of a frame that the game's rules refuse.
pub fn verify(bytes: &[u8], judge: impl Fn(&Frame, &mut World) -> Option<u32>) -> Verification {
    let driver = Driver::offline(config("Verifier")).unwrap();
    let mut peer = driver.peer();
    peer.verify_replay(bytes, &VerifyOptions::default()).unwrap();
    run_through(&mut peer, |peer, world| {
        let refusal = peer.frame().ok().and_then(|frame| judge(frame, world));
        peer.verify_entry(&Turn::default(), refusal).unwrap()
    });
    peer.verification().unwrap().unwrap().clone()
}

#[test]
fn the_replay_of_a_host_a_member_or_one_that_was_repaired_plays_and_verifies() {
    for recorder in 0..3 {
        let (bytes, track) = recorded_by(recorder);
        let (host, position) = (&track[HOST], track[HOST].position().unwrap());
        let found = verify(&bytes, |_, _| None);
        assert_eq!(found.verdict, Verdict::Verified, "{recorder}: {}", found.detail);
        assert_eq!((found.version, found.chain_hash), (position.0, position.2));
        assert_eq!(found.final_digest, host.peer().store_digest().unwrap());

        let mut cinema = watch(&bytes, |options| options.speed_percent = FULL_SPEED);
        cinema.until(|cinema| cinema[0].match_ends() == [MatchEnd::Finished]);
        assert!(cinema[0].game.frames == host.game.frames, "{recorder}");
        assert_eq!((cinema[0].position(), cinema[0].desyncs()), (Some(position), vec![]));
    }
}

#[test]
fn playback_runs_at_the_matchs_rate_with_a_fraction_and_ignores_input() {
    let (bytes, _) = recorded_by(1);
    let mut cinema = watch(&bytes, |_| {});
    cinema.frame_time = ms(5);
    cinema.run(ms(500));
    cinema[0].tap(1);
    let drawn =
        |cinema: &Track| cinema[0].timing().frame as f64 + cinema[0].timing().fraction.to_f64();
    for _ in 0..100 {
        let before = drawn(&cinema);
        cinema.frame();
        assert!((0.2..0.3).contains(&(drawn(&cinema) - before)), "from {before}");
    }
    cinema[0].peer().set_playback_speed(200).unwrap();
    assert!(cinema.progress(0, ms(500)).abs_diff(50) <= 1);
    cinema[0].peer().pause_playback(true).unwrap();
    assert_eq!(cinema.progress(0, secs(1)), 0);
    cinema[0].peer().step_playback().unwrap();
    assert_eq!(cinema.progress(0, secs(1)), 1);
}

#[test]
fn a_seek_in_either_direction_gives_the_state_of_that_frame() {
    let (bytes, track) = recorded_by(1);
    let mut cinema =
        watch(&bytes, |options| (options.is_paused, options.holds_at_end) = (true, true));
    let (mut random, last) = (Random::from_seed(1), open(&bytes).last_version());
    for version in (0..40).map(|_| Version(random.below(last.0))) {
        cinema[0].peer().seek_playback(version).unwrap();
        cinema.until(|cinema| !cinema[0].peer().playback().unwrap().is_seeking);
        let frame_at =
            |at| track[HOST].peer().log_entry(Version(at)).unwrap().frame().map(|it| it.number);
        let frame = (0..=version.0).rev().find_map(frame_at).unwrap_or(0);
        assert_eq!(cinema[0].game.world, track[HOST].game.history[&frame], "at {version}");
        assert_eq!(cinema[0].timing().frame, frame);
    }
    assert_eq!(cinema[0].desyncs(), []);
}

#[test]
fn verification_fails_at_an_illegal_input_and_at_the_checkpoint_after_other_rules() {
    let (bytes, track) = recorded_by(HOST);
    let frame_at =
        |version| track[HOST].peer().log_entry(version).unwrap().frame().unwrap().clone();
    let is_too_fast = |frame: &Frame| frame.inputs.iter().any(|input| input.bytes == hold(3)[..]);
    let found = verify(&bytes, |frame, _| is_too_fast(frame).then_some(77));
    assert_eq!(found.verdict, Verdict::Diverged, "{}", found.detail);
    assert!(is_too_fast(&frame_at(found.version)));

    let found = verify(&bytes, |frame, world| {
        world.dice ^= u64::from(frame.number == 40);
        None
    });
    assert_eq!((found.verdict, frame_at(found.version).number), (Verdict::Diverged, 60));
}

#[test]
fn the_sync_test_passes_a_sound_game_and_finds_a_cache_at_the_first_frame_that_differs() {
    let (bytes, track) = recorded_by(1);
    let test = |cached_in| {
        let driver = Driver::offline(config("Tester")).unwrap();
        let mut peer = driver.peer();
        peer.sync_test_replay(&open(&bytes), u64::MAX).unwrap();
        run_through(&mut peer, |_, world| {
            world.cache |= u64::from(world.frame + 1 == cached_in);
            true
        });
        peer.sync_test_result().unwrap().unwrap()
    };
    let sound = test(0);
    assert!(sound.report.is_none() && sound.steps >= track[HOST].game.world.frame);
    let report = test(44).report.unwrap();
    let frame = track[HOST].peer().log_entry(report.version).unwrap().frame().unwrap().number;
    assert_eq!((frame, &*report.differences[0].table), (45, "race"));
}

#[test]
fn state_sync_has_no_log_to_record_and_says_so() {
    let (folder, track) = (TempDir::new().unwrap(), Track::lobby(2));
    let path = folder.path().join("race.replay");
    track[1].driver.start_recording(path, &RecordingOptions::default()).unwrap();
    let (seats, mut track) = (track.seats(), track);
    track[HOST].begin_race(seats, STATE_SYNC);
    track.until_together();
    let [ended] = &recordings_ended(&mut track[1])[..] else { panic!() };
    assert_refused(ended.clone(), Status::WrongPhase, "has no log to record");
}
