//! The commands behind `cargo xtask`: one file for each, and a few that they share.

mod bench;
mod cc;
mod cross;
mod csharp;
mod demo;
mod dotnet;
mod fuzz;
mod generate;
mod harness;
mod lint;
mod lua;
mod mono;
mod package;
mod players;
mod plugin;
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "Linux's suites use the rest"))]
mod process;
#[cfg(target_os = "linux")]
mod sanitize;
mod server;
mod shell;
mod sim;
#[cfg(target_os = "linux")]
mod soak;
mod steamless;
mod surface;
mod test;
mod tools;
mod unity;
mod vectors;
mod wine;

use std::process::ExitCode;

use clap::Parser;

/// Builds, checks and measures Instep.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Play a match of a C example game between separate processes
    Demo(demo::Options),
    /// Run every test
    Test(test::Options),
    /// Check formatting, lints and documentation, with warnings denied
    Lint,
    /// Refresh the C header, the C# imports and Unity's meta files
    Gen,
    /// Write the Unity package, its zip for Assets/ and the C SDK to dist/
    Package(package::Options),
    /// Play simulated matches under faults
    Sim(sim::Options),
    /// Feed made-up bytes to the decoders, or made-up calls to the C ABI
    Fuzz(fuzz::Options),
    /// Run the C harness under a sanitizer
    #[cfg(target_os = "linux")]
    Sanitize(sanitize::Options),
    /// Play one long match under faults, and watch what its processes hold
    #[cfg(target_os = "linux")]
    Soak(soak::Options),
    /// Record this version's header, C# members and flags, for later versions to be held to
    Freeze,
    /// Do the tests' builds for other systems
    #[command(hide = true)]
    Prepare,
    /// Measure Instep beside its baselines
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Demo(options) => demo::run(&options),
        Task::Test(options) => test::run(&options),
        Task::Lint => lint::run(),
        Task::Gen => generate::run(),
        Task::Package(options) => package::run(&options),
        Task::Sim(options) => return sim::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        #[cfg(target_os = "linux")]
        Task::Sanitize(options) => sanitize::run(&options),
        #[cfg(target_os = "linux")]
        Task::Soak(options) => soak::run(&options),
        Task::Freeze => surface::freeze(),
        Task::Prepare => test::prepare(),
        Task::Bench(options) => bench::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
