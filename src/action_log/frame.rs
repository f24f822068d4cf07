//! What the players put into one step of a real-time match.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::config::{MAX_FRAME_INPUTS, MAX_INPUT_BYTES};
use crate::ids::Seat;

/// The inputs of one lockstep frame, or of one tick of a state-sync host.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// A match's first is 1. One that resumes a save counts on.
    pub number: u64,
    /// The seats whose word on this frame came too late, in order. Their inputs are in a later one.
    pub missing: Vec<Seat>,
    /// By seat, and then in the order in which they were made. A seat may have none, or several.
    pub inputs: Vec<Input>,
}

/// One input of one seat. It is in exactly one frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// Whose it is.
    pub seat: Seat,
    /// In lockstep, the frame that it was meant for. In state sync, its sender's count.
    pub number: u64,
    /// The game's own.
    pub bytes: Bytes,
}

impl Input {
    /// About what it costs in memory, and the same on every machine.
    pub(crate) fn weight_bytes(&self) -> usize {
        Self::weight_of(&self.bytes)
    }

    pub(crate) fn weight_of(bytes: &[u8]) -> usize {
        48 + bytes.len()
    }
}

impl Frame {
    /// Whether a sequencer can have made it.
    pub(crate) fn is_well_formed(&self) -> bool {
        let mut room = Room::default();
        self.missing.is_sorted_by(|a, b| a < b)
            && self.inputs.is_sorted_by_key(|input| (input.seat, input.number))
            && self
                .inputs
                .iter()
                .all(|it| it.number <= self.number && room.take(it.seat, &it.bytes))
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> {
        self.inputs.iter().map(|input| input.seat).chain(self.missing.iter().copied())
    }
}

/// How many inputs, and how many bytes, each seat has put into one frame.
#[derive(Default)]
pub(crate) struct Room(BTreeMap<Seat, (usize, usize)>);

impl Room {
    /// Counts an input, if the seat has room for it.
    pub fn take(&mut self, seat: Seat, input: &[u8]) -> bool {
        let (count, bytes) = self.0.entry(seat).or_default();
        let fits = *count < MAX_FRAME_INPUTS && *bytes + input.len() <= MAX_INPUT_BYTES;
        if fits {
            (*count, *bytes) = (*count + 1, *bytes + input.len());
        }
        fits
    }
}
