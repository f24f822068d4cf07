//! A lobby as the server has it: who is in it, who says that it hosts, and whom they have admitted.
//!
//! The peers decide who hosts. Two may both think that they do, and then the one that more follow is
//! the **leader**, to whom searches and joiners are led.

use std::collections::{BTreeMap, BTreeSet};

use instep::link::Advert;
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Listing, LobbyId, MemberId, keys};

#[derive(Default)]
pub struct Room {
    pub occupants: BTreeMap<LinkId, Occupant>,
    /// Those whom a host that has gone had admitted, or who have come back with a ticket. `None`
    /// until a host has said whom it admits, when everyone counts.
    pub heritage: Option<BTreeSet<MemberId>>,
    /// Those whom the queue has sent here, each until when its place is kept.
    pub reserved: BTreeMap<MemberId, Time>,
    /// The queue that knows of it.
    pub queue: Option<String>,
}

pub struct Occupant {
    pub id: MemberId,
    pub hosting: Option<Hosting>,
    pub follows: Option<MemberId>,
    /// It is still calling those who are inside.
    pub is_joining: bool,
    pub has_ticket: bool,
}

pub struct Hosting {
    pub since: u64,
    pub advert: Advert,
    pub admitted: Option<BTreeSet<MemberId>>,
}

impl Occupant {
    pub fn new(id: MemberId, is_joining: bool) -> Self {
        Self { id, hosting: None, follows: None, is_joining, has_ticket: false }
    }
}

impl Room {
    pub fn lists(&self) -> impl Iterator<Item = &BTreeSet<MemberId>> {
        self.occupants.values().filter_map(|it| it.hosting.as_ref()?.admitted.as_ref())
    }

    /// Anyone with the code may call the host. Only these may call the others, or take over.
    pub fn admits(&self, id: MemberId) -> bool {
        self.heritage.as_ref().is_none_or(|heritage| heritage.contains(&id))
            || self.lists().any(|admitted| admitted.contains(&id))
    }

    /// Those who keep the lobby open.
    pub fn insiders(&self) -> impl Iterator<Item = (LinkId, &Occupant)> {
        let is_inside =
            |it: &Occupant| it.hosting.is_some() || !it.is_joining && self.admits(it.id);
        self.occupants.iter().map(|(&link, it)| (link, it)).filter(move |(_, it)| is_inside(it))
    }

    /// Hosts come first, by their followers and then by age.
    pub fn rank(&self, occupant: &Occupant) -> Option<(usize, u64)> {
        let followers =
            || self.insiders().filter(|(_, it)| it.follows == Some(occupant.id)).count();
        occupant.hosting.as_ref().map(|hosting| (followers(), hosting.since))
    }

    pub fn leader(&self) -> Option<(LinkId, &Advert)> {
        let hosts = self.occupants.iter().filter(|(_, it)| it.hosting.is_some());
        let (&link, leader) = hosts.max_by_key(|(_, it)| self.rank(it))?;
        Some((link, &leader.hosting.as_ref()?.advert))
    }

    /// Its list outlasts it, so that its members can choose a successor.
    pub fn step_down(&mut self, link: LinkId) {
        let hosting = self.occupants.get_mut(&link).and_then(|it| it.hosting.take());
        if let Some(admitted) = hosting.and_then(|it| it.admitted)
            && self.lists().next().is_none()
        {
            self.heritage = Some(admitted);
        }
    }

    pub fn listing(&self, lobby: LobbyId) -> Option<(Listing, &Advert)> {
        let (leader, advert) = self.leader()?;
        let entrance = instep::platform::server::entrance(lobby);
        Some((Listing::new(&entrance, self.occupants[&leader].id, advert), advert))
    }

    /// The queue that it wants to be filled from now, and how many more it takes.
    pub fn vacancies(&self) -> Option<(&str, usize)> {
        let (_, Advert { members, max_members, data, .. }) = self.leader()?;
        let is_playing = data.get(keys::GAME_STATE).is_some_and(|state| state == "1");
        let queue = data.get(keys::QUEUE).filter(|_| !is_playing)?;
        Some((
            queue,
            (max_members.saturating_sub(*members) as usize).saturating_sub(self.reserved.len()),
        ))
    }
}
