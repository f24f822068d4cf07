//! A lobby as the server has it: who is in it, who says that it hosts, and whom each counts in.
//!
//! The peers decide who hosts, and any of them may lie. So each one's own list says who may call it,
//! and nobody else's does. Of those who say that they host, one is the **leader**, to whom searches
//! and joiners are led. The list of the **elder**, who has been in longest, says who can be that.

use std::collections::{BTreeMap, BTreeSet};

use instep::link::{Advert, RoomCode};
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Listing, LobbyId, MemberId, Visibility, keys};

use crate::clerk::{Claim, Offer};

#[derive(Default)]
pub struct Room {
    pub occupants: BTreeMap<LinkId, Occupant>,
    /// Its host has yet to be told of it.
    pub is_new: bool,
    /// While only the member who opened it again has been admitted: that one, and when we next look.
    pub lone: Option<(MemberId, Time)>,
    /// What the directory was last given.
    pub published: Claim,
    /// The queue that knows of it.
    pub queue: Option<String>,
}

pub struct Occupant {
    pub id: MemberId,
    /// When it came, or was last left out by the elder.
    pub since: u64,
    pub standing: Standing,
    /// Whom it takes to be in the lobby, once it has said.
    pub admitted: Option<BTreeSet<MemberId>>,
    pub hosting: Option<Hosting>,
    pub follows: Option<MemberId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is calling those who are inside.
    Calling,
    /// One of them has answered.
    Applying,
    /// It has been admitted, and so has a ticket, may host, and keeps the lobby open.
    Insider,
}

pub struct Hosting {
    pub since: u64,
    pub advert: Advert,
}

impl Occupant {
    pub fn new(id: MemberId, since: u64, standing: Standing) -> Self {
        Self { id, since, standing, admitted: None, hosting: None, follows: None }
    }

    /// Whether `advert` names a queue that its last one did not.
    pub fn changes_queue(&self, advert: &Advert) -> bool {
        let old = self.hosting.as_ref().and_then(|it| it.advert.data.get(keys::QUEUE));
        advert.data.get(keys::QUEUE).is_some_and(|new| Some(new) != old)
    }

    fn lists(&self, id: MemberId) -> bool {
        self.admitted.as_ref().is_some_and(|admitted| admitted.contains(&id))
    }
}

impl Room {
    pub fn insiders(&self) -> impl Iterator<Item = (LinkId, &Occupant)> {
        let all = self.occupants.iter().map(|(&link, it)| (link, it));
        all.filter(|(_, it)| it.standing == Standing::Insider)
    }

    /// Until someone has said whom it admits there is none, and everyone counts.
    pub fn elder(&self) -> Option<(LinkId, &Occupant)> {
        self.insiders().filter(|(_, it)| it.admitted.is_some()).min_by_key(|(_, it)| it.since)
    }

    /// Anyone with the code may call a host.
    pub fn may_call(&self, caller: MemberId, callee: &Occupant) -> bool {
        callee.hosting.is_some() || callee.lists(caller) || self.elder().is_none()
    }

    /// The applicants whom an insider has admitted.
    pub fn admissions(&self) -> Vec<LinkId> {
        let is_admitted =
            |id| self.elder().is_none() || self.insiders().any(|(_, it)| it.lists(id));
        let applicants = self.occupants.iter().filter(|(_, it)| it.standing == Standing::Applying);
        applicants.filter(|(_, it)| is_admitted(it.id)).map(|(&link, _)| link).collect()
    }

    /// Those whom the elder does not count in, the earliest first.
    pub fn outsiders(&self) -> Vec<LinkId> {
        let Some((own, elder)) = self.elder() else { return Vec::new() };
        let others =
            self.occupants.iter().filter(|(link, it)| **link != own && !elder.lists(it.id));
        let others = BTreeMap::from_iter(others.map(|(&link, it)| (it.since, link)));
        others.into_values().collect()
    }

    /// Those whom the elder counts in come first. Then hosts do, by their followers, and the newer.
    pub fn ranking(&self) -> impl Fn(&Occupant) -> (bool, Option<(usize, u64)>) {
        let elder = self.elder().map(|(_, elder)| elder);
        let counts = move |id| elder.is_none_or(|elder| elder.id == id || elder.lists(id));
        move |occupant| {
            let follows = |it: &Occupant| it.follows == Some(occupant.id) && counts(it.id);
            let followers = || self.insiders().filter(|(_, it)| follows(it)).count();
            (counts(occupant.id), occupant.hosting.as_ref().map(|it| (followers(), it.since)))
        }
    }

    pub fn leader(&self) -> Option<(LinkId, &Advert)> {
        let rank = self.ranking();
        let (link, leader) = self.insiders().max_by_key(|(_, it)| rank(it))?;
        Some((link, &leader.hosting.as_ref()?.advert))
    }

    /// Whether anyone in it takes others to be in the lobby too.
    pub fn is_of_several(&self) -> bool {
        self.occupants.values().any(|it| it.admitted.iter().flatten().any(|&id| id != it.id))
    }

    pub fn claim(&self, lobby: LobbyId) -> Claim {
        Claim { is_lone: self.lone.is_some(), listing: self.listing(lobby) }
    }

    /// How searches see it, if they do.
    pub fn listing(&self, lobby: LobbyId) -> Option<Listing> {
        let (leader, advert) = self.leader().filter(|it| it.1.visibility == Visibility::Public)?;
        let entrance = RoomCode::of(lobby).entrance();
        Some(Listing::new(&entrance, self.occupants[&leader].id, advert))
    }

    /// The queue that it wants to be filled from now.
    pub fn wanted_queue(&self) -> Option<&String> {
        let (_, Advert { data, .. }) = self.leader()?;
        let is_playing = data.get(keys::GAME_STATE).is_some_and(|state| state == "1");
        data.get(keys::QUEUE).filter(|_| !is_playing)
    }

    /// Its vacancies, if it has any.
    pub fn offer(&self) -> Option<Offer> {
        let (leader, advert) = self.leader()?;
        let vacancies = advert.max_members.saturating_sub(advert.members);
        let members = self.occupants.values().map(|it| it.id);
        let members = members.filter(|&id| self.occupants[&leader].lists(id)).collect();
        (vacancies > 0).then_some(Offer { vacancies, members })
    }
}

/// About what a lobby's data takes in a message.
pub fn data_bytes(data: &BTreeMap<String, String>) -> usize {
    data.iter().map(|(key, value)| key.len() + value.len() + 6).sum()
}
