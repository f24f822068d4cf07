//! One peer's place on a memory network.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;

use super::socket::{Origin, Socket};
use super::world::{Serial, World};
use crate::codes::{LinkState, Reason};
use crate::error::Result;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Advert, Command, Ending, Full, Lane, Links, Notice, Query, RoomCode, Target};
use crate::platform::Platform;
use crate::time::Time;

/// How many notices one link yields in one pump.
const NOTICES_PER_PUMP: usize = 1024;

/// A platform on a [`MemoryNetwork`](super::MemoryNetwork).
///
/// Dropping it is a crash: the others get no goodbye, only silence.
#[derive(Debug)]
pub struct Memory {
    id: MemberId,
    serial: Serial,
    world: Arc<Mutex<World>>,
    /// The last pump.
    now: Time,
    sockets: Vec<Socket>,
    /// An attempt to join that has failed, and when we learn of it.
    refusal: Option<(Time, Ending)>,
    /// The search that is running, and when it is answered.
    search: Option<(Time, Query)>,
    notices: VecDeque<Notice>,
}

impl Memory {
    pub(super) fn new(id: MemberId, world: Arc<Mutex<World>>) -> Self {
        let serial = world.lock().add_place(id);
        Self {
            id,
            serial,
            world,
            now: Time::ZERO,
            sockets: Vec::new(),
            refusal: None,
            search: None,
            notices: VecDeque::new(),
        }
    }

    fn lobby(&self) -> Option<LobbyId> {
        self.world.lock().place(self.serial).lobby
    }

    fn create(&mut self, advert: Advert) -> Option<Notice> {
        if let Some(lobby) = self.lobby() {
            let detail = format_args!("this peer is already in lobby {lobby}; leave it first");
            return Some(Notice::Failed(Ending::new(Reason::PlatformFailed, detail)));
        }
        let mut world = self.world.lock();
        world.create(self.serial);
        world.host(self.serial, advert).map(Notice::Created)
    }

    fn join(&mut self, target: &Target) {
        self.leave(&Ending::new(Reason::Left, "the member began another attempt to join"));
        let mut world = self.world.lock();
        let attempt = match *target {
            Target::Lobby(lobby) => world.join(self.now, self.id, lobby),
            Target::Route(_) => {
                Err(Ending::new(Reason::NoSuchLobby, "a memory network has only room codes"))
            }
        };
        self.notices.push_back(Notice::Joining(LinkState::FindingRoute));
        match attempt {
            Ok(socket) => {
                self.sockets.push(socket);
                self.notices.push_back(Notice::Joining(LinkState::Connecting));
            }
            Err(ending) => self.refusal = Some((self.now + world.round_trip(), ending)),
        }
    }

    fn dial(&mut self, member: MemberId) {
        match self.lobby().filter(|_| member != self.id) {
            None => self.notices.push_back(Notice::Unreached(member)),
            Some(_) if self.sockets.iter().any(|socket| socket.leads_to(member)) => {}
            Some(lobby) => {
                self.sockets.push(self.world.lock().dial(self.now, lobby, (self.id, member)));
            }
        }
    }

    fn close(&mut self, member: MemberId, ending: &Ending) {
        self.close_where(|socket| socket.leads_to(member), ending);
        self.notices.retain(|notice| notice.link() != Some(member));
    }

    /// A hello that is on its way is refused when it arrives.
    fn leave(&mut self, ending: &Ending) {
        self.world.lock().leave(self.serial, ending.reason);
        self.refusal = None;
        self.close_where(|socket| !socket.is_accepting(), ending);
        self.notices.retain(Notice::outlasts_lobby);
    }

    fn close_where(&mut self, is_chosen: impl Fn(&Socket) -> bool, ending: &Ending) {
        for socket in self.sockets.iter_mut().filter(|socket| is_chosen(socket)) {
            socket.close(self.now, ending);
        }
        self.sockets.retain(|socket| !socket.is_done());
    }

    fn has_arrivals(&self) -> bool {
        !self.world.lock().place(self.serial).arrivals.is_empty()
    }

    fn read_socket(&mut self, index: usize) {
        let lobby = self.lobby();
        for _ in 0..NOTICES_PER_PUMP {
            let Some(notice) = self.sockets[index].poll_notice(self.now, lobby) else { return };
            match notice {
                Notice::Connected(member, _) => self.replace_older_link(member, index),
                Notice::Joined(..) => {
                    self.world.lock().place(self.serial).lobby = Some(self.sockets[index].lobby);
                }
                _ => {}
            }
            self.notices.push_back(notice);
        }
    }

    fn replace_older_link(&mut self, member: MemberId, newer: usize) {
        let came_in = self.sockets[newer].origin == Origin::Incoming;
        for (index, socket) in self.sockets.iter_mut().enumerate() {
            if index != newer && socket.leads_to(member) {
                if socket.is_open_to(member) {
                    self.notices.push_back(Notice::Closed(member, Ending::reconnected()));
                }
                let both_came_in = came_in && socket.origin == Origin::Incoming;
                socket.close(self.now, &Ending::superseded(both_came_in));
            }
        }
    }
}

impl Links for Memory {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        match self.sockets.iter_mut().find(|socket| socket.is_open_to(to)) {
            Some(socket) if !message.is_empty() => socket.send(lane, message),
            _ => Ok(()),
        }
    }
}

impl Platform for Memory {
    fn id(&self) -> MemberId {
        self.id
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        Ok(Target::Lobby(RoomCode::parse(text)?.lobby()))
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.now = now;
        match command {
            Command::Create(advert) => {
                let answer = self.create(advert);
                self.notices.extend(answer);
            }
            Command::Advertise(advert) => {
                if let Some((_, shown)) = &mut self.world.lock().place(self.serial).hosting {
                    *shown = advert;
                }
            }
            Command::Host(advert) => {
                self.notices.extend(self.world.lock().host(self.serial, advert).map(Notice::Moved));
            }
            // A lobby on this network never changes its id.
            Command::Follow(..) => self.world.lock().place(self.serial).hosting = None,
            Command::Join(target) => self.join(&target),
            Command::Dial(member, _) => self.dial(member),
            Command::Search(query) => {
                self.search = Some((now + self.world.lock().round_trip(), query));
            }
            Command::Close(member, ending) => self.close(member, &ending),
            Command::Admit(_)
            | Command::Remember(_)
            | Command::Seek(_)
            | Command::Social(_)
            | Command::Service(_) => {}
            Command::Leave(ending) => self.leave(&ending),
        }
    }

    fn receive(&mut self, now: Time) {
        self.now = now;
        self.sockets.append(&mut self.world.lock().place(self.serial).arrivals);
        for index in 0..self.sockets.len() {
            self.sockets[index].advance(now);
            self.read_socket(index);
        }
        self.sockets.retain(|socket| !socket.is_done());

        if let Some((_, ending)) = self.refusal.take_if(|(due, _)| *due <= now) {
            self.notices.push_back(Notice::Failed(ending));
        }
        if let Some((_, query)) = self.search.take_if(|(due, _)| *due <= now) {
            self.notices.push_back(Notice::Found(self.world.lock().search(self.id, &query)));
        }
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// A message is given its arrival time when it is sent, so nothing is left to do here.
    fn transmit(&mut self, _now: Time) {}

    fn poll_timeout(&self) -> Option<Time> {
        if !self.notices.is_empty() || self.has_arrivals() {
            return Some(self.now);
        }
        let answers = [self.refusal.as_ref().map(|it| it.0), self.search.as_ref().map(|it| it.0)];
        let links = self.sockets.iter().map(|socket| socket.poll_timeout(self.now));
        Time::earliest(links.chain(answers)).map(|due| due.max(self.now))
    }

    fn is_lingering(&self) -> bool {
        self.sockets.iter().any(Socket::is_lingering)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.world.lock().remove_place(self.serial);
    }
}
