//! The entries that the library writes by itself, and the turn's clock.
//!
//! Each entry is derived from how the ledger differs from the lobby, and not from a queue, so a new
//! host owes exactly what the last one left undone.

use super::Host;
use super::running::Running;
use crate::action_log::{Body, Ledger};
use crate::codes::MemberState;
use crate::config::MAX_SEATS;
use crate::error::{Result, ensure};
use crate::event::Event;
use crate::ids::{MemberId, Seat};
use crate::peer::context::Context;
use crate::sequence::{FanOut, Replica};
use crate::turn::Pace;
use crate::wire::ToMember;

impl Host {
    /// Whether the library may append an entry. In lockstep that does not wait for the game.
    pub(super) fn may_log(&self, cx: &Context) -> bool {
        match cx.play.replica().filter(|replica| replica.pacing().is_lockstep()) {
            Some(replica) => {
                self.running.as_ref().is_some_and(Running::is_open)
                    && replica.draft().is_none()
                    && !replica.log.has_ended()
            }
            None => self.is_ready(cx),
        }
    }

    /// Appends what `owed` gives until it gives nothing.
    fn log_while(
        &mut self,
        cx: &mut Context,
        owed: impl Fn(&Self, &Context, &Replica) -> Option<Body>,
    ) {
        while self.may_log(cx)
            && self.lease().is_none_or(|lease| lease.owed.is_empty())
            && let Some(body) = cx.play.replica().and_then(|replica| owed(self, cx, replica))
        {
            self.log(cx, body);
        }
    }

    /// Refuses a game that asks for entries faster than a server's sequencer stops for them.
    pub(super) fn check_room_to_log(&self) -> Result<()> {
        let has_room = self.lease().is_none_or(|lease| lease.owed.len() < MAX_SEATS);
        ensure!(has_room, Busy, "{MAX_SEATS} changes are waiting for the server; try again later");
        Ok(())
    }

    /// Brings the ledger's epoch, members and bans up to date.
    pub(super) fn log_roster(&mut self, cx: &mut Context) {
        self.log_while(cx, |host, cx, replica| match &*replica.head_ledger() {
            ledger if ledger.epoch != host.lobby.epoch() => Some(Body::Succession),
            // Members that come and go without end cannot fill the log.
            _ if replica.is_checkpoint_overdue() => None,
            ledger => host.roster_change(cx.id, ledger, &host.running.as_ref()?.fan_out),
        });
    }

    fn roster_change(&self, us: MemberId, ledger: &Ledger, fan_out: &FanOut) -> Option<Body> {
        let (logged, bans) = (&ledger.roster, &self.lobby.terms.bans.0);
        let is_out =
            |id: &MemberId| *id != us && !fan_out.is_open(*id) && !self.expected.contains_key(id);
        let departure = || logged.members.iter().copied().find(is_out).map(Body::Departure);
        let arrival = || {
            let mut all = fan_out.open().map(|(id, _)| id).chain([us]);
            all.find(|id| !logged.members.contains(id)).map(Body::Arrival)
        };
        // The lobby's bans are the logged ones, and then any newer.
        let ban = || {
            let newer = bans.iter().rev().take_while(|&id| Some(id) != logged.bans.0.back());
            newer.last().copied().map(Body::Ban)
        };
        departure().or_else(arrival).or_else(ban)
    }

    /// Passes to the AI the seats of those who are out, and hands back those of the recovered.
    pub(super) fn pass_seats(&mut self, cx: &mut Context) {
        self.log_while(cx, |host, cx, replica| {
            let roster = &replica.head_ledger().roster;
            let mut held = roster.seats.iter().filter_map(|(&seat, &holder)| Some((seat, holder?)));
            held.find_map(|(seat, holder)| {
                let is_ai =
                    host.needs_ai(cx, holder).filter(|&is_ai| is_ai != roster.is_ai(seat))?;
                Some(Body::Seat { seat, holder: Some(holder), is_ai })
            })
        });
    }

    /// `None` leaves its seats as they are.
    fn needs_ai(&self, cx: &Context, holder: MemberId) -> Option<bool> {
        let is_overdue = |since: &_| cx.now - *since >= cx.config.timeouts.takeover;
        match self.judge(cx, holder) {
            MemberState::Left => Some(true),
            MemberState::Ok => (!self.expected.contains_key(&holder)).then_some(false),
            MemberState::Loading => None,
            _ => self.unwell.get(&holder).is_some_and(is_overdue).then_some(true),
        }
    }

    pub fn assign_seat(
        &mut self,
        cx: &mut Context,
        seat: Seat,
        holder: Option<MemberId>,
    ) -> Result<()> {
        self.check_between_entries(cx)?;
        let roster = self.ready(cx)?.head_ledger().roster.clone();
        ensure!(roster.seats.contains_key(&seat), NotFound, "the match has no seat {seat}");
        if let Some(holder) = holder {
            ensure!(
                roster.members.contains(&holder),
                NotFound,
                "member {holder} is not in the match"
            );
        }
        if roster.holder(seat) != holder || self.lease().is_some_and(|it| !it.owed.is_empty()) {
            self.check_room_to_log()?;
            self.log(cx, Body::Seat { seat, holder, is_ai: holder.is_none() });
            cx.tell_admitted(&self.lobby);
        }
        Ok(())
    }

    /// Runs the turn's clock while someone could be playing it.
    pub(super) fn keep_time(&mut self, cx: &mut Context) {
        if cx.turn_timer.read(cx.now).is_some() {
            let Some((turn_id, pace)) = self.pace(cx) else { return cx.turn_timer.pause(cx.now) };
            if cx.turn_timer.tick(cx.now, &cx.config.timeouts, turn_id, pace) {
                self.tell_time(cx);
            }
        }
        let expired = cx.turn_timer.expired();
        if let Some(running) = &mut self.running
            && std::mem::replace(&mut running.expired_turn, expired) != expired
        {
            // One that the game has yet to read would have it end the wrong turn.
            cx.events.withdraw(|event| matches!(event, Event::TurnExpired { .. }));
            expired.into_iter().for_each(|turn_id| cx.events.push(Event::TurnExpired { turn_id }));
        }
    }

    /// The present turn and whether it can be played, once we are ready.
    fn pace(&self, cx: &Context) -> Option<(u64, Pace)> {
        let Ledger { turn, roster, .. } = self.ready(cx).ok()?.applied_ledger();
        let is_loading = |seat: &Seat| {
            let player = roster.holder(*seat).filter(|_| !roster.is_ai(*seat));
            player.is_some_and(|id| {
                matches!(self.judge(cx, id), MemberState::Loading | MemberState::Error)
            })
        };
        let pace = if turn.active.is_empty() || cx.is_stalled() {
            Pace::Stopped
        } else if turn.active.iter().any(is_loading) {
            Pace::Waiting
        } else {
            Pace::Running
        };
        Some((turn.id, pace))
    }

    pub fn tell_time(&mut self, cx: &Context) {
        self.send_where(|_| true, ToMember::Clock(cx.turn_timer.read(cx.now)));
    }
}
