//! Each player's command line.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::files;
use super::options::{Fault, Mode, Options};
use super::venue::Venue;
use crate::players::Player;

/// On a terminal, the bots spread this much thinking over the match, so that it can be watched.
const WATCHING_MS: u32 = 3000;

pub struct Cast<'a> {
    game: &'a Path,
    options: &'a Options,
    fault: Fault,
    venue: &'a Venue,
    identities: TempDir,
}

impl<'a> Cast<'a> {
    pub fn new(
        game: &'a Path,
        options: &'a Options,
        fault: Fault,
        venue: &'a Venue,
    ) -> Result<Self> {
        let identities = TempDir::new().context("cannot make a folder for the players' keys")?;
        Ok(Self { game, options, fault, venue, identities })
    }

    pub fn host(&self) -> Command {
        let Options { actions, seed, state, dedicated, .. } = self.options;
        let mut host = self.planting(Player::HOST, self.command(Player::HOST));
        host.arg("host").args(["--players", &self.options.seats().to_string()]);
        host.args(dedicated.then_some("--dedicated"));
        host.args(["--actions", &actions.to_string(), "--seed", &seed.to_string()]);
        if self.fault == Fault::CrashMember {
            host.args(["--await-return", &self.options.hold_at().to_string()]);
        }
        if let Some(state) = state {
            host.arg("--state").arg(state);
        }
        host
    }

    pub fn member(&self, player: Player, invite: &str) -> Command {
        self.planting(player, self.joining(player, invite))
    }

    /// A member that was killed.
    pub fn returning(&self, player: Player, invite: &str) -> Command {
        let mut member = self.joining(player, invite);
        if let Some(replay) = self.replay_of(player) {
            member.arg("--continue").arg(replay);
        }
        member
    }

    /// The file that this player records, if it does.
    pub fn replay_of(&self, player: Player) -> Option<PathBuf> {
        let folder =
            self.options.out.as_deref().filter(|_| Some(player) == self.options.recorder());
        folder.map(files::replay_in)
    }

    fn joining(&self, player: Player, invite: &str) -> Command {
        let mut member = self.command(player);
        member.args(["join", invite]);
        member
    }

    fn planting(&self, player: Player, mut command: Command) -> Command {
        if let Some((flag, action)) = self.fault.planted_in(player, self.options) {
            command.args([flag, &action.to_string()]);
        }
        command
    }

    /// The game, with the flags that the host and the members have alike.
    fn command(&self, player: Player) -> Command {
        let Options { actions, state, out, mode, .. } = self.options;
        let is_watched = io::stdout().is_terminal() && state.is_none();
        let think_ms = if is_watched { (WATCHING_MS / actions.max(&1)).min(200) } else { 0 };
        let mut command = Command::new(self.game);
        command.args(["--verbose", "--banner", player.banner()]);
        match mode {
            Mode::Turn => command.args(["--think", &think_ms.to_string()]),
            Mode::Lockstep | Mode::StateSync => command.args(["--mode", &mode.to_string()]),
        };
        if player != self.options.viewer(self.fault) {
            command.arg("--no-map").stdout(Stdio::null());
        }
        if let Some(folder) = out {
            command.arg("--out").arg(files::state_of(player, folder));
            command.arg("--report").arg(files::report_of(player, folder));
        }
        if let Some(replay) = self.replay_of(player) {
            command.arg("--record").arg(replay);
        }
        self.venue.introduce(player, self.identities.path(), &mut command);
        command
    }
}
