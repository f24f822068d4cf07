//! One peer's copy of a match, and the steps by which its game moves through it.

mod applying;
mod confirming;
mod loading;
mod snapshot;
mod ticking;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::mem;

use blake3::Hash;

pub(crate) use self::applying::{Authority, OnMismatch, Suspect};
use crate::action_log::{Action, ActionLog, Body, Entry, Frame, Ledger, Pacing, Turn};
use crate::config::Limits;
use crate::error::{Result, error};
use crate::event::Events;
use crate::ids::{Epoch, LoadId, Version};
use crate::random::Random;
use crate::store::{self, Key, Records, Store, Tentative, View};
use crate::wire::{Desync, Mark, Position, Span};

/// All that it takes to be in a match: a checkpoint, and a log that starts at its entry.
pub(crate) struct Checkpoint {
    pub ledger: Ledger,
    pub records: Records,
    pub log: ActionLog,
}

/// The log and the store, the same on the host as on a member.
///
/// `checkpoint` is where the store stands and `applied` where the game stands. The log reaches
/// from at or before the one to at or after the other.
pub(crate) struct Replica {
    pub log: ActionLog,
    pub store: Store,
    checkpoint: Ledger,
    applied: Ledger,
    step: Step,
    /// A ledger at or before the log's head, from which that is quick to get to.
    ahead: Ledger,
    /// The shared stream of the entry that is being applied or authored, from its first draw on.
    random: Option<Random>,
    /// The checkpoints that the game has passed, and whose hashes the host has yet to tell us.
    unconfirmed: VecDeque<(Ledger, Tentative)>,
    /// The records that the last tick from the host changed.
    ticked: Option<Vec<Key>>,
    desync: Option<Desync>,
    limits: Limits,
}

/// What the game is in the middle of.
enum Step {
    /// It is reading the store. `differing` is the first record that it wrote back with other
    /// bytes, and how many there are. `changed` are those that are not as it last wrote them.
    Loading {
        load: LoadId,
        had: Version,
        differing: Option<(Key, u64)>,
        changed: Option<Vec<Key>>,
        /// All that it writes back, for a sync test.
        written: Option<Box<Store>>,
    },
    Idle,
    /// It is executing the entry after `applied`.
    Applying,
    /// It is the host's, and is executing what will be the next entry.
    Authoring(Draft),
    /// It is writing its whole state into this, for a save or a check.
    Snapshot(Box<Store>),
    /// Its state is not the host's, and nothing more is applied. With the records that it wrote
    /// after the checkpoint, if it got as far as writing.
    Stopped(Option<Vec<Key>>),
}

/// An entry, or a tick of state sync, between `begin` and `commit`.
pub(crate) enum Draft {
    Action(Action),
    Tick(Frame),
    End,
}

impl Replica {
    /// The game has yet to be asked to load it.
    pub fn new(checkpoint: Checkpoint, limits: Limits) -> Self {
        let Checkpoint { ledger, records, log } = checkpoint;
        Self {
            log,
            store: Store::new(ledger.version, records, limits),
            random: None,
            checkpoint: ledger.clone(),
            ahead: ledger.clone(),
            applied: ledger,
            step: Step::Idle,
            unconfirmed: VecDeque::new(),
            ticked: None,
            desync: None,
            limits,
        }
    }

    /// Whether the game has executed nothing since the checkpoint.
    fn is_store_current(&self) -> bool {
        self.applied.last_action <= self.checkpoint.version
    }

    /// Stages a write or a removal. During a load it is only compared with the store.
    pub fn write(&mut self, table: &str, id: u64, content: Option<&[u8]>) -> Result<()> {
        match &mut self.step {
            Step::Applying | Step::Authoring(_) => self.store.stage(table, id, content),
            Step::Snapshot(snapshot) => snapshot.stage(table, id, content),
            Step::Loading { written: Some(written), .. } => written.stage(table, id, content),
            Step::Loading { differing, .. } => {
                store::check_table(table)?;
                let (key, stored) = self.store.records().find(table, id);
                if stored.map(|record| &*record.bytes) != content {
                    differing.get_or_insert((key, 0)).1 += 1;
                }
                Ok(())
            }
            Step::Idle | Step::Stopped(_) => Err(error!(
                WrongPhase,
                "records are written during an entry, a load or a snapshot, and {}",
                self.doing()
            )),
        }
    }

    /// The shared stream, during an entry.
    pub fn random(&mut self) -> Option<&mut Random> {
        let (seed, number) = (self.applied.seed, self.applied.actions.wrapping_add(1));
        let version = self.executing()?;
        let action = match &self.step {
            Step::Authoring(Draft::Action(action)) => Some(action),
            _ => self.log.get(version).and_then(|logged| logged.entry.action()),
        };
        let salt = action.and_then(|action| action.salt);
        Some(self.random.get_or_insert_with(|| Random::for_entry(seed, number, salt)))
    }

    fn start(&mut self, step: Step) {
        self.random = None;
        self.step = step;
    }

    fn finish_entry(&mut self) {
        if self.pass_entry() {
            self.take_checkpoint();
        }
        self.log.trim(self.checkpoint.version, self.limits.log_bytes);
    }

    /// Moves past the entry that was being executed, and says whether it is a checkpoint.
    fn pass_entry(&mut self) -> bool {
        let logged = self.log.get(self.applied.version.next()).expect("it was being executed");
        self.applied.apply(&logged.entry, logged.chain);
        self.step = Step::Idle;
        logged.entry.is_checkpoint
    }

    fn take_checkpoint(&mut self) {
        self.store.checkpoint(self.applied.version);
        self.checkpoint = self.applied.clone();
        self.unconfirmed.clear();
    }

    /// Starts on an entry of our own. We must be caught up.
    pub fn begin(&mut self, draft: Draft) {
        self.start(Step::Authoring(draft));
    }

    pub fn draft(&self) -> Option<&Draft> {
        match &self.step {
            Step::Authoring(draft) => Some(draft),
            _ => None,
        }
    }

    /// Appends the draft. There must be one.
    pub fn commit(&mut self, turn: Turn, is_checkpoint: bool) {
        let body = match mem::replace(&mut self.step, Step::Idle) {
            Step::Authoring(Draft::Action(action)) => Body::Action { action, turn },
            Step::Authoring(Draft::End) => Body::End,
            _ => unreachable!("the caller has looked at the draft"),
        };
        let Ledger { version, epoch, .. } = self.applied;
        let entry = Entry { version: version.next(), epoch, is_checkpoint, body };
        self.log.append(entry, is_checkpoint.then(|| self.store.staged_hash()));
        self.finish_entry();
    }

    /// Appends an entry of the library's, and applies it if we are caught up.
    pub fn append(&mut self, epoch: Epoch, body: Body, events: &mut Events) {
        let version = self.log.head().entry.version.next();
        self.log.append(Entry { version, epoch, is_checkpoint: false, body }, None);
        self.apply_own_entries(events);
    }

    /// Whether the log can keep within its limit only if a checkpoint comes now.
    pub fn is_checkpoint_overdue(&self) -> bool {
        let head = self.log.head().entry.version;
        self.log.bytes_between(self.checkpoint.version, head) > self.limits.log_bytes / 2
    }

    pub fn pacing(&self) -> Pacing {
        self.applied.pacing
    }

    /// The frame or the tick that the game is executing.
    pub fn frame(&self) -> Option<&Frame> {
        match &self.step {
            Step::Authoring(Draft::Tick(frame)) => Some(frame),
            _ => self.applying()?.entry.frame(),
        }
    }

    pub fn require_frame(&self) -> Result<&Frame> {
        self.frame().ok_or_else(|| {
            error!(WrongPhase, "no frame or tick is being executed: {}", self.doing())
        })
    }

    pub fn applied_ledger(&self) -> &Ledger {
        &self.applied
    }

    pub fn checkpoint_ledger(&self) -> &Ledger {
        &self.checkpoint
    }

    pub fn state_hash(&self) -> Hash {
        self.store.records().totals().hash()
    }

    /// The ledger as of the last entry received.
    pub fn head_ledger(&self) -> Cow<'_, Ledger> {
        let is_ahead = self.ahead.version > self.applied.version;
        let mut ledger = Cow::Borrowed(if is_ahead { &self.ahead } else { &self.applied });
        for logged in self.log.after(ledger.version) {
            ledger.to_mut().apply(&logged.entry, logged.chain);
        }
        ledger
    }

    /// Keeps [`Self::head_ledger`] quick, however many frames wait for the game.
    pub fn look_ahead(&mut self) {
        if self.pacing().is_lockstep()
            && let Cow::Owned(head) = self.head_ledger()
        {
            self.ahead = head;
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { version: self.checkpoint.version, state: self.state_hash() }
    }

    /// Whether our log shows another peer's checkpoint to be wrong. A frame may have no hash yet,
    /// and ticks are not in the log.
    pub fn contradicts(&self, mark: Mark) -> bool {
        let ours = self.log.get(mark.version).filter(|_| !self.pacing().is_state_sync());
        ours.is_some_and(|ours| {
            !ours.entry.is_checkpoint || ours.state.is_some_and(|it| it != mark.state)
        })
    }

    /// Another peer's checkpoint, if we hold the same.
    pub fn view_of(&self, mark: Mark) -> Option<View> {
        self.store.view_at(mark.version).filter(|view| view.summary().state == mark.state)
    }

    pub fn position(&self) -> Position {
        let Ledger { version, chain, .. } = self.applied;
        Position { version, chain, checkpoint: self.mark() }
    }

    pub fn span(&self) -> Span {
        let Entry { epoch, version: head, .. } = self.log.head().entry;
        Span { epoch, first: self.log.first().entry.version, head }
    }

    /// Where our state first was not the host's, since the last load.
    pub fn desync(&self) -> Option<Desync> {
        self.desync
    }

    /// The turn that a player who acts now has in mind.
    pub fn game_turn(&self) -> u64 {
        let executing = self.executing().and_then(|version| self.log.get(version)?.entry.turn());
        executing.unwrap_or(&self.applied.turn).id
    }

    /// The last entry that the game's own state includes, which is what a player acts on.
    pub fn game_version(&self) -> Version {
        match self.step {
            Step::Loading { had, .. } => had,
            _ => self.executing().unwrap_or(self.applied.version),
        }
    }

    /// The version of the entry that the game is executing.
    fn executing(&self) -> Option<Version> {
        matches!(self.step, Step::Applying | Step::Authoring(_))
            .then(|| self.applied.version.next())
    }

    /// The last entry that the game has begun to apply, or that it is loading.
    pub fn reached(&self) -> Version {
        match self.step {
            Step::Applying => self.applied.version.next(),
            _ => self.applied.version,
        }
    }

    /// Whether the game owes us nothing, so that it can be asked to load.
    pub fn is_between_steps(&self) -> bool {
        self.is_idle() || self.is_stopped()
    }

    pub fn is_loading(&self) -> bool {
        matches!(self.step, Step::Loading { .. })
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.step, Step::Stopped(_))
    }

    pub fn is_caught_up(&self) -> bool {
        self.is_idle() && self.applied.version == self.log.head().entry.version
    }

    pub fn is_finished(&self) -> bool {
        self.is_idle() && self.applied.ended
    }

    /// The present step, for an error message.
    pub fn doing(&self) -> String {
        let next = self.applied.version.next();
        match self.step {
            Step::Loading { load, .. } => format!("load {load} is in progress"),
            Step::Idle => "no entry has been begun or taken".into(),
            Step::Applying => format!("entry {next} is being applied"),
            Step::Authoring(Draft::Tick(Frame { number, .. })) => {
                format!("tick {number} was begun, and is not committed or aborted")
            }
            Step::Authoring(_) => {
                format!("entry {next} was begun, and is not committed or aborted")
            }
            Step::Snapshot(_) => {
                "a snapshot was begun, and is not saved, checked or cancelled".into()
            }
            Step::Stopped(_) => "this peer has stopped, and waits for a repair".into(),
        }
    }
}
