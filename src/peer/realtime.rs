//! What a peer has of a real-time match in every role: its own inputs, and what paces its game.

use std::time::Duration;

use super::context::Context;
use crate::action_log::{Ledger, Pacing};
use crate::codes::LoadCause;
use crate::ids::MemberId;
use crate::lockstep::Playout;
use crate::realtime::InputQueue;
use crate::state_sync::{Forecast, Mirror};

pub(super) struct Realtime {
    pub inputs: InputQueue,
    /// From an input's leaving until its frame is due back, as last worked out.
    pub input_delay: Duration,
    /// How many more frames or ticks the game gets before its next update.
    pub steps_left: u32,
    pub reception: Reception,
}

/// What a member makes of what its host sends.
pub(super) enum Reception {
    Frames(Playout),
    /// With the number of our last input that the store includes.
    Ticks(Mirror, Forecast, u64),
}

impl Realtime {
    /// For a game that is about to load `ledger`'s checkpoint. Our inputs outlast a repair.
    pub fn after_load(old: Option<Self>, ledger: &Ledger, cause: LoadCause) -> Option<Self> {
        let is_same_match = !matches!(cause, LoadCause::Start | LoadCause::Join);
        let (mut inputs, reception) = match old.filter(|_| is_same_match) {
            Some(old) => (old.inputs, Some(old.reception)),
            None => (InputQueue::default(), None),
        };
        if cause == LoadCause::Superseded {
            inputs.restart();
        }
        let ticks = |forecast| Reception::Ticks(Mirror::new(ledger.actions), forecast, 0);
        let reception = match (ledger.pacing, reception) {
            (Pacing::Turns, _) => return None,
            (Pacing::Lockstep { .. }, Some(Reception::Frames(old))) => {
                Reception::Frames(old.restarted(ledger))
            }
            (Pacing::Lockstep { .. }, _) => Reception::Frames(Playout::new(ledger)),
            (Pacing::StateSync { .. }, Some(Reception::Ticks(_, forecast, _))) => {
                ticks(forecast.after_load())
            }
            (Pacing::StateSync { .. }, _) => ticks(Forecast::default()),
        };
        Some(Self { inputs, input_delay: Duration::ZERO, steps_left: 0, reception })
    }

    /// Forgets the inputs that the game's state now includes.
    pub fn settle_inputs(&mut self, us: MemberId, applied: &Ledger) {
        let ticked = match self.reception {
            Reception::Ticks(.., input) => input,
            Reception::Frames(_) => 0,
        };
        self.inputs.settle(us, applied.last_input(us).max(ticked), applied);
    }
}

impl Context {
    /// Our host is another, or is on another link.
    pub fn repeat_inputs(&mut self) {
        self.realtime.iter_mut().for_each(|realtime| realtime.inputs.handle_new_link());
    }

    pub fn is_state_sync(&self) -> bool {
        self.current().is_some_and(|replica| replica.pacing().is_state_sync())
    }
}
