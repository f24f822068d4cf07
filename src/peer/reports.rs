//! The desync reports that the game can read.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;

use super::context::Context;
use crate::codes::{DesyncCause, Evidence};
use crate::config::MAX_MEMBERS;
use crate::event::Event;
use crate::formats::{Report, ReportedAction, Witness};
use crate::ids::MemberId;
use crate::lobby::Lobby;
use crate::recovery::Finding;
use crate::wire::Case;

/// The latest report on each member, newest first.
#[derive(Default)]
pub(super) struct Reports(VecDeque<Arc<Report>>);

impl Reports {
    /// The older ones are kept while their contents fit `budget_bytes`.
    fn insert(&mut self, report: Report, budget_bytes: usize) {
        let mut bytes = 0;
        self.0.retain(|older| {
            let contents = older.differences.iter().flat_map(|it| it.host.iter().chain(&it.member));
            bytes += contents.map(Bytes::len).sum::<usize>();
            older.member != report.member && bytes <= budget_bytes
        });
        self.0.truncate(MAX_MEMBERS as usize - 1);
        self.0.push_front(Arc::new(report));
    }
    pub fn get(&self, member: MemberId) -> Option<&Arc<Report>> {
        self.0.iter().find(|report| report.member == member)
    }
}

impl Context {
    /// Makes the report on a desync of `member`, and tells the game.
    pub fn file_report(&mut self, lobby: &Lobby, member: MemberId, finding: Finding) {
        let Finding { case: Case { desync, action, witnesses, .. }, evidence, differences } =
            finding;
        let witness = |(member, hash): (_, Option<blake3::Hash>)| Witness {
            member,
            name: lobby.name(member),
            state_hash: hash.map(Into::into),
        };
        let report = Report {
            game: self.config.game.clone(),
            game_version: self.config.game_version.clone(),
            cause: desync.state.map_or(DesyncCause::Failure, |_| DesyncCause::Mismatch),
            version: desync.version,
            agreed: desync.agreed.version,
            action: action.as_ref().map(ReportedAction::of),
            host: lobby.host,
            member,
            witnesses: witnesses.into_iter().map(witness).collect(),
            evidence,
            differences: differences.listed,
            unlisted: differences.unlisted,
        };
        // A new host hears of an old desync, and cannot look into it.
        let is_fuller = |older: &Arc<Report>| {
            (older.version, older.agreed, older.evidence)
                == (report.version, report.agreed, Evidence::Compared)
                && older.host != report.host
        };
        if self.reports.get(member).is_some_and(is_fuller) {
            return;
        }
        self.reports.insert(report, self.config.limits.store_bytes);
        self.events.push(Event::ReportReady { member, version: desync.version });
    }
}
