//! Our connections, from the knock or the dial to the closed handle.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;

use super::api::{Connection, Listener, Settings, State, Steam};
use super::link::{self, Link, Over};
use crate::codes::{LinkState, Reason};
use crate::ids::MemberId;
use crate::link::{Ending, Full, Lane, Notice};
use crate::time::Time;

/// Steam cannot wake us, so it is asked this often while there is a connection.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// Steam may tell us of a joiner's connection before it tells us that the joiner is in the lobby.
const KNOCK_TIMEOUT: Duration = Duration::from_secs(5);
/// A little past Steam's own limit.
const OPEN_TIMEOUT: Duration = Duration::from_secs(12);
const LINGER: Duration = Duration::from_secs(5);
const MAX_KNOCKS: usize = 128;

pub struct Sockets {
    pub settings: Settings,
    listener: Option<Listener>,
    is_listening: bool,
    /// Incoming connections whose users have yet to be seen in our lobby.
    knocks: Vec<Opening>,
    accepted: Vec<Opening>,
    /// With the state that the peer was last told of.
    dialled: Option<(Opening, State)>,
    links: BTreeMap<MemberId, Link>,
    closing: Vec<Closing>,
}

struct Opening {
    connection: Connection,
    user: MemberId,
    deadline: Time,
}

struct Closing {
    link: Link,
    ending: Ending,
    deadline: Time,
}

impl Sockets {
    pub fn new(settings: Settings) -> Self {
        let (knocks, accepted, links, closing) = Default::default();
        Self {
            settings,
            listener: None,
            is_listening: false,
            knocks,
            accepted,
            dialled: None,
            links,
            closing,
        }
    }

    pub fn listen(&mut self, steam: &Steam) -> Result<(), Ending> {
        self.listener = self.listener.or_else(|| steam.listen(&self.settings));
        self.is_listening = self.listener.is_some();
        self.is_listening.then_some(()).ok_or_else(|| {
            let port = self.settings.virtual_port;
            Ending::new(
                Reason::PlatformFailed,
                format_args!("Steam's virtual port {port} is in use; set another"),
            )
        })
    }

    pub fn dial(&mut self, steam: &Steam, now: Time, user: MemberId) -> Result<(), Ending> {
        let connection = steam.connect(user, &self.settings);
        let connection = connection
            .ok_or(Ending::new(Reason::Unreachable, "Steam would not connect to the host"))?;
        self.dialled =
            Some((Opening { connection, user, deadline: now + OPEN_TIMEOUT }, State::Connecting));
        Ok(())
    }

    /// A connection to another listener is the game's, and is left alone.
    pub fn handle_incoming(
        &mut self,
        steam: &Steam,
        now: Time,
        (listener, connection): (Listener, Connection),
        user: Option<MemberId>,
    ) {
        let openings = self.knocks.iter().chain(&self.accepted).map(|opening| opening.connection);
        let links = self.links.values().chain(self.closing.iter().map(|closing| &closing.link));
        // A callback may come twice.
        let is_known = openings.chain(links.map(Link::connection)).any(|known| known == connection);
        if Some(listener) != self.listener || is_known {
            return;
        }
        let Some(user) = user.filter(|_| self.is_listening) else {
            return link::close(
                steam,
                connection,
                &Ending::new(Reason::NoSuchLobby, "nobody hosts a lobby here"),
            );
        };
        // One place for each user, and the oldest makes way, so that strangers cannot fill the
        // room.
        let older = self.knocks.iter().position(|knock| knock.user == user);
        if let Some(index) = older.or((self.knocks.len() >= MAX_KNOCKS).then_some(0)) {
            link::close(steam, self.knocks.remove(index).connection, &not_in_lobby());
        }
        self.knocks.push(Opening { connection, user, deadline: now + KNOCK_TIMEOUT });
    }

    pub fn has_knocks(&self) -> bool {
        !self.knocks.is_empty()
    }

    /// Accepts the knocks of those who `may_connect`.
    pub fn answer_knocks(
        &mut self,
        steam: &Steam,
        now: Time,
        may_connect: impl Fn(MemberId) -> bool,
    ) {
        for knock in self.knocks.extract_if(.., |knock| may_connect(knock.user)) {
            // One for each user, of whom a Steam lobby holds few.
            for older in self.accepted.extract_if(.., |older| older.user == knock.user) {
                link::close(steam, older.connection, &no_route());
            }
            steam.accept(knock.connection);
            self.accepted.push(Opening { deadline: now + OPEN_TIMEOUT, ..knock });
        }
    }

    pub fn is_linked(&self, user: MemberId) -> bool {
        self.links.contains_key(&user)
    }

    pub fn send(
        &mut self,
        steam: &Steam,
        to: MemberId,
        lane: Lane,
        message: &Bytes,
    ) -> Result<(), Full> {
        self.links.get_mut(&to).map_or(Ok(()), |link| link.send(steam, lane, message))
    }

    pub fn close(&mut self, now: Time, user: MemberId, ending: Ending) {
        if let Some(mut link) = self.links.remove(&user) {
            link.say_goodbye(&ending);
            self.closing.push(Closing { link, ending, deadline: now + LINGER });
        }
    }

    /// Stops listening and dialling, and closes every link.
    pub fn close_all(&mut self, now: Time, ending: &Ending) {
        self.is_listening = false;
        let dialled = self.dialled.take().map(|(opening, _)| opening);
        for opening in self.knocks.drain(..).chain(self.accepted.drain(..)).chain(dialled) {
            let link = Link::new(opening.connection, self.settings.bytes_per_second);
            self.closing.push(Closing { link, ending: ending.clone(), deadline: now });
        }
        while let Some(&user) = self.links.keys().next() {
            self.close(now, user, ending.clone());
        }
    }

    /// Fails if the link that we dialled did.
    pub fn receive(
        &mut self,
        steam: &Steam,
        now: Time,
        notices: &mut VecDeque<Notice>,
    ) -> Result<(), Ending> {
        for knock in self.knocks.extract_if(.., |knock| now >= knock.deadline) {
            link::close(steam, knock.connection, &not_in_lobby());
        }
        self.poll_accepted(steam, now, notices);
        let dialled = self.poll_dialled(steam, now, notices);

        let mut over = Vec::new();
        for (&user, link) in &mut self.links {
            let deliver = |lane, message| notices.push_back(Notice::Message(user, lane, message));
            over.extend(link.receive(steam, deliver).err().map(|why| (user, why)));
        }
        for (user, why) in over {
            let (Over::Gone(ending) | Over::Refused(ending)) = &why;
            notices.push_back(Notice::Closed(user, ending.clone()));
            match why {
                Over::Refused(ending) => self.close(now, user, ending),
                Over::Gone(ending) => {
                    self.links.remove(&user).into_iter().for_each(|link| link.close(steam, &ending))
                }
            }
        }

        let is_done = |closing: &mut Closing| now >= closing.deadline || closing.link.linger(steam);
        for Closing { link, ending, .. } in self.closing.extract_if(.., is_done) {
            link.close(steam, &ending);
        }
        // Closing it any sooner would cut short the goodbyes.
        if let Some(listener) =
            self.listener.take_if(|_| !self.is_listening && self.closing.is_empty())
        {
            steam.close_listener(listener);
        }
        dialled
    }

    fn poll_accepted(&mut self, steam: &Steam, now: Time, notices: &mut VecDeque<Notice>) {
        for opening in std::mem::take(&mut self.accepted) {
            let Opening { connection, user, deadline } = opening;
            match steam.status(connection).state {
                State::Connected => {
                    if self.is_linked(user) {
                        let ending =
                            Ending::new(Reason::Replaced, "the same identity connected again");
                        self.close(now, user, ending.clone());
                        notices.push_back(Notice::Closed(user, Ending::reconnected()));
                    }
                    self.links.insert(user, Link::new(connection, self.settings.bytes_per_second));
                    notices.push_back(Notice::Connected(user, Default::default()));
                }
                State::Connecting | State::FindingRoute if now < deadline => {
                    self.accepted.push(opening)
                }
                _ => link::close(steam, connection, &no_route()),
            }
        }
    }

    fn poll_dialled(
        &mut self,
        steam: &Steam,
        now: Time,
        notices: &mut VecDeque<Notice>,
    ) -> Result<(), Ending> {
        let Some((opening, before)) = self.dialled.take() else { return Ok(()) };
        let Opening { connection, user, deadline } = opening;
        let ending = match steam.status(connection).state {
            State::Connected => {
                self.links.insert(user, Link::new(connection, self.settings.bytes_per_second));
                notices.push_back(Notice::Joined(user, Default::default()));
                return Ok(());
            }
            State::Ended => link::ending(steam, connection, Reason::Unreachable),
            _ if now >= deadline => no_route(),
            state => {
                notices
                    .extend((state != before).then_some(Notice::Joining(LinkState::FindingRoute)));
                self.dialled = Some((opening, state));
                return Ok(());
            }
        };
        link::close(steam, connection, &ending);
        Err(ending)
    }

    pub fn transmit(&mut self, steam: &Steam) {
        let closing = self.closing.iter_mut().map(|closing| &mut closing.link);
        self.links.values_mut().chain(closing).for_each(|link| link.transmit(steam));
    }

    pub fn poll_timeout(&self, now: Time) -> Option<Time> {
        if self.links.values().any(|link| link.has_unread) {
            return Some(now);
        }
        let count = self.knocks.len() + self.accepted.len() + self.links.len();
        (count > 0 || self.dialled.is_some() || self.is_lingering()).then(|| now + POLL_INTERVAL)
    }

    pub fn is_lingering(&self) -> bool {
        !self.closing.is_empty() || self.listener.is_some() && !self.is_listening
    }

    /// Frees every handle at once.
    pub fn release(&mut self, steam: &Steam, now: Time, ending: &Ending) {
        self.close_all(now, ending);
        for Closing { mut link, ending, .. } in self.closing.drain(..) {
            link.transmit(steam);
            link.close(steam, &ending);
        }
        self.listener.take().into_iter().for_each(|listener| steam.close_listener(listener));
    }
}

fn not_in_lobby() -> Ending {
    Ending::new(Reason::Unreachable, "the host does not see this player in its Steam lobby")
}

fn no_route() -> Ending {
    Ending::new(Reason::Unreachable, "Steam found no way between the joiner and the host")
}
