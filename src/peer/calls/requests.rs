//! Asking the host for an action or a choice, and on the host, answering.

use bytes::Bytes;

use super::no_lobby;
use crate::action_log::{Ledger, Pacing, Waivers};
use crate::codes::MatchPhase;
use crate::config::MAX_CHOICE_BYTES;
use crate::error::{Result, check_size, ensure, error};
use crate::ids::{RequestId, Seat, Version};
use crate::peer::{Peer, Role};
use crate::turn::Request;
use crate::wire::Proposal;

impl Peer {
    /// Asks the host to execute an action for `seat`. Exactly one outcome follows, as an event. A
    /// host may ask itself, and then finds the request in its own queue.
    pub fn propose(&mut self, seat: Seat, waivers: Waivers, action: &[u8]) -> Result<RequestId> {
        check_size("the action", action.len(), self.cx.config.limits.payload_bytes)?;
        if let Role::Parted(_) | Role::Viewer(_) = self.role {
            return Ok(self.cx.pending.abandon(&mut self.cx.events));
        }
        let replica = self.cx.play.require()?;
        replica.pacing().require(|pacing| pacing == Pacing::Turns, "actions; send an input")?;
        // A game that is loading the last checkpoint has yet to learn that it is the last.
        let is_over = replica.applied_ledger().ended && !replica.is_loading();
        ensure!(
            self.cx.is_in_match() && !self.cx.is_play_outdated && !is_over,
            WrongPhase,
            "the match is over"
        );
        let is_superseded = matches!(&self.role, Role::Member(member) if member.is_superseded());
        let proposal = Proposal {
            request: self.cx.pending.next_id(action.len(), &self.cx.config.limits)?,
            seat,
            after: if is_superseded { Version(0) } else { replica.game_version() },
            turn_id: replica.game_turn(),
            waivers,
            bytes: Bytes::copy_from_slice(action),
        };
        self.ask(Request::action(self.cx.id, proposal))
    }

    /// Whether the player should be offered a move: the seat is ours and active, in a match that is
    /// being played, and its last move has its outcome. One with a waiver does not count as that.
    pub fn can_act(&self, seat: Seat) -> bool {
        let is_open =
            |request: &Request| request.seat == Some(seat) && request.waivers == Waivers::default();
        let is_ours = self.cx.play.replica().is_some_and(|replica| {
            let Ledger { roster, turn, .. } = replica.applied_ledger();
            let is_held = roster.seats.get(&seat) == Some(&Some(self.cx.id));
            is_held && !roster.is_ai(seat) && turn.active.contains(&seat)
        });
        is_ours
            && self.match_phase() == MatchPhase::Playing
            && self.viewing().is_none()
            && !self.cx.pending.requests().any(is_open)
    }

    /// Asks the host's game to accept a choice, such as a civilisation. Exactly one outcome
    /// follows, as an event.
    pub fn choose(&mut self, choice: &[u8]) -> Result<RequestId> {
        check_size("the choice", choice.len(), MAX_CHOICE_BYTES)?;
        if let Role::Parted(_) = self.role {
            return Ok(self.cx.pending.abandon(&mut self.cx.events));
        }
        let id = self.cx.pending.next_id(choice.len(), &self.cx.config.limits)?;
        self.ask(Request::choice(self.cx.id, id, Bytes::copy_from_slice(choice)))
    }

    fn ask(&mut self, request: Request) -> Result<RequestId> {
        let (cx, id) = (&mut self.cx, request.id);
        match &mut self.role {
            Role::Host(host) => {
                cx.pending.insert(request.clone());
                host.handle_request(cx, request)
                    .map_err(|ending| error!(Busy, "{}", ending.detail))?;
            }
            Role::Member(member) => {
                member.request(cx, &request)?;
                cx.pending.insert(request);
            }
            _ => return Err(no_lobby()),
        }
        self.changed();
        Ok(id)
    }

    /// The next request that has passed the library's checks. Only a host ever has one. Answer it
    /// before anything else: begin it, accept it, or reject it.
    pub fn next_request(&mut self) -> Result<Option<Request>> {
        self.next_request_if(|_| Ok(()))
    }

    /// Takes the next request only if `fits` agrees.
    pub(crate) fn next_request_if(
        &mut self,
        fits: impl FnOnce(&Request) -> Result<()>,
    ) -> Result<Option<Request>> {
        let Role::Host(host) = &mut self.role else { return Ok(None) };
        // Looking may reject some.
        self.wants_pump |= host.has_requests();
        let Some(request) = host.peek_request(&mut self.cx)? else { return Ok(None) };
        fits(request)?;
        Ok(host.take_request())
    }

    /// Begins the entry that answers the request just taken. `action` is what every peer will
    /// execute: the request's bytes, or others that the game makes of them.
    pub fn begin_request(&mut self, action: &[u8]) -> Result<()> {
        check_size("the action", action.len(), self.cx.config.limits.payload_bytes)?;
        self.host_only(|host, cx| host.begin_request(cx, action))
    }

    /// Accepts the choice just taken.
    pub fn accept_choice(&mut self) -> Result<()> {
        self.as_host(|host, cx| host.accept_choice(cx))
    }

    /// Rejects the request just taken. Its sender gets `game_code`.
    pub fn reject_request(&mut self, game_code: u32) -> Result<()> {
        self.as_host(|host, cx| host.reject_request(cx, game_code))
    }
}
