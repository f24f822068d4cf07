//! The door of an endpoint: which of the links that it accepts become links to its lobby.
//!
//! A dialler's first message is a knock, which names the lobby that it wants. The host's first is
//! the welcome. Neither reaches a peer.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;

use crate::codec;
use crate::codes::Reason;
use crate::ids::{LobbyId, MemberId};
use crate::link::{Ending, Lane};
use crate::quic::{Endpoint, LinkId};
use crate::time::Time;

/// A link that has not knocked by then is taking up a member's room.
const KNOCK_TIMEOUT: Duration = Duration::from_secs(10);

pub const WELCOME: Bytes = Bytes::from_static(&[1]);

/// Asks for `lobby`, or for whichever is hosted.
pub fn knock(lobby: Option<LobbyId>) -> Bytes {
    codec::encode(&lobby)
}

/// Decides on a stranger's first message, at an endpoint that hosts `hosted`.
pub fn check_knock(hosted: Option<LobbyId>, lane: Lane, message: &[u8]) -> Result<(), Ending> {
    let (Lane::Control, Ok(wanted)) = (lane, codec::decode::<Option<LobbyId>>(message)) else {
        return Err(Ending::new(Reason::BadMessage, "the first message does not name a lobby"));
    };
    match hosted {
        None => Err(Ending::new(Reason::NoSuchLobby, "nobody hosts a lobby at this address")),
        Some(_) if wanted.is_some() && wanted != hosted => Err(Ending::new(
            Reason::NoSuchLobby,
            "the host has another lobby now: ask for its invite",
        )),
        Some(_) => Ok(()),
    }
}

/// The accepted links that have yet to be welcomed.
#[derive(Default)]
pub struct Strangers(BTreeMap<LinkId, (MemberId, Time)>);

impl Strangers {
    pub fn insert(&mut self, now: Time, link: LinkId, member: MemberId) {
        self.0.insert(link, (member, now + KNOCK_TIMEOUT));
    }

    pub fn remove(&mut self, link: LinkId) -> Option<MemberId> {
        Some(self.0.remove(&link)?.0)
    }

    /// Closes the links that have been silent for too long.
    pub fn expire(&mut self, now: Time, endpoint: &mut Endpoint) {
        for (link, _) in self.0.extract_if(.., |_, (_, deadline)| now >= *deadline) {
            endpoint.close(now, link, Ending::new(Reason::TimedOut, "no lobby was asked for"));
        }
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        self.0.values().map(|&(_, deadline)| deadline).min()
    }
}

/// Why a peer cannot link to itself, or to a second copy of the game with the same key.
pub fn same_identity() -> Ending {
    Ending::new(Reason::WrongIdentity, "the host has our own identity: give each player its own")
}
