//! Matchmaking. A queue sends those who wait to the lobbies that have asked for them, the fullest
//! first. When enough are left to fill another, it has the first of them open one.
//!
//! So nobody is ever committed to a room: one who cancels or fails to arrive only leaves a vacancy.
//!
//! Each node has a share of a queue. It works out the moves of everyone in all the shares, and makes
//! only those of its own clients. So no player is placed twice, and the directory's swap sees to it
//! that no vacancy is filled twice.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use instep::{LobbyId, MemberId, keys};
use serde::{Deserialize, Serialize};

/// What one node has of a queue.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub waiting: Vec<Waiter>,
    /// How many have been asked to open a lobby, and have yet to offer it.
    pub founders: u32,
    /// Its lobbies that have vacancies.
    pub offers: BTreeMap<LobbyId, Offer>,
    /// Those whom it has sent to a lobby, on any node, and who may not be there yet.
    pub sent: BTreeMap<MemberId, LobbyId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Waiter {
    /// Its place in the whole queue, which its first round gives it.
    pub number: Option<u64>,
    pub member: MemberId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub vacancies: u32,
    /// Those whom that counts as in.
    pub members: BTreeSet<MemberId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Open,
    /// With its node, unless that is ours.
    Join(LobbyId, Option<SocketAddr>),
    /// The same identity has queued since, on another node.
    GiveWay,
}

/// What a node's own clients are to do, and its share once they have been told.
#[derive(Debug, PartialEq)]
pub struct Round {
    pub moves: Vec<(MemberId, Move)>,
    pub share: Share,
}

impl Share {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Round {
    pub fn play(
        queue: &str,
        (us, mut own): (SocketAddr, Share),
        others: &[(SocketAddr, Share)],
    ) -> Self {
        let waiting = others.iter().flat_map(|(_, share)| &share.waiting).chain(&own.waiting);
        let mut last = waiting.filter_map(|waiter| waiter.number).max().unwrap_or(0);
        for waiter in own.waiting.iter_mut().filter(|waiter| waiter.number.is_none()) {
            last = last.saturating_add(1);
            waiter.number = Some(last);
        }

        let mut shares = Vec::from_iter(others.iter().map(|(node, share)| (*node, share)));
        shares.push((us, &own));
        let mut whole = Whole::of(&shares);
        let size = keys::queue_size(queue).unwrap_or(1).max(1).into();
        let moves = Vec::from_iter(
            std::iter::from_fn(|| whole.next_move(us, size))
                .filter_map(|(node, member, step)| (node == us).then_some((member, step))),
        );

        let mut share = Share { sent: whole.still_sent(&own), ..own.clone() };
        let moved = BTreeSet::from_iter(moves.iter().map(|(member, _)| *member));
        share.waiting.retain(|waiter| !moved.contains(&waiter.member));
        for &(member, step) in &moves {
            match step {
                Move::Open => share.founders += 1,
                Move::Join(lobby, _) => _ = share.sent.insert(member, lobby),
                Move::GiveWay => {}
            }
        }
        Self { moves, share }
    }
}

/// All the shares of a queue, as one.
struct Whole<'a> {
    /// By their numbers.
    waiting: BTreeSet<(Option<u64>, SocketAddr, MemberId)>,
    /// Entries of those who have a later one.
    outdated: Vec<(SocketAddr, MemberId)>,
    founders: u64,
    offers: BTreeMap<LobbyId, (SocketAddr, &'a Offer)>,
    /// Each lobby that has places which are kept for nobody, by how many.
    vacant: BTreeSet<(u32, LobbyId)>,
    queued: BTreeSet<MemberId>,
}

impl<'a> Whole<'a> {
    fn of(shares: &[(SocketAddr, &'a Share)]) -> Self {
        let (waiting, outdated, founders, offers, vacant, queued) = Default::default();
        let mut whole = Self { waiting, outdated, founders, offers, vacant, queued };
        let mut entries = BTreeSet::new();
        for &(node, share) in shares {
            entries.extend(share.waiting.iter().map(|it| (it.number, node, it.member)));
            whole.founders += u64::from(share.founders);
            whole.offers.extend(share.offers.iter().map(|(&lobby, offer)| (lobby, (node, offer))));
        }
        for entry @ (_, node, member) in entries.into_iter().rev() {
            match whole.queued.insert(member) {
                true => _ = whole.waiting.insert(entry),
                false => whole.outdated.push((node, member)),
            }
        }

        let mut kept = BTreeMap::<_, u32>::new();
        for (_, lobby) in shares.iter().flat_map(|(_, share)| whole.still_sent(share)) {
            *kept.entry(lobby).or_default() += 1;
        }
        for (lobby, (_, offer)) in &whole.offers {
            let places = offer.vacancies.saturating_sub(kept.get(lobby).copied().unwrap_or(0));
            whole.vacant.extend((places > 0).then_some((places, *lobby)));
        }
        whole
    }

    /// A place is kept until its member is in or has queued again, or its lobby wants nobody.
    fn still_sent(&self, share: &Share) -> BTreeMap<MemberId, LobbyId> {
        let mut sent = share.sent.clone();
        sent.retain(|member, lobby| {
            let is_awaited = |(_, offer): &(_, &Offer)| !offer.members.contains(member);
            self.offers.get(lobby).is_some_and(is_awaited) && !self.queued.contains(member)
        });
        sent
    }

    /// Who moves next, and on which node it waits. `size` is that of a room.
    fn next_move(&mut self, us: SocketAddr, size: u64) -> Option<(SocketAddr, MemberId, Move)> {
        if let Some((node, member)) = self.outdated.pop() {
            return Some((node, member, Move::GiveWay));
        }
        let count = self.waiting.len() as u64;
        let (_, node, member) = self.waiting.pop_first()?;
        if let Some((places, lobby)) = self.vacant.pop_first() {
            self.vacant.extend((places > 1).then_some((places - 1, lobby)));
            let (home, _) = self.offers[&lobby];
            return Some((node, member, Move::Join(lobby, Some(home).filter(|&it| it != us))));
        }
        let is_enough = count >= size + self.founders * (size - 1);
        self.founders += 1;
        is_enough.then_some((node, member, Move::Open))
    }
}
