//! Searches. They see our own lobbies as they are, and other nodes' as the directory has them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use instep::link::Query;
use instep::platform::server::protocol::Down;
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Ending, Listing, LobbyId, Visibility, keys};

use super::agenda::Topic;
use super::room::{Room, data_bytes};
use super::{Hub, Timer, bad};

const MAX_LISTINGS: usize = 200;
const MAX_LISTING_BYTES: usize = 400 << 10;
/// The directory's listings are read, and written, no more often. Thousands may be searching, and a
/// game may change its lobby's data on every frame.
const INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Listings {
    /// Each client's latest, with its number, until the directory has been read.
    searches: BTreeMap<LinkId, (u32, Query)>,
    next_scan_at: Time,
    /// The lobbies whose listings may differ from the directory's.
    changed: BTreeSet<LobbyId>,
    next_publish_at: Time,
}

impl Listings {
    pub fn has_searches(&self) -> bool {
        !self.searches.is_empty()
    }

    pub fn forget(&mut self, link: LinkId) {
        self.searches.remove(&link);
    }
}

impl Hub {
    pub(super) fn search(&mut self, link: LinkId, number: u32, query: Query) -> Result<(), Ending> {
        if query.game.len() + query.text.len() > 1024 {
            return Err(bad("the query is too long"));
        }
        if !self.cluster.has_company() {
            self.answer_search(link, (number, query), &[]);
            return Ok(());
        }
        if !self.listings.has_searches() {
            self.timers.insert((self.listings.next_scan_at, Timer::Scan));
        }
        self.listings.searches.insert(link, (number, query));
        Ok(())
    }

    pub(super) fn answer_searches(&mut self, elsewhere: &[Listing]) {
        self.listings.next_scan_at = self.now + INTERVAL;
        for (link, search) in std::mem::take(&mut self.listings.searches) {
            self.answer_search(link, search, elsewhere);
        }
    }

    fn answer_search(
        &mut self,
        link: LinkId,
        (number, query): (u32, Query),
        elsewhere: &[Listing],
    ) {
        let is_of_game = |room: &Room| {
            let mut adverts =
                room.occupants.values().filter_map(|it| Some(&it.hosting.as_ref()?.advert));
            adverts.any(|advert| advert.data.get(keys::GAME) == Some(&query.game))
        };
        let fits = |listing: &Listing| query.matches(Visibility::Public, listing);
        let here = self.rooms.iter().filter(|(_, room)| is_of_game(room));
        let here = here.filter_map(|(&lobby, room)| room.listing(lobby)).filter(fits);
        let elsewhere =
            elsewhere.iter().filter(|it| fits(it) && !self.rooms.contains_key(&it.lobby));
        let mut bytes = 0;
        let listings = here.chain(elsewhere.cloned()).take(MAX_LISTINGS).take_while(|listing| {
            bytes += data_bytes(&listing.data);
            bytes <= MAX_LISTING_BYTES
        });
        let mut listings = Vec::from_iter(listings);
        listings.sort_by_key(|listing| listing.lobby);
        self.say(link, &Down::Found(number, listings));
    }

    pub(super) fn note_change(&mut self, lobby: LobbyId) {
        if self.listings.changed.is_empty() {
            self.timers.insert((self.listings.next_publish_at, Timer::Publish));
        }
        self.listings.changed.insert(lobby);
    }

    pub(super) fn raise_changed_listings(&mut self) {
        self.listings.next_publish_at = self.now + INTERVAL;
        for lobby in std::mem::take(&mut self.listings.changed) {
            if self.rooms.get(&lobby).is_some_and(|room| room.claim(lobby) != room.published) {
                self.agenda.raise(Topic::Room(lobby));
            }
        }
    }
}
