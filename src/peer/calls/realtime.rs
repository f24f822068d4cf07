//! Making a match a real-time one, and its pace.

use std::time::Duration;

use crate::action_log::{Entry, Pacing, Tempo};
use crate::codes::Netcode;
use crate::error::{Result, error};
use crate::lockstep::LockstepOptions;
use crate::math::Fixed;
use crate::peer::context::{Play, Standing};
use crate::peer::realtime::{Realtime, Reception};
use crate::peer::{Peer, Role};
use crate::realtime::fraction;
use crate::replay::Viewing;
use crate::state_sync::StateSyncOptions;

/// How a match is moving on, for one peer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Timing {
    /// In a match of turns, the rest means nothing.
    pub netcode: Netcode,
    /// Frames or ticks a second at normal speed.
    pub rate: u32,
    /// As of the last entry applied.
    pub tempo: Tempo,
    /// The last frame or tick applied.
    pub frame: u64,
    /// The newest that has come.
    pub received: u64,
    /// From 0 to 1: how far to draw from the frame before the last applied one, to that one.
    pub fraction: Fixed,
    /// From an input's leaving until the frame or tick that has it can be back.
    pub input_delay: Duration,
    /// How long a frame then waits, against jitter and loss.
    pub buffer: Duration,
    /// How many frames were not there when the game asked for them and they were due.
    pub stalls: u64,
    /// In state sync, the number of an input that is sent now. Ticks say which they include.
    pub next_input: u64,
}

impl Peer {
    /// Makes the match that we have begun a lockstep one. Call it before the commit.
    pub fn use_lockstep(&mut self, options: &LockstepOptions) -> Result<()> {
        self.use_pacing(options.into())
    }

    /// Makes the match that we have begun a state-sync one. Call it before the commit.
    pub fn use_state_sync(&mut self, options: &StateSyncOptions) -> Result<()> {
        self.use_pacing(Pacing::StateSync { rate: options.rate })
    }

    fn use_pacing(&mut self, pacing: Pacing) -> Result<()> {
        pacing.check()?;
        self.host_only(|_, cx| match &mut cx.play {
            Play::Opening(opening) => {
                opening.pacing = pacing;
                Ok(())
            }
            _ => Err(error!(
                WrongPhase,
                "the netcode is chosen after a match is begun, and before the commit"
            )),
        })
    }

    /// Pauses a real-time match, lets it go on, or changes its speed, which 0 keeps. Everyone gets
    /// [`crate::Event::TempoChanged`], in lockstep after the same frame.
    pub fn set_tempo(&mut self, tempo: Tempo) -> Result<()> {
        self.as_host(|host, cx| host.set_tempo(cx, tempo))
    }

    /// How the match that we hold is moving on. Read it after applying what is due, for drawing.
    pub fn timing(&self) -> Result<Timing> {
        let (cx, replica) = (&self.cx, self.cx.play.require()?);
        let ledger = replica.applied_ledger();
        let mut timing = Timing {
            netcode: ledger.pacing.netcode(),
            rate: ledger.pacing.rate(),
            tempo: ledger.tempo,
            frame: ledger.actions,
            received: replica.head_ledger().actions,
            fraction: Fixed::ONE,
            input_delay: Duration::ZERO,
            buffer: Duration::ZERO,
            stalls: 0,
            next_input: 0,
        };
        let Some(realtime) = cx.realtime.as_ref().filter(|_| cx.is_in_match()) else {
            return Ok(timing);
        };
        timing.input_delay = realtime.input_delay;
        timing.next_input = realtime.inputs.through().saturating_add(1);
        match (&self.role, &realtime.reception, self.viewing()) {
            (Role::Host(host), ..) if !host.has_lease() => {
                timing.fraction = host.fraction(cx, replica)
            }
            (.., Some(Viewing::Playback(playback))) => {
                timing.fraction = playback.fraction(ledger, cx.now)
            }
            (Role::Host(_) | Role::Member(_), Reception::Frames(playout), _) => {
                (timing.buffer, timing.stalls) = (playout.buffer(), playout.stalls);
                timing.fraction = playout.fraction(cx.now);
            }
            (Role::Member(_), Reception::Ticks(mirror, ..), _) => {
                timing.received = mirror.newest;
                timing.fraction = fraction(cx.now - mirror.arrived_at, ledger.period());
            }
            _ => {}
        }
        Ok(timing)
    }

    /// Holds back the next entry if it is a frame that is not yet due.
    pub(super) fn pace(&mut self, next: Option<Entry>) -> Option<Entry> {
        let cx = &mut self.cx;
        let Some(Realtime { steps_left, reception: Reception::Frames(playout), .. }) =
            &mut cx.realtime
        else {
            return next;
        };
        let is_due = match (self.role.is_sent_frames(), &next) {
            _ if matches!(self.role, Role::Viewer(_)) => true,
            (_, Some(entry)) if entry.frame().is_none() => true,
            (true, Some(_)) => {
                *steps_left > 0 && cx.standing == Standing::Started && playout.is_due(cx.now)
            }
            (true, None) if cx.play.replica().is_some_and(|it| it.is_caught_up()) => {
                playout.starve(cx.now);
                false
            }
            _ => *steps_left > 0,
        };
        next.filter(|_| is_due)
    }

    /// The game has taken a frame. If it was suspended for long, a checkpoint is the quicker way on.
    pub(super) fn spend_frame(&mut self, number: u64) {
        if let Some(Realtime { steps_left, reception: Reception::Frames(playout), .. }) =
            &mut self.cx.realtime
        {
            *steps_left = steps_left.saturating_sub(1);
            if self.role.is_sent_frames() {
                playout.take(self.cx.now, number);
            }
            if let Role::Member(member) = &mut self.role {
                let backlog = playout.backlog_past_a_load(number);
                member.skip_backlog(&self.cx, backlog);
            }
        }
    }
}
