//! How requests reach the host's game, and how it answers them.

use super::{Host, authoring};
use crate::action_log::{Action, Origin};
use crate::codes::{Rejection, RequestKind};
use crate::error::{Result, ensure, error};
use crate::ids::{MemberId, RequestId, Version};
use crate::link::Ending;
use crate::peer::context::{Context, Play};
use crate::sequence::{Draft, Replica};
use crate::turn::{Outcome, Request};
use crate::wire::{Change, ToMember};

impl Host {
    /// Queues a request, a member's or the host's own.
    pub fn handle_request(&mut self, cx: &mut Context, request: Request) -> Result<(), Ending> {
        if !self.inbox.is_new(&request) {
            return Ok(());
        }
        let is_playing = self.running.as_ref().is_some_and(|running| !running.is_ending());
        if request.kind() == RequestKind::Choice
            && (is_playing || matches!(cx.play, Play::Opening(_)))
        {
            self.reject(cx, request.member, request.id, Rejection::MatchStarted, 0);
            return Ok(());
        }
        self.inbox.push(request, &cx.config.limits)
    }

    /// Queues our own requests that the last host left open.
    pub(super) fn ask_ourselves_again(&mut self, cx: &mut Context) {
        let takes_actions = self.running.is_some();
        let open =
            cx.pending.requests().filter(|it| takes_actions || it.kind() == RequestKind::Choice);
        for request in open.cloned().collect::<Vec<_>>() {
            self.handle_request(cx, request).expect("the inbox has the same limits as the pending");
        }
    }

    /// Drops the requests of a member whose link has gone.
    pub(super) fn forget_requests(&mut self, cx: &Context, member: MemberId) {
        self.inbox.forget(member);
        self.orphan = self.in_hand(cx).filter(|(from, _)| *from == member).or(self.orphan);
    }

    /// The request that the game is answering.
    fn in_hand(&self, cx: &Context) -> Option<(MemberId, RequestId)> {
        match cx.play.replica().and_then(Replica::draft) {
            Some(Draft::Action(Action { origin, .. })) => origin.map(|it| (it.member, it.request)),
            _ => self.taken.as_ref().map(|request| (request.member, request.id)),
        }
    }

    /// The newest request of a member that is an action of the running match, or may yet be one.
    pub(super) fn last_request(&self, cx: &Context, member: MemberId) -> RequestId {
        let replica = cx.play.replica().filter(|_| self.running.is_some());
        let logged = replica.map(|replica| replica.head_ledger().receipts(member).last);
        let in_hand = self.in_hand(cx).filter(|(from, _)| *from == member).map(|(_, id)| id);
        logged.max(in_hand).unwrap_or_default()
    }

    pub fn has_requests(&self) -> bool {
        self.inbox.peek().is_some()
    }

    /// The next request for the game. Those that fail the library's checks are rejected on the way.
    pub fn peek_request(&mut self, cx: &mut Context) -> Result<Option<&Request>> {
        self.check_answered()?;
        if self.check_between_entries(cx).is_err() {
            return Ok(None);
        }
        while let Some(request @ &Request { member, id, seat: Some(seat), .. }) = self.inbox.peek()
        {
            let Ok(replica) = self.ready(cx) else { return Ok(None) };
            // One that was sent again, and that the log has passed, is settled by its sender.
            if id <= replica.applied_ledger().receipts(member).last {
                self.inbox.pop();
                continue;
            }
            let Err(rejection) = request.check(seat, replica.applied_ledger()) else { break };
            self.inbox.pop();
            self.reject(cx, member, id, rejection, 0);
        }
        Ok(self.inbox.peek())
    }

    /// Hands the game the request that [`Self::peek_request`] gave.
    pub fn take_request(&mut self) -> Option<Request> {
        (self.taken, self.orphan) = (self.inbox.pop(), None);
        self.taken.clone()
    }

    /// Takes back the game's request in order to answer it, if it is of a kind that `answers`.
    fn answer(&mut self, answers: impl Fn(RequestKind) -> bool) -> Result<Request> {
        let kind = self.taken.as_ref().map(Request::kind);
        self.taken.take_if(|request| answers(request.kind())).ok_or_else(|| match kind {
            None => error!(WrongPhase, "there is no request to answer; take the next one first"),
            Some(RequestKind::Action) => {
                error!(WrongPhase, "the request is for an action; begin it or reject it")
            }
            Some(RequestKind::Choice) => {
                error!(WrongPhase, "the request is for a choice; accept it or reject it")
            }
        })
    }

    pub fn begin_request(&mut self, cx: &mut Context, bytes: &[u8]) -> Result<()> {
        let Request { member, id, seat, waivers, .. } =
            self.answer(|kind| kind == RequestKind::Action)?;
        authoring::begin_action(cx, seat, Some(Origin { member, request: id, waivers }), bytes)
    }

    pub fn accept_choice(&mut self, cx: &mut Context) -> Result<()> {
        let Request { member, id, bytes, .. } = self.answer(|kind| kind == RequestKind::Choice)?;
        self.change(cx, Change::Choice(member, bytes));
        match member == cx.id {
            true => cx.pending.settle(id, Outcome::Applied(Version(0)), &mut cx.events),
            false => self.send(member, ToMember::ChoiceAccepted(id)),
        }
        Ok(())
    }

    pub fn reject_request(&mut self, cx: &mut Context, game_code: u32) -> Result<()> {
        let Request { member, id, .. } = self.answer(|_| true)?;
        self.reject(cx, member, id, Rejection::ByGame, game_code);
        Ok(())
    }

    pub(super) fn reject(
        &mut self,
        cx: &mut Context,
        member: MemberId,
        id: RequestId,
        rejection: Rejection,
        game_code: u32,
    ) {
        // The answer to its second asking is the one that counts.
        if self.orphan.take_if(|orphan| *orphan == (member, id)).is_some() {
            return;
        }
        match member == cx.id {
            true => cx.pending.settle(id, Outcome::Rejected(rejection, game_code), &mut cx.events),
            false => self.send(member, ToMember::Rejected(id, rejection, game_code)),
        }
    }

    fn check_answered(&self) -> Result<()> {
        if let Some(Request { member, id, .. }) = &self.taken {
            return Err(error!(
                WrongPhase,
                "request {id} of member {member} has not been answered"
            ));
        }
        Ok(())
    }

    /// Refuses while the game owes us an answer to a request, a commit, or the end of a snapshot.
    pub fn check_between_entries(&self, cx: &Context) -> Result<()> {
        self.check_answered()?;
        ensure!(
            !matches!(cx.play, Play::Opening(_)),
            WrongPhase,
            "the match was begun, and is not committed or aborted"
        );
        match cx.play.replica().filter(|it| it.draft().is_some() || it.is_in_snapshot()) {
            Some(replica) => Err(error!(WrongPhase, "{}", replica.doing())),
            None => Ok(()),
        }
    }
}
