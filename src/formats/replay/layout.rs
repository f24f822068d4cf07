//! What a replay's blocks hold, and how they are appended.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::action_log::{Body, Entry, Ledger, Pacing, Roster, Tempo, Turn};
use crate::config::{Config, MAX_LABEL_BYTES, check_seat_count};
use crate::error::{Result, check_size, ensure};
use crate::formats::envelope::{Bookmark, Kind, Writer};
use crate::formats::{check_game, records};
use crate::ids::{MemberId, Seat};
use crate::store::Records;

/// The first block of format 1.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    pub game: String,
    pub game_version: String,
    pub content: BTreeMap<String, Hash>,
    pub seed: u64,
    pub seats: BTreeMap<Seat, Option<MemberId>>,
    pub recorded_by: MemberId,
    pub settings: Bytes,
}

impl Head {
    /// Refuses what no config can have had, so that a message that quotes it stays short.
    pub(super) fn check_sizes(&self) -> Result<()> {
        let mut labels = [&self.game, &self.game_version].into_iter().chain(self.content.keys());
        labels
            .try_for_each(|label| check_size("a name in its head", label.len(), MAX_LABEL_BYTES))?;
        check_seat_count(self.seats.len())
    }

    pub fn check_game(&self, game: &str) -> Result<()> {
        check_game(Kind::Replay, &self.game, game)
    }

    /// Refuses a build whose rules may not be those that made the replay.
    pub fn check_build(&self, config: &Config) -> Result<()> {
        self.check_game(&config.game)?;
        let (theirs, ours) = (&self.game_version, &config.game_version);
        ensure!(
            theirs == ours,
            FileOfOtherBuild,
            "the replay is from version {theirs:?} of the game, and this is {ours:?}"
        );
        let (theirs, ours) = (&self.content, config.content_hashes());
        for name in theirs.keys().chain(ours.keys()) {
            let how = match (theirs.get(name), ours.get(name)) {
                (_, None) => "this build lacks",
                (None, _) => "the replay was made without",
                _ => "this build has another",
            };
            ensure!(
                theirs.get(name) == ours.get(name),
                FileOfOtherBuild,
                "the replay is from other content: {how} {name:?}"
            );
        }
        Ok(())
    }
}

/// Each block after the first, apart from a keyframe's records.
#[derive(Serialize, Deserialize)]
pub(super) enum Block {
    Entry { entry: Entry, state: Option<Hash>, delay_ms: u32 },
    Keyframe(Standing),
    Name(MemberId, String),
}

/// The library's own state at a keyframe: a ledger, without the receipts that only a host needs.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Standing {
    pub entry: Entry,
    chain: Hash,
    seed: u64,
    actions: u64,
    roster: Arc<Roster>,
    turn: Turn,
    pacing: Pacing,
    tempo: Tempo,
}

impl Standing {
    pub fn of(entry: &Entry, ledger: &Ledger) -> Self {
        let Ledger { chain, seed, actions, pacing, tempo, .. } = *ledger;
        let (roster, turn) = (ledger.roster.clone(), ledger.turn.clone());
        Self { entry: entry.clone(), chain, seed, actions, roster, turn, pacing, tempo }
    }

    pub fn ledger(&self) -> Ledger {
        let Self { entry: Entry { version, epoch, .. }, chain, seed, actions, .. } = *self;
        Ledger {
            version,
            epoch,
            chain,
            seed,
            actions,
            roster: self.roster.clone(),
            turn: self.turn.clone(),
            last_action: version,
            requests: BTreeMap::new(),
            ended: self.entry.body == Body::End,
            pacing: self.pacing,
            tempo: self.tempo,
            inputs: BTreeMap::new(),
        }
    }
}

/// An entry as a replay has it.
#[derive(Debug, Clone)]
pub struct Recorded {
    /// The entry.
    pub entry: Entry,
    /// The host's state hash, for a checkpoint.
    pub state: Option<Hash>,
    /// How long after the one before it the recording peer got to it.
    pub delay: Duration,
}

/// Makes a replay's bytes. Each call gives those to append.
pub(crate) struct Encoder(Writer);

impl Encoder {
    pub fn new() -> Self {
        Self(Writer::new(Kind::Replay))
    }

    /// For a file that has been cut at `bookmark`.
    pub fn resume(bookmark: Bookmark) -> Self {
        Self(Writer::resume(bookmark))
    }

    pub fn head(&mut self, head: &Head) -> Result<Vec<u8>> {
        self.0.value("the replay's head", head).map(|()| self.0.take())
    }

    pub fn entry(&mut self, Recorded { entry, state, delay }: Recorded) -> Result<Vec<u8>> {
        let delay_ms = delay.as_millis().try_into().unwrap_or(u32::MAX);
        self.0.value("an entry", &Block::Entry { entry, state, delay_ms }).map(|()| self.0.take())
    }

    /// Compresses the records.
    pub fn keyframe(&mut self, entry: &Entry, ledger: &Ledger, set: &Records) -> Result<Vec<u8>> {
        self.0.value("a keyframe", &Block::Keyframe(Standing::of(entry, ledger)))?;
        records::write(&mut self.0, set).map(|()| self.0.take())
    }

    pub fn name(&mut self, member: MemberId, name: String) -> Result<Vec<u8>> {
        self.0.value("a name", &Block::Name(member, name)).map(|()| self.0.take())
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.0.finish()
    }
}
