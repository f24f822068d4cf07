//! How the host's game makes an entry: begin, execute, write, then commit or abort.
//!
//! Nothing is sent before the commit, so members never see an entry that was aborted.

use std::mem;

use bytes::Bytes;

use super::Host;
use super::running::Running;
use crate::action_log::{Action, Origin, Pacing, Roster, Turn};
use crate::codes::{CheckpointChoice, Rejection};
use crate::config::check_seat_count;
use crate::error::{Result, ensure, error};
use crate::ids::{Seat, Version};
use crate::peer::Seats;
use crate::peer::context::{Context, Play};
use crate::sequence::{Draft, Legacy, Opening, Outset, Replica};
use crate::wire::Change;

impl Host {
    /// Closes the door and settles the choices, so that the lobby holds still while the game
    /// writes the opening state. The AI plays for holders who are not here.
    pub fn begin_match(&mut self, cx: &mut Context, outset: Outset, seats: Seats) -> Result<()> {
        self.check_between_entries(cx)?;
        if let Some(running) = &self.running {
            return Err(error!(WrongPhase, "{}", running.why_no_new_match()));
        }
        ensure!(!cx.is_in_match(), WrongPhase, "the last match has entries left; apply them first");
        check_seat_count(seats.len())?;

        while let Some(choice) = self.inbox.pop() {
            self.reject(cx, choice.member, choice.id, Rejection::MatchStarted, 0);
        }
        let is_away = |holder: &Option<_>| holder.is_some_and(|id| !self.lobby.is_present(id));
        let roster = Roster {
            members: self.lobby.present().map(|member| member.id).collect(),
            taken_over: seats.iter().filter(|(_, it)| is_away(it)).map(|(&seat, _)| seat).collect(),
            seats,
            bans: self.lobby.terms.bans.clone(),
        };
        cx.play = Play::Opening(Box::new(Opening::new(outset, roster, cx.config.limits)));
        Ok(())
    }

    pub fn begin_action(&self, cx: &mut Context, seat: Option<Seat>, bytes: &[u8]) -> Result<()> {
        self.check_between_entries(cx)?;
        let replica = self.ready(cx)?;
        replica.pacing().require(|pacing| pacing == Pacing::Turns, "actions; send an input")?;
        check_seats(&replica.applied_ledger().roster, seat.as_slice())?;
        begin_action(cx, seat, None, bytes)
    }

    pub fn begin_end(&mut self, cx: &mut Context) -> Result<()> {
        self.check_between_entries(cx)?;
        if !self.ready(cx)?.is_caught_up() || self.lease().is_some_and(|lease| lease.is_out()) {
            self.hold_frames(cx);
            return Err(error!(
                Busy,
                "the host has frames to apply before the end; apply them, and try again"
            ));
        }
        cx.play.require_mut()?.begin(Draft::End);
        Ok(())
    }

    pub fn is_ready(&self, cx: &Context) -> bool {
        self.running.as_ref().is_some_and(Running::is_open)
            && self.taken.is_none()
            && cx.play.replica().is_some_and(Replica::is_idle)
    }

    /// The replica, if the match is at a stage that takes entries.
    pub(super) fn ready<'a>(&self, cx: &'a Context) -> Result<&'a Replica> {
        let running =
            self.running.as_ref().ok_or_else(|| error!(WrongPhase, "no match is running"))?;
        running.check_ready()?;
        cx.play.require()
    }

    pub fn commit(
        &mut self,
        cx: &mut Context,
        turn: Turn,
        choice: CheckpointChoice,
    ) -> Result<Version> {
        let is_checkpoint = is_checkpoint(cx, turn.id, choice)?;
        if let Play::Opening(opening) = &cx.play {
            check_seats(&opening.roster, &turn.active)?;
            if let Play::Opening(mut opening) = mem::replace(&mut cx.play, Play::None) {
                let legacy = mem::take(&mut opening.legacy);
                self.open_match(cx, opening.commit(self.lobby.epoch(), turn));
                self.take_legacy(cx, legacy);
            }
        } else {
            check_seats(&cx.play.require()?.applied_ledger().roster, &turn.active)?;
            self.publish_tick(cx);
            cx.play.require_mut()?.commit(turn, is_checkpoint);
            cx.settle_applied();
        }
        Ok(cx.play.require()?.applied_ledger().version)
    }

    fn take_legacy(&mut self, cx: &mut Context, legacy: Legacy) {
        let Legacy { clock, bans, names, settings } = legacy;
        match clock {
            Some(saved) => cx.turn_timer.set(cx.now, Some(saved)),
            None => cx.turn_timer.reset(cx.now),
        }
        if self.lobby.settings.is_empty() && !settings.is_empty() {
            self.change(cx, Change::Settings(settings));
        }
        for member in bans {
            if !self.lobby.is_present(member) && !self.lobby.is_banned(member) {
                self.change(cx, Change::Banned(member));
            }
        }
        for (holder, name) in names {
            if cx.has_seat(holder) && !self.lobby.is_listed(holder) {
                self.change(cx, Change::Awaited(holder, name));
            }
        }
    }

    pub fn abort(&mut self, cx: &mut Context) -> Result<()> {
        if let Play::Opening(_) = cx.play {
            cx.play = Play::None;
            return Ok(());
        }
        if let Draft::Action(Action { origin: Some(origin), .. }) = *draft(cx)? {
            self.reject(cx, origin.member, origin.request, Rejection::Aborted, 0);
        }
        self.roll_back(cx);
        Ok(())
    }
}

/// The salt is drawn only now, when the action has been accepted.
pub(super) fn begin_action(
    cx: &mut Context,
    seat: Option<Seat>,
    origin: Option<Origin>,
    bytes: &[u8],
) -> Result<()> {
    let salt = cx.config.salted_rolls.then(|| cx.secrets.next_u64());
    let action = Action { seat, origin, salt, bytes: Bytes::copy_from_slice(bytes) };
    cx.play.require_mut()?.begin(Draft::Action(action));
    Ok(())
}

fn draft(cx: &Context) -> Result<&Draft> {
    let draft = cx.play.replica().and_then(Replica::draft);
    draft.ok_or_else(|| error!(WrongPhase, "no entry has been begun"))
}

/// Whether committing the begun entry in this way makes it a checkpoint.
pub(in crate::peer) fn is_checkpoint(
    cx: &Context,
    turn_id: u64,
    choice: CheckpointChoice,
) -> Result<bool> {
    if matches!(cx.play, Play::Opening(_)) || matches!(draft(cx)?, Draft::End) {
        ensure!(
            choice != CheckpointChoice::No,
            BadArgument,
            "a match's first and last entries are always checkpoints"
        );
        return Ok(true);
    }
    let replica = cx.play.require()?;
    ensure!(
        replica.frame().is_none(),
        WrongPhase,
        "a tick was begun, and no entry; commit the tick"
    );
    let is_overdue = replica.is_checkpoint_overdue();
    match choice {
        CheckpointChoice::Default => {
            Ok(cx.is_online || is_overdue || turn_id != replica.applied_ledger().turn.id)
        }
        CheckpointChoice::Yes => Ok(true),
        CheckpointChoice::No if is_overdue => Err(error!(
            LimitExceeded,
            "the entries since the last checkpoint fill half of the log's {} bytes; write the \
             state and commit this one as a checkpoint",
            cx.config.limits.log_bytes
        )),
        CheckpointChoice::No => Ok(false),
    }
}

fn check_seats(roster: &Roster, seats: &[Seat]) -> Result<()> {
    check_seat_count(seats.len())?;
    match seats.iter().find(|seat| !roster.seats.contains_key(seat)) {
        Some(seat) => Err(error!(NotFound, "the match has no seat {seat}")),
        None => Ok(()),
    }
}
