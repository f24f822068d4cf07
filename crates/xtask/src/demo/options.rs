//! The demo's flags, and whom each fault strikes.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum, value_parser};

use crate::players::Player;

/// Four moves, and the turn's start and end.
const ACTIONS_PER_TURN: u32 = 6;

#[derive(Parser)]
pub struct Options {
    /// How many processes play, the host included: 1 to 64
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u8).range(1..=64), allow_negative_numbers = true)]
    pub players: u8,
    /// How many actions the match has, or in real time how many frames
    #[arg(long, value_name = "N", default_value_t = 120, allow_negative_numbers = true)]
    pub actions: u32,
    /// The seed of the map and the dice
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    pub seed: u64,
    /// A file that the host adds to the opening state, and that each action or frame edits
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Where each player writes its final state, as player-K.state, and one of them match.replay
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// What carries the match
    #[arg(long, ignore_case = true, default_value = "direct")]
    pub platform: Platform,
    /// How the match is played
    #[arg(long, ignore_case = true, default_value = "turn")]
    pub mode: Mode,
    /// Give the host no seat, as on a dedicated server. It is still one of --players
    #[arg(long)]
    pub dedicated: bool,
    /// What goes wrong on purpose [default: desync, or in state sync none]
    #[arg(long, ignore_case = true)]
    pub fault: Option<Fault>,
    /// The cargo profile of the library and the server
    #[arg(long, default_value = "release", hide = true)]
    pub profile: String,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Platform {
    /// QUIC on loopback
    Direct,
    /// An imitation of Steam, at Steam's default limits. Linux only
    SteamStandin,
    /// An `instep serve` on loopback, which the demo starts
    Server,
    /// Three of those over a Valkey or Redis, all of which the demo starts
    Cluster,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// Outposts, in turns
    Turn,
    /// The arena, where every player runs every frame
    Lockstep,
    /// The arena, where only the host does. There is no replay
    StateSync,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Fault {
    /// Nothing
    None,
    /// One member corrupts its memory, and must be caught and repaired
    Desync,
    /// A member's game thread blocks, and then the host's; nobody may time out
    Stall,
    /// A member is killed. It is restarted once the AI has its seat, and must get that back
    CrashMember,
    /// The host is killed for good, and the others must finish under a new one
    CrashHost,
    /// The cluster's node that has the lobby is killed, and the players must meet on another
    CrashNode,
}

impl Default for Options {
    fn default() -> Self {
        Self::parse_from(["demo"])
    }
}

impl Options {
    /// The fault to plant. One that was asked for is never left out.
    pub(super) fn fault(&self) -> Result<Fault> {
        ensure!(
            self.seats() > 0,
            "with --dedicated and --players 1 nobody has a seat; use --players 2 or more"
        );
        let is_state_sync = self.mode == Mode::StateSync;
        match (self.fault, self.players) {
            (Some(Fault::Desync), _) if is_state_sync => bail!(
                "a desync cannot be planted with --mode state-sync, because only the host runs the \
                 rules; use --mode lockstep, or another --fault"
            ),
            (Some(Fault::CrashHost), _) if is_state_sync => bail!(
                "--mode state-sync has no log for a new host to go on from, so --fault crash-host \
                 would end the match; use --mode lockstep, or another --fault"
            ),
            (Some(Fault::CrashNode), _) if !matches!(self.platform, Platform::Cluster) => {
                bail!("--fault crash-node needs another node to go on at; use --platform cluster")
            }
            (Some(Fault::CrashNode), 1) => bail!(
                "a lone host would finish without any node, so --fault crash-node would show \
                 nothing; use --players 2 or more, or another --fault"
            ),
            (Some(Fault::Desync), 1) => bail!(
                "a desync cannot be planted with --players 1, because a lone host has nobody to \
                 differ from; use --players 2 or more, or another --fault"
            ),
            (Some(fault @ (Fault::CrashMember | Fault::CrashHost)), 1) => bail!(
                "--fault {fault} needs one player to kill and one to survive, and --players is 1; \
                 use --players 2 or more, or another --fault"
            ),
            (Some(fault), players) => {
                let most = fault.most_players(self.platform);
                ensure!(
                    players <= most,
                    "--fault {fault} on this platform takes at most {most} players, and --players \
                     is {players}: more would starve each other on one machine, and time out; use \
                     fewer, or another --fault"
                );
                Ok(fault)
            }
            (None, players) if players == 1 || is_state_sync => Ok(Fault::None),
            (None, _) => Ok(Fault::Desync),
        }
    }

    /// Who records the match: the member that faults strike, whose replay has to outlast them.
    pub(super) fn recorder(&self) -> Option<Player> {
        let recorder = if self.players == 1 { Player::HOST } else { Player::VICTIM };
        (self.mode != Mode::StateSync).then_some(recorder)
    }

    /// Whose map is shown. In state sync a member's has more to show: smoothing and prediction.
    pub(super) fn viewer(&self, fault: Fault) -> Player {
        let prefers_member = self.dedicated || self.mode == Mode::StateSync;
        let last = Player::all(self.players).last();
        last.filter(|_| prefers_member).unwrap_or(fault.narrator())
    }

    pub(super) fn seats(&self) -> u8 {
        self.players - u8::from(self.dedicated)
    }

    /// The step at which the host waits for a killed member. A match of turns stops by itself, when
    /// it is that member's.
    pub(super) fn hold_at(&self) -> u32 {
        if self.mode == Mode::Turn { self.actions } else { self.actions / 2 }
    }

    fn crash_at(&self) -> u32 {
        match self.mode {
            // A hang waits for a request, which may be a round away.
            Mode::Turn => {
                (self.actions / 2).saturating_sub(ACTIONS_PER_TURN * u32::from(self.players))
            }
            Mode::Lockstep | Mode::StateSync => self.actions / 3,
        }
    }
}

impl Mode {
    /// The program that plays it, and its folder among the examples.
    pub(super) fn game(self) -> &'static str {
        if self == Self::Turn { "outposts" } else { "arena" }
    }

    /// What `--actions` counts.
    pub(super) fn step(self) -> &'static str {
        if self == Self::Turn { "action" } else { "frame" }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl Fault {
    /// The game's flag that plants this fault in `player`, and the action at which it strikes. In
    /// a match of no actions it strikes at the last entry.
    pub(super) fn planted_in(
        self,
        player: Player,
        options: &Options,
    ) -> Option<(&'static str, u32)> {
        let actions = options.actions;
        match (self, player) {
            (Self::Desync, Player::VICTIM) => Some(("--corrupt-at", actions / 2)),
            (Self::Stall, Player::VICTIM) => Some(("--stall-at", actions / 3)),
            (Self::Stall, Player::HOST) => Some(("--stall-at", actions - actions / 3)),
            (Self::CrashNode, Player::HOST) => Some(("--wait-at", actions / 3)),
            _ if self.kills(player) => Some(("--hang-at", options.crash_at())),
            _ => None,
        }
    }

    /// In an election everyone links to everyone, and one process serves all the stand-in's links.
    fn most_players(self, platform: Platform) -> u8 {
        match (self, platform) {
            (Self::CrashHost | Self::CrashMember, Platform::SteamStandin) => 16,
            (Self::CrashHost | Self::CrashNode, _) => 32,
            _ => u8::MAX,
        }
    }

    pub(super) fn kills(self, player: Player) -> bool {
        matches!(
            (self, player),
            (Self::CrashMember, Player::VICTIM) | (Self::CrashHost, Player::HOST)
        )
    }

    /// Those of `count` players who are to finish.
    pub(super) fn survivors(self, count: u8) -> impl Iterator<Item = Player> {
        Player::all(count).skip(usize::from(self == Self::CrashHost))
    }

    /// The player whose news is shown. It is there from the start to the end.
    pub(super) fn narrator(self) -> Player {
        if self == Self::CrashHost { Player::VICTIM } else { Player::HOST }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(flags: &str) -> Result<Fault> {
        Options::try_parse_from(["demo"].into_iter().chain(flags.split_whitespace()))?.fault()
    }

    #[test]
    fn a_desync_is_the_default_wherever_it_can_be_planted() {
        assert_eq!(fault("").unwrap(), Fault::Desync);
        assert_eq!(fault("--mode lockstep --dedicated").unwrap(), Fault::Desync);
        assert_eq!(fault("--mode state-sync").unwrap(), Fault::None);
        assert_eq!(fault("--players 1").unwrap(), Fault::None);
        assert_eq!(fault("--fault STALL --mode Turn --platform DIRECT").unwrap(), Fault::Stall);
    }

    #[test]
    fn a_refusal_names_the_cause() {
        for (flags, cause) in [
            ("--players 0", "1..=64"),
            ("--players 65", "1..=64"),
            ("--players 1000", "1..=64"),
            ("--actions -1", "'-1' for '--actions"),
            ("--fault fire", "none, desync, stall, crash-member, crash-host, crash-node"),
            ("--fault crash-node --platform server", "use --platform cluster"),
            ("--fault crash-node --platform cluster --players 1", "would show nothing"),
            ("--players 1 --fault crash-host", "one to survive"),
            ("--players 1 --fault crash-member", "one to survive"),
            ("--players 33 --fault crash-host", "at most 32"),
            ("--players 17 --fault crash-member --platform steam-standin", "at most 16"),
            ("--platform steam", "direct, steam-standin, server, cluster"),
            ("--mode rollback", "turn, lockstep, state-sync"),
            ("--mode state-sync --fault desync", "only the host runs the rules"),
            ("--mode state-sync --fault crash-host", "no log for a new host"),
            ("--dedicated --players 1", "nobody has a seat"),
            ("--players 1 --fault desync", "nobody to differ from"),
        ] {
            let error = fault(flags).unwrap_err().to_string();
            assert!(error.contains(cause), "{flags}: {error}");
        }
    }
}
