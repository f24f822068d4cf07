//! A match's entries, with checkpoints as keyframes, appended as it ran.

mod cursor;
mod layout;
mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use bytes::Bytes;

pub(crate) use self::cursor::MAX_PEOPLE;
pub use self::cursor::{Cursor, Item, Join, Keyframe};
pub use self::layout::Recorded;
pub(crate) use self::layout::{Encoder, Head};
pub(crate) use self::source::Source;
use super::{Bookmark, Save};
use crate::action_log::{Body, Ledger, Place};
use crate::config::Limits;
use crate::error::{Error, Result, error};
use crate::ids::{MemberId, Seat, Version};

/// The index holds no more than this many keyframes. Seeking past them is only slower.
const MAX_INDEXED: usize = 1 << 18;

/// A recorded match, as far as its file is whole. It holds an index of the keyframes, and reads the
/// rest as it is played.
#[derive(Clone)]
pub struct Replay(Arc<Survey>);

/// What one pass over the file found.
struct Survey {
    source: Arc<dyn Source>,
    limits: Limits,
    head: Head,
    names: BTreeMap<MemberId, String>,
    keyframes: Vec<(Place, Bookmark)>,
    /// As of the last whole item.
    last: Option<Last>,
    end: Bookmark,
    actions: u64,
    duration: Duration,
    has_gaps: bool,
    damage: Option<Error>,
}

#[derive(Clone, Copy)]
struct Last {
    place: Place,
    has_ended: bool,
}

impl Survey {
    /// Takes in items until the file ends or is damaged.
    fn read(&mut self, cursor: &mut Cursor) -> Result<()> {
        while let Some(item) = cursor.read()? {
            self.end = cursor.settle()?;
            match item {
                Item::Entry(Recorded { entry, delay, .. }) => {
                    self.actions += u64::from(entry.action().is_some() || entry.frame().is_some());
                    self.duration = self.duration.saturating_add(delay);
                }
                Item::Keyframe(keyframe) => {
                    let is_start = matches!(keyframe.entry.body, Body::Start { .. });
                    self.has_gaps |=
                        keyframe.join == Join::Gap || keyframe.join == Join::First && !is_start;
                    if self.keyframes.len() < MAX_INDEXED {
                        self.keyframes.push((keyframe.ledger.place(), keyframe.bookmark));
                    }
                }
                Item::Name(member, name) if self.names.len() < MAX_PEOPLE => {
                    self.names.insert(member, name);
                }
                Item::Name(..) => {}
            }
            let last = |ledger: &Ledger| Last { place: ledger.place(), has_ended: ledger.ended };
            self.last = cursor.ledger().map(last);
        }
        Ok(())
    }
}

impl Replay {
    /// Opens a replay of `game`, or of any game if that is empty, and checks every checksum. It is
    /// refused only if nothing of it can be played; otherwise see [`Replay::damage`].
    pub fn open(bytes: &[u8], game: &str, limits: &Limits) -> Result<Self> {
        Self::from_source(Arc::new(Bytes::copy_from_slice(bytes)), game, limits)
    }

    pub(crate) fn from_source(
        source: Arc<dyn Source>,
        game: &str,
        limits: &Limits,
    ) -> Result<Self> {
        let (head, mut cursor) = Cursor::open(source.clone(), *limits)?;
        head.check_game(game)?;
        let mut survey = Survey {
            source,
            limits: *limits,
            head,
            names: BTreeMap::new(),
            keyframes: Vec::new(),
            last: None,
            end: cursor.settle()?,
            actions: 0,
            duration: Duration::ZERO,
            has_gaps: false,
            damage: None,
        };
        if let Err(cause) = survey.read(&mut cursor) {
            let Some(Last { place, .. }) = survey.last else { return Err(cause) };
            survey.damage = Some(damage_after(place.version, &cause));
        }
        Ok(Self(Arc::new(survey)))
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.0.head.game
    }

    /// The version of the game that made it.
    pub fn game_version(&self) -> &str {
        &self.0.head.game_version
    }

    /// The names of the content that it was made with.
    pub fn content(&self) -> impl Iterator<Item = &str> {
        self.0.head.content.keys().map(String::as_str)
    }

    /// Those names, each with the hash of its value.
    #[doc(hidden)]
    pub fn content_hashes(&self) -> &BTreeMap<String, Hash> {
        &self.0.head.content
    }

    /// The seed of the shared randomness.
    pub fn seed(&self) -> u64 {
        self.0.head.seed
    }

    /// Who held each seat when the recording began. `None` is the AI.
    pub fn seats(&self) -> &BTreeMap<Seat, Option<MemberId>> {
        &self.0.head.seats
    }

    /// What the members were called. The names are theirs: show them as plain text.
    pub fn names(&self) -> &BTreeMap<MemberId, String> {
        &self.0.names
    }

    /// The member who began the recording.
    pub fn recorded_by(&self) -> MemberId {
        self.0.head.recorded_by
    }

    /// The lobby's settings.
    pub fn settings(&self) -> &[u8] {
        &self.0.head.settings
    }

    /// The entry that it starts from.
    pub fn first_version(&self) -> Version {
        self.0.keyframes[0].0.version
    }

    /// The last entry that can be played.
    pub fn last_version(&self) -> Version {
        self.last().place.version
    }

    /// The hash of the entries up to the last.
    pub fn chain_hash(&self) -> [u8; 32] {
        self.last().place.chain.into()
    }

    /// Whether its last entry is the match's end.
    pub fn is_finished(&self) -> bool {
        self.last().has_ended
    }

    /// Whether it lacks the match's start, or entries between two keyframes. It plays all the same,
    /// and cannot be verified.
    pub fn has_gaps(&self) -> bool {
        self.0.has_gaps
    }

    /// How many actions or frames it holds.
    pub fn action_count(&self) -> u64 {
        self.0.actions
    }

    /// How long its entries took when they were recorded.
    pub fn duration(&self) -> Duration {
        self.0.duration
    }

    /// The versions that a seek can start from, in order.
    pub fn keyframes(&self) -> impl ExactSizeIterator<Item = Version> {
        self.0.keyframes.iter().map(|(place, _)| place.version)
    }

    /// Why the file cannot be read past [`Replay::last_version`], and where, unless it is whole. One
    /// that is still being recorded is truncated.
    pub fn damage(&self) -> Option<&Error> {
        self.0.damage.as_ref()
    }

    /// Goes through the items from the last keyframe at or before `version`, or from the first.
    #[doc(hidden)]
    pub fn cursor(&self, version: Version) -> Cursor {
        self.cursor_within(version, self.0.limits)
    }

    /// The keyframe that `cursor` has just read, as a save with no clock. This unpacks its records.
    #[doc(hidden)]
    pub fn unpack(&self, keyframe: &Keyframe, cursor: &mut Cursor) -> Result<Save> {
        Ok(Save {
            game: self.game().into(),
            game_version: self.game_version().into(),
            settings: self.0.head.settings.clone(),
            ..Save::of(keyframe.ledger.clone(), self.0.names.clone(), cursor.records()?)
        })
    }

    pub(crate) fn cursor_within(&self, version: Version, limits: Limits) -> Cursor {
        Cursor::at(self.0.source.clone(), self.index(version).1, self.seed(), limits)
    }

    /// The keyframe that [`Self::cursor`] starts from.
    pub(crate) fn index(&self, version: Version) -> (Place, Bookmark) {
        let after = self.0.keyframes.partition_point(|(place, _)| place.version <= version);
        self.0.keyframes[after.saturating_sub(1)]
    }

    pub(crate) fn head(&self) -> &Head {
        &self.0.head
    }

    /// Its keyframes, and its last entry.
    pub(crate) fn places(&self) -> (Vec<Place>, Place) {
        (self.0.keyframes.iter().map(|(place, _)| *place).collect(), self.last().place)
    }

    /// Where its last whole item ends.
    pub(crate) fn end(&self) -> Bookmark {
        self.0.end
    }

    fn last(&self) -> Last {
        self.0.last.expect("a replay with no keyframe does not open")
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = (self.first_version(), self.last_version());
        write!(f, "Replay of {:?}, versions {first} to {last}", self.game())
    }
}

/// Says that a replay stops at `version`, and why.
pub(crate) fn damage_after(version: Version, cause: &Error) -> Error {
    Error::new(cause.status(), format!("it plays up to version {version}, and then {cause}"))
}

/// For a file that no longer has what it had.
pub(crate) fn changed() -> Error {
    error!(FileAltered, "the replay has changed since it was opened; open it again")
}

/// Where a replay is to be cut so that it ends with `place`, or with `None` so that it has only
/// its head. `None` if it lacks that entry.
pub(crate) fn locate(
    source: Arc<dyn Source>,
    limits: Limits,
    place: Option<Place>,
) -> Result<Option<Bookmark>> {
    let (_, mut cursor) = Cursor::open(source, limits)?;
    while cursor.place() != place {
        if cursor.place().map(|at| at.version) >= place.map(|it| it.version) {
            return Ok(None);
        }
        if cursor.read()?.is_none() {
            return Ok(None);
        }
    }
    // A keyframe of that entry stays with it.
    let end = cursor.settle()?;
    match cursor.read() {
        Ok(Some(Item::Keyframe(keyframe))) if keyframe.join == Join::Same => {
            cursor.settle().map(Some)
        }
        _ => Ok(Some(end)),
    }
}
