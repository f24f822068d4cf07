//! The library's own state of a match, which is what the entries so far add up to.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use blake3::Hash;
use serde::{Deserialize, Serialize};

use super::{Body, Logged, Turn};
use crate::ids::{Epoch, MemberId, RequestId, Seat, Version};

/// Past this many bans the oldest is forgotten, so that a roster always fits in a message.
const MAX_BANS: usize = 2048;

/// A match as of one version, apart from the game's records.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    pub version: Version,
    pub epoch: Epoch,
    pub chain: Hash,
    pub seed: u64,
    pub roster: Arc<Roster>,
    pub turn: Turn,
    /// The latest entry that changed the game's state. A request from before it is stale.
    pub last_action: Version,
    /// Each identity's latest request to have become an action.
    pub last_requests: BTreeMap<MemberId, RequestId>,
    pub ended: bool,
}

/// Who is in a match, and who may come in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    /// In the order of joining, without those who departed.
    pub members: Vec<MemberId>,
    /// `None` is the AI. A seat stays its holder's when the holder departs.
    pub seats: BTreeMap<Seat, Option<MemberId>>,
    pub admission: Admission,
}

/// The host's terms for letting someone in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    pub max_members: u32,
    /// Derived from the password, if there is one.
    pub password_key: Option<Hash>,
    /// Oldest first.
    pub bans: VecDeque<MemberId>,
}

impl Admission {
    pub fn ban(&mut self, member: MemberId) {
        if self.bans.len() >= MAX_BANS {
            self.bans.pop_front();
        }
        self.bans.push_back(member);
    }
}

impl Roster {
    pub fn holder(&self, seat: Seat) -> Option<MemberId> {
        *self.seats.get(&seat)?
    }

    pub fn has_seat(&self, member: MemberId) -> bool {
        self.seats.values().any(|&holder| holder == Some(member))
    }
}

impl Ledger {
    /// The ledger after a match's first entry.
    pub(crate) fn start(logged: &Logged) -> Self {
        let Body::Start { seed, roster, turn } = &logged.entry.body else {
            unreachable!("a match opens with its start");
        };
        Self {
            version: logged.entry.version,
            epoch: logged.entry.epoch,
            chain: logged.chain,
            seed: *seed,
            roster: Arc::new(Roster::clone(roster)),
            turn: turn.clone(),
            last_action: logged.entry.version,
            last_requests: BTreeMap::new(),
            ended: false,
        }
    }

    /// Moves on by the next entry.
    pub(crate) fn apply(&mut self, logged: &Logged) {
        self.version = logged.entry.version;
        self.epoch = logged.entry.epoch;
        self.chain = logged.chain;
        match &logged.entry.body {
            Body::Start { .. } => unreachable!("the log takes no second start"),
            Body::Action { action, turn } => {
                self.last_action = self.version;
                self.turn.id = turn.id;
                self.turn.active.clone_from(&turn.active);
                self.last_requests.extend(action.origin.map(|from| (from.member, from.request)));
            }
            Body::Departure(member) => {
                Arc::make_mut(&mut self.roster).members.retain(|other| other != member);
            }
            Body::Ban(member) => Arc::make_mut(&mut self.roster).admission.ban(*member),
            Body::End => {
                self.turn.active.clear();
                self.ended = true;
            }
        }
    }
}
