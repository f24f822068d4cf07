//! The `instep` command.

mod inspect;
mod save;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Reads the files that Instep writes.
#[derive(Parser)]
#[command(name = "instep", version)]
enum Command {
    /// Checks a save or a desync report, and shows what it holds
    ///
    /// Exits with 0 for a whole file, and with 1 and the cause for any other.
    Inspect(inspect::Options),
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = match Command::parse() {
        Command::Inspect(options) => inspect::run(&options, &mut out),
    };
    match result.and_then(|()| Ok(out.flush()?)) {
        Err(error) if !is_closed_pipe(&error) => {
            // If this is closed too, the exit code is all that we can say.
            let _ = writeln!(io::stderr(), "instep: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whoever reads our output has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
