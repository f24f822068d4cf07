//! A real `instep serve` on loopback, for the demo and the suites.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::plugin;
use crate::process::Process;

/// Dropping it kills it.
pub struct Server {
    pub address: String,
    pub fingerprint: String,
    _process: Process,
    /// Holds its key.
    _folder: TempDir,
}

/// Builds the `instep` command with a cargo profile.
pub fn build(profile: &str) -> Result<PathBuf> {
    let messages = plugin::parse_messages(&plugin::build("instep-cli", "--bin instep", profile)?)?;
    let built = messages.iter().rev().find_map(|it| it["executable"].as_str());
    built.map(Into::into).context("cargo did not report building the command")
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

    fn run(serve: &mut Command) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a folder for the server's key")?;
        let mut process =
            Process::start("the server", serve.arg("--key").arg(folder.path().join("key")))?;
        let mut read = |topic: &str| {
            let line = process.next_line()?.unwrap_or_default();
            line.strip_prefix(topic).map(String::from).context("the server did not start")
        };
        let (fingerprint, address) = (read("fingerprint: ")?, read("address: ")?);
        Ok(Self { address, fingerprint, _process: process, _folder: folder })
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
    serve.args(["serve", "--listen", "127.0.0.1:0", "--log", "warn"]);
    Ok(serve)
}
