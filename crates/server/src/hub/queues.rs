//! Matchmaking. A queue sends those who wait to the lobbies that have asked for them, the fullest
//! first. When enough are left to fill another, it has the first of them open one.
//!
//! So nobody is ever committed to a room: one who cancels or fails to arrive only leaves a vacancy.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use instep::platform::server::protocol::News;
use instep::quic::LinkId;
use instep::{Ending, LobbyId, MemberId, Reason, keys};

use super::client::Place;
use super::{Hub, Timer, bad};

/// How long one who was told where to go has to get there.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_NAME_BYTES: usize = 64;
const MAX_ROOM_SIZE: u32 = 64;

#[derive(Default)]
pub struct Queues {
    lines: BTreeMap<String, Line>,
    /// Each identity's one entry, in any line: its place there, and its client.
    entries: BTreeMap<MemberId, (u64, LinkId)>,
    changed: BTreeSet<String>,
}

#[derive(Default)]
struct Line {
    waiting: BTreeMap<u64, LinkId>,
    /// How many have been asked to open a lobby, and have yet to.
    founders: usize,
    rooms: BTreeSet<LobbyId>,
}

impl Queues {
    pub fn waiting(&self) -> usize {
        self.entries.len()
    }

    fn line(&mut self, name: &str) -> &mut Line {
        self.changed.insert(name.into());
        self.lines.entry(name.into()).or_default()
    }

    /// Moves a lobby from the queue that `listed` it to the one that it has `wanted`.
    pub fn list(&mut self, lobby: LobbyId, listed: &mut Option<String>, wanted: Option<String>) {
        listed.iter().for_each(|name| _ = self.line(name).rooms.remove(&lobby));
        *listed = wanted.filter(|name| name.len() <= MAX_NAME_BYTES);
        listed.iter().for_each(|name| _ = self.line(name).rooms.insert(lobby));
    }
}

impl Hub {
    pub(super) fn enqueue(&mut self, link: LinkId, name: String) -> Result<(), Ending> {
        let id = self.check_outside(link)?;
        let size = keys::queue_size(&name).filter(|size| (1..=MAX_ROOM_SIZE).contains(size));
        if size.is_none() || name.len() > MAX_NAME_BYTES {
            return Err(bad("that is no queue's name, with a room size from 1 to 64"));
        }
        self.leave_queue(link);
        if let Some(&(_, older)) = self.queues.entries.get(&id) {
            self.leave_queue(older);
            self.refuse(older, Ending::new(Reason::Replaced, "the same identity has queued again"));
        }
        let serial = self.next_serial();
        self.queues.line(&name).waiting.insert(serial, link);
        self.queues.entries.insert(id, (serial, link));
        self.set_place(link, Place::Queued(name));
        Ok(())
    }

    /// Undoes all that a queue has done for a client that is in no lobby.
    pub(super) fn leave_queue(&mut self, link: LinkId) {
        let Some(id) = self.clients.get(&link).map(|client| client.id) else { return };
        match self.set_place(link, Place::Nowhere) {
            Place::Queued(name) => {
                let entry = self.queues.entries.remove(&id);
                entry.map(|(serial, _)| self.queues.line(&name).waiting.remove(&serial));
            }
            Place::Founding(name, _) => self.queues.line(&name).founders -= 1,
            Place::Sent(lobby) => {
                self.rooms.entry(lobby).and_modify(|room| _ = room.reserved.remove(&id));
                self.review(lobby);
            }
            other => _ = self.set_place(link, other),
        }
    }

    pub(super) fn match_queues(&mut self) {
        while let Some(name) = self.queues.changed.first().cloned() {
            while self.fill_room(&name).or_else(|| self.found_room(&name)).is_some() {}
            self.queues.changed.remove(&name);
            let line = &self.queues.lines[&name];
            if line.waiting.is_empty() && line.founders == 0 && line.rooms.is_empty() {
                self.queues.lines.remove(&name);
            }
        }
    }

    fn fill_room(&mut self, name: &str) -> Option<()> {
        let line = &self.queues.lines[name];
        let link = *line.waiting.values().next()?;
        let vacancies =
            |&lobby| Some((self.rooms[&lobby].vacancies()?.1, lobby)).filter(|it| it.0 > 0);
        let (_, lobby) = line.rooms.iter().filter_map(vacancies).min()?;
        self.place(link, Place::Sent(lobby), Some(lobby));
        let until = self.now + PATIENCE;
        self.rooms.get_mut(&lobby)?.reserved.insert(self.clients[&link].id, until);
        self.timers.insert((until, Timer::Reservation(lobby)));
        Some(())
    }

    fn found_room(&mut self, name: &str) -> Option<()> {
        let (line, size) = (&self.queues.lines[name], keys::queue_size(name)?.max(1) as usize);
        let link = *line.waiting.values().next()?;
        (line.waiting.len() >= size + line.founders * (size - 1)).then_some(())?;
        let deadline = self.now + PATIENCE;
        self.place(link, Place::Founding(name.into(), deadline), None);
        self.queues.line(name).founders += 1;
        self.timers.insert((deadline, Timer::Founder(link)));
        Some(())
    }

    fn place(&mut self, link: LinkId, place: Place, lobby: Option<LobbyId>) {
        self.leave_queue(link);
        self.set_place(link, place);
        self.metrics.placements += 1;
        self.tell(link, News::Placed(lobby));
    }

    pub(super) fn check_founder(&mut self, link: LinkId) {
        let place = self.clients.get(&link).map(|client| &client.place);
        if matches!(place, Some(Place::Founding(_, deadline)) if *deadline <= self.now) {
            self.leave_queue(link);
        }
    }

    pub(super) fn check_reservations(&mut self, lobby: LobbyId) {
        self.rooms
            .entry(lobby)
            .and_modify(|room| room.reserved.retain(|_, until| *until > self.now));
        self.review(lobby);
    }
}
