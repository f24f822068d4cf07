//! What moves a match on: its players' turns, or a clock.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::codes::Netcode;
use crate::error::{Result, ensure};

/// Settled at the start, and the same for every host that the match has.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pacing {
    #[default]
    Turns,
    /// As in [`crate::LockstepOptions`].
    Lockstep {
        rate: u32,
        checkpoint_frames: u32,
        wait_ms: u32,
        min_input_delay_ms: u32,
    },
    StateSync {
        rate: u32,
    },
}

/// How fast a real-time match goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tempo {
    /// Whether it stands still.
    pub is_paused: bool,
    /// From 10 to 800. It changes how often frames come, and not what a frame does.
    pub speed_percent: u32,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { is_paused: false, speed_percent: 100 }
    }
}

impl Pacing {
    pub fn netcode(self) -> Netcode {
        match self {
            Self::Turns => Netcode::Turns,
            Self::Lockstep { .. } => Netcode::Lockstep,
            Self::StateSync { .. } => Netcode::StateSync,
        }
    }

    pub fn is_lockstep(self) -> bool {
        matches!(self, Self::Lockstep { .. })
    }

    pub fn is_state_sync(self) -> bool {
        matches!(self, Self::StateSync { .. })
    }

    /// Frames or ticks a second at normal speed, which turns have none of.
    pub fn rate(self) -> u32 {
        match self {
            Self::Turns => 0,
            Self::Lockstep { rate, .. } | Self::StateSync { rate } => rate,
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        if let Self::Lockstep { checkpoint_frames, min_input_delay_ms, .. } = self {
            check_range("checkpoint_frames", checkpoint_frames, 1..=3600)?;
            check_range("the least input delay in ms", min_input_delay_ms, 0..=500)?;
        }
        match self {
            Self::Turns => Ok(()),
            _ => check_range("the rate", self.rate(), 1..=240),
        }
    }

    /// Refuses a call that belongs to another netcode.
    pub(crate) fn require(self, is_fit: impl Fn(Self) -> bool, what: &str) -> Result<()> {
        let name = match self {
            Self::Turns => "is played in turns",
            Self::Lockstep { .. } => "is in lockstep",
            Self::StateSync { .. } => "uses state sync",
        };
        ensure!(is_fit(self), WrongPhase, "this match {name}, and has no {what}");
        Ok(())
    }
}

impl Tempo {
    pub(crate) fn check(self) -> Result<()> {
        check_range("speed_percent", self.speed_percent, 10..=800)
    }
}

fn check_range(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    let (least, most) = (range.start(), range.end());
    ensure!(
        range.contains(&value),
        BadArgument,
        "{name} is {value}, and must be from {least} to {most}"
    );
    Ok(())
}
