//! Instep's figures, each beside its baseline: `cargo xtask bench [NAME] [--json]`.

#[expect(unsafe_code, reason = "calls the C ABI")]
mod abi;
mod action_overhead;
mod bad_link;
mod checkpoint;
mod crowd;
mod deltas;
#[expect(unsafe_code, reason = "calls the C ABI")]
mod fixed;
#[path = "../../tests/direct/flows.rs"]
mod flows;
mod four_x;
#[cfg(feature = "ggrs-baseline")]
mod ggrs_lockstep;
mod host_process;
mod input_latency;
mod kcp_end;
mod link_sharing;
mod lockstep;
#[cfg(feature = "ggrs-baseline")]
mod lockstep_bytes;
mod lockstep_player;
mod lockstep_stalls;
#[path = "../../tests/direct/machines.rs"]
mod machines;
mod overhear;
mod pair;
mod peak_memory;
#[expect(unsafe_code, reason = "calls the C ABI")]
mod peer;
mod replay_seek;
#[path = "../../tests/scaling/mod.rs"]
mod scaling;
mod script;
mod server_players;
#[expect(dead_code, reason = "it only records here")]
#[path = "../../tests/scenarios/support/tap.rs"]
mod tap;
mod ten_times;
mod timing;
mod transfer_lossy;

use std::process::ExitCode;

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "checkpoint_records",
        unit: "us",
        target: "20x faster than SpookyHash V2 over the state",
        is_met: |ours, baseline| ours <= baseline / 20.0,
        run: checkpoint::records,
    },
    Benchmark {
        name: "checkpoint_scaling",
        unit: "us",
        target: "at 16 MiB, at most 3x slower than at 1 MiB",
        is_met: |ours, baseline| ours <= baseline * 3.0,
        run: checkpoint::scaling,
    },
    Benchmark {
        name: "checkpoint_blob",
        unit: "us",
        target: "at most 1.2x one BLAKE3 pass and one copy",
        is_met: |ours, baseline| ours <= baseline * 1.2,
        run: checkpoint::blob,
    },
    Benchmark {
        name: "checkpoint_lagging",
        unit: "us",
        target: "with a member far behind, at most 2x one BLAKE3 pass and one copy",
        is_met: |ours, baseline| ours <= baseline * 2.0,
        run: deltas::lagging,
    },
    Benchmark {
        name: "ten_times",
        unit: "x",
        target: "ten times the size takes about ten times as long: at most 15",
        is_met: |ours, baseline| ours <= baseline * 1.5,
        run: ten_times::run,
    },
    Benchmark {
        name: "action_overhead",
        unit: "us",
        target: "at most 500 us more than a UDP round trip",
        is_met: |ours, baseline| ours <= baseline + 500.0,
        run: action_overhead::run,
    },
    Benchmark {
        name: "transfer_lossy",
        unit: "s",
        target: "no slower than KCP",
        is_met: |ours, baseline| ours <= baseline,
        run: transfer_lossy::run,
    },
    Benchmark {
        name: "repair_bytes",
        unit: "B",
        target: "100x fewer than the whole state at zstd 1",
        is_met: |ours, baseline| ours <= baseline / 100.0,
        run: deltas::repair_bytes,
    },
    Benchmark {
        name: "delta_bytes",
        unit: "B",
        target: "200x fewer than the whole state at zstd 1",
        is_met: |ours, baseline| ours <= baseline / 200.0,
        run: deltas::delta_bytes,
    },
    Benchmark {
        name: "input_latency_5",
        unit: "ms",
        target: "half of KCP's, at 5% loss",
        is_met: |ours, baseline| ours <= baseline / 2.0,
        run: || input_latency::run(5),
    },
    Benchmark {
        name: "input_latency_20",
        unit: "ms",
        target: "a third of KCP's, at 20% loss",
        is_met: |ours, baseline| ours <= baseline / 3.0,
        run: || input_latency::run(20),
    },
    #[cfg(feature = "ggrs-baseline")]
    Benchmark {
        name: "lockstep_bytes",
        unit: "B",
        target: "4x fewer than GGRS",
        is_met: |ours, baseline| ours <= baseline / 4.0,
        run: lockstep_bytes::run,
    },
    Benchmark {
        name: "lockstep_stalls",
        unit: "%",
        target: "under 1% of frames, at 5% loss",
        is_met: |ours, _| ours < 1.0,
        run: lockstep_stalls::run,
    },
    Benchmark {
        name: "fixed_sin",
        unit: "ns",
        target: "10x faster than fixed_analytics",
        is_met: |ours, baseline| ours <= baseline / 10.0,
        run: fixed::sin,
    },
    Benchmark {
        name: "fixed_atan2",
        unit: "ns",
        target: "5x faster than fixed_analytics",
        is_met: |ours, baseline| ours <= baseline / 5.0,
        run: fixed::atan2,
    },
    Benchmark {
        name: "fixed_sqrt",
        unit: "ns",
        target: "3x faster than fixed_analytics",
        is_met: |ours, baseline| ours <= baseline / 3.0,
        run: fixed::sqrt,
    },
    Benchmark {
        name: "replay_seek",
        unit: "ms",
        target: "50x faster than playing it from the start",
        is_met: |ours, baseline| ours <= baseline / 50.0,
        run: replay_seek::run,
    },
    Benchmark {
        name: "server_players",
        unit: "players",
        target: "2,000 on one core, with 99% of frames under 10 ms late",
        is_met: |ours, _| ours >= 2000.0,
        run: server_players::run,
    },
    Benchmark {
        name: "link_sharing",
        unit: "kB/s",
        target: "a second flow keeps a quarter of an even share",
        is_met: |ours, baseline| ours >= baseline / 4.0,
        run: link_sharing::run,
    },
    Benchmark {
        name: "peak_memory",
        unit: "MiB",
        target: "at most 4x the state's size",
        is_met: |ours, baseline| ours <= baseline * 4.0,
        run: peak_memory::run,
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

fn main() -> ExitCode {
    let mut names: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, benchmark] = &names[..]
        && flag == host_process::FLAG
    {
        host_process::end_with_parent();
        match benchmark.as_str() {
            "action_overhead" => action_overhead::host(),
            "peak_memory" => peak_memory::host(),
            "server_players" => server_players::server(),
            "udp_echo" => server_players::echo(),
            _ => panic!("{benchmark:?} has no host"),
        }
    }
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
