//! Transfers over one bottleneck, on virtual time. The benchmarks use this too.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use instep::link::Lane;
use instep::platform::pipe::Conditions;
use instep::quic::Event;
use quinn_proto::congestion::CubicConfig;

use crate::machines::{End, Machines};

const CHUNK_BYTES: usize = 16 << 10;

/// Whose congestion controller a flow has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Ours,
    Cubic,
}

/// A transfer on the bulk lane, between two machines of its own.
pub struct Flow {
    pub sender: End,
    pub receiver: End,
    pub unsent: Bytes,
    pub received: Vec<u8>,
}

impl Flow {
    /// Opens the link. The receiver dials, as a joining player does. Every flow's sender is behind
    /// the uplink of machine 0.
    pub fn new(machines: &mut Machines, controller: Controller, payload: Bytes) -> Self {
        let sender = machines.add(|config| {
            if controller == Controller::Cubic {
                config.congestion = Arc::new(CubicConfig::default());
            }
        });
        let id = |machine: usize| machines.all[machine].endpoint.identity().id();
        machines.network.share_uplink(&[id(0), id(sender)]);
        let receiver = machines.add(|_| ());
        let (receiver, sender) = machines.link(receiver, sender);
        Self { sender, receiver, unsent: payload, received: Vec::new() }
    }

    /// Fills the sender's lane, and takes the receiver's bulk messages.
    pub fn pump(&mut self, machines: &mut Machines) {
        let endpoint = &mut machines.all[self.sender.machine].endpoint;
        while !self.unsent.is_empty() {
            let chunk = self.unsent.slice(..CHUNK_BYTES.min(self.unsent.len()));
            if endpoint.send(self.sender.link, Lane::Bulk, &chunk).is_err() {
                break;
            }
            self.unsent = self.unsent.slice(chunk.len()..);
        }
        machines.all[self.receiver.machine].events.retain(|(_, event)| {
            let Event::Message(Lane::Bulk, chunk) = event else { return true };
            self.received.extend_from_slice(chunk);
            false
        });
    }
}

/// 2 Mbit/s with a round trip of about 50 ms, which holds 12,500 bytes.
pub fn bottleneck(buffer_bytes: u32) -> Conditions {
    Conditions {
        delay: Duration::from_millis(25),
        jitter: Duration::from_millis(1),
        loss_per_million: 0,
        bytes_per_second: Some(250_000),
        buffer_bytes,
    }
}

/// Starts one flow and, five seconds later, another through the same bottleneck. Returns the bytes
/// that each delivered per second over the `span` after that.
pub fn share(seed: u64, conditions: Conditions, pair: [Controller; 2], span: Duration) -> [f64; 2] {
    let head_start = Duration::from_secs(5);
    let capacity = f64::from(conditions.bytes_per_second.unwrap());
    let endless = Bytes::from(vec![0; (capacity * 2.0 * span.as_secs_f64()) as usize]);
    let mut machines = Machines::new(seed, conditions);
    let mut first = [Flow::new(&mut machines, pair[0], endless.clone())];
    run(&mut machines, &mut first, head_start);
    let [mut first] = first;
    let second = Flow::new(&mut machines, pair[1], endless);
    first.pump(&mut machines);
    first.received.clear();
    let mut flows = [first, second];
    run(&mut machines, &mut flows, span);
    flows.map(|flow| flow.received.len() as f64 / span.as_secs_f64())
}

/// Keeps the flows going for `span`.
pub fn run(machines: &mut Machines, flows: &mut [Flow], span: Duration) {
    let end = machines.now + span;
    while machines.now < end {
        flows.iter_mut().for_each(|flow| flow.pump(machines));
        machines.step(end);
    }
}
