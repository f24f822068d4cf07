//! What a desync was: where two stores first differed, and how.

mod layout;
mod text;

use bytes::Bytes;

pub use self::text::{Listed, Rows};
use crate::action_log::Action;
use crate::codes::{DesyncCause, Evidence};
use crate::config::Config;
use crate::ids::{MemberId, Seat, Version};
use crate::store::{Comparison, Difference, Differences, View};

/// Two stores at the first checkpoint where they differ.
///
/// `{}` shows it to a person, with long lists and contents cut short, and `{:#}` shows it all.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The game's name.
    pub game: String,
    /// The version of the game that made it.
    pub game_version: String,
    /// How the desync was found.
    pub cause: DesyncCause,
    /// The first bad checkpoint, or the entry that failed.
    pub version: Version,
    /// The last checkpoint that both sides agreed on.
    pub agreed: Version,
    /// The action at `version`, if that entry is one and was still held.
    pub action: Option<ReportedAction>,
    /// The host. For a development check, the peer that checked: its store is the host's side.
    pub host: MemberId,
    /// Who disagreed. For a development check, the checker again: its game is the member's side.
    pub member: MemberId,
    /// Everyone's state hash at `version`, the host's and the member's too.
    pub witnesses: Vec<Witness>,
    /// Whether the two stores could be compared.
    pub evidence: Evidence,
    /// The records that differ, by table and then by id.
    pub differences: Vec<Difference>,
    /// How many more differ than are listed.
    pub unlisted: u64,
}

/// The action after which two stores differed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportedAction {
    /// `None` for one that is nobody's, such as the start of a turn.
    pub seat: Option<Seat>,
    /// Who asked for it. `None` for the host's own.
    pub member: Option<MemberId>,
    /// What the game was given to execute.
    pub bytes: Bytes,
}

impl ReportedAction {
    pub(crate) fn of(action: &Action) -> Self {
        let member = action.origin.map(|origin| origin.member);
        Self { seat: action.seat, member, bytes: action.bytes.clone() }
    }
}

/// What one peer had at the version of a desync.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// Who it is.
    pub member: MemberId,
    /// Its own choice: show it as plain text.
    pub name: String,
    /// `None` if it had not executed that version.
    pub state_hash: Option<[u8; 32]>,
}

impl Report {
    /// A report of a peer's on itself, with no action or witness yet.
    pub(crate) fn of_own(
        (config, member): (&Config, MemberId),
        (cause, version): (DesyncCause, Version),
        [host_side, member_side]: [View; 2],
    ) -> Self {
        let Differences { listed, unlisted } = Comparison::new(host_side, member_side).finish();
        Self {
            game: config.game.clone(),
            game_version: config.game_version.clone(),
            cause,
            version,
            agreed: version,
            action: None,
            host: member,
            member,
            witnesses: Vec::new(),
            evidence: Evidence::Compared,
            differences: listed,
            unlisted,
        }
    }
    /// Whether two or more members have a hash, all the same, and it is not the host's. The host is
    /// then the likely one to have state that it does not write.
    pub fn is_host_alone(&self) -> bool {
        let members = self.witnesses.iter().filter(|witness| witness.member != self.host);
        let hashes: Vec<_> = members.filter_map(|witness| witness.state_hash).collect();
        let hosts = self.witness(self.host).and_then(|host| host.state_hash);
        hashes.len() >= 2
            && hashes.iter().all(|hash| *hash == hashes[0])
            && hosts.is_some_and(|hash| hash != hashes[0])
    }

    fn witness(&self, member: MemberId) -> Option<&Witness> {
        self.witnesses.iter().find(|witness| witness.member == member)
    }
}
