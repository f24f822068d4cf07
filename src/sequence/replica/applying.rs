//! The game executing the log's entries, and what happens when its state is then not the log's.

use blake3::Hash;

use super::{Replica, Step};
use crate::action_log::{Body, Entry, Logged, Waivers};
use crate::error::{Result, ensure, error};
use crate::event::{Event, Events};
use crate::ids::Version;
use crate::store::{Key, Records, View};
use crate::wire::Desync;

/// What a peer does when its hash is not the log's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnMismatch {
    Stop,
    PlayOn,
    /// Makes its own hash the log's. A host has nobody to be repaired from.
    Prevail,
}

/// How a peer stands to the log's hashes.
#[derive(Clone, Copy)]
pub(crate) struct Authority {
    pub on_mismatch: OnMismatch,
    /// Where the log has no hash, ours becomes it. Anyone else waits for the reference peer's.
    pub is_reference: bool,
}

/// Our state at a desync, kept for the report.
pub(crate) struct Suspect {
    pub desync: Desync,
    pub agreed: Records,
    pub state: View,
}

impl Replica {
    /// The next entry for the game, once the library has applied its own that come before it.
    pub fn peek_entry(&mut self, events: &mut Events) -> Result<Option<&Entry>> {
        ensure!(
            !matches!(self.step, Step::Applying),
            WrongPhase,
            "{}; say that it was applied, or that it failed",
            self.doing()
        );
        self.apply_own_entries(events);
        let next = self.log.get(self.applied.version.next()).filter(|_| self.is_idle());
        Ok(next.map(|logged| &logged.entry))
    }

    /// Applies the library's entries, up to the next that is the game's.
    pub fn apply_own_entries(&mut self, events: &mut Events) {
        while let Some(logged) = self.log.get(self.applied.version.next())
            && self.is_idle()
            && !logged.entry.is_for_game()
        {
            self.applied.apply(&logged.entry, logged.chain);
            let version = logged.entry.version;
            match logged.entry.body {
                Body::Seat { seat, holder, is_ai } => {
                    events.push(Event::SeatChanged { seat, holder, is_ai, version });
                }
                Body::Tempo(tempo) => events.push(Event::TempoChanged { tempo, version }),
                _ => {}
            }
        }
    }

    /// Starts on the entry that [`Self::peek_entry`] gave.
    pub fn start_applying(&mut self) {
        self.start(Step::Applying);
    }

    /// Finishes an entry, and gives our state if this is where it first differed.
    pub fn applied(&mut self, authority: Authority) -> Result<Option<Suspect>> {
        let Logged { entry: Entry { version, is_checkpoint, .. }, mut state, .. } =
            *self.require_applying()?;
        let ours = is_checkpoint.then(|| self.store.staged_hash());
        if is_checkpoint
            && (state.is_none() && !authority.is_reference || !self.unconfirmed.is_empty())
        {
            self.pass_unconfirmed();
            return Ok(self.confirm(authority));
        }
        if is_checkpoint && state.is_none() {
            state = ours;
            self.log.restate(version, true, ours);
        }
        let Some(ours) = ours.filter(|_| ours != state) else {
            self.finish_entry();
            return Ok(None);
        };
        let suspect = self
            .desync
            .is_none()
            .then(|| self.suspect(version, Some(ours), self.store.staged_view()));
        match authority.on_mismatch {
            OnMismatch::Stop => self.stop(Some(self.store.staged_keys().cloned().collect())),
            OnMismatch::PlayOn => self.finish_entry(),
            OnMismatch::Prevail => {
                self.log.restate(version, true, Some(ours));
                self.desync = None;
                self.finish_entry();
            }
        }
        Ok(suspect)
    }

    /// The library's checks that the entry being applied has passed over. The host's own actions ask
    /// for nothing, so theirs are read off the turn.
    pub fn waivers(&self) -> Waivers {
        let Some(action) = self.applying().and_then(|logged| logged.entry.action()) else {
            return Waivers::default();
        };
        let is_out_of_turn =
            action.seat.is_some_and(|seat| !self.applied.turn.active.contains(&seat));
        action
            .origin
            .map_or(Waivers { turn: is_out_of_turn, version: false }, |origin| origin.waivers)
    }

    /// Gives up on an entry.
    pub fn failed(&mut self) -> Result<Suspect> {
        let suspect =
            self.suspect(self.require_applying()?.entry.version, None, self.store.staged_view());
        self.stop(None);
        Ok(suspect)
    }

    pub(super) fn suspect(&mut self, version: Version, state: Option<Hash>, view: View) -> Suspect {
        let desync = *self.desync.insert(Desync { version, state, agreed: self.mark() });
        Suspect { desync, agreed: self.store.records().clone(), state: view }
    }

    /// The entry that the game has taken.
    pub fn applying(&self) -> Option<&Logged> {
        let is_applying = matches!(self.step, Step::Applying);
        self.log.get(self.applied.version.next()).filter(|_| is_applying)
    }

    pub fn require_applying(&self) -> Result<&Logged> {
        self.applying()
            .ok_or_else(|| error!(WrongPhase, "no entry is being applied: {}", self.doing()))
    }

    /// Leaves the store at the last checkpoint that we agreed with.
    pub(super) fn stop(&mut self, written: Option<Vec<Key>>) {
        self.store.discard_staged();
        self.unconfirmed.clear();
        self.step = Step::Stopped(written);
    }
}
