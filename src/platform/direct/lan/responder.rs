//! The host's side of a search.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use super::{Answer, Claim, Datagram};
use crate::codes::Visibility;
use crate::ids::LobbyId;
use crate::link::{Advert, Entrance, Listing, LobbyData};
use crate::platform::direct::route::Pin;
use crate::time::Time;

const PERIOD: Duration = Duration::from_secs(1);
/// Past this many datagrams in a period, a machine gets no more answers.
const DATAGRAMS_PER_MACHINE: usize = 128;
/// Past this many, nobody does.
const DATAGRAMS_IN_ALL: usize = 512;

/// Answers questions about one lobby, at a bounded rate.
pub struct Responder {
    pin: Pin,
    /// `None` for a member that has lost its host, to whom any host is preferred.
    since: Option<Time>,
    entrance: Entrance,
    advert: Advert,
    period_ends: Time,
    sent: BTreeMap<IpAddr, usize>,
}

impl Responder {
    pub fn new(since: Option<Time>, pin: Pin, entrance: Entrance, advert: Advert) -> Self {
        Self { pin, since, entrance, advert, period_ends: Time::ZERO, sent: BTreeMap::new() }
    }

    pub fn advertise(&mut self, advert: Advert) {
        self.advert = advert;
    }

    /// What to send back to `asker`, which may be nothing.
    pub fn answer(
        &mut self,
        now: Time,
        asker: IpAddr,
        nonce: u64,
        lobby: Option<LobbyId>,
    ) -> Vec<Datagram> {
        if now >= self.period_ends {
            self.period_ends = now + PERIOD;
            self.sent.clear();
        }
        let is_asked = match lobby {
            Some(lobby) => lobby == self.pin.lobby,
            None => self.advert.visibility == Visibility::Public,
        };
        if !is_asked
            || self.sent.get(&asker).is_some_and(|&sent| sent >= DATAGRAMS_PER_MACHINE)
            || self.sent.values().sum::<usize>() >= DATAGRAMS_IN_ALL
        {
            return Vec::new();
        }
        let Pin { host, key, .. } = self.pin;
        let mut listing = Listing::new(&self.entrance, host.id(), &self.advert);
        if lobby.is_some() {
            // Whoever has the code needs only the way here, and one datagram is seldom lost.
            listing.data = LobbyData::new();
        }
        let hosted_ms = self.since.map_or(u64::MAX, |since| (now - since).as_millis() as u64);
        let claim = lobby.map(|_| Claim { voucher: key.voucher(host), hosted_ms });
        let parts = Answer { host, listing, claim }.parts(nonce);
        *self.sent.entry(asker).or_default() += parts.len();
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::direct::route::LobbyKey;
    use crate::quic::Fingerprint;

    fn responder(visibility: Visibility) -> Responder {
        let entrance = Entrance { lobby: LobbyId(9), room_code: "9".into(), invite: String::new() };
        let advert = Advert { visibility, members: 1, max_members: 4, data: LobbyData::new() };
        let pin = Pin { lobby: LobbyId(9), host: Fingerprint([1; 16]), key: LobbyKey([2; 16]) };
        Responder::new(Some(Time::ZERO), pin, entrance, advert)
    }

    #[test]
    fn a_lobby_that_is_not_public_answers_only_to_its_id() {
        for visibility in [Visibility::Private, Visibility::FriendsOnly] {
            let mut responder = responder(visibility);
            let answers = [None, Some(LobbyId(8)), Some(LobbyId(9))]
                .map(|lobby| responder.answer(Time::ZERO, [10, 0, 0, 1].into(), 1, lobby).len());
            assert_eq!(answers, [0, 0, 1]);
        }
    }

    #[test]
    fn a_flood_of_questions_gets_a_bounded_number_of_answers() {
        let mut responder = responder(Visibility::Public);
        let mut flood = |now, machine| -> usize {
            (0..1000)
                .map(|_| responder.answer(now, [10, 0, 0, machine].into(), 1, None).len())
                .sum()
        };
        assert_eq!(
            [1, 2, 3, 4, 5].map(|machine| flood(Time::ZERO, machine)),
            [128, 128, 128, 128, 0]
        );
        assert_eq!(flood(Time::ZERO + PERIOD, 5), 128);
    }
}
