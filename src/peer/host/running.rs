//! The host's side of one match, from the wait for loading to the last member's finish.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::Host;
use super::conducting::Conductor;
use crate::action_log::Pacing;
use crate::codes::{LoadCause, MatchEnd, MemberState, RequestKind};
use crate::error::{Result, error};
use crate::event::Event;
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::link::{Lane, keys};
use crate::peer::context::{Context, Standing};
use crate::recovery::{Repairs, Testimony};
use crate::sequence::{Checkpoint, FanOut, Feed, FeedStage, Replica};
use crate::wire::{Change, ToMember};

/// So many aborts with no commit between them look like a loop.
const REPEATED_ABORTS: u64 = 3;

/// How often the end waits for one member to be sent a checkpoint. Loading one is enough to finish.
const TRANSFERS_AFTER_END: u32 = 3;

/// Further back than this, rebuilding a checkpoint costs more than sending the whole store.
const MAX_RETAINED_ENTRIES: u64 = 4096;

pub(super) struct Running {
    pub fan_out: FanOut,
    pub repairs: Repairs,
    pub testimony: Testimony,
    /// In a real-time match.
    pub conductor: Option<Conductor>,
    /// The turn that the game was told has expired.
    pub expired_turn: Option<u64>,
    gate: Gate,
    /// We took over in good health, and have yet to catch up.
    is_heir: bool,
    /// The last action when the game last aborted, and how often it has aborted after that one.
    aborts: (Version, u64),
}

/// Whether the game may begin an entry.
enum Gate {
    /// Not until it has loaded, and so have these.
    Loading(BTreeSet<MemberId>),
    /// Not until it has applied every entry: after a load, or as a new host.
    CatchingUp,
    Open,
    /// Never again. With each member's transfer at that time.
    Ending(BTreeMap<MemberId, TransferId>),
}

impl Running {
    fn new(cx: &Context, match_id: MatchId, pacing: Pacing, gate: Gate) -> Self {
        let (testimony, expired_turn, is_heir, aborts) = Default::default();
        Self {
            fan_out: FanOut::new(match_id),
            repairs: Repairs::new(pacing),
            conductor: Conductor::new(cx, pacing),
            testimony,
            expired_turn,
            gate,
            is_heir,
            aborts,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.gate, Gate::Open)
    }

    pub fn is_ending(&self) -> bool {
        matches!(self.gate, Gate::Ending(_))
    }

    /// The game is about to load, and so forgets that it has ended an expired turn.
    pub fn catch_up(&mut self) {
        (self.gate, self.expired_turn, self.is_heir) = (Gate::CatchingUp, None, false);
    }

    /// The start need not wait for this member any longer.
    pub fn stop_awaiting(&mut self, member: MemberId) {
        if let Gate::Loading(awaited) = &mut self.gate {
            awaited.remove(&member);
        }
    }

    pub fn takes_actions(&self, match_id: MatchId, from: MemberId) -> bool {
        self.fan_out.is_open(from)
            && match_id == self.fan_out.match_id
            && !self.is_ending()
            && self.conductor.is_none()
    }

    pub fn check_ready(&self) -> Result<()> {
        let why = match self.gate {
            Gate::Open => return Ok(()),
            Gate::Loading(_) => "the match is still loading; wait for the host-ready event",
            Gate::CatchingUp => {
                "the host is catching up: load, apply the entries, and wait for the host-ready event"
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

    /// Forgets a member that is out of the lobby. If it may return, its checkpoint is kept.
    pub fn remove(&mut self, member: MemberId, may_return: bool) {
        self.repairs.cancel(member);
        self.conductor.iter_mut().for_each(|conductor| conductor.forget(member));
        let feed = self.fan_out.feeds.remove(&member).filter(|feed| feed.is_open() && may_return);
        self.fan_out.away.extend(feed.map(|feed| (member, feed.agreed)));
    }
}

impl Host {
    pub fn is_ending(&self) -> bool {
        self.running.as_ref().is_some_and(Running::is_ending)
    }

    /// Whether the entries that we are applying are another host's, which others may follow better.
    pub fn is_on_probation(&self) -> bool {
        let is_behind =
            |it: &Running| it.is_heir && matches!(it.gate, Gate::Loading(_) | Gate::CatchingUp);
        self.running.as_ref().is_some_and(is_behind) && self.lobby.present().count() > 1
    }

    /// Has everyone load the opening state. The host does too, so that all start from the same
    /// bytes.
    pub(super) fn open_match(&mut self, cx: &mut Context, opening: Checkpoint) {
        let (epoch, number) = (self.lobby.epoch(), self.lobby.match_id.number.wrapping_add(1));
        let (match_id, first) = (MatchId { epoch, number }, opening.ledger.version);
        let members: BTreeSet<_> = self.guests.keys().copied().collect();
        let mut running =
            Running::new(cx, match_id, opening.ledger.pacing, Gate::Loading(members.clone()));
        for &member in &members {
            let stage = FeedStage::Stopped(LoadCause::Start);
            running.fan_out.add(member, Feed::new(match_id, stage, (first, first), cx.now));
        }
        self.running = Some(running);
        cx.announce_match();
        cx.load(opening, LoadCause::Start, None);
        self.set_playing(cx, match_id, true);
        members.into_iter().for_each(|member| self.offer(cx, member, LoadCause::Start));
    }

    /// Goes on with the last host's match, if we hold it. In state sync only that host did.
    pub(super) fn inherit_match(&mut self, cx: &mut Context, holds_match: bool) {
        let (match_id, holds_match) = (self.lobby.match_id, holds_match && !cx.is_state_sync());
        let Some(replica) = cx.current().filter(|_| holds_match && self.lobby.is_playing) else {
            if self.lobby.is_playing {
                match cx.is_state_sync() {
                    true => cx.finish_alone(MatchEnd::HostLost),
                    false => cx.end_match(MatchEnd::HostLost),
                }
                self.set_playing(cx, match_id, false);
            }
            return;
        };
        // A backer may have handed us a ban that the lobby had not yet heard of.
        let logged = replica.head_ledger().roster.bans.clone();
        let bans = &mut self.lobby.terms.bans;
        for member in mem::replace(bans, logged).0 {
            if !bans.contains(member) {
                bans.add(member);
            }
        }
        let is_heir = replica.desync().is_none();
        let gate = match cx.standing {
            Standing::Starting => Gate::Loading(self.expected.keys().copied().collect()),
            _ => Gate::CatchingUp,
        };
        self.running =
            Some(Running { is_heir, ..Running::new(cx, match_id, replica.pacing(), gate) });
        cx.repeat_inputs();
    }

    fn set_playing(&mut self, cx: &mut Context, match_id: MatchId, is_playing: bool) {
        self.change(cx, Change::Playing(match_id, is_playing));
        self.set_key(cx, keys::GAME_STATE, if is_playing { "1" } else { "0" });
        // Those whom the queue brought together play on with no more strangers. A dedicated host's
        // lobby holds one more than its queue's size, and stays in it.
        let queue = self.lobby.data.get(keys::QUEUE).and_then(|name| keys::queue_size(name));
        if is_playing && queue == Some(self.lobby.max_members) {
            self.set_key(cx, keys::QUEUE, "");
        }
    }

    /// Takes the game back to the last checkpoint, after an entry that it could not finish.
    pub fn roll_back(&mut self, cx: &mut Context) {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else { return };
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
        running.catch_up();
        cx.reload(LoadCause::Abort);
    }

    pub fn advance_match(&mut self, cx: &mut Context) {
        if self.running.is_none() {
            cx.turn_timer.pause(cx.now);
            return cx.finish_alone(MatchEnd::HostLost);
        }
        // There is nobody left to step down for.
        if cx.play.replica().is_some_and(Replica::is_stopped) && !self.is_on_probation() {
            self.running.iter_mut().for_each(Running::catch_up);
            cx.reload(LoadCause::Repair);
        }
        self.send_due_checkpoints(cx);
        self.open_gate(cx);
        self.log_owed(cx);
        self.log_roster(cx);
        self.conduct(cx);
        self.keep_time(cx);
        if let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica_mut()) {
            running.fan_out.away.retain(|_, agreed| replica.store.holds(*agreed));
            let latest = replica.checkpoint_ledger().version;
            let needed = running
                .fan_out
                .oldest_agreed(|member, feed| running.repairs.is_served(member, feed));
            let needed = needed
                .unwrap_or(latest)
                .max(Version(latest.0.saturating_sub(MAX_RETAINED_ENTRIES)));
            replica.store.retain_from(needed);
        }
        self.close_when_finished(cx);
    }

    fn open_gate(&mut self, cx: &mut Context) {
        let (Some(running), Some(replica)) = (&self.running, cx.play.replica_mut()) else { return };
        replica.apply_own_entries(&mut cx.events);
        let (is_caught_up, has_ended) = (replica.is_caught_up(), replica.is_finished());
        let is_worth_waiting_for = |&member: &_| self.judge(cx, member) == MemberState::Loading;
        match &running.gate {
            Gate::Ending(_) => return,
            _ if has_ended => return self.start_ending(cx),
            Gate::Loading(awaited) if is_caught_up && !awaited.iter().any(is_worth_waiting_for) => {
            }
            Gate::CatchingUp if is_caught_up => {}
            _ => return,
        }
        self.start_play(cx);
        self.running.iter_mut().for_each(|running| running.gate = Gate::Open);
        cx.events.push(Event::HostReady);
    }

    fn start_play(&mut self, cx: &mut Context) {
        if cx.standing == Standing::Starting {
            self.send_where(|_| true, ToMember::Play(self.lobby.match_id));
            cx.start_match();
        }
    }

    fn start_ending(&mut self, cx: &mut Context) {
        self.start_play(cx);
        self.inbox.discard(|request| request.kind() == RequestKind::Action);
        let Some(Running { gate, fan_out, .. }) = &mut self.running else { return };
        *gate = Gate::Ending(fan_out.open().map(|(id, feed)| (id, feed.transfer)).collect());
        fan_out.feeds.values_mut().for_each(|feed| feed.progress_at = cx.now);
    }

    /// The match is kept until its members have finished, so that the last entries can be repaired
    /// like any other.
    fn close_when_finished(&mut self, cx: &mut Context) {
        let Some(Running { gate: Gate::Ending(at_end), fan_out, repairs, .. }) = &self.running
        else {
            return;
        };
        let is_finishing = |(member, feed): (_, &Feed)| {
            let transfers = feed.transfer.0.wrapping_sub(at_end.get(&member).map_or(0, |id| id.0));
            !matches!(self.judge(cx, member), MemberState::Timeout | MemberState::Disconnected)
                && repairs.is_served(member, feed)
                && cx.now - feed.progress_at < cx.config.timeouts.stall
                && transfers <= TRANSFERS_AFTER_END
        };
        // A game that leaves as soon as the match has ended would lose the report.
        let is_being_heard = |(member, feed): (_, &Feed)| {
            self.guests.get(member).is_some_and(|guest| !guest.inquiries.is_empty())
                && cx.now - feed.progress_at < cx.config.timeouts.silence
        };
        if !self.expected.is_empty()
            || fan_out.open().any(is_finishing)
            || fan_out.feeds.iter().any(is_being_heard)
        {
            return;
        }
        let Some(fan_out) = self.close_feeds(cx) else { return };
        for (member, _) in fan_out.open() {
            self.send(member, ToMember::LeftBehind(fan_out.match_id));
        }
        self.set_playing(cx, fan_out.match_id, false);
        cx.end_match(MatchEnd::Finished);
    }

    /// Gives up the match, once the entries that the links have yet to draw are queued for them.
    pub(super) fn close_feeds(&mut self, cx: &Context) -> Option<FanOut> {
        let (mut fan_out, log) = (self.running.take()?.fan_out, &cx.play.replica()?.log);
        for (member, feed) in &mut fan_out.feeds {
            // No more datagrams will follow.
            feed.ceiling.take_if(|_| !cx.is_state_sync());
            if let Some(guest) = self.guests.get_mut(member) {
                let next_entry = || feed.next_message(Lane::Control, log, &cx.config.limits);
                guest.channel.outbox.push_rest(next_entry);
            }
        }
        Some(fan_out)
    }
}
