//! The host's side of a real-time match: inputs come in, and frames are closed.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Host;
use super::leasing::Lease;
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
use crate::sequence::{Draft, Replica};
use crate::state_sync::Publisher;
use crate::time::Time;
use crate::wire::Inputs;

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
    /// No frame is closed before this.
    held_until: Time,
}

pub(super) enum Output {
    Frames(Sequencer, BTreeMap<MemberId, Downlink>),
    Leased(Box<Lease>),
    Ticks(Publisher),
}

impl Conductor {
    pub fn new(cx: &Context, pacing: Pacing) -> Option<Self> {
        let output = match pacing {
            Pacing::Turns => return None,
            Pacing::Lockstep { .. } if cx.has_server => Output::Leased(Lease::new(cx.now).into()),
            Pacing::Lockstep { .. } => Output::Frames(Sequencer::default(), BTreeMap::new()),
            Pacing::StateSync { .. } => Output::Ticks(Publisher::default()),
        };
        Some(Self { intake: Intake::default(), output, next_tempo: None, held_until: cx.now })
    }

    /// A member's feed starts over, from the checkpoint of `ledger`.
    pub fn restart(&mut self, member: MemberId, ledger: &Ledger) {
        match &mut self.output {
            Output::Frames(_, downlinks) => _ = downlinks.remove(&member),
            Output::Leased(_) => {}
            Output::Ticks(publisher) => publisher.subscribe(member, ledger.actions),
        }
    }

    pub fn forget(&mut self, member: MemberId) {
        self.intake.forget(member);
        match &mut self.output {
            Output::Frames(_, downlinks) => _ = downlinks.remove(&member),
            Output::Leased(_) => {}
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
        // Its inputs stand whichever checkpoint it was last sent. What it has received does not.
        if inputs.stream.match_number != fan_out.match_id.number {
            return Ok(());
        }
        if let Output::Leased(lease) = &mut conductor.output {
            lease.forward(from, inputs);
            return Ok(());
        }
        let Inputs { stream, received, batch } = inputs;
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
            Output::Leased(_) => {}
            Output::Ticks(publisher) => publisher.acknowledge(from, received, is_answer_owed),
        }
        Ok(())
    }

    pub fn set_tempo(&mut self, cx: &mut Context, mut tempo: Tempo) -> Result<()> {
        if tempo.speed_percent == 0 {
            tempo.speed_percent = self.latest_tempo(cx.play.require()?).speed_percent;
        }
        tempo.check()?;
        if let Some(Draft::Tick(_)) = cx.play.replica().and_then(Replica::draft)
            && let Some(conductor) = self.conductor()
        {
            conductor.next_tempo = Some(tempo);
            return Ok(());
        }
        self.check_between_entries(cx)?;
        let replica = self.ready(cx)?;
        replica.pacing().require(|pacing| pacing != Pacing::Turns, "tempo")?;
        if self.latest_tempo(replica) != tempo {
            self.check_room_to_log()?;
            self.log(cx, Body::Tempo(tempo));
        }
        Ok(())
    }

    /// The last that the game has set, whether or not it is in the log yet.
    fn latest_tempo(&self, replica: &Replica) -> Tempo {
        let mut owed = self.lease().into_iter().flat_map(|lease| lease.owed.iter().rev());
        let owed =
            owed.find_map(|body| if let Body::Tempo(tempo) = body { Some(*tempo) } else { None });
        let ticked = self.running.as_ref().and_then(|it| it.conductor.as_ref()?.next_tempo);
        owed.or(ticked).unwrap_or_else(|| replica.head_ledger().tempo)
    }

    /// Closes no frame for a while, so that a game that is slower than the tempo gets to the last.
    pub(super) fn hold_frames(&mut self, cx: &Context) {
        self.conductor().into_iter().for_each(|it| it.held_until = cx.now + END_HOLD);
    }

    /// Closes the frames that are due, and sends each member what it is owed.
    pub(super) fn conduct(&mut self, cx: &mut Context) {
        if let (Some(realtime), Some(replica)) = (&mut cx.realtime, cx.play.replica()) {
            realtime.settle_inputs(cx.id, replica.applied_ledger());
            while self.close_frame(cx).is_some() {}
            self.advance_lease(cx, self.may_run(cx));
            for member in self.send_streams(cx) {
                self.offer(cx, member, LoadCause::FellBehind);
            }
        }
    }

    /// Whether a sequencer may close frames now.
    fn may_run(&self, cx: &Context) -> bool {
        let conductor = self.running.as_ref().and_then(|it| it.conductor.as_ref());
        conductor.zip(cx.play.replica()).is_some_and(|(conductor, replica)| {
            let head = replica.head_ledger();
            self.may_log(cx)
                && cx.now >= conductor.held_until
                && !head.tempo.is_paused
                && !is_far_behind(replica, &head)
        })
    }

    fn close_frame(&mut self, cx: &mut Context) -> Option<()> {
        let may_run = self.may_run(cx);
        let Conductor { intake, output: Output::Frames(sequencer, _), .. } = self.conductor()?
        else {
            return None;
        };
        let (replica, realtime) = cx.play.replica_mut().zip(cx.realtime.as_mut())?;
        let (applied, head) = (replica.applied_ledger().actions, replica.head_ledger());
        if !may_run {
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

    /// How far time has gone from the last frame or tick to the next.
    pub fn fraction(&self, cx: &Context, replica: &Replica) -> Fixed {
        let metronome = match self.running.as_ref().and_then(|it| it.conductor.as_ref()) {
            Some(Conductor { output: Output::Frames(sequencer, _), .. }) => &sequencer.metronome,
            Some(Conductor { output: Output::Ticks(publisher), .. }) => &publisher.metronome,
            _ => return Fixed::ONE,
        };
        match replica.is_caught_up() {
            true => metronome.fraction(cx.now, replica.applied_ledger()),
            false => Fixed::ONE,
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
