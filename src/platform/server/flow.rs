//! One reliable lane of a circuit, as the client has it.

use std::collections::VecDeque;

use bytes::Bytes;

use super::protocol::{Circuit, PIECE_BYTES, Piece, Up};
use crate::codec;
use crate::link::Full;

/// A lane is full while this much of it waits for credit.
const WAITING_BYTES: usize = 16 << 10;

pub struct Flow {
    /// The first may be partly sent.
    waiting: VecDeque<Bytes>,
    waiting_bytes: usize,
    pub credit: usize,
    /// The pieces so far of a message from the other end.
    pub partial: Vec<u8>,
}

impl Flow {
    pub fn new(credit: usize) -> Self {
        Self { waiting: VecDeque::new(), waiting_bytes: 0, credit, partial: Vec::new() }
    }

    pub fn push(&mut self, message: &Bytes) -> Result<(), Full> {
        if self.waiting_bytes >= WAITING_BYTES {
            return Err(Full);
        }
        self.waiting_bytes += message.len();
        self.waiting.push_back(message.clone());
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Moves what there is credit for into the link's outbox.
    pub fn pour(&mut self, circuit: Circuit, outbox: &mut VecDeque<Bytes>) {
        while let Some(first) = self.waiting.front_mut()
            && let size = first.len().min(PIECE_BYTES)
            && let Some(credit) = self.credit.checked_sub(Piece::cost(size))
        {
            let bytes = first.split_to(size);
            let has_more = !first.is_empty();
            self.waiting.drain(..usize::from(!has_more));
            (self.credit, self.waiting_bytes) = (credit, self.waiting_bytes - size);
            outbox.push_back(codec::encode(&Up::Piece(Piece { circuit, has_more, bytes })));
        }
    }
}
