//! A real `instep serve` on loopback, for the demo and the suites.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::plugin;
use crate::process::Process;

/// Dropping it kills it.
pub struct Server {
    pub address: String,
    pub fingerprint: String,
    http: String,
    pub process: Process,
    /// Holds its key, unless it shares one.
    _folder: Option<TempDir>,
}

/// Builds the `instep` command with a cargo profile.
pub fn build(profile: &str) -> Result<PathBuf> {
    plugin::executable(&plugin::build("instep-cli", "--bin instep", profile)?)
}

impl Server {
    pub fn start(profile: &str) -> Result<Self> {
        Self::run(&mut serve(profile)?)
    }

    /// With `verifier`'s program, arguments and environment.
    pub fn verifying(verifier: &Command) -> Result<Self> {
        let mut serve = serve("dev")?;
        serve.args(["--max-submissions", "1000", "--verifier"]).arg(verifier.get_program());
        serve.args(verifier.get_args().flat_map(|it| [OsStr::new("--verifier-arg"), it]));
        Self::run(serve.envs(verifier.get_envs().filter_map(|(name, it)| Some((name, it?)))))
    }

    /// For the tests of a binding. Its verifier reads a replay as an exit code and a sentence.
    pub fn for_tests() -> Result<Self> {
        let script = r#"read code sentence <"$0"; echo "$sentence"; exit "$code""#;
        Self::verifying(Command::new("sh").args(["-c", script]))
    }

    /// One of several that share a directory, and the key in `folder`.
    pub fn node(profile: &str, directory: &str, folder: &Path) -> Result<Self> {
        Self::run_in(serve(profile)?.args(["--directory", directory]), folder)
    }

    fn run(serve: &mut Command) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a folder for the server's key")?;
        let server = Self::run_in(serve, folder.path())?;
        Ok(Self { _folder: Some(folder), ..server })
    }

    fn run_in(serve: &mut Command, folder: &Path) -> Result<Self> {
        let mut process = Process::start("the server", serve.arg("--key").arg(folder.join("key")))?;
        let mut read = |topic: &str| {
            let line = process.next_line()?.unwrap_or_default();
            line.strip_prefix(topic).map(String::from).context("the server did not start")
        };
        let (fingerprint, http, address) =
            (read("fingerprint: ")?, read("http: ")?, read("address: ")?);
        Ok(Self { address, fingerprint, http, process, _folder: None })
    }

    /// Waits until it knows of so many nodes, as it does at its next renewal.
    #[expect(clippy::disallowed_methods, reason = "real processes run on the real clock")]
    pub fn await_nodes(&self, count: usize) -> Result<()> {
        for _ in 0..600 {
            let mut stream = TcpStream::connect(&self.http)?;
            stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
            if io::read_to_string(stream)?.contains(&format!("\ninstep_nodes {count}\n")) {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        bail!("the node at {} never learnt of the others", self.address)
    }

    /// Tells a test's program where it is.
    pub fn introduce<'a>(&self, test: &'a mut Command) -> &'a mut Command {
        test.env("SERVER_ADDRESS", &self.address).env("SERVER_FINGERPRINT", &self.fingerprint)
    }

    /// The flags by which the example games and the sample's verifier reach it.
    pub fn flags(&self) -> [&str; 4] {
        ["--server", &self.address, "--fingerprint", &self.fingerprint]
    }
}

fn serve(profile: &str) -> Result<Command> {
    let mut serve = Command::new(build(profile)?);
    serve.args(["serve", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log", "warn"]);
    Ok(serve)
}
