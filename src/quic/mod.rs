//! Authenticated, encrypted links with three lanes, over QUIC.
//!
//! There is no socket, clock or thread here, and no lobby: an [`Endpoint`] takes datagrams and the
//! time, and both dials and accepts. `docs/direct.md` gives the formats.

mod authorities;
mod config;
mod congestion;
mod crypto;
mod endpoint;
mod frames;
mod identity;
mod lanes;
mod link;
mod tls;

use std::net::SocketAddr;

use bytes::Bytes;

pub use self::authorities::Authorities;
pub use self::config::Config;
pub use self::endpoint::Endpoint;
pub use self::frames::Reader as FrameReader;
pub use self::identity::{Fingerprint, Identity};
pub use self::link::HANDSHAKE_TIMEOUT;
use crate::link::{Ending, Lane};

/// One link of one endpoint. Ids rise in the order that links begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(u64);

/// What happened on a link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The other side has proved that it holds this key, from this address. An accepted link is
    /// not heard of before.
    Opened(Fingerprint, SocketAddr),
    /// A whole message, within its lane's size.
    Message(Lane, Bytes),
    /// The other side closed the link, or it failed, or dialling did. This is its last event.
    Closed(Ending),
}
