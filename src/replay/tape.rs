//! A replay's items on their way into a replica, with one of them in view.

use crate::action_log::ActionLog;
use crate::config::Limits;
use crate::error::{Result, check_size};
use crate::formats::replay::{self, Cursor, Item, Keyframe, Recorded};
use crate::ids::Version;
use crate::sequence::Checkpoint;
use crate::store::Records;

pub(super) struct Tape {
    cursor: Cursor,
    limits: Limits,
    /// The end of the file, or an error, stays in view for good.
    next: Option<Result<Option<Next>>>,
    /// What the entries since the last checkpoint weigh. The log cannot forget them.
    unsaved_bytes: usize,
}

#[expect(clippy::large_enum_variant, reason = "a tape has one, and it is nearly always an entry")]
pub(super) enum Next {
    Entry(Recorded),
    Keyframe(Box<Keyframe>),
}

impl Next {
    pub fn version(&self) -> Version {
        match self {
            Self::Entry(recorded) => recorded.entry.version,
            Self::Keyframe(keyframe) => keyframe.entry.version,
        }
    }
}

impl Tape {
    pub fn new(cursor: Cursor, limits: Limits) -> Self {
        Self { cursor, limits, next: None, unsaved_bytes: 0 }
    }

    /// The next entry or keyframe, or `None` at the end of a whole file.
    pub fn peek(&mut self) -> Result<Option<&Next>> {
        let next = self.next.take().unwrap_or_else(|| self.read());
        self.next.insert(next).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    fn read(&mut self) -> Result<Option<Next>> {
        loop {
            let (entry, next) = match self.cursor.read()? {
                None => return Ok(None),
                Some(Item::Name(..)) => continue,
                Some(Item::Entry(recorded)) => (recorded.entry.clone(), Next::Entry(recorded)),
                Some(Item::Keyframe(keyframe)) => {
                    (keyframe.entry.clone(), Next::Keyframe(keyframe))
                }
            };
            let Limits { payload_bytes, log_bytes, .. } = self.limits;
            self.unsaved_bytes += entry.weight_bytes();
            check_size("the next action", entry.bytes().len(), payload_bytes)?;
            check_size("the log since the last checkpoint", self.unsaved_bytes, log_bytes)?;
            if entry.is_checkpoint {
                self.unsaved_bytes = 0;
            }
            return Ok(Some(next));
        }
    }

    /// Passes the item in view.
    pub fn skip(&mut self) {
        self.next.take_if(|next| matches!(next, Ok(Some(_))));
    }

    /// Appends the entry in view.
    pub fn feed(&mut self, log: &mut ActionLog) {
        let Some(Ok(Some(Next::Entry(Recorded { entry, state, .. })))) = self.next.take() else {
            unreachable!("the caller has seen an entry");
        };
        log.append(entry, state);
    }

    /// Takes the next item, which has to be a keyframe, and unpacks it.
    pub fn unpack(&mut self) -> Result<(Box<Keyframe>, Records)> {
        self.peek()?;
        let unpacked = match self.next.take() {
            Some(Ok(Some(Next::Keyframe(keyframe)))) => {
                self.cursor.records().map(|records| (keyframe, records))
            }
            _ => Err(replay::changed()),
        };
        unpacked.inspect_err(|cause| self.next = Some(Err(cause.clone())))
    }

    /// As [`Self::unpack`], for a load.
    pub fn checkpoint(&mut self) -> Result<Box<Checkpoint>> {
        self.unpack().map(|(keyframe, records)| checkpoint(*keyframe, records))
    }
}

pub(super) fn checkpoint(keyframe: Keyframe, records: Records) -> Box<Checkpoint> {
    let Keyframe { entry, ledger, .. } = keyframe;
    let log = ActionLog::starting_at(entry, ledger.chain, records.totals().hash());
    Box::new(Checkpoint { ledger, records, log })
}
