//! Instep's figures, each beside its baseline: `cargo bench --bench targets -- [NAME] [--json]`.

#[path = "../../tests/direct/flows.rs"]
mod flows;
mod link_sharing;
#[path = "../../tests/direct/machines.rs"]
mod machines;
mod transfer_lossy;

use std::process::ExitCode;

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "transfer_lossy",
        unit: "s",
        target: "no slower than KCP",
        is_met: |ours, baseline| ours <= baseline,
        run: transfer_lossy::run,
    },
    Benchmark {
        name: "link_sharing",
        unit: "kB/s",
        target: "no flow under a tenth of an even share",
        is_met: |ours, baseline| ours >= baseline / 10.0,
        run: link_sharing::run,
    },
];

struct Benchmark {
    name: &'static str,
    unit: &'static str,
    /// What `is_met` asks, in words.
    target: &'static str,
    is_met: fn(ours: f64, baseline: f64) -> bool,
    /// May write details to standard error.
    run: fn() -> Figures,
}

/// What a benchmark measured, in its unit.
struct Figures {
    ours: f64,
    baseline: f64,
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn main() -> ExitCode {
    let mut names: Vec<_> = std::env::args().skip(1).collect();
    let as_json = names.iter().any(|argument| argument == "--json");
    // Cargo adds `--bench`.
    names.retain(|argument| argument != "--json" && argument != "--bench");
    let known: Vec<_> = BENCHMARKS.iter().map(|benchmark| benchmark.name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("there is no benchmark {unknown:?}; there are: {}", known.join(", "));
        return ExitCode::FAILURE;
    }
    if !as_json {
        println!(
            "{:<20} {:>14} {:>14} {:<6} {:<7} target",
            "name", "ours", "baseline", "unit", "result"
        );
    }
    for Benchmark { name, unit, target, is_met, run } in BENCHMARKS {
        if !names.is_empty() && !names.iter().any(|wanted| wanted == name) {
            continue;
        }
        let Figures { ours, baseline } = run();
        if as_json {
            println!(
                r#"{{"name": "{name}", "ours": {ours}, "baseline": {baseline}, "unit": "{unit}"}}"#
            );
        } else {
            let result = if is_met(ours, baseline) { "met" } else { "MISSED" };
            println!("{name:<20} {ours:>14.3} {baseline:>14.3} {unit:<6} {result:<7} {target}");
        }
    }
    ExitCode::SUCCESS
}
