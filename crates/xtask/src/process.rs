//! A process that we talk to in lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// Each of its own waits has a limit, so ours need none. Dropping this kills it.
pub struct Process {
    pub name: &'static str,
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(name: &'static str, command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
        let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        Ok(Self { name, child, output })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn tell(&mut self, line: &str) -> Result<()> {
        Ok(writeln!(self.child.stdin.as_ref().expect("stdin is piped"), "{line}")?)
    }

    /// Its next line, or `None` after the last.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        let has_line = self.output.read_until(b'\n', &mut bytes)? > 0;
        Ok(has_line.then(|| String::from_utf8_lossy(&bytes).trim_end().to_owned()))
    }

    /// Fails unless this is its next line.
    pub fn expect(&mut self, wanted: &str) -> Result<()> {
        let line = self.next_line()?.unwrap_or_default();
        ensure!(line == wanted, "expected {wanted:?}, and {} said {line:?}", self.name);
        Ok(())
    }

    /// Shows its lines up to one that starts so, and returns that.
    pub fn wait_for(&mut self, start: &str) -> Result<String> {
        while let Some(line) = self.show_line()? {
            if line.starts_with(start) {
                return Ok(line);
            }
        }
        bail!("{} stopped before saying {start:?}", self.name)
    }

    /// Shows the rest of its lines, and fails unless it succeeds.
    pub fn finish(mut self) -> Result<()> {
        while self.show_line()?.is_some() {}
        let status = self.child.wait()?;
        ensure!(status.success(), "{} ended with {status}", self.name);
        Ok(())
    }

    fn show_line(&mut self) -> Result<Option<String>> {
        Ok(self.next_line()?.inspect(|line| println!("{}: {line}", self.name)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
