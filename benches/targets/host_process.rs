//! A benchmark's host, in a second process of this program.

use std::io::{self, BufRead, BufReader};
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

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

    fn read_proc(&self, file: &str) -> String {
        let path = format!("/proc/{}/{file}", self.child.id());
        fs::read_to_string(path).expect("this benchmark needs Linux's /proc")
    }

    /// `VmRSS:` is what is resident, `RssAnon:` that without the code, and `VmHWM:` the most that has been.
    pub fn memory_bytes(&self, field: &str) -> usize {
        let status = self.read_proc("status");
        let kib = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        kib.expect("the status has that field").trim().parse::<usize>().unwrap() << 10
    }

    /// How long its first thread has run.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(
            self.read_proc("schedstat").split(' ').next().unwrap().parse().unwrap(),
        )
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
