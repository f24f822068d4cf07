//! Opening a lobby, or opening it again. The directory sees to it that only one node has each.

use std::net::SocketAddr;
use std::time::Duration;

use instep::link::{Advert, RoomCode};
use instep::platform::server::protocol::{News, Ticket};
use instep::quic::LinkId;
use instep::{Ending, LobbyId, MemberId, Reason, keys};
use tracing::info;

use super::agenda::Topic;
use super::client::Place;
use super::lobbies::check;
use super::room::Standing;
use super::{Hub, Timer};
use crate::clerk::Task;

/// While one member is alone in a lobby that it has reopened, we look for the rest this often, or up
/// to half as often.
const LONELINESS: Duration = Duration::from_secs(4);

impl Hub {
    pub(super) fn create(&mut self, link: LinkId, advert: Advert) -> Result<(), Ending> {
        check(&advert).and(self.check_outside(link))?;
        let is_founder = matches!(self.clients[&link].place, Place::Founding(..));
        self.leave_queue(link);
        let limit = self.settings.limits.max_rooms;
        let is_full = self.rooms.len() >= limit;
        if (is_full || !is_founder) && self.pass_up(link) {
            return Ok(());
        }
        if is_full {
            let detail = format_args!("the server has {limit} lobbies, and takes no more");
            self.refuse(link, Ending::new(Reason::ServerBusy, detail));
        } else {
            self.open(link, advert);
        }
        Ok(())
    }

    /// Its host hears of it when the code is known to be ours.
    fn open(&mut self, link: LinkId, advert: Advert) {
        let mut codes = std::iter::repeat_with(|| RoomCode::generate(&mut self.random).lobby());
        let lobby = codes.find(|lobby| !self.rooms.contains_key(lobby)).expect("they never end");
        self.occupy(link, lobby, Standing::Insider);
        self.rooms.entry(lobby).and_modify(|room| room.is_new = true);
        self.agenda.raise(Topic::Room(lobby));
        self.set_advert(link, advert, true);
    }

    /// After a restart, or the loss of its node, the first to come back opens the lobby again. If it
    /// turns out to be on another node, all who have come by then are sent there.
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
        self.clients.entry(link).and_modify(|client| client.owes_ticket = false);
        if !self.make_way(lobby) {
            return Err(Ending::new(Reason::ServerBusy, "this client's lobby has no room for it"));
        }
        let is_open = self.rooms.contains_key(&lobby);
        self.occupy(link, lobby, Standing::Insider);
        if !is_open {
            info!(lobby = %RoomCode::of(lobby), member = %id, "lobby reopened");
            self.watch_lone(lobby, id);
        }
        self.review(lobby);
        Ok(())
    }

    /// The rest of a lobby that one member has reopened may be on another node.
    fn watch_lone(&mut self, lobby: LobbyId, member: MemberId) {
        // The times differ, or two who have missed each other would go on doing so.
        let due_at = self.now + LONELINESS.mul_f64(1.0 + self.random.below(100) as f64 / 100.0);
        self.rooms.entry(lobby).and_modify(|room| room.lone = Some((member, due_at)));
        self.timers.insert((due_at, Timer::Lone(lobby)));
        self.agenda.raise(Topic::Room(lobby));
    }

    /// With no directory its link is ended. It then tries the next node, and so in the end comes to
    /// the others.
    pub(super) fn check_lone(&mut self, lobby: LobbyId) {
        let Some(room) = self.rooms.get(&lobby) else { return };
        let Some((member, _)) = room.lone.filter(|(_, due_at)| *due_at <= self.now) else { return };
        if room.is_of_several() && self.cluster.is_cut_off && self.cluster.others() > 0 {
            let detail = "its directory is down, and the rest of the lobby may be on another node";
            let links = Vec::from_iter(room.occupants.keys().copied());
            return self.see_out(&links, &Ending::new(Reason::ServerBusy, detail));
        }
        self.watch_lone(lobby, member);
    }

    pub(super) fn room_task(&mut self, lobby: LobbyId) -> Task {
        let Some(room) = self.rooms.get_mut(&lobby) else { return Task::Release(lobby) };
        room.published = room.claim(lobby);
        Task::Claim { lobby, claim: room.published.clone(), is_new: room.is_new }
    }

    /// `holder` is the other node that has the lobby, if one does.
    pub(super) fn handle_claim(&mut self, lobby: LobbyId, holder: Option<SocketAddr>) {
        let Some(room) = self.rooms.get_mut(&lobby) else { return };
        let links = Vec::from_iter(room.occupants.keys().copied());
        let founder = room.leader().filter(|_| room.is_new).map(|(link, it)| (link, it.clone()));
        room.is_new = false;
        match (founder, holder) {
            (Some((link, advert)), Some(_)) => {
                self.leave_room(link, false);
                self.open(link, advert);
            }
            (Some((link, advert)), None) => {
                let (member, game) = (self.clients[&link].id, advert.data.get(keys::GAME));
                let game = game.map_or("", String::as_str);
                info!(lobby = %RoomCode::of(lobby), %member, ?game, "lobby opened");
                self.tell(link, News::Created(lobby));
                self.give_ticket(link, lobby);
                self.review(lobby);
            }
            (None, Some(node)) => self.send_on(&links, node),
            (None, None) => {}
        }
    }
}
