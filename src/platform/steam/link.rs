//! Three lanes over one Steam connection.
//!
//! Steam sends at a fixed rate, from one queue, and cannot take back what it has. So messages wait
//! here, and go to Steam in pieces only as fast as it sends them. Each piece starts with a tag.

use std::collections::VecDeque;
use std::mem;

use bytes::{Buf, Bytes};

use super::api::{Connection, State, Steam};
use crate::codec::{self, Malformed};
use crate::codes::Reason;
use crate::link::{Ending, Full, Lane};

const CONTROL: u8 = 0;
const BULK: u8 = 1;
const UNRELIABLE: u8 = 2;
/// The last message, since Steam's own close carries only 127 bytes and may overtake the rest.
const GOODBYE: u8 = 3;
/// Added to a reliable lane's tag: the message goes on in that lane's next piece.
const MORE: u8 = 0x80;

const PIECE_BYTES: usize = 16 << 10;
/// A lane tops up Steam's queue to this part of a second.
const CONTROL_SHARE: usize = 5;
const BULK_SHARE: usize = 10;
/// A lane is full while this much of it waits.
const WAITING_BYTES: usize = 64 << 10;
/// How many batches one pump reads from one connection.
const BATCHES: usize = 4;
/// Steam's range of codes for an application's own reasons starts here.
const FIRST_APP_CODE: i32 = 1000;

pub struct Link {
    connection: Connection,
    /// Whether the other side dialled.
    pub came_in: bool,
    bytes_per_second: usize,
    control: Stream,
    bulk: Stream,
    /// What Steam had yet to send when it was last asked, and what it has taken since.
    pending_bytes: usize,
    needs_flush: bool,
    /// Steam may hold more messages than the last pump read.
    pub has_unread: bool,
}

#[derive(Default)]
struct Stream {
    /// Each with its tag. The first may be partly sent.
    waiting: VecDeque<(u8, Bytes)>,
    waiting_bytes: usize,
    /// The pieces so far of a message from the other side.
    partial: Vec<u8>,
}

/// Why a link is over.
pub enum Over {
    /// The other side closed it, or it failed.
    Gone(Ending),
    /// It sent something that we refuse, and has yet to be told.
    Refused(Ending),
}

impl Link {
    pub fn new(connection: Connection, came_in: bool, bytes_per_second: u32) -> Self {
        let (control, bulk) = Default::default();
        let bytes_per_second = bytes_per_second as usize;
        Self {
            connection,
            came_in,
            bytes_per_second,
            control,
            bulk,
            pending_bytes: 0,
            needs_flush: false,
            has_unread: false,
        }
    }

    pub fn connection(&self) -> Connection {
        self.connection
    }

    pub fn send(&mut self, steam: &Steam, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let (stream, tag) = match lane {
            Lane::Control => (&mut self.control, CONTROL),
            Lane::Bulk => (&mut self.bulk, BULK),
            Lane::Unreliable => {
                // Behind a long queue it is not worth sending, and it must not keep control out.
                let spare = if self.control.waiting.is_empty() { PIECE_BYTES } else { 0 };
                if self.pending_bytes < self.bytes_per_second / CONTROL_SHARE + spare {
                    self.hand_over(steam, UNRELIABLE, message);
                }
                return Ok(());
            }
        };
        if stream.waiting_bytes >= WAITING_BYTES {
            return Err(Full);
        }
        stream.push(tag, message.clone());
        Ok(())
    }

    /// Tops up Steam's queue: with control, and then with bulk.
    pub fn transmit(&mut self, steam: &Steam) {
        for (lane, share) in [(Lane::Control, CONTROL_SHARE), (Lane::Bulk, BULK_SHARE)] {
            while self.pending_bytes < self.bytes_per_second / share
                && let Some((tag, piece)) = self.stream(lane).next_piece()
                && self.hand_over(steam, tag, &piece)
            {
                self.stream(lane).advance(piece.len());
            }
        }
        if mem::take(&mut self.needs_flush) {
            steam.flush(self.connection);
        }
    }

    fn stream(&mut self, lane: Lane) -> &mut Stream {
        if lane == Lane::Bulk { &mut self.bulk } else { &mut self.control }
    }

    fn hand_over(&mut self, steam: &Steam, tag: u8, piece: &[u8]) -> bool {
        let is_taken = steam.send(self.connection, &[&[tag], piece].concat(), tag != UNRELIABLE);
        if is_taken {
            self.pending_bytes += 1 + piece.len();
            self.needs_flush = true;
        }
        is_taken
    }

    /// Gives `deliver` the messages that have arrived whole.
    pub fn receive(
        &mut self,
        steam: &Steam,
        mut deliver: impl FnMut(Lane, Bytes),
    ) -> Result<(), Over> {
        // Asked first, so that all that came before an end is read before the end is reported.
        let status = steam.status(self.connection);
        self.pending_bytes = status.pending_bytes;
        let (connection, mut result) = (self.connection, Ok(()));
        self.has_unread = (0..BATCHES).all(|_| {
            steam.receive(connection, |piece| {
                if result.is_ok() {
                    result = self.handle_piece(piece, &mut deliver);
                }
            })
        });
        result?;
        match status.state {
            State::Ended if !self.has_unread => {
                Err(Over::Gone(ending(steam, connection, Reason::TimedOut)))
            }
            _ => Ok(()),
        }
    }

    fn handle_piece(
        &mut self,
        piece: &[u8],
        deliver: &mut impl FnMut(Lane, Bytes),
    ) -> Result<(), Over> {
        let refuse = |fault: Malformed| Over::Refused(fault.into());
        let (lane, tag, body) = match piece.split_first() {
            Some((&GOODBYE, body)) => {
                let (reason, detail): (u32, String) = codec::decode(body).map_err(refuse)?;
                return Err(Over::Gone(Ending::new(reason_of(reason), detail)));
            }
            Some((&UNRELIABLE, body)) => (Lane::Unreliable, UNRELIABLE, body),
            Some((&tag, body)) if tag & !MORE == CONTROL => (Lane::Control, tag, body),
            Some((&tag, body)) if tag & !MORE == BULK => (Lane::Bulk, tag, body),
            _ => return Err(refuse(Malformed("a message names no lane".into()))),
        };
        let mut whole = Vec::new();
        let message =
            if lane == Lane::Unreliable { &mut whole } else { &mut self.stream(lane).partial };
        let limit = lane.max_message_bytes();
        if body.is_empty() || message.len() + body.len() > limit {
            return Err(refuse(Malformed(format!(
                "a {lane:?} message is empty, or past {limit} bytes"
            ))));
        }
        message.extend_from_slice(body);
        if tag & MORE == 0 {
            deliver(lane, mem::take(message).into());
        }
        Ok(())
    }

    /// Gives up on bulk, and puts `ending` after the control lane's messages.
    pub fn say_goodbye(&mut self, ending: &Ending) {
        self.bulk = Stream::default();
        self.control.push(GOODBYE, codec::encode(&(ending.reason as u32, &ending.detail)));
    }

    /// Discards what arrives, and says whether our goodbye has been delivered, or never can be.
    pub fn linger(&mut self, steam: &Steam) -> bool {
        let status = steam.status(self.connection);
        self.pending_bytes = status.pending_bytes;
        steam.receive(self.connection, |_| {});
        let is_delivered = self.control.waiting.is_empty()
            && status.pending_bytes + status.unacknowledged_bytes == 0;
        is_delivered || status.state == State::Ended
    }

    pub fn close(self, steam: &Steam, ending: &Ending) {
        close(steam, self.connection, ending);
    }
}

impl Stream {
    fn push(&mut self, tag: u8, message: Bytes) {
        self.waiting_bytes += message.len();
        self.waiting.push_back((tag, message));
    }

    fn next_piece(&self) -> Option<(u8, Bytes)> {
        let (tag, message) = self.waiting.front()?;
        Some(match message.len() > PIECE_BYTES {
            true => (tag | MORE, message.slice(..PIECE_BYTES)),
            false => (*tag, message.clone()),
        })
    }

    fn advance(&mut self, bytes: usize) {
        self.waiting_bytes -= bytes;
        match self.waiting.front_mut() {
            Some((_, message)) if message.len() > bytes => message.advance(bytes),
            _ => drop(self.waiting.pop_front()),
        }
    }
}

/// Frees a connection. Its code and text serve if no goodbye gets through.
pub fn close(steam: &Steam, connection: Connection, ending: &Ending) {
    steam.close(connection, FIRST_APP_CODE + ending.reason as i32, &ending.detail);
}

/// Why a connection ended with no goodbye. `failure` is the reason if Steam itself gave up on it.
pub fn ending(steam: &Steam, connection: Connection, failure: Reason) -> Ending {
    match steam.end(connection) {
        (code @ FIRST_APP_CODE..2000, text) => {
            Ending::new(reason_of((code - FIRST_APP_CODE) as u32), text)
        }
        (code, text) => {
            Ending::new(failure, format_args!("Steam's connection ended with {code}: {text}"))
        }
    }
}

fn reason_of(number: u32) -> Reason {
    Reason::from_repr(number).unwrap_or(Reason::Unknown)
}
