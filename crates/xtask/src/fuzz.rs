//! `cargo xtask fuzz`: the targets of `fuzz/` under libFuzzer.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::plugin;
use crate::shell::{self, cargo};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";
/// An input that takes more memory or time than this is a finding.
const CAPS: &str = "-rss_limit_mb=1024 -timeout=20 -max_len=16384 -len_control=0";

#[derive(clap::Args)]
pub struct Options {
    /// The targets, as fuzz/src/lib.rs names them
    #[arg(value_name = "TARGET", required = true)]
    targets: Vec<String>,
    /// For each of them
    #[arg(long, value_name = "N", default_value_t = 10)]
    minutes: u32,
}

pub fn run(options: &Options) -> Result<()> {
    let fuzzer = build()?;
    for target in &options.targets {
        let corpus = fuzzer.with_file_name("corpus").join(target);
        fs::create_dir_all(&corpus).context("cannot make a folder for the corpus")?;
        let mut fuzz = Command::new(&fuzzer);
        fuzz.env("FUZZ_TARGET", target).env("FUZZ_CORPUS", &corpus).args(CAPS.split(' '));
        fuzz.arg(format!("-max_total_time={}", 60 * options.minutes.max(1)));
        shell::run(fuzz.arg(format!("-artifact_prefix={}-", corpus.display())).arg(&corpus))?;
    }
    Ok(())
}

/// With a target named, the flags leave build scripts alone.
fn build() -> Result<PathBuf> {
    let mut build = cargo("build --package instep-fuzz --features libfuzzer --profile fuzz");
    build.args(["--target", "host-tuple", "--message-format", "json-render-diagnostics"]);
    plugin::executable(&shell::read(build.env("RUSTFLAGS", COVERAGE))?)
}
