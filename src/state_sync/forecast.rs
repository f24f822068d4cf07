//! Which of a member's inputs the host's state does not yet reflect.
//!
//! A tick names our last input that it includes, and how long that has been in effect. Together
//! they give the moment on our own clock that the tick has got to. The rest is ours to predict.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;

use crate::ids::Seat;
use crate::time::Time;
use crate::wire::Receipt;

/// With no word from the host, a unit runs no further ahead than this.
const HORIZON: Duration = Duration::from_secs(1);
/// How many changes of one seat, and how many numbers, are remembered.
const MAX_KEPT: usize = 1024;

#[derive(Default)]
pub(crate) struct Forecast {
    /// What each seat's input was set to and when, from the one in effect at `reflected` on.
    settings: BTreeMap<Seat, VecDeque<(Time, Bytes)>>,
    /// When each number was given, from the last that a tick included on.
    numbers: VecDeque<(u64, Time)>,
    /// The moment that the store has got to. Unknown until a tick has come.
    reflected: Option<Time>,
}

impl Forecast {
    pub fn handle_setting(&mut self, now: Time, seat: Seat, bytes: &[u8]) {
        push(self.settings.entry(seat).or_default(), (now, Bytes::copy_from_slice(bytes)));
    }

    pub fn handle_number(&mut self, now: Time, number: u64) {
        push(&mut self.numbers, (number, now));
    }

    /// The store has been replaced, and nothing says of what moment it is.
    pub fn after_load(self) -> Self {
        Self { reflected: None, ..self }
    }

    /// The store has been brought to a tick.
    pub fn handle_tick(&mut self, now: Time, receipt: Receipt) {
        self.numbers.retain(|&(number, _)| number >= receipt.input);
        let included = self.numbers.front().filter(|(number, _)| *number == receipt.input);
        let held_until =
            included.map(|&(_, sent_at)| sent_at + Duration::from_micros(receipt.held_us));
        // If the next input was held up, the host ran on with the last for longer than we did.
        let next = self.numbers.get(included.is_some().into()).map(|&(_, sent_at)| sent_at);
        let reflected = Time::earliest([held_until, next]).unwrap_or(now).max(now - HORIZON);
        self.reflected = Some(reflected);
        for settings in self.settings.values_mut() {
            let past = settings.partition_point(|(set_at, _)| *set_at <= reflected);
            settings.drain(..past.saturating_sub(1));
        }
    }

    /// A seat's inputs since the store's moment, each with how long it was in effect.
    pub fn unconfirmed(&self, now: Time, seat: Seat) -> impl Iterator<Item = (&[u8], Duration)> {
        let from = self.reflected.unwrap_or(now);
        let until = now.min(from + HORIZON);
        let settings = self.settings.get(&seat).into_iter().flatten();
        let ends = settings.clone().skip(1).map(|(set_at, _)| *set_at).chain([until]);
        let spans = settings
            .zip(ends)
            .map(move |((set_at, bytes), end)| (&bytes[..], end.min(until) - from.max(*set_at)));
        spans.filter(|(_, span)| !span.is_zero())
    }
}

fn push<T>(queue: &mut VecDeque<T>, item: T) {
    queue.drain(..queue.len().saturating_sub(MAX_KEPT - 1));
    queue.push_back(item);
}
