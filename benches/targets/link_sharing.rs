//! Two transfers through one 2 Mbit/s bottleneck, for a minute of virtual time.
//!
//! Ours meets another of ours, and a Cubic flow that started before it or after, behind each of
//! three buffers. The figure is the slower flow's rate in the worst of these cases, each a median
//! over seeds. The baseline is half the bandwidth.

use std::time::Duration;

use crate::flows::Controller::{Cubic, Ours};
use crate::flows::{bottleneck, share};
use crate::{Figures, median};

pub fn run() -> Figures {
    let mut worst = f64::INFINITY;
    for buffer_kib in [16, 64, 512] {
        for pair in [[Ours, Ours], [Ours, Cubic], [Cubic, Ours]] {
            let run =
                |seed| share(seed, bottleneck(buffer_kib << 10), pair, Duration::from_secs(60));
            let runs: Vec<_> = (0..5).map(run).collect();
            let [first, second] = [0, 1].map(|flow| median(runs.iter().map(|run| run[flow] / 1e3)));
            eprintln!("  {buffer_kib:>3} KiB buffer, {pair:?}: {first:.0} and {second:.0} kB/s");
            worst = worst.min(median(runs.iter().map(|[one, other]| one.min(*other) / 1e3)));
        }
    }
    let bandwidth = f64::from(bottleneck(0).bytes_per_second.unwrap());
    Figures { ours: worst, baseline: bandwidth / 2.0 / 1e3 }
}
