//! How long inputs take to reach the host, and frames to reach a member, at 30 Hz on the bad link.
//!
//! Two players change their 8-byte inputs on every frame. An input has arrived once it and all
//! before it have, and so has a frame. A figure is the 99th percentile of the worse direction.

use std::time::Duration;

use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::SeededNetwork;
use instep::time::Time;
use instep::{Conditions, MemberId, Peer};

use crate::Figures;
use crate::bad_link::bad_link;
use crate::kcp_end::KcpEnd;
use crate::lockstep::{Lockstep, SETTLING};
use crate::overhear::Overheard;
use crate::script::{Input, Script};

const RATE: u32 = 30;
const SEEDS: u64 = 10;
/// How many inputs, and how many frames, are timed for each seed.
const SAMPLES: usize = 1800;
/// Long enough for the last of them to arrive.
const SPAN: Duration = Duration::from_secs(SAMPLES as u64 / RATE as u64 + 10);

/// When each message of one direction was sent, and when each arrived.
#[derive(Default)]
struct Timeline {
    sent: Vec<Time>,
    arrived: Vec<Time>,
}

impl Timeline {
    fn latencies(&self) -> impl Iterator<Item = Duration> {
        assert!(self.arrived.len() >= SAMPLES, "only {} messages arrived", self.arrived.len());
        self.sent.iter().zip(&self.arrived).take(SAMPLES).map(|(&sent, &arrived)| arrived - sent)
    }
}

pub fn run(loss_percent: u32) -> Figures {
    let [ours, baseline] =
        [("ours", by_lockstep as fn(_, _) -> _), ("KCP", by_kcp)].map(|(name, play)| {
            let runs: Vec<_> = (0..SEEDS).map(|seed| play(seed, bad_link(loss_percent))).collect();
            let [up, down] =
                [0, 1].map(|way| p99_ms(runs.iter().flat_map(|run| run[way].latencies())));
            eprintln!("  {name}: {up:.0} ms up, {down:.0} ms down");
            up.max(down)
        });
    Figures { ours, baseline }
}

fn p99_ms(latencies: impl Iterator<Item = Duration>) -> f64 {
    let mut latencies = Vec::from_iter(latencies);
    latencies.sort();
    latencies[latencies.len() * 99 / 100].as_secs_f64() * 1e3
}

/// Up is from the game's call until the host's peer is handed a message with the input in it. Down
/// is from the host's closing a frame until the member has it in its log.
fn by_lockstep(seed: u64, conditions: Conditions) -> [Timeline; 2] {
    let network = SeededNetwork::new(seed, conditions);
    let platforms = [(); 2].map(|()| Overheard::new(network.add()));
    let at_host = platforms[0].heard.clone();
    let players = platforms.into_iter().zip(Script::for_all(seed, 2, 100));
    let mut game = Lockstep::new(RATE, Peer::send_input, players);

    let (first_input, last_frame) =
        (game.players[1].submitted.len(), game.players[0].timing().received);
    let [mut up, mut down] = <[Timeline; 2]>::default();
    game.play(SPAN, |game| {
        let (now, inputs) = (game.clock.now(), &game.players[1].submitted[first_input..]);
        up.sent.resize(inputs.len(), now);
        for message in at_host.lock().drain(..) {
            let holds = |input: &Input| message.windows(input.len()).any(|bytes| bytes == input);
            while inputs.get(up.arrived.len()).is_some_and(holds) {
                up.arrived.push(now);
            }
        }
        for (player, times) in game.players.iter().zip([&mut down.sent, &mut down.arrived]) {
            times.resize(player.timing().received.saturating_sub(last_frame) as usize, now);
        }
    });
    [up, down]
}

/// One end sends an input a frame and the other a frame of two, and each flushes at once.
fn by_kcp(seed: u64, conditions: Conditions) -> [Timeline; 2] {
    let network = SeededNetwork::new(seed, conditions);
    let mut ends = [1, 2].map(|id| KcpEnd::new(network.add_sockets(MemberId(id))));
    let addresses = ends.each_ref().map(|end| end.sockets.local_address());
    let mut timelines = <[Timeline; 2]>::default();
    let period = Duration::from_secs(1) / RATE;
    for millis in 0..(SETTLING + SPAN).as_millis() as u64 {
        let now = Time::ZERO + Duration::from_millis(millis);
        for (from, to, bytes) in [(0, 1, size_of::<Input>()), (1, 0, 2 * size_of::<Input>())] {
            let Timeline { sent, arrived } = &mut timelines[from];
            ends[from].pump(now, addresses[to]);
            if now >= Time::ZERO + period * sent.len() as u32 + period / 2 * from as u32 {
                ends[from].kcp.send(&vec![0; bytes]).unwrap();
                ends[from].kcp.flush().unwrap();
                ends[from].pump(now, addresses[to]);
                sent.push(now);
            }
            ends[to].pump(now, addresses[from]);
            arrived.resize(ends[to].received.len() / bytes, now);
        }
    }
    let settled = SETTLING.as_secs() as usize * RATE as usize;
    timelines.map(|mut it| Timeline {
        sent: it.sent.split_off(settled),
        arrived: it.arrived.split_off(settled),
    })
}
