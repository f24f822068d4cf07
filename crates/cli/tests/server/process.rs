//! A running `instep serve`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use instep::ServerConfig;
use tempfile::TempDir;

/// Dropping it kills it.
pub struct Server {
    child: Child,
    /// Where it runs, and so keeps its key.
    pub folder: Arc<TempDir>,
    /// What it announced, by topic.
    pub said: BTreeMap<String, String>,
}

/// On a port that the system picks.
pub fn serve(folder: &Path, flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_instep"));
    command.arg("serve").args(flags).env("INSTEP_LISTEN", "127.0.0.1:0").current_dir(folder);
    command
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap().into(), flags)
    }

    pub fn start_in(folder: Arc<TempDir>, flags: &[&str]) -> Self {
        Self::run(folder.clone(), serve(folder.path(), flags))
    }

    pub fn run(folder: Arc<TempDir>, mut serve: Command) -> Self {
        let log = fs::File::create(folder.path().join("log")).unwrap();
        let mut child = serve.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { child, folder, said: BTreeMap::new() };
        while !server.said.contains_key("address") {
            let line =
                lines.next().unwrap_or_else(|| panic!("it ended: {}", server.log())).unwrap();
            let (topic, value) = line.split_once(": ").unwrap();
            server.said.insert(topic.into(), value.into());
        }
        server
    }

    #[cfg(unix)]
    pub fn terminate(&mut self) -> std::process::ExitStatus {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.child.wait().unwrap()
    }

    pub fn config(&self) -> ServerConfig {
        let mut config = ServerConfig::default();
        config.address = self.said["address"].clone();
        config.fingerprint = self.said.get("fingerprint").cloned().unwrap_or_default();
        config
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// What it has resident, without its code.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub fn memory_kib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kib = status.lines().find_map(|it| it.strip_prefix("RssAnon:")?.strip_suffix("kB"));
        kib.unwrap().trim().parse().unwrap()
    }

    #[cfg(unix)]
    pub fn metric(&self, name: &str) -> u64 {
        let (metrics, start) = (self.get("/metrics"), format!("instep_{name} "));
        metrics.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }

    /// The whole answer, with its status line.
    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut answer) =
            (TcpStream::connect(&self.said["http"]).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
