//! What a game can do about a desync or a lost host.

use std::sync::Arc;

use crate::codes::{DesyncCause, HostState};
use crate::error::{Result, ensure, error};
use crate::formats::{Report, ReportedAction, Witness};
use crate::ids::MemberId;
use crate::peer::{Peer, Role};
use crate::store::View;

impl Peer {
    /// Has one member, or with `None` all, load the host's latest checkpoint.
    pub fn push_force_update(&mut self, member: Option<MemberId>) -> Result<()> {
        self.as_host(|host, cx| host.force_update(cx, member))
    }

    /// Stops applying entries, and asks the host for its latest checkpoint. Asking again before the
    /// load event changes nothing. After [`crate::Event::RepairFailed`] this is one more attempt.
    pub fn request_force_update(&mut self) -> Result<()> {
        ensure!(!self.is_host(), WrongPhase, "the host has nobody to ask for a force update");
        match &mut self.role {
            Role::Member(member) if self.cx.is_in_match() => member.request_force_update(&self.cx),
            Role::Parted(_) => {}
            _ => return Err(error!(WrongPhase, "this peer is in no match")),
        }
        self.changed();
        Ok(())
    }

    /// The latest report on a member's desync. A member has only its own. A host forgets the oldest
    /// when their contents exceed the store's limit.
    pub fn desync_report(&self, member: MemberId) -> Option<Arc<Report>> {
        self.cx.reports.get(member).cloned()
    }

    /// Ends a snapshot by comparing it with the store, and gives a report if they differ: the game
    /// has changed its state outside an entry, or has not written a record that it changed. If the
    /// store lacks the last action the check is refused, and the snapshot is over all the same.
    pub fn check_snapshot(&mut self) -> Result<Option<Arc<Report>>> {
        let written = self.cx.play.require_mut()?.end_snapshot_for_check();
        self.changed();
        let (written, cx, replica) = (written?, &self.cx, self.cx.play.require()?);
        if written.totals().hash() == replica.state_hash() {
            return Ok(None);
        }

        let version = replica.checkpoint_ledger().version;
        let sides = [replica.store.records().clone(), written].map(View::from);
        let action = replica.log.get(version).and_then(|logged| logged.entry.action());
        let (name, state_hash) = (cx.config.player_name.clone(), Some(replica.state_hash().into()));
        Ok(Some(Arc::new(Report {
            action: action.map(ReportedAction::of),
            witnesses: vec![Witness { member: cx.id, name, state_hash }],
            ..Report::of_own((&cx.config, cx.id), (DesyncCause::Check, version), sides)
        })))
    }

    /// Whether we have a host.
    pub fn host_state(&self) -> HostState {
        match &self.role {
            Role::Member(member) => member.host_state(),
            _ => HostState::Present,
        }
    }

    /// Having lost the host, becomes the host of a separate match that never merges back. The AI
    /// plays for everyone else, unless they join it by its invite.
    ///
    /// False if we have a host after all, which can happen at any time.
    pub fn go_on_alone(&mut self) -> Result<bool> {
        self.lobby()?;
        let Role::Member(member) = &mut self.role else { return Ok(false) };
        let Some(mandate) = member.go_on_alone() else { return Ok(false) };
        self.take_over(mandate);
        self.changed();
        Ok(true)
    }
}
