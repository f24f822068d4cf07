//! Being in a lobby, and leaving it.

use std::time::Duration;

use instep::link::{Advert, RoomCode};
use instep::platform::server::protocol::{Circuit, News, Ticket};
use instep::quic::LinkId;
use instep::{Ending, LobbyId, MemberId, Reason};
use tracing::info;

use super::agenda::Topic;
use super::client::Place;
use super::room::{Hosting, Occupant, Room, Standing, data_bytes};
use super::{Hub, bad};

/// A peer's own limits keep its adverts and lists below these.
const MAX_ADVERT_BYTES: usize = 20 << 10;
const MAX_ADMITTED: usize = 512;
/// A full lobby, and as many again who are applying or have yet to be found gone.
const MAX_OCCUPANTS: usize = 128;
const JOIN_PATIENCE: Duration = Duration::from_secs(8);

pub(super) fn check(advert: &Advert) -> Result<(), Ending> {
    (data_bytes(&advert.data) <= MAX_ADVERT_BYTES)
        .then_some(())
        .ok_or_else(|| bad("the advert is too large"))
}

pub(super) fn no_lobby(lobby: LobbyId) -> Ending {
    let code = RoomCode::of(lobby);
    Ending::new(Reason::NoSuchLobby, format_args!("no lobby on this server has the code {code}"))
}

pub(super) fn crowded() -> Ending {
    Ending::new(Reason::LobbyFull, "too many are joining at once")
}

impl Hub {
    /// A client says that it leaves before it goes anywhere else.
    pub(super) fn check_outside(&self, link: LinkId) -> Result<MemberId, Ending> {
        let client = &self.clients[&link];
        match client.place {
            Place::Nowhere | Place::Founding(..) | Place::Sent(..) => Ok(client.id),
            _ => Err(bad("the client is in a lobby or a queue already")),
        }
    }

    pub(super) fn set_place(&mut self, link: LinkId, place: Place) -> Place {
        self.clients
            .get_mut(&link)
            .map(|it| std::mem::replace(&mut it.place, place))
            .unwrap_or_default()
    }

    pub(super) fn room_of(&mut self, link: LinkId) -> Option<(LobbyId, &mut Room)> {
        let Place::Inside(lobby) = self.clients.get(&link)?.place else { return None };
        Some((lobby, self.rooms.get_mut(&lobby)?))
    }

    pub(super) fn occupant(&mut self, link: LinkId) -> Option<&mut Occupant> {
        self.rooms.get_mut(&self.clients.get(&link)?.lobby()?)?.occupants.get_mut(&link)
    }

    /// Puts a client in a lobby, which it opens if need be.
    pub(super) fn occupy(&mut self, link: LinkId, lobby: LobbyId, standing: Standing) {
        let occupant = Occupant::new(self.clients[&link].id, self.next_serial(), standing);
        self.rooms.entry(lobby).or_default().occupants.insert(link, occupant);
        let place = match standing {
            Standing::Calling => Place::Joining(lobby, self.now + JOIN_PATIENCE),
            _ => Place::Inside(lobby),
        };
        self.set_place(link, place);
    }

    /// Says whether a lobby takes one more. Those who only loiter in it make way.
    pub(super) fn make_way(&mut self, lobby: LobbyId) -> bool {
        let Some(room) = self.rooms.get(&lobby).filter(|it| it.occupants.len() >= MAX_OCCUPANTS)
        else {
            return true;
        };
        room.outsiders().first().inspect(|&&first| self.turn_out(first, crowded())).is_some()
    }

    /// Ends a client's stay in a lobby, or its way into one.
    pub(super) fn turn_out(&mut self, link: LinkId, ending: Ending) {
        self.refuse(link, ending.clone());
        self.leave(link, &ending, &[]);
    }

    pub(super) fn ticket(&self, lobby: LobbyId, id: MemberId) -> Ticket {
        let hash =
            blake3::keyed_hash(&self.secret, [lobby.0, id.0].map(u64::to_le_bytes).as_flattened());
        *hash.as_bytes().first_chunk().expect("a ticket is shorter than a hash")
    }

    pub(super) fn host(
        &mut self,
        link: LinkId,
        advert: Advert,
        takes_over: bool,
    ) -> Result<(), Ending> {
        check(&advert).map(|()| self.set_advert(link, advert, takes_over))
    }

    /// Takes a host's advert, and with `takes_over` makes an admitted client a host.
    pub(super) fn set_advert(&mut self, link: LinkId, advert: Advert, takes_over: bool) {
        let since = self.next_serial();
        let Some((lobby, room)) = self.room_of(link) else { return };
        let occupant = room.occupants.get_mut(&link).expect("whoever is inside is an occupant");
        match &mut occupant.hosting {
            Some(hosting) => hosting.advert = advert,
            None if takes_over && occupant.standing == Standing::Insider => {
                (occupant.hosting, occupant.follows) = (Some(Hosting { since, advert }), None);
            }
            None => {}
        }
        self.review(lobby);
    }

    pub(super) fn admit(&mut self, link: LinkId, members: Vec<MemberId>) -> Result<(), Ending> {
        if members.len() > MAX_ADMITTED {
            return Err(bad("a lobby has fewer members than that"));
        }
        let Some((lobby, room)) = self.room_of(link) else { return Ok(()) };
        let occupant = room.occupants.get_mut(&link).expect("whoever is inside is an occupant");

        occupant.admitted = Some(members.into_iter().collect());
        // So one who was kicked, and has stayed, never becomes the elder of those who did the kicking.
        if room.elder().is_some_and(|(elder, _)| elder == link) {
            for outsider in room.outsiders() {
                let since = self.next_serial();
                self.occupant(outsider).into_iter().for_each(|it| it.since = since);
            }
        }
        self.review(lobby);
        Ok(())
    }

    pub(super) fn follow(&mut self, link: LinkId, host: MemberId) {
        self.dismiss_sequencer(link);
        if let Some((lobby, room)) = self.room_of(link) {
            room.occupants
                .entry(link)
                .and_modify(|it| (it.hosting, it.follows) = (None, Some(host)));
            self.review(lobby);
        }
    }

    pub(super) fn leave(&mut self, link: LinkId, ending: &Ending, lingering: &[Circuit]) {
        self.dismiss_sequencer(link);
        self.leave_room(link, ending.reason == Reason::Disbanded);
        self.leave_queue(link);
        self.close_wires(link, ending, lingering);
    }

    pub(super) fn leave_room(&mut self, link: LinkId, disbands: bool) {
        let Some((id, lobby)) = self.clients.get(&link).and_then(|it| Some((it.id, it.lobby()?)))
        else {
            return;
        };
        self.set_place(link, Place::Nowhere);
        let Some(room) = self.rooms.get_mut(&lobby) else { return };
        let is_leader = room.leader().is_some_and(|(leader, _)| leader == link);
        room.occupants.remove(&link);
        let is_disbanded = disbands && is_leader && room.leader().is_none();
        room.queue.clone().inspect(|queue| self.free_place(queue, id));
        match is_disbanded {
            true => self.close_room(lobby),
            false => self.review(lobby),
        }
    }

    /// Does what any change to a lobby may have made due.
    pub(super) fn review(&mut self, lobby: LobbyId) {
        let Some(room) = self.rooms.get_mut(&lobby) else { return };
        if room.insiders().next().is_none() {
            return self.close_room(lobby);
        }
        let admissions = room.admissions();
        for link in &admissions {
            room.occupants.entry(*link).and_modify(|it| it.standing = Standing::Insider);
        }
        let has_company = |first| room.insiders().any(|(_, it)| it.id != first);
        room.lone = room.lone.filter(|&(first, _)| !has_company(first));
        let (listed, wanted) = (room.queue.take(), room.wanted_queue().cloned());
        let queue = self.offer(lobby, listed, wanted);
        self.rooms.entry(lobby).and_modify(|room| room.queue = queue);
        self.note_change(lobby);
        admissions.into_iter().for_each(|link| self.give_ticket(link, lobby));
    }

    pub(super) fn give_ticket(&mut self, link: LinkId, lobby: LobbyId) {
        self.tell(link, News::Ticket(self.ticket(lobby, self.clients[&link].id)));
    }

    fn close_room(&mut self, lobby: LobbyId) {
        let Some(room) = self.rooms.remove(&lobby) else { return };
        self.offer(lobby, room.queue, None);
        self.agenda.raise(Topic::Room(lobby));
        info!(lobby = %RoomCode::of(lobby), "lobby closed");
        for (link, occupant) in room.occupants {
            self.set_place(link, Place::Nowhere);
            // The others hear of it from those whom they are linked to, after their last words.
            if occupant.standing == Standing::Calling {
                self.turn_out(link, no_lobby(lobby));
            }
        }
    }
}
