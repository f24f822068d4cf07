//! Three nodes of `instep serve` on loopback, and the Valkey or Redis that they share.

use std::cell::RefCell;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::players::Player;
use crate::process::Process;
use crate::server::Server;

const NODES: usize = 3;

/// Dropping it kills them all.
pub struct Cluster {
    /// Those that live. The host enters at the first, which therefore has the lobby.
    nodes: RefCell<Vec<Server>>,
    _directory: Process,
    /// Holds the nodes' key, and the directory's socket.
    _folder: TempDir,
}

impl Cluster {
    pub fn start(profile: &str) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a folder for the cluster")?;
        let socket = folder.path().join("directory");
        let start = |program| {
            let mut command = Command::new(program);
            command.args(["--port", "0", "--save", "", "--unixsocket"]).arg(&socket);
            Process::start("the directory", command.current_dir(&folder))
        };
        let mut directory = start("valkey-server").or_else(|_| start("redis-server")).context(
            "a cluster needs Valkey or Redis; install one, as with `sudo apt-get install redis-server`",
        )?;
        let mut lines = std::iter::from_fn(|| directory.next_line().ok()?);
        let is_ready =
            lines.any(|line| line.to_lowercase().contains("ready to accept connections"));
        ensure!(is_ready, "the directory did not start");

        let url = format!("redis+unix://{}", socket.display());
        let nodes = (0..NODES).map(|_| Server::node(profile, &url, folder.path()));
        let nodes = nodes.collect::<Result<Vec<_>>>()?;
        nodes.iter().try_for_each(|node| node.await_nodes(NODES))?;
        Ok(Self { nodes: nodes.into(), _directory: directory, _folder: folder })
    }

    /// Players enter at each node in turn.
    pub fn introduce(&self, player: Player, game: &mut Command) {
        let nodes = self.nodes.borrow();
        game.args(nodes[player.index() % nodes.len()].flags());
    }

    /// Kills the node that has the lobby, and gives its address.
    pub fn kill_node(&self) -> String {
        self.nodes.borrow_mut().remove(0).address
    }
}
