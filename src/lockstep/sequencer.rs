//! Closes frames on a clock. It needs the log's last ledger, and no game.

use std::time::Duration;

use crate::action_log::{Frame, Ledger, Pacing};
use crate::ids::Seat;
use crate::realtime::{Intake, Metronome};
use crate::time::Time;

#[derive(Default)]
pub(crate) struct Sequencer {
    pub metronome: Metronome,
    /// Until when the frame that is due waits for late seats.
    waits_until: Option<Time>,
    /// The seats that were missing from the last frame. Nobody waits for them again.
    missing: Vec<Seat>,
}

impl Sequencer {
    /// The frame that is due, and whether it is a checkpoint, unless it waits for someone.
    pub fn close(
        &mut self,
        now: Time,
        head: &Ledger,
        intake: &mut Intake,
    ) -> Option<(Frame, bool)> {
        let Pacing::Lockstep { checkpoint_frames, wait_ms, .. } = head.pacing else { return None };
        let number = head.actions.wrapping_add(1);
        let late = head.roster.played().filter(|&(_, holder)| intake.heard(holder, head) < number);
        let missing: Vec<_> = late.map(|(seat, _)| seat).collect();
        let deadline = self.waits_until.unwrap_or(now + Duration::from_millis(wait_ms.into()));
        if now < deadline && missing.iter().any(|seat| !self.missing.contains(seat)) {
            self.waits_until = Some(deadline);
            return None;
        }
        match self.waits_until.take() {
            // Making up for the wait would leave the late one later still.
            Some(_) => self.metronome.stop(),
            None => self.metronome.beat(head),
        }
        self.missing.clone_from(&missing);
        let frame = Frame { number, missing, inputs: intake.take(number, head) };
        Some((frame, number.is_multiple_of(checkpoint_frames.into())))
    }

    /// No frame may be closed for now, and none is owed for that time.
    pub fn hold(&mut self) {
        self.metronome.stop();
        self.waits_until = None;
    }

    pub fn is_waiting(&self) -> bool {
        self.waits_until.is_some()
    }

    pub fn poll_timeout(&self, head: &Ledger) -> Option<Time> {
        self.waits_until.max(self.metronome.poll_timeout(head))
    }
}
