//! What only the memory platform does: faults on request, and exact times.

use std::time::Duration;

use instep::codes::{Reason, Status};
use instep::ids::MemberId;
use instep::link::{Command, Lane, Notice};
use instep::platform::Platform;
use instep::platform::memory::MemoryNetwork;
use instep::platform::pipe::Conditions;
use instep::random::Random;
use instep::time::Time;

use crate::rig::MemoryRig;
use crate::stage::{Peer, Stage, goodbye, messages};

const SECOND: Duration = Duration::from_secs(1);
const DELAY: Duration = Duration::from_millis(50);

fn delayed() -> Conditions {
    Conditions { delay: DELAY, ..Conditions::default() }
}

fn narrow() -> Conditions {
    Conditions { bytes_per_second: Some(256 << 10), ..delayed() }
}

fn set_up(seed: u64, conditions: Conditions) -> (MemoryNetwork, Stage) {
    let network = MemoryNetwork::new(seed, conditions);
    (network.clone(), Stage::new("memory", MemoryRig::new(network)))
}

fn pass(stage: &mut Stage, span: Duration) {
    stage.run(span, |_| false);
}

/// How long `act` takes on the virtual clock.
fn timed<T>(stage: &mut Stage, act: impl FnOnce(&mut Stage) -> T) -> Duration {
    let start = stage.now();
    act(stage);
    stage.now() - start
}

fn deliver_one(stage: &mut Stage, from: Peer, to: Peer) -> Duration {
    let message = messages(9, [10]);
    stage.send(from, to, Lane::Control, &message);
    timed(stage, |stage| stage.expect(to, from, Lane::Control, &message))
}

#[track_caller]
fn expect_closed(stage: &mut Stage, peer: Peer, reason: Reason) {
    let notice = stage.next(peer);
    assert!(matches!(&notice, Notice::Closed(_, ending) if ending.reason == reason), "{notice:?}");
}

#[test]
fn fresh_ids_avoid_kept_ones_and_zero_is_refused() {
    let network = MemoryNetwork::new(1, Conditions::default());
    assert_eq!(network.add_as(MemberId(2)).unwrap().id(), MemberId(2));
    assert_eq!([network.add().id(), network.add().id()], [MemberId(1), MemberId(3)]);
    assert_eq!(network.add_as(MemberId(0)).unwrap_err().status(), Status::BadArgument);
}

#[test]
fn joining_and_searching_take_a_round_trip() {
    let (_, mut stage) = set_up(1, delayed());
    let (host, entrance) = stage.host("Lobby");
    let member = stage.add();
    assert_eq!(timed(&mut stage, |stage| stage.search(member, stage.query(""))), 2 * DELAY);
    assert_eq!(timed(&mut stage, |stage| stage.join(member, host, &entrance.invite)), 2 * DELAY);
}

#[test]
fn an_idle_network_asks_for_no_pump() {
    let (_, mut stage) = set_up(1, MemoryRig::BAD);
    let (host, [member, leaver]) = stage.lobby();
    let transfer = messages(1, [10_000; 100]);
    stage.send(host, member, Lane::Bulk, &transfer);
    stage.leave(leaver);
    stage.expect(member, host, Lane::Bulk, &transfer);
    assert_eq!([host, member, leaver].map(|peer| stage.platform(peer).poll_timeout()), [None; 3]);
}

#[test]
fn conditions_change_for_one_direction_or_for_all() {
    let (network, mut stage) = set_up(1, delayed());
    let (host, [member]) = stage.lobby();
    let slow = Conditions { delay: SECOND, ..Conditions::default() };
    network.set_path(stage.id(host), stage.id(member), slow);
    assert_eq!(deliver_one(&mut stage, host, member), SECOND);
    assert_eq!(deliver_one(&mut stage, member, host), DELAY);
    network.set_conditions(Conditions::default());
    assert_eq!(deliver_one(&mut stage, host, member), Duration::ZERO);
}

#[test]
fn a_transfer_fills_the_bandwidth_and_control_stays_close_behind() {
    let (_, mut stage) = set_up(1, narrow());
    let (host, [member]) = stage.lobby();
    let (start, transfer) = (stage.now(), messages(1, [16 << 10; 1280]));
    stage.send(host, member, Lane::Bulk, &transfer);
    while stage.unsent(host) > 0 {
        // The delay, 100 ms of backlog, and the 62.5 ms of the chunk that was taken last.
        assert!(deliver_one(&mut stage, host, member) < Duration::from_millis(215));
    }
    stage.expect(member, host, Lane::Bulk, &transfer);
    assert_eq!((stage.now() - start).as_secs(), 80, "20 MiB at 256 KiB/s");
}

#[test]
fn a_lost_reliable_message_is_late_and_an_unreliable_one_is_gone() {
    let (_, mut stage) = set_up(1, Conditions { loss_per_million: 300_000, ..delayed() });
    let (host, [member]) = stage.lobby();
    let trips = [(); 200].map(|()| deliver_one(&mut stage, host, member));
    let late = trips.iter().filter(|&&trip| trip >= 3 * DELAY).count();
    assert!((40..80).contains(&late), "{late}");
    assert_eq!(trips.iter().filter(|&&trip| trip == DELAY).count(), trips.len() - late);

    stage.send(host, member, Lane::Unreliable, &messages(1, [10; 1000]));
    pass(&mut stage, 10 * SECOND);
    let arrived = stage.take_messages(member, host, Lane::Unreliable).len();
    assert!((650..750).contains(&arrived), "{arrived}");
}

#[test]
fn jitter_reorders_unreliable_messages() {
    let (_, mut stage) = set_up(1, Conditions { jitter: DELAY, ..delayed() });
    let (host, [member]) = stage.lobby();
    let mut sent = messages(1, [10; 50]);
    stage.send(host, member, Lane::Unreliable, &sent);
    pass(&mut stage, SECOND);
    let mut arrived = stage.take_messages(member, host, Lane::Unreliable);
    assert_ne!(arrived, sent);
    arrived.sort();
    sent.sort();
    assert_eq!(arrived, sent);
}

#[test]
fn a_cut_holds_a_bounded_amount_of_reliable_messages_until_it_heals() {
    for conditions in [Conditions::default(), narrow(), MemoryRig::BAD] {
        let (network, mut stage) = set_up(1, conditions);
        let (host, [member]) = stage.lobby();
        let sent = messages(1, [16 << 10; 100]);
        stage.send(host, member, Lane::Control, &sent[..1]);
        stage.send(host, member, Lane::Unreliable, &messages(2, [10]));
        network.set_cut(stage.id(host), stage.id(member), true);
        stage.send(host, member, Lane::Control, &sent[1..]);
        stage.send(host, member, Lane::Bulk, &sent);
        stage.send(host, member, Lane::Unreliable, &messages(2, [10]));

        deliver_one(&mut stage, member, host);
        pass(&mut stage, 25 * SECOND);
        assert_eq!(stage.notices(member), &[]);
        assert!(stage.unsent(host) >= 2 * (100 - 32), "each lane holds at most 512 KiB");

        network.set_cut(stage.id(host), stage.id(member), false);
        stage.expect(member, host, Lane::Control, &sent);
        stage.expect(member, host, Lane::Bulk, &sent);
        pass(&mut stage, 60 * SECOND);
        stage.assert_linked(host, member);
    }
}

#[test]
fn a_link_that_is_cut_one_way_times_out_on_both_sides() {
    let cuts: [fn(&MemoryNetwork, MemberId, MemberId); 2] = [
        |network, from, to| network.set_cut(from, to, true),
        |network, from, to| {
            network.set_path(from, to, Conditions { loss_per_million: 1_000_000, ..delayed() });
        },
    ];
    for cut in cuts {
        let (network, mut stage) = set_up(1, delayed());
        let (host, [member]) = stage.lobby();
        // The timeout counts from the cut, however long ago the last pump was.
        pass(&mut stage, 100 * SECOND);
        cut(&network, stage.id(member), stage.id(host));
        let start = stage.now();
        for peer in [host, member] {
            expect_closed(&mut stage, peer, Reason::TimedOut);
            assert_eq!(stage.now() - start, 30 * SECOND);
        }
    }
}

#[test]
fn a_join_that_cannot_get_through_fails_and_the_next_may_succeed() {
    let (network, mut stage) = set_up(1, delayed());
    let (host, entrance) = stage.host("Lobby");
    let member = stage.add();
    network.set_cut(stage.id(member), stage.id(host), true);
    assert_eq!(stage.search(member, stage.query("")), []);
    let start = stage.now();
    let ending = stage.attempt(member, stage.target(member, &entrance.invite)).unwrap_err();
    assert_eq!((ending.reason, stage.now() - start), (Reason::Unreachable, 10 * SECOND));

    network.set_cut(stage.id(member), stage.id(host), false);
    stage.join(member, host, &entrance.invite);
    stage.assert_linked(host, member);
}

#[test]
fn a_lobby_that_closes_under_a_joiner_says_so() {
    let (_, mut stage) = set_up(1, delayed());
    let (host, entrance) = stage.host("Lobby");
    let member = stage.add();
    stage.command(member, Command::Join(stage.target(member, &entrance.invite)));
    stage.leave(host);
    assert_eq!(stage.answer(member).unwrap_err().reason, Reason::NoSuchLobby);
}

#[test]
fn a_goodbye_that_cannot_get_through_is_given_up() {
    let (network, mut stage) = set_up(1, delayed());
    let (host, [member]) = stage.lobby();
    network.set_cut(stage.id(member), stage.id(host), true);
    assert_eq!(timed(&mut stage, |stage| stage.leave(member)), 5 * SECOND);
    network.set_cut(stage.id(member), stage.id(host), false);
    expect_closed(&mut stage, host, Reason::TimedOut);
}

#[test]
fn a_crash_is_silence_and_loses_what_had_yet_to_leave() {
    let (_, mut stage) = set_up(1, narrow());
    let (host, entrance) = stage.host("Lobby");
    let (member, latecomer) = (stage.add(), stage.add());
    stage.join(member, host, &entrance.invite);
    let sent = messages(1, [100, 400_000]);
    stage.send(host, member, Lane::Control, &sent);
    pass(&mut stage, DELAY / 2);
    stage.command(host, Command::Leave(goodbye()));
    stage.crash(host);

    let start = stage.now();
    stage.expect(member, host, Lane::Control, &sent[..1]);
    expect_closed(&mut stage, member, Reason::TimedOut);
    assert_eq!(stage.now() - start, 30 * SECOND);

    let (host, entrance) = stage.host("Lobby");
    stage.crash(host);
    assert_eq!(stage.search(latecomer, stage.query("")), []);
    let ending = stage.attempt(latecomer, stage.target(latecomer, &entrance.invite)).unwrap_err();
    assert_eq!(ending.reason, Reason::Unreachable);
}

#[test]
fn a_refusing_endpoint_takes_nothing_until_it_stops() {
    let (network, mut stage) = set_up(1, delayed());
    let (host, [member]) = stage.lobby();
    let sent = messages(1, [100; 10]);
    network.set_refusing(stage.id(host), true);
    for lane in [Lane::Control, Lane::Bulk, Lane::Unreliable] {
        stage.send(host, member, lane, &sent);
    }
    deliver_one(&mut stage, member, host);
    pass(&mut stage, 60 * SECOND);
    assert_eq!((stage.unsent(host), stage.notices(member).len()), (20, 0));

    network.set_refusing(stage.id(host), false);
    stage.expect(member, host, Lane::Control, &sent);
    stage.expect(member, host, Lane::Bulk, &sent);
    stage.assert_linked(host, member);
}

#[test]
fn a_message_past_its_lanes_size_ends_the_link() {
    let (_, mut stage) = set_up(1, delayed());
    let (host, [member]) = stage.lobby();
    stage.send(member, host, Lane::Bulk, &messages(1, [Lane::Bulk.max_message_bytes() + 1]));
    expect_closed(&mut stage, host, Reason::BadMessage);
    expect_closed(&mut stage, member, Reason::BadMessage);
}

#[test]
fn a_seed_decides_the_whole_run() {
    let run = |seed| -> Vec<(Time, Notice)> {
        let (_, mut stage) = set_up(seed, MemoryRig::BAD);
        let (host, members) = stage.lobby::<3>();
        for member in members {
            for lane in [Lane::Unreliable, Lane::Control, Lane::Bulk] {
                stage.send(member, host, lane, &messages(1, [1000; 50]));
            }
        }
        let notice = |_| {
            let notice = stage.next(host);
            (stage.now(), notice)
        };
        (0..300).map(notice).collect()
    };
    assert!(run(7) == run(7));
    assert!(run(7) != run(8));
}

#[test]
fn whatever_faults_come_and_go_reliable_lanes_deliver_and_the_network_comes_to_rest() {
    const LANES: [Lane; 3] = [Lane::Control, Lane::Bulk, Lane::Unreliable];
    let tiny = Conditions { buffer_bytes: 2000, ..MemoryRig::BAD };
    let all_conditions = [Conditions::default(), narrow(), MemoryRig::BAD, tiny];
    for seed in 0..100 {
        let (network, mut stage) = set_up(seed, delayed());
        let (host, [member]) = stage.lobby();
        let directions = [(host, member), (member, host)];
        let mut random = Random::from_seed(seed);
        let mut pick = |bound: usize| random.below(bound as u64) as usize;
        let mut sent: [[Vec<_>; 3]; 2] = Default::default();

        // At most 24 s pass, so no cut can time the link out.
        for step in 0..80 {
            let direction = pick(2);
            let (from, to) = directions[direction];
            match pick(8) {
                0 => network.set_cut(stage.id(from), stage.id(to), pick(2) == 0),
                1 => network.set_refusing(stage.id(from), pick(2) == 0),
                2 => network.set_path(stage.id(from), stage.id(to), all_conditions[pick(4)]),
                3 | 4 => pass(&mut stage, Duration::from_millis(pick(300) as u64)),
                _ => {
                    let lane = pick(3);
                    let size = 1 + (pick(LANES[lane].max_message_bytes()) >> pick(12));
                    let burst = messages(step, [size; 3]);
                    stage.send(from, to, LANES[lane], &burst);
                    sent[direction][lane].extend(burst);
                }
            }
        }

        for (from, to) in directions {
            network.set_cut(stage.id(from), stage.id(to), false);
            network.set_refusing(stage.id(from), false);
        }
        let is_idle = |stage: &Stage, peer| stage.platform(peer).poll_timeout().is_none();
        stage.until("rest", |stage| is_idle(stage, host) && is_idle(stage, member));
        for ((from, to), sent) in directions.into_iter().zip(&sent) {
            for (lane, sent) in LANES.into_iter().zip(sent).take(2) {
                assert!(stage.take_messages(to, from, lane) == *sent, "seed {seed}, {lane:?}");
            }
        }
    }
}

#[test]
fn a_dial_obeys_cuts_and_is_refused_after_a_round_trip() {
    let (network, stage) = &mut set_up(1, delayed());
    let (host, [one, other]) = stage.lobby();
    let is_unreached = |stage: &mut Stage| {
        stage.dial(one, other);
        assert_eq!(stage.next(one), Notice::Unreached(stage.id(other)));
    };
    network.set_cut(stage.id(one), stage.id(other), true);
    assert_eq!(timed(stage, is_unreached), 10 * SECOND);
    network.set_cut(stage.id(one), stage.id(other), false);
    stage.leave(other);
    stage.closed(host, other);
    assert_eq!(timed(stage, is_unreached), 2 * DELAY);
}

#[test]
fn a_dial_reaches_the_restarted_identity() {
    let (_, stage) = &mut set_up(1, delayed());
    let ((host, entrance), one, crashed) = (stage.host("Lobby"), stage.add(), stage.add());
    [one, crashed].into_iter().for_each(|member| stage.join(member, host, &entrance.invite));
    stage.crash(crashed);
    let restarted = stage.add_twin(crashed);
    stage.attempt(restarted, stage.target(restarted, &entrance.invite)).unwrap();
    stage.link(one, restarted);
}

#[test]
fn a_join_prefers_the_newest_host_that_it_can_reach() {
    let (network, stage) = &mut set_up(1, delayed());
    let ((host, entrance), heir) = (stage.host("Old"), stage.add());
    stage.join(heir, host, &entrance.invite);
    stage.command(heir, Command::Host(stage.advert("New")));
    stage.next(heir);
    let [near, far] = [(); 2].map(|()| stage.add());
    network.set_cut(stage.id(far), stage.id(heir), true);
    stage.join(near, heir, &entrance.invite);
    stage.join(far, host, &entrance.invite);
}
