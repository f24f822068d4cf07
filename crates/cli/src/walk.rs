//! Going through a replay a version at a time, with one of them in memory.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use instep::action_log::Ledger;
use instep::{Cursor, Entry, EntryKind, Item, Join, Keyframe, Replay, Save, Version};

/// All that a replay has of one version.
pub struct Step {
    pub entry: Entry,
    /// As of that entry.
    pub ledger: Ledger,
    /// The state hash, unless an action or a frame has come since the last checkpoint.
    pub state: Option<[u8; 32]>,
    /// How it stands to the step before it.
    pub join: Join,
    /// Its records are packed until [`Walk::unpack`].
    pub keyframe: Option<Box<Keyframe>>,
}

impl Step {
    pub fn version(&self) -> Version {
        self.entry.version
    }
}

/// It ends at any damage, which [`Walk::finish`] then gives.
pub struct Walk<'a> {
    replay: &'a Replay,
    cursor: Cursor,
    /// What was read to see whether the last entry has a keyframe.
    ahead: Option<Item>,
    state: Option<[u8; 32]>,
    damage: Option<anyhow::Error>,
    has_ended: bool,
}

impl<'a> Walk<'a> {
    pub fn new(replay: &'a Replay) -> Self {
        let (ahead, state, damage, has_ended) = Default::default();
        Self { replay, cursor: replay.cursor(Version(0)), ahead, state, damage, has_ended }
    }

    /// The keyframe of the latest step, if it has one that is whole.
    pub fn unpack(&mut self, step: &Step) -> Option<Save> {
        let unpacked = self.replay.unpack(step.keyframe.as_ref()?, &mut self.cursor);
        let place = || format!("the keyframe of version {} does not unpack", step.version());
        unpacked.with_context(place).map_err(|cause| self.stop(cause)).ok()
    }

    /// Checks what is left, and fails unless the file was whole.
    pub fn finish(mut self, path: &Path) -> Result<()> {
        while let Some(step) = self.next() {
            self.unpack(&step);
        }
        let known = self.replay.damage().map(|damage| anyhow!(damage.clone()));
        self.damage.or(known).map_or(Ok(()), Err).with_context(|| format!("{path:?} is not whole"))
    }

    fn stop(&mut self, cause: anyhow::Error) {
        (self.damage, self.has_ended) = (Some(cause), true);
    }

    /// The next entry or keyframe.
    fn read(&mut self) -> Option<Item> {
        // A file that is being recorded has grown since it was opened.
        let last = self.replay.last_version();
        while !self.has_ended {
            match self.cursor.read() {
                Ok(Some(Item::Name(..))) => {}
                Ok(Some(item)) if self.cursor.ledger()?.version <= last => return Some(item),
                Err(cause) if self.replay.damage().is_none() => self.stop(cause.into()),
                _ => self.has_ended = true,
            }
        }
        None
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let step = match self.ahead.take().or_else(|| self.read())? {
            Item::Entry(recorded) => {
                let (entry, ledger) = (recorded.entry, self.cursor.ledger()?.clone());
                let is_played = matches!(entry.kind(), EntryKind::Action | EntryKind::Frame);
                let unchanged = self.state.filter(|_| !is_played);
                let state = recorded.state.map(Into::into).or(unchanged);
                let keyframe = match self.read() {
                    Some(Item::Keyframe(keyframe)) if keyframe.join == Join::Same => Some(keyframe),
                    other => {
                        self.ahead = other;
                        None
                    }
                };
                Step { entry, ledger, state, join: Join::Same, keyframe }
            }
            Item::Keyframe(keyframe) => Step {
                entry: keyframe.entry.clone(),
                ledger: keyframe.ledger.clone(),
                state: Some(keyframe.summary.state.into()),
                join: keyframe.join,
                keyframe: Some(keyframe),
            },
            Item::Name(..) => unreachable!("reading passes names"),
        };
        self.state = step.state;
        Some(step)
    }
}
