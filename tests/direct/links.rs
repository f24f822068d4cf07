//! The QUIC layer alone: its limits, its timeouts and its endings.

use std::collections::BTreeSet;
use std::time::Duration;

use bytes::Bytes;
use instep::codes::Reason;
use instep::link::{Ending, Lane};
use instep::platform::direct::Sockets;
use instep::platform::pipe::Conditions;
use instep::quic::{Event, HANDSHAKE_TIMEOUT};
use instep::random::Random;

use crate::flows::{self, Controller, Flow, bottleneck};
use crate::machines::{End, Machines};

const SECOND: Duration = Duration::from_secs(1);

fn pair(seed: u64, conditions: Conditions) -> (Machines, End, End) {
    let mut machines = Machines::new(seed, conditions);
    let [one, other] = [(); 2].map(|()| machines.add(|_| ()));
    let (dialler, acceptor) = machines.link(one, other);
    (machines, dialler, acceptor)
}

fn send(machines: &mut Machines, from: End, lane: Lane, message: &Bytes) -> bool {
    machines.all[from.machine].endpoint.send(from.link, lane, message).is_ok()
}

fn set_cut(machines: &Machines, machine: usize, is_cut: bool) {
    machines.network.set_cut(machines.all[machine].endpoint.identity().id(), is_cut);
}

#[track_caller]
fn ending(machines: &mut Machines, machine: usize) -> Ending {
    match machines.next(machine) {
        (_, Event::Closed(ending)) => ending,
        other => panic!("expected an ending, and got {other:?}"),
    }
}

fn wait(machines: &mut Machines, span: Duration) {
    flows::run(machines, &mut [], span);
}

#[test]
fn a_small_message_leaves_in_the_same_transmit() {
    let (mut machines, from, to) = pair(1, Conditions::default());
    wait(&mut machines, SECOND);
    for lane in [Lane::Control, Lane::Unreliable] {
        send(&mut machines, from, lane, &"now".into());
        machines.step(machines.now);
        let events = std::mem::take(&mut machines.all[to.machine].events);
        assert_eq!(events, [(to.link, Event::Message(lane, "now".into()))]);
    }
}

#[test]
fn a_message_of_an_illegal_size_closes_the_link_on_both_sides() {
    let oversized = [Lane::Control, Lane::Bulk, Lane::Unreliable]
        .map(|lane| (lane, lane.max_message_bytes() + 1));
    for (lane, bytes) in oversized.into_iter().flat_map(|case| [case, (case.0, 0)]) {
        let (mut machines, from, to) = pair(1, bottleneck(64 << 10));
        send(&mut machines, from, lane, &vec![0; bytes].into());
        for end in [to, from] {
            let Ending { reason, detail, .. } = ending(&mut machines, end.machine);
            assert_eq!(reason, Reason::BadMessage);
            assert!(detail.contains(&format!("is {bytes} bytes")), "{detail}");
        }
    }
}

#[test]
fn the_ending_crosses_a_lossy_link_behind_a_transfer() {
    for seed in 0..20 {
        let mut machines = Machines::new(seed, bottleneck(64 << 10));
        let mut flow = Flow::new(&mut machines, Controller::Ours, vec![0; 1 << 20].into());
        let lossy = Conditions { loss_per_million: 250_000, ..bottleneck(64 << 10) };
        machines.network.set_conditions(lossy);
        flows::run(&mut machines, std::slice::from_mut(&mut flow), SECOND / 2);

        let (Flow { sender, receiver, .. }, kick) = (flow, Ending::new(Reason::Kicked, "语 out"));
        send(&mut machines, sender, Lane::Control, &"last words".into());
        machines.all[sender.machine].endpoint.close(machines.now, sender.link, kick.clone());
        wait(&mut machines, 6 * SECOND);
        let mut heard: Vec<_> =
            machines.all[receiver.machine].events.drain(..).map(|e| e.1).collect();
        heard.retain(|event| !matches!(event, Event::Message(Lane::Bulk, _)));
        let last_words = Event::Message(Lane::Control, "last words".into());
        assert_eq!(heard, [last_words, Event::Closed(kick)], "seed {seed}");
        assert!(!machines.all[sender.machine].endpoint.is_lingering());
    }
}

#[test]
fn closing_a_link_to_nobody_lingers_for_seconds_and_leaves_nothing_behind() {
    let (mut machines, from, to) = pair(1, bottleneck(64 << 10));
    set_cut(&machines, to.machine, true);
    machines.all[from.machine].endpoint.close(
        machines.now,
        from.link,
        Ending::new(Reason::Left, ""),
    );
    wait(&mut machines, 4 * SECOND);
    assert!(machines.all[from.machine].endpoint.is_lingering());
    wait(&mut machines, 2 * SECOND);
    assert!(!machines.all[from.machine].endpoint.is_lingering());
    wait(&mut machines, 2 * SECOND);
    assert_eq!(machines.all[from.machine].endpoint.poll_timeout(), None);
}

#[test]
fn a_quiet_link_lives_and_a_cut_one_times_out_on_both_sides() {
    let mut machines = Machines::new(1, bottleneck(64 << 10));
    let impatient = machines.add(|config| config.link_timeout = 4 * SECOND);
    let patient = machines.add(|_| ());
    let (end, _) = machines.link(impatient, patient);
    wait(&mut machines, 100 * SECOND);
    assert!(machines.all.iter().all(|machine| machine.events.is_empty()));

    set_cut(&machines, end.machine, true);
    let cut_at = machines.now;
    for machine in [impatient, patient] {
        assert_eq!(ending(&mut machines, machine).reason, Reason::TimedOut);
    }
    assert!((3 * SECOND..7 * SECOND).contains(&(machines.now - cut_at)));
}

#[test]
fn a_cut_fills_the_lanes_within_a_bound_and_loses_nothing() {
    let (mut machines, from, to) = pair(1, bottleneck(64 << 10));
    set_cut(&machines, to.machine, true);
    let numbered = |number: usize| Bytes::from(number.to_le_bytes().repeat(125));
    let mut taken = [(Lane::Bulk, 0), (Lane::Control, 0)];
    for _ in 0..5 {
        for (lane, count) in &mut taken {
            while send(&mut machines, from, *lane, &numbered(*count)) {
                *count += 1;
            }
        }
        wait(&mut machines, SECOND);
    }
    let [(_, bulk_kb), (_, control_kb)] = taken;
    assert!(bulk_kb < 400 && (50..200).contains(&control_kb), "{taken:?}");

    set_cut(&machines, to.machine, false);
    wait(&mut machines, 15 * SECOND);
    for (lane, count) in taken {
        let events = machines.all[to.machine].events.iter().map(|(_, event)| event);
        let arrived = events.filter(|event| matches!(event, Event::Message(on, _) if *on == lane));
        assert!(arrived.cloned().eq((0..count).map(|n| Event::Message(lane, numbered(n)))));
    }
}

#[test]
fn a_crowd_that_dials_at_once_gets_in_up_to_the_limit() {
    let mut machines = Machines::new(1, Conditions { delay: SECOND / 50, ..Conditions::default() });
    let host = machines.add(|config| config.max_links = 70);
    for _ in 0..75 {
        let dialler = machines.add(|_| ());
        machines.dial(dialler, host);
    }
    wait(&mut machines, 5 * SECOND);
    assert_eq!(machines.all[host].events.len(), 70);
    let refusals = machines.all.iter().flat_map(|m| &m.events).filter_map(|event| match event {
        (_, Event::Closed(ending)) => Some((ending.reason, ending.detail.contains("no room"))),
        _ => None,
    });
    assert_eq!(Vec::from_iter(refusals), [(Reason::Unreachable, true); 5]);
}

/// The dialler sends to that id, and would never get in if another link had it. Ids of 24 bits would
/// repeat about twelve times here.
#[test]
fn each_retry_hands_out_a_connection_id_of_its_own() {
    const RETRIES: usize = 20_000;
    let mut machines = Machines::new(1, Conditions::default());
    let [dialler, host] = [(); 2].map(|()| machines.add(|config| config.max_links = 1));
    machines.dial(dialler, host);
    let (now, from) = (machines.now, machines.all[dialler].sockets.local_address());
    let mut initial = Vec::new();
    machines.all[dialler].endpoint.transmit(now, |_, datagram| initial = datagram.into());

    let (host, mut ids) = (&mut machines.all[host].endpoint, BTreeSet::new());
    for _ in 0..RETRIES {
        host.handle_datagram(now, from, &initial);
        host.transmit(now, |_, retry| {
            // After a flag byte and the version come two ids, each behind its length.
            let source = &retry[6 + usize::from(retry[5])..];
            ids.insert(source[1..][..source[0].into()].to_vec());
        });
    }
    assert_eq!(ids.len(), RETRIES);
}

#[test]
fn handshakes_that_never_finish_do_not_keep_out_a_player() {
    let mut machines = Machines::new(1, Conditions { delay: SECOND / 50, ..Conditions::default() });
    let [host, deaf, player] = [(); 3].map(|()| machines.add(|_| ()));
    (0..200).for_each(|_| _ = machines.dial(deaf, host));
    (0..3).for_each(|_| machines.step(machines.now));
    set_cut(&machines, deaf, true);
    wait(&mut machines, SECOND / 10);

    let start = machines.now;
    machines.link(player, host);
    assert!(machines.now - start < SECOND / 4, "{:?}", machines.now - start);
}

#[test]
fn a_dialler_whose_last_flight_never_arrives_has_lost_its_link_and_blames_nobody() {
    let mut machines = Machines::new(1, Conditions { delay: SECOND / 50, ..Conditions::default() });
    let [dialler, host] = [(); 2].map(|()| machines.add(|_| ()));
    machines.dial(dialler, host);
    assert!(matches!(machines.next(dialler), (_, Event::Opened(..))));

    set_cut(&machines, dialler, true);
    wait(&mut machines, HANDSHAKE_TIMEOUT - SECOND / 50 - SECOND / 1000);
    set_cut(&machines, dialler, false);

    let ending = ending(&mut machines, dialler);
    assert_eq!(ending.reason, Reason::Unreachable, "{ending:?}");
    assert!(ending.detail.ends_with("gave up before our handshake had arrived"), "{ending:?}");
    assert_eq!(machines.all[host].events, []);
}

#[test]
fn junk_does_not_disturb_a_link() {
    let (mut machines, from, to) = pair(1, Conditions::default());
    let (mut random, address) =
        (Random::from_seed(1), machines.all[from.machine].sockets.local_address());
    for _ in 0..3000 {
        let mut junk = vec![0; random.below(1400) as usize];
        random.fill(&mut junk);
        // Half of it claims to be QUIC version 1.
        if junk.len() > 5 && random.below(2) == 0 {
            junk[1..5].copy_from_slice(&[0, 0, 0, 1]);
        }
        machines.all[to.machine].endpoint.handle_datagram(machines.now, address, &junk);
    }
    send(&mut machines, from, Lane::Control, &"still here".into());
    assert_eq!(machines.next(to.machine).1, Event::Message(Lane::Control, "still here".into()));
}

#[test]
fn a_seed_repeats_a_run() {
    let run = |seed| {
        let lossy = Conditions { loss_per_million: 100_000, ..bottleneck(16 << 10) };
        let mut machines = Machines::new(seed, lossy);
        let mut flow = Flow::new(&mut machines, Controller::Ours, vec![0; 300_000].into());
        while flow.received.len() < 300_000 {
            machines.step(machines.now + SECOND);
            flow.pump(&mut machines);
        }
        machines.now
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}
