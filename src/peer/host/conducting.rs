//! The host's side of a real-time match: inputs come in, and frames or ticks go out.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Host;
use super::running::Running;
use crate::action_log::{Body, Entry, Ledger, Pacing, Tempo};
use crate::codec::Malformed;
use crate::codes::LoadCause;
use crate::error::Result;
use crate::ids::{MemberId, Version};
use crate::lockstep::{self, Downlink, Sequencer};
use crate::math::Fixed;
use crate::peer::context::Context;
use crate::peer::realtime::Realtime;
use crate::realtime::Intake;
use crate::sequence::{Draft, FeedStage, Replica};
use crate::state_sync::{FellBehind, Publisher};
use crate::time::Time;
use crate::wire::{Frames, Inputs, Stream};

/// The sequencer waits for our own game when that is this far behind, since no state is agreed
/// without it.
const MAX_LAG: Duration = Duration::from_secs(10);
/// How long the sequencer waits for a game that has asked to end the match, to ask again.
const END_HOLD: Duration = Duration::from_secs(1);

pub(super) struct Conductor {
    pub intake: Intake,
    pub output: Output,
    /// What the game has set during the tick that it has begun.
    pub next_tempo: Option<Tempo>,
}

pub(super) enum Output {
    Frames(Sequencer, BTreeMap<MemberId, Downlink>),
    Ticks(Publisher),
}

impl Conductor {
    pub fn new(pacing: Pacing) -> Option<Self> {
        let output = match pacing {
            Pacing::Turns => return None,
            Pacing::Lockstep { .. } => Output::Frames(Sequencer::default(), BTreeMap::new()),
            Pacing::StateSync { .. } => Output::Ticks(Publisher::default()),
        };
        Some(Self { intake: Intake::default(), output, next_tempo: None })
    }

    /// A member's feed starts over, from the checkpoint of `ledger`.
    pub fn restart(&mut self, member: MemberId, ledger: &Ledger) {
        match &mut self.output {
            Output::Frames(_, downlinks) => _ = downlinks.remove(&member),
            Output::Ticks(publisher) => publisher.subscribe(member, ledger.actions),
        }
    }

    pub fn forget(&mut self, member: MemberId) {
        self.intake.forget(member);
        match &mut self.output {
            Output::Frames(_, downlinks) => _ = downlinks.remove(&member),
            Output::Ticks(publisher) => publisher.forget(member),
        }
    }
}

/// Gives the host's own open inputs `number`, and hands them in as a member's would be.
pub(super) fn hand_in(
    realtime: &mut Realtime,
    (us, number): (MemberId, u64),
    intake: &mut Intake,
    head: &Ledger,
) {
    realtime.inputs.handle_heard(intake.heard(us, head));
    realtime.inputs.seal(number);
    if let Some(batch) = realtime.inputs.batch() {
        intake.accept(us, &batch, head).expect("our queue keeps to the intake's limits");
    }
}

impl Host {
    pub(super) fn conductor(&mut self) -> Option<&mut Conductor> {
        self.running.as_mut()?.conductor.as_mut()
    }

    pub(super) fn handle_inputs(
        &mut self,
        cx: &Context,
        from: MemberId,
        inputs: Inputs,
    ) -> Result<(), Malformed> {
        let (Some(Running { fan_out, conductor: Some(conductor), .. }), Some(replica)) =
            (&mut self.running, cx.play.replica())
        else {
            return Ok(());
        };
        let Some(feed) = fan_out.feeds.get_mut(&from).filter(|feed| feed.is_open()) else {
            return Ok(());
        };
        let Inputs { stream, received, batch } = inputs;
        // Its inputs stand whichever checkpoint it was last sent. What it has received does not.
        if stream.match_number != fan_out.match_id.number {
            return Ok(());
        }
        if let Some(batch) = &batch {
            conductor.intake.accept(from, batch, &replica.head_ledger())?;
        }
        if stream.transfer != feed.transfer {
            return Ok(());
        }
        let is_answer_owed = batch.is_none_or(|batch| batch.count > 0);
        match &mut conductor.output {
            Output::Frames(_, downlinks) => {
                feed.acknowledge(Version(received), &replica.log);
                downlinks.entry(from).or_default().owe_answer(is_answer_owed);
            }
            Output::Ticks(publisher) => publisher.acknowledge(from, received, is_answer_owed),
        }
        Ok(())
    }

    pub fn set_tempo(&mut self, cx: &mut Context, mut tempo: Tempo) -> Result<()> {
        if tempo.speed_percent == 0 {
            let next = self.conductor().and_then(|conductor| conductor.next_tempo);
            tempo.speed_percent =
                next.unwrap_or(cx.play.require()?.head_ledger().tempo).speed_percent;
        }
        tempo.check()?;
        if let Some(Draft::Tick(_)) = cx.play.replica().and_then(Replica::draft)
            && let Some(conductor) = self.conductor()
        {
            conductor.next_tempo = Some(tempo);
            return Ok(());
        }
        self.check_between_entries(cx)?;
        let head = self.ready(cx)?.head_ledger();
        head.pacing.require(|pacing| pacing != Pacing::Turns, "tempo")?;
        if head.tempo != tempo {
            cx.play.require_mut()?.append(self.lobby.epoch(), Body::Tempo(tempo), &mut cx.events);
        }
        Ok(())
    }

    /// Closes no frame for a while, so that a game that is slower than the tempo gets to the last.
    pub(super) fn hold_frames(&mut self, cx: &Context) {
        if let Some(Conductor { output: Output::Frames(sequencer, _), .. }) = self.conductor() {
            sequencer.held_until = cx.now + END_HOLD;
        }
    }

    /// Closes the frames that are due, and sends each member what it is owed.
    pub(super) fn conduct(&mut self, cx: &mut Context) {
        if let (Some(realtime), Some(replica)) = (&mut cx.realtime, cx.play.replica()) {
            realtime.settle_inputs(cx.id, replica.applied_ledger());
            while self.close_frame(cx).is_some() {}
            for member in self.send_streams(cx) {
                self.offer(cx, member, LoadCause::FellBehind);
            }
        }
    }

    fn close_frame(&mut self, cx: &mut Context) -> Option<()> {
        let may_log = self.may_log(cx);
        let Conductor { intake, output: Output::Frames(sequencer, _), .. } = self.conductor()?
        else {
            return None;
        };
        let (replica, realtime) = cx.play.replica_mut().zip(cx.realtime.as_mut())?;
        let (applied, head) = (replica.applied_ledger().actions, replica.head_ledger());
        let is_ending = cx.now < sequencer.held_until;
        if !may_log || is_ending || head.tempo.is_paused || is_far_behind(replica, &head) {
            sequencer.hold();
            return None;
        }
        sequencer.metronome.is_due(cx.now, &head).then_some(())?;

        realtime.input_delay = lockstep::min_input_delay(&head);
        let ours = head.actions.saturating_add(1 + head.frames_in(realtime.input_delay));
        let last = lockstep::last_answerable(applied, realtime.input_delay, &head);
        hand_in(realtime, (cx.id, ours.min(last)), intake, &head);

        let (frame, is_checkpoint) = sequencer.close(cx.now, &head, intake)?;
        let is_checkpoint = is_checkpoint || replica.is_checkpoint_overdue();
        let entry = Entry {
            version: head.version.next(),
            epoch: head.epoch,
            is_checkpoint,
            body: Body::Frame(frame),
        };
        replica.log.append(entry, None);
        replica.look_ahead();
        Some(())
    }

    /// Gives those who need a checkpoint instead.
    fn send_streams(&mut self, cx: &Context) -> Vec<MemberId> {
        let mut behind = Vec::new();
        let (Some(Running { fan_out, conductor: Some(conductor), .. }), Some(replica)) =
            (&mut self.running, cx.play.replica())
        else {
            return behind;
        };
        let head = replica.head_ledger();
        for (&member, feed) in &mut fan_out.feeds {
            let Some(guest) = self.guests.get_mut(&member) else { continue };
            let (stream, outbox) =
                (Stream::of(fan_out.match_id, feed.transfer), &mut guest.channel.outbox);
            let heard = conductor.intake.heard(member, &head);
            match &mut conductor.output {
                Output::Frames(_, downlinks) => {
                    let source = (replica, &*head, &cx.config.limits);
                    downlinks.entry(member).or_default().send(
                        cx.now,
                        Frames::empty(stream, heard),
                        (feed, outbox),
                        source,
                    );
                }
                Output::Ticks(publisher) => {
                    // The end's hash is that of the last tick.
                    let is_early = head.ended && !publisher.has_latest(member, &head);
                    feed.ceiling = is_early.then(|| Version(head.version.0 - 1));
                    if !feed.is_open() {
                        publisher.forget(member);
                    } else if matches!(feed.stage, FeedStage::Running)
                        && let Err(FellBehind) = publisher.send(
                            cx.now,
                            (stream, heard, outbox),
                            (&head, replica.store.records()),
                        )
                    {
                        behind.push(member);
                    }
                }
            }
        }
        behind
    }

    /// How far time has gone from the last frame or tick to the next.
    pub fn fraction(&self, cx: &Context, replica: &Replica) -> Fixed {
        let metronome = match self.running.as_ref().and_then(|it| it.conductor.as_ref()) {
            Some(Conductor { output: Output::Frames(sequencer, _), .. }) => &sequencer.metronome,
            Some(Conductor { output: Output::Ticks(publisher), .. }) => &publisher.metronome,
            None => return Fixed::ONE,
        };
        match replica.is_caught_up() {
            true => metronome.fraction(cx.now, replica.applied_ledger()),
            false => Fixed::ONE,
        }
    }
}

impl Running {
    pub fn poll_stream_timeout(&self, replica: &Replica) -> Option<Time> {
        let (output, head) = (&self.conductor.as_ref()?.output, replica.head_ledger());
        let members =
            self.fan_out.open().filter(|(_, feed)| matches!(feed.stage, FeedStage::Running));
        match output {
            Output::Frames(sequencer, downlinks) => {
                let repeats = members.map(|(id, _)| downlinks.get(&id)?.poll_timeout(&head));
                Time::earliest(repeats.chain([sequencer.poll_timeout(&head)]))
            }
            Output::Ticks(publisher) => {
                Time::earliest(members.map(|(id, _)| publisher.poll_timeout(id, &head)))
            }
        }
    }
}

/// Whether the sequencer has to wait for the reference peer: it lags, or the log cannot shrink until
/// it has got to a checkpoint.
fn is_far_behind(replica: &Replica, head: &Ledger) -> bool {
    let applied = replica.applied_ledger();
    head.actions.wrapping_sub(applied.actions) >= head.frames_in(MAX_LAG)
        || replica.is_checkpoint_overdue()
            && replica.log.after(applied.version).any(|logged| logged.entry.is_checkpoint)
}
