//! Follows a peer's log, and says what to append to its replay.

mod trail;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use self::trail::{Joint, Trail};
use crate::action_log::{ActionLog, Entry, Ledger, Logged, Place, Roster};
use crate::config::{Config, Timeouts};
use crate::error::{Error, error};
use crate::formats::Replay;
use crate::formats::replay::{Head, MAX_PEOPLE, Recorded};
use crate::ids::{MemberId, Version};
use crate::lobby::Lobby;
use crate::sequence::Replica;
use crate::store::Records;
use crate::time::Time;
use crate::wire::{Recall, Recalled};

/// What to do to the file.
pub(crate) enum Order {
    Head(Box<Head>),
    Entry(Recorded),
    /// One that is not needed only makes seeking quicker.
    Keyframe {
        entry: Entry,
        ledger: Box<Ledger>,
        records: Records,
        is_needed: bool,
    },
    Name(MemberId, String),
    /// Cut off what follows this entry, or all but the head.
    Rewind(Option<Place>),
    /// The last order. With the last entry, if there is one.
    Finish(Option<Version>),
    /// The last order, for a recording that cannot begin.
    Refuse(Error),
}

/// What a recorder needs of its peer, beside the match.
pub(crate) struct Surroundings<'a> {
    pub id: MemberId,
    pub config: &'a Config,
    pub lobby: Option<&'a Lobby>,
    /// There is a host to recall entries from.
    pub is_member: bool,
    pub now: Time,
}

pub(crate) struct Recorder {
    /// The fewest entries between two keyframes.
    interval: u64,
    stage: Stage,
    trail: Trail,
    /// When we got to the last entry.
    written_at: Time,
    /// Whose names the file has, as of this roster.
    named: (BTreeSet<MemberId>, Arc<Roster>),
    orders: VecDeque<Order>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// For a match.
    Waiting,
    Following,
    /// The match is over for us, and a gap may yet be filled.
    Closing,
    Closed,
}

impl Recorder {
    pub fn new(interval: u64, earlier: Option<&Replay>) -> Self {
        Self {
            interval,
            stage: Stage::Waiting,
            trail: earlier.map(Trail::after).unwrap_or_default(),
            written_at: Time::ZERO,
            named: Default::default(),
            orders: VecDeque::new(),
        }
    }

    pub fn poll_order(&mut self) -> Option<Order> {
        self.orders.pop_front()
    }

    /// The next order, if it is one that an earlier replay can fail.
    pub fn poll_joining_order(&mut self) -> Option<Order> {
        let is_next = matches!(self.orders.front()?, Order::Rewind(_) | Order::Refuse(_));
        is_next.then(|| self.orders.pop_front())?
    }

    pub fn is_waiting(&self) -> bool {
        self.stage == Stage::Waiting
    }

    /// Whether it has a match, or waits for one, and so has more to write than what that left.
    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Waiting | Stage::Following)
    }

    pub fn handle_match_ended(&mut self) {
        if self.stage == Stage::Following {
            self.stage = Stage::Closing;
        }
    }

    /// Writes what `old` has of the entries before `new`, which is about to replace it.
    pub fn handle_load(&mut self, old: &ActionLog, new: &ActionLog, now: Time) {
        let first = new.first().place();
        if self.stage == Stage::Closing {
            // The new log is another match's.
            self.finish(self.last_order());
        } else if self.stage == Stage::Following && self.trail.ends_in(old) {
            self.write_through(old, first.version, now);
            match self.trail.spans(first.version) && old.holds(first) {
                true => self.rewind(Some(first)),
                false => self.trail.remember(old),
            }
        }
    }

    /// Ends the file with all that the log has.
    pub fn close(&mut self, replica: Option<&Replica>, around: &Surroundings) {
        if let Some(replica) = replica.filter(|_| !self.is_waiting()) {
            self.handle_match_ended();
            self.follow(replica, &Surroundings { is_member: false, ..*around });
        }
        self.finish(self.last_order());
    }

    fn last_order(&self) -> Order {
        Order::Finish(self.trail.last.filter(|_| !self.is_waiting()).map(|place| place.version))
    }

    fn finish(&mut self, last: Order) {
        if self.stage != Stage::Closed {
            self.stage = Stage::Closed;
            self.orders.push_back(last);
        }
    }

    /// Writes what the game has got to. Gives what to ask the host for, if anything.
    pub fn follow(&mut self, replica: &Replica, around: &Surroundings) -> Option<Recall> {
        match self.stage {
            Stage::Waiting if replica.pacing().is_state_sync() => {
                self.finish(Order::Refuse(error!(
                    WrongPhase,
                    "a state-sync match has no log to record"
                )));
                return None;
            }
            Stage::Waiting => self.begin(replica, around),
            Stage::Following | Stage::Closing => {}
            Stage::Closed => return None,
        }
        match self.trail.join(replica, around) {
            Joint::Entries(after) => self.rewind(Some(after)),
            Joint::Keyframe(after) => {
                self.rewind(after);
                self.write_names(&replica.checkpoint_ledger().roster, around);
                self.write_keyframe(replica, true);
            }
            Joint::Pending(recall) => return recall,
            Joint::Foreign => {
                let cause =
                    "the replay to continue is of another match; record this one without it";
                self.finish(Order::Refuse(error!(BadArgument, "{cause}")));
                return None;
            }
        }
        self.write_progress(replica, around);
        None
    }

    fn begin(&mut self, replica: &Replica, around: &Surroundings) {
        (self.stage, self.written_at) = (Stage::Following, around.now);
        if self.trail.last.is_none() {
            let Ledger { seed, roster, .. } = replica.checkpoint_ledger();
            self.orders.push_back(Order::Head(Box::new(Head {
                game: around.config.game.clone(),
                game_version: around.config.game_version.clone(),
                content: around.config.content_hashes(),
                seed: *seed,
                seats: roster.seats.clone(),
                recorded_by: around.id,
                settings: around.lobby.map(|lobby| lobby.settings.clone()).unwrap_or_default(),
            })));
        }
    }

    /// The log holds our last entry.
    fn write_progress(&mut self, replica: &Replica, around: &Surroundings) {
        let (log, checkpoint) = (&replica.log, replica.checkpoint_ledger());
        self.write_names(&replica.applied_ledger().roster, around);
        self.write_through(log, checkpoint.version, around.now);
        let last = self.trail.keyframes.last().map_or(0, |place| place.version.0);
        // The final state is the one that is asked for most.
        let interval = if checkpoint.ended { 1 } else { self.interval };
        if checkpoint.version.0 >= last.saturating_add(interval)
            && self.trail.last == Some(checkpoint.place())
            && replica.desync().is_none()
        {
            self.write_keyframe(replica, false);
        }
        // An entry that crashes the game is in the file. But a frame that is a checkpoint waits for its
        // hash, and for its keyframe.
        let is_settled = |it: &&Logged| !it.entry.is_checkpoint || it.entry.frame().is_none();
        let next =
            log.after(checkpoint.version.max(self.trail.last.map_or(Version(0), |it| it.version)));
        if let Some(last) = next
            .take_while(|it| it.entry.version <= replica.reached())
            .take_while(is_settled)
            .last()
        {
            self.write_through(log, last.entry.version, around.now);
        }
        if self.stage == Stage::Closing {
            self.write_through(log, log.head().entry.version, around.now);
            self.finish(self.last_order());
        }
    }

    pub fn handle_recalled(&mut self, answer: Recalled, now: Time, timeouts: &Timeouts) {
        let after = self.trail.accept(&answer, now, timeouts);
        let Some(mut place) = after.filter(|_| self.stage != Stage::Closed) else { return };
        self.rewind(Some(place));
        for (entry, state) in answer.entries {
            place = Place { version: entry.version, chain: entry.chain_after(Some(&place.chain)) };
            self.orders.push_back(Order::Entry(Recorded { entry, state, delay: Duration::ZERO }));
        }
        self.trail.last = Some(place);
    }

    fn rewind(&mut self, place: Option<Place>) {
        if self.trail.last != place {
            self.trail.rewind(place);
            self.named = Default::default();
            self.orders.push_back(Order::Rewind(place));
        }
    }

    /// The log holds our last entry.
    fn write_through(&mut self, log: &ActionLog, through: Version, now: Time) {
        let Some(last) = self.trail.last.filter(|place| place.version < through) else { return };
        for logged in log.after(last.version).take_while(|it| it.entry.version <= through) {
            // The file counts whole milliseconds, and the rest goes to the next entry.
            let delay = Duration::from_millis((now - self.written_at).as_millis() as u64);
            (self.trail.last, self.written_at) = (Some(logged.place()), self.written_at + delay);
            let (entry, state) = (logged.entry.clone(), logged.state);
            self.orders.push_back(Order::Entry(Recorded { entry, state, delay }));
        }
    }

    fn write_keyframe(&mut self, replica: &Replica, is_needed: bool) {
        let ledger = Box::new(replica.checkpoint_ledger().clone());
        let logged = replica.log.get(ledger.version).expect("the log holds the checkpoint's entry");
        self.trail.last = Some(ledger.place());
        self.trail.keyframes.push(ledger.place());
        let (entry, records) = (logged.entry.clone(), replica.store.records().clone());
        self.orders.push_back(Order::Keyframe { entry, ledger, records, is_needed });
    }

    fn write_names(&mut self, roster: &Arc<Roster>, around: &Surroundings) {
        let (named, as_of) = &mut self.named;
        let Some(lobby) = around.lobby.filter(|_| !Arc::ptr_eq(as_of, roster)) else { return };
        *as_of = roster.clone();
        let people = roster.members.iter().copied().chain(roster.holders());
        for member in people.filter_map(|id| lobby.member(id)) {
            if named.len() < MAX_PEOPLE && named.insert(member.id) {
                self.orders.push_back(Order::Name(member.id, member.name.clone()));
            }
        }
    }
}
