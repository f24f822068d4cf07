//! When frames are run: the delay, the buffer, the tempo and catching up.

use super::*;

#[test]
fn the_input_delay_follows_the_round_trip_up_and_down() {
    let mut track = Track::racing(3, LOCKSTEP);
    let mut settle_at = |one_way| {
        let (host, member) = (track[HOST].id, track[2].id);
        track.wires.set_path(host, member, delayed(one_way));
        track.wires.set_path(member, host, delayed(one_way));
        track.run(secs(15));
        let missed = track[HOST].runner(2).missed;
        track.run_tapping(secs(2), 0..3);
        assert_eq!(track[HOST].runner(2).missed, missed, "at {one_way} ms");
        [1, 2].map(|index| track[index].timing().input_delay)
    };
    for one_way in [20, 150, 10] {
        let [near, far] = settle_at(one_way);
        assert!((ms(2 * one_way)..ms(2 * one_way + 100)).contains(&far), "{one_way}: {far:?}");
        assert!(near < ms(140), "{one_way}: {near:?}");
    }
}

#[test]
fn an_input_takes_effect_after_the_delay_that_is_reported_and_no_sooner_than_the_least() {
    for least in [ms(0), ms(200)] {
        let options = lockstep(|options| options.min_input_delay = least);
        let mut track = Track::racing(2, |peer| peer.use_lockstep(&options));
        track.run(secs(5));
        for index in 0..2 {
            let delay = track[index].timing().input_delay;
            track[index].tap(index);
            let took = track.until(|track| track[index].runner(index).taps == 1);
            assert!(delay >= least && took.abs_diff(delay) <= ms(40), "{took:?} for {delay:?}");
        }
    }
}

#[test]
fn at_60_hz_on_the_bad_link_with_5_percent_loss_under_1_percent_of_frames_stall() {
    let mut track = Track::lobby(4);
    track.frame_time = ms(4);
    track.wires.set_conditions(bad_link(5));
    let mut track = track.raced(|peer| peer.use_lockstep(&lockstep(|options| options.rate = 60)));
    track.run_tapping(secs(5), 0..4);
    let settled = [1, 2, 3].map(|index| (index, track[index].timing()));
    track.run_tapping(secs(30), 0..4);
    for (index, before) in settled {
        let after = track[index].timing();
        let (frames, stalls) = (after.frame - before.frame, after.stalls - before.stalls);
        assert!(frames.abs_diff(1800) < 10 && stalls * 100 < frames, "{stalls} of {frames}");
        assert!(after.input_delay < ms(250), "{after:?}");
    }
    track.until_together();
    track.assert_taps_counted(HOST, 0..4);
}

#[test]
fn jitter_grows_the_buffer_and_what_is_drawn_moves_evenly() {
    let mut track = Track::racing(2, LOCKSTEP);
    track.frame_time = ms(5);
    track.run(secs(3));
    let calm = track[1].timing().buffer;
    track.wires.set_conditions(Conditions { jitter: ms(80), ..delayed(20) });
    track.run(secs(10));
    assert!(track[1].timing().buffer > calm);

    let drawn = Vec::from_iter((0..1000).map(|_| {
        track.frame();
        let Timing { frame, fraction, .. } = track[1].timing();
        assert!((Fixed::ZERO..=Fixed::ONE).contains(&fraction));
        frame as f64 + fraction.to_f64()
    }));
    assert!(drawn.is_sorted());
    // An update is a quarter of a frame.
    let uneven = drawn.windows(2).filter(|pair| !(0.2..0.3).contains(&(pair[1] - pair[0]))).count();
    assert!(uneven < 30, "{uneven}");
}

#[test]
fn a_pause_and_a_change_of_speed_come_at_one_version_for_everyone() {
    for choose in BOTH {
        let mut track = Track::racing(3, choose);
        track[HOST].set_tempo(true, 100);
        track.run(secs(1));
        track[1].tap(1);
        assert_eq!(track.progress(HOST, secs(20)), 0);
        for player in &track.players {
            assert!(player.game.world == track[HOST].game.world && player.timing().tempo.is_paused);
        }
        for (percent, frames) in [(100, 100), (400, 400), (10, 10)] {
            track[HOST].set_tempo(false, percent);
            track.run(secs(2));
            let progress = track.progress(2, secs(2));
            assert!(progress.abs_diff(frames) <= 1 + frames / 20, "{progress} at {percent}%");
        }
        track.until_together();
        track.assert_taps_counted(HOST, [1]);
        track.assert_untroubled(0..3);

        let changes = |index: usize| seen!(track[index], Event::TempoChanged { tempo, version } => (tempo, version));
        assert_eq!(
            (changes(HOST).len(), changes(1), changes(2)),
            (4, changes(HOST), changes(HOST))
        );
    }
}

#[test]
fn only_the_host_sets_the_tempo_and_within_its_limits() {
    let track = Track::racing(2, LOCKSTEP);
    let at = |speed_percent| Tempo { is_paused: false, speed_percent };
    assert_refused(track[1].peer().set_tempo(at(200)), Status::NotHost, "host");
    for percent in [9, 801] {
        let refused = track[HOST].peer().set_tempo(at(percent));
        assert_refused(refused, Status::BadArgument, &percent.to_string());
    }
}

#[test]
fn a_member_that_is_behind_catches_up_at_no_more_than_four_times_real_time() {
    let mut track = Track::racing(3, LOCKSTEP);
    track[2].is_blocked = true;
    assert!(track.progress(1, secs(10)).abs_diff(500) <= 2);
    track[2].is_blocked = false;
    track.frame();
    for _ in 0..2 {
        let progress = track.progress(2, secs(1));
        assert!((75..=250).contains(&progress), "{progress}");
    }
    track.until_together();
    assert!(track[2].game.longest_burst <= 16);
    track.assert_untroubled(0..3);
}

#[test]
fn a_game_that_renders_five_frames_a_second_keeps_up_and_no_update_passes_the_cap() {
    for (cap, choose) in [(16, LOCKSTEP), (4, LOCKSTEP), (16, STATE_SYNC), (4, STATE_SYNC)] {
        let mut track = Track::lobby_with(2, |config| config.frames_per_update = cap).raced(choose);
        track.frame_time = ms(200);
        track.run(secs(2));
        let (progress, most) = (track.progress(1, secs(10)), 500.min(50 * u64::from(cap)));
        assert!(progress.abs_diff(most) <= 20, "{progress} with a cap of {cap}");
        assert!(track.players.iter().all(|player| player.game.longest_burst <= cap as usize));
        track.frame_time = ms(10);
        track.until_together();
    }
}

#[test]
fn lockstep_goes_on_while_the_hosts_game_stalls_and_it_catches_up_and_still_judges() {
    let mut track = Track::racing(3, LOCKSTEP);
    track[HOST].is_blocked = true;
    track[2].game.diverges_at = Some(track[2].game.world.frame + 20);
    let before = track[1].game.world.clone();
    track.run_tapping(secs(3), 1..3);
    assert!(track[1].game.world.frame - before.frame > 140);
    assert!(track[1].runner(1).taps > 90 && track[2].desyncs().is_empty());

    track[HOST].is_blocked = false;
    track.until_together();
    track.assert_taps_counted(HOST, 1..3);
    assert!(track[HOST].game.longest_burst <= 16);
    assert_eq!(track[HOST].desyncs(), [track[2].id]);
    track.assert_untroubled([HOST, 1]);
}

#[test]
fn a_host_that_was_blocked_for_a_minute_is_handed_no_flood_and_regains_its_rate() {
    for choose in BOTH {
        let mut track = Track::racing(1, choose);
        track[HOST].is_blocked = true;
        track.run(secs(60));
        track[HOST].is_blocked = false;
        track.run(secs(30));
        assert!(track[HOST].game.longest_burst <= 16);
        assert!(track.progress(HOST, secs(1)).abs_diff(RATE.into()) <= 1);
    }
}

#[test]
fn a_game_that_was_suspended_for_long_loads_a_checkpoint_unless_its_loads_are_slow() {
    let mut track = Track::racing(2, LOCKSTEP);
    track[1].tap(1);
    track[1].is_blocked = true;
    track.run(secs(25));
    (track[1].is_blocked, track[1].holds_loads) = (false, true);
    track.run(secs(25));
    assert_eq!(track[1].loads(), [LoadCause::FellBehind]);
    track[1].holds_loads = false;
    track.until_together();
    assert_eq!(track[1].loads(), [LoadCause::FellBehind]);
    track.assert_taps_counted(1, [1]);
}

#[test]
fn a_host_that_is_slower_than_the_tempo_can_end_the_match() {
    let mut track = Track::lobby_with(2, |config| config.frames_per_update = 2).raced(LOCKSTEP);
    track.frame_time = ms(100);
    track.run(secs(2));
    track.finish(HOST);
    track.until(|track| track.players.iter().all(|it| it.match_ends() == [MatchEnd::Finished]));
}
