//! The searcher's side: asking a few times over, and putting answers together.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use bytes::Bytes;

use super::datagram::{Part, checksum};
use super::{Answer, Datagram};
use crate::codec;
use crate::codes::Visibility;
use crate::ids::LobbyId;
use crate::link::{Listing, Query};
use crate::platform::direct::Sockets;
use crate::platform::direct::route::LobbyKey;
use crate::quic::Fingerprint;
use crate::time::Time;

/// Broadcasts are often lost, on Wi-Fi above all, so a question is repeated this often.
const REPEAT: Duration = Duration::from_millis(200);
const SEARCH_TIME: Duration = Duration::from_secs(1);
/// How long after its first answer a lookup waits for that of a newer host.
const SETTLING_TIME: Duration = Duration::from_millis(100);
/// The most lobbies that a search lists, and the most answers that it holds in part.
const MAX_LOBBIES: usize = 128;

/// A search for public lobbies.
pub struct Search {
    pub asking: Asking,
    query: Query,
    found: BTreeMap<LobbyId, Listing>,
}

impl Search {
    pub fn new(now: Time, nonce: u64, to: Vec<SocketAddr>, query: Query) -> Self {
        let asking = Asking::new(now..now + SEARCH_TIME, nonce, None, to);
        Self { asking, query, found: BTreeMap::new() }
    }

    pub fn handle_part(&mut self, from: SocketAddr, part: &Part) {
        if let Some(Answer { listing, .. }) = self.asking.assemble(from, part)
            && self.query.matches(Visibility::Public, &listing)
            && self.found.len() < MAX_LOBBIES
        {
            self.found.insert(listing.lobby, listing);
        }
    }

    pub fn into_listings(self) -> Vec<Listing> {
        self.found.into_values().collect()
    }
}

/// Where a host is, and the key that it must prove there.
type Found = (SocketAddr, Fingerprint);

/// A search for the newest host of one lobby.
pub struct Lookup {
    pub asking: Asking,
    /// A host that is being tried already.
    pub ignored: Option<Found>,
    lobby: LobbyId,
    /// With an invite's key, only a host that has it counts.
    key: Option<LobbyKey>,
    first_answer: Option<Time>,
    /// With how long it has hosted.
    newest: Option<(u64, Found)>,
}

impl Lookup {
    pub fn new(
        span: Range<Time>,
        nonce: u64,
        to: Vec<SocketAddr>,
        lobby: LobbyId,
        key: Option<LobbyKey>,
    ) -> Self {
        let asking = Asking::new(span, nonce, Some(lobby), to);
        Self { asking, ignored: None, lobby, key, first_answer: None, newest: None }
    }

    pub fn handle_part(&mut self, now: Time, from: SocketAddr, part: &Part) {
        if let Some(Answer { host, listing, claim: Some(claim) }) = self.asking.assemble(from, part)
            && listing.lobby == self.lobby
            && self.ignored != Some((from, host))
            && self.key.is_none_or(|key| key.voucher(host) == claim.voucher)
            && self.newest.is_none_or(|(hosted_ms, _)| claim.hosted_ms < hosted_ms)
        {
            self.first_answer.get_or_insert(now);
            self.newest = Some((claim.hosted_ms, (from, host)));
        }
    }

    /// When there is a result.
    pub fn settles_at(&self) -> Option<Time> {
        Some(self.asking.ends.min(self.first_answer? + SETTLING_TIME))
    }

    pub fn result(&self, now: Time) -> Option<Found> {
        self.settles_at().filter(|&due| due <= now).and(self.newest).map(|(_, found)| found)
    }
}

/// One question, and the answers to it that have come in part.
pub struct Asking {
    nonce: u64,
    question: Vec<u8>,
    to: Vec<SocketAddr>,
    ask_at: Time,
    ends: Time,
    partial: BTreeMap<(SocketAddr, [u8; 4]), BTreeMap<u8, Bytes>>,
}

impl Asking {
    fn new(span: Range<Time>, nonce: u64, lobby: Option<LobbyId>, to: Vec<SocketAddr>) -> Self {
        let question = Datagram::Question { nonce, lobby }.encode();
        Self { nonce, question, to, ask_at: span.start, ends: span.end, partial: BTreeMap::new() }
    }

    pub fn transmit(&mut self, now: Time, sockets: &mut impl Sockets) {
        if now >= self.ask_at {
            self.ask_at = now + REPEAT;
            self.to.iter().for_each(|&to| sockets.send(now, to, &self.question));
        }
    }

    /// Starts and ends no later than `span` does.
    pub fn hurry(&mut self, span: Range<Time>) {
        (self.ask_at, self.ends) = (self.ask_at.min(span.start), self.ends.min(span.end));
    }

    pub fn is_over(&self, now: Time) -> bool {
        now >= self.ends
    }

    pub fn poll_timeout(&self) -> Time {
        self.ask_at.min(self.ends)
    }

    /// The answer that `part` completes. Parts of its repeats fill in for those that were lost.
    fn assemble(&mut self, from: SocketAddr, part: &Part) -> Option<Answer> {
        let key = (from, part.checksum);
        let has_room = self.partial.len() < MAX_LOBBIES || self.partial.contains_key(&key);
        if part.nonce != self.nonce || !has_room {
            return None;
        }
        let parts = self.partial.entry(key).or_default();
        parts.insert(part.index, part.bytes.clone());
        if parts.len() < part.count.into() {
            return None;
        }
        let whole = Vec::from_iter(self.partial.remove(&key)?.into_values()).concat();
        let answer: Answer = codec::decode(&whole).ok()?;
        let Listing { lobby, host, .. } = answer.listing;
        (checksum(&whole) == part.checksum && lobby.0 != 0 && host == answer.host.id())
            .then_some(answer)
    }
}

/// Every place where a host nearby may be listening.
pub fn destinations(sockets: &impl Sockets, ports: RangeInclusive<u16>) -> Vec<SocketAddr> {
    let ips = sockets.broadcast_addresses().into_iter();
    ips.flat_map(|ip| ports.clone().map(move |port| (ip, port).into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::LobbyData;

    fn parts(nonce: u64, lobby: u64, value: &str) -> Vec<Part> {
        let host = Fingerprint([1; 16]);
        let data = LobbyData::from([("key".into(), value.into())]);
        let listing =
            Listing { lobby: LobbyId(lobby), host: host.id(), members: 1, max_members: 2, data };
        let part = |datagram| match datagram {
            Datagram::Part(part) => part,
            Datagram::Question { .. } => unreachable!(),
        };
        Answer { host, listing, claim: None }.parts(nonce).into_iter().map(part).collect()
    }

    fn search(parts: impl IntoIterator<Item = Part>) -> Search {
        let mut search = Search::new(Time::ZERO, 1, Vec::new(), Query::default());
        parts.into_iter().for_each(|part| search.handle_part(([10, 0, 0, 1], 1).into(), &part));
        search
    }

    #[test]
    fn parts_of_two_answers_are_not_mixed() {
        let (old, new) = (parts(1, 5, &"a".repeat(3000)), parts(1, 5, &"b".repeat(3000)));
        let found = search([&old[0], &new[2], &new[1], &new[1], &new[0]].map(Part::clone));
        assert_eq!(found.into_listings()[0].text("key"), "b".repeat(3000));
    }

    #[test]
    fn an_invite_believes_only_a_host_that_has_its_key() {
        let (key, lobby, from) = (LobbyKey([7; 16]), LobbyId(5), ([10, 0, 0, 1], 1).into());
        let (host, successor) = (Fingerprint([1; 16]), Fingerprint([2; 16]));
        let is_believed = |voucher| {
            let mut lookup =
                Lookup::new(Time::ZERO..Time::ZERO + SEARCH_TIME, 1, Vec::new(), lobby, Some(key));
            let data = LobbyData::new();
            let listing = Listing { lobby, host: host.id(), members: 1, max_members: 2, data };
            let claim = Some(super::super::Claim { voucher, hosted_ms: 0 });
            let Datagram::Part(part) = &Answer { host, listing, claim }.parts(1)[0] else {
                unreachable!()
            };
            lookup.handle_part(Time::ZERO, from, part);
            lookup.result(Time::ZERO + SETTLING_TIME).is_some()
        };
        assert!(is_believed(key.voucher(host)));
        assert!(!is_believed(LobbyKey([8; 16]).voucher(host)), "another key");
        assert!(!is_believed(key.voucher(successor)), "an overheard voucher");
    }

    #[test]
    fn answers_to_another_question_are_ignored() {
        assert_eq!(search(parts(2, 5, "")).into_listings(), []);
    }

    #[test]
    fn results_and_unfinished_answers_are_bounded() {
        let whole = search((1..1000).flat_map(|lobby| parts(1, lobby, "")));
        assert_eq!(whole.into_listings().len(), MAX_LOBBIES);
        let halves = search((1..1000).map(|lobby| parts(1, lobby, &"a".repeat(2000)).remove(0)));
        assert_eq!(halves.asking.partial.len(), MAX_LOBBIES);
    }
}
