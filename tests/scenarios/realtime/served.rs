//! Real time through a server, which closes the frames of lockstep.

use super::*;

/// Each is a round trip of twice the link's delay from the server.
fn served(seed: u64, conditions: Conditions, players: usize, choose: Choose) -> Track {
    racing(Track::served(seed, conditions), players, choose)
}

fn racing(mut track: Track, players: usize, choose: Choose) -> Track {
    (0..players).for_each(|_| _ = track.add(config("Player")));
    track.gather_with(|options| options.late_join = true);
    track.raced(choose)
}

/// Three players, back in their lobby with new games.
fn after_a_lockstep_match() -> Track {
    let mut track = served(1, delayed(20), 3, LOCKSTEP);
    track.finish(HOST);
    track.forget();
    track.players.iter_mut().for_each(|player| player.game = Race::default());
    track
}

fn frames_closed(track: &Track) -> u64 {
    let text = track.server().hub().metrics().to_string();
    text.trim_end().rsplit(' ').next().unwrap().parse().unwrap()
}

/// Waits until all these players have one host, and are with it. Gives that host.
#[track_caller]
fn until_united(track: &mut Track, players: &[usize]) -> usize {
    let host_of = |track: &Track, index: usize| {
        let peer = track[index].peer();
        let lobby =
            peer.lobby().unwrap_or_else(|_| panic!("{index}: {:?}", track[index].endings()));
        (peer.host_state() == HostState::Present).then_some(lobby.host)
    };
    let host = |track: &Track| {
        let is_host = |&host: &usize| {
            players.iter().all(|&it| host_of(track, it) == Some(track[host].id))
                && players.iter().all(|&it| !track[host].is_ai(it as u32))
        };
        players.iter().copied().find(is_host)
    };
    track.until(|track| host(track).is_some());
    let host = host(track).unwrap();
    track.until_with(host, players.iter().copied());
    host
}

#[test]
fn both_modes_count_each_input_once_on_a_bad_link() {
    for choose in BOTH {
        let mut track = served(1, bad_link(5), 4, choose);
        track.run_tapping(secs(5), 0..4);
        track.until_together();
        track.assert_taps_counted(HOST, 0..4);
        track.assert_untroubled(0..4);
        track.finish(HOST);
        track.players.iter().for_each(|it| assert_eq!(it.match_ends(), [MatchEnd::Finished]));
    }
}

#[test]
fn the_server_closes_every_frame_so_a_members_delay_is_one_round_trip_to_it() {
    let mut track = served(1, delayed(40), 3, LOCKSTEP);
    track.run(secs(5));
    let closed = frames_closed(&track);
    assert!(track.progress(1, secs(4)).abs_diff(200) <= 1);
    assert!((frames_closed(&track) - closed).abs_diff(200) <= 1);
    for player in &track.players {
        assert!((ms(80)..ms(130)).contains(&player.timing().input_delay), "{:?}", player.timing());
    }
}

#[test]
fn members_play_on_while_the_reference_hiccups() {
    let mut track = served(1, delayed(20), 3, LOCKSTEP);
    let stalls = track[1].timing().stalls;
    track.set_apart(&[HOST], true);
    assert!(track.progress(1, ms(900)).abs_diff(45) <= 1);
    track.set_apart(&[HOST], false);
    track.until_together();
    assert_eq!(track[1].timing().stalls, stalls);
    track.assert_untroubled(0..3);
}

#[test]
fn the_reference_finds_and_repairs_a_desync() {
    let mut track = served(1, delayed(20), 3, LOCKSTEP);
    track[2].game.diverges_at = Some(track[2].game.world.frame + 10);
    track.run_tapping(secs(3), 0..3);
    track.until_together();
    track.assert_taps_counted(HOST, 0..3);
    assert_eq!(
        (track[2].loads(), track[HOST].desyncs()),
        (vec![LoadCause::Repair], vec![track[2].id])
    );
    track.assert_untroubled([HOST, 1]);
}

#[test]
fn pause_and_speed_are_the_hosts_to_set() {
    let mut track = served(1, delayed(20), 2, LOCKSTEP);
    track[HOST].set_tempo(true, 100);
    track.run(secs(1));
    assert_eq!(track.progress(1, secs(10)), 0);
    assert_eq!(track[1].game.world, track[HOST].game.world);
    track[HOST].set_tempo(false, 200);
    track.run(secs(2));
    assert!(track.progress(1, secs(2)).abs_diff(200) <= 3);
    track.assert_untroubled(0..2);
}

#[test]
fn inputs_too_large_for_a_datagram_arrive_in_order() {
    let mut track = served(1, bad_link(5), 3, LOCKSTEP);
    for round in 0..15 {
        (0..3).for_each(|index| track[index].tap_with(index, [1000, 0, 600][(round + index) % 3]));
        let frame = track.players.iter().map(|it| it.game.world.frame).max().unwrap();
        track.until(|track| track.players.iter().all(|it| it.game.world.frame > frame + 6));
    }
    track.run(secs(3));
    track.until_together();
    track.assert_taps_counted(HOST, 0..3);
}

#[test]
fn waiting_for_everyone_holds_the_frames_for_one_who_is_late() {
    let waiting: Choose = |peer| peer.use_lockstep(&lockstep(|options| options.wait = secs(3)));
    let mut track = served(1, delayed(20), 3, waiting);
    track.set_apart(&[2], true);
    track.run(ms(500));
    assert_eq!(track.progress(1, secs(1)), 0);
    track.set_apart(&[2], false);
    track.until_together();
    assert!(track.progress(1, secs(2)).abs_diff(100) <= 5);
    assert_eq!(track[HOST].runner(2).missed, 0);
}

#[test]
fn a_spectator_joins_and_a_kicked_member_gets_no_more_frames() {
    let mut track = served(1, delayed(20), 3, LOCKSTEP);
    let late = track.add_spectator();
    track.until_together();
    track[HOST].peer().kick(track[1].id).unwrap();
    track.run(secs(1));
    assert_eq!(track[1].reasons(), [Reason::Kicked]);
    assert_eq!(track.progress(1, secs(1)), 0);
    track.until_with(HOST, [2, late]);
    assert!(track[late].is_ai(1));
}

#[test]
fn a_dedicated_reference_and_a_second_match_are_sequenced_too() {
    let track = after_a_lockstep_match();
    let seats = [(Seat(0), None), (Seat(1), Some(track[1].id)), (Seat(2), Some(track[2].id))];
    let (closed, mut track) = (frames_closed(&track), track.raced_by(seats.into(), LOCKSTEP));
    track.run_tapping(secs(2), 1..3);
    track.until_together();
    track.assert_taps_counted(HOST, 1..3);
    assert!(frames_closed(&track) > closed + 200);
}

#[test]
fn a_match_in_state_sync_can_follow_one_in_lockstep() {
    let track = after_a_lockstep_match();
    let mut track = track.raced(STATE_SYNC);
    track.run_tapping(secs(2), 0..3);
    track.until_together();
    track.assert_taps_counted(HOST, 0..3);
}

#[test]
fn when_the_reference_dies_another_takes_its_place_and_each_input_counts_once() {
    for seed in 0..3 {
        let mut track = served(seed, bad_link(5), 4, LOCKSTEP);
        track.run_tapping(ms(500 + 30 * seed), 0..4);
        track.crash(HOST);
        track.run_tapping(secs(3), 1..4);
        track.run(secs(6));
        let host = until_united(&mut track, &[1, 2, 3]);
        track.run_tapping(secs(1), 1..4);
        track.run(secs(1));
        track.assert_taps_counted(host, 1..4);
        for player in &track.players[1..] {
            assert_eq!((player.loads(), player.desyncs()), (vec![], vec![]), "seed {seed}");
        }
    }
}

#[test]
fn both_modes_outlive_their_node_and_each_input_counts_once() {
    for (choose, drains) in BOTH.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut track = racing(Track::clustered(1, bad_link(5), 3), 4, choose);
        track.run_tapping(secs(1), 0..4);
        let frame = track[HOST].game.world.frame;
        match drains {
            true => track.server().hub().stop(),
            false => track.server().kill(),
        }
        track.run(secs(if drains { 3 } else { 9 }));
        let host = until_united(&mut track, &[0, 1, 2, 3]);
        track.run_tapping(secs(1), 0..4);
        track.run(secs(1));
        track.until_with(host, 0..4);
        track.assert_taps_counted(host, 0..4);
        assert!(track[host].game.world.frame > frame + 100);
        assert!(
            track.players.iter().all(|it| it.desyncs().is_empty() && it.handovers(1).is_empty())
        );
    }
}

#[test]
fn frames_cost_the_directory_nothing() {
    let mut track = racing(Track::clustered(1, delayed(20), 3), 4, LOCKSTEP);
    track.run(secs(1));
    let (before, closed) = (track.server().directory_operations(), frames_closed(&track));
    track.run_tapping(secs(5), 0..4);
    assert!(frames_closed(&track) > closed + 200);
    assert_eq!(track.server().directory_operations(), before);
}

/// Odd seeds have three nodes. `INSTEP_SEEDS` runs more.
#[test]
fn after_any_mix_of_faults_all_have_one_state_and_play_on() {
    let seeds = std::env::var("INSTEP_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        eprintln!("seed {seed}");
        let mut dice = Random::from_seed(seed);
        let mut roll = |sides: u64| dice.next_u64() % sides;
        let (conditions, nodes) = (bad_link(roll(3) as u32 * 4), 1 + seed as usize % 2 * 2);
        let mut track = racing(Track::clustered(seed, conditions, nodes), 4, LOCKSTEP);
        for _ in 0..5 {
            let (victim, span) = (roll(4) as usize, ms(1 << roll(16)));
            track.players.iter().enumerate().for_each(|(seat, it)| {
                _ = it.peer().send_input(Seat(seat as u32), &hold(roll(9) as i8))
            });
            match roll(6) {
                0 | 1 => {
                    track.set_apart(&[victim], true);
                    track.run(span);
                    track.set_apart(&[victim], false);
                }
                2 => {
                    let node = track.server().node(victim % nodes);
                    (roll(2) == 0).then(|| node.directory.kill());
                    node.kill();
                    track.run(span);
                    node.directory.start();
                    node.start(|_| {});
                }
                3 => track[victim].game.diverges_at = Some(track[victim].game.world.frame + 5),
                4 => {
                    let tempo = Tempo { is_paused: false, speed_percent: 50 + roll(100) as u32 };
                    track.players.iter().for_each(|player| _ = player.peer().set_tempo(tempo));
                }
                _ => {
                    track[victim].is_blocked = true;
                    track.run(span / 4);
                    track[victim].is_blocked = false;
                }
            }
            track.run(ms(1 << roll(13)));
        }
        track.run(secs(45));
        let host = until_united(&mut track, &[0, 1, 2, 3]);
        track.forget();
        let before = track[host].game.world.clone();
        track.run_tapping(secs(1), 0..4);
        track.run(secs(2));
        track.until_with(host, 0..4);
        track.assert_taps_counted(host, 0..4);
        assert!(track[host].game.world.frame > before.frame + 50);
        track
            .players
            .iter()
            .for_each(|it| assert_eq!((it.loads(), it.desyncs()), (vec![], vec![])));
    }
}
