//! The game's whole state between two entries, written for a save or a check and for nothing else.

use std::mem;

use super::{Replica, Step};
use crate::action_log::Ledger;
use crate::error::{Result, ensure, error};
use crate::store::{Records, Store};

impl Replica {
    pub fn begin_snapshot(&mut self) -> Result<()> {
        ensure!(
            self.is_idle(),
            WrongPhase,
            "a snapshot is taken between entries, and {}",
            self.doing()
        );
        let empty = Store::new(self.applied.version, Records::default(), self.limits);
        self.step = Step::Snapshot(Box::new(empty));
        Ok(())
    }

    pub fn is_in_snapshot(&self) -> bool {
        matches!(self.step, Step::Snapshot(_))
    }

    /// Ends the snapshot, and gives what was written.
    pub fn end_snapshot(&mut self) -> Result<Records> {
        match mem::replace(&mut self.step, Step::Idle) {
            Step::Snapshot(store) => Ok(store.into_records()),
            other => {
                self.step = other;
                Err(error!(WrongPhase, "no snapshot was begun: {}", self.doing()))
            }
        }
    }

    /// Ends the snapshot, whatever else happens, and gives what was written if the store should
    /// hold the same.
    pub fn end_snapshot_for_check(&mut self) -> Result<Records> {
        let written = self.end_snapshot()?;
        ensure!(
            self.is_store_current(),
            WrongPhase,
            "action {} is not in the store, which is that of version {}; check after a checkpoint",
            self.applied.last_action,
            self.checkpoint.version
        );
        Ok(written)
    }

    /// The newest state that we can vouch for. A snapshot ends here.
    pub fn savable(&mut self) -> Result<(&Ledger, Records)> {
        let stored = self.store.records();
        match self.step {
            Step::Snapshot(_) => self.end_snapshot().map(|records| (&self.applied, records)),
            Step::Loading { .. } | Step::Stopped(_) => Ok((&self.checkpoint, stored.clone())),
            Step::Idle if self.is_store_current() => Ok((&self.applied, stored.clone())),
            Step::Idle => Err(error!(
                WrongPhase,
                "action {} is not in the store; begin a snapshot and write the state, then save",
                self.applied.last_action
            )),
            Step::Applying | Step::Authoring(_) => {
                Err(error!(WrongPhase, "a match is saved between entries, and {}", self.doing()))
            }
        }
    }
}
