//! What every part of a run shares.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;

use instep::time::Time;
use instep::{Limits, LobbyId, MemberId};

use crate::checks::History;
use crate::dice::Dice;
use crate::game::Tag;
use crate::plan::Plan;

/// How often each thing happened.
pub type Counts = BTreeMap<String, u64>;

/// A run's parts, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Faults strike.
    Storm,
    /// Everyone finds a host, and every host gets a match going.
    Healing,
    /// Every player has to get an action in.
    Proof,
    /// Every host ends its match.
    Ending,
}

pub struct Scene<'a> {
    /// The network's time. Each peer has a clock of its own.
    pub now: Time,
    pub stage: Stage,
    pub plan: Plan,
    pub limits: Limits,
    pub dice: Dice,
    pub history: History,
    /// The lobby that players tell each other to join.
    pub lobby: Option<LobbyId>,
    pub last_tag: Tag,
    /// The last tag from before the proof.
    pub healed_tag: Tag,
    pub counts: &'a mut Counts,
    pub trace: Option<&'a mut dyn Write>,
}

impl Scene<'_> {
    pub fn next_tag(&mut self) -> Tag {
        self.last_tag += 1;
        self.last_tag
    }

    /// Adds a line to the trace. Member 0 is the simulator.
    pub fn note(&mut self, who: MemberId, what: fmt::Arguments) {
        if let Some(trace) = &mut self.trace {
            let seconds = (self.now - Time::ZERO).as_secs_f64();
            writeln!(trace, "{seconds:8.3} {who:>2} {what}").expect("cannot write the trace");
        }
    }

    /// Counts something for the summary.
    pub fn count(&mut self, what: impl fmt::Display) {
        *self.counts.entry(what.to_string()).or_default() += 1;
    }
}
