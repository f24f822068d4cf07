//! Fixed-point functions through the C ABI, beside those of the `fixed_analytics` crate.

use std::hint::black_box;

use instep::{Fixed, Random};

use crate::Figures;
use crate::timing::{interleave, time};

/// Few enough that the scheduler seldom interrupts a sample.
const ARGUMENTS: usize = 4096;

unsafe extern "C" {
    safe fn instep_fixed_sin(angle: i64) -> i64;
    safe fn instep_fixed_atan2(y: i64, x: i64) -> i64;
    safe fn instep_fixed_sqrt(value: i64) -> i64;
}

pub fn sin() -> Figures {
    let ours = black_box(instep_fixed_sin as extern "C" fn(_) -> _);
    race(-Fixed::TAU, Fixed::TAU, |[angle]| ours(angle), |[angle]| fixed_baseline::sin(angle))
}

pub fn atan2() -> Figures {
    let ours = black_box(instep_fixed_atan2 as extern "C" fn(_, _) -> _);
    race((-1000).into(), 1000.into(), |[y, x]| ours(y, x), |[y, x]| fixed_baseline::atan2(y, x))
}

pub fn sqrt() -> Figures {
    let ours = black_box(instep_fixed_sqrt as extern "C" fn(_) -> _);
    race(
        Fixed::ZERO,
        1_000_000.into(),
        |[value]| ours(value),
        |[value]| fixed_baseline::sqrt(value),
    )
}

/// Nanoseconds a call, over the same arguments from `min` up to `max`.
fn race<const N: usize>(
    min: Fixed,
    max: Fixed,
    ours: impl Fn([i64; N]) -> i64,
    theirs: impl Fn([i64; N]) -> i64,
) -> Figures {
    let mut random = Random::from_seed(1);
    let draw = |_| [(); N].map(|()| random.fixed_range(min, max).unwrap().raw());
    let arguments: Vec<_> = (0..ARGUMENTS).map(draw).collect();

    let gap = arguments.iter().map(|&it| ours(it).abs_diff(theirs(it))).max().unwrap();
    assert!(gap < 1 << 16, "the two do not compute the same function");
    eprintln!("the baseline's results are up to {gap} units from ours");

    let mut time_ours = || time(|| black_box(&arguments).iter().map(|&it| ours(it)).sum::<i64>());
    let mut time_theirs =
        || time(|| black_box(&arguments).iter().map(|&it| theirs(it)).sum::<i64>());
    let [ours, baseline] =
        interleave(51, 3, [&mut time_ours, &mut time_theirs]).map(|us| us * 1e3 / ARGUMENTS as f64);
    Figures { ours, baseline }
}
