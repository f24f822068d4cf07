//! Whether our transfer starves a second flow through one 2 Mbit/s bottleneck, over a minute of
//! virtual time.
//!
//! Ours meets another of ours, and a Cubic flow that started before it or after, behind each of
//! three buffers. The figure is the other flow's rate in the worst of these cases, each a median
//! over seeds. The baseline is an even share. What Cubic leaves to us is reported, and not judged.

use std::time::Duration;

use crate::Figures;
use crate::flows::Controller::{Cubic, Ours};
use crate::flows::{bottleneck, share};
use crate::timing::median;

pub fn run() -> Figures {
    let (mut least_of_other, mut least_of_ours) = (f64::INFINITY, (f64::INFINITY, 0));
    for buffer_kib in [16, 64, 512] {
        for pair in [[Ours, Ours], [Ours, Cubic], [Cubic, Ours]] {
            let run =
                |seed| share(seed, bottleneck(buffer_kib << 10), pair, Duration::from_secs(60));
            let runs: Vec<_> = (0..5).map(|seed| run(seed).map(|rate| rate / 1e3)).collect();
            let [first, second] = [0, 1].map(|flow| median(runs.iter().map(|run| run[flow])));
            eprintln!("  {buffer_kib:>3} KiB buffer, {pair:?}: {first:.0} and {second:.0} kB/s");
            let (other, ours) = match pair {
                [Cubic, _] => (first, Some(second)),
                [_, Cubic] => (second, Some(first)),
                // Each of two of ours is the other's second flow.
                _ => (median(runs.iter().map(|[one, other]| one.min(*other))), None),
            };
            least_of_other = least_of_other.min(other);
            if let Some(ours) = ours.filter(|&ours| ours < least_of_ours.0) {
                least_of_ours = (ours, buffer_kib);
            }
        }
    }
    let even_share = f64::from(bottleneck(0).bytes_per_second.unwrap()) / 2.0 / 1e3;
    let (rate, buffer_kib) = least_of_ours;
    eprintln!(
        "  beside Cubic our own transfer falls to {rate:.0} kB/s, {:.0}% of an even share, in the \
         {buffer_kib} KiB buffer",
        100.0 * rate / even_share
    );
    Figures { ours: least_of_other, baseline: even_share }
}
