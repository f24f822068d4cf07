//! How much a member may send.
//!
//! A member counts what it sends and tells its game when to wait. The host counts the same
//! messages far more generously, so only a peer that ignores its own count is ever dropped.

use std::time::Duration;

use crate::config::Config;
use crate::time::Time;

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
        Self { bytes_per_second, depth: BURST + config.timeouts.link / 2, full_at: Time::ZERO }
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
}
