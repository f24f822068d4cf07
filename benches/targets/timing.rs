//! Measuring and waiting, on the real clock.

#![expect(clippy::disallowed_methods, reason = "real time is what is measured")]

use std::fmt::Display;
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(120);

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

/// Has the contestants take turns at giving `samples_per_round` samples, so that the machine's
/// noise falls on all alike. Returns each one's median in microseconds.
pub fn interleave<const N: usize>(
    rounds: usize,
    samples_per_round: usize,
    mut contestants: [&mut dyn FnMut() -> Duration; N],
) -> [f64; N] {
    let mut samples_us = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (sample, samples_us) in contestants.iter_mut().zip(&mut samples_us) {
            samples_us.extend((0..samples_per_round).map(|_| sample().as_secs_f64() * 1e6));
        }
    }
    samples_us.map(median)
}

/// What [`poll`] does between attempts.
#[derive(Clone, Copy)]
pub enum Polling {
    /// It only yields, because the wait is being timed.
    Eager,
    /// It sleeps for a millisecond.
    Lazy,
}

/// Repeats `attempt` until it gives something, and panics if that takes minutes.
pub fn poll<T>(polling: Polling, what: impl Display, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(start.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        match polling {
            Polling::Eager => thread::yield_now(),
            Polling::Lazy => thread::sleep(Duration::from_millis(1)),
        }
    }
}
