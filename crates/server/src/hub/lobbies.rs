//! Opening, finding, entering and leaving lobbies.

use std::time::Duration;

use instep::link::{Advert, Query, RoomCode};
use instep::platform::server::protocol::{Circuit, Down, News, Origin, Ticket};
use instep::quic::LinkId;
use instep::{Ending, LobbyId, MemberId, Reason, keys};
use tracing::info;

use super::client::Place;
use super::room::{Hosting, Occupant, Room, Standing};
use super::{Hub, bad};

/// A peer's own limits keep its adverts and lists below these.
const MAX_ADVERT_BYTES: usize = 20 << 10;
const MAX_ADMITTED: usize = 512;
/// A full lobby, and as many again who are applying or have yet to be found gone.
const MAX_OCCUPANTS: usize = 128;
const MAX_LISTINGS: usize = 200;
const MAX_LISTING_BYTES: usize = 400 << 10;
const JOIN_PATIENCE: Duration = Duration::from_secs(8);

fn size(advert: &Advert) -> usize {
    advert.data.iter().map(|(key, value)| key.len() + value.len() + 6).sum()
}

fn check(advert: &Advert) -> Result<(), Ending> {
    (size(advert) <= MAX_ADVERT_BYTES).then_some(()).ok_or_else(|| bad("the advert is too large"))
}

fn no_lobby(lobby: LobbyId) -> Ending {
    let code = instep::platform::server::entrance(lobby).room_code;
    Ending::new(Reason::NoSuchLobby, format_args!("no lobby on this server has the code {code}"))
}

fn crowded() -> Ending {
    Ending::new(Reason::LobbyFull, "too many are joining at once")
}

impl Hub {
    /// A client says that it leaves before it goes anywhere else.
    pub(super) fn check_outside(&self, link: LinkId) -> Result<MemberId, Ending> {
        let client = &self.clients[&link];
        match client.place {
            Place::Nowhere | Place::Founding(..) | Place::Sent(_) => Ok(client.id),
            _ => Err(bad("the client is in a lobby or a queue already")),
        }
    }

    pub(super) fn set_place(&mut self, link: LinkId, place: Place) -> Place {
        self.clients
            .get_mut(&link)
            .map(|it| std::mem::replace(&mut it.place, place))
            .unwrap_or_default()
    }

    fn room_of(&mut self, link: LinkId) -> Option<(LobbyId, &mut Room)> {
        let Place::Inside(lobby) = self.clients.get(&link)?.place else { return None };
        Some((lobby, self.rooms.get_mut(&lobby)?))
    }

    pub(super) fn occupant(&mut self, link: LinkId) -> Option<&mut Occupant> {
        self.rooms.get_mut(&self.clients.get(&link)?.lobby()?)?.occupants.get_mut(&link)
    }

    pub(super) fn create(&mut self, link: LinkId, advert: Advert) -> Result<(), Ending> {
        let id = check(&advert).and(self.check_outside(link))?;
        self.leave_queue(link);
        let limit = self.settings.limits.max_rooms;
        if self.rooms.len() >= limit {
            let detail = format_args!("the server has {limit} lobbies, and takes no more");
            self.refuse(link, Ending::new(Reason::ServerBusy, detail));
            return Ok(());
        }
        let mut codes = std::iter::repeat_with(|| RoomCode::generate(&mut self.random).lobby());
        let lobby = codes.find(|lobby| !self.rooms.contains_key(lobby)).expect("they never end");
        self.occupy(link, lobby, Standing::Insider);
        info!(%lobby, member = %id, game = ?advert.data.get(keys::GAME), "lobby opened");
        self.tell(link, News::Created(lobby));
        self.give_ticket(link, lobby);
        self.host(link, advert, true)
    }

    /// Puts a client in a lobby, which it opens if need be.
    fn occupy(&mut self, link: LinkId, lobby: LobbyId, standing: Standing) {
        let occupant = Occupant::new(self.clients[&link].id, self.next_serial(), standing);
        self.rooms.entry(lobby).or_default().occupants.insert(link, occupant);
        let place = match standing {
            Standing::Calling => Place::Joining(lobby, self.now + JOIN_PATIENCE),
            _ => Place::Inside(lobby),
        };
        self.set_place(link, place);
    }

    /// Says whether a lobby takes one more. Those who only loiter in it make way.
    fn make_way(&mut self, lobby: LobbyId) -> bool {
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

    pub(super) fn join(&mut self, link: LinkId, lobby: LobbyId) -> Result<(), Ending> {
        self.check_outside(link)?;
        let was_sent = matches!(self.clients[&link].place, Place::Sent(to) if to == lobby);
        if !was_sent {
            self.leave_queue(link);
        }
        let rate = self.settings.limits.guesses();
        let guesses = &mut self.addresses.entry(self.clients[&link].ip).or_default().guesses;
        let refusal = match self.rooms.contains_key(&lobby) {
            // Whether this one was right stays a secret too.
            _ if !was_sent && guesses.ready_at(rate) > self.now => Ending::new(
                Reason::ServerBusy,
                "too many wrong codes came from this address; wait a minute",
            ),
            false => {
                guesses.charge(self.now, rate, (!was_sent).into());
                no_lobby(lobby)
            }
            true if !self.make_way(lobby) => crowded(),
            true => {
                self.occupy(link, lobby, Standing::Calling);
                self.call_next(link);
                return Ok(());
            }
        };
        self.leave_queue(link);
        self.refuse(link, refusal);
        Ok(())
    }

    /// Has a joiner call the best of those who are inside, or gives up.
    pub(super) fn call_next(&mut self, link: LinkId) {
        let Some(client) = self.clients.get(&link) else { return };
        let Place::Joining(lobby, deadline) = client.place else { return };
        let room = self.rooms.get(&lobby);
        let best = room.and_then(|room| {
            let (others, rank) =
                (room.insiders().filter(|it| it.1.id != client.id), room.ranking());
            others.max_by_key(|(other, it)| (!self.clients[other].is_deaf, rank(it)))
        });
        let failure = match best {
            Some((other, _)) if self.now < deadline => return self.ring(link, other, Origin::Join),
            Some(_) => Ending::new(Reason::Unreachable, "nobody in the lobby answers"),
            None if room.is_some_and(|room| room.insiders().next().is_some()) => Ending::new(
                Reason::WrongIdentity,
                "the joiner has the host's own identity; give each its own",
            ),
            None => no_lobby(lobby),
        };
        self.turn_out(link, failure);
    }

    /// Someone inside has answered a joiner.
    pub(super) fn enter(&mut self, link: LinkId, through: MemberId) {
        if let Some(lobby) = self.clients[&link].lobby() {
            self.set_place(link, Place::Inside(lobby));
            self.occupant(link)
                .into_iter()
                .for_each(|it| (it.standing, it.follows) = (Standing::Applying, Some(through)));
            self.review(lobby);
        }
    }

    /// After a restart, the first to come back opens the lobby again.
    pub(super) fn come_back(
        &mut self,
        link: LinkId,
        lobby: LobbyId,
        ticket: Ticket,
    ) -> Result<(), Ending> {
        let id = self.check_outside(link)?;
        self.leave_queue(link);
        if blake3::hash(&ticket) != blake3::hash(&self.ticket(lobby, id)) {
            let detail = "the server does not know the lobby's ticket; its key may have changed";
            self.refuse(link, Ending::new(Reason::NoSuchLobby, detail));
            return Ok(());
        }
        let has_room =
            self.rooms.contains_key(&lobby) || self.rooms.len() < self.settings.limits.max_rooms;
        if !(has_room && self.make_way(lobby)) {
            return Err(Ending::new(Reason::ServerBusy, "it has no room for this client's lobby"));
        }
        self.occupy(link, lobby, Standing::Insider);
        Ok(())
    }

    fn ticket(&self, lobby: LobbyId, id: MemberId) -> Ticket {
        let hash =
            blake3::keyed_hash(&self.secret, [lobby.0, id.0].map(u64::to_le_bytes).as_flattened());
        *hash.as_bytes().first_chunk().expect("a ticket is shorter than a hash")
    }

    /// Takes a host's advert, and with `takes_over` makes an admitted client a host.
    pub(super) fn host(
        &mut self,
        link: LinkId,
        advert: Advert,
        takes_over: bool,
    ) -> Result<(), Ending> {
        check(&advert)?;
        let since = self.next_serial();
        let Some((lobby, room)) = self.room_of(link) else { return Ok(()) };
        let occupant = room.occupants.get_mut(&link).expect("whoever is inside is an occupant");
        match &mut occupant.hosting {
            Some(hosting) => hosting.advert = advert,
            None if takes_over && occupant.standing == Standing::Insider => {
                (occupant.hosting, occupant.follows) = (Some(Hosting { since, advert }), None);
            }
            None => {}
        }
        self.review(lobby);
        Ok(())
    }

    pub(super) fn admit(&mut self, link: LinkId, members: Vec<MemberId>) -> Result<(), Ending> {
        if members.len() > MAX_ADMITTED {
            return Err(bad("a lobby has fewer members than that"));
        }
        let Some((lobby, room)) = self.room_of(link) else { return Ok(()) };
        let occupant = room.occupants.get_mut(&link).expect("whoever is inside is an occupant");
        if occupant.hosting.is_some() {
            room.reserved.retain(|id, _| !members.contains(id));
        }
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

    fn leave_room(&mut self, link: LinkId, disbands: bool) {
        let Some((id, lobby)) = self.clients.get(&link).and_then(|it| Some((it.id, it.lobby()?)))
        else {
            return;
        };
        self.set_place(link, Place::Nowhere);
        let Some(room) = self.rooms.get_mut(&lobby) else { return };
        let is_leader = room.leader().is_some_and(|(leader, _)| leader == link);
        room.occupants.remove(&link);
        room.reserved.remove(&id);
        match disbands && is_leader && room.leader().is_none() {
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
        let wanted = room.vacancies().map(|(queue, _)| queue.to_owned());
        self.queues.list(lobby, &mut room.queue, wanted);
        admissions.into_iter().for_each(|link| self.give_ticket(link, lobby));
    }

    fn give_ticket(&mut self, link: LinkId, lobby: LobbyId) {
        self.tell(link, News::Ticket(self.ticket(lobby, self.clients[&link].id)));
    }

    fn close_room(&mut self, lobby: LobbyId) {
        let Some(mut room) = self.rooms.remove(&lobby) else { return };
        self.queues.list(lobby, &mut room.queue, None);
        info!(%lobby, "lobby closed");
        for (link, occupant) in room.occupants {
            self.set_place(link, Place::Nowhere);
            // The others hear of it from those whom they are linked to, after their last words.
            if occupant.standing == Standing::Calling {
                self.turn_out(link, no_lobby(lobby));
            }
        }
    }

    pub(super) fn search(
        &mut self,
        link: LinkId,
        number: u32,
        query: &Query,
    ) -> Result<(), Ending> {
        if query.game.len() + query.text.len() > 1024 {
            return Err(bad("the query is too long"));
        }
        let is_of_game = |room: &Room| {
            let mut adverts =
                room.occupants.values().filter_map(|it| Some(&it.hosting.as_ref()?.advert));
            adverts.any(|advert| advert.data.get(keys::GAME) == Some(&query.game))
        };
        let mut bytes = 0;
        let listings = (self.rooms.iter().filter(|(_, room)| is_of_game(room)))
            .filter_map(|(&lobby, room)| room.listing(lobby))
            .filter(|(listing, advert)| query.matches(advert.visibility, listing))
            .take(MAX_LISTINGS)
            .map_while(|(listing, advert)| {
                bytes += size(advert);
                (bytes <= MAX_LISTING_BYTES).then_some(listing)
            });
        self.say(link, &Down::Found(number, listings.collect()));
        Ok(())
    }
}
