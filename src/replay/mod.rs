//! Recording a match, and the three ways of going through a recording: playback, verification and
//! the sync test.
//!
//! Each of the three stands where a member has its host. It appends the file's entries to a
//! [`Replica`] and cues its loads, so the game makes the calls that it always does.

mod pace;
mod playback;
mod recorder;
mod sync_test;
mod tape;
mod verifier;

pub use self::pace::FULL_SPEED;
pub(crate) use self::playback::Playback;
pub use self::playback::{PlaybackInfo, PlaybackOptions};
pub(crate) use self::recorder::{Order, Recorder, Surroundings};
pub(crate) use self::sync_test::SyncTest;
pub use self::sync_test::SyncTestResult;
pub(crate) use self::verifier::Verifier;
pub use self::verifier::{Verification, VerifyOptions};
use crate::codes::{LoadCause, MatchEnd};
use crate::event::Events;
use crate::sequence::{Checkpoint, OnMismatch, Replica, Suspect};
use crate::time::Time;

/// The file has every entry, so the log keeps only what a game may want to show.
const LOG_BYTES: usize = 1 << 20;

/// What a peer does with a replay.
#[expect(clippy::large_enum_variant, reason = "a peer has one at most, and boxes it")]
pub(crate) enum Viewing {
    Playback(Playback),
    Verification(Verifier),
    SyncTest(SyncTest),
}

/// What the peer has to do next.
pub(crate) enum Cue {
    Load(Box<Checkpoint>, LoadCause),
    /// Take the game back to the replica's own checkpoint.
    Reload(LoadCause),
    End(MatchEnd),
}

impl Viewing {
    /// Feeds the replica until the game has something to do.
    pub fn advance(
        &mut self,
        replica: &mut Replica,
        now: Time,
        events: &mut Events,
    ) -> Option<Cue> {
        if !replica.is_between_steps() {
            return None;
        }
        let checkpoint = replica.checkpoint_ledger().version;
        replica.log.trim(checkpoint, LOG_BYTES);
        replica.store.retain_from(checkpoint);
        match self {
            Self::Playback(playback) => playback.advance(replica, now, events),
            Self::Verification(verifier) => verifier.advance(replica, events),
            Self::SyncTest(test) => test.advance(replica, events),
        }
    }

    pub fn on_mismatch(&self) -> OnMismatch {
        match self {
            Self::Playback(_) => OnMismatch::PlayOn,
            Self::Verification(_) | Self::SyncTest(_) => OnMismatch::Stop,
        }
    }

    /// The game is done with an entry, and has failed or got another state if there is a `suspect`.
    pub fn handle_entry_done(&mut self, suspect: Option<Suspect>, events: &mut Events) {
        match self {
            Self::Playback(playback) => playback.handle_entry_done(suspect, events),
            Self::Verification(_) => {}
            Self::SyncTest(test) => test.handle_entry_done(suspect),
        }
    }
}
