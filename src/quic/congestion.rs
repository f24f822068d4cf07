//! A congestion controller that reads delay, so that a radio's losses do not slow a transfer and a
//! transfer does not fill the queue that the game's messages wait in.
//!
//! The least round trip seen is taken for the empty path's, and any more for queueing. Once a round
//! trip, the window moves toward the size that would queue for [`SLACK`] plus [`SHARE_PACKETS`].
//! Every flow keeps the same few packets in the queue, so flows drift to equal shares, as they do
//! under TCP Vegas.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory};

use super::config::LANE_WINDOW_BYTES;

const INITIAL_PACKETS: f64 = 32.0;
const LEAST_PACKETS: f64 = 4.0;
/// What each flow keeps queued beyond the slack.
const SHARE_PACKETS: f64 = 3.0;
/// Delay that may be noise, and is not held against a flow.
const SLACK: Duration = Duration::from_millis(10);
/// A new flow doubles each round trip, for as long as its packets queue for less than this.
const START_QUEUE: Duration = Duration::from_millis(30);
/// The most that a window grows in a round, and that it may exceed what a lossy round delivered.
const GROWTH: f64 = 1.25;
/// How long the empty path's round trip is believed. Routes change, and a flow that reads only
/// losses keeps a queue standing that we would otherwise yield to for good.
const BASE_LIFETIME: Duration = Duration::from_secs(10);

pub struct DelayBasedFactory;

impl ControllerFactory for DelayBasedFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(DelayBased {
            packet_bytes: mtu.into(),
            window_bytes: INITIAL_PACKETS * f64::from(mtu),
            is_starting: true,
            base_rtt: Duration::MAX,
            base_seen: now,
            draining_rounds: 0,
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
    /// Rounds left at half the window, which empties our part of the queue to measure the base.
    draining_rounds: u8,
    round: Round,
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
    fn acknowledge(&mut self, now: Instant, sent: Instant, bytes: f64, is_busy: bool) {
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
            self.end_round(now, &round);
        }
    }

    fn end_round(&mut self, now: Instant, round: &Round) {
        if self.draining_rounds > 0 {
            self.draining_rounds -= 1;
        } else if round.was_busy {
            self.adjust(round);
        }
        // Flows that share a queue see its low point together, and so come to drain together.
        if now > self.base_seen + BASE_LIFETIME {
            (self.base_rtt, self.base_seen) = (round.least_rtt, now);
            self.draining_rounds = 3;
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
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, _: &RttEstimator) {
        self.acknowledge(now, sent, bytes as f64, !idle);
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
        self.window_bytes as u64 / if self.draining_rounds > 0 { 2 } else { 1 }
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
