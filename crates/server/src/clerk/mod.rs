//! Does a hub's business with the directory, so that the hub never waits for it.
//!
//! | Key | A node's entry |
//! |---|---|
//! | `node` | Its [`Record`] |
//! | `room:` and a room code | Its [`Claim`] to the lobby |
//! | `queue:` and a queue's name | Its [`Share`] of the queue |
//!
//! From a failure until the next renewal that succeeds, the clerk is **cut off**: it answers at
//! once, as if there were no other node.

mod matching;
mod task;

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use anyhow::{Result, anyhow, bail};
use bytes::Bytes;
use instep::link::RoomCode;
use instep::quic::Fingerprint;
use instep::time::Time;
use instep::{LobbyId, codec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tracing::{error, info, warn};

pub use self::matching::{Move, Offer, Round, Share, Waiter};
pub use self::task::{Claim, Load, Outcome, Outcomes, Renewal, Task, Tasks};
use crate::directory::{Directory, Entry, NODE};

const ROOM: &str = "room:";
const QUEUE: &str = "queue:";
/// How much of each node's listings a search sees.
const SCAN_BYTES: usize = 2 << 20;
/// A swap fails only when another node's has succeeded.
const TRIES: usize = 8;
const MAX_COMPLAINTS: usize = 1024;

/// One node's access to the directory.
pub struct Clerk {
    directory: Box<dyn Directory>,
    /// Where clients reach us.
    address: SocketAddr,
    /// That as text, which the directory knows us by.
    name: String,
    /// As we last wrote it.
    record: Record,
    is_cut_off: bool,
    operations: BTreeMap<String, u64>,
    /// What has been logged about others' entries, so that it is logged once.
    complaints: BTreeSet<(String, String)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Record {
    /// Of the node's key.
    fingerprint: Fingerprint,
    /// Tells one process from another at the same address.
    nonce: u64,
    /// Counts renewals, which shows up a directory that has gone back to an older copy.
    beat: u64,
    load: Load,
}

type Others<T> = Vec<(SocketAddr, T)>;

impl Clerk {
    /// Takes a lease for the node that clients reach at `address`. `nonce` is new for each process.
    pub fn open(
        directory: Box<dyn Directory>,
        now: Time,
        (address, fingerprint): (SocketAddr, Fingerprint),
        nonce: u64,
    ) -> Result<Self> {
        let record = Record { fingerprint, nonce, beat: 0, load: 0 };
        let (is_cut_off, operations, complaints) = Default::default();
        let name = address.to_string();
        let mut clerk =
            Self { directory, address, name, record, is_cut_off, operations, complaints };
        let entries = clerk.start_lease(now)?;
        let records = clerk.others::<Record>(NODE, &entries);
        if let Some((other, record)) = records.iter().find(|it| it.1.fingerprint != fingerprint) {
            clerk.directory.resign(&clerk.name)?;
            bail!(
                "the node at {other} has the key {}, and this one {fingerprint}; give every node \
                 the same --key file",
                record.fingerprint
            );
        }
        Ok(clerk)
    }

    /// Blocks for as long as the directory does.
    pub fn run(&mut self, Tasks(tasks): Tasks) -> Outcomes {
        let outcomes = tasks.into_iter().filter_map(|task| self.perform(task)).collect();
        Outcomes { outcomes, is_cut_off: self.is_cut_off, operations: self.operations.clone() }
    }

    fn perform(&mut self, task: Task) -> Option<Outcome> {
        Some(match task {
            Task::Renew { now, load, afresh } => {
                let renewal = self.renew(now, load, afresh || self.is_cut_off);
                Outcome::Renewed(renewal.map_err(|cause| self.cut_off(&cause)).ok()?)
            }
            Task::Resign(now) => {
                let last = (!self.is_cut_off).then(|| self.renew(now, Load::MAX, false).ok());
                self.call("lease", |directory, node| directory.resign(node));
                Outcome::Resigned(last.flatten())
            }
            Task::Claim { lobby, claim, is_new } => {
                let gives_way = |other: &Claim| is_new || claim.is_lone || !other.is_lone;
                let holder = self.update_room(lobby, |others| {
                    let holder = strongest(others).filter(|(_, other)| gives_way(other));
                    (holder.is_none().then(|| claim.clone()), holder.map(|(node, _)| node))
                });
                Outcome::Claimed(lobby, holder)
            }
            Task::Release(lobby) => {
                self.update_room(lobby, |_| (None, None));
                return None;
            }
            Task::Find(link, lobby) => {
                let key = room_key(lobby);
                let entries = self.call("join", |directory, _| directory.read(&key));
                let holder = strongest(self.others(&key, &entries.unwrap_or_default()));
                Outcome::Found(link, lobby, holder.map(|(node, _)| node))
            }
            Task::Scan => {
                let entries = self.call("search", |directory, _| directory.scan(ROOM, SCAN_BYTES));
                let claims = self.others::<Claim>(ROOM, &entries.unwrap_or_default());
                Outcome::Scanned(claims.into_iter().filter_map(|(_, it)| it.listing).collect())
            }
            Task::Match(name, share) => {
                let address = self.address;
                let round = self.update("queue", &format!("{QUEUE}{name}"), |others| {
                    let round = Round::play(&name, (address, share.clone()), &others);
                    (Some(round.share.clone()).filter(|share| !share.is_empty()), round)
                });
                Outcome::Matched(name, round)
            }
        })
    }

    fn renew(&mut self, now: Time, load: Load, afresh: bool) -> Result<Renewal> {
        let last = codec::encode(&self.record);
        self.record.load = load;
        let entries = self.extend_lease(now)?;
        let held = self.own(&entries);
        if held
            .and_then(|it| codec::decode::<Record>(it).ok())
            .is_some_and(|it| it.nonce != self.record.nonce)
        {
            error!(address = %self.address, "another node has this address; give each its own --advertise");
        }
        let is_fresh = afresh || held != Some(&last);
        if is_fresh {
            self.start_lease(now)?;
            match self.is_cut_off {
                true => info!("the directory is back; filling it again"),
                false => warn!("the directory is not as this node left it; filling it again"),
            }
        }
        self.is_cut_off = false;

        let mut others = BTreeMap::new();
        for (node, record) in self.others::<Record>(NODE, &entries) {
            if record.fingerprint == self.record.fingerprint {
                others.insert(node, record.load);
            } else if self.is_new_complaint(&node.to_string(), "") {
                error!(%node, "that node has another key; give every node the same --key file");
            }
        }
        Ok(Renewal { own: self.address, others, is_fresh })
    }

    /// Drops whatever we, or an earlier process at our address, had written.
    fn start_lease(&mut self, now: Time) -> Result<Vec<Entry>> {
        self.count("lease");
        self.directory.resign(&self.name)?;
        self.extend_lease(now)
    }

    fn extend_lease(&mut self, now: Time) -> Result<Vec<Entry>> {
        self.count("lease");
        self.record.beat += 1;
        self.directory.renew(now, &self.name, &codec::encode(&self.record))
    }

    /// Nodes hardly ever meet at one code, so one that keeps changing is the directory's failure.
    fn update_room(
        &mut self,
        lobby: LobbyId,
        decide: impl Fn(Others<Claim>) -> (Option<Claim>, Option<SocketAddr>),
    ) -> Option<SocketAddr> {
        self.update("room", &room_key(lobby), decide).unwrap_or_else(|| {
            self.cut_off(&anyhow!("it refuses a swap again and again"));
            None
        })
    }

    /// Has `decide` choose our entry in view of the others', and writes it unless they have changed
    /// meanwhile. Gives what else it decided, or nothing if they kept changing.
    fn update<T: Serialize + DeserializeOwned, R>(
        &mut self,
        purpose: &str,
        key: &str,
        decide: impl Fn(Others<T>) -> (Option<T>, R),
    ) -> Option<R> {
        (0..TRIES).find_map(|_| {
            let seen = self.call(purpose, |directory, _| directory.read(key)).unwrap_or_default();
            let (value, decision) = decide(self.others(key, &seen));
            let value = value.as_ref().map(codec::encode);
            let swap =
                |it: &mut dyn Directory, node: &str| it.swap(node, key, &seen, value.as_deref());
            // When we are cut off, the decision stands without it.
            let stands =
                self.own(&seen) == value.as_ref() || self.call(purpose, swap).unwrap_or(true);
            stands.then_some(decision)
        })
    }

    /// Gives nothing if we are cut off, or are now.
    fn call<T>(
        &mut self,
        purpose: &str,
        operation: impl FnOnce(&mut dyn Directory, &str) -> Result<T>,
    ) -> Option<T> {
        if self.is_cut_off {
            return None;
        }
        self.count(purpose);
        let result = operation(&mut *self.directory, &self.name);
        result.map_err(|cause| self.cut_off(&cause)).ok()
    }

    fn count(&mut self, purpose: &str) {
        *self.operations.entry(purpose.into()).or_default() += 1;
    }

    fn cut_off(&mut self, cause: &anyhow::Error) {
        if !std::mem::replace(&mut self.is_cut_off, true) {
            warn!(cause = ?cause.to_string(), "lost the directory; matches go on without it");
        }
    }

    fn own<'a>(&self, entries: &'a [Entry]) -> Option<&'a Bytes> {
        entries.iter().find(|entry| entry.node == self.name).map(|entry| &entry.value)
    }

    /// The other nodes' entries, without those that cannot be read.
    fn others<T: DeserializeOwned>(&mut self, key: &str, entries: &[Entry]) -> Others<T> {
        let mut others = Vec::new();
        for Entry { node, value } in entries {
            if *node == self.name {
                continue;
            }
            let node = &String::from_utf8_lossy(node);
            match node.parse().ok().zip(codec::decode(value).ok()) {
                Some(entry) => others.push(entry),
                None if self.is_new_complaint(node, key) => {
                    warn!(?node, ?key, "skipped an entry of the directory that cannot be read");
                }
                None => {}
            }
        }
        others
    }

    fn is_new_complaint(&mut self, node: &str, key: &str) -> bool {
        if self.complaints.len() >= MAX_COMPLAINTS {
            self.complaints.clear();
        }
        self.complaints.insert((node.into(), key.into()))
    }
}

fn room_key(lobby: LobbyId) -> String {
    format!("{ROOM}{}", RoomCode::of(lobby))
}

fn strongest(claims: Others<Claim>) -> Option<(SocketAddr, Claim)> {
    claims.into_iter().min_by_key(|(_, claim)| claim.is_lone)
}

#[cfg(test)]
mod tests;
