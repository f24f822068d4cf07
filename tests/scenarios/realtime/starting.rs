//! A real-time match from its start to its end, and the hosts that can run one.

use super::*;

#[test]
fn a_match_is_played_to_its_end_and_the_lobby_goes_on_to_one_of_another_mode() {
    let mut track = Track::lobby(3);
    for choose in [LOCKSTEP, STATE_SYNC, LOCKSTEP] {
        track.players.iter_mut().for_each(|player| player.game = Race::default());
        track = track.raced(choose);
        (0..3).for_each(|index| track[index].hold(index, 1));
        track.run_tapping(secs(2), 0..3);
        track.until_together();
        track.assert_taps_counted(HOST, 0..3);
        assert!(track[HOST].game.world.runners.iter().all(|runner| runner.place > 100));
        track.assert_untroubled(0..3);

        track.finish(HOST);
        for player in &track.players {
            assert_eq!(player.match_ends(), [MatchEnd::Finished]);
            assert_eq!(World::read(&player.peer()), track[HOST].game.world);
            assert_eq!(player.desyncs(), []);
        }
        track[1].tap(1);
        track.forget();
    }
}

#[test]
fn no_frame_is_run_until_everyone_has_loaded() {
    for choose in BOTH {
        let mut track = Track::lobby(3);
        track[2].holds_loads = true;
        let seats = track.seats();
        track[HOST].begin_race(seats, choose);
        track.run(secs(3));
        assert!(track.players.iter().all(|player| player.game.world.frame == 0));

        track[2].holds_loads = false;
        track.until_started();
        assert!(track.progress(HOST, secs(1)) <= u64::from(RATE) + 1);
        track.until_together();
    }
}

#[test]
fn a_dedicated_host_holds_no_seat_and_runs_the_same_world() {
    for choose in BOTH {
        let track = Track::lobby(3);
        let seats = [(Seat(0), None), (Seat(1), Some(track[1].id)), (Seat(2), Some(track[2].id))];
        let mut track = track.raced_by(seats.into(), choose);
        assert_refused(track[HOST].peer().send_input(Seat(1), b""), Status::BadArgument, "seat 1");
        track.run_tapping(secs(2), 1..3);
        track.until_together();
        track.assert_taps_counted(HOST, 1..3);
        assert_eq!(track[HOST].runner(0).coasted as u64, track[HOST].game.world.frame);
        track.finish(HOST);
        assert!(track.players.iter().all(|player| player.match_ends() == [MatchEnd::Finished]));
    }
}

#[test]
fn a_dedicated_host_does_not_take_its_only_players_seat_by_resuming() {
    let track = Track::lobby(2);
    let seats = [(Seat(0), Some(track[1].id))];
    let old = track.raced_by(seats.into(), BOTH[0]);
    let mut peer = old[HOST].peer();
    peer.begin_snapshot().unwrap();
    old[HOST].game.world.write(&mut peer);
    let save = peer.save().unwrap();

    let later = Track::lobby(1);
    let resuming = later[HOST].peer().begin_resume(&save, None);
    assert_refused(resuming, Status::BadArgument, "none of the save's players");
}

#[test]
fn offline_one_player_holds_two_seats_and_uses_the_same_calls() {
    for choose in BOTH {
        let mut track = Track::new();
        track.add_on(config("Solo"), platform::offline::Offline::new(MemberId(1)));
        track.gather();
        let seats = [0, 1].map(|seat| (Seat(seat), Some(track[HOST].id)));
        let mut track = track.raced_by(seats.into(), choose);
        track[HOST].hold(1, 3);
        track[HOST].tap(0);
        assert_eq!(track.progress(HOST, ms(40)), 2);
        let runners = [0, 1].map(|seat| track[HOST].runner(seat));
        assert_eq!(runners.map(|it| (it.taps, it.speed, it.missed)), [(1, 0, 0), (0, 3, 0)]);
        track.finish(HOST);
        assert_eq!(track[HOST].match_ends(), [MatchEnd::Finished]);
    }
}

#[test]
fn a_save_is_resumed_by_another_host_with_what_each_player_held() {
    for choose in BOTH {
        let mut old = Track::racing(2, choose);
        old[1].hold(1, 2);
        old.run_tapping(secs(1), 0..2);
        old.until_together();
        let mut peer = old[HOST].peer();
        peer.begin_snapshot().unwrap();
        old[HOST].game.world.write(&mut peer);
        let save = peer.save().unwrap().export().unwrap();
        let save = Save::open(&save, "Tally", &Limits::default()).unwrap();
        let saved = old[HOST].game.world.clone();

        let mut track = Track::new();
        for player in old.players.iter().rev() {
            let index = track.add_on(config("Player"), track.wires.add_as(player.id).unwrap());
            track[index].game.taps = player.game.taps;
        }
        track.gather();
        let mut host = track[HOST].peer();
        host.begin_resume(&save, None).unwrap();
        host.commit(Turn::default(), CheckpointChoice::Default).unwrap();
        drop(host);
        track.until_started();
        track[HOST].tap(1);
        track[1].tap(0);
        track.until_together();

        assert_eq!(track[1].game.history.values().next(), Some(&saved));
        let (before, after) = (saved.runners[1], track[1].runner(1));
        let frames = (track[1].game.world.frame - saved.frame) as i64;
        assert_eq!((after.place, after.taps), (before.place + 2 * frames, before.taps + 1));
        assert_eq!(track[1].runner(0).taps, saved.runners[0].taps + 1);
    }
}

#[test]
fn a_mode_is_chosen_while_a_match_is_begun_and_within_its_limits() {
    let track = Track::lobby(2);
    let (seats, mut host) = (track.seats(), track[HOST].peer());
    for choose in BOTH {
        assert_eq!(choose(&mut host).unwrap_err().status(), Status::WrongPhase);
        assert_eq!(choose(&mut track[1].peer()).unwrap_err().status(), Status::NotHost);
    }
    assert_eq!(host.send_input(Seat(0), b"early").unwrap_err().status(), Status::WrongPhase);
    host.begin_match(7, seats).unwrap();
    for rate in [0, 241] {
        let (options, words) = (lockstep(|options| options.rate = rate), rate.to_string());
        assert_refused(host.use_lockstep(&options), Status::BadArgument, &words);
        assert_refused(host.use_state_sync(&state_sync(rate)), Status::BadArgument, &words);
    }
}

#[test]
fn actions_belong_to_turns_and_inputs_to_real_time() {
    for choose in BOTH {
        let track = Track::racing(2, choose);
        let proposed = track[1].peer().propose(Seat(1), Waivers::default(), b"move");
        assert_refused(proposed, Status::WrongPhase, "input");
        assert_refused(track[HOST].peer().begin_action(None, b"move"), Status::WrongPhase, "input");
        assert_eq!(choose(&mut track[HOST].peer()).unwrap_err().status(), Status::WrongPhase);
    }
    let table = Table::playing(1);
    let mut host = table[HOST].peer();
    assert_refused(host.send_input(Seat(0), b"tap"), Status::WrongPhase, "turns");
    let pause = Tempo { is_paused: true, speed_percent: 100 };
    assert_refused(host.set_tempo(pause), Status::WrongPhase, "turns");
}
