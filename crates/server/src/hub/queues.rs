//! Our clients' part in the queues: who waits, and who has been told where to go. The clerk's
//! `matching` decides that.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use instep::platform::server::protocol::News;
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Ending, LobbyId, MemberId, Reason, keys};

use super::agenda::Topic;
use super::client::Place;
use super::{Hub, Timer, bad};
use crate::clerk::{Move, Round, Share, Task, Waiter};

/// How long one who was told where to go has to get there.
const PATIENCE: Duration = Duration::from_secs(10);
/// While our clients depend on other nodes' shares, those are read this often.
const POLL: Duration = Duration::from_millis(200);
const MAX_NAME_BYTES: usize = 64;
const MAX_ROOM_SIZE: u32 = 64;

#[derive(Default)]
pub struct Queues {
    lines: BTreeMap<String, Line>,
    /// Each identity's one entry, in any line: its place there, and its client.
    entries: BTreeMap<MemberId, (u64, LinkId)>,
}

#[derive(Default, PartialEq)]
struct Line {
    waiting: BTreeMap<u64, Waiter>,
    /// How many have been asked to open a lobby, and have yet to.
    founders: u32,
    rooms: BTreeSet<LobbyId>,
    /// Those whom it has sent to a lobby, each with until when its place is kept.
    sent: BTreeMap<MemberId, (LobbyId, Time)>,
    /// When it is next looked at, even if nothing changes here.
    due_at: Option<Time>,
}

impl Queues {
    pub fn waiting(&self) -> usize {
        self.entries.len()
    }

    /// Drops the lines that have nothing in them, and names the rest.
    pub fn in_use(&mut self) -> impl Iterator<Item = String> {
        self.lines.retain(|_, line| *line != Line::default());
        self.lines.keys().cloned()
    }
}

impl Hub {
    /// A line, to be changed.
    fn line(&mut self, name: &str) -> &mut Line {
        self.agenda.raise(Topic::Queue(name.into()));
        self.queues.lines.entry(name.into()).or_default()
    }

    /// Moves a lobby from the queue that `listed` it to the one that it has `wanted`, and gives that.
    pub(super) fn offer(
        &mut self,
        lobby: LobbyId,
        listed: Option<String>,
        wanted: Option<String>,
    ) -> Option<String> {
        listed.inspect(|name| _ = self.line(name).rooms.remove(&lobby));
        let wanted = wanted.filter(|name| name.len() <= MAX_NAME_BYTES);
        wanted.inspect(|name| _ = self.line(name).rooms.insert(lobby))
    }

    pub(super) fn enqueue(&mut self, link: LinkId, name: String) -> Result<(), Ending> {
        let member = self.check_outside(link)?;
        let size = keys::queue_size(&name).filter(|size| (1..=MAX_ROOM_SIZE).contains(size));
        if size.is_none() || name.len() > MAX_NAME_BYTES {
            return Err(bad("that is no queue's name, with a room size from 1 to 64"));
        }
        self.leave_queue(link);
        // Now, since it may be asked to open a lobby, and others then count on its doing so here.
        if self.pass_up(link) {
            return Ok(());
        }
        if let Some(&(_, older)) = self.queues.entries.get(&member) {
            self.make_move(older, &name, Move::GiveWay);
        }
        let serial = self.next_serial();
        self.line(&name).waiting.insert(serial, Waiter { number: None, member });
        self.queues.entries.insert(member, (serial, link));
        self.set_place(link, Place::Queued(name));
        Ok(())
    }

    /// Undoes all that a queue has done for a client that is in no lobby.
    pub(super) fn leave_queue(&mut self, link: LinkId) {
        let Some(id) = self.clients.get(&link).map(|client| client.id) else { return };
        match self.set_place(link, Place::Nowhere) {
            Place::Queued(name) => {
                let entry = self.queues.entries.remove(&id);
                entry.map(|(serial, _)| self.line(&name).waiting.remove(&serial));
            }
            Place::Founding(name, _) => self.line(&name).founders -= 1,
            Place::Sent(name, ..) => self.free_place(&name, id),
            Place::Finding(_) => {}
            other => _ = self.set_place(link, other),
        }
    }

    pub(super) fn free_place(&mut self, queue: &str, member: MemberId) {
        self.line(queue).sent.remove(&member);
    }

    pub(super) fn queue_task(&mut self, name: String) -> Task {
        let line = self.queues.lines.entry(name.clone()).or_default();
        line.sent.retain(|_, (_, until)| self.now < *until);
        let mut share = Share {
            waiting: line.waiting.values().copied().collect(),
            founders: line.founders,
            offers: BTreeMap::new(),
            sent: line.sent.iter().map(|(&member, &(lobby, _))| (member, lobby)).collect(),
        };
        for lobby in &line.rooms {
            match &self.rooms[lobby] {
                room if room.is_new => share.founders += 1,
                room => share.offers.extend(room.offer().map(|offer| (*lobby, offer))),
            }
        }
        Task::Match(name, share)
    }

    /// Whoever has left the queue since the round's task has raised its topic again.
    pub(super) fn handle_round(&mut self, name: String, round: Option<Round>) {
        let Some(Round { moves, share }) = round else {
            return self.agenda.raise(Topic::Queue(name));
        };
        for (member, step) in moves {
            if let Some(&(serial, link)) = self.queues.entries.get(&member)
                && self.queues.lines.get(&name).is_some_and(|it| it.waiting.contains_key(&serial))
            {
                self.make_move(link, &name, step);
            }
        }
        let Some(line) = self.queues.lines.get_mut(&name) else { return };
        line.sent.retain(|member, _| share.sent.contains_key(member));
        for numbered in share.waiting {
            if let Some((serial, _)) = self.queues.entries.get(&numbered.member) {
                line.waiting.entry(*serial).and_modify(|waiter| *waiter = numbered);
            }
        }

        let is_expecting = !(line.waiting.is_empty() && line.sent.is_empty());
        let poll = (is_expecting && self.cluster.has_company()).then_some(self.now + POLL);
        let due_at = line.sent.values().map(|(_, until)| *until).chain(poll).min();
        if let Some(old) = std::mem::replace(&mut line.due_at, due_at) {
            self.timers.remove(&(old, Timer::Queue(name.clone())));
        }
        if *line == Line::default() {
            self.queues.lines.remove(&name);
        }
        self.timers.extend(due_at.map(|due_at| (due_at, Timer::Queue(name))));
    }

    fn make_move(&mut self, link: LinkId, queue: &str, step: Move) {
        self.leave_queue(link);
        let (member, deadline) = (self.clients[&link].id, self.now + PATIENCE);
        let (place, lobby) = match step {
            Move::GiveWay => {
                let ending = Ending::new(Reason::Replaced, "the same identity has queued again");
                return self.refuse(link, ending);
            }
            Move::Open => {
                self.line(queue).founders += 1;
                self.timers.insert((deadline, Timer::Founder(link)));
                (Place::Founding(queue.into(), deadline), None)
            }
            Move::Join(lobby, node) => {
                self.line(queue).sent.insert(member, (lobby, deadline));
                (Place::Sent(queue.into(), lobby, node), Some(lobby))
            }
        };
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
}
