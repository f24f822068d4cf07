//! One direction of a connection: the send buffer, the fixed rate, and the receive buffer.

use std::collections::VecDeque;
use std::time::Duration;

/// What may go out at once after a pause.
const PACKET_BYTES: usize = 1200;

/// A connection's settings. An accepted connection has those of its listen socket.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub rate_min: usize,
    pub rate_max: usize,
    pub send_buffer_bytes: usize,
    pub receive_buffer_bytes: usize,
    pub receive_buffer_messages: usize,
    pub nagle: Duration,
    pub timeout_initial: Duration,
    pub timeout_connected: Duration,
    pub user_data: i64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rate_min: 256 * 1024,
            rate_max: 256 * 1024,
            send_buffer_bytes: 512 * 1024,
            receive_buffer_bytes: 1024 * 1024,
            receive_buffer_messages: 1000,
            nagle: Duration::from_millis(5),
            timeout_initial: Duration::from_secs(10),
            timeout_connected: Duration::from_secs(10),
            user_data: -1,
        }
    }
}

impl Options {
    /// Sets an `ESteamNetworkingConfigValue`.
    pub fn set(&mut self, name: i32, value: i64) -> Result<(), String> {
        match name {
            40 => self.user_data = value,
            _ if value < 0 => return Err(format!("option {name} is {value}, below zero")),
            9 => self.send_buffer_bytes = value as usize,
            10 => self.rate_min = value as usize,
            11 => self.rate_max = value as usize,
            12 => self.nagle = Duration::from_micros(value as u64),
            24 => self.timeout_initial = Duration::from_millis(value as u64),
            25 => self.timeout_connected = Duration::from_millis(value as u64),
            47 => self.receive_buffer_bytes = value as usize,
            48 => self.receive_buffer_messages = value as usize,
            _ => return Err(format!("the stand-in does not know option {name}; add it")),
        }
        Ok(())
    }

    /// Steam estimates nothing, so raising only one bound leaves the rate at the other.
    pub fn bytes_per_second(&self) -> usize {
        self.rate_min.min(self.rate_max).max(1024)
    }

    fn time_to_send(&self, bytes: usize) -> Duration {
        Duration::from_nanos(bytes as u64 * 1_000_000_000 / self.bytes_per_second() as u64)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub bytes: Vec<u8>,
    pub sender: u64,
    pub reliable: bool,
    pub number: i64,
    pub channel: i32,
    /// The receiver's handle.
    pub connection: u32,
    pub user_data: i64,
}

#[derive(Default)]
pub struct Inbox {
    messages: VecDeque<Message>,
    bytes: usize,
}

impl Inbox {
    fn has_room(&self, message: &Message, options: &Options) -> bool {
        self.messages.len() < options.receive_buffer_messages
            && self.bytes + message.bytes.len() <= options.receive_buffer_bytes
    }

    pub fn pop(&mut self) -> Option<Message> {
        self.messages.pop_front().inspect(|message| self.bytes -= message.bytes.len())
    }
}

/// All messages wait in one line, whether reliable or not.
#[derive(Default)]
pub struct Outbox {
    /// Each with the time at which Nagle's timer lets it go.
    waiting: VecDeque<(Duration, Message)>,
    /// The unreliable and the reliable bytes among them.
    waiting_bytes: [usize; 2],
    /// When the sending of earlier messages ends.
    busy_until: Duration,
    /// Each with its time of arrival.
    in_flight: VecDeque<(Duration, Message)>,
    /// When each delivered reliable message's acknowledgement arrives, and its size.
    acknowledgements: VecDeque<(Duration, usize)>,
    last_number: i64,
}

impl Outbox {
    /// Queues a message and returns its number. A full packet does not wait for Nagle's timer.
    pub fn push(&mut self, mut message: Message, now: Duration, options: &Options) -> i64 {
        self.last_number += 1;
        message.number = self.last_number;
        self.waiting_bytes[usize::from(message.reliable)] += message.bytes.len();
        // One timer covers all that gathers while it runs.
        let timer = self.waiting.back().map(|&(due, _)| due).filter(|&due| due > now);
        self.waiting.push_back((timer.unwrap_or(now + options.nagle), message));
        if self.waiting_bytes.iter().sum::<usize>() >= PACKET_BYTES {
            self.flush(now);
        }
        self.last_number
    }

    pub fn flush(&mut self, now: Duration) {
        for (due, _) in self.waiting.iter_mut().rev().take_while(|(due, _)| *due > now) {
            *due = now;
        }
    }

    /// Spends the time up to `now` getting nothing through.
    pub fn stall(&mut self, now: Duration) {
        self.busy_until = self.busy_until.max(now);
    }

    /// Like [`Self::stall`], on a path that loses whatever is not sent again.
    pub fn lose(&mut self, now: Duration) {
        self.stall(now);
        self.in_flight.retain(|(_, message)| message.reliable);
        if std::mem::take(&mut self.waiting_bytes[0]) > 0 {
            self.waiting.retain(|(_, message)| message.reliable);
        }
    }

    pub fn drop_unsent(&mut self) {
        self.waiting.clear();
        self.waiting_bytes = [0; 2];
    }

    /// Puts on the wire what the rate has allowed by `now`.
    pub fn transmit(&mut self, now: Duration, delay: Duration, options: &Options) {
        while let Some((due, message)) = self.waiting.front() {
            let end = self.busy_until.max(*due) + options.time_to_send(message.bytes.len());
            let departure = end.saturating_sub(options.time_to_send(PACKET_BYTES)).max(*due);
            if departure > now {
                break;
            }
            self.busy_until = end;
            self.waiting_bytes[usize::from(message.reliable)] -= message.bytes.len();
            self.in_flight.extend(self.waiting.pop_front().map(|(_, it)| (departure + delay, it)));
        }
    }

    /// Hands over what has arrived. A full inbox drops unreliable messages and holds up the rest.
    pub fn deliver(
        &mut self,
        now: Duration,
        delay: Duration,
        inbox: &mut Inbox,
        options: &Options,
    ) {
        while self.acknowledgements.front().is_some_and(|&(due, _)| due <= now) {
            self.acknowledgements.pop_front();
        }
        while let Some((arrival, message)) = self.in_flight.pop_front() {
            let has_room = inbox.has_room(&message, options);
            if arrival > now || (message.reliable && !has_room) {
                self.in_flight.push_front((arrival, message));
                if arrival <= now {
                    self.stall(now);
                }
                break;
            }
            if message.reliable {
                self.acknowledgements.push_back((arrival + delay, message.bytes.len()));
            }
            if has_room {
                inbox.bytes += message.bytes.len();
                inbox.messages.push_back(message);
            }
        }
    }

    pub fn has_in_flight(&self) -> bool {
        !self.in_flight.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.in_flight.is_empty()
    }

    /// The unreliable and the reliable bytes that have yet to go out.
    pub fn pending(&self, now: Duration, options: &Options) -> [usize; 2] {
        let mut pending = self.waiting_bytes;
        if let Some((due, first)) = self.waiting.front() {
            let spent = now.saturating_sub(self.busy_until.max(*due));
            let sent = (spent.as_secs_f64() * options.bytes_per_second() as f64) as usize;
            pending[usize::from(first.reliable)] -= sent.min(first.bytes.len());
        }
        pending
    }

    /// The reliable bytes that have gone out and are not yet acknowledged.
    pub fn unacked(&self, now: Duration, options: &Options) -> usize {
        let in_flight = self.in_flight.iter().filter(|(_, message)| message.reliable);
        let delivered = self.acknowledgements.iter().filter(|&&(due, _)| due > now);
        self.waiting_bytes[1] - self.pending(now, options)[1]
            + in_flight.map(|(_, message)| message.bytes.len()).sum::<usize>()
            + delivered.map(|&(_, bytes)| bytes).sum::<usize>()
    }
}
