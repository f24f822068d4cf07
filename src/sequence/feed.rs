//! What the host sends one member of a match, and what it knows of that member's progress.

use std::mem;

use crate::action_log::ActionLog;
use crate::codes::LoadCause;
use crate::config::Limits;
use crate::event::{Event, Events};
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::link::Lane;
use crate::time::Time;
use crate::wire::{Chunk, Offer, Piece, Position, Progress, Stage, ToMember, Upload};

/// A cursor into the host's log. Nothing is queued for the member, so one that is slow costs no
/// memory, and a link that refuses loses nothing.
pub(crate) struct Feed {
    match_id: MatchId,
    pub transfer: TransferId,
    pub stage: FeedStage,
    /// The next entry to send.
    next: Version,
    /// What the member last said it had applied.
    pub applied: Version,
    /// The last checkpoint that it is known to agree with.
    pub agreed: Version,
    /// When it last received, loaded or applied anything.
    pub progress_at: Time,
    desync_told: bool,
}

pub(crate) enum FeedStage {
    /// The offer is on its way. Chunks could overtake it, so they wait for the member's answer.
    Offered(Upload),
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
    /// A feed that starts over with `offer`.
    pub fn new(offer: &Offer, upload: Upload, agreed: Version, now: Time) -> Self {
        Self {
            match_id: offer.match_id,
            transfer: offer.transfer,
            stage: FeedStage::Offered(upload),
            next: offer.entry.version.next(),
            applied: offer.entry.version,
            agreed,
            progress_at: now,
            desync_told: false,
        }
    }

    /// Whether the member has yet to finish or quit.
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, FeedStage::Finished | FeedStage::Quit)
    }

    pub fn handle_progress(
        &mut self,
        member: MemberId,
        progress: Progress,
        log: &ActionLog,
        now: Time,
        events: &mut Events,
    ) {
        let is_current = progress.transfer == self.transfer;
        if let Some(version) = progress.desync.filter(|_| is_current) {
            self.tell_desync(member, version, events);
        }
        let mut tell_transfer = |upload: &Upload, bytes: u64| {
            if let Some(total_bytes) = upload.total_bytes() {
                events.push(Event::Transfer { member, bytes: bytes.min(total_bytes), total_bytes });
            }
        };

        self.stage = match (mem::replace(&mut self.stage, FeedStage::Quit), progress.stage) {
            // These two may have crossed a newer offer.
            (_, Stage::Finished) if log.has_ended() => FeedStage::Finished,
            (_, Stage::Finished | Stage::Quit) => FeedStage::Quit,
            (stage, _) if !is_current => stage,
            (stage @ FeedStage::Stopped(_), _) => stage,
            (_, Stage::Stopped) if progress.desync.is_some() => {
                FeedStage::Stopped(LoadCause::Repair)
            }
            (_, Stage::Stopped) => FeedStage::Stopped(LoadCause::ForceUpdate),
            (FeedStage::Offered(upload), Stage::Receiving(_)) => FeedStage::Sending(upload, 0),
            (FeedStage::Sending(upload, had), Stage::Receiving(has))
                if had < has && Some(has) <= upload.total_bytes() =>
            {
                self.progress_at = now;
                tell_transfer(&upload, has);
                FeedStage::Sending(upload, has)
            }
            (FeedStage::Sending(upload, _), stage @ (Stage::Loading | Stage::Running(_))) => {
                self.progress_at = now;
                tell_transfer(&upload, u64::MAX);
                if stage == Stage::Loading { FeedStage::Loading } else { FeedStage::Running }
            }
            (FeedStage::Loading, Stage::Running(_)) => {
                self.progress_at = now;
                FeedStage::Running
            }
            (FeedStage::Running, Stage::Running(position)) => {
                if self.confirm(position, progress.desync.is_some(), log, now) {
                    FeedStage::Running
                } else {
                    self.tell_desync(member, position.version, events);
                    FeedStage::Stopped(LoadCause::Repair)
                }
            }
            (stage, _) => stage,
        };
    }

    /// Checks a member's position against the log. This finds, even while nobody acts, what the
    /// member's own check of each entry cannot.
    fn confirm(&mut self, position: Position, differs: bool, log: &ActionLog, now: Time) -> bool {
        let Position { version, chain, checkpoint, state } = position;
        let agrees = checkpoint <= version
            && version < self.next
            && log.get(version).is_none_or(|ours| ours.chain == chain)
            && (differs || log.get(checkpoint).is_none_or(|ours| ours.state == Some(state)));
        if agrees {
            if version > self.applied {
                (self.applied, self.progress_at) = (version, now);
            }
            self.agreed = self.agreed.max(checkpoint);
        }
        agrees
    }

    fn tell_desync(&mut self, member: MemberId, version: Version, events: &mut Events) {
        if !mem::replace(&mut self.desync_told, true) {
            events.push(Event::Desync { member, version });
        }
    }

    /// Whether the next entry that the member needs has left the log.
    pub fn has_fallen_behind(&self, log: &ActionLog) -> bool {
        matches!(self.stage, FeedStage::Running) && self.next < log.first().entry.version
    }

    /// The next entry or chunk. What the member has not applied never fills more than half its log.
    pub fn next_message(
        &mut self,
        lane: Lane,
        log: &ActionLog,
        limits: &Limits,
    ) -> Option<ToMember> {
        match (lane, &mut self.stage) {
            (Lane::Bulk, FeedStage::Sending(upload, _)) => {
                let Piece { total_bytes, bytes } = upload.next_piece()?;
                let (match_id, transfer) = (self.match_id, self.transfer);
                Some(ToMember::Chunk(Chunk { match_id, transfer, total_bytes, bytes }))
            }
            (_, FeedStage::Stopped(_) | FeedStage::Finished | FeedStage::Quit) => None,
            (Lane::Control, _) => {
                let logged = log.get(self.next)?;
                let is_measurable = log.get(self.applied.next()).is_some();
                if !is_measurable
                    || log.bytes_between(self.applied, self.next) > limits.log_bytes / 2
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
