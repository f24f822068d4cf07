//! What it costs to keep a lagging member's checkpoints, and to bring it back in step.

use std::hint::black_box;

use instep::{LoadCause, Random, Version};

use crate::Figures;
use crate::four_x::{RECORD_BYTES, State};
use crate::pair::Pair;
use crate::timing::{interleave, median, time};

/// A member writes one field wrongly, against the whole state compressed.
pub fn repair_bytes() -> Figures {
    let runs = (1..=11).map(|seed| {
        let mut pair = Pair::new(1, seed);
        pair.act();
        pair.deliver();
        let mut wrong = pair.blob();
        let tile = Random::from_seed(seed).below(10_000) as usize;
        wrong[4 + tile * RECORD_BYTES] ^= 1;
        let bytes = pair.bytes_to_reload(LoadCause::Repair, |member| {
            member.next_entry().unwrap().expect("it was delivered");
            member.write("state", 0, &wrong).unwrap();
            member.applied().unwrap();
        });
        (bytes.map(|bytes| bytes as f64), compressed_bytes(&pair))
    });
    let runs: Vec<_> = runs.collect();
    let [ours, report] = [0, 1].map(|part| median(runs.iter().map(|(bytes, _)| bytes[part])));
    eprintln!("  the report took {report} bytes more in that time");
    Figures { ours, baseline: median(runs.iter().map(|run| run.1)) }
}

/// A member that is 50 actions behind asks for a force update, against the same.
pub fn delta_bytes() -> Figures {
    let runs = (1..=3).map(|seed| {
        let mut pair = Pair::new(16, seed);
        for _ in 0..50 {
            pair.act();
        }
        pair.deliver();
        let [bytes, _] = pair.bytes_to_reload(LoadCause::ForceUpdate, |member| {
            member.request_force_update().unwrap()
        });
        (bytes as f64, compressed_bytes(&pair))
    });
    let (ours, baseline): (Vec<_>, Vec<_>) = runs.unzip();
    Figures { ours: median(ours), baseline: median(baseline) }
}

/// The commit of a 3 MiB blob in one burst of 1,020 that the member never confirms, against the
/// least that keeping and hashing it can cost.
pub fn lagging() -> Figures {
    let mut pair = Pair::new(3, 1);
    let (mut state, mut random, mut kept) = (State::new(3), Random::from_seed(1), Vec::new());
    let mut hash_and_copy = || {
        state.act(&mut random);
        let blob = state.blob();
        time(|| {
            blob.clone_into(black_box(&mut kept));
            blake3::hash(&blob)
        })
    };
    let [ours, baseline] = interleave(51, 20, [&mut || pair.act(), &mut hash_and_copy]);

    let host = pair.host.peer();
    let read = || host.read_at(Version(0), "state", 0).unwrap().unwrap();
    assert!(read() == State::new(3).blob(), "the first checkpoint is not as it was");
    let read_ms = median((0..11).map(|_| time(read).as_secs_f64() * 1e3));
    let retained_mib = host.match_info().unwrap().retained_bytes as f64 / f64::from(1 << 20);
    eprintln!("  all are retained in {retained_mib:.1} MiB; the oldest is read in {read_ms:.1} ms");
    Figures { ours, baseline }
}

fn compressed_bytes(pair: &Pair) -> f64 {
    zstd::encode_all(&pair.blob()[..], 1).unwrap().len() as f64
}
