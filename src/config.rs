//! What a game tells the library about itself, and the defaults that it may change.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Result, check_size, ensure};
use crate::typed;

/// The most members that a lobby can hold, the host and spectators included.
pub const MAX_MEMBERS: u32 = 64;
/// The most seats in a match.
pub const MAX_SEATS: usize = 256;
/// The largest choice that a member can make in the lobby.
pub const MAX_CHOICE_BYTES: usize = 1024;
/// The largest unreliable message of the game's own.
pub const MAX_UNRELIABLE_BYTES: usize = 1024;

/// The largest input, and the most that one seat's inputs add up to in one frame.
pub const MAX_INPUT_BYTES: usize = 1024;
/// The most inputs of one seat in one frame.
pub const MAX_FRAME_INPUTS: usize = 32;
/// The game state of a game that is in its menu.
pub const GAME_STATE_MENU: u32 = 0;
/// The game state that the library sets when a match has loaded.
pub const GAME_STATE_PLAYING: u32 = 1;

/// The most that `name_bytes` can be.
pub(crate) const MAX_NAME_BYTES: usize = 256;
/// The longest name or version of a game, and name of a content item.
pub(crate) const MAX_LABEL_BYTES: usize = 255;
const MAX_CONTENT_ITEMS: usize = 1024;

/// One peer's settings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Config {
    /// The game's name. Searches list, and hosts admit, only the same game.
    pub game: String,
    /// The game's version. A host admits only the same one.
    pub game_version: String,
    /// What the other players see.
    pub player_name: String,
    /// Whatever else must be the same on all peers, such as mods and rule files: a name for each,
    /// and its version, hash or bytes. A refusal names what differs.
    pub content: BTreeMap<String, Vec<u8>>,
    /// On a hash mismatch, report it and play on, instead of stopping for a repair.
    pub report_only: bool,
    /// How often a member is repaired before the host gives up. 100 actions in step start the
    /// count over, or in lockstep 100 checkpoints.
    pub repair_attempts: u32,
    /// Keeps a member's second repair from having everyone reload, the host too.
    pub no_reload_all: bool,
    /// Whether the host adds entropy to each action once it has accepted it, so that no member can
    /// work out a roll before acting.
    pub salted_rolls: bool,
    /// The most frames or ticks that one update hands out, so that a game that is behind still
    /// draws. A game that updates too seldom for this to reach the match's rate cannot keep up.
    pub frames_per_update: u32,
    /// How long things may take.
    pub timeouts: Timeouts,
    /// How large things may be.
    pub limits: Limits,
}

/// How long things may take.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Timeouts {
    /// Between heartbeats.
    pub heartbeat: Duration,
    /// Silence until a member's state is Timeout, or until a member has lost its host.
    pub silence: Duration,
    /// Silence until its link is closed.
    pub link: Duration,
    /// Joining a lobby, all attempts together.
    pub connect: Duration,
    /// How often an unreachable host is tried in all.
    pub connect_attempts: u32,
    /// A load without progress, or a game that makes no call, until its state is Timeout.
    pub stall: Duration,
    /// A member's state of Timeout, Disconnected or Error, until its seats pass to the AI.
    pub takeover: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            heartbeat: Duration::from_secs(1),
            silence: Duration::from_secs(5),
            link: Duration::from_secs(30),
            connect: Duration::from_secs(30),
            connect_attempts: 4,
            stall: Duration::from_secs(120),
            takeover: Duration::from_secs(10),
        }
    }
}

/// How large things may be. A host admits only those who have the same limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// An action, a reliable message of the game's own, or the lobby's settings.
    pub payload_bytes: usize,
    /// A chat line or a debug string.
    pub chat_bytes: usize,
    /// A player's or a room's name.
    pub name_bytes: usize,
    /// All records together.
    pub store_bytes: usize,
    /// How many records there are.
    pub store_records: usize,
    /// What a host keeps in order to rebuild earlier checkpoints.
    pub retained_bytes: usize,
    /// The log in memory.
    pub log_bytes: usize,
    /// A member's chat and messages. Each counts 2 KiB more than its size, and a line of text
    /// 64 KiB more.
    pub send_bytes_per_second: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            payload_bytes: 256 << 10,
            chat_bytes: 2 << 10,
            name_bytes: 128,
            store_bytes: 256 << 20,
            store_records: 2_000_000,
            retained_bytes: 128 << 20,
            log_bytes: 64 << 20,
            send_bytes_per_second: 512 << 10,
        }
    }
}

impl Limits {
    /// Each limit's name, its value, and the values that it may have.
    pub(crate) fn table(&self) -> [(&'static str, usize, RangeInclusive<usize>); 8] {
        const LARGEST: usize = i32::MAX as usize;
        let payload = self.payload_bytes;
        [
            // A payload and a full lobby or roster must fit one message together.
            ("payload_bytes", payload, 1..=350_000),
            ("chat_bytes", self.chat_bytes, 1..=64 << 10),
            ("name_bytes", self.name_bytes, 1..=MAX_NAME_BYTES),
            ("store_bytes", self.store_bytes, 1..=LARGEST),
            ("store_records", self.store_records, 1..=LARGEST / 8),
            ("retained_bytes", self.retained_bytes, 0..=LARGEST),
            ("log_bytes", self.log_bytes, payload.saturating_mul(4).max(64 << 10)..=LARGEST),
            ("send_bytes_per_second", self.send_bytes_per_second, 128 << 10..=256 << 20),
        ]
    }

    /// A name as it is shown: without the spaces around it, and on one line.
    pub(crate) fn check_name<'a>(&self, what: &str, name: &'a str) -> Result<&'a str> {
        check_line(what, name, self.name_bytes)
    }
}

impl Config {
    /// The defaults, for one player of one version of a game.
    pub fn new(game: &str, game_version: &str, player_name: &str) -> Self {
        Self {
            game: game.into(),
            game_version: game_version.into(),
            player_name: player_name.into(),
            content: BTreeMap::new(),
            report_only: false,
            repair_attempts: 3,
            no_reload_all: false,
            salted_rolls: false,
            frames_per_update: 16,
            timeouts: Timeouts::default(),
            limits: Limits::default(),
        }
    }

    pub(crate) fn content_hashes(&self) -> BTreeMap<String, blake3::Hash> {
        self.content.iter().map(|(name, value)| (name.clone(), blake3::hash(value))).collect()
    }

    /// Refuses what cannot work, and trims the names.
    pub(crate) fn checked(mut self) -> Result<Self> {
        for (name, value, range) in self.limits.table() {
            let (least, most) = range.into_inner();
            ensure!(
                (least..=most).contains(&value),
                BadArgument,
                "{name} is {value}, and must be from {least} to {most}"
            );
        }
        ensure!(self.frames_per_update > 0, BadArgument, "frames_per_update is 0");
        let Timeouts { heartbeat, silence, link, .. } = self.timeouts;
        ensure!(
            Duration::from_millis(10) <= heartbeat && heartbeat < silence && silence <= link,
            BadArgument,
            "the heartbeat ({heartbeat:?}) must be at least 10 ms and shorter than the silence \
             timeout ({silence:?}), which must not exceed the link timeout ({link:?})"
        );

        ensure!(
            (Duration::from_millis(100)..=Duration::from_secs(86_400)).contains(&link),
            BadArgument,
            "the link timeout is {link:?}, and must be from 100 ms to a day"
        );

        self.game = check_line("the game's name", &self.game, MAX_LABEL_BYTES)?.into();
        ensure!(!self.game.is_empty(), BadArgument, "the game's name is empty");
        self.game_version =
            check_line("the game's version", &self.game_version, MAX_LABEL_BYTES)?.into();
        self.player_name = self.limits.check_name("the player's name", &self.player_name)?.into();

        let items = self.content.len();
        ensure!(
            items <= MAX_CONTENT_ITEMS,
            LimitExceeded,
            "there are {items} content items, and the limit is {MAX_CONTENT_ITEMS}"
        );
        for name in self.content.keys() {
            check_size("a content item's name", name.len(), MAX_LABEL_BYTES)?;
        }
        Ok(self)
    }
}

pub(crate) fn check_seat_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_SEATS, LimitExceeded, "{count} seats are past the limit of {MAX_SEATS}");
    Ok(())
}

fn check_line<'a>(what: &str, text: &'a str, limit_bytes: usize) -> Result<&'a str> {
    let text = typed::trim(text);
    check_size(what, text.len(), limit_bytes)?;
    ensure!(
        !text.contains(char::is_control),
        BadArgument,
        "{what} {text:?} has a control character"
    );
    Ok(text)
}
