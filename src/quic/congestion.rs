//! A congestion controller that reads delay, so that a radio's losses do not slow a transfer and a
//! transfer does not fill the queue that the game's messages wait in.
//!
//! The least round trip seen is taken for the empty path's, and any more for queueing. Once a round
//! trip, the window moves toward the size that would queue for [`SLACK`] plus [`SHARE_PACKETS`].
//! Every flow keeps the same few packets in the queue, so flows drift to equal shares, as they do
//! under TCP Vegas.
//!
//! A flow that reads only losses fills a deep buffer, and would push such a window down to nothing.
//! So now and then we halve the window for a moment. If the queue does not go down with it, the
//! queue is somebody else's, and we stop yielding to it below [`CONTESTED_PACKETS`].

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::{Connection, RttEstimator};

use super::config::LANE_WINDOW_BYTES;

const INITIAL_PACKETS: f64 = 20.0;
const LEAST_PACKETS: f64 = 4.0;
/// Room beyond the window, which bulk alone never takes.
const HEADROOM_PACKETS: f64 = 3.0;
/// What each flow keeps queued beyond the slack.
const SHARE_PACKETS: f64 = 3.0;
/// The window that we keep in a long queue that is not of our making.
const CONTESTED_PACKETS: f64 = 96.0;
/// A shorter queue than this leaves us enough without a contest.
const CONTESTED_QUEUE: Duration = Duration::from_millis(100);
/// Delay that may be noise, and is not held against a flow.
const SLACK: Duration = Duration::from_millis(10);
/// A new flow doubles each round trip, for as long as its packets queue for less than this.
const START_QUEUE: Duration = Duration::from_millis(30);
/// The most that a window grows in a round, and that it may exceed what a lossy round delivered.
const GROWTH: f64 = 1.25;
/// How long the empty path's round trip is believed before a drain measures it again.
const BASE_LIFETIME: Duration = Duration::from_secs(10);
/// One round for the queue to go down, one for packets to pass it, and one for flows out of step.
const DRAIN_ROUNDS: u8 = 3;

/// Lets `transmit` go a few packets past the window, for a message that should not wait for bulk
/// to be acknowledged. `None` if the connection has another controller.
pub fn with_headroom<T>(
    connection: &mut Connection,
    transmit: impl FnOnce(&mut Connection) -> Option<T>,
) -> Option<T> {
    // QUIC lends out only a copy of its controller, which shares this flag with it.
    let copy =
        connection.congestion_state().clone_box().into_any().downcast::<DelayBased>().ok()?;
    copy.has_headroom.store(true, Ordering::Relaxed);
    let result = transmit(connection);
    copy.has_headroom.store(false, Ordering::Relaxed);
    result
}

pub struct DelayBasedFactory;

impl ControllerFactory for DelayBasedFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(DelayBased {
            packet_bytes: mtu.into(),
            window_bytes: INITIAL_PACKETS * f64::from(mtu),
            is_starting: true,
            base_rtt: Duration::MAX,
            base_seen: now,
            drain: None,
            is_contested: false,
            has_headroom: Arc::default(),
            round: Round::new(now),
        })
    }
}

#[derive(Clone)]
struct DelayBased {
    packet_bytes: f64,
    window_bytes: f64,
    is_starting: bool,
    /// The round trip with nothing queued.
    base_rtt: Duration,
    base_seen: Instant,
    drain: Option<Drain>,
    is_contested: bool,
    has_headroom: Arc<AtomicBool>,
    round: Round,
}

/// A few rounds at half the window.
#[derive(Clone)]
struct Drain {
    rounds_left: u8,
    rtt_before: Duration,
}

/// What was seen from one moment until a packet sent after it was acknowledged.
#[derive(Clone)]
struct Round {
    began: Instant,
    /// The least, because jitter and delayed acknowledgements only ever add.
    least_rtt: Duration,
    delivered_bytes: f64,
    lost_bytes: f64,
    /// Whether there was more to send than the window let out. If not, the round says little.
    was_busy: bool,
}

impl Round {
    fn new(began: Instant) -> Self {
        let least_rtt = Duration::MAX;
        Self { began, least_rtt, delivered_bytes: 0.0, lost_bytes: 0.0, was_busy: false }
    }
}

impl DelayBased {
    fn acknowledge(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: f64,
        is_busy: bool,
        least_rtt_ever: Duration,
    ) {
        let rtt = now.saturating_duration_since(sent);
        if rtt <= self.base_rtt {
            (self.base_rtt, self.base_seen) = (rtt, now);
        }
        self.round.least_rtt = self.round.least_rtt.min(rtt);
        self.round.delivered_bytes += bytes;
        self.round.was_busy |= is_busy;
        if self.is_starting && is_busy && rtt < self.base_rtt + START_QUEUE {
            self.resize(self.window_bytes + bytes);
        }
        if sent > self.round.began {
            let round = std::mem::replace(&mut self.round, Round::new(now));
            self.end_round(now, &round, least_rtt_ever);
        }
    }

    fn end_round(&mut self, now: Instant, round: &Round, least_rtt_ever: Duration) {
        match &mut self.drain {
            Some(Drain { rounds_left: 1, rtt_before }) => {
                // The base is by now the least round trip of the drain.
                self.is_contested = round.was_busy
                    && self.base_rtt > least_rtt_ever + CONTESTED_QUEUE
                    && self.base_rtt > *rtt_before * 3 / 4;
                self.drain = None;
                if self.is_contested {
                    // Rounds are long here, and the next drain would come too soon to gain
                    // anything.
                    self.base_seen = now + BASE_LIFETIME;
                }
            }
            Some(drain) => drain.rounds_left -= 1,
            // Flows that share a queue see its low point together, and so come to drain together.
            None if now > self.base_seen + BASE_LIFETIME => {
                (self.base_rtt, self.base_seen) = (round.least_rtt, now);
                self.drain = Some(Drain { rounds_left: DRAIN_ROUNDS, rtt_before: round.least_rtt });
            }
            None if round.was_busy => self.adjust(round),
            None => {}
        }
    }

    fn adjust(&mut self, round: &Round) {
        let allowed_rtt = self.base_rtt + SLACK;
        self.is_starting &=
            round.least_rtt <= allowed_rtt && round.lost_bytes < round.delivered_bytes / 2.0;
        if self.is_starting {
            return;
        }
        let share_bytes = SHARE_PACKETS * self.packet_bytes;
        let scale = allowed_rtt.div_duration_f64(round.least_rtt).min(GROWTH);
        let mut goal_bytes = self.window_bytes * scale + share_bytes;
        if self.is_contested {
            goal_bytes = goal_bytes.max(CONTESTED_PACKETS * self.packet_bytes);
        }
        if round.lost_bytes > 0.0 {
            // A buffer too short to show as delay shows as a limit on what gets through.
            goal_bytes = goal_bytes.min(round.delivered_bytes * GROWTH + share_bytes);
        }
        // Half way, because the round measured the window before this one.
        self.resize(self.window_bytes.midpoint(goal_bytes));
    }

    fn resize(&mut self, bytes: f64) {
        self.window_bytes =
            bytes.clamp(LEAST_PACKETS * self.packet_bytes, LANE_WINDOW_BYTES.into());
    }
}

impl Controller for DelayBased {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.acknowledge(now, sent, bytes as f64, !idle, rtt.min());
    }

    fn on_congestion_event(&mut self, _: Instant, _: Instant, is_outage: bool, lost_bytes: u64) {
        if is_outage {
            self.resize(0.0);
            self.is_starting = true;
        } else {
            self.round.lost_bytes += lost_bytes as f64;
        }
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.packet_bytes = mtu.into();
    }

    fn window(&self) -> u64 {
        let window_bytes = self.window_bytes / if self.drain.is_some() { 2.0 } else { 1.0 };
        let packets =
            if self.has_headroom.load(Ordering::Relaxed) { HEADROOM_PACKETS } else { 0.0 };
        (window_bytes + packets * self.packet_bytes) as u64
    }

    fn initial_window(&self) -> u64 {
        (INITIAL_PACKETS * self.packet_bytes) as u64
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
