//! The messages by which members find a host, or agree on one.

use serde::{Deserialize, Serialize};

use crate::ids::{Epoch, Lineage, MatchId, Version};
use crate::link::Contact;

/// Where a peer stands. It describes a state, so a newer one replaces an older one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    pub lineage: Lineage,
    /// The one that the sender leads, follows, or last followed.
    pub epoch: Epoch,
    pub stance: Stance,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    /// It is the epoch's host.
    Hosting {
        /// Its game has stopped calling.
        is_stalled: bool,
        /// So many of its players are with it that it yields to nobody.
        is_upheld: bool,
    },
    /// It is with the epoch's host, who is to be found here.
    Following(Contact),
    /// It has lost its host.
    Seeking(Bid),
}

/// What a peer that has lost its host brings to an election.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bid {
    /// The lobby's latest match.
    pub match_id: MatchId,
    /// Its log, if it holds that match.
    pub log: Option<Span>,
    pub fitness: Fitness,
    /// The platform has made it the owner of its lobby.
    pub is_owner: bool,
    /// Its place in the order of joining.
    pub place: u32,
    /// It is linked to enough others who have lost the host.
    pub has_quorum: bool,
    /// The epoch that it votes for. Its own is a claim.
    pub backs: Option<Epoch>,
}

/// The entries that a log holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Of the last entry.
    pub epoch: Epoch,
    pub first: Version,
    pub head: Version,
}

/// How good a host a peer would make, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fitness {
    /// Its game has stopped calling.
    Stalled,
    /// Its state was not the host's.
    Desynced,
    /// It is loading, or waiting to.
    Loading,
    /// It has no seat.
    Spectator,
    Player,
}

impl Word {
    pub(crate) fn bid(&self) -> Option<&Bid> {
        match &self.stance {
            Stance::Seeking(bid) => Some(bid),
            _ => None,
        }
    }

    /// Whether the sender hosts, and could take a member.
    pub(crate) fn is_of_live_host(&self) -> bool {
        matches!(self.stance, Stance::Hosting { is_stalled: false, .. })
    }

    /// The highest epoch's number that the word names.
    pub(crate) fn highest_number(&self) -> u32 {
        let backed = self.bid().and_then(|bid| bid.backs);
        backed.map_or(0, |epoch| epoch.number).max(self.epoch.number)
    }
}
