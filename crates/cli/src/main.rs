//! The `instep` command.

mod diff;
mod fields;
mod inspect;
mod replay;
mod save;
mod walk;
mod words;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use instep::{AnyFile, Limits};

/// Reads the files that Instep writes, and runs its server.
#[derive(Parser)]
#[command(name = "instep", version)]
enum Command {
    /// Checks a save, a replay or a desync report, and shows what it holds
    ///
    /// Exits with 0 for a whole file, and with 1 and the cause for any other.
    Inspect(inspect::Options),
    /// Shows where two replays, two saves, or a save and a replay first differ
    ///
    /// Exits with 0 if they are the same, 1 if they differ, and 2 if one is not whole.
    Diff(diff::Options),
    /// Runs the server: lobbies, room codes, relay, matchmaking and verification
    ///
    /// It needs no configuration. Until --listen says otherwise, only this machine can connect.
    Serve(Box<instep_server::Options>),
}

/// How large a state may be.
#[derive(Args)]
struct Opener {
    /// Refuse a file whose records are larger than this together
    #[arg(long, value_name = "N", default_value_t = Limits::default().store_bytes)]
    store_bytes: usize,
    /// Refuse a file that has more records than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().store_records)]
    store_records: usize,
}

impl Opener {
    fn open(&self, path: &Path) -> Result<AnyFile> {
        let mut limits = Limits::default();
        (limits.store_bytes, limits.store_records) = (self.store_bytes, self.store_records);
        Ok(AnyFile::open_file(path, &limits)?)
    }
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(Stdout(io::stdout().lock()));
    let (result, trouble) = match Command::parse() {
        Command::Inspect(options) => (inspect::run(&options, &mut out).map(|()| 0), 1),
        Command::Diff(options) => (diff::run(&options, &mut out).map(u8::from), 2),
        Command::Serve(options) => (instep_server::serve(*options).map(|()| 0), 1),
    };
    let flushed = out.flush();
    ExitCode::from(result.and_then(|code| Ok(flushed.map(|()| code)?)).unwrap_or_else(|error| {
        // If this is closed too, the exit code is all that we can say.
        let _ = writeln!(io::stderr(), "instep: {error:#}");
        trouble
    }))
}

/// Takes it calmly when its reader has seen enough, as `head` does. The exit code still counts.
struct Stdout(io::StdoutLock<'static>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(otherwise),
        result => result,
    }
}
