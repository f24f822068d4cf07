//! Only the host simulates, and each member is sent what it lacks of the newest tick.

use std::collections::BTreeMap;

use instep::link::Lane;

use super::*;

fn props(player: &Player<Race>) -> BTreeMap<u64, Vec<u8>> {
    let peer = player.peer();
    let content = |id| (id, peer.read("props", id).unwrap().unwrap().to_vec());
    peer.ids("props").unwrap().map(content).collect()
}

/// Bytes that do not compress, and have nothing in common with those of another seed.
fn junk(seed: u64, bytes: usize) -> Vec<u8> {
    let mut junk = vec![0; bytes];
    Random::from_seed(seed).fill(&mut junk);
    junk
}

/// Has the host make each of these ticks in turn.
fn script(track: &mut Track, ticks: impl IntoIterator<Item = Props>) {
    track[HOST].game.script.extend(ticks);
}

fn bytes_on(sent: &[Message], is_counted: impl Fn(Lane) -> bool) -> usize {
    sent.iter().filter(|it| is_counted(it.lane())).map(|message| message.encode().len()).sum()
}

#[test]
fn a_member_runs_no_frame_and_writes_no_record() {
    let mut track = Track::racing(2, STATE_SYNC);
    track.run_tapping(secs(1), 0..2);
    track.until_together();
    assert!(track[1].game.frames.is_empty() && track[1].game.ticks.len() > 150);
    let mut member = track[1].peer();
    assert_eq!((member.next_entry(), member.begin_tick()), (Ok(None), Ok(false)));
    assert_eq!(member.write("props", 0, b"mine").unwrap_err().status(), Status::WrongPhase);
}

#[test]
fn a_member_is_sent_only_what_changed() {
    let mut track = Track::racing(2, STATE_SYNC);
    script(&mut track, [(0..500).map(|id| (id, Some(junk(id, 100)))).collect()]);
    track.until_together();
    let sent = track[HOST].tap.record();
    script(&mut track, [vec![(7, Some(b"moved".into())), (8, Some(junk(8, 100))), (9, None)]]);
    track.until(|track| !track[1].game.changed_props.is_empty());
    assert_eq!(track[1].game.changed_props, [7, 9]);
    track.run(secs(1));
    assert_eq!(props(&track[1]), props(&track[HOST]));
    assert!(bytes_on(&sent.lock(), |_| true) < 55 * 200);
}

#[test]
fn what_was_added_and_removed_during_an_outage_comes_as_one_tick() {
    let mut track = Track::racing(2, STATE_SYNC);
    let (old, new) = (|| Some(b"old".to_vec()), || Some(b"new".to_vec()));
    script(&mut track, [vec![(1, old()), (2, old()), (3, old()), (4, old())]]);
    track.until_together();
    track.set_cut(1, true);
    track.run(ms(200));
    script(
        &mut track,
        [vec![(1, None), (2, None), (5, new())], vec![(2, new()), (5, None), (6, new())]],
    );
    track.run(secs(2));
    let ticks = track[1].game.ticks.len();
    track.set_cut(1, false);
    track.until(|track| track[1].game.ticks.len() > ticks);
    assert_eq!(props(&track[1]), props(&track[HOST]));
    assert_eq!(track[1].game.changed_props, [1, 2, 6]);
    assert_eq!(track[1].loads(), []);
}

#[test]
fn a_record_that_comes_and_goes_between_two_acknowledgements_does_not_stay() {
    let mut track = Track::racing(2, STATE_SYNC);
    script(&mut track, [vec![(2, Some(b"usual".into()))]]);
    track.until_together();
    track.wires.set_cut(track[1].id, track[HOST].id, true);
    track.run(ms(100));
    script(&mut track, [vec![(1, Some(b"spark".into())), (2, Some(b"odd".into()))]]);
    track.until(|track| props(&track[1]).len() == 2);
    script(&mut track, [vec![(1, None), (2, Some(b"usual".into()))]]);
    track.run(ms(200));
    assert_eq!(props(&track[1]), [(2, b"usual".into())].into());
}

#[test]
fn a_tick_of_several_datagrams_applies_whole_or_not_at_all_and_the_newest_wins() {
    let mut track = Track::racing(2, STATE_SYNC);
    track.wires.set_conditions(Conditions { jitter: ms(60), ..bad_link(20) });
    let at = |tick: u64| Vec::from_iter((0..10).map(|id| (id, Some(junk(tick * 10 + id, 250)))));
    let first = track[HOST].game.world.frame + 1;
    script(&mut track, (first..first + 300).map(at));
    let (ticks, sent) = (track[1].game.ticks.len(), track[HOST].tap.record());
    while !track[HOST].game.script.is_empty() {
        track.frame();
        let (tick, has) = (track[1].game.world.frame, props(&track[1]));
        let has = Vec::from_iter(has.into_iter().map(|(id, content)| (id, Some(content))));
        assert!(has == if tick < first { Vec::new() } else { at(tick) }, "tick {tick} is torn");
    }
    let applied = &track[1].game.ticks[ticks..];
    assert!((50..250).contains(&applied.len()), "{}", applied.len());
    assert!(applied.is_sorted_by(|older, newer| older.number < newer.number));
    assert!(bytes_on(&sent.lock(), |lane| lane != Lane::Unreliable) < 5000);
}

#[test]
fn a_member_that_is_slow_to_ask_gets_only_the_newest_tick_with_all_that_changed() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[1].holds_entries = true;
    let (ticks, held) = (track[1].game.ticks.len(), track[1].game.world.clone());
    script(&mut track, (0..20).map(|id| vec![(id, Some(junk(id, 10)))]));
    track.run(secs(3));
    assert_eq!(World::read(&track[1].peer()), held);
    track[1].holds_entries = false;
    track.frame();
    assert_eq!(track[1].game.ticks.len(), ticks + 1);
    assert!(track[HOST].game.world.frame - track[1].game.world.frame <= 3);
    assert_eq!(track[1].game.changed_props, Vec::from_iter(0..20));
}

#[test]
fn large_updates_go_reliably_and_one_at_a_time_so_a_slow_link_skips_ticks() {
    let mut track = Track::racing(3, STATE_SYNC);
    let slow = Conditions { bytes_per_second: Some(100_000), ..bad_link(5) };
    track.wires.set_path(track[HOST].id, track[1].id, slow);
    let ticks = track[1].game.ticks.len();
    script(&mut track, (0..200).map(|tick| vec![(0, Some(junk(tick, 30_000)))]));
    track.until(|track| track[HOST].game.script.is_empty());
    let applied = track[1].game.ticks.len() - ticks;
    assert!((5..30).contains(&applied), "{applied}");
    // Had they queued, they would take a minute.
    assert!(track.until(|track| props(&track[1]) == props(&track[HOST])) < ms(1500));
    track.until_together();
    track.assert_untroubled(0..3);
}

#[test]
fn datagrams_that_outrun_a_link_skip_ticks_and_build_no_long_queue() {
    let mut track = Track::racing(2, STATE_SYNC);
    let slow = Conditions { bytes_per_second: Some(80_000), ..delayed(20) };
    track.wires.set_path(track[HOST].id, track[1].id, slow);
    script(&mut track, (0..500).map(|tick| vec![(0, Some(junk(tick, 3500)))]));
    track.until(|track| track[HOST].game.script.is_empty());
    let behind = track[HOST].game.world.frame - track[1].game.world.frame;
    assert!(behind < u64::from(RATE), "{behind}");
}

#[test]
fn an_update_of_megabytes_comes_as_a_load_and_ticks_go_on_after_it() {
    let mut track = Track::racing(2, STATE_SYNC);
    script(&mut track, [vec![(0, Some(junk(0, 2 << 20)))]]);
    track.until_together();
    assert!(track[1].loads().len() == 1 && props(&track[1]) == props(&track[HOST]));
    assert!(track.progress(1, secs(1)).abs_diff(RATE.into()) <= 1);
}

#[test]
fn a_joiner_gets_everything_first_and_then_what_changed_while_it_loaded() {
    let mut track = Track::open_lobby(2).raced(STATE_SYNC);
    script(&mut track, [(0..100).map(|id| (id, Some(junk(id, 1000)))).collect()]);
    track.until_together();
    let late = track.add_spectator();
    track[late].holds_loads = true;
    track.until(|track| !track[late].loads().is_empty());
    assert!(props(&track[late]) == props(&track[HOST]) && track[late].game.ticks.is_empty());

    script(&mut track, [vec![(3, None)], vec![(200, Some(b"new".into()))]]);
    assert!(track.progress(1, secs(3)).abs_diff(150) <= 1);
    assert_eq!(props(&track[late]).len(), 100);
    track[late].holds_loads = false;
    track.until_together();
    assert!(props(&track[late]) == props(&track[HOST]) && track[late].loads().len() == 1);
}

#[test]
fn a_tick_that_the_host_gives_up_reaches_nobody_and_loses_no_input() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[HOST].holds_entries = true;
    track[1].tap(1);
    track.run(ms(100));
    let mut host = track[HOST].peer();
    assert_eq!(host.begin_tick(), Ok(true));
    host.write("props", 0, b"half done").and_then(|()| host.abort()).unwrap();
    drop(host);
    track[HOST].holds_entries = false;
    track.until_together();
    assert!(props(&track[1]).is_empty());
    track.assert_taps_counted(1, [1]);
}

#[test]
fn an_input_over_which_a_tick_is_given_up_twice_is_dropped_and_no_other_players_is() {
    let mut track = Track::racing(3, STATE_SYNC);
    track[HOST].holds_entries = true;
    track[1].peer().send_input(Seat(1), &hold(9)).unwrap();
    track[2].hold(2, 3);
    track[2].tap(2);
    for inputs in [3, 1] {
        track.run(ms(100));
        let mut host = track[HOST].peer();
        assert_eq!((host.begin_tick(), host.frame().unwrap().inputs.len()), (Ok(true), inputs));
        host.abort().unwrap();
    }
    track[HOST].holds_entries = false;
    track[1].tap(1);
    track.until_together();
    assert_eq!([1, 2].map(|seat| track[1].runner(seat).speed), [0, 3]);
    track.assert_taps_counted(1, 1..3);
}

#[test]
fn a_tempo_that_is_set_during_a_tick_takes_effect_with_its_commit() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[HOST].holds_entries = true;
    for is_committed in [false, true] {
        track.run(ms(100));
        let mut host = track[HOST].peer();
        assert_eq!(host.begin_tick(), Ok(true));
        host.set_tempo(Tempo { is_paused: true, speed_percent: 100 }).unwrap();
        if is_committed { host.commit_tick() } else { host.abort() }.unwrap();
        assert_eq!(host.timing().unwrap().tempo.is_paused, is_committed);
    }
}

#[test]
fn a_member_that_rejoins_in_the_middle_of_a_tick_has_its_inputs_counted_once() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[HOST].holds_entries = true;
    track[1].tap(1);
    track.run(ms(100));
    assert_eq!(track[HOST].peer().begin_tick(), Ok(true));
    track.set_cut(1, true);
    track.run(secs(32));
    track.set_cut(1, false);
    track.until(|track| track[1].loads() == [LoadCause::Rejoin]);
    track.run(secs(1));

    let Player { driver, game, .. } = &mut track[HOST];
    let mut host = driver.peer();
    game.world.step(&mut host);
    game.world.write(&mut host);
    host.commit_tick().unwrap();
    drop(host);
    track[HOST].holds_entries = false;
    track.until_together();
    track.assert_taps_counted(HOST, [1]);
}

#[test]
fn a_member_predicts_its_own_runner_from_the_inputs_that_no_tick_has_yet() {
    let mut track = Track::racing(2, STATE_SYNC);
    track.wires.set_conditions(delayed(100));
    track.run(secs(3));
    let predicted = |track: &Track| {
        let mut runner = track[1].runner(1);
        let mut place = runner.place as f64;
        for (input, span) in track[1].peer().unconfirmed_inputs(Seat(1)).unwrap() {
            runner.take(input);
            place += runner.speed as f64 * span.as_secs_f64() * f64::from(RATE);
        }
        place
    };
    let acknowledged = track[1].game.ticks.last().unwrap().last_input;
    track[1].hold(1, 1);
    track.run(ms(100));
    assert_eq!(track[1].runner(1).place, 0);
    assert!((predicted(&track) - 5.0).abs() < 1.0, "{}", predicted(&track));

    // It answers at once, and the host's word never pulls it back by more than a tick or two.
    for update in 11..=100 {
        track.frame();
        let (predicted, wanted) = (predicted(&track), f64::from(update) / 2.0);
        assert!((predicted - wanted).abs() <= 2.0, "{predicted} for {wanted}");
    }
    track[1].hold(1, 0);
    for _ in 0..100 {
        track.frame();
        assert!((predicted(&track) - 50.0).abs() <= 2.0, "{}", predicted(&track));
    }
    assert_eq!(predicted(&track), track[HOST].runner(1).place as f64);
    assert_eq!(track[1].game.ticks.last().unwrap().last_input, acknowledged + 2);
}

#[test]
fn a_tick_names_the_number_that_an_input_was_promised_exactly_when_it_includes_it() {
    let mut track = Track::racing(2, STATE_SYNC);
    track.wires.set_conditions(bad_link(10));
    let mut numbers = Vec::new();
    for _ in 0..100 {
        numbers.push(track[1].timing().next_input);
        track[1].tap(1);
        track.frame();
        let included = track[1].game.ticks.last().unwrap().last_input;
        assert_eq!(numbers.partition_point(|&it| it <= included) as i64, track[1].runner(1).taps);
    }
    assert!(track[1].runner(1).taps > 50);
}

#[test]
fn when_ticks_stop_a_smoothed_runner_drawn_five_times_a_second_does_not_run_away() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[HOST].hold(HOST, 1);
    track.frame_time = ms(200);
    let mut smoother = Smoother::default();
    smoother.teleport_distance = 100.0;
    let mut draw = |track: &mut Track| {
        let ticks = track[1].game.ticks.len();
        track.frame();
        smoother.advance(0.2).unwrap();
        let Runner { place, speed, .. } = track[1].runner(HOST);
        if track[1].game.ticks.len() > ticks {
            let (position, velocity) = ([place as f32, 0.0, 0.0], [(speed * 50) as f32, 0.0, 0.0]);
            smoother.correct(Pose { position, velocity, ..Pose::default() }).unwrap();
        }
        smoother.pose().position[0] - place as f32
    };
    let errors = Vec::from_iter((0..15).map(|_| draw(&mut track)));
    assert!(errors[5..].iter().all(|error| error.abs() < 1.0), "{errors:?}");

    track[HOST].is_blocked = true;
    let errors = Vec::from_iter((0..15).map(|_| draw(&mut track)));
    assert!(errors.iter().all(|&error| error < 13.0) && errors[13] == errors[14], "{errors:?}");
    assert_eq!(track[1].timing().fraction, Fixed::ONE);
}

#[test]
fn what_the_host_changes_for_the_end_comes_as_one_more_tick() {
    let mut track = Track::racing(2, STATE_SYNC);
    track.wires.set_conditions(bad_link(30));
    track[HOST].game.world.frame += 1;
    track[HOST].holds_entries = true;
    track.finish(HOST);
    assert_eq!(track[1].match_ends(), [MatchEnd::Finished]);
    assert_eq!(track[1].game.world, track[HOST].game.world);
}

#[test]
fn a_member_that_takes_over_before_its_game_has_taken_the_end_still_finishes() {
    let mut track = Track::racing(2, STATE_SYNC);
    track[1].holds_entries = true;
    track.run(ms(100));
    track.finish(HOST);
    track[HOST].peer().leave_lobby();
    track.until(|track| track[1].peer().is_host());
    track[1].holds_entries = false;
    track.run(ms(100));
    assert_eq!(track[1].match_ends(), [MatchEnd::Finished]);
    assert_eq!(track[1].game.world, track[HOST].game.world);
}

#[test]
fn a_lone_survivor_ends_the_match_when_it_goes_on_alone_or_gives_up() {
    for is_patient in [false, true] {
        let mut track = Track::racing(2, STATE_SYNC);
        track.crash(HOST);
        track.until(|track| track[1].has_seen(&Event::Stranded));
        assert!(is_patient || track[1].peer().go_on_alone() == Ok(true));
        let took = track.until(|track| track[1].match_ends() == [MatchEnd::HostLost]);
        assert_eq!((took > secs(20), track[1].reasons().len()), (is_patient, is_patient.into()));
        assert_eq!(track[1].peer().save().unwrap().actions, track[1].game.world.frame);
    }
}

#[test]
fn losing_the_host_ends_the_match_with_a_reason_and_the_last_tick_can_be_read() {
    for says_goodbye in [true, false] {
        let mut track = Track::racing(3, STATE_SYNC);
        match says_goodbye {
            true => track[HOST].peer().leave_lobby(),
            false => track.crash(HOST),
        }
        track.until(|track| (1..3).all(|index| !track[index].match_ends().is_empty()));
        track.run(secs(5));
        for player in &track.players[1..] {
            assert_eq!(player.match_ends(), [MatchEnd::HostLost]);
            assert_eq!(World::read(&player.peer()), player.game.world);
            assert!(player.game.frames.is_empty());
        }
    }
}
