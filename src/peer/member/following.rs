//! A member's side of one match: checkpoints and entries come in, and progress goes out.

use blake3::Hash;

use crate::action_log::{ActionLog, Entry, Ledger};
use crate::codec::Malformed;
use crate::codes::{LoadCause, MatchEnd};
use crate::event::Event;
use crate::ids::{MatchId, TransferId, Version};
use crate::peer::context::{Context, Standing};
use crate::sequence::{Checkpoint, Replica};
use crate::store::Summary;
use crate::wire::{Chunk, Download, Offer, Piece, Progress, Stage};

/// No match gets this far, and counting on from here cannot overflow.
const MAX_VERSION: Version = Version(u64::MAX / 2);

pub(super) struct Following {
    pub match_id: MatchId,
    transfer: TransferId,
    awaiting: Awaiting,
    /// The host has stopped waiting for loads.
    is_playing: bool,
    /// The host has stopped waiting for us to finish, and will send nothing more.
    is_left_behind: bool,
}

/// Whether the replica that we hold, if any, is to be replaced.
enum Awaiting {
    Nothing,
    /// The game asked for a force update.
    Offer,
    /// The replica stays in place until this is whole, and the game is between steps.
    Records(Box<Incoming>),
}

struct Incoming {
    cause: LoadCause,
    ledger: Ledger,
    log: ActionLog,
    download: Download,
}

impl Incoming {
    fn new(cx: &Context, offer: Offer) -> Result<Self, Malformed> {
        let summary = Summary { records: offer.records, bytes: offer.bytes, state: offer.state };
        let download = Download::new(summary, None, &cx.config.limits)?;
        let Offer { cause, entry, ledger, state, .. } = offer;
        if !entry.is_checkpoint || entry.version != ledger.version || entry.version > MAX_VERSION {
            return Err(Malformed(format!(
                "entry {} is not the offer's checkpoint",
                entry.version
            )));
        }
        let log = ActionLog::starting_at(entry, ledger.chain, state);
        Ok(Self { cause, ledger, log, download })
    }
}

impl Following {
    /// Takes the first offer of a new match.
    pub fn start(cx: &mut Context, offer: Offer) -> Result<Self, Malformed> {
        let (match_id, transfer) = (offer.match_id, offer.transfer);
        let awaiting = Awaiting::Records(Box::new(Incoming::new(cx, offer)?));
        cx.end_match(MatchEnd::LeftBehind);
        cx.is_play_outdated = true;
        cx.announce_match();
        Ok(Self { match_id, transfer, awaiting, is_playing: false, is_left_behind: false })
    }

    pub fn handle_offer(&mut self, cx: &mut Context, offer: Offer) -> Result<(), Malformed> {
        let transfer = offer.transfer;
        let mut incoming = Incoming::new(cx, offer)?;
        match cx.current() {
            None => incoming.cause = LoadCause::Start,
            // The host saw in our heartbeat what we had not.
            Some(held) if incoming.cause == LoadCause::Repair && held.desync().is_none() => {
                let version = held.applied_ledger().version;
                cx.events.push(Event::Desync { member: cx.id, version });
            }
            Some(_) => {}
        }
        (self.transfer, self.awaiting) = (transfer, Awaiting::Records(Box::new(incoming)));
        Ok(())
    }

    pub fn handle_chunk(&mut self, cx: &mut Context, chunk: Chunk) -> Result<(), Malformed> {
        // Chunks of an offer that a newer one replaced are still on their way.
        if let Awaiting::Records(incoming) = &mut self.awaiting
            && chunk.transfer == self.transfer
        {
            let total_bytes = chunk.total_bytes;
            incoming
                .download
                .handle_piece(Piece { total_bytes, bytes: chunk.bytes }, &mut cx.jobs)?;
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
        let (applied, log) = match (&mut self.awaiting, cx.play.replica_mut()) {
            (Awaiting::Records(incoming), _) => (incoming.ledger.version, &mut incoming.log),
            (_, Some(replica)) => (replica.applied_ledger().version, &mut replica.log),
            (_, None) => unreachable!("a replica takes the place of the first offer"),
        };
        log.check_next(&entry, state)?;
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

    pub fn handle_left_behind(&mut self) {
        self.is_left_behind = true;
    }

    pub fn request_force_update(&mut self) {
        if let Awaiting::Nothing = self.awaiting {
            self.awaiting = Awaiting::Offer;
        }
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
        if self.is_left_behind && (self.is_awaiting_checkpoint() || !cx.can_finish_alone()) {
            cx.end_match(MatchEnd::LeftBehind);
        }
        if !cx.is_in_match() {
            self.awaiting = Awaiting::Nothing;
        }

        let is_between_steps = !cx.is_play_outdated
            && cx.current().is_none_or(|held| held.is_idle() || held.is_stopped());
        if let Awaiting::Records(incoming) = &self.awaiting
            && let Some(records) = incoming.download.result().filter(|_| is_between_steps)
        {
            let records = records.clone()?.records;
            if let Awaiting::Records(incoming) =
                std::mem::replace(&mut self.awaiting, Awaiting::Nothing)
            {
                let Incoming { cause, ledger, log, .. } = *incoming;
                cx.load(Checkpoint { ledger, records, log }, cause);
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
                Stage::Receiving(incoming.download.received_bytes())
            }
            (_, Awaiting::Nothing, Some(held)) if held.is_loading() => Stage::Loading,
            (_, Awaiting::Nothing, Some(held)) if !held.is_stopped() => {
                Stage::Running(held.position())
            }
            _ => Stage::Stopped,
        };
        let desync = replica.and_then(Replica::desync);
        Progress { match_id: self.match_id, transfer: self.transfer, stage, desync }
    }
}
