//! Which node of a cluster to dial next.
//!
//! Each lobby puts the nodes in an order of its own, and those who lose a node try the next in that.
//! So they meet again even with the directory down, and a lost node's lobbies spread over the rest.

use std::net::SocketAddr;

use crate::codec;

#[derive(Default)]
pub struct Itinerary {
    /// None, unless a server has told us of others.
    nodes: Vec<SocketAddr>,
    /// The one that we are at or are bound for, or the last that we knew to be so.
    latest: Option<SocketAddr>,
    /// We are bound for the address in the config, whichever node that leads to.
    is_for_entrance: bool,
    /// How often the present request has been sent on.
    pub hops: u8,
    /// Links lost since we were last told of the nodes.
    losses: usize,
}

impl Itinerary {
    /// The node to dial, or `None` for the address in the config.
    pub fn target(&self) -> Option<SocketAddr> {
        self.latest.filter(|_| !self.is_for_entrance)
    }

    pub fn has_choice(&self) -> bool {
        self.nodes.len() > 1
    }

    /// We are at the first of these.
    pub fn learn(&mut self, nodes: Vec<SocketAddr>) {
        *self = Self { latest: nodes.first().copied(), nodes, ..Self::default() };
    }

    pub fn follow(&mut self, node: SocketAddr, hops: u8) {
        (self.latest, self.is_for_entrance, self.hops) = (Some(node), false, hops);
    }

    /// Turns to the next node in the order that `key` gives. After each round comes the address in
    /// the config, since all the nodes that we know may have been replaced.
    pub fn move_on(&mut self, key: u64) {
        // If we were sent to a node that we cannot reach, the next must not send us there for its load.
        (self.losses, self.hops) = (self.losses + 1, self.hops.min(1));
        self.is_for_entrance = self.losses.is_multiple_of(self.nodes.len() + 1);
        if !self.is_for_entrance {
            let rank = |node: SocketAddr| {
                let hash = blake3::hash(&codec::encode(&(key, node)));
                u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash is longer"))
            };
            let past = self.latest.map_or(0, rank).wrapping_add(1);
            self.latest = self.nodes.iter().copied().min_by_key(|&it| rank(it).wrapping_sub(past));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The ports that one who was at port 1 of these tries in turn, with 0 for the config's address.
    fn tries(ports: &[u16], key: u64, count: usize) -> Vec<u16> {
        let mut itinerary = Itinerary::default();
        itinerary.learn(ports.iter().map(|&port| ([10, 0, 0, 1], port).into()).collect());
        let next = |_| {
            itinerary.move_on(key);
            itinerary.target().map_or(0, |node| node.port())
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn a_round_is_the_other_nodes_then_the_lost_one_then_the_config() {
        for key in 0..20 {
            let tries = tries(&[1, 2, 3], key, 8);
            assert!(matches!(tries[..4], [2, 3, 1, 0] | [3, 2, 1, 0]), "{tries:?}");
            assert_eq!(tries[..4], tries[4..]);
        }
        assert_eq!(tries(&[], 7, 2), [0, 0]);
        assert_eq!(tries(&[1], 7, 4), [1, 0, 1, 0]);
    }

    #[test]
    fn a_lobby_stays_together_and_lobbies_spread() {
        let mut counts = BTreeMap::<_, u32>::new();
        for key in 0..900 {
            let next = tries(&[1, 2, 3, 4], key, 1);
            assert_eq!(next, tries(&[1, 4, 2, 3], key, 1));
            *counts.entry(next[0]).or_default() += 1;
        }
        assert!(counts.len() == 3 && counts.values().all(|&it| it > 250), "{counts:?}");
    }
}
