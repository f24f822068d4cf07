//! 1 MiB of random bytes over a bad link, by our bulk lane and by KCP, on virtual time.
//!
//! Both run on the same seeded network. Both start after one exchange, a handshake or a byte, that
//! has told the sender the round trip and the receiver's window. The clock stops when the receiver
//! has the last byte. Figures are medians over seeds.

use std::cell::RefCell;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use bytes::Bytes;
use instep::ids::MemberId;
use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::{SeededNetwork, SeededSockets};
use instep::platform::pipe::Conditions;
use instep::random::Random;
use instep::time::Time;
use kcp::Kcp;

use crate::Figures;
use crate::flows::{Controller, Flow};
use crate::machines::Machines;
use crate::timing::median;

const SEEDS: u64 = 101;
const PATIENCE: Duration = Duration::from_secs(60);
/// A round trip of 100 ms at least, 20 Mbit/s, and 5% loss each way.
const BAD_LINK: Conditions = Conditions {
    delay: Duration::from_millis(50),
    jitter: Duration::from_millis(10),
    loss_per_million: 50_000,
    bytes_per_second: Some(2_500_000),
    buffer_bytes: 512 << 10,
};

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
        // KCP's clock counts milliseconds.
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

struct KcpEnd {
    kcp: Kcp<Outbox>,
    outbox: Outbox,
    sockets: SeededSockets,
    received: Vec<u8>,
}

impl KcpEnd {
    fn new(sockets: SeededSockets) -> Self {
        let outbox = Outbox::default();
        let mut kcp = Kcp::new(1, outbox.clone());
        // Its fast mode: no delay, a 10 ms tick, resending after two skips, no congestion control.
        kcp.set_nodelay(true, 10, 2, true);
        kcp.set_wndsize(256, 256);
        Self { kcp, outbox, sockets, received: Vec::new() }
    }

    fn pump(&mut self, now: Time, to: SocketAddr) {
        while let Some((_, datagram)) = self.sockets.receive(now) {
            self.kcp.input(datagram).unwrap();
        }
        while let Ok(length) = self.kcp.peeksize() {
            let held = self.received.len();
            self.received.resize(held + length, 0);
            self.kcp.recv(&mut self.received[held..]).unwrap();
        }
        self.kcp.update((now - Time::ZERO).as_millis() as u32).unwrap();
        self.outbox.0.take().iter().for_each(|datagram| self.sockets.send(now, to, datagram));
    }
}

/// Takes each write as one datagram.
#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<Vec<u8>>>>);

impl Write for Outbox {
    fn write(&mut self, datagram: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().push(datagram.to_vec());
        Ok(datagram.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
