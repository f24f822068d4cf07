//! Making entries on the host, and applying them everywhere.

use crate::action_log::{Entry, Turn, Waivers};
use crate::codes::CheckpointChoice;
use crate::error::{Result, check_size, error};
use crate::event::Event;
use crate::ids::{Seat, Version};
use crate::peer::{Peer, Role, host};
use crate::replay::Viewing;
use crate::sequence::{Authority, OnMismatch, Replica, Suspect};

impl Peer {
    /// Begins an action of the host's own: its player's, the AI's, or with no seat a follow-up such
    /// as the start of a turn. Execute it, write the state, then commit or abort.
    pub fn begin_action(&mut self, seat: Option<Seat>, action: &[u8]) -> Result<()> {
        check_size("the action", action.len(), self.cx.config.limits.payload_bytes)?;
        self.host_only(|host, cx| host.begin_action(cx, seat, action))
    }

    /// Whether committing the begun entry with this turn id, and the default choice, makes it a
    /// checkpoint. If not, the game need not write its state.
    pub fn is_checkpoint_due(&mut self, turn_id: u64) -> Result<bool> {
        self.host_only(|_, cx| host::is_checkpoint(cx, turn_id, CheckpointChoice::Default))
    }

    /// Appends the begun entry to the log and sends it, with who may act next.
    pub fn commit(&mut self, turn: Turn, checkpoint: CheckpointChoice) -> Result<Version> {
        self.as_host(|host, cx| host.commit(cx, turn, checkpoint))
    }

    /// Gives up the begun entry. Unless that was a match's start, the game is asked to load the
    /// last checkpoint, and then applies the entries since.
    pub fn abort(&mut self) -> Result<()> {
        self.as_host(|host, cx| host.abort(cx))
    }

    /// The next entry to execute. If it is a checkpoint, write the state too. Then call
    /// [`Peer::applied`] or [`Peer::failed`]. A lockstep frame comes only when it is due.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.next_entry_if(|_| Ok(()))
    }

    /// Takes the next entry only if `fits` agrees.
    pub(crate) fn next_entry_if(
        &mut self,
        fits: impl FnOnce(&Entry) -> Result<()>,
    ) -> Result<Option<Entry>> {
        let is_held = matches!(self.viewing(), Some(Viewing::Playback(it)) if it.is_holding());
        if !self.cx.is_in_match()
            || self.is_awaiting_checkpoint()
            || is_held
            || self.cx.is_state_sync()
        {
            return Ok(None);
        }
        let Some(replica) = self.cx.play.replica_mut() else { return Ok(None) };
        let before = replica.applied_ledger().version;
        let entry = replica.peek_entry(&mut self.cx.events)?.cloned();
        let has_moved = replica.applied_ledger().version != before;
        let Some(entry) = self.pace(entry) else {
            // The library's own entries may have been all that a host had left to apply.
            if has_moved {
                self.changed();
            }
            return Ok(None);
        };
        fits(&entry)?;
        entry.frame().into_iter().for_each(|frame| self.spend_frame(frame.number));
        self.cx.play.require_mut()?.start_applying();
        self.record();
        Ok(Some(entry))
    }

    /// The library's checks that the entry just taken has passed over, for a verifier's game to allow
    /// or refuse. One of the host's own is out of turn if its seat is not active.
    pub fn entry_waivers(&self) -> Waivers {
        self.cx.play.replica().map(Replica::waivers).unwrap_or_default()
    }

    /// Whether the entry just taken need not be shown: a seek is passing it, and a load will follow.
    /// Nor need any of a verification or a sync test.
    pub fn is_entry_skipped(&self) -> bool {
        match self.viewing().zip(self.cx.play.replica()) {
            Some((Viewing::Playback(playback), replica)) => playback.skips(replica.reached()),
            other => other.is_some(),
        }
    }

    /// Finishes the entry just taken. At a checkpoint the hashes are compared, and if they differ
    /// an [`Event::Desync`] and a repair follow.
    pub fn applied(&mut self) -> Result<()> {
        self.check_judged()?;
        let authority = self.authority();
        let suspect = self.cx.play.require_mut()?.applied(authority)?;
        self.finish_entry(suspect);
        self.cx.settle_applied();
        self.changed();
        Ok(())
    }

    fn authority(&self) -> Authority {
        let on_mismatch = match (&self.role, self.cx.config.report_only) {
            (Role::Viewer(viewer), _) => viewer.viewing.on_mismatch(),
            (Role::Host(host), false) if host.is_on_probation() => OnMismatch::Stop,
            (Role::Host(_), _) => OnMismatch::Prevail,
            (_, true) => OnMismatch::PlayOn,
            (_, false) => OnMismatch::Stop,
        };
        Authority { on_mismatch, is_reference: !matches!(self.role, Role::Member(_)) }
    }

    /// Compares the checkpoints whose hashes have come since the game passed them. It moves the
    /// store, so it waits for the game's thread.
    pub(in crate::peer) fn confirm_checkpoints(&mut self) {
        let authority = self.authority();
        let is_live = self.cx.is_in_match() && !self.is_awaiting_checkpoint();
        let replica = self.cx.play.replica_mut().filter(|_| is_live);
        if let Some(suspect) = replica.and_then(|replica| replica.confirm(authority)) {
            self.finish_entry(Some(suspect));
        }
    }

    fn finish_entry(&mut self, suspect: Option<Suspect>) {
        if let Role::Viewer(viewer) = &mut self.role {
            viewer.viewing.handle_entry_done(suspect, &mut self.cx.events);
        } else if let Some(suspect) = suspect {
            let version = suspect.desync.version;
            self.cx.events.push(Event::Desync { member: self.cx.id, version });
            self.cx.answering.keep(suspect);
        }
    }

    /// Says that the game could not execute the entry just taken. A member is repaired, and a host
    /// rolls back again, or steps down if it has only just taken over.
    pub fn failed(&mut self) -> Result<()> {
        let suspect = self.cx.play.require_mut()?.failed()?;
        match &mut self.role {
            Role::Host(host) if !host.is_on_probation() => host.roll_back(&mut self.cx),
            _ => self.finish_entry(Some(suspect)),
        }
        self.changed();
        Ok(())
    }

    /// An entry of the retained log, applied or not.
    pub fn log_entry(&self, version: Version) -> Result<&Entry> {
        let log = &self.cx.play.require()?.log;
        let (first, last) = (log.first().entry.version, log.head().entry.version);
        let logged = log.get(version).ok_or_else(|| {
            error!(NotFound, "the log holds versions {first} to {last}, and not {version}")
        })?;
        Ok(&logged.entry)
    }
}
