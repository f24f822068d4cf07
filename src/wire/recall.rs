//! How a member that records gets the entries that a load has passed over.

use blake3::Hash;
use serde::{Deserialize, Serialize};

use crate::action_log::{ActionLog, Entry, Place};
use crate::ids::Version;

/// What one answer's entries weigh together, unless the first alone weighs more.
const ANSWER_BYTES: usize = 128 << 10;

/// Asks for the entries up to `through` that follow what a recording has. Chain hashes name the
/// match, so this need not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recall {
    /// Some of the recording's entries, newest first. The newer ones may have been undone.
    pub places: Vec<Place>,
    pub through: Version,
}

/// The first of those entries. The member asks again for more.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recalled {
    /// The newest of the places that the host's log has, if it has any.
    pub after: Option<Place>,
    /// With the state hashes of the checkpoints.
    pub entries: Vec<(Entry, Option<Hash>)>,
}

impl Recall {
    pub const MAX_PLACES: usize = 64;

    pub(crate) fn answer(&self, log: Option<&ActionLog>) -> Recalled {
        let after = log.and_then(|log| self.places.iter().copied().find(|&place| log.holds(place)));
        let mut entries = Vec::new();
        let mut bytes = 0;
        for logged in log.zip(after).into_iter().flat_map(|(log, at)| log.after(at.version)) {
            bytes += logged.entry.weight_bytes();
            if logged.entry.version > self.through || bytes > ANSWER_BYTES && !entries.is_empty() {
                break;
            }
            entries.push((logged.entry.clone(), logged.state));
        }
        Recalled { after, entries }
    }
}
