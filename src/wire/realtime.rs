//! The messages of the real-time modes. Most are datagrams, which repeat all that the other side
//! has not acknowledged, so that a loss costs one frame's time and no round trip.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::action_log::{Body, Entry, Frame, Input};
use crate::codec::Malformed;
use crate::ids::{MatchId, Seat, TransferId, Version};

/// Ties a datagram to one member's place in one match, since it may overtake anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    pub match_number: u32,
    pub transfer: TransferId,
}

impl Stream {
    pub(crate) fn of(match_id: MatchId, transfer: TransferId) -> Self {
        Self { match_number: match_id.number, transfer }
    }
}

/// What a member has received, and what it has put in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    pub stream: Stream,
    /// The version of its last entry, or in state sync the number of its newest tick.
    pub received: u64,
    /// `None` until the host has said on this link which it has.
    pub batch: Option<Batch>,
}

/// All of a member's inputs with the `count` numbers that follow `after`. Most numbers have none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    pub after: u64,
    pub count: u64,
    pub runs: Vec<Run>,
}

/// The same input, at `times` numbers in a row.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub seat: Seat,
    /// How many of the batch's numbers come before the first.
    pub offset: u64,
    pub times: u8,
    pub bytes: Bytes,
}

impl Batch {
    /// `inputs` are in order, and numbered past `after`.
    pub(crate) fn new<'a>(
        after: u64,
        through: u64,
        inputs: impl Iterator<Item = &'a Input>,
    ) -> Self {
        let mut runs = Vec::<Run>::new();
        for Input { seat, number, bytes } in inputs {
            let offset = number - after - 1;
            match runs.last_mut() {
                Some(run)
                    if (run.seat, run.offset + u64::from(run.times), &run.bytes)
                        == (*seat, offset, bytes)
                        && run.times < u8::MAX =>
                {
                    run.times += 1
                }
                _ => runs.push(Run { seat: *seat, offset, times: 1, bytes: bytes.clone() }),
            }
        }
        Self { after, count: through - after, runs }
    }

    pub(crate) fn through(&self) -> u64 {
        self.after.saturating_add(self.count)
    }

    /// How many inputs it unfolds into. An empty run is work too.
    pub(crate) fn size(&self) -> usize {
        self.runs.iter().map(|run| usize::from(run.times.max(1))).sum()
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        self.runs.iter().flat_map(|run| {
            let before = self.after.saturating_add(run.offset);
            (1..=run.times).map(move |nth| Input {
                seat: run.seat,
                number: before.saturating_add(nth.into()),
                bytes: run.bytes.clone(),
            })
        })
    }
}

/// Lockstep frames that follow each other in the log, each as its changes from the entry before.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frames {
    pub stream: Stream,
    /// The host has the member's inputs up to this number.
    pub heard: u64,
    /// Of the first.
    pub version: Version,
    pub number: u64,
    /// Bit `n` is set if frame `n` is a checkpoint.
    pub checkpoints: u64,
    pub changes: Vec<Vec<(Seat, Slot)>>,
}

/// One seat's part in a frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    Empty,
    /// One input, on time.
    Timely(Bytes),
    /// With how many frames late each input is.
    Other {
        is_missing: bool,
        inputs: Vec<(u64, Bytes)>,
    },
}

impl Frames {
    pub const MAX_FRAMES: usize = u64::BITS as usize;

    pub(crate) fn empty(stream: Stream, heard: u64) -> Self {
        Self { stream, heard, version: Version(0), number: 0, checkpoints: 0, changes: Vec::new() }
    }

    /// Fills it with the entries that follow `previous`, unless they are not all frames or are too
    /// many.
    pub(crate) fn with<'a>(
        mut self,
        previous: &Entry,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Option<Self> {
        let mut before = slots(previous);
        for (index, entry) in entries.enumerate() {
            let frame = entry.frame().filter(|_| index < Self::MAX_FRAMES)?;
            if index == 0 {
                (self.version, self.number) = (entry.version, frame.number);
            }
            let after = slots(entry);
            let emptied = before.keys().filter(|seat| !after.contains_key(seat));
            let filled = after.iter().filter(|&(seat, slot)| before.get(seat) != Some(slot));
            let filled = filled.map(|(&seat, slot)| (seat, slot.clone()));
            self.changes.push(emptied.map(|&seat| (seat, Slot::Empty)).chain(filled).collect());
            self.checkpoints |= u64::from(entry.is_checkpoint) << index;
            before = after;
        }
        Some(self)
    }

    /// The entry that follows `previous`, if it is among these.
    pub(crate) fn after(&self, previous: &Entry) -> Result<Option<Entry>, Malformed> {
        if self.changes.len() > Self::MAX_FRAMES {
            return Err(Malformed(format!("a datagram has {} frames", self.changes.len())));
        }
        let version = previous.version.next();
        let index =
            version.0.checked_sub(self.version.0).filter(|&it| it < self.changes.len() as u64);
        let Some(index) = index else { return Ok(None) };
        let mut slots = slots(previous);
        slots.extend(self.changes[index as usize].iter().cloned());
        let mut frame = Frame { number: self.number.wrapping_add(index), ..Frame::default() };
        for (seat, slot) in slots {
            let (is_missing, inputs) = match slot {
                Slot::Empty => continue,
                Slot::Timely(bytes) => (false, vec![(0, bytes)]),
                Slot::Other { is_missing, inputs } => (is_missing, inputs),
            };
            frame.missing.extend(is_missing.then_some(seat));
            let input =
                |(late, bytes)| Input { seat, number: frame.number.wrapping_sub(late), bytes };
            frame.inputs.extend(inputs.into_iter().map(input));
        }
        let is_checkpoint = self.checkpoints >> index & 1 == 1;
        Ok(Some(Entry { version, epoch: previous.epoch, is_checkpoint, body: Body::Frame(frame) }))
    }
}

/// The slots that are not empty. An entry that is no frame has none.
fn slots(entry: &Entry) -> BTreeMap<Seat, Slot> {
    let Some(frame) = entry.frame() else { return BTreeMap::new() };
    let missing = Slot::Other { is_missing: true, inputs: Vec::new() };
    let mut slots: BTreeMap<_, _> =
        frame.missing.iter().map(|&seat| (seat, missing.clone())).collect();
    for inputs in frame.inputs.chunk_by(|a, b| a.seat == b.seat) {
        let (seat, late) =
            (inputs[0].seat, |input: &Input| frame.number.wrapping_sub(input.number));
        let slot = match (slots.contains_key(&seat), inputs) {
            (false, [one]) if late(one) == 0 => Slot::Timely(one.bytes.clone()),
            (is_missing, _) => {
                let inputs = inputs.iter().map(|it| (late(it), it.bytes.clone())).collect();
                Slot::Other { is_missing, inputs }
            }
        };
        slots.insert(seat, slot);
    }
    slots
}

/// A piece of the encoded [`Update`] that takes any store of a tick from `base` on to `tick`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub stream: Stream,
    /// The host has the member's inputs up to this number.
    pub heard: u64,
    pub tick: u64,
    pub base: u64,
    pub receipt: Receipt,
    pub index: u16,
    pub count: u16,
    pub bytes: Bytes,
}

impl Part {
    pub const MAX_BYTES: usize = 1000;
    /// About what one costs on the wire beside its bytes.
    pub const HEAD_BYTES: usize = 80;
    /// An update of more parts goes reliably.
    pub const MAX_UNRELIABLE: u16 = 4;
    /// A member that needs more is sent a checkpoint.
    pub const MAX_COUNT: u16 = 1024;
}

/// How much of one member's play a tick includes.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The number of its last input.
    pub input: u64,
    /// For how long the host has simulated with that one.
    pub held_us: u64,
}

/// Each table's changed records. `None` is a removal.
pub type Update = Vec<(String, Vec<(u64, Option<Bytes>)>)>;
