//! Requests: how a member asks to act, what the host checks, and the one outcome that each gets.

mod clock;
mod inbox;
mod pending;

use bytes::Bytes;

pub use self::clock::TurnClock;
pub(crate) use self::clock::{Pace, TurnTimer};
pub(crate) use self::inbox::Inbox;
pub(crate) use self::pending::{Outcome, Pending};
use crate::action_log::{Ledger, Receipts, Waivers};
use crate::codes::{Rejection, RequestKind};
use crate::config::Limits;
use crate::ids::{MatchId, MemberId, RequestId, Seat, Version};
use crate::wire::{Proposal, ToHost};

/// How many of one member's requests may be waiting for their outcome.
pub const MAX_PENDING_REQUESTS: usize = Receipts::WINDOW as usize;

/// Whether a member that has these requests waiting may send one more, of `bytes`. The member asks
/// this before sending, and the host on receiving.
fn has_room(waiting: impl Iterator<Item = usize>, bytes: usize, limits: &Limits) -> bool {
    let (count, total) = waiting.fold((1, bytes), |(count, total), more| (count + 1, total + more));
    count <= MAX_PENDING_REQUESTS && total <= (4 * limits.payload_bytes).max(1 << 20)
}

/// What a member asks of the host's game.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Who asks, as the platform proved it. It may be the host.
    pub member: MemberId,
    /// The sender's number for it.
    pub id: RequestId,
    /// The seat that is to act, which the sender holds. `None` for a choice.
    pub seat: Option<Seat>,
    /// The last entry that the sender had executed.
    pub after: Version,
    /// The turn that the sender had got to.
    pub(crate) turn_id: u64,
    /// The checks that it asked to pass. The game decides whether this action may.
    pub waivers: Waivers,
    /// The action or the choice.
    pub bytes: Bytes,
}

impl Request {
    pub(crate) fn action(member: MemberId, proposal: Proposal) -> Self {
        let Proposal { request: id, seat, after, turn_id, waivers, bytes } = proposal;
        Self { member, id, seat: Some(seat), after, turn_id, waivers, bytes }
    }

    pub(crate) fn choice(member: MemberId, id: RequestId, bytes: Bytes) -> Self {
        Self {
            member,
            id,
            seat: None,
            after: Version(0),
            turn_id: 0,
            waivers: Waivers::default(),
            bytes,
        }
    }

    /// The message that makes this request, an action being for `match_id`.
    pub(crate) fn message(&self, match_id: MatchId) -> ToHost {
        let Self { id: request, after, turn_id, waivers, .. } = *self;
        let bytes = self.bytes.clone();
        match self.seat {
            Some(seat) => ToHost::Propose(
                match_id,
                Proposal { request, seat, after, turn_id, waivers, bytes },
            ),
            None => ToHost::Choose(request, bytes),
        }
    }

    /// What it asks for.
    pub fn kind(&self) -> RequestKind {
        match self.seat {
            Some(_) => RequestKind::Action,
            None => RequestKind::Choice,
        }
    }

    /// The library's checks on an action, made when it is the request's turn to be answered.
    pub(crate) fn check(&self, seat: Seat, ledger: &Ledger) -> Result<(), Rejection> {
        let Waivers { turn, version } = self.waivers;
        // What belongs to a turn belongs to that one alone, or a late "end turn" would end the
        // next.
        let is_fresh = (ledger.last_action..=ledger.version).contains(&self.after)
            || version && (turn || self.turn_id == ledger.turn.id);
        if ledger.roster.holder(seat) != Some(self.member) {
            Err(Rejection::NotYourSeat)
        } else if !is_fresh {
            Err(Rejection::Stale)
        } else if ledger.roster.is_ai(seat) {
            Err(Rejection::AiPlays)
        } else if !ledger.turn.active.contains(&seat) && !turn {
            Err(Rejection::NotYourTurn)
        } else {
            Ok(())
        }
    }
}
