//! `cargo xtask bench`: Instep's figures beside their baselines.

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{csharp, package};

#[derive(clap::Args)]
pub struct Options {
    /// The benchmark to run; all of them by default
    name: Option<String>,
    /// Print one JSON object a line: name, ours, baseline and unit
    #[arg(long)]
    json: bool,
}

/// A figure that comes from a build and has no baseline, so `benches/` does not measure it.
struct Budget {
    name: &'static str,
    limit_bytes: u64,
    measure: fn() -> Result<u64>,
}

const BUDGETS: &[Budget] = &[
    Budget { name: "managed_alloc", limit_bytes: 0, measure: csharp::managed_alloc },
    Budget {
        name: "plugin_size",
        limit_bytes: package::PLUGIN_SIZE_LIMIT,
        measure: package::plugin_size,
    },
];

pub fn run(options: &Options) -> Result<()> {
    if let Some(budget) = BUDGETS.iter().find(|it| options.name.as_deref() == Some(it.name)) {
        return budget.report(options.json);
    }
    let mut bench = cargo("bench --package instep --bench targets --features ggrs-baseline --");
    shell::run(bench.args(&options.name).args(options.json.then_some("--json")))?;
    if options.name.is_none() {
        BUDGETS.iter().try_for_each(|budget| budget.report(options.json))?;
    }
    Ok(())
}

impl Budget {
    /// Prints a row like those of `benches/`.
    fn report(&self, as_json: bool) -> Result<()> {
        let (name, ours, limit) = (self.name, (self.measure)()?, self.limit_bytes);
        if as_json {
            println!(r#"{{"name": "{name}", "ours": {ours}, "baseline": null, "unit": "B"}}"#);
        } else {
            let result = if ours <= limit { "met" } else { "MISSED" };
            println!("{name:<20} {ours:>14} {:>14} {:<6} {result:<7} at most {limit}", "none", "B");
        }
        Ok(())
    }
}
