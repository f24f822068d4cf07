//! Lockstep: every peer executes the same frames of inputs.
//!
//! A frame is an entry of the log, so nothing here repairs, migrates or records. The [`Sequencer`]
//! makes frames, and knows nothing of the game or its state. A [`Downlink`] hurries them to one
//! member, whose [`Playout`] says when its game gets each. The hashes that count are the reference
//! peer's, which applies frames like anyone else. A host is both it and the sequencer, unless
//! its server runs a [`Delegate`] for it.

mod delegate;
mod downlink;
mod playout;
mod sequencer;

use std::time::Duration;

pub use self::delegate::Delegate;
pub(crate) use self::downlink::Downlink;
pub(crate) use self::playout::Playout;
pub(crate) use self::sequencer::Sequencer;
use crate::action_log::{Ledger, Pacing};

/// How long a player whose game has stopped goes on answering for frames. Then it is missing.
const GRACE: Duration = Duration::from_secs(1);

/// The rules of a lockstep match.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LockstepOptions {
    /// Frames a second at normal speed, from 1 to 240.
    pub rate: u32,
    /// Every so many frames, at most 3,600, everyone writes the state and hashes are compared.
    pub checkpoint_frames: u32,
    /// How long a frame waits for a late player. That one is then missing, and is not waited for
    /// until it is on time again. With zero, one bad connection never stalls the rest.
    pub wait: Duration,
    /// Everyone's inputs take at least this long, the host's too. At most half a second.
    pub min_input_delay: Duration,
}

impl Default for LockstepOptions {
    fn default() -> Self {
        Self {
            rate: 30,
            checkpoint_frames: 30,
            wait: Duration::ZERO,
            min_input_delay: Duration::ZERO,
        }
    }
}

impl From<&LockstepOptions> for Pacing {
    fn from(options: &LockstepOptions) -> Self {
        let millis = |span: Duration| span.as_millis().try_into().unwrap_or(u32::MAX);
        Self::Lockstep {
            rate: options.rate,
            checkpoint_frames: options.checkpoint_frames,
            wait_ms: millis(options.wait),
            min_input_delay_ms: millis(options.min_input_delay),
        }
    }
}

pub(crate) fn min_input_delay(ledger: &Ledger) -> Duration {
    match ledger.pacing {
        Pacing::Lockstep { min_input_delay_ms, .. } => {
            Duration::from_millis(min_input_delay_ms.into())
        }
        _ => Duration::ZERO,
    }
}

/// The last frame that a player may answer for, whose game has `applied` and whose inputs take
/// `delay`.
pub(crate) fn last_answerable(applied: u64, delay: Duration, head: &Ledger) -> u64 {
    applied.saturating_add(head.frames_in(delay + GRACE))
}
