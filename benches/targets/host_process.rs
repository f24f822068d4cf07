//! A benchmark's host, in a second process of this program.

use std::io::{self, BufRead, BufReader};
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::{env, thread};

/// Followed by a benchmark's name, makes this program that benchmark's host.
pub const FLAG: &str = "--host-of";

/// The process ends when this is dropped, or when our own process dies.
pub struct HostProcess {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl HostProcess {
    pub fn spawn(benchmark: &str) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([FLAG, benchmark]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("the host's process should start");
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The next line that the host prints.
    pub fn read_line(&mut self) -> String {
        let line = (&mut self.output).lines().next();
        line.expect("the host's process ended early").unwrap()
    }
}

impl Drop for HostProcess {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// In the host's process: exits when standard input closes, as it does however the parent dies.
pub fn end_with_parent() {
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(1);
    });
}
