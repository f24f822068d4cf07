//! The dialler's side of a link, from its first packet to the welcome.

use std::net::SocketAddr;

use bytes::Bytes;

use super::Sockets;
use super::contact::{self, Whereabouts};
use super::door::{self, FarEnd, Knock, Welcome};
use crate::codec::{self, Malformed};
use crate::ids::LobbyId;
use crate::link::{Ending, Lane};
use crate::quic::{Endpoint, Event, Fingerprint, LinkId};
use crate::time::Time;

/// How much bulk may overtake a welcome.
const MAX_EARLY_BYTES: usize = 4 << 20;
const MAX_EARLY_MESSAGES: usize = 1024;

/// Rings at several addresses, and knocks only at the first that answers: a second knock at one
/// peer would look like a second login.
pub struct Call {
    knock: Knock,
    links: Vec<LinkId>,
    /// Whom we have knocked at, on the one link that is left.
    knocked: Option<FarEnd>,
    early: Vec<Bytes>,
}

/// A call that was welcomed.
pub struct Answered {
    pub link: LinkId,
    pub lobby: LobbyId,
    pub whereabouts: Whereabouts,
    /// The bulk messages that came before the welcome.
    pub early: Vec<Bytes>,
}

impl Call {
    pub fn new(sockets: &impl Sockets, lobby: Option<LobbyId>) -> Self {
        let knock = Knock { lobby, advertised: sockets.advertised_address() };
        Self { knock, links: Vec::new(), knocked: None, early: Vec::new() }
    }

    /// Tries one more address, where `pin` must be proved if it is given.
    pub fn ring(
        &mut self,
        now: Time,
        (sockets, endpoint): (&impl Sockets, &mut Endpoint),
        to: SocketAddr,
        pin: Option<Fingerprint>,
    ) -> Result<(), Ending> {
        contact::check_address(sockets, to)?;
        self.links.push(endpoint.dial(now, to, pin)?);
        Ok(())
    }

    pub fn owns(&self, link: LinkId) -> bool {
        self.links.contains(&link)
    }

    pub fn has_knocked(&self) -> bool {
        self.knocked.is_some()
    }

    /// Whether every address that it rang has failed.
    pub fn is_idle(&self) -> bool {
        self.links.is_empty()
    }

    /// An error is the end of that link alone.
    pub fn handle_event(
        &mut self,
        now: Time,
        endpoint: &mut Endpoint,
        link: LinkId,
        event: Event,
    ) -> Result<Option<Answered>, Ending> {
        let outcome = match event {
            Event::Opened(key, _) if key.id() == endpoint.identity().id() => {
                Err(door::same_identity())
            }
            Event::Opened(key, seen) => {
                self.links.retain(|&other| other != link);
                self.hang_up(now, endpoint, &Ending::reconnected());
                (self.links, self.knocked) = (vec![link], Some(FarEnd { key, seen }));
                let knock = codec::encode(&self.knock);
                endpoint.send(link, Lane::Control, &knock).expect("a new lane has room");
                Ok(None)
            }
            Event::Message(lane, message) => self.handle_message(link, lane, message),
            Event::Closed(ending) => Err(ending),
        };
        outcome.inspect_err(|ending| {
            endpoint.close(now, link, ending.clone());
            self.links.retain(|&other| other != link);
            (self.knocked, self.early) = (None, Vec::new());
        })
    }

    fn handle_message(
        &mut self,
        link: LinkId,
        lane: Lane,
        message: Bytes,
    ) -> Result<Option<Answered>, Ending> {
        match (lane, self.knocked) {
            (Lane::Control, Some(FarEnd { key, seen })) => {
                let Welcome { lobby, advertised } = codec::decode(&message)?;
                if self.knock.lobby.is_some_and(|wanted| wanted != lobby) {
                    Err(Malformed(format!("the welcome is to another lobby, {lobby}")))?;
                }
                self.links.clear();
                let whereabouts = Whereabouts::new(key, seen, advertised);
                let early = std::mem::take(&mut self.early);
                Ok(Some(Answered { link, lobby, whereabouts, early }))
            }
            (Lane::Bulk, _) => {
                let bytes = self.early.iter().map(Bytes::len).sum::<usize>() + message.len();
                if bytes > MAX_EARLY_BYTES || self.early.len() >= MAX_EARLY_MESSAGES {
                    Err(Malformed("too much came before the welcome".into()))?;
                }
                self.early.push(message);
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    pub fn hang_up(&mut self, now: Time, endpoint: &mut Endpoint, ending: &Ending) {
        self.links.drain(..).for_each(|link| endpoint.close(now, link, ending.clone()));
    }
}
