//! The door of an endpoint: which of the links that it accepts become links to its lobby.
//!
//! A dialler's first message is a knock, which names the lobby that it wants. The other side's
//! first is the welcome. Neither reaches a peer.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::codec;
use crate::codes::Reason;
use crate::ids::LobbyId;
use crate::link::{Ending, Lane};
use crate::quic::{Endpoint, Fingerprint, LinkId};
use crate::time::Time;

/// A link that has not been welcomed by then is taking up a member's room.
const KNOCK_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Knock {
    /// `None` asks for whichever lobby the other side is in.
    pub lobby: Option<LobbyId>,
    pub advertised: SocketAddr,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Welcome {
    pub lobby: LobbyId,
    pub advertised: SocketAddr,
}

/// What a handshake has shown of the other side.
#[derive(Debug, Clone, Copy)]
pub struct FarEnd {
    pub key: Fingerprint,
    pub seen: SocketAddr,
}

/// Reads a stranger's first message, at an endpoint that is in `lobby`.
pub fn read_knock(lobby: LobbyId, lane: Lane, message: &[u8]) -> Result<Knock, Ending> {
    let (Lane::Control, Ok(knock)) = (lane, codec::decode::<Knock>(message)) else {
        return Err(Ending::new(Reason::BadMessage, "the first message does not name a lobby"));
    };
    if knock.lobby.is_some_and(|wanted| wanted != lobby) {
        let detail = "the peer at this address is in another lobby now: ask for its invite";
        return Err(Ending::new(Reason::NoSuchLobby, detail));
    }
    Ok(knock)
}

/// The accepted links that have yet to be welcomed.
#[derive(Default)]
pub struct Strangers(BTreeMap<LinkId, (FarEnd, Time)>);

impl Strangers {
    pub fn insert(&mut self, now: Time, link: LinkId, far_end: FarEnd) {
        self.0.insert(link, (far_end, now + KNOCK_TIMEOUT));
    }

    pub fn get(&self, link: LinkId) -> Option<FarEnd> {
        Some(self.0.get(&link)?.0)
    }

    pub fn remove(&mut self, link: LinkId) {
        self.0.remove(&link);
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

pub fn no_lobby() -> Ending {
    Ending::new(Reason::NoSuchLobby, "nobody hosts a lobby at this address")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_knock_and_the_welcome_are_pinned() {
        let (lobby, advertised) = (LobbyId(9), "10.0.0.2:7000".parse().unwrap());
        let knock = codec::encode(&Knock { lobby: Some(lobby), advertised });
        assert_eq!(knock, b"\x01\x09\x00\x0a\x00\x00\x02\xfb\x58\x1b"[..]);
        assert_eq!(codec::encode(&Welcome { lobby, advertised }), knock[1..]);
    }
}
