//! Plays whole matches on the real core under faults, each from one seed, and checks them.
//!
//! A check that fails panics, as a bug in the core would. `docs/simulator.md` lists them.

mod checks;
mod dice;
mod faults;
mod game;
mod liar;
mod machine;
#[path = "../../../tests/scenarios/support/memory.rs"]
mod memory;
mod plan;
mod player;
mod run;
mod scene;
mod settle;
mod tap;
mod trace;
mod world;

use std::io::{Write, stdout};
use std::num::NonZero;
use std::ops::Range;
use std::process::ExitCode;
use std::thread;

use clap::Parser;
use instep::Netcode;
use parking_lot::Mutex;

use crate::scene::Counts;

/// Plays simulated matches under faults.
#[derive(Parser)]
#[command(bin_name = "cargo xtask sim")]
struct Options {
    /// One seed, or A..B for those from A up to but not including B
    #[arg(long, default_value = "0..100", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Play every seed in this mode: turn, lockstep or state-sync. Otherwise they take turns
    #[arg(long, value_parser = parse_mode)]
    mode: Option<Netcode>,
    /// How many seeds to play at once. The default is one for each core
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// Print all that happens, one seed after another
    #[arg(long)]
    trace: bool,
}

const MODES: [(&str, Netcode); 3] =
    [("turn", Netcode::Turns), ("lockstep", Netcode::Lockstep), ("state-sync", Netcode::StateSync)];

fn netcode_of(seed: u64) -> Netcode {
    MODES[(seed % 3) as usize].1
}

fn parse_mode(text: &str) -> Result<Netcode, String> {
    let mode = MODES.iter().find(|(name, _)| *name == text);
    mode.map(|mode| mode.1).ok_or("the modes are turn, lockstep and state-sync".into())
}

fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let number = |text: &str| {
        let number = text.trim().replace(['_', ','], "").parse::<u64>();
        number.map_err(|_| format!("{text:?} is no seed; give a number, or a range such as 0..100"))
    };
    let seeds = match text.split_once("..") {
        Some((first, end)) => number(first)?..number(end)?,
        None => number(text)?..number(text)?.saturating_add(1),
    };
    match seeds.is_empty() {
        true => Err("the range has no seeds; its end is not included".into()),
        false => Ok(seeds),
    }
}

fn main() -> ExitCode {
    let Options { seeds, mode, threads, trace } = Options::parse();
    let threads = threads.or_else(|| thread::available_parallelism().ok());
    let threads = threads.filter(|_| !trace).map_or(1, NonZero::get);
    if !trace {
        std::panic::set_hook(Box::new(|_| {}));
    }

    let total = seeds.end - seeds.start;
    let (seeds, results) = (Mutex::new(seeds), Mutex::new((Counts::new(), 0)));
    let next_seed = || seeds.lock().next();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some(seed) = next_seed() {
                    let (mut counts, mut out) = (Counts::new(), stdout());
                    let trace = trace.then_some(&mut out as &mut dyn Write);
                    let netcode = mode.unwrap_or(netcode_of(seed));
                    let outcome = run::run((seed, netcode), &mut counts, trace);
                    let (totals, failed) = &mut *results.lock();
                    for (what, count) in counts {
                        *totals.entry(what).or_default() += count;
                    }
                    if let Err(failure) = outcome {
                        *failed += 1;
                        let (mode, _) = MODES.iter().find(|mode| mode.1 == netcode).unwrap();
                        println!("seed {seed} failed: {failure}");
                        println!("    cargo xtask sim --seeds {seed} --mode {mode} --trace");
                    }
                }
            });
        }
    });

    let (counts, failed) = results.into_inner();
    counts.iter().for_each(|(what, count)| println!("{count:>10}  {what}"));
    println!("{} passed, {failed} failed", total - failed);
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_one_number_or_a_range_that_has_some() {
        assert_eq!(parse_seeds("7"), Ok(7..8));
        assert_eq!(parse_seeds(" 0 .. 10,000 "), Ok(0..10_000));
        assert!(parse_seeds("5..5").unwrap_err().contains("no seeds"));
        assert!(parse_seeds("0..many").unwrap_err().contains("\"many\" is no seed"));
    }

    #[test]
    fn three_seeds_in_a_row_play_every_mode_that_can_be_named() {
        let named = ["turn", "lockstep", "state-sync"].map(|name| parse_mode(name).unwrap());
        assert_eq!(named, [3, 4, 5].map(netcode_of));
        assert!(parse_mode("rollback").unwrap_err().contains("the modes are"));
    }
}
