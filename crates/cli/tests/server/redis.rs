//! A running Valkey or Redis.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use instep_server::{Directory, RedisDirectory};

pub const PASSWORD: &str = "hunter2";

/// It keeps nothing on disk. Dropping it kills it.
pub struct Redis {
    child: Child,
    pub port: u16,
}

impl Redis {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(settings: &[&str]) -> Self {
        let free_port = || TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        (0..5)
            .find_map(|_| Self::start_at(free_port(), settings))
            .expect("the directory did not start")
    }

    /// `None` if the port is taken.
    pub fn start_at(port: u16, settings: &[&str]) -> Option<Self> {
        let flags = ["--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD, "--port"];
        let start = |program| {
            Command::new(program)
                .args(flags)
                .arg(port.to_string())
                .args(settings)
                .stdout(Stdio::piped())
                .spawn()
        };
        let child = start("valkey-server").or_else(|_| start("redis-server"));
        let mut redis = Self { child: child.expect("install valkey-server or redis-server"), port };
        let mut lines = BufReader::new(redis.child.stdout.as_mut().unwrap()).lines();
        lines.any(|line| line.unwrap().contains("Ready to accept connections")).then_some(redis)
    }

    pub fn url(&self) -> String {
        format!("redis://:{PASSWORD}@127.0.0.1:{}", self.port)
    }

    /// How many lobbies the nodes have claimed.
    pub fn rooms(&self) -> usize {
        RedisDirectory::new(&self.url()).unwrap().scan("room:", 1 << 20).unwrap().len()
    }

    /// Runs a command, whose words are set apart by spaces.
    pub fn tell(&self, command: impl AsRef<[u8]>) {
        let mut connection = ::redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        let words = Vec::from_iter(command.as_ref().split(|&byte| byte == b' '));
        ::redis::Cmd::new().arg(words).exec(&mut connection).unwrap();
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
