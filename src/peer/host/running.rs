//! The host's side of one match, from the wait for loading to the last member's finish.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use super::Host;
use crate::action_log::Body;
use crate::codes::{LoadCause, MatchEnd, MemberState, RequestKind};
use crate::error::{Result, ensure, error};
use crate::event::Event;
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::link::{Lane, keys};
use crate::peer::context::Context;
use crate::recovery::Repairs;
use crate::sequence::{Checkpoint, FanOut, Feed, FeedStage};
use crate::time::Time;
use crate::wire::{Change, Progress, ToMember};

/// So many aborts with no commit between them look like a loop.
const REPEATED_ABORTS: u64 = 3;

/// How often the end waits for one member to be sent a checkpoint. Loading one is enough to finish.
const TRANSFERS_AFTER_END: u32 = 3;

pub(super) struct Running {
    pub fan_out: FanOut,
    pub repairs: Repairs,
    /// The library's own entries, waiting for the game to be between two of its.
    pub unlogged: VecDeque<Body>,
    gate: Gate,
    /// The last action when the game last aborted, and how often it has aborted after that one.
    aborts: (Version, u64),
}

/// Whether the game may begin an entry.
enum Gate {
    /// Not until it has loaded, and so have these.
    Loading(BTreeSet<MemberId>),
    /// Not until it has loaded, and applied the entries since.
    RollingBack,
    Open,
    /// Never again. With each member's transfer at that time.
    Ending(BTreeMap<MemberId, TransferId>),
}

impl Running {
    pub fn is_open(&self) -> bool {
        matches!(self.gate, Gate::Open)
    }

    pub fn is_ending(&self) -> bool {
        matches!(self.gate, Gate::Ending(_))
    }

    pub fn takes_actions(&self, match_id: MatchId, from: MemberId) -> bool {
        let is_in = self.fan_out.feeds.get(&from).is_some_and(|feed| feed.is_open());
        is_in && match_id == self.fan_out.match_id && !self.is_ending()
    }

    pub fn check_ready(&self) -> Result<()> {
        let why = match self.gate {
            Gate::Open => return Ok(()),
            Gate::Loading(_) => "the match is still loading; wait for the host-ready event",
            Gate::RollingBack => {
                "the host is rolling back: load, apply the entries, and wait for the host-ready event"
            }
            Gate::Ending(_) => "the match's last entry is committed",
        };
        Err(error!(WrongPhase, "{why}"))
    }

    pub fn why_no_new_match(&self) -> String {
        match self.fan_out.open().next().filter(|_| self.is_ending()) {
            Some((member, _)) => {
                format!(
                    "member {member} is still finishing the match; wait for the match-ended event"
                )
            }
            None => "a match is running; end it first".into(),
        }
    }

    pub fn start_ending(&mut self, now: Time) {
        self.gate =
            Gate::Ending(self.fan_out.open().map(|(id, feed)| (id, feed.transfer)).collect());
        self.fan_out.feeds.values_mut().for_each(|feed| feed.progress_at = now);
    }

    /// Forgets a member that is out of the lobby.
    pub fn remove(&mut self, member: MemberId) {
        if self.fan_out.feeds.remove(&member).is_some_and(|feed| feed.is_open()) {
            self.depart(member);
        }
    }

    fn depart(&mut self, member: MemberId) {
        self.repairs.cancel(member);
        self.unlogged.push_back(Body::Departure(member));
    }
}

impl Host {
    pub fn is_ending(&self) -> bool {
        self.running.as_ref().is_some_and(Running::is_ending)
    }

    /// Has everyone load the opening state. The host does too, so that all start from the same
    /// bytes.
    pub(super) fn open_match(&mut self, cx: &mut Context, opening: Checkpoint) {
        // The lobby may have lost someone while the game wrote the opening state.
        let roster = &opening.ledger.roster;
        let gone = roster.members.iter().filter(|&&member| !self.lobby.is_present(member));
        let banned =
            self.terms.bans.iter().filter(|member| !roster.admission.bans.contains(member));
        let unlogged = gone.copied().map(Body::Departure).chain(banned.copied().map(Body::Ban));

        let members: BTreeSet<_> = self.guests.keys().copied().collect();
        self.last_match.0 += 1;
        self.running = Some(Running {
            fan_out: FanOut::new(self.last_match),
            repairs: Repairs::default(),
            unlogged: unlogged.collect(),
            gate: Gate::Loading(members.clone()),
            aborts: (Version(0), 0),
        });
        self.set_playing(cx, true);
        cx.announce_match();
        cx.load(opening, LoadCause::Start);
        members.into_iter().for_each(|member| self.offer(cx, member, LoadCause::Start));
    }

    fn set_playing(&mut self, cx: &mut Context, is_playing: bool) {
        self.change(cx, Change::Playing(is_playing));
        self.set_key(cx, keys::GAME_STATE, if is_playing { "1" } else { "0" });
    }

    fn offer(&mut self, cx: &mut Context, member: MemberId, cause: LoadCause) {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else { return };
        running.repairs.cancel(member);
        let offer = running.fan_out.offer(member, cause, replica, cx.now, &mut cx.jobs);
        self.send(member, offer);
    }

    /// Pushes the latest checkpoint to one member or to all. One already in transit will do.
    pub fn force_update(&mut self, cx: &mut Context, only: Option<MemberId>) -> Result<()> {
        let running =
            self.running.as_ref().ok_or_else(|| error!(WrongPhase, "no match is running"))?;
        let named =
            running.fan_out.open().filter(|(member, _)| only.is_none_or(|only| only == *member));
        let named: Vec<_> = named.collect();
        if let Some(member) = only {
            ensure!(member != cx.id, BadArgument, "the host cannot force an update on itself");
            ensure!(!named.is_empty(), NotFound, "member {member} is not in the match");
        }
        let due = named.into_iter().filter_map(|(member, feed)| match feed.stage {
            ref stage if stage.is_in_transit() => None,
            FeedStage::Stopped(cause) => Some((member, cause)),
            _ => Some((member, LoadCause::ForceUpdate)),
        });
        for (member, cause) in due.collect::<Vec<_>>() {
            self.offer(cx, member, cause);
        }
        Ok(())
    }

    pub(super) fn handle_progress(
        &mut self,
        cx: &mut Context,
        member: MemberId,
        progress: Option<Progress>,
    ) {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else { return };
        let Some(progress) = progress.filter(|at| at.match_id == running.fan_out.match_id) else {
            return;
        };
        let Some(feed) = running.fan_out.feeds.get_mut(&member).filter(|feed| feed.is_open())
        else {
            return;
        };

        let was_stopped = matches!(feed.stage, FeedStage::Stopped(_));
        feed.handle_progress(member, progress, &replica.log, cx.now, &mut cx.events);
        let is_loading = feed.stage.is_loading();
        match feed.stage {
            FeedStage::Stopped(cause) if !was_stopped => {
                running.repairs.request(member, cause, feed.agreed);
            }
            FeedStage::Finished | FeedStage::Quit => {
                running.depart(member);
                let is_its_action = |kind, from| kind == RequestKind::Action && from == member;
                self.inbox.discard(|request| is_its_action(request.kind(), request.member));
            }
            _ => {}
        }
        if let Gate::Loading(awaited) = &mut running.gate
            && !is_loading
        {
            awaited.remove(&member);
        }
    }

    /// Takes the game back to the last checkpoint, from where it applies the entries since.
    pub fn roll_back(&mut self, cx: &mut Context) {
        let load = cx.next_load();
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica_mut()) else {
            return;
        };
        let (after, count) = &mut running.aborts;
        if matches!(running.gate, Gate::Open) {
            let last_action = replica.applied_ledger().last_action;
            if mem::replace(after, last_action) != last_action {
                *count = 0;
            }
        }
        *count += 1;
        if *count >= REPEATED_ABORTS {
            let version = replica.log.head().entry.version;
            cx.events.push(Event::RepeatedAbort { version, count: *count });
        }
        running.gate = Gate::RollingBack;
        replica.load(load, LoadCause::Abort, replica.applied_ledger().version, &mut cx.events);
    }

    pub(super) fn advance_match(&mut self, cx: &mut Context) {
        self.send_due_checkpoints(cx);
        self.open_gate(cx);
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica_mut()) else {
            return;
        };
        if running.is_open() && replica.is_caught_up() && self.taken.is_none() {
            running.unlogged.drain(..).for_each(|body| replica.append(body, false));
        }
        let latest = replica.checkpoint_ledger().version;
        replica.store.retain_from(running.fan_out.oldest_agreed().unwrap_or(latest));
        self.close_when_finished(cx);
    }

    fn send_due_checkpoints(&mut self, cx: &mut Context) {
        while let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) {
            let behind =
                running.fan_out.open().find(|(_, feed)| feed.has_fallen_behind(&replica.log));
            let behind = behind.map(|(member, _)| (member, LoadCause::FellBehind));
            let checkpoint = replica.checkpoint_ledger().version;
            let Some((member, cause)) = behind.or_else(|| running.repairs.poll(cx.now, checkpoint))
            else {
                return;
            };
            self.offer(cx, member, cause);
        }
    }

    fn open_gate(&mut self, cx: &mut Context) {
        let (Some(running), Some(replica)) = (&self.running, cx.play.replica()) else { return };
        let is_worth_waiting_for = |&member: &_| self.judge(cx, member) == MemberState::Loading;
        match &running.gate {
            _ if !replica.is_caught_up() => return,
            Gate::Loading(awaited) if !awaited.iter().any(is_worth_waiting_for) => {
                let play = ToMember::Play(running.fan_out.match_id);
                self.send_where(|_| true, play);
                cx.start_match();
            }
            Gate::RollingBack => {}
            _ => return,
        }
        self.running.iter_mut().for_each(|running| running.gate = Gate::Open);
        cx.events.push(Event::HostReady);
    }

    /// The match is kept until its members have finished, so that the last entries can be repaired
    /// like any other.
    fn close_when_finished(&mut self, cx: &mut Context) {
        let Some(Running { gate: Gate::Ending(at_end), fan_out, .. }) = &self.running else {
            return;
        };
        let is_finishing = |(member, feed): (_, &Feed)| {
            !matches!(self.judge(cx, member), MemberState::Timeout | MemberState::Disconnected)
                && cx.now - feed.progress_at < cx.config.timings.stall
                && feed.transfer.0.wrapping_sub(at_end[&member].0) <= TRANSFERS_AFTER_END
        };
        if fan_out.open().any(is_finishing) {
            return;
        }
        let Some(fan_out) = self.close_feeds(cx) else { return };
        for (member, _) in fan_out.open() {
            self.send(member, ToMember::LeftBehind(fan_out.match_id));
        }
        self.set_playing(cx, false);
        cx.end_match(MatchEnd::Finished);
    }

    /// Gives up the match, once the entries that the links have yet to draw are queued for them.
    pub(super) fn close_feeds(&mut self, cx: &Context) -> Option<FanOut> {
        let (mut fan_out, log) = (self.running.take()?.fan_out, &cx.play.replica()?.log);
        for (member, feed) in &mut fan_out.feeds {
            if let Some(guest) = self.guests.get_mut(member) {
                let next_entry = || feed.next_message(Lane::Control, log, &cx.config.limits);
                guest.channel.outbox.push_rest(next_entry);
            }
        }
        Some(fan_out)
    }
}
