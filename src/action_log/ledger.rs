//! The library's own state of a match, which is what the entries so far add up to.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::{Body, Entry, Frame, Pacing, Place, Tempo, Turn};
use crate::ids::{Epoch, MemberId, RequestId, Seat, Version};

/// A match as of one version, apart from the game's records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    pub version: Version,
    pub epoch: Epoch,
    pub chain: Hash,
    pub seed: u64,
    /// How many actions, frames or ticks the match has had, over all its saves. With the seed it
    /// keys the rolls.
    pub actions: u64,
    pub roster: Arc<Roster>,
    pub turn: Turn,
    /// The latest entry that changed the game's state. A request from before it is stale.
    pub last_action: Version,
    /// Which of each identity's latest requests have become actions.
    pub requests: BTreeMap<MemberId, Receipts>,
    pub ended: bool,
    pub pacing: Pacing,
    pub tempo: Tempo,
    /// The number of each identity's last input to have been in a frame.
    pub inputs: BTreeMap<MemberId, u64>,
}

/// Lets a member learn what became of its requests from any later checkpoint, whatever it missed.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipts {
    /// The latest request to have become an action. No earlier one can any more.
    pub last: RequestId,
    /// Bit `n` is set if request `last - n` became an action.
    pub applied: u64,
}

impl Receipts {
    /// How many ids the receipts reach back, and so how many a member may have open.
    pub const WINDOW: u64 = u64::BITS as u64;

    fn add(&mut self, request: RequestId) {
        let gap = request.0.saturating_sub(self.last.0).min(Self::WINDOW);
        *self = Self { last: request, applied: self.applied.unbounded_shl(gap as u32) | 1 };
    }

    pub fn includes(&self, request: RequestId) -> bool {
        let age = self.last.0.checked_sub(request.0);
        age.is_some_and(|age| age < Self::WINDOW && self.applied >> age & 1 == 1)
    }
}

/// Who is in a match, and who is kept out.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    /// In the order of joining, without those who departed.
    pub members: Vec<MemberId>,
    /// `None` is the AI. A seat stays its holder's when the holder departs.
    pub seats: BTreeMap<Seat, Option<MemberId>>,
    /// The seats that the AI plays for their holders.
    pub taken_over: BTreeSet<Seat>,
    pub bans: Bans,
}

/// Who may not join, oldest ban first.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bans(pub VecDeque<MemberId>);

impl Bans {
    /// Past this many the oldest is forgotten, so that a roster always fits in a message.
    pub const MAX: usize = 2048;

    pub fn add(&mut self, member: MemberId) {
        if self.0.len() >= Self::MAX {
            self.0.pop_front();
        }
        self.0.push_back(member);
    }

    pub fn contains(&self, member: MemberId) -> bool {
        self.0.contains(&member)
    }
}

impl Roster {
    pub fn holder(&self, seat: Seat) -> Option<MemberId> {
        *self.seats.get(&seat)?
    }

    pub fn has_seat(&self, member: MemberId) -> bool {
        self.holders().any(|holder| holder == member)
    }

    /// Once for each seat that it holds.
    pub fn holders(&self) -> impl Iterator<Item = MemberId> {
        self.seats.values().flatten().copied()
    }

    /// Whether there is one member, and nobody else holds a seat.
    pub fn is_solo(&self) -> bool {
        matches!(self.members[..], [only] if self.holders().all(|holder| holder == only))
    }

    /// The seats that their holders play.
    pub fn played(&self) -> impl Iterator<Item = (Seat, MemberId)> {
        let held = self.seats.iter().filter_map(|(&seat, &holder)| Some((seat, holder?)));
        held.filter(|(seat, _)| !self.taken_over.contains(seat))
    }

    pub fn is_ai(&self, seat: Seat) -> bool {
        self.seats.get(&seat) == Some(&None) || self.taken_over.contains(&seat)
    }
}

impl Ledger {
    /// The ledger after a match's first entry.
    pub(crate) fn start(entry: &Entry, chain: Hash) -> Self {
        let Body::Start { seed, actions, roster, turn, pacing, .. } = &entry.body else {
            unreachable!("a match opens with its start");
        };
        Self {
            version: entry.version,
            epoch: entry.epoch,
            chain,
            seed: *seed,
            actions: *actions,
            roster: Arc::new(Roster::clone(roster)),
            turn: turn.clone(),
            last_action: entry.version,
            requests: BTreeMap::new(),
            ended: false,
            pacing: *pacing,
            tempo: Tempo::default(),
            inputs: BTreeMap::new(),
        }
    }

    pub(crate) fn place(&self) -> Place {
        Place { version: self.version, chain: self.chain }
    }

    pub(crate) fn receipts(&self, member: MemberId) -> Receipts {
        self.requests.get(&member).copied().unwrap_or_default()
    }

    pub(crate) fn last_input(&self, member: MemberId) -> u64 {
        self.inputs.get(&member).copied().unwrap_or_default()
    }

    /// The time from one frame or tick to the next.
    pub(crate) fn period(&self) -> Duration {
        Duration::from_secs(100) / (self.pacing.rate() * self.tempo.speed_percent).max(1)
    }

    /// How many frames it takes to fill `span`.
    pub(crate) fn frames_in(&self, span: Duration) -> u64 {
        span.as_nanos().div_ceil(self.period().as_nanos()) as u64
    }

    /// Counts a frame or a tick, and its inputs.
    pub(crate) fn count(&mut self, frame: &Frame) {
        self.actions = self.actions.wrapping_add(1);
        for input in &frame.inputs {
            if let Some(holder) = self.roster.holder(input.seat) {
                let last = self.inputs.entry(holder).or_default();
                *last = input.number.max(*last);
            }
        }
    }

    /// Moves on by the next entry.
    pub(crate) fn apply(&mut self, entry: &Entry, chain: Hash) {
        self.version = entry.version;
        self.epoch = entry.epoch;
        self.chain = chain;
        match &entry.body {
            Body::Start { .. } => unreachable!("the log takes no second start"),
            Body::Action { action, turn } => {
                self.last_action = self.version;
                self.actions = self.actions.wrapping_add(1);
                self.turn.id = turn.id;
                self.turn.active.clone_from(&turn.active);
                if let Some(from) = action.origin {
                    self.requests.entry(from.member).or_default().add(from.request);
                }
            }
            Body::Departure(member) => {
                Arc::make_mut(&mut self.roster).members.retain(|other| other != member);
            }
            Body::Ban(member) => Arc::make_mut(&mut self.roster).bans.add(*member),
            &Body::Arrival(member) => {
                let members = &mut Arc::make_mut(&mut self.roster).members;
                members.retain(|&other| other != member);
                members.push(member);
            }
            &Body::Seat { seat, holder, is_ai } => {
                let roster = Arc::make_mut(&mut self.roster);
                roster.seats.entry(seat).and_modify(|old| *old = holder);
                match is_ai && roster.holder(seat).is_some() {
                    true => roster.taken_over.insert(seat),
                    false => roster.taken_over.remove(&seat),
                };
            }
            Body::Succession => {}
            Body::Frame(frame) => {
                self.last_action = self.version;
                self.count(frame);
            }
            Body::Tempo(tempo) => self.tempo = *tempo,
            Body::End => {
                self.turn.active.clear();
                self.ended = true;
            }
        }
    }
}
