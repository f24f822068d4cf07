//! `cargo xtask test`: every test, in suites that can be run alone.

use std::{panic, thread};

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::cross::Target;
use crate::csharp::Programs;
use crate::plugin::Plugin;
use crate::shell::{self, cargo};
use crate::{cc, cross, csharp, demo, harness, package, steamless, vectors};

type Suite = (&'static str, fn() -> Result<()>);

/// These need no build for another system.
const NATIVE: &[Suite] = &[
    ("rust", || shell::run(&mut cargo("test --workspace"))),
    ("c", || cc::check_header().and_then(|()| harness::test(&plugin()?))),
    ("demo", || demo::test(&plugin()?)),
];
const AFTER_CSHARP: &[Suite] = &[
    ("wine", harness::test_under_wine),
    ("steamless", || steamless::test(&plugin()?)),
    ("vectors", vectors::test),
    ("package", package::test),
];
/// Stands for all of [`csharp::SUITES`].
const CSHARP: &str = "csharp";

#[derive(clap::Args)]
pub struct Options {
    /// The suites to run; all of them by default
    #[arg(value_name = "SUITE", value_parser = PossibleValuesParser::new(names()), ignore_case = true)]
    suites: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let wants = |name: &str| {
        options.suites.is_empty() || options.suites.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let run_wanted = |suites: &[Suite]| {
        suites.iter().filter(|(name, _)| wants(name)).try_for_each(|(name, run)| run_one(name, run))
    };

    run_wanted(NATIVE)?;
    let suites: Vec<_> = csharp::SUITES.iter().filter(|it| wants(CSHARP) || wants(it.0)).collect();
    if !suites.is_empty() {
        let programs = Programs::build(&plugin()?)?;
        suites.iter().try_for_each(|(name, run)| run_one(name, || run(&programs)))?;
    }
    run_wanted(AFTER_CSHARP)
}

/// Does the builds for other systems ahead of the suites that need them. Linking a plugin keeps
/// only one core busy, so the unoptimised builds have a thread of their own.
pub fn prepare() -> Result<()> {
    cross::Rust::find().and(cross::Zig::find())?;
    thread::scope(|scope| {
        let unoptimised =
            scope.spawn(|| cross::vector_tests().and_then(|_| package::prepare_macos()));
        cross::plugin(Target::Windows)?;
        cross::standin_for_windows()?;
        cross::plugin(Target::Linux)?;
        unoptimised.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

fn run_one(name: &str, suite: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("== {name}");
    suite().map_err(|error| error.context(format!("`cargo xtask test {name}` failed")))
}

fn names() -> Vec<&'static str> {
    let own = NATIVE.iter().chain(AFTER_CSHARP).map(|it| it.0);
    own.chain([CSHARP]).chain(csharp::SUITES.iter().map(|it| it.0)).collect()
}

fn plugin() -> Result<Plugin> {
    Plugin::build("dev")
}
