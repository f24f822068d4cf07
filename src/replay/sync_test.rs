//! Finding the state that a game keeps and does not write, with no second machine.
//!
//! The game goes through a replay twice, and writes its state after every action. The first time it
//! is reloaded from that state at every step, as a player who has just joined would be. The second
//! time it is left alone. The runs come one after the other, so a game made of statics can be
//! tested, and only a hash is kept of each step. Where they part, that one step is run again to
//! get the records.

use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use blake3::Hash;

use super::Cue;
use super::tape::{Next, Tape};
use crate::action_log::ActionLog;
use crate::codes::{DesyncCause, Evidence, LoadCause, MatchEnd};
use crate::config::Config;
use crate::error::Result;
use crate::event::{Event, Events};
use crate::formats::replay::{self, Join};
use crate::formats::{Replay, Report, ReportedAction};
use crate::ids::{MemberId, Version};
use crate::sequence::{Checkpoint, Replica, Suspect};
use crate::store::{Records, View};

/// What a sync test found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SyncTestResult {
    /// How many steps gave the same state in both runs.
    pub steps: u64,
    /// The first step that did not, with its records, unless the test passed.
    pub report: Option<Arc<Report>>,
}

pub(crate) struct SyncTest {
    config: Config,
    tester: MemberId,
    /// `None` for a test of one state.
    script: Option<(Replay, Tape)>,
    max_steps: u64,
    run: Run,
    /// The state after each step of the reloaded run.
    hashes: Vec<Hash>,
    /// How many steps the straight run has agreed with.
    agreed: usize,
    /// The game has finished a step that we have yet to look at, badly if there is a suspect.
    done: Option<Option<Suspect>>,
    /// What stopped the reloaded run. It stands unless the straight run finds something earlier.
    report: Option<Report>,
}

enum Run {
    Reloaded,
    Straight,
    /// With the straight run's state after the step, and the last version before it.
    Repeat(View, Version),
    Over,
}

impl SyncTest {
    /// Tests the steps of a replay, of which it uses no hash.
    pub fn of_replay(
        replay: &Replay,
        max_steps: u64,
        config: &Config,
        tester: MemberId,
    ) -> Result<(Self, Cue)> {
        replay.head().check_game(&config.game)?;
        let mut tape = rewound(replay, config);
        let (test, cue) = Self::of_state(tape.checkpoint()?, config, tester);
        Ok((Self { script: Some((replay.clone(), tape)), max_steps, ..test }, cue))
    }

    /// Tests only whether a state survives a reload.
    pub fn of_state(state: Box<Checkpoint>, config: &Config, tester: MemberId) -> (Self, Cue) {
        let test = Self {
            config: config.clone(),
            tester,
            script: None,
            max_steps: 0,
            run: Run::Reloaded,
            hashes: Vec::new(),
            agreed: 0,
            done: None,
            report: None,
        };
        (test, Cue::Load(state, LoadCause::SyncTest))
    }

    pub fn result(&self) -> Option<SyncTestResult> {
        let result = || SyncTestResult {
            steps: self.agreed as u64,
            report: self.report.clone().map(Arc::new),
        };
        matches!(self.run, Run::Over).then(result)
    }

    /// Compares what the game wrote back with what it loaded.
    pub fn handle_write_back(&mut self, replica: &Replica, written: Records) {
        if matches!(self.run, Run::Reloaded) && written.totals().hash() != replica.state_hash() {
            let (version, loaded) = (replica.checkpoint_ledger().version, replica.store.records());
            let sides = [loaded.clone(), written].map(View::from);
            self.report = Some(self.compare(&replica.log, (DesyncCause::Reload, version), sides));
        }
    }

    pub(super) fn handle_entry_done(&mut self, suspect: Option<Suspect>) {
        self.done = Some(suspect);
    }

    pub(super) fn advance(&mut self, replica: &mut Replica, events: &mut Events) -> Option<Cue> {
        if let Some(suspect) = self.done.take()
            && let Some(cue) = self.take_step(replica, suspect)
        {
            return Some(cue);
        }
        let has_steps_left = match self.run {
            Run::Reloaded => self.report.is_none() && (self.hashes.len() as u64) < self.max_steps,
            Run::Straight => self.agreed < self.hashes.len(),
            Run::Repeat(..) | Run::Over => return None,
        };
        if has_steps_left {
            match self.feed(replica, events) {
                Ok(ControlFlow::Break(cue)) => return cue,
                Ok(ControlFlow::Continue(())) => {}
                Err(cause) => {
                    let version = replica.applied_ledger().version;
                    let damage = Some(replay::damage_after(version, &cause));
                    events.push(Event::PlaybackEnded { version, damage });
                }
            }
        }
        Some(self.end_run())
    }

    /// Breaks when the game has something to do, and continues when the script is over.
    fn feed(
        &mut self,
        replica: &mut Replica,
        events: &mut Events,
    ) -> Result<ControlFlow<Option<Cue>>> {
        while let Some((_, tape)) = &mut self.script {
            replica.apply_own_entries(events);
            if !replica.is_caught_up() {
                return Ok(ControlFlow::Break(None));
            }
            match tape.peek()? {
                None => break,
                Some(Next::Keyframe(keyframe)) if keyframe.join == Join::Same => tape.skip(),
                Some(Next::Keyframe(_)) => {
                    let cue = Cue::Load(tape.checkpoint()?, LoadCause::SyncTest);
                    return Ok(ControlFlow::Break(Some(cue)));
                }
                Some(Next::Entry(_)) => {
                    tape.feed(&mut replica.log);
                    let head = &replica.log.head().entry;
                    if head.is_for_game() {
                        let is_straight = matches!(self.run, Run::Straight);
                        let expected = is_straight.then(|| self.hashes[self.agreed]);
                        replica.log.restate(head.version, true, expected);
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn take_step(&mut self, replica: &mut Replica, suspect: Option<Suspect>) -> Option<Cue> {
        match (mem::replace(&mut self.run, Run::Over), suspect) {
            (Run::Reloaded, None) => {
                self.run = Run::Reloaded;
                self.hashes.push(replica.state_hash());
                Some(Cue::Reload(LoadCause::SyncTest))
            }
            (Run::Straight, None) => {
                (self.run, self.agreed) = (Run::Straight, self.agreed + 1);
                None
            }
            (Run::Straight, Some(Suspect { desync, state, .. })) if desync.state.is_some() => {
                self.run = Run::Repeat(state, desync.agreed.version);
                replica.log.restate(desync.version, true, None);
                Some(Cue::Reload(LoadCause::SyncTest))
            }
            (Run::Repeat(straight, agreed), None) => {
                let at = (DesyncCause::SyncTest, replica.checkpoint_ledger().version);
                let sides = [straight, replica.store.records().clone().into()];
                let mut report = Report { agreed, ..self.compare(&replica.log, at, sides) };
                if replica.state_hash() != self.hashes[self.agreed] {
                    report.evidence = Evidence::NotRepeated;
                }
                self.report = Some(report);
                Some(self.end_run())
            }
            (run, failure) => {
                let Suspect { desync, agreed, state } = failure?;
                let at = (DesyncCause::Failure, desync.version);
                let report = self.compare(&replica.log, at, [agreed.into(), state]);
                self.report = Some(Report { agreed: desync.agreed.version, ..report });
                self.run = run;
                Some(self.end_run())
            }
        }
    }

    /// Goes from the reloaded run to the straight one, and from any other to the end.
    fn end_run(&mut self) -> Cue {
        if let (Run::Reloaded, Some((replay, tape))) = (&self.run, &mut self.script)
            && !self.hashes.is_empty()
        {
            *tape = rewound(replay, &self.config);
            if let Ok(opening) = tape.checkpoint() {
                self.run = Run::Straight;
                return Cue::Load(opening, LoadCause::SyncTest);
            }
        }
        self.run = Run::Over;
        Cue::End(MatchEnd::ReplayEnded)
    }

    fn compare(&self, log: &ActionLog, at: (DesyncCause, Version), sides: [View; 2]) -> Report {
        let action = log.get(at.1).and_then(|logged| logged.entry.action()).map(ReportedAction::of);
        Report { action, ..Report::of_own((&self.config, self.tester), at, sides) }
    }
}

fn rewound(replay: &Replay, config: &Config) -> Tape {
    Tape::new(replay.cursor_within(Version(0), config.limits), config.limits)
}
