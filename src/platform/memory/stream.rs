//! One direction of one link: three lanes that share a send buffer, and the flight after it.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;

use super::LINK_TIMEOUT;
use crate::link::{Ending, Full, Lane};
use crate::platform::pipe::{Conditions, Pipe};
use crate::random::Random;
use crate::time::Time;

/// Bulk is refused while the send buffer takes longer than this to drain.
const BULK_BACKLOG: Duration = Duration::from_millis(100);
/// How much one lane may have on its way or unread. It bounds a link that has no bandwidth limit,
/// or whose receiver is not pumped.
const WINDOW_BYTES: usize = 2 << 20;
/// How long after the round trip a sender concludes that a message was lost.
const RESEND_MARGIN: Duration = Duration::from_millis(10);

const RELIABLE: [Lane; 2] = [Lane::Control, Lane::Bulk];
const LANES: [Lane; 3] = [Lane::Control, Lane::Bulk, Lane::Unreliable];

/// What the network does to one direction at present.
#[derive(Debug, Clone, Copy)]
pub(super) struct Path {
    pub conditions: Conditions,
    pub is_cut: bool,
    pub is_refusing: bool,
}

/// What travels. The control lane opens with a hello and ends with a goodbye.
#[derive(Debug)]
pub(super) enum Payload {
    Hello,
    Message(Bytes),
    Goodbye(Ending),
}

impl Payload {
    fn bytes(&self) -> usize {
        match self {
            Self::Message(message) => message.len(),
            Self::Hello | Self::Goodbye(_) => 0,
        }
    }
}

#[derive(Debug, Clone, Copy)]
struct Flight {
    /// When the copy that gets through leaves the sender.
    leaves: Time,
    arrives: Time,
}

#[derive(Debug)]
struct Parcel {
    payload: Payload,
    /// `None` while a cut holds it back.
    flight: Option<Flight>,
}

/// One lane's unread parcels. Only the first can be read, so a late one holds back the rest.
#[derive(Debug, Default)]
struct Queue {
    parcels: VecDeque<Parcel>,
    bytes: usize,
    /// When the send buffer has nothing more of this lane.
    idle_at: Time,
    /// The size of the message that was refused, until the sender has been pumped with room for it.
    refused_bytes: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Stream {
    path: Path,
    random: Random,
    pipe: Pipe,
    queues: [Queue; 3],
    /// The sender's last pump.
    now: Time,
    /// Set by a cut, and cleared by the sender's first pump after it heals.
    is_held: bool,
    is_abandoned: bool,
}

impl Stream {
    pub fn new(now: Time, path: Path, random: Random) -> Self {
        let (pipe, queues) = Default::default();
        Self { path, random, pipe, queues, now, is_held: path.is_cut, is_abandoned: false }
    }

    /// A cut takes effect at once, on what is in flight too.
    pub fn set_path(&mut self, path: Path) {
        self.path = path;
        if path.is_cut && !self.is_held {
            self.is_held = true;
            self.pipe = Pipe::default();
            self.queues[Lane::Unreliable as usize] = Queue::default();
            for queue in &mut self.queues {
                queue.idle_at = self.now;
                queue.parcels.iter_mut().for_each(|parcel| parcel.flight = None);
            }
        }
    }

    pub fn is_cut(&self) -> bool {
        self.path.is_cut
    }

    /// Whether the sender is gone.
    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned
    }

    /// Whether the receiver has read everything on the control lane.
    pub fn is_delivered(&self) -> bool {
        self.queues[Lane::Control as usize].parcels.is_empty()
    }

    /// The sender's pump: sends what a healed cut held, and notes which lanes have room again.
    pub fn advance(&mut self, now: Time) {
        self.now = now;
        if self.is_healed() {
            self.is_held = false;
            for lane in RELIABLE {
                let held = std::mem::take(&mut self.queues[lane as usize].parcels);
                self.queues[lane as usize].bytes = 0;
                held.into_iter().for_each(|parcel| self.push_reliable(lane, parcel.payload));
            }
        }
        for lane in RELIABLE {
            if self.room_again_at(lane) == Some(now) {
                self.queues[lane as usize].refused_bytes = None;
            }
        }
    }

    /// When [`advance`](Self::advance) has something to do.
    pub fn sender_timeout(&self) -> Option<Time> {
        let [control, bulk] = RELIABLE.map(|lane| self.room_again_at(lane));
        Time::earliest([control, bulk, self.is_healed().then_some(self.now)])
    }

    pub fn send(&mut self, lane: Lane, message: &Bytes) -> Result<(), Full> {
        if lane == Lane::Unreliable {
            self.send_unreliable(message);
        } else if self.room_at(lane, message.len()) == Some(self.now) {
            self.push_reliable(lane, Payload::Message(message.clone()));
        } else {
            self.queues[lane as usize].refused_bytes = Some(message.len());
            return Err(Full);
        }
        Ok(())
    }

    /// Queues a payload whether or not there is room.
    pub fn push_reliable(&mut self, lane: Lane, payload: Payload) {
        let flight = (!self.is_held).then(|| {
            let unbounded = Conditions { buffer_bytes: u32::MAX, ..self.path.conditions };
            // A backlog from before the bandwidth limit was lifted fits no buffer.
            let sent = self.pipe.push(self.now, payload.bytes(), &unbounded);
            let sent = sent.unwrap_or(self.now + self.pipe.backlog(self.now));
            self.queues[lane as usize].idle_at = sent;
            let (resends, flight) = reliable_flight(&self.path.conditions, &mut self.random);
            Flight { leaves: sent + resends, arrives: sent + resends + flight }
        });
        let queue = &mut self.queues[lane as usize];
        queue.bytes += payload.bytes();
        queue.parcels.push_back(Parcel { payload, flight });
    }

    /// The lane with the next arrival, and its time. Only control counts until a link is open.
    pub fn next_arrival(&self, is_open: bool) -> Option<(Time, Lane)> {
        let lanes = if is_open { &LANES[..] } else { &[Lane::Control] };
        let first = |&lane: &Lane| {
            Some((self.queues[lane as usize].parcels.front()?.flight?.arrives, lane))
        };
        lanes.iter().filter_map(first).min()
    }

    /// Takes the next payload that has arrived by `now`.
    pub fn read(&mut self, now: Time, is_open: bool) -> Option<(Lane, Payload)> {
        let (_, lane) = self.next_arrival(is_open).filter(|&(arrives, _)| arrives <= now)?;
        let queue = &mut self.queues[lane as usize];
        let Parcel { payload, .. } = queue.parcels.pop_front()?;
        queue.bytes -= payload.bytes();
        Some((lane, payload))
    }

    /// Takes back a hello that was not read yet, and says whether there was one.
    pub fn recall_hello(&mut self) -> bool {
        let parcels = &mut self.queues[Lane::Control as usize].parcels;
        let is_unread = matches!(parcels.front(), Some(Parcel { payload: Payload::Hello, .. }));
        is_unread && parcels.pop_front().is_some()
    }

    /// The sender is gone. Each lane ends before its first parcel that had yet to leave.
    pub fn abandon(&mut self) {
        self.is_abandoned = true;
        let has_left = |parcel: &&Parcel| parcel.flight.is_some_and(|it| it.leaves <= self.now);
        for queue in &mut self.queues {
            let left = queue.parcels.iter().take_while(has_left).count();
            queue.bytes -= queue.parcels.drain(left..).map(|it| it.payload.bytes()).sum::<usize>();
        }
    }

    fn is_healed(&self) -> bool {
        self.is_held && !self.path.is_cut
    }

    fn room_again_at(&self, lane: Lane) -> Option<Time> {
        self.room_at(lane, self.queues[lane as usize].refused_bytes?)
    }

    /// When a reliable lane takes `bytes`, or `None` if time alone will not make room.
    fn room_at(&self, lane: Lane, bytes: usize) -> Option<Time> {
        let Path { conditions, is_refusing, .. } = self.path;
        let queue = &self.queues[lane as usize];
        let buffer_bytes = conditions.buffer_bytes as usize;
        let mut most_backlog = conditions.time_to_send(buffer_bytes.saturating_sub(bytes));
        if lane == Lane::Bulk {
            most_backlog = most_backlog.min(BULK_BACKLOG);
        }
        let fits = if self.is_held {
            queue.bytes + bytes <= buffer_bytes
                && conditions.time_to_send(queue.bytes) <= most_backlog
        } else {
            queue.bytes + bytes <= WINDOW_BYTES.max(buffer_bytes)
        };
        // An idle lane takes any message, so that neither lane can keep the other out.
        let drained = self.now + self.pipe.backlog(self.now).saturating_sub(most_backlog);
        (!is_refusing && (fits || queue.bytes == 0))
            .then(|| drained.min(queue.idle_at).max(self.now))
    }

    fn send_unreliable(&mut self, message: &Bytes) {
        let queue = &mut self.queues[Lane::Unreliable as usize];
        if self.is_held || self.path.is_refusing || queue.bytes + message.len() > WINDOW_BYTES {
            return;
        }
        let conditions = &self.path.conditions;
        if let Some(leaves) = self.pipe.push(self.now, message.len(), conditions)
            && let Some(flight) = conditions.flight(&mut self.random)
        {
            let arrives = leaves + flight;
            let is_earlier = |it: &Parcel| it.flight.is_some_and(|it| it.arrives <= arrives);
            let place = queue.parcels.partition_point(is_earlier);
            let (payload, flight) = (Payload::Message(message.clone()), Flight { leaves, arrives });
            queue.parcels.insert(place, Parcel { payload, flight: Some(flight) });
            queue.bytes += message.len();
        }
    }
}

/// Draws the time that a reliable message loses to resends, and the flight of the copy that
/// arrives.
pub(super) fn reliable_flight(
    conditions: &Conditions,
    random: &mut Random,
) -> (Duration, Duration) {
    let mut resends = Duration::ZERO;
    while resends < LINK_TIMEOUT {
        match conditions.flight(random) {
            Some(flight) => return (resends, flight),
            None => resends += 2 * conditions.delay + conditions.jitter + RESEND_MARGIN,
        }
    }
    (resends, conditions.delay)
}
