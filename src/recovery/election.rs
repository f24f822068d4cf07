//! How members who have lost their host agree on the next.
//!
//! Each tells the others its [`Bid`] whenever that changes. The best-ranked of those who are linked
//! to a quorum claims an epoch. The others back it, which shuts out their old host, and hand over
//! the entries that it lacks. It has won when a quorum backs it and none of them has a longer log.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::ids::{Epoch, MemberId, Version};
use crate::time::Time;
use crate::wire::Bid;

/// Those whose word decides: the players, without their host.
pub(crate) struct Electorate {
    voters: BTreeSet<MemberId>,
    /// Those who have no vote, and can still confirm that the host is out of reach.
    witnesses: BTreeSet<MemberId>,
    /// The fewest that can be sure that the fault is not their own.
    least: usize,
}

impl Electorate {
    /// `players` decide, or if the host was the only one, `members` do.
    pub fn new(
        players: impl IntoIterator<Item = MemberId>,
        members: impl IntoIterator<Item = MemberId>,
        host: MemberId,
    ) -> Self {
        let mut voters: BTreeSet<_> = players.into_iter().filter(|&id| id != host).collect();
        if voters.is_empty() {
            voters.extend(members.into_iter().filter(|&id| id != host));
        }
        Self { voters, witnesses: BTreeSet::new(), least: 2 }
    }

    /// A seat's holder that is back after dropping out keeps a lone voter company.
    pub fn with_witnesses(self, holders: impl Iterator<Item = MemberId>) -> Self {
        let witnesses = holders.filter(|holder| !self.voters.contains(holder)).collect();
        Self { witnesses, ..self }
    }

    /// The host has said goodbye, so even one alone can be sure that it is gone.
    pub fn after_goodbye(self) -> Self {
        Self { least: 1, ..self }
    }

    /// Whether those for whom `is_among` holds are enough to replace the host.
    pub fn is_quorum(&self, is_among: impl Fn(MemberId) -> bool) -> bool {
        let count = |all: &BTreeSet<_>| all.iter().filter(|&&id| is_among(id)).count();
        let votes = count(&self.voters);
        votes + count(&self.witnesses) >= self.least && 2 * votes > self.voters.len()
    }

    pub fn is_all(&self, is_among: impl Fn(MemberId) -> bool) -> bool {
        self.voters.iter().all(|&voter| is_among(voter))
    }
}

/// What one peer knows of an election at one moment.
pub(crate) struct Poll<'a> {
    pub now: Time,
    /// The bids of the others who have lost the host, and are linked to us.
    pub bids: &'a BTreeMap<MemberId, Bid>,
    /// `None` if any number will do.
    pub electorate: Option<&'a Electorate>,
    /// The epoch that we last followed.
    pub epoch: Epoch,
    /// Nobody more is worth waiting for.
    pub may_claim: bool,
}

/// How long after us a better-ranked peer may take to have a quorum too.
const QUORUM_SPREAD: Duration = Duration::from_secs(2);

/// One peer's part in an election.
pub(crate) struct Election {
    us: MemberId,
    patience: Duration,
    /// Our vote. It stands for as long as its claimant is linked to us and keeps its claim.
    pub backs: Option<Epoch>,
    /// The highest epoch's number that we have heard of.
    highest: u32,
    /// While we have a quorum, until when we defer to those who have none.
    defers_until: Option<Time>,
    /// Those who held the election up, and until when we wait neither for them nor for their logs.
    /// The fault may have been a link's, and theirs the only log that can win.
    doubted: BTreeMap<MemberId, Time>,
    /// Whom we are waiting for, how long our log was when we began to, and until when.
    awaited: Option<(MemberId, Option<Version>, Time)>,
}

impl Election {
    pub fn new(us: MemberId, patience: Duration) -> Self {
        Self {
            us,
            patience,
            backs: None,
            highest: 0,
            defers_until: None,
            doubted: BTreeMap::new(),
            awaited: None,
        }
    }

    pub fn hear_of(&mut self, epoch_number: u32) {
        self.highest = self.highest.max(epoch_number);
    }

    /// An epoch of ours that is higher than any that we have heard of.
    pub fn next_epoch(&mut self) -> Epoch {
        self.highest = self.highest.saturating_add(1);
        Epoch { number: self.highest, host: self.us }
    }

    /// Completes our bid with our vote, and gives the epoch if we have won it.
    pub fn advance(&mut self, ours: &mut Bid, poll: &Poll) -> Option<Epoch> {
        let (us, bids) = (self.us, poll.bids);
        let is_quorum = |is_among: &dyn Fn(MemberId) -> bool| {
            poll.electorate.is_none_or(|electorate| electorate.is_quorum(is_among))
        };
        ours.has_quorum = is_quorum(&|id| id == us || bids.contains_key(&id));
        if let Some((slow, ..)) = self.awaited.take_if(|(.., until)| poll.now >= *until) {
            self.doubted.insert(slow, poll.now + 2 * self.patience);
        }
        self.doubted.retain(|_, until| poll.now < *until);
        let trusted = bids.iter().filter(|(id, _)| !self.doubted.contains_key(id));
        let trusted: Vec<_> = trusted.map(|(&id, bid)| (id, *bid)).collect();

        self.defers_until =
            ours.has_quorum.then(|| self.defers_until.unwrap_or(poll.now + QUORUM_SPREAD));
        let is_early = self.defers_until.is_some_and(|until| poll.now < until);
        let favourite = favourite(trusted.iter().copied().chain([(us, *ours)]).collect(), is_early);
        self.vote(ours, &trusted, poll.epoch);
        if self.backs.is_none() && favourite == Some(us) && poll.may_claim {
            self.backs = Some(self.next_epoch());
        }
        ours.backs = self.backs;

        let Some(claim) = self.backs.filter(|epoch| epoch.host == us) else {
            let leader = self.backs.map(|epoch| epoch.host).or(favourite);
            self.wait_for(leader.filter(|&id| id != us), ours, poll.now);
            return None;
        };
        let has_more = |bid: &Bid| {
            bid.backs.is_none_or(|epoch| epoch == claim)
                && can_take_on(ours, bid)
                && log_rank(bid) > log_rank(ours)
        };
        let source = trusted.iter().find(|(_, bid)| has_more(bid)).map(|&(id, _)| id);
        self.wait_for(source, ours, poll.now);
        let counts = |bid: &Bid| bid.backs == Some(claim) && log_rank(bid) <= log_rank(ours);
        let is_backer = |id| id == us || bids.get(&id).is_some_and(counts);
        (source.is_none() && is_quorum(&is_backer)).then_some(claim)
    }

    /// Keeps our vote while its claim stands. Without one, or with only our own, backs the highest.
    fn vote(&mut self, ours: &Bid, trusted: &[(MemberId, Bid)], followed: Epoch) {
        let claims = trusted.iter().filter_map(|(id, bid)| {
            let claim = bid.backs.filter(|epoch| epoch.host == *id && *epoch > followed)?;
            can_take_on(bid, ours).then_some((claim, bid))
        });
        // Two claimants would wait for each other if the higher had the worse log.
        let is_outdone = claims.clone().any(|(_, bid)| !can_take_on(ours, bid));
        let claims = claims.map(|(claim, _)| claim);
        let own =
            self.backs.filter(|epoch| epoch.host == self.us && ours.has_quorum && !is_outdone);
        let standing = claims.clone().find(|&claim| Some(claim) == self.backs);
        self.backs = standing.or(claims.max().max(own));
    }

    /// Entries that come in count as progress.
    fn wait_for(&mut self, whom: Option<MemberId>, ours: &Bid, now: Time) {
        let head = ours.log.map(|log| log.head);
        if self.awaited.map(|(id, head, _)| (id, head)) != whom.map(|id| (id, head)) {
            self.awaited = whom.map(|id| (id, head, now + self.patience));
        }
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        self.awaited.map(|(.., until)| until)
    }
}

/// The best log has the highest epoch in its last entry, then the latest match, and then the
/// highest version. One who holds no log knows only of its match's start.
fn log_rank(bid: &Bid) -> impl Ord + use<> {
    let epoch = bid.log.map_or(bid.match_id.epoch, |log| log.epoch);
    (epoch, bid.match_id, bid.log.map(|log| log.head))
}

/// Whether `claimant` has a log as good as that of `other`, or can be handed the rest of it. Logs
/// that end in the same epoch have one author, so one is a prefix of the other.
fn can_take_on(claimant: &Bid, other: &Bid) -> bool {
    let is_continued = claimant.log.zip(other.log).is_some_and(|(shorter, longer)| {
        shorter.epoch == longer.epoch && longer.first <= shorter.head.next()
    });
    log_rank(claimant) >= log_rank(other) || claimant.match_id == other.match_id && is_continued
}

/// Who should claim: one that can have the best log, then the fittest, the platform's owner, and
/// the first to have joined.
fn favourite(bids: Vec<(MemberId, Bid)>, is_early: bool) -> Option<MemberId> {
    let best = bids.iter().map(|(_, bid)| *bid).max_by_key(log_rank)?;
    let able = bids.into_iter().filter(|(_, bid)| bid.has_quorum || is_early);
    let rank = |(id, bid): &(MemberId, Bid)| {
        (can_take_on(bid, &best), bid.fitness, bid.is_owner, Reverse((bid.place, *id)))
    };
    able.max_by_key(rank).map(|(id, _)| id)
}
