//! The network that the benchmarks of loss and delay share.

use std::time::Duration;

use instep::Conditions;

/// A round trip of 100 ms at least, 10 ms of jitter, 20 Mbit/s, and this much loss each way.
pub const fn bad_link(loss_percent: u32) -> Conditions {
    Conditions {
        delay: Duration::from_millis(50),
        jitter: Duration::from_millis(10),
        loss_per_million: loss_percent * 10_000,
        bytes_per_second: Some(2_500_000),
        buffer_bytes: 512 << 10,
    }
}
