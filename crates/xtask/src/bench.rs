//! `cargo xtask bench`: Instep's figures beside their baselines.

use anyhow::Result;

use crate::shell::{self, cargo};

#[derive(clap::Args)]
pub struct Options {
    /// The benchmark to run; all of them by default
    name: Option<String>,
    /// Print one JSON object a line: name, ours, baseline and unit
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let mut bench = cargo("bench --package instep --bench targets --");
    shell::run(bench.args(&options.name).args(options.json.then_some("--json")))
}
