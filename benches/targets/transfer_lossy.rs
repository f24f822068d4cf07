//! 1 MiB of random bytes over a bad link, by our bulk lane and by KCP, on virtual time.
//!
//! Both run on the same seeded network. Both start after one exchange, a handshake or a byte, that
//! has told the sender the round trip and the receiver's window. The clock stops when the receiver
//! has the last byte. Figures are medians over seeds.

use std::time::Duration;

use bytes::Bytes;
use instep::ids::MemberId;
use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::pipe::Conditions;
use instep::random::Random;
use instep::time::Time;

use crate::Figures;
use crate::bad_link::bad_link;
use crate::flows::{Controller, Flow};
use crate::kcp_end::KcpEnd;
use crate::machines::Machines;
use crate::timing::median;

const SEEDS: u64 = 101;
const PATIENCE: Duration = Duration::from_secs(60);
const BAD_LINK: Conditions = bad_link(5);

pub fn run() -> Figures {
    let mut payload = vec![0; 1 << 20];
    Random::from_seed(0).fill(&mut payload);
    let payload = Bytes::from(payload);
    let [ours, baseline] = [by_quic, by_kcp]
        .map(|transfer| median((0..SEEDS).map(|seed| transfer(seed, &payload).as_secs_f64())));
    Figures { ours, baseline }
}

fn by_quic(seed: u64, payload: &Bytes) -> Duration {
    let mut machines = Machines::new(seed, BAD_LINK);
    let mut flow = Flow::new(&mut machines, Controller::Ours, payload.clone());
    let start = machines.now;
    flow.pump(&mut machines);
    while flow.received.len() < payload.len() && machines.now < start + PATIENCE {
        machines.step(start + PATIENCE);
        flow.pump(&mut machines);
    }
    assert!(flow.received == *payload, "QUIC did not deliver, with seed {seed}");
    machines.now - start
}

fn by_kcp(seed: u64, payload: &Bytes) -> Duration {
    let network = SeededNetwork::new(seed, BAD_LINK);
    let [mut sender, mut receiver] =
        [1, 2].map(|id| KcpEnd::new(network.add_sockets(MemberId(id))));
    let mut now = Time::ZERO;
    let mut pump = |sender: &mut KcpEnd, receiver: &mut KcpEnd| {
        now += Duration::from_millis(1);
        assert!(now < Time::ZERO + PATIENCE, "KCP did not deliver, with seed {seed}");
        sender.pump(now, receiver.sockets.local_address());
        receiver.pump(now, sender.sockets.local_address());
        now
    };
    sender.kcp.send(&[0]).unwrap();
    let mut start = Time::ZERO;
    while sender.kcp.wait_snd() > 0 {
        start = pump(&mut sender, &mut receiver);
    }
    receiver.received.clear();

    // Whole segments, and fewer than the 128 that one message may have.
    for message in payload.chunks(64 * sender.kcp.mss()) {
        sender.kcp.send(message).unwrap();
    }
    sender.kcp.flush().unwrap();
    let mut end = start;
    while receiver.received.len() < payload.len() {
        end = pump(&mut sender, &mut receiver);
    }
    assert!(receiver.received == *payload);
    end - start
}
