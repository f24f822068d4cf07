//! The three lanes of an open link: two streams each way, and datagrams.

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{Connection, Dir, StreamId, VarInt};

use super::config::LANE_WINDOW_BYTES;
use super::frames::{self, Frame, Reader};
use crate::codec::Malformed;
use crate::link::{Ending, Full, Lane};

/// A lane is full while this much of it waits for QUIC to have room.
const WAITING_LIMIT_BYTES: usize = 16 << 10;

/// What is half sent and half received on a link.
pub struct Lanes {
    control: Stream,
    bulk: Stream,
}

/// One reliable lane, in both directions.
struct Stream {
    lane: Lane,
    outgoing: StreamId,
    incoming: StreamId,
    /// Frames that QUIC has yet to take.
    waiting: BytesMut,
    /// The budget under which QUIC last took some.
    budget: u64,
    reader: Reader,
}

impl Lanes {
    /// Opens our streams, if the other side allows them.
    pub fn open(connection: &mut Connection) -> Option<Self> {
        let control = Stream::open(connection, Lane::Control)?;
        let bulk = Stream::open(connection, Lane::Bulk)?;
        connection.send_stream(control.outgoing).set_priority(1).ok()?;
        Some(Self { control, bulk })
    }

    /// Takes a whole message or none of it. Only a packet from the other side relieves [`Full`].
    pub fn send(
        &mut self,
        connection: &mut Connection,
        lane: Lane,
        message: &Bytes,
    ) -> Result<(), Full> {
        let bulk_budget = self.bulk.budget;
        let stream = match lane {
            Lane::Control => &mut self.control,
            Lane::Bulk => &mut self.bulk,
            Lane::Unreliable => {
                // A datagram that QUIC refuses is lost, as any may be.
                _ = connection.datagrams().send(message.clone(), true);
                return Ok(());
            }
        };
        if stream.is_full() {
            stream.flush(connection, bulk_budget);
        }
        if stream.is_full() {
            return Err(Full);
        }
        frames::put_message(&mut stream.waiting, message);
        Ok(())
    }

    /// Hands QUIC as much as it has room for.
    pub fn flush(&mut self, connection: &mut Connection) {
        self.control.flush(connection, self.bulk.budget);
        self.bulk.flush(connection, 0);
    }

    /// The next frame that has arrived whole, control first.
    pub fn receive(
        &mut self,
        connection: &mut Connection,
        datagram_bytes: usize,
    ) -> Result<Option<(Lane, Frame)>, Malformed> {
        for stream in [&mut self.control, &mut self.bulk] {
            if let Some(frame) = stream.receive(connection)? {
                return Ok(Some((stream.lane, frame)));
            }
        }
        let Some(message) = connection.datagrams().recv() else { return Ok(None) };
        frames::check_length(Lane::Unreliable, message.len(), datagram_bytes)?;
        Ok(Some((Lane::Unreliable, Frame::Message(message))))
    }

    /// Gives up on bulk, and puts `ending` after the control lane's messages.
    pub fn end(mut self, connection: &mut Connection, ending: &Ending) -> Farewell {
        _ = connection.send_stream(self.bulk.outgoing).reset(VarInt::from_u32(0));
        frames::put_ending(&mut self.control.waiting, ending);
        Farewell(self.control)
    }
}

/// The control lane of a link that we have closed.
pub struct Farewell(Stream);

impl Farewell {
    /// Sends what is left, and then ends the stream, so that QUIC tells when it has all arrived.
    pub fn flush(&mut self, connection: &mut Connection) {
        self.0.flush(connection, LANE_WINDOW_BYTES.into());
        if self.0.waiting.is_empty() {
            // Finishing twice is refused, and does no harm.
            _ = connection.send_stream(self.0.outgoing).finish();
        }
        // The other side may be closing too, and needs credit to get its own ending out.
        if let Ok(mut chunks) = connection.recv_stream(self.0.incoming).read(true) {
            while let Ok(Some(_)) = chunks.next(usize::MAX) {}
        }
    }
}

impl Stream {
    fn open(connection: &mut Connection, lane: Lane) -> Option<Self> {
        let outgoing = connection.streams().open(Dir::Uni)?;
        let incoming = StreamId::new(!connection.side(), Dir::Uni, outgoing.index());
        Some(Self {
            lane,
            outgoing,
            incoming,
            waiting: BytesMut::new(),
            budget: 0,
            reader: Reader::default(),
        })
    }

    fn is_full(&self) -> bool {
        self.waiting.len() >= WAITING_LIMIT_BYTES
    }

    fn flush(&mut self, connection: &mut Connection, bulk_budget: u64) {
        if self.waiting.is_empty() {
            return;
        }
        // QUIC has one budget for the unacknowledged bytes of all streams. Bulk gets enough to keep
        // going through a few losses in a row, and no more, so that a slow link is felt as full
        // soon. Control's goes a little beyond the most that bulk can be using, so that what the
        // peer wants sent first does not find much ahead of it.
        let window = connection.congestion_state().window();
        let share = |windows: u64| (windows * window).min(LANE_WINDOW_BYTES.into());
        let budget = if self.lane == Lane::Bulk { share(8) } else { bulk_budget + share(4) };
        connection.set_send_window(budget);
        // A stream that the other side stopped takes nothing, like one that it does not read.
        let taken = connection.send_stream(self.outgoing).write(&self.waiting).unwrap_or(0);
        self.waiting.advance(taken);
        if taken > 0 {
            self.budget = budget;
        }
        if self.waiting.is_empty() {
            self.waiting = BytesMut::new();
        }
    }

    fn receive(&mut self, connection: &mut Connection) -> Result<Option<Frame>, Malformed> {
        // A stream that was ended or reset has no more frames. An ending or a timeout follows.
        let mut stream = connection.recv_stream(self.incoming);
        let Ok(mut chunks) = stream.read(true) else { return Ok(None) };
        self.reader.next(self.lane, |most| Some(chunks.next(most).ok()??.bytes))
    }
}
