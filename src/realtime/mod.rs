//! What lockstep and state sync share: a beat, and inputs that reach the host exactly once.
//!
//! A player's [`InputQueue`] numbers its inputs, and repeats them until the host has heard them. It
//! keeps them until the ledger shows them in a frame, so that a new host can be told again. The
//! host's [`Intake`] takes each number once, and holds the inputs for their frame.

mod intake;
mod metronome;
mod queue;

use std::time::Duration;

pub(crate) use self::intake::Intake;
pub(crate) use self::metronome::{Metronome, fraction};
pub(crate) use self::queue::InputQueue;
use crate::action_log::Ledger;
use crate::time::Time;

/// What one player's inputs may weigh while they wait for a frame. They fit one reliable message.
const WAITING_BYTES: usize = 256 << 10;

/// How much of a hold-up is made up for at once. It lets a game draw four times a second.
pub(crate) const SLACK: Duration = Duration::from_millis(250);

/// When to repeat a datagram that was sent at `sent_at`. While frames flow, the next comes first.
pub(crate) fn repeat_at(sent_at: Time, ledger: &Ledger) -> Time {
    sent_at + (ledger.period() * 3 / 2).min(Duration::from_millis(100))
}
