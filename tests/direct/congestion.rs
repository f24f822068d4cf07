//! How transfers behave on slow, lossy and shared paths, on virtual time.

use std::time::Duration;

use bytes::Bytes;
use instep::link::Lane;
use instep::platform::direct::Sockets;
use instep::platform::pipe::Conditions;
use instep::quic::Event;
use instep::time::Time;

use crate::flows::Controller::{Cubic, Ours};
use crate::flows::{self, Flow, bottleneck, share};
use crate::machines::{Machine, Machines};

const SHALLOW: u32 = 16 << 10;
const DEEP: u32 = 512 << 10;
const SECOND: Duration = Duration::from_secs(1);

fn slow(bytes_per_second: u32) -> Conditions {
    Conditions { bytes_per_second: Some(bytes_per_second), ..bottleneck(DEEP) }
}

/// Runs the flows to their end, while the first one's receiver pings on the control and unreliable
/// lanes. Returns how long that took, and the longest round trip.
fn transfer_while_pinging(machines: &mut Machines, flows: &mut [Flow]) -> (Duration, Duration) {
    let (host, member) = (flows[0].sender, flows[0].receiver);
    let total: usize = flows.iter().map(|flow| flow.unsent.len() + flow.received.len()).sum();
    let start = machines.now;
    let (mut ping_at, mut longest, mut pongs) = (start, Duration::ZERO, 0);
    while flows.iter().map(|flow| flow.received.len()).sum::<usize>() < total {
        assert!(machines.now < start + 300 * SECOND, "the transfer has stalled");
        if machines.now >= ping_at {
            ping_at = machines.now + SECOND / 4;
            let ping = instep::codec::encode(&machines.now);
            for lane in [Lane::Control, Lane::Unreliable] {
                machines.all[member.machine].endpoint.send(member.link, lane, &ping).unwrap();
            }
        }
        machines.step(ping_at);
        flows.iter_mut().for_each(|flow| flow.pump(machines));
        for end in [host, member] {
            let machine = &mut machines.all[end.machine];
            for (link, event) in machine.events.drain(..) {
                let Event::Message(lane, ping) = event else { panic!("{event:?}") };
                if end.machine == host.machine {
                    machine.endpoint.send(link, lane, &ping).unwrap();
                } else {
                    let sent: Time = instep::codec::decode(&ping).unwrap();
                    (longest, pongs) = (longest.max(machines.now - sent), pongs + 1);
                }
            }
        }
    }
    let took = machines.now - start;
    assert!(pongs >= 7 * took.as_secs(), "only {pongs} pings came back in {took:?}");
    (took, longest)
}

fn transfer(conditions: Conditions, flows: usize, bytes_each: usize) -> (Duration, Duration) {
    let mut machines = Machines::new(1, conditions);
    let payload = Bytes::from(vec![7; bytes_each]);
    let new = |_| Flow::new(&mut machines, Ours, payload.clone());
    let mut flows: Vec<_> = (0..flows).map(new).collect();
    transfer_while_pinging(&mut machines, &mut flows)
}

#[test]
fn a_large_transfer_fills_a_slow_link_and_not_its_buffer() {
    let (took, longest_ping) = transfer(slow(256 << 10), 1, 20_000_000);
    assert!(took < 90 * SECOND, "{took:?}");
    assert!(longest_ping < SECOND / 2, "{longest_ping:?}");
}

#[test]
fn nine_transfers_from_one_uplink_do_not_fill_its_buffer_either() {
    let (took, longest_ping) = transfer(slow(256 << 10), 9, 1_500_000);
    assert!(took < 62 * SECOND, "{took:?}");
    assert!(longest_ping < 3 * SECOND / 2, "{longest_ping:?}");
}

#[test]
fn a_transfer_crawls_through_at_20_kb_a_second() {
    let (took, longest_ping) = transfer(slow(20_000), 1, 1_000_000);
    assert!(took < 60 * SECOND, "{took:?}");
    assert!(longest_ping < 2 * SECOND, "{longest_ping:?}");
}

#[test]
fn a_transfer_keeps_its_pace_through_random_loss() {
    let mut machines =
        Machines::new(1, Conditions { loss_per_million: 100_000, ..bottleneck(DEEP) });
    let mut flows = [Flow::new(&mut machines, Ours, vec![0; 3_000_000].into())];
    flows::run(&mut machines, &mut flows, 10 * SECOND);
    assert!(flows[0].received.len() > 1_800_000, "{}", flows[0].received.len());
}

#[test]
fn a_transfer_recovers_its_pace_when_the_route_gets_longer() {
    let mut machines = Machines::new(1, bottleneck(DEEP));
    let mut flows = [Flow::new(&mut machines, Ours, vec![0; 9_000_000].into())];
    flows::run(&mut machines, &mut flows, 2 * SECOND);
    machines.network.set_conditions(Conditions { delay: SECOND / 10, ..bottleneck(DEEP) });
    flows::run(&mut machines, &mut flows, 15 * SECOND);
    flows[0].received.clear();
    flows::run(&mut machines, &mut flows, 5 * SECOND);
    assert!(flows[0].received.len() > 1_000_000, "{}", flows[0].received.len());
}

#[test]
fn two_transfers_share_a_link_evenly() {
    for buffer_bytes in [SHALLOW, DEEP] {
        let rates = share(1, bottleneck(buffer_bytes), [Ours, Ours], 30 * SECOND);
        assert!(rates.iter().all(|&rate| rate > 90_000.0), "{buffer_bytes}: {rates:?}");
    }
}

#[test]
fn a_transfer_neither_starves_cubic_nor_is_starved_by_it() {
    for (buffer_bytes, span, least) in [(SHALLOW, 30, 60_000.0), (DEEP, 60, 15_000.0)] {
        for pair in [[Ours, Cubic], [Cubic, Ours]] {
            let rates = share(1, bottleneck(buffer_bytes), pair, span * SECOND);
            assert!(rates.iter().all(|&rate| rate > least), "{buffer_bytes} {pair:?}: {rates:?}");
        }
    }
}

#[test]
fn transfers_in_both_directions_do_not_hold_each_other_up() {
    let mut machines = Machines::new(1, bottleneck(DEEP));
    let down = Flow::new(&mut machines, Ours, vec![0; 3_000_000].into());
    let (sender, receiver, unsent) = (down.receiver, down.sender, down.unsent.clone());
    let mut flows = [down, Flow { sender, receiver, unsent, received: Vec::new() }];
    flows::run(&mut machines, &mut flows, 10 * SECOND);
    let received = flows.map(|flow| flow.received.len());
    assert!(received.iter().all(|&bytes| bytes > 1_800_000), "{received:?}");
}

#[test]
fn a_small_message_leaves_at_once_while_a_transfer_fills_the_window() {
    let mut machines = Machines::new(1, slow(50_000));
    let mut flows = [Flow::new(&mut machines, Ours, vec![0; 1_000_000].into())];
    flows::run(&mut machines, &mut flows, 3 * SECOND);
    let sender = flows[0].sender;
    for lane in [Lane::Control, Lane::Unreliable].repeat(20) {
        flows::run(&mut machines, &mut flows, SECOND / 10);
        let (now, Machine { endpoint, sockets, .. }) =
            (machines.now, &mut machines.all[sender.machine]);
        endpoint.transmit(now, |to, datagram| sockets.send(now, to, datagram));
        endpoint.send(sender.link, lane, &"now".into()).unwrap();
        let mut datagrams = 0;
        endpoint.transmit(now, |to, datagram| {
            datagrams += 1;
            sockets.send(now, to, datagram);
        });
        assert_eq!(datagrams, 1, "at {now:?}");
    }
    flows::run(&mut machines, &mut flows, SECOND);
    assert_eq!(machines.all[flows[0].receiver.machine].events.len(), 40);
}
