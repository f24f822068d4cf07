//! Our listener and our links, from the open connection to the closed handle.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;

use super::api::{Connection, Listener, Settings, Steam};
use super::link::{self, Link, Over};
use super::openings::{Openings, Progress};
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Ending, Full, Lane, Notice};
use crate::time::Time;

/// Steam cannot wake us, so it is asked this often while there is a connection.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
const LINGER: Duration = Duration::from_secs(5);

pub struct Sockets {
    pub settings: Settings,
    listener: Option<Listener>,
    is_listening: bool,
    pub openings: Openings,
    links: BTreeMap<MemberId, Link>,
    closing: Vec<Closing>,
}

struct Closing {
    link: Link,
    ending: Ending,
    deadline: Time,
}

impl Sockets {
    pub fn new(settings: Settings) -> Self {
        let (openings, links, closing) = Default::default();
        Self { settings, listener: None, is_listening: false, openings, links, closing }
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

    /// A connection to another listener is the game's, and is left alone.
    pub fn handle_incoming(
        &mut self,
        steam: &Steam,
        now: Time,
        (listener, connection): (Listener, Connection),
        user: Option<MemberId>,
    ) {
        let mut links = self.links.values().chain(self.closing.iter().map(|it| &it.link));
        // A callback may come twice.
        let is_known =
            self.openings.holds(connection) || links.any(|link| link.connection() == connection);
        if Some(listener) != self.listener || is_known {
            return;
        }
        match user.filter(|_| self.is_listening) {
            Some(user) => self.openings.handle_knock(now, user, connection),
            None => {
                let ending = Ending::new(Reason::Unreachable, "this player is in no lobby");
                link::close(steam, connection, &ending);
            }
        }
    }

    pub fn is_linked(&self, user: MemberId) -> bool {
        self.links.contains_key(&user)
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// Makes a link of an open connection, and says whether it took an older one's place.
    pub fn add(
        &mut self,
        now: Time,
        user: MemberId,
        connection: Connection,
        came_in: bool,
    ) -> bool {
        let older_came_in = self.links.get(&user).map(|older| older.came_in);
        self.close(now, user, Ending::superseded(came_in && older_came_in == Some(true)));
        self.links.insert(user, Link::new(connection, came_in, self.settings.bytes_per_second));
        older_came_in.is_some()
    }

    /// Starts the dials that are wanted, and says what has become of those that were opening.
    pub fn poll_openings(&mut self, steam: &Steam, now: Time) -> Vec<(MemberId, Progress)> {
        let mut progress = self.openings.poll(steam, now);
        let refused = self.openings.connect(steam, now, &self.settings).into_iter();
        let ending = || Ending::new(Reason::Unreachable, "Steam would not connect to the player");
        progress.extend(refused.map(|user| (user, Progress::Failed(ending()))));
        progress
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
        self.openings.cancel_all(ending);
        while let Some(&user) = self.links.keys().next() {
            self.close(now, user, ending.clone());
        }
    }

    pub fn receive(&mut self, steam: &Steam, now: Time, notices: &mut VecDeque<Notice>) {
        self.openings.free_dropped(steam);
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
    }

    pub fn transmit(&mut self, steam: &Steam) {
        let closing = self.closing.iter_mut().map(|closing| &mut closing.link);
        self.links.values_mut().chain(closing).for_each(|link| link.transmit(steam));
    }

    pub fn poll_timeout(&self, now: Time) -> Option<Time> {
        if self.links.values().any(|link| link.has_unread) {
            return Some(now);
        }
        let is_busy = self.has_links() || !self.openings.is_empty() || self.is_lingering();
        is_busy.then(|| now + POLL_INTERVAL)
    }

    pub fn is_lingering(&self) -> bool {
        !self.closing.is_empty()
            || self.openings.has_dropped()
            || self.listener.is_some() && !self.is_listening
    }

    /// Frees every handle at once.
    pub fn release(&mut self, steam: &Steam, now: Time, ending: &Ending) {
        self.close_all(now, ending);
        self.openings.free_dropped(steam);
        for Closing { mut link, ending, .. } in self.closing.drain(..) {
            link.transmit(steam);
            link.close(steam, &ending);
        }
        self.listener.take().into_iter().for_each(|listener| steam.close_listener(listener));
    }
}
