//! The sample's verifier, as a server runs it: a command, a path and an exit code.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::SEED;
use super::table::{ANN, Table};
use crate::csharp::{Programs, Runtime};
use crate::server::Server;
use crate::shell;

const PROJECT: &str = "Frontier.Verifier";
const OF_ANOTHER_GAME: &str = "tests/formats/fixtures/format-1.replay";

pub struct Verifier<'a> {
    programs: &'a Programs,
    runtime: Runtime,
}

impl<'a> Verifier<'a> {
    pub fn new(programs: &'a Programs, runtime: Runtime) -> Self {
        Self { programs, runtime }
    }

    /// Two players' replays of one match are verified, with the same final state.
    pub fn check_honest(&self, [one, other]: &[PathBuf; 2], chain: &str) -> Result<()> {
        let required = format!("--seed {SEED} --chain {chain}");
        let said =
            [self.expect(one, "", 0, "verified")?, self.expect(other, &required, 0, "verified")?];
        ensure!(said[0] == said[1], "the replays of one match differ: {said:#?}");
        Ok(())
    }

    pub fn check_other_verdicts(&self, honest: &Path) -> Result<()> {
        let (cut, altered) = (honest.with_file_name("cut"), honest.with_file_name("altered"));
        let mut bytes = fs::read(honest)?;
        let middle = bytes.len() / 2;
        fs::write(&cut, &bytes[..middle])?;
        bytes[middle] ^= 1;
        fs::write(&altered, bytes)?;
        let hash = "ab".repeat(32);
        for (replay, options, code, words) in [
            (honest, "--seed 6", 10, "its seed is 5"),
            (honest, &format!("--opening {hash}"), 10, "opening state"),
            (honest, &format!("--chain {hash}"), 10, "chain hash"),
            (&shell::root().join(OF_ANOTHER_GAME), "", 11, "another build"),
            (honest, "--max-steps 20", 12, "20 steps"),
            (&cut, "", 12, "incomplete"),
            (&altered, "", 13, "unreadable"),
            (&honest.with_file_name("missing"), "", 13, "missing"),
            (honest, "--seed five", 2, "--seed takes a number"),
            (honest, "--help", 2, "Usage"),
        ] {
            self.expect(replay, options, code, words)?;
        }
        let server = Server::verifying(&self.programs.command(self.runtime, PROJECT)?)?;
        let remote = server.flags().join(" ");
        self.expect(honest, &remote, 0, "verified")?;
        self.expect(&altered, &remote, 13, "unreadable")?;
        self.check_cheat(&remote)
    }

    /// A host gives itself a point. Its file is whole, and every hash in it is of its own state.
    fn check_cheat(&self, remote: &str) -> Result<()> {
        let mut table = Table::new(self.programs, [self.runtime; 3])?;
        table.start(ANN)?;
        table.gather(ANN, &[])?;
        table.tell(ANN, &format!("start {SEED}"))?;
        table.play_until(2)?;
        table.tell(ANN, "corrupt")?;
        table.play_until(3)?;
        table.quit()?;
        ["", remote].into_iter().try_for_each(|options| {
            self.expect(&table.replay(ANN, SEED), options, 10, "state is not the recorded one")
                .map(drop)
        })
    }

    /// Gives what it printed.
    fn expect(&self, replay: &Path, options: &str, code: i32, words: &str) -> Result<String> {
        let mut command = self.programs.command(self.runtime, PROJECT)?;
        command.args(options.split_whitespace()).arg(replay);
        let output = command.output().context("cannot start the verifier")?;
        let said = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(
            output.status.code() == Some(code) && said.contains(words),
            "wanted {code} and `{words}` for `{options} {}`, and got {}: {said}",
            replay.display(),
            output.status
        );
        Ok(said)
    }
}
