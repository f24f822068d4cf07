//! The match's ordered entries, and the chain hash over them.

mod entry;
mod frame;
mod ledger;
mod pacing;

use std::collections::VecDeque;

use blake3::Hash;
use serde::{Deserialize, Serialize};

pub use self::entry::{Action, Body, Entry, Origin, Turn, Waivers};
pub(crate) use self::frame::Room;
pub use self::frame::{Frame, Input};
pub use self::ledger::{Bans, Ledger, Receipts, Roster};
pub use self::pacing::{Pacing, Tempo};
use crate::ids::Version;

/// An entry in its place in a log.
#[derive(Debug, Clone)]
pub(crate) struct Logged {
    pub entry: Entry,
    pub chain: Hash,
    /// The host's state hash, for a checkpoint. It is outside the chain hash, because a frame has
    /// one only once the host has executed it.
    pub state: Option<Hash>,
    /// The weight of this log's entries up to and including this one, trimmed ones too.
    end_bytes: u64,
}

impl Logged {
    pub fn place(&self) -> Place {
        Place { version: self.entry.version, chain: self.chain }
    }
}

/// One entry of one history. Logs that have the same place are the same up to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub version: Version,
    pub chain: Hash,
}

/// The newest entries of a match, with no gaps. It is never empty.
#[derive(Debug)]
pub(crate) struct ActionLog {
    entries: VecDeque<Logged>,
}

impl ActionLog {
    /// A log whose first entry is a checkpoint with these hashes.
    pub fn starting_at(entry: Entry, chain: Hash, state: Hash) -> Self {
        let end_bytes = entry.weight_bytes() as u64;
        Self { entries: [Logged { entry, chain, state: Some(state), end_bytes }].into() }
    }

    pub fn first(&self) -> &Logged {
        self.entries.front().expect("a log is never empty")
    }

    pub fn head(&self) -> &Logged {
        self.entries.back().expect("a log is never empty")
    }

    pub fn has_ended(&self) -> bool {
        self.head().entry.body == Body::End
    }

    pub fn get(&self, version: Version) -> Option<&Logged> {
        let index = version.0.checked_sub(self.first().entry.version.0)?;
        self.entries.get(index.try_into().ok()?)
    }

    /// Whether the log has the entry of `place`, after the same history.
    pub fn holds(&self, place: Place) -> bool {
        self.get(place.version).is_some_and(|logged| logged.chain == place.chain)
    }

    pub fn append(&mut self, entry: Entry, state: Option<Hash>) {
        let head = self.head();
        let chain = entry.chain_after(Some(&head.chain));
        let end_bytes = head.end_bytes + entry.weight_bytes() as u64;
        self.entries.push_back(Logged { entry, chain, state, end_bytes });
    }

    /// Makes an entry a checkpoint or not for this peer alone, and `state` the hash that must be
    /// agreed with there. Its chain hash stays.
    pub fn restate(&mut self, version: Version, is_checkpoint: bool, state: Option<Hash>) {
        let index = version.0.saturating_sub(self.first().entry.version.0);
        let logged = &mut self.entries[index as usize];
        (logged.entry.is_checkpoint, logged.state) = (is_checkpoint, state);
    }

    /// The held entries after `version`.
    pub fn after(&self, version: Version) -> impl Iterator<Item = &Logged> {
        let later = self.head().entry.version.0.saturating_sub(version.0);
        self.entries.range((self.entries.len() as u64).saturating_sub(later) as usize..)
    }

    /// The weight of the held entries that are after `after`, up to and including `through`.
    pub fn bytes_between(&self, after: Version, through: Version) -> usize {
        let first = self.first();
        let start = first.end_bytes - first.entry.weight_bytes() as u64;
        let head = self.head().entry.version;
        let end = |version: Version| self.get(version.min(head)).map_or(start, |at| at.end_bytes);
        end(through).saturating_sub(end(after)) as usize
    }

    /// Forgets the oldest entries until the rest fit, but never `keep` or one after it.
    pub fn trim(&mut self, keep: Version, limit_bytes: usize) {
        while let first = self.first()
            && first.entry.version < keep
            && self.head().end_bytes - first.end_bytes + first.entry.weight_bytes() as u64
                > limit_bytes as u64
        {
            self.entries.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::{Epoch, MemberId};

    fn action(version: u64, bytes: &[u8]) -> Entry {
        let action = Action { seat: None, origin: None, salt: None, bytes: bytes.to_vec().into() };
        Entry {
            version: Version(version),
            epoch: Epoch { number: 0, host: MemberId(1) },
            is_checkpoint: false,
            body: Body::Action { action, turn: Turn::default() },
        }
    }

    fn log_of(actions: &[&[u8]]) -> ActionLog {
        let hash = blake3::hash(b"");
        let mut log = ActionLog::starting_at(action(0, b""), hash, hash);
        for (version, bytes) in (1..).zip(actions) {
            log.append(action(version, bytes), None);
        }
        log
    }

    #[test]
    fn the_chain_hash_covers_every_earlier_entry() {
        assert_eq!(log_of(&[b"a", b"z"]).head().chain, log_of(&[b"a", b"z"]).head().chain);
        assert_ne!(log_of(&[b"a", b"z"]).head().chain, log_of(&[b"b", b"z"]).head().chain);
    }

    #[test]
    fn trimming_stops_at_the_checkpoint() {
        let mut log = log_of(&[&[0; 744][..]; 10]);
        log.trim(Version(9), 4000);
        assert_eq!(log.first().entry.version, Version(7));
        log.trim(Version(9), 0);
        assert_eq!(log.first().entry.version, Version(9));
        assert_eq!(log.bytes_between(Version(2), Version(10)), 2000);
    }

    #[test]
    fn the_entries_after_a_version_are_those_that_are_held() {
        let mut log = log_of(&[&b"a"[..]; 5]);
        log.trim(Version(3), 0);
        let after =
            |version| Vec::from_iter(log.after(Version(version)).map(|it| it.entry.version.0));
        assert_eq!(
            [0, 2, 3, 5, u64::MAX].map(after),
            [&[3, 4, 5][..], &[3, 4, 5], &[4, 5], &[], &[]]
        );
    }

    #[test]
    fn an_entry_that_cannot_be_next_is_refused() {
        let log = log_of(&[b"a"]);
        let fault = |entry: Entry| entry.check_after(&log.head().entry, None).unwrap_err().0;
        assert_eq!(action(2, b"").check_after(&log.head().entry, None), Ok(()));
        assert_eq!(fault(action(3, b"")), "entry 3 is out of order");
        let epoch = Epoch { number: 1, host: MemberId(1) };
        assert_eq!(fault(Entry { epoch, ..action(2, b"") }), "entry 2 is from another epoch");
        assert!(fault(Entry { is_checkpoint: true, ..action(2, b"") }).contains("state hash"));
    }
}
