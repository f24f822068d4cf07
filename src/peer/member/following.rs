//! A member's side of one match: checkpoints and entries come in, and progress goes out.

use blake3::Hash;

use crate::action_log::{ActionLog, Entry, Ledger};
use crate::codec::Malformed;
use crate::codes::{LoadCause, MatchEnd};
use crate::event::Event;
use crate::ids::{MatchId, TransferId, Version};
use crate::peer::context::{Context, Standing};
use crate::sequence::{Checkpoint, Replica};
use crate::store::{Key, Unpacked};
use crate::wire::{Chunk, Download, Footing, Mark, Offer, Progress, Stage, Stream};

pub(super) struct Following {
    pub match_id: MatchId,
    transfer: TransferId,
    awaiting: Awaiting,
    /// What the game is to be told of its next load, whichever offer that comes from.
    owed_cause: Option<LoadCause>,
    /// The host has stopped waiting for loads.
    is_playing: bool,
    /// The host has given up repairing us.
    has_failed: bool,
    /// The host will send nothing more. This is our end, unless we can finish by ourselves.
    left_behind: Option<MatchEnd>,
}

/// Whether the replica that we hold, if any, is to be replaced.
enum Awaiting {
    Nothing,
    /// We have asked for a checkpoint, or have been promised one.
    Offer,
    /// The replica stays in place until this is whole, and the game is between steps.
    Records(Box<Incoming>),
}

struct Incoming {
    cause: LoadCause,
    ledger: Ledger,
    log: ActionLog,
    /// Our own checkpoint, from which the host may send a delta.
    base: Option<Mark>,
    download: Download,
}

impl Incoming {
    fn new(cx: &Context, offer: Offer) -> Result<Self, Malformed> {
        let Offer { cause, entry, ledger, state, .. } = offer;
        let ours = cx.current().map(|held| held.store.records().clone());
        let download = Download::new(state, ours, &cx.config.limits)?;
        // The store of state sync is that of a tick, which may follow any entry.
        let is_checkpoint = entry.is_checkpoint || ledger.pacing.is_state_sync();
        ledger
            .pacing
            .check()
            .and(ledger.tempo.check())
            .map_err(|cause| Malformed(cause.to_string()))?;
        if !is_checkpoint || entry.version != ledger.version || entry.version > Version::LIMIT {
            return Err(Malformed(format!(
                "entry {} is not the offer's checkpoint",
                entry.version
            )));
        }
        let log = ActionLog::starting_at(entry, ledger.chain, state.state);
        Ok(Self { cause, ledger, log, base: cx.current().map(Replica::mark), download })
    }

    /// The records that the game has to read again, given those that the delta changed.
    fn changed(&self, cx: &Context, by_delta: Option<Vec<Key>>) -> Option<Vec<Key>> {
        // These two are for flushing out what the records do not hold.
        let is_whole = matches!(self.cause, LoadCause::ReloadAll | LoadCause::ForceUpdate);
        let held = cx.current().filter(|held| Some(held.mark()) == self.base && !is_whole)?;
        let mut changed = by_delta?;
        changed.extend_from_slice(held.unsaved()?);
        changed.sort_by(|a, b| (&a.table, a.id).cmp(&(&b.table, b.id)));
        changed.dedup();
        Some(changed)
    }
}

impl Following {
    /// For a match that we already hold.
    pub fn of(match_id: MatchId) -> Self {
        Self {
            match_id,
            transfer: TransferId(0),
            awaiting: Awaiting::Nothing,
            owed_cause: None,
            is_playing: false,
            has_failed: false,
            left_behind: None,
        }
    }

    /// Whether an offer brings us into a match, and not back into step with `current`.
    pub fn is_started_by(current: Option<&Self>, offer: &Offer) -> bool {
        current.is_none_or(|current| current.match_id != offer.match_id)
            || matches!(offer.cause, LoadCause::Start | LoadCause::Join)
    }

    /// Takes the first offer of a match.
    pub fn start(cx: &mut Context, offer: Offer) -> Result<Self, Malformed> {
        cx.end_match(MatchEnd::LeftBehind);
        cx.is_play_outdated = true;
        let mut following = Self { owed_cause: Some(offer.cause), ..Self::of(offer.match_id) };
        following.handle_offer(cx, offer)?;
        cx.announce_match();
        Ok(following)
    }

    /// Goes on over a new link. `end` is for when the host has no match for us.
    pub fn resume(&mut self, cx: &mut Context, footing: Footing, end: MatchEnd) {
        (self.transfer, self.has_failed, self.left_behind) = (TransferId(0), false, None);
        match footing {
            Footing::Outside => self.leave_behind(end),
            Footing::Entries => self.owed_cause = None,
            Footing::Checkpoint(LoadCause::Join) => cx.end_match(MatchEnd::LeftBehind),
            Footing::Checkpoint(cause) => {
                self.awaiting = Awaiting::Offer;
                if cx.current().is_some() {
                    self.owed_cause = Some(cause);
                }
                if cause == LoadCause::Superseded {
                    cx.pending.outdate();
                }
            }
        }
    }

    /// The link has gone, and we still want what was coming over it.
    pub fn drop_download(&mut self) {
        if let Awaiting::Records(_) = self.awaiting {
            self.awaiting = Awaiting::Offer;
        }
    }

    pub fn handle_offer(&mut self, cx: &mut Context, offer: Offer) -> Result<(), Malformed> {
        let transfer = offer.transfer;
        let mut incoming = Incoming::new(cx, offer)?;
        incoming.cause = self.owed_cause.unwrap_or(incoming.cause);
        // The host saw in our heartbeat what we had not.
        if let Some(held) = cx.current()
            && incoming.cause == LoadCause::Repair
            && held.desync().is_none()
        {
            let version = held.applied_ledger().version;
            cx.events.push(Event::Desync { member: cx.id, version });
        }
        (self.transfer, self.has_failed) = (transfer, false);
        self.awaiting = Awaiting::Records(Box::new(incoming));
        Ok(())
    }

    pub fn handle_chunk(&mut self, cx: &mut Context, chunk: Chunk) -> Result<(), Malformed> {
        // Chunks of an offer that a newer one replaced are still on their way.
        if let Awaiting::Records(incoming) = &mut self.awaiting
            && chunk.transfer == self.transfer
        {
            let total_bytes = chunk.piece.total_bytes;
            incoming.download.handle_piece(chunk.piece, &mut cx.jobs)?;
            let bytes = incoming.download.received_bytes();
            cx.events.push(Event::Transfer { member: cx.id, bytes, total_bytes });
        }
        Ok(())
    }

    pub fn handle_entry(
        &mut self,
        cx: &mut Context,
        entry: Entry,
        state: Option<Hash>,
    ) -> Result<(), Malformed> {
        let (applied, log) =
            match (&mut self.awaiting, cx.play.replica_mut().filter(|_| !cx.is_play_outdated)) {
                (Awaiting::Records(incoming), _) => (incoming.ledger.version, &mut incoming.log),
                (_, Some(replica)) => (replica.applied_ledger().version, &mut replica.log),
                (_, None) => return Err(Malformed("an entry came before any checkpoint".into())),
            };
        // A datagram may have brought it first.
        if entry.frame().is_some() && entry.version <= log.head().entry.version {
            return Ok(());
        }
        entry.check_after(&log.head().entry, state)?;
        // The host keeps its unapplied entries, and those since a checkpoint, to half of this each.
        let limit_bytes = cx.config.limits.log_bytes;
        if log.bytes_between(applied, entry.version) > limit_bytes
            || log.bytes_between(log.first().entry.version, entry.version) > 3 * limit_bytes
        {
            return Err(Malformed("the host sent more entries than the log may hold".into()));
        }
        log.append(entry, state);
        Ok(())
    }

    pub fn handle_play(&mut self) {
        self.is_playing = true;
    }

    pub fn leave_behind(&mut self, end: MatchEnd) {
        self.left_behind = Some(end);
    }

    pub fn handle_repair_failed(&mut self, cx: &mut Context) {
        self.has_failed = true;
        cx.events.push(Event::RepairFailed { member: cx.id });
    }

    /// One that has stopped has a repair coming anyway, until the host gives up.
    pub fn request_force_update(&mut self, cx: &Context) {
        let is_due = !self.has_failed && cx.current().is_some_and(Replica::is_stopped);
        if matches!(self.awaiting, Awaiting::Nothing) && !is_due {
            self.awaiting = Awaiting::Offer;
        }
    }

    /// Gives up on the entries that wait for the game.
    pub fn fall_behind(&mut self) {
        if matches!(self.awaiting, Awaiting::Nothing) {
            (self.awaiting, self.owed_cause) = (Awaiting::Offer, Some(LoadCause::FellBehind));
        }
    }

    /// What our datagrams are marked with, unless we are waiting for a checkpoint.
    pub fn stream(&self) -> Option<Stream> {
        (!self.is_awaiting_checkpoint()).then(|| Stream::of(self.match_id, self.transfer))
    }

    pub fn is_superseded(&self) -> bool {
        self.owed_cause == Some(LoadCause::Superseded)
    }

    pub fn is_awaiting_checkpoint(&self) -> bool {
        !matches!(self.awaiting, Awaiting::Nothing)
    }

    pub fn advance(&mut self, cx: &mut Context) -> Result<(), Malformed> {
        if let Some(replica) = cx.current() {
            let (is_loading, is_finished) = (replica.is_loading(), replica.is_finished());
            if self.is_playing && !is_loading && cx.standing == Standing::Starting {
                cx.start_match();
            }
            if is_finished && !self.is_awaiting_checkpoint() {
                cx.end_match(MatchEnd::Finished);
            }
        }
        if let Some(end) = self.left_behind
            && (self.is_awaiting_checkpoint() || !cx.can_finish_alone())
        {
            cx.end_match(end);
        }
        if !cx.is_in_match() {
            self.awaiting = Awaiting::Nothing;
        }

        let is_between_steps =
            !cx.is_play_outdated && cx.current().is_none_or(Replica::is_between_steps);
        if let Awaiting::Records(incoming) = &self.awaiting
            && let Some(records) = incoming.download.result().filter(|_| is_between_steps)
        {
            let Unpacked { records, changed } = records.clone()?;
            let changed = incoming.changed(cx, changed);
            if let Awaiting::Records(incoming) =
                std::mem::replace(&mut self.awaiting, Awaiting::Nothing)
            {
                let Incoming { cause, ledger, log, .. } = *incoming;
                self.owed_cause = None;
                cx.load(Checkpoint { ledger, records, log }, cause, changed);
            }
        }
        Ok(())
    }

    pub fn progress(&self, cx: &Context) -> Progress {
        let replica = cx.current().filter(|_| !matches!(self.awaiting, Awaiting::Records(_)));
        let stage = match (cx.standing, &self.awaiting, replica) {
            (Standing::Ended(MatchEnd::Finished), ..) => Stage::Finished,
            (Standing::Ended(_), ..) => Stage::Quit,
            // It is whole, and waits for the game.
            (_, Awaiting::Records(incoming), _) if incoming.download.result().is_some() => {
                Stage::Loading
            }
            (_, Awaiting::Records(incoming), _) => {
                Stage::Receiving { bytes: incoming.download.received_bytes(), base: incoming.base }
            }
            (_, Awaiting::Nothing, Some(held)) if held.is_loading() => Stage::Loading,
            (_, Awaiting::Nothing, Some(held)) if !held.is_stopped() => {
                Stage::Running(held.position())
            }
            (_, Awaiting::Offer, _) => Stage::Asking,
            _ => Stage::Stopped,
        };
        let desync = replica.and_then(Replica::desync);
        Progress { match_id: self.match_id, transfer: self.transfer, stage, desync }
    }
}
