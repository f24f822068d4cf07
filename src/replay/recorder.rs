//! Follows a peer's log, and says what to append to its replay.
//!
//! A load puts another log in the place of the one that we followed. It may start past our last
//! entry, after a repair or an absence, or have undone some, after a change of host. So a member
//! recalls from its host the entries since the last that both have, and the file stays one history.
//! Only if nobody can give them does it go on from a keyframe, with a gap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use crate::action_log::{ActionLog, Body, Entry, Ledger, Logged, Place, Roster};
use crate::config::Config;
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
    /// That of the replay which this one continues.
    earlier_seed: Option<u64>,
    stage: Stage,
    keyframes: Vec<Place>,
    /// Some of the entries that the file had last before a load, oldest first.
    recent: Vec<Place>,
    /// The file's last entry, and when we got to it.
    written: Option<Place>,
    written_at: Time,
    gap: Option<Gap>,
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

/// Entries that we are recalling.
struct Gap {
    give_up_at: Time,
    ask_at: Time,
}

impl Recorder {
    pub fn new(interval: u64, earlier: Option<&Replay>) -> Self {
        let (keyframes, written) = earlier.map(Replay::places).unzip();
        Self {
            interval,
            earlier_seed: earlier.map(Replay::seed),
            stage: Stage::Waiting,
            keyframes: keyframes.unwrap_or_default(),
            recent: Vec::new(),
            written,
            written_at: Time::ZERO,
            gap: None,
            named: Default::default(),
            orders: VecDeque::new(),
        }
    }

    pub fn poll_order(&mut self) -> Option<Order> {
        self.orders.pop_front()
    }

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
    pub fn handle_load(&mut self, old: &Replica, new: &ActionLog, around: &Surroundings) {
        let first = new.first().place();
        if self.stage == Stage::Closing {
            self.close(Some(old), around);
        } else if self.stage == Stage::Following && self.is_joined_to(&old.log) {
            self.write_through(&old.log, first.version, around.now);
            let start = self.keyframes.first().map_or(first.version, |place| place.version);
            let in_file = start..=self.written.map_or(start, |place| place.version);
            if in_file.contains(&first.version) && old.log.holds(first) {
                return self.rewind(Some(first));
            }
            let ages = (0..16).rev().map(|power| 1 << power);
            let versions = ages.filter_map(|age| in_file.end().0.checked_sub(age)).map(Version);
            let held = versions.filter(|at| in_file.contains(at)).filter_map(|at| old.log.get(at));
            self.recent = held.map(Logged::place).collect();
        }
    }

    /// Ends the file with all that the log has.
    pub fn close(&mut self, replica: Option<&Replica>, around: &Surroundings) {
        if let Some(replica) = replica.filter(|_| self.stage != Stage::Waiting) {
            self.handle_match_ended();
            self.follow(replica, &Surroundings { is_member: false, ..*around });
        }
        self.finish(Order::Finish(self.written.map(|place| place.version)));
    }

    fn finish(&mut self, last: Order) {
        if self.stage != Stage::Closed {
            self.stage = Stage::Closed;
            self.orders.push_back(last);
        }
    }

    /// Writes what the game has got to. Gives what to ask the host for, if anything.
    pub fn follow(&mut self, replica: &Replica, around: &Surroundings) -> Option<Recall> {
        if self.stage == Stage::Waiting {
            self.begin(replica, around);
        }
        if self.stage == Stage::Closed {
            return None;
        }
        let log = &replica.log;
        if !self.is_joined_to(log) && !self.join(replica, around) {
            return self.recall(log, around);
        }
        self.gap = None;
        self.write_names(&replica.applied_ledger().roster, around);

        let checkpoint = replica.checkpoint_ledger();
        self.write_through(log, checkpoint.version, around.now);
        let last = self.keyframes.last().map_or(0, |place| place.version.0);
        // The final state is the one that is asked for most.
        let interval = if checkpoint.ended { 1 } else { self.interval };
        if checkpoint.version.0 >= last.saturating_add(interval)
            && self.written == Some(checkpoint.place())
            && replica.desync().is_none()
        {
            self.write_keyframe(replica, false);
        }
        // An entry that crashes the game is in the file.
        self.write_through(log, replica.reached(), around.now);
        if self.stage == Stage::Closing {
            self.write_through(log, log.head().entry.version, around.now);
            self.finish(Order::Finish(Some(log.head().entry.version)));
        }
        None
    }

    fn begin(&mut self, replica: &Replica, around: &Surroundings) {
        let Ledger { seed, ref roster, .. } = *replica.checkpoint_ledger();
        (self.stage, self.written_at) = (Stage::Following, around.now);
        let Some(earlier_seed) = self.earlier_seed else {
            return self.orders.push_back(Order::Head(Box::new(Head {
                game: around.config.game.clone(),
                game_version: around.config.game_version.clone(),
                content: around.config.content_hashes(),
                seed,
                seats: roster.seats.clone(),
                recorded_by: around.id,
                settings: around.lobby.map(|lobby| lobby.settings.clone()).unwrap_or_default(),
            })));
        };
        let log = &replica.log;
        let is_new = matches!(log.first().entry.body, Body::Start { follows: None, .. })
            && !self.keyframes.iter().any(|&place| log.holds(place));
        if seed != earlier_seed || is_new {
            let cause = "the replay to continue is of another match; record this one without it";
            self.finish(Order::Refuse(error!(BadArgument, "{cause}")));
        }
    }

    fn is_joined_to(&self, log: &ActionLog) -> bool {
        self.written.is_some_and(|place| log.holds(place))
    }

    /// Makes the file end with an entry of the log, unless that has to wait for the host.
    fn join(&mut self, replica: &Replica, around: &Surroundings) -> bool {
        let (log, checkpoint) = (&replica.log, replica.checkpoint_ledger().version);
        let written = self.written.map(|place| place.version);
        let saved = match log.get(checkpoint).map(|logged| &logged.entry.body) {
            Some(&Body::Start { follows: Some(chain), .. }) => {
                Some(Place { version: Version(checkpoint.0.saturating_sub(1)), chain })
            }
            _ => None,
        };
        let older = |place: &Place| place.version < checkpoint;

        if let Some(shared) = self.keyframes.iter().copied().rfind(|&place| log.holds(place)) {
            self.rewind(Some(shared));
            return true;
        } else if saved.is_some_and(|saved| Some(saved.version) <= written) {
            self.rewind(saved);
        } else if self.can_recall(log, around) {
            return false;
        } else if written >= Some(checkpoint) {
            self.rewind(self.keyframes.iter().copied().rfind(older));
        }
        self.write_names(&replica.checkpoint_ledger().roster, around);
        self.write_keyframe(replica, true);
        true
    }

    fn can_recall(&mut self, log: &ActionLog, around: &Surroundings) -> bool {
        let Surroundings { now, config, is_member, .. } = *around;
        let first = &log.first().entry;
        let gap = Gap { give_up_at: now + config.timings.stall, ask_at: now };
        is_member
            && !matches!(first.body, Body::Start { .. })
            && self.keyframes.first().is_some_and(|place| place.version < first.version)
            && now < self.gap.get_or_insert(gap).give_up_at
    }

    /// Names our last entry, and earlier ones ever further apart.
    fn recall(&mut self, log: &ActionLog, around: &Surroundings) -> Option<Recall> {
        let gap = self.gap.as_mut().filter(|gap| gap.ask_at <= around.now)?;
        // The link may go before the answer comes.
        gap.ask_at = around.now + around.config.timings.silence;
        let through = log.first().entry.version;
        let keyframes = self.keyframes.iter().rev().zip(1usize..);
        let spaced = keyframes.filter(|(_, age)| age.is_power_of_two()).map(|(place, _)| place);
        let all =
            self.written.iter().chain(&self.recent).chain(spaced).chain(self.keyframes.first());
        let mut places: Vec<_> = all.copied().filter(|place| place.version <= through).collect();
        places.sort_by_key(|place| Reverse(place.version));
        places.truncate(Recall::MAX_PLACES);
        Some(Recall { places, through })
    }

    pub fn handle_recalled(&mut self, Recalled { after, entries }: Recalled, now: Time) {
        let Some(gap) = self.gap.as_mut().filter(|_| self.stage != Stage::Closed) else { return };
        let Some(mut place) = after.filter(|_| !entries.is_empty()) else {
            gap.give_up_at = now;
            return;
        };
        // Otherwise it answers a question that was asked twice.
        if self.written.iter().chain(&self.recent).chain(&self.keyframes).any(|it| *it == place) {
            gap.ask_at = now;
            self.rewind(Some(place));
            for (entry, state) in entries {
                place =
                    Place { version: entry.version, chain: entry.chain_after(Some(&place.chain)) };
                self.orders.push_back(Order::Entry(Recorded {
                    entry,
                    state,
                    delay: Duration::ZERO,
                }));
            }
            self.written = Some(place);
        }
    }

    fn rewind(&mut self, place: Option<Place>) {
        if self.written != place {
            let stays = |it: &Place| Some(it.version) <= place.map(|place| place.version);
            self.keyframes.retain(stays);
            self.recent.retain(stays);
            (self.written, self.named) = (place, Default::default());
            self.orders.push_back(Order::Rewind(place));
        }
    }

    /// The log holds our last entry.
    fn write_through(&mut self, log: &ActionLog, through: Version, now: Time) {
        let Some(written) = self.written.filter(|place| place.version < through) else { return };
        for logged in log.after(written.version).take_while(|it| it.entry.version <= through) {
            // The file counts whole milliseconds, and the rest goes to the next entry.
            let delay = Duration::from_millis((now - self.written_at).as_millis() as u64);
            (self.written, self.written_at) = (Some(logged.place()), self.written_at + delay);
            let (entry, state) = (logged.entry.clone(), logged.state);
            self.orders.push_back(Order::Entry(Recorded { entry, state, delay }));
        }
    }

    fn write_keyframe(&mut self, replica: &Replica, is_needed: bool) {
        let ledger = Box::new(replica.checkpoint_ledger().clone());
        let logged = replica.log.get(ledger.version).expect("the log holds the checkpoint's entry");
        self.written = Some(ledger.place());
        self.keyframes.push(ledger.place());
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
