//! The game replacing its state with the store's.

use super::{Replica, Step};
use crate::codes::LoadCause;
use crate::error::{Result, ensure, error};
use crate::event::{Event, Events};
use crate::ids::{LoadId, Version};
use crate::store::{Key, Records, Store};

impl Replica {
    /// Forgets all that the game did since the last checkpoint, and asks it to load that. Until it
    /// has, its state is that of version `had`, and differs in the `changed` records, or in any.
    pub fn load(
        &mut self,
        (load, cause): (LoadId, LoadCause),
        had: Version,
        changed: Option<Vec<Key>>,
        events: &mut Events,
    ) {
        self.store.discard_staged();
        self.unconfirmed.clear();
        (self.applied, self.desync) = (self.checkpoint.clone(), None);
        let (version, count) =
            (self.checkpoint.version, changed.as_ref().map(|keys| keys.len() as u64));
        self.step = Step::Loading { load, had, differing: None, changed, written: None };
        events.push(Event::Load { load, cause, version, changed: count });
    }

    /// The records that the load in progress changes, if only some, or that the last tick did.
    pub fn changed(&self) -> Result<Option<&[Key]>> {
        match &self.step {
            Step::Loading { changed, .. } => Ok(changed.as_deref()),
            _ if self.pacing().is_state_sync() => {
                Ok(Some(self.ticked.as_deref().unwrap_or_default()))
            }
            _ => Err(error!(WrongPhase, "no load is in progress: {}", self.doing())),
        }
    }

    /// The records in which the game's state differs from the checkpoint, if we know them all.
    pub fn unsaved(&self) -> Option<&[Key]> {
        match &self.step {
            Step::Idle if self.is_store_current() => Some(&[]),
            Step::Stopped(written) => written.as_deref(),
            _ => None,
        }
    }

    /// Has [`Self::loaded`] give what the game writes back during the load in progress.
    pub fn keep_write_back(&mut self) {
        if let Step::Loading { written, .. } = &mut self.step {
            *written = Some(Box::new(Store::new(Version(0), Records::default(), self.limits)));
        }
    }

    pub fn loaded(&mut self, done: LoadId, events: &mut Events) -> Result<Option<Records>> {
        let Step::Loading { load, differing, written, .. } = &mut self.step else {
            return Err(error!(WrongPhase, "load {done} is not in progress: {}", self.doing()));
        };
        ensure!(*load == done, BadArgument, "the load in progress is {load}, not {done}");
        if let Some((Key { table, id }, count)) = differing.take() {
            events.push(Event::LoadDiffers { table: table.to_string(), id, count });
        }
        let written = written.take().map(|store| store.into_records());
        self.step = Step::Idle;
        Ok(written)
    }
}
