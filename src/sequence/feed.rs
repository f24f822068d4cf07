//! What the host sends one member of a match, and what it knows of that member's progress.

use std::mem;

use super::Replica;
use crate::action_log::ActionLog;
use crate::codes::LoadCause;
use crate::config::Limits;
use crate::event::{Event, Events};
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::link::Lane;
use crate::store::{Summary, View};
use crate::time::Time;
use crate::wire::{Chunk, Desync, Position, Progress, Stage, Stream, ToMember, Upload};

/// A cursor into the host's log. Nothing is queued for the member, so one that is slow costs no
/// memory, and a link that refuses loses nothing.
pub(crate) struct Feed {
    match_id: MatchId,
    pub transfer: TransferId,
    pub stage: FeedStage,
    /// Of the latest offer.
    pub cause: LoadCause,
    /// The checkpoint that it started from. The member has executed the entries after it.
    pub start: Version,
    /// The next entry to send.
    next: Version,
    /// The entries after this one are held back: they go in datagrams, or must wait for a tick.
    pub ceiling: Option<Version>,
    /// The last entry whose hash it needs no more.
    stated: Version,
    /// What the member last said it had applied.
    pub applied: Version,
    /// The last checkpoint that it is known to have.
    pub agreed: Version,
    /// When it last received, loaded or applied anything.
    pub progress_at: Time,
    /// Where it first differed from us since the start.
    pub desync: Option<Desync>,
}

pub(crate) enum FeedStage {
    /// The offer is on its way. Chunks could overtake it, so they wait for the member's answer.
    Offered(View),
    /// With the bytes that the member says it has.
    Sending(Upload, u64),
    Loading,
    Running,
    /// It is waiting for a checkpoint, for this reason.
    Stopped(LoadCause),
    Finished,
    Quit,
}

impl FeedStage {
    /// Whether a checkpoint is on its way to the member.
    pub fn is_in_transit(&self) -> bool {
        matches!(self, Self::Offered(_) | Self::Sending(..))
    }

    /// Whether a checkpoint is on its way into the member's game.
    pub fn is_loading(&self) -> bool {
        self.is_in_transit() || matches!(self, Self::Loading)
    }
}

impl Feed {
    /// A feed for a member that holds `checkpoint`, and the entries up to `head`.
    pub fn new(
        match_id: MatchId,
        stage: FeedStage,
        (checkpoint, head): (Version, Version),
        now: Time,
    ) -> Self {
        Self {
            match_id,
            transfer: TransferId(0),
            stage,
            cause: LoadCause::None,
            start: checkpoint,
            next: head.next(),
            ceiling: None,
            stated: checkpoint,
            applied: checkpoint,
            agreed: checkpoint,
            progress_at: now,
            desync: None,
        }
    }

    /// Starts over with an offer of the checkpoint at `version`.
    pub fn start_over(
        &mut self,
        cause: LoadCause,
        (version, view): (Version, View),
        now: Time,
    ) -> (TransferId, Summary) {
        let (transfer, summary) = (TransferId(self.transfer.0.wrapping_add(1)), view.summary());
        let fresh = Self::new(self.match_id, FeedStage::Offered(view), (version, version), now);
        *self = Self { transfer, cause, agreed: self.agreed.min(version), ..fresh };
        (transfer, summary)
    }

    /// Whether the member has yet to finish or quit.
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, FeedStage::Finished | FeedStage::Quit)
    }

    pub fn handle_progress(
        &mut self,
        member: MemberId,
        progress: Progress,
        replica: &Replica,
        now: Time,
        events: &mut Events,
    ) {
        let (log, is_current) = (&replica.log, progress.transfer == self.transfer);
        if is_current {
            self.desync = self.desync.or(progress.desync);
        }
        let mut tell_transfer = |upload: &Upload, bytes: u64| {
            if let Some(total_bytes) = upload.total_bytes() {
                events.push(Event::Transfer { member, bytes: bytes.min(total_bytes), total_bytes });
            }
        };

        self.stage = match (mem::replace(&mut self.stage, FeedStage::Quit), progress.stage) {
            // These two may have crossed a newer offer.
            (_, Stage::Finished) if log.has_ended() => {
                self.agreed = log.head().entry.version;
                FeedStage::Finished
            }
            (_, Stage::Finished | Stage::Quit) => FeedStage::Quit,
            (stage, _) if !is_current => stage,
            (stage @ FeedStage::Stopped(_), _) => stage,
            (_, Stage::Asking) if self.desync.is_none() => {
                FeedStage::Stopped(LoadCause::ForceUpdate)
            }
            (_, Stage::Stopped | Stage::Asking) => FeedStage::Stopped(LoadCause::Repair),
            (FeedStage::Sending(upload, had), Stage::Receiving { bytes: has, .. })
                if had < has && Some(has) <= upload.total_bytes() =>
            {
                self.progress_at = now;
                tell_transfer(&upload, has);
                FeedStage::Sending(upload, has)
            }
            (FeedStage::Sending(upload, _), stage @ (Stage::Loading | Stage::Running(_))) => {
                (self.agreed, self.progress_at) = (self.start, now);
                tell_transfer(&upload, u64::MAX);
                if stage == Stage::Loading { FeedStage::Loading } else { FeedStage::Running }
            }
            (FeedStage::Loading, Stage::Running(_)) => {
                self.progress_at = now;
                FeedStage::Running
            }
            (FeedStage::Running, Stage::Running(position)) => {
                if self.confirm(position, replica, now) {
                    FeedStage::Running
                } else {
                    let Position { version, checkpoint: agreed, .. } = position;
                    self.desync.get_or_insert(Desync {
                        version,
                        state: Some(agreed.state),
                        agreed,
                    });
                    FeedStage::Stopped(LoadCause::Repair)
                }
            }
            (stage, _) => stage,
        };
    }

    /// Checks a member's position against the log. This finds, even while nobody acts, what the
    /// member's own check of each entry cannot.
    fn confirm(&mut self, position: Position, replica: &Replica, now: Time) -> bool {
        let (Position { version, chain, checkpoint }, log) = (position, &replica.log);
        let is_lockstep = replica.pacing().is_lockstep();
        if self.ceiling.is_some() || is_lockstep {
            self.acknowledge(version, log);
        }
        // A server's frames may reach it before they reach us.
        if is_lockstep && version > log.head().entry.version {
            return true;
        }
        let agrees = checkpoint.version <= version
            && version < self.next
            && log.get(version).is_none_or(|ours| ours.chain == chain)
            && (self.desync.is_some() || !replica.contradicts(checkpoint));
        if agrees {
            if version > self.applied {
                (self.applied, self.progress_at) = (version, now);
            }
            self.agreed = self.agreed.max(checkpoint.version);
        }
        agrees
    }

    /// The first entry that the member neither has nor is sure to get.
    pub fn next(&self) -> Version {
        self.next
    }

    /// The member says that it has the entries up to `version`, by whatever way.
    pub fn acknowledge(&mut self, version: Version, log: &ActionLog) {
        self.next = self.next.max(version.min(log.head().entry.version).next());
    }

    /// The next hash of a lockstep frame that the member has, and that we have executed.
    pub fn next_state(&mut self, replica: &Replica) -> Option<ToMember> {
        let last = replica.checkpoint_ledger().version;
        let entries = replica.log.after(self.stated);
        let mut ready =
            entries.take_while(|it| it.entry.version <= last && it.entry.version < self.next);
        let (version, state) = ready.find_map(|logged| {
            self.stated = logged.entry.version;
            Some(self.stated).zip(logged.state.filter(|_| logged.entry.frame().is_some()))
        })?;
        Some(ToMember::State(Stream::of(self.match_id, self.transfer), version, state))
    }

    /// Whether the member may be sent the entries up to `version`. What it has not applied never
    /// fills more than half its log.
    pub fn has_room(&self, version: Version, log: &ActionLog, limits: &Limits) -> bool {
        version <= self.applied
            || log.get(self.applied.next()).is_some()
                && log.bytes_between(self.applied, version) <= limits.log_bytes / 2
    }

    /// Whether the next entry that the member needs has left the log.
    pub fn has_fallen_behind(&self, log: &ActionLog) -> bool {
        matches!(self.stage, FeedStage::Running) && self.next < log.first().entry.version
    }

    /// The next entry or chunk.
    pub fn next_message(
        &mut self,
        lane: Lane,
        log: &ActionLog,
        limits: &Limits,
    ) -> Option<ToMember> {
        match (lane, &mut self.stage) {
            (Lane::Bulk, FeedStage::Sending(upload, _)) => {
                let (match_id, transfer) = (self.match_id, self.transfer);
                Some(ToMember::Chunk(Chunk { match_id, transfer, piece: upload.next_piece()? }))
            }
            (_, FeedStage::Stopped(_) | FeedStage::Finished | FeedStage::Quit) => None,
            (Lane::Control, _) => {
                let logged = log.get(self.next)?;
                if self.ceiling.is_some_and(|last| last < self.next)
                    || !self.has_room(self.next, log, limits)
                {
                    return None;
                }
                self.next = self.next.next();
                Some(ToMember::Entry(self.match_id, logged.entry.clone(), logged.state))
            }
            _ => None,
        }
    }
}
