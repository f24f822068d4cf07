//! `cargo xtask sim`: simulated matches under faults.

use std::process::ExitCode;

use crate::shell::{self, cargo};

/// The simulator reads these itself, so that they are described once.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Options {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<String>,
}

/// The last line is the simulator's own verdict, or cargo's error.
pub fn run(options: &Options) -> ExitCode {
    match shell::run(cargo("run --profile sim --package sim --").args(&options.arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
