//! How the time of a whole match grows with its size.

use crate::timing::{interleave, time};
use crate::{Figures, scaling};

pub fn run() -> Figures {
    let ratios = scaling::cases().map(|(what, sizes)| {
        let [mut usual, mut large] = sizes.map(|size| move || time(|| scaling::play(size)));
        let [usual, large] = interleave(7, 1, [&mut usual, &mut large]);
        eprintln!("  {what}: {:.1} ms, and then {:.1} ms", usual / 1e3, large / 1e3);
        large / usual
    });
    Figures { ours: ratios.into_iter().fold(0.0, f64::max), baseline: 10.0 }
}
