//! The way into a lobby: finding its node, and calling those who are inside.

use std::net::SocketAddr;

use instep::platform::server::protocol::Origin;
use instep::quic::LinkId;
use instep::{Ending, LobbyId, MemberId, Reason};

use super::Hub;
use super::agenda::Topic;
use super::client::Place;
use super::lobbies::{crowded, no_lobby};
use super::room::Standing;
use crate::clerk::Task;

impl Hub {
    pub(super) fn join(&mut self, link: LinkId, lobby: LobbyId) -> Result<(), Ending> {
        self.check_outside(link)?;
        // The queue goes on keeping its place, and what the queue said is no guess.
        if let Place::Sent(_, to, node) = self.clients[&link].place
            && to == lobby
        {
            self.set_place(link, Place::Nowhere);
            self.direct(link, lobby, node);
            return Ok(());
        }
        self.leave_queue(link);
        self.set_place(link, Place::Finding(lobby));
        match self.rooms.contains_key(&lobby) || !self.may_guess(link) {
            true => self.handle_found(link, lobby, None),
            false => self.agenda.raise(Topic::Join(link)),
        }
        Ok(())
    }

    fn may_guess(&self, link: LinkId) -> bool {
        let guesses = &self.addresses[&self.clients[&link].ip].guesses;
        guesses.ready_at(self.settings.limits.guesses()) <= self.now
    }

    pub(super) fn join_task(&self, link: LinkId) -> Option<Task> {
        let Place::Finding(lobby) = self.clients.get(&link)?.place else { return None };
        Some(Task::Find(link, lobby))
    }

    /// `node` is the other one that has the lobby, if any does.
    pub(super) fn handle_found(&mut self, link: LinkId, lobby: LobbyId, node: Option<SocketAddr>) {
        let Some(client) = self.clients.get(&link) else { return };
        if !matches!(client.place, Place::Finding(wanted) if wanted == lobby) {
            return;
        }
        let (ip, rate) = (client.ip, self.settings.limits.guesses());
        self.set_place(link, Place::Nowhere);
        // Whether this one was right stays a secret too.
        if !self.may_guess(link) {
            let detail = "too many wrong codes came from this address; wait a minute";
            return self.refuse(link, Ending::new(Reason::ServerBusy, detail));
        }
        if node.is_none() && !self.rooms.contains_key(&lobby) {
            self.addresses.entry(ip).and_modify(|it| it.guesses.charge(self.now, rate, 1));
            if self.cluster.is_in_doubt(self.now) {
                let detail =
                    "the server's directory is down, so it cannot find that code; try again";
                return self.refuse(link, Ending::new(Reason::ServerBusy, detail));
            }
        }
        self.direct(link, lobby, node);
    }

    fn direct(&mut self, link: LinkId, lobby: LobbyId, node: Option<SocketAddr>) {
        match (self.rooms.get(&lobby).is_some_and(|room| !room.is_new), node) {
            (true, _) if self.make_way(lobby) => {
                self.occupy(link, lobby, Standing::Calling);
                self.call_next(link);
            }
            (true, _) => self.refuse(link, crowded()),
            (false, Some(node)) => self.send_on(&[link], node),
            (false, None) => self.refuse(link, no_lobby(lobby)),
        }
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
}
