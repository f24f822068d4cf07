//! One peer's copy of a match, and the steps by which its game moves through it.

use std::mem;

use blake3::Hash;

use crate::action_log::{Action, ActionLog, Body, Entry, Ledger, Logged, Turn};
use crate::codes::LoadCause;
use crate::config::Limits;
use crate::error::{Result, ensure, error};
use crate::event::{Event, Events};
use crate::ids::{LoadId, Version};
use crate::random::Random;
use crate::store::{self, Key, Records, Store};
use crate::wire::Position;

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
    /// The shared stream of the entry that is being applied or authored, from its first draw on.
    random: Option<Random>,
    desync: Option<Version>,
    limits: Limits,
}

/// What the game is in the middle of.
enum Step {
    /// It is reading the store. `differing` is the first record that it wrote back with other
    /// bytes, and how many there are.
    Loading {
        load: LoadId,
        had: Version,
        differing: Option<(Key, u64)>,
    },
    Idle,
    /// It is executing the entry after `applied`.
    Applying,
    /// It is the host's, and is executing what will be the next entry.
    Authoring(Draft),
    /// Its state is not the host's, and nothing more is applied.
    Stopped,
}

/// An entry between `begin` and `commit`.
pub(crate) enum Draft {
    Action(Action),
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
            applied: ledger,
            step: Step::Idle,
            desync: None,
            limits,
        }
    }

    /// Forgets all that the game did since the last checkpoint, and asks it to load that. Until it
    /// has, its state is that of version `had`.
    pub fn load(&mut self, load: LoadId, cause: LoadCause, had: Version, events: &mut Events) {
        self.store.discard_staged();
        self.applied = self.checkpoint.clone();
        self.step = Step::Loading { load, had, differing: None };
        events.push(Event::Load { load, cause, version: self.checkpoint.version });
    }

    pub fn loaded(&mut self, done: LoadId, events: &mut Events) -> Result<()> {
        let Step::Loading { load, differing, .. } = &mut self.step else {
            return Err(error!(WrongPhase, "load {done} is not in progress: {}", self.doing()));
        };
        ensure!(*load == done, BadArgument, "the load in progress is {load}, not {done}");
        if let Some((Key { table, id }, count)) = differing.take() {
            events.push(Event::LoadDiffers { table: table.to_string(), id, count });
        }
        self.step = Step::Idle;
        Ok(())
    }

    /// Stages a write or a removal. During a load it is only compared with the store.
    pub fn write(&mut self, table: &str, id: u64, content: Option<&[u8]>) -> Result<()> {
        match &mut self.step {
            Step::Applying | Step::Authoring(_) => self.store.stage(table, id, content),
            Step::Loading { differing, .. } => {
                store::check_table(table)?;
                let (key, stored) = self.store.records().find(table, id);
                if stored.map(|record| &*record.bytes) != content {
                    differing.get_or_insert((key, 0)).1 += 1;
                }
                Ok(())
            }
            Step::Idle | Step::Stopped => Err(error!(
                WrongPhase,
                "records are written during an entry or a load, and {}",
                self.doing()
            )),
        }
    }

    /// The shared stream, during an entry.
    pub fn random(&mut self) -> Option<&mut Random> {
        let (seed, version) = (self.applied.seed, self.executing()?);
        Some(self.random.get_or_insert_with(|| Random::for_entry(seed, version)))
    }

    /// The next entry for the game, once the library has applied its own that come before it.
    pub fn peek_entry(&mut self) -> Result<Option<&Entry>> {
        ensure!(
            !matches!(self.step, Step::Applying),
            WrongPhase,
            "{}; say that it was applied, or that it failed",
            self.doing()
        );
        if !self.is_idle() {
            return Ok(None);
        }
        while let Some(logged) = self.log.get(self.applied.version.next()) {
            if logged.entry.is_for_game() {
                return Ok(Some(&logged.entry));
            }
            self.applied.apply(logged);
        }
        Ok(None)
    }

    /// Starts on the entry that [`Self::peek_entry`] gave.
    pub fn start_applying(&mut self) {
        self.start(Step::Applying);
    }

    fn start(&mut self, step: Step) {
        self.random = None;
        self.step = step;
    }

    /// Finishes an entry, and gives its version if that is where our state first differed.
    pub fn applied(&mut self, report_only: bool) -> Result<Option<Version>> {
        let Logged { entry, state, .. } = self.applying()?;
        let version = entry.version;
        let agrees = state.is_none_or(|state| state == self.store.staged_hash());
        match agrees || report_only {
            true => self.finish_entry(),
            false => self.stop(),
        }
        Ok((!agrees && self.desync.is_none()).then(|| *self.desync.insert(version)))
    }

    /// Gives up on an entry, and gives its version.
    pub fn failed(&mut self) -> Result<Version> {
        let version = self.applying()?.entry.version;
        self.stop();
        Ok(*self.desync.insert(version))
    }

    fn applying(&self) -> Result<&Logged> {
        let is_applying = matches!(self.step, Step::Applying);
        let logged = self.log.get(self.applied.version.next()).filter(|_| is_applying);
        logged.ok_or_else(|| error!(WrongPhase, "no entry is being applied: {}", self.doing()))
    }

    /// Leaves the store at the last checkpoint that we agreed with.
    fn stop(&mut self) {
        self.store.discard_staged();
        self.step = Step::Stopped;
    }

    fn finish_entry(&mut self) {
        let logged = self.log.get(self.applied.version.next()).expect("it was being executed");
        self.applied.apply(logged);
        if logged.entry.is_checkpoint {
            self.store.checkpoint(self.applied.version);
            self.checkpoint = self.applied.clone();
        }
        self.log.trim(self.checkpoint.version, self.limits.log_bytes);
        self.step = Step::Idle;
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
        self.append(body, is_checkpoint);
    }

    /// Appends and applies an entry of our own. We must be caught up.
    pub fn append(&mut self, body: Body, is_checkpoint: bool) {
        let Ledger { version, epoch, .. } = self.applied;
        let entry = Entry { version: version.next(), epoch, is_checkpoint, body };
        self.log.append(entry, is_checkpoint.then(|| self.store.staged_hash()));
        self.finish_entry();
    }

    /// Whether the log can keep within its limit only if a checkpoint comes now.
    pub fn is_checkpoint_overdue(&self) -> bool {
        let head = self.log.head().entry.version;
        self.log.bytes_between(self.checkpoint.version, head) > self.limits.log_bytes / 2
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

    pub fn position(&self) -> Position {
        let Ledger { version, chain, .. } = self.applied;
        Position { version, chain, checkpoint: self.checkpoint.version, state: self.state_hash() }
    }

    /// The first version since the last load at which our state was not the host's.
    pub fn desync(&self) -> Option<Version> {
        self.desync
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

    pub fn is_loading(&self) -> bool {
        matches!(self.step, Step::Loading { .. })
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.step, Step::Idle)
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.step, Step::Stopped)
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
            Step::Authoring(_) => {
                format!("entry {next} was begun, and is not committed or aborted")
            }
            Step::Stopped => "this peer has stopped, and waits for a repair".into(),
        }
    }
}
