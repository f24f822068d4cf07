//! The players' processes: starting them, hearing them, and ending them.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result};

/// The game seats players in this order of their banners.
const BANNERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@&";
/// Players note each step and each piece of a transfer, so this long without either is a hang.
pub const PATIENCE: Duration = Duration::from_secs(60);
const QUEUED_LINES: usize = 1024;

/// A player's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Player(u8);

impl Player {
    pub const HOST: Self = Self(1);
    /// The member that faults strike.
    pub const VICTIM: Self = Self(2);

    pub fn all(count: u8) -> impl Iterator<Item = Self> {
        (1..=count).map(Self)
    }

    /// From 0.
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    /// Fixes the player's seat, so that the order of joining does not change the match.
    pub fn banner(self) -> &'static str {
        &BANNERS[self.index()..][..1]
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "player-{}", self.0)
    }
}

pub enum Heard {
    /// A line of the player's stderr.
    Line(String),
    /// It comes after the player's last line.
    Exit(ExitStatus),
}

/// Whether a process died of [`Players::kill`], and not of its own accord.
pub fn was_killed(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status) == Some(9);
    #[cfg(not(unix))]
    return !status.success();
}

/// The processes that are running. Dropping this kills them.
pub struct Players {
    children: BTreeMap<Player, Child>,
    /// `None` stands for the end of a player's lines.
    lines: Receiver<(Player, Option<String>)>,
    sender: SyncSender<(Player, Option<String>)>,
}

impl Players {
    pub fn new() -> Self {
        let (sender, lines) = mpsc::sync_channel(QUEUED_LINES);
        Self { children: BTreeMap::new(), lines, sender }
    }

    pub fn start(&mut self, player: Player, mut command: Command) -> Result<()> {
        let child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {player}"))?;
        let stderr = BufReader::new(child.stderr.take().expect("stderr is piped"));
        self.children.insert(player, child);

        let sender = self.sender.clone();
        thread::spawn(move || {
            let lines = stderr.split(b'\n').map_while(Result::ok);
            let lines = lines.map(|line| Some(String::from_utf8_lossy(&line).trim_end().into()));
            lines.chain([None]).try_for_each(|line| sender.send((player, line)))
        });
        Ok(())
    }

    /// Gives a player a line of input.
    pub fn tell(&mut self, player: Player, line: &str) -> Result<()> {
        let stdin = self.children.get_mut(&player).and_then(|child| child.stdin.as_mut());
        let stdin = stdin.with_context(|| format!("{player} has ended"))?;
        writeln!(stdin, "{line}").with_context(|| format!("cannot write to {player}"))
    }

    /// Ends every player's input.
    pub fn hang_up(&mut self) {
        self.children.values_mut().for_each(|child| child.stdin = None);
    }

    /// Ends a process with no chance to say goodbye: on Unix, by SIGKILL. Its exit is heard next.
    pub fn kill(&mut self, player: Player) -> Result<()> {
        let child = self.children.get_mut(&player).expect("a player is heard only until it ends");
        child.kill().with_context(|| format!("cannot kill {player}"))
    }

    pub fn process_id(&self, player: Player) -> Option<u32> {
        self.children.get(&player).map(Child::id)
    }

    pub fn is_running(&self, player: Player) -> bool {
        self.children.contains_key(&player)
    }

    pub fn any_running(&self) -> bool {
        !self.children.is_empty()
    }

    /// What any player does next, or `None` if all are quiet for so long.
    pub fn listen(&mut self, patience: Duration) -> Result<Option<(Player, Heard)>> {
        let Ok((player, line)) = self.lines.recv_timeout(patience) else { return Ok(None) };
        let heard = match line {
            Some(line) => Heard::Line(line),
            None => Heard::Exit(self.children.remove(&player).expect("it ends once").wait()?),
        };
        Ok(Some((player, heard)))
    }
}

impl Drop for Players {
    fn drop(&mut self) {
        for child in self.children.values_mut() {
            // It may have ended by itself.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
