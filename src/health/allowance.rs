//! How much a member may send.
//!
//! A member counts what it sends and tells its game when to wait. The host counts the same
//! messages far more generously, so only a peer that ignores its own count is ever dropped.

use std::time::Duration;

use crate::config::Config;
use crate::time::Time;
use crate::wire::{Message, Talk, ToHost};

/// How much of its rate a member may save up.
const BURST: Duration = Duration::from_secs(4);

/// A token bucket, kept as the time at which it will be full again.
pub(crate) struct Allowance {
    bytes_per_second: u32,
    depth: Duration,
    full_at: Time,
}

impl Allowance {
    pub fn for_sending(config: &Config) -> Self {
        let bytes_per_second = config.limits.send_bytes_per_second as u32;
        Self { bytes_per_second, depth: BURST, full_at: Time::ZERO }
    }

    /// Has room for heartbeats too, and for all that a stalled link may deliver at once.
    pub fn for_receiving(config: &Config) -> Self {
        let bytes_per_second = 2 * config.limits.send_bytes_per_second as u32;
        Self { bytes_per_second, depth: BURST + config.timings.link / 2, full_at: Time::ZERO }
    }

    /// Spends `bytes` if they are there.
    pub fn spend(&mut self, now: Time, bytes: usize) -> bool {
        let cost = Duration::from_secs(bytes as u64) / self.bytes_per_second;
        let full_at = self.full_at.max(now) + cost;
        let is_affordable = full_at - now <= self.depth;
        if is_affordable {
            self.full_at = full_at;
        }
        is_affordable
    }

    /// What a message counts as: the work that it causes, in bytes.
    pub fn cost_bytes(message: &Message, settings_bytes: usize) -> usize {
        const MESSAGE_BYTES: usize = 2 << 10;
        const LINE_BYTES: usize = 64 << 10;
        match message {
            Message::ToHost(ToHost::Talk(_, talk)) => match talk {
                Talk::Chat(text) | Talk::Debug(text) => LINE_BYTES + text.len(),
                Talk::Reliable(bytes) | Talk::Unreliable(bytes) => MESSAGE_BYTES + bytes.len(),
            },
            Message::ToHost(ToHost::SendSettings) => LINE_BYTES + settings_bytes,
            // Every member hears of an accepted choice.
            Message::ToHost(ToHost::Choose(_, choice)) => 8 * MESSAGE_BYTES + choice.len(),
            // Proposals are also bounded by how many may be waiting.
            _ => 32,
        }
    }
}
