//! A match at one checkpoint, which any player can host later.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::envelope::{Kind, Reader, Writer};
use super::{check_game, records};
use crate::action_log::{Ledger, Pacing, Turn};
use crate::codes::Netcode;
use crate::config::{Limits, check_seat_count};
use crate::error::{Result, ensure};
use crate::ids::{MemberId, Seat, Version};
use crate::store::{Comparison, Difference, Differences, Records};

/// A match at one checkpoint, with its clock, so that resuming it executes nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Save {
    /// The game's name.
    pub game: String,
    /// The version of the game that made it. Any version of the same game may open it.
    pub game_version: String,
    /// The seed of the shared randomness.
    pub seed: u64,
    /// How many actions the match has had, from which its rolls go on.
    #[doc(hidden)]
    pub actions: u64,
    /// The last entry that the records include.
    pub version: Version,
    /// The hash of the entries up to that one.
    pub chain_hash: [u8; 32],
    /// Who holds each seat. `None` is the AI.
    pub seats: BTreeMap<Seat, Option<MemberId>>,
    /// What the players were called. The names are theirs: show them as plain text.
    pub names: BTreeMap<MemberId, String>,
    /// Who may not join, oldest ban first.
    pub bans: Vec<MemberId>,
    /// Who may act next.
    pub turn: Turn,
    /// The lobby's settings.
    pub settings: Bytes,
    /// How long a turn may take, if there is a limit.
    pub turn_limit: Option<Duration>,
    /// What was left of that for the present turn.
    pub turn_left: Duration,
    /// Whether the match had one member, who held every seat but the AI's.
    pub is_solo: bool,
    #[doc(hidden)]
    pub pacing: Pacing,
    pub(crate) records: Records,
}

impl Save {
    /// Opens a save of `game`, or of any game if that is empty. One whose records are past the
    /// store's `limits` is refused before they are unpacked.
    pub fn open(bytes: &[u8], game: &str, limits: &Limits) -> Result<Self> {
        Self::read_from(bytes, game, limits)
    }

    /// The save as a file's bytes. This compresses the records, so do not hold a peer meanwhile.
    pub fn export(&self) -> Result<Vec<u8>> {
        self.check()?;
        let mut file = Writer::new(Kind::Save);
        file.value("the save without its records", &Head::from(self))?;
        records::write(&mut file, &self.records)?;
        Ok(file.finish())
    }

    /// How its match was played. Resuming it keeps that, and its options.
    pub fn netcode(&self) -> Netcode {
        self.pacing.netcode()
    }

    /// A record's content, if it exists.
    pub fn read(&self, table: &str, id: u64) -> Option<&[u8]> {
        self.records.find(table, id).1.map(|record| &*record.bytes)
    }

    /// The names of the tables that have records, in order.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.records.tables()
    }

    /// The ids of a table's records, in order.
    pub fn ids(&self, table: &str) -> impl ExactSizeIterator<Item = u64> + use<'_> {
        self.records.ids(table)
    }

    /// How many records there are.
    pub fn record_count(&self) -> usize {
        self.records.totals().records
    }

    /// The size of all records together.
    pub fn record_bytes(&self) -> usize {
        self.records.totals().bytes
    }

    /// The hash of the records, as the match had it at [`Save::version`].
    pub fn state_hash(&self) -> [u8; 32] {
        self.records.totals().hash().into()
    }

    /// The records that are not the same in `other`, which is called the member, and how many more
    /// there are than are listed.
    #[doc(hidden)]
    pub fn differences(&self, other: &Self) -> (Vec<Difference>, u64) {
        let [ours, theirs] = [self, other].map(|save| save.records.clone().into());
        let Differences { listed, unlisted } = Comparison::new(ours, theirs).finish();
        (listed, unlisted)
    }

    /// All that a ledger tells, which leaves out the game, the settings and the clock. Of `names`
    /// it keeps the players'.
    pub(crate) fn of(
        ledger: Ledger,
        mut names: BTreeMap<MemberId, String>,
        records: Records,
    ) -> Self {
        let Ledger { seed, actions, version, chain, roster, turn, pacing, .. } = ledger;
        names.retain(|&member, _| roster.has_seat(member));
        Self {
            game: String::new(),
            game_version: String::new(),
            seed,
            actions,
            version,
            chain_hash: chain.into(),
            seats: roster.seats.clone(),
            names,
            bans: roster.bans.0.iter().copied().collect(),
            turn,
            settings: Bytes::new(),
            turn_limit: None,
            turn_left: Duration::ZERO,
            is_solo: roster.is_solo(),
            pacing,
            records,
        }
    }

    pub(crate) fn read_from(source: impl Read, game: &str, limits: &Limits) -> Result<Self> {
        Self::decode(Reader::open(source)?, game, limits)
    }

    pub(super) fn decode(mut file: Reader<impl Read>, game: &str, limits: &Limits) -> Result<Self> {
        file.expect(Kind::Save)?;
        let mut save = Self::from(file.value::<Head>()?);
        check_game(Kind::Save, &save.game, game)?;
        save.check().map_err(|cause| file.altered(cause))?;
        save.records = records::read(&mut file, limits)?;
        file.finish().map(|()| save)
    }

    /// Refuses what no match can have had, so that none is resumed from it.
    fn check(&self) -> Result<()> {
        self.pacing.check()?;
        check_seat_count(self.seats.len())?;
        check_seat_count(self.turn.active.len())?;
        for (seat, holder) in &self.seats {
            ensure!(*holder != Some(MemberId(0)), BadArgument, "seat {seat} is held by member 0");
        }
        for seat in &self.turn.active {
            ensure!(
                self.seats.contains_key(seat),
                BadArgument,
                "active seat {seat} does not exist"
            );
        }
        Ok(())
    }
}

/// The first block of format 1.
#[derive(Serialize, Deserialize)]
struct Head {
    game: String,
    game_version: String,
    seed: u64,
    version: u64,
    chain_hash: [u8; 32],
    seats: Vec<(u32, Option<u64>)>,
    names: Vec<(u64, String)>,
    bans: Vec<u64>,
    turn_id: u64,
    active: Vec<u32>,
    settings: Bytes,
    turn_limit_ns: Option<u64>,
    turn_left_ns: u64,
    actions: u64,
    pacing: Pacing,
    is_solo: bool,
}

impl From<&Save> for Head {
    fn from(save: &Save) -> Self {
        let nanos = |span: Duration| span.as_nanos().try_into().unwrap_or(u64::MAX);
        Self {
            game: save.game.clone(),
            game_version: save.game_version.clone(),
            seed: save.seed,
            version: save.version.0,
            chain_hash: save.chain_hash,
            seats: save.seats.iter().map(|(seat, by)| (seat.0, by.map(|id| id.0))).collect(),
            names: save.names.iter().map(|(id, name)| (id.0, name.clone())).collect(),
            bans: save.bans.iter().map(|id| id.0).collect(),
            turn_id: save.turn.id,
            active: save.turn.active.iter().map(|seat| seat.0).collect(),
            settings: save.settings.clone(),
            turn_limit_ns: save.turn_limit.map(nanos),
            turn_left_ns: nanos(save.turn_left),
            actions: save.actions,
            pacing: save.pacing,
            is_solo: save.is_solo,
        }
    }
}

impl From<Head> for Save {
    fn from(head: Head) -> Self {
        Self {
            game: head.game,
            game_version: head.game_version,
            seed: head.seed,
            actions: head.actions,
            version: Version(head.version),
            chain_hash: head.chain_hash,
            seats: head.seats.iter().map(|&(seat, by)| (Seat(seat), by.map(MemberId))).collect(),
            names: head.names.into_iter().map(|(id, name)| (MemberId(id), name)).collect(),
            bans: head.bans.into_iter().map(MemberId).collect(),
            turn: Turn { id: head.turn_id, active: head.active.into_iter().map(Seat).collect() },
            settings: head.settings,
            turn_limit: head.turn_limit_ns.map(Duration::from_nanos),
            turn_left: Duration::from_nanos(head.turn_left_ns),
            pacing: head.pacing,
            is_solo: head.is_solo,
            records: Records::default(),
        }
    }
}
