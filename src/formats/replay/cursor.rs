//! Reads a replay an item at a time, and refuses whatever no match can have had.

use std::io::BufReader;
use std::sync::Arc;
use std::time::Duration;

use super::layout::{Block, Head, Recorded, Standing};
use super::source::{Source, Stream};
use crate::action_log::{Bans, Body, Entry, Frame, Ledger, Pacing, Place, Turn};
use crate::codec::Malformed;
use crate::config::{Limits, MAX_NAME_BYTES, MAX_SEATS};
use crate::error::Result;
use crate::formats::envelope::{Bookmark, Kind, Reader};
use crate::formats::records::{self, Announced};
use crate::ids::{MemberId, Seat, Version};
use crate::store::{Records, Summary};

/// How many identities a replay may know of. Far more than any match has.
pub(crate) const MAX_PEOPLE: usize = 4096;

/// What comes next in a replay.
#[derive(Debug)]
pub enum Item {
    /// The entry after the last.
    Entry(Recorded),
    /// A checkpoint that play can start from.
    Keyframe(Box<Keyframe>),
    /// What a member was called.
    Name(MemberId, String),
}

/// A checkpoint, whose records follow it in the file.
#[derive(Debug)]
pub struct Keyframe {
    /// The entry whose state it holds.
    pub entry: Entry,
    /// The library's own state after that.
    pub ledger: Ledger,
    /// What its records amount to.
    pub summary: Summary,
    /// How it stands to what came before.
    pub join: Join,
    pub(crate) bookmark: Bookmark,
}

/// How a keyframe stands to the entry before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    /// The cursor has read none.
    First,
    /// It is that entry's own.
    Same,
    /// It is the start of a match that resumes a save of that entry.
    Resume,
    /// Entries are missing between the two.
    Gap,
}

/// A place in a replay. After an error it is of no further use.
pub struct Cursor {
    file: Reader<BufReader<Stream>>,
    limits: Limits,
    seed: u64,
    last: Option<Last>,
    /// The records of the last keyframe, until they are read or passed.
    unread: Option<Announced>,
}

/// The last entry read.
struct Last {
    entry: Entry,
    ledger: Ledger,
    has_keyframe: bool,
}

impl Cursor {
    /// Stands after the head.
    pub(crate) fn open(source: Arc<dyn Source>, limits: Limits) -> Result<(Head, Self)> {
        let mut file = Reader::open(Stream::at(source, 0))?;
        file.expect(Kind::Replay)?;
        let head: Head = file.value()?;
        head.check_sizes().map_err(|cause| file.altered(cause))?;
        let cursor = Self { file, limits, seed: head.seed, last: None, unread: None };
        Ok((head, cursor))
    }

    /// Stands before a keyframe.
    pub(super) fn at(source: Arc<dyn Source>, at: Bookmark, seed: u64, limits: Limits) -> Self {
        let file = Reader::resume(Stream::at(source, at.offset), Kind::Replay, at);
        Self { file, limits, seed, last: None, unread: None }
    }

    /// The library's own state after the last entry read.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.last.as_ref().map(|last| &last.ledger)
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.ledger().map(Ledger::place)
    }

    /// Passes what is left of the last item, and says where the next begins.
    pub(crate) fn settle(&mut self) -> Result<Bookmark> {
        self.unread.take().map(|records| records.skip(&mut self.file)).transpose()?;
        Ok(self.file.bookmark())
    }

    /// Unpacks the keyframe that was read last.
    pub(crate) fn records(&mut self) -> Result<Records> {
        let announced = self.unread.take().expect("the last item was a keyframe");
        let records = announced.unpack(&mut self.file)?;
        match self.last.as_ref().map(|last| &last.entry) {
            Some(Entry { version, body: Body::Start { opening, .. }, .. })
                if *opening != records.digest() =>
            {
                Err(self.file.altered(format!("keyframe {version} is not the state of its start")))
            }
            _ => Ok(records),
        }
    }

    /// The next item, or `None` at the end of a whole file.
    pub fn read(&mut self) -> Result<Option<Item>> {
        let bookmark = self.settle()?;
        let item = match self.file.next_value()? {
            None if self.last.is_none() => Err(Malformed("it ends before any keyframe".into())),
            None => return self.file.check_nothing_follows().map(|()| None),
            Some(Block::Entry { entry, state, delay_ms }) => {
                let delay = Duration::from_millis(delay_ms.into());
                self.take_entry(Recorded { entry, state, delay })
            }
            Some(Block::Keyframe(standing)) => {
                let records = records::announce(&mut self.file, &self.limits)?;
                let summary = self.unread.insert(records).summary;
                self.take_keyframe(standing, summary, bookmark)
            }
            Some(Block::Name(_, name)) if name.len() > MAX_NAME_BYTES => {
                Err(Malformed(format!("a name has {} bytes", name.len())))
            }
            Some(Block::Name(member, name)) => Ok(Item::Name(member, name)),
        };
        let at = bookmark.offset;
        item.map(Some).map_err(|cause| self.file.altered(format!("at byte {at}, {cause}")))
    }

    fn take_entry(&mut self, recorded: Recorded) -> Result<Item, Malformed> {
        let entry = &recorded.entry;
        let Some(last) = &mut self.last else {
            return Err(Malformed("an entry comes before any keyframe".into()));
        };
        entry.check_after(&last.entry, recorded.state)?;
        last.ledger.apply(entry, entry.chain_after(Some(&last.ledger.chain)));
        (last.entry, last.has_keyframe) = (entry.clone(), false);
        check_ledger(entry, &last.ledger).map(|()| Item::Entry(recorded))
    }

    fn take_keyframe(
        &mut self,
        standing: Standing,
        summary: Summary,
        bookmark: Bookmark,
    ) -> Result<Item, Malformed> {
        let (entry, ledger) = (standing.entry.clone(), standing.ledger());
        let refuse = |fault| Err(Malformed(format!("keyframe {} {fault}", entry.version)));
        check_ledger(&entry, &ledger)?;
        let follows = match entry.body {
            _ if !entry.is_checkpoint => return refuse("is of no checkpoint"),
            _ if ledger.seed != self.seed => return refuse("has another seed than the head"),
            Body::Start { follows, .. } => {
                if ledger != Ledger::start(&entry, entry.chain_after(None)) {
                    return refuse("is not that of its start");
                }
                follows
            }
            Body::Action { .. } | Body::Frame(_) | Body::End => None,
            _ => return refuse("is of no checkpoint"),
        };
        let join = match &self.last {
            None => Join::First,
            Some(last) if last.ledger.version < entry.version => {
                let Ledger { version, chain, actions, .. } = last.ledger;
                let goes_on = (version.next(), Some(chain), actions)
                    == (entry.version, follows, ledger.actions);
                if goes_on { Join::Resume } else { Join::Gap }
            }
            Some(last) if last.has_keyframe || last.ledger.version > entry.version => {
                return refuse("is out of order");
            }
            Some(last) if Standing::of(&last.entry, &last.ledger) == standing => Join::Same,
            Some(_) => return refuse("is not that of the entries before it"),
        };
        match &mut self.last {
            Some(last) if join == Join::Same => last.has_keyframe = true,
            last => {
                let (entry, ledger) = (entry.clone(), ledger.clone());
                *last = Some(Last { entry, ledger, has_keyframe: true });
            }
        }
        Ok(Item::Keyframe(Box::new(Keyframe { entry, ledger, summary, join, bookmark })))
    }
}

/// Keeps a ledger small, and the seats that a game is told of among those that it has.
fn check_ledger(entry: &Entry, ledger: &Ledger) -> Result<(), Malformed> {
    let Ledger { version, roster, turn: Turn { active, .. }, requests, pacing, tempo, .. } = ledger;
    let framed = entry.frame().into_iter().flat_map(Frame::seats);
    let is_missing = |seat: &Seat| !roster.seats.contains_key(seat);
    let fault = if *version > Version::LIMIT {
        "is past every version".into()
    } else if roster.seats.len().max(active.len()).max(roster.taken_over.len()) > MAX_SEATS {
        "has too many seats".into()
    } else if roster.members.len().max(requests.len()).max(ledger.inputs.len()) > MAX_PEOPLE
        || roster.bans.0.len() > Bans::MAX
    {
        "has too many members".into()
    } else if let Err(cause) = pacing.check().and(tempo.check()) {
        format!("has a pace that no match can have: {cause}")
    } else if !is_of_its_netcode(entry, ledger) {
        "does not belong in its match's netcode".into()
    } else if let Some(seat) =
        active.iter().copied().chain(entry.seat()).chain(framed).find(is_missing)
    {
        format!("names seat {seat}, which does not exist")
    } else {
        return Ok(());
    };
    Err(Malformed(format!("entry {version} {fault}")))
}

fn is_of_its_netcode(entry: &Entry, ledger: &Ledger) -> bool {
    match (&entry.body, ledger.pacing) {
        (Body::Frame(frame), Pacing::Lockstep { .. }) => frame.number == ledger.actions,
        (Body::Frame(_) | Body::Tempo(_), Pacing::Turns)
        | (Body::Action { .. }, Pacing::Lockstep { .. })
        | (_, Pacing::StateSync { .. }) => false,
        _ => true,
    }
}
