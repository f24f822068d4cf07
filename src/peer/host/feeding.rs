//! How the host keeps each member of a match in step: checkpoints, repairs and inquiries.

use super::Host;
use crate::codes::{LoadCause, RequestKind};
use crate::error::{Result, ensure, error};
use crate::event::Event;
use crate::ids::{MatchId, MemberId, TransferId};
use crate::peer::context::{Context, Standing};
use crate::recovery;
use crate::sequence::FeedStage;
use crate::wire::{Footing, Held, Progress, Stage, ToMember};

impl Host {
    /// Gives someone who has just been admitted its place in the running match.
    pub(super) fn seat_applicant(
        &mut self,
        cx: &Context,
        member: MemberId,
        held: Option<(MatchId, Held)>,
    ) -> Footing {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else {
            return Footing::Outside;
        };
        let match_id = running.fan_out.match_id;
        let held = held.filter(|(theirs, _)| *theirs == match_id).map(|(_, held)| held);
        let (footing, feed) = recovery::place(held, match_id, replica, cx.now);
        if let Footing::Checkpoint(cause) = footing {
            running.repairs.request(member, cause, feed.agreed);
        }
        running.fan_out.add(member, feed);
        footing
    }

    pub(super) fn offer(&mut self, cx: &Context, member: MemberId, cause: LoadCause) {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else { return };
        running.repairs.offered(member, cx.now, replica.checkpoint_ledger().version);
        if let Some(conductor) = &mut running.conductor {
            conductor.restart(member, replica.checkpoint_ledger());
        }
        if let Some(offer) = running.fan_out.offer(member, cause, replica, cx.now) {
            self.send(member, offer);
        }
        // One that was not yet in the match has only now something to take this for.
        if cause == LoadCause::Join && cx.standing != Standing::Starting {
            self.send(member, ToMember::Play(self.lobby.match_id));
        }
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

    /// Has everyone load the same checkpoint, so that what the records do not hold is the same too.
    pub(super) fn reload_all_if_due(&mut self, cx: &mut Context) {
        let Some(running) = self.running.as_mut().filter(|it| it.repairs.is_reload_due) else {
            return;
        };
        if !cx.play.replica().is_some_and(|replica| replica.is_idle()) {
            return;
        }
        running.repairs.is_reload_due = false;
        let causes = running.fan_out.open().map(|(member, feed)| match feed.stage {
            FeedStage::Stopped(LoadCause::Join) => (member, LoadCause::Join),
            _ => (member, LoadCause::ReloadAll),
        });
        let causes: Vec<_> = causes.collect();
        if running.is_open() {
            running.catch_up();
            cx.reload(LoadCause::ReloadAll);
        }
        causes.into_iter().for_each(|(member, cause)| self.offer(cx, member, cause));
    }

    pub(super) fn handle_progress(
        &mut self,
        cx: &mut Context,
        member: MemberId,
        progress: Option<Progress>,
    ) {
        let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) else { return };
        let match_id = running.fan_out.match_id;
        let Some(progress) = progress.filter(|at| at.match_id == match_id) else { return };
        running.fan_out.pack(member, progress, replica, &mut cx.jobs);
        let Some(feed) = running.fan_out.feeds.get_mut(&member).filter(|feed| feed.is_open())
        else {
            return;
        };
        // What it says of a match that it is about to be brought into is of another.
        if matches!(feed.stage, FeedStage::Stopped(LoadCause::Join))
            || feed.cause == LoadCause::Join && progress.transfer != feed.transfer
        {
            return;
        }

        let (was_stopped, known) = (matches!(feed.stage, FeedStage::Stopped(_)), feed.desync);
        feed.handle_progress(member, progress, replica, cx.now, &mut cx.events);
        // On a new link it tells us again of one that it had on the last.
        let is_told_again =
            |desync: &_| feed.transfer == TransferId(0) && running.testimony.has(member, desync);
        if let Some(desync) = feed.desync.filter(|desync| known.is_none() && !is_told_again(desync))
        {
            cx.events.push(Event::Desync { member, version: desync.version });
            running.testimony.add(member, desync);
            if let Some(guest) = self.guests.get_mut(&member) {
                let deadline = cx.now + 2 * cx.config.timeouts.heartbeat;
                guest.inquiries.open(desync, replica, deadline, &mut cx.jobs);
            }
        }

        let is_asking = progress.stage == Stage::Asking && progress.transfer == feed.transfer;
        let (is_loading, repairs) = (feed.stage.is_loading(), &mut running.repairs);
        let mut has_failed = false;
        match feed.stage {
            FeedStage::Stopped(cause) if is_asking => repairs.request(member, cause, feed.agreed),
            FeedStage::Stopped(_) if !was_stopped => {
                has_failed = !repairs.repair(member, feed.agreed, cx.now, &cx.config);
            }
            FeedStage::Finished | FeedStage::Quit => {
                repairs.cancel(member);
                let is_its_action = |kind, from| kind == RequestKind::Action && from == member;
                self.inbox.discard(|request| is_its_action(request.kind(), request.member));
            }
            _ => {}
        }
        if !is_loading {
            running.stop_awaiting(member);
        }
        if has_failed {
            cx.events.push(Event::RepairFailed { member });
            self.send(member, ToMember::RepairFailed(match_id));
        }
    }

    pub(super) fn send_due_checkpoints(&mut self, cx: &mut Context) {
        while let (Some(running), Some(replica)) = (&mut self.running, cx.play.replica()) {
            let behind =
                running.fan_out.open().find(|(_, feed)| feed.has_fallen_behind(&replica.log));
            let behind = behind.map(|(member, _)| (member, LoadCause::FellBehind));
            let Some((member, cause)) = behind.or_else(|| running.repairs.poll(cx.now)) else {
                return;
            };
            self.offer(cx, member, cause);
        }
    }

    /// Moves the inquiries on, which may outlast their match.
    pub(super) fn hear_inquiries(&mut self, cx: &mut Context) {
        let mut faults = Vec::new();
        for (&member, guest) in self.guests.iter_mut().filter(|(_, it)| !it.inquiries.is_empty()) {
            guest.inquiries.gather(cx.now, |version| {
                let (running, replica) = (self.running.as_ref()?, cx.play.replica()?);
                Some(running.testimony.witnesses(version, cx.id, replica, &running.fan_out))
            });
            let times = (cx.now, cx.now + cx.config.timeouts.stall);
            match guest.inquiries.advance(times, &mut cx.jobs) {
                Ok(None) => {}
                Ok(Some(finding)) => cx.file_report(&self.lobby, member, finding),
                Err(fault) => faults.push((member, fault)),
            }
        }
        faults.into_iter().for_each(|(member, fault)| self.dismiss(cx, member, fault.into()));
    }
}
