//! Comparing a checkpoint after the game has played past it.
//!
//! A frame is sent before the host has executed it, so its hash comes later. Waiting for it would
//! pass every hitch of the host's game on to everyone.

use super::{Authority, OnMismatch, Replica, Suspect};
use crate::action_log::Ledger;
use crate::store::Tentative;

/// Each holds a copy of what has changed. With more outstanding, a checkpoint goes uncompared.
const MAX_UNCONFIRMED: usize = 8;

impl Replica {
    /// Finishes a checkpoint's entry, and keeps its writes aside.
    pub(super) fn pass_unconfirmed(&mut self) {
        self.pass_entry();
        if self.unconfirmed.len() < MAX_UNCONFIRMED || self.applied.ended {
            self.unconfirmed.push_back((self.applied.clone(), self.store.tentative()));
        }
    }

    /// Brings the store up to the checkpoints whose hashes have come, and gives our state if one is
    /// where it first differed.
    pub fn confirm(
        &mut self,
        Authority { on_mismatch, is_reference }: Authority,
    ) -> Option<Suspect> {
        let mut suspect = None;
        while self.is_idle()
            && let Some((ledger, tentative)) = self.pop_decided(is_reference)
        {
            let (version, ours) = (ledger.version, tentative.hash());
            let theirs = self.log.get(version).and_then(|logged| logged.state);
            let differs = theirs.is_some_and(|theirs| theirs != ours);
            if differs && self.desync.is_none() {
                suspect = Some(self.suspect(version, Some(ours), self.store.view_of(&tentative)));
            }
            match on_mismatch {
                OnMismatch::Stop if differs => {
                    self.stop(None);
                    break;
                }
                OnMismatch::PlayOn if differs => {}
                OnMismatch::Prevail if differs => {
                    self.log.restate(version, true, Some(ours));
                    self.desync = None;
                }
                _ => self.log.restate(version, true, Some(ours)),
            }
            self.store.confirm(version, tentative, self.unconfirmed.iter_mut().map(|(_, it)| it));
            self.checkpoint = ledger;
            self.log.trim(version, self.limits.log_bytes);
        }
        suspect
    }

    /// The oldest that can be compared. Hashes come in order, so one that a hash has passed is dropped.
    fn pop_decided(&mut self, is_reference: bool) -> Option<(Ledger, Tentative)> {
        while let Some((Ledger { version, .. }, _)) = self.unconfirmed.front() {
            if is_reference || self.log.get(*version).is_some_and(|it| it.state.is_some()) {
                return self.unconfirmed.pop_front();
            }
            self.log.after(*version).find(|later| later.state.is_some())?;
            self.unconfirmed.pop_front();
        }
        None
    }
}
