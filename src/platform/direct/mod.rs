//! The direct platform: QUIC straight to the host, on a LAN or by IP address, with no server.
//!
//! `docs/direct.md` describes it, and gives its formats.

mod call;
mod contact;
mod door;
mod join;
mod lan;
mod mesh;
mod platform;
mod route;
pub mod seeded;
mod sockets;
mod udp;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

pub use self::contact::Whereabouts;
pub use self::lan::{Answer, Datagram};
use self::platform::Direct;
pub use self::route::{parse_target, seal};
pub use self::sockets::Sockets;
pub use self::udp::UdpSockets;
use super::Platform;
use crate::error::{Result, ensure, error};
use crate::quic;
pub use crate::quic::Identity;
use crate::random::Random;

/// How to set up the direct platform.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DirectConfig {
    /// Who we are, or `None` for a new identity.
    pub identity: Option<Identity>,
    /// Where to listen. On a loopback address, nothing leaves this machine.
    pub listen_address: SocketAddr,
    /// The address to put in invites and contacts, such as a forwarded public one; port 0 stands for the port
    /// that we listen on. By default it is the listen address, or this machine's on its LAN.
    pub invite_address: Option<SocketAddr>,
    /// The first of the 16 ports on which hosts hear LAN searches. 0 turns off LAN search and room
    /// codes.
    pub search_port: u16,
}

impl Default for DirectConfig {
    fn default() -> Self {
        Self {
            identity: None,
            listen_address: (Ipv4Addr::UNSPECIFIED, 0).into(),
            invite_address: None,
            // Under every system's range of ephemeral ports.
            search_port: 28_640,
        }
    }
}

/// Opens the platform on real sockets, which wake `registry`'s poll. Time counts from `epoch`.
pub fn open(
    config: DirectConfig,
    link_timeout: Duration,
    registry: &mio::Registry,
    epoch: Instant,
) -> Result<impl Platform + use<>> {
    let DirectConfig { identity, listen_address: listen, invite_address: advertise, search_port } =
        config;
    if let Some(address) = advertise {
        ensure!(
            route::names_a_machine(address.ip()),
            BadArgument,
            "nobody can join at {address}: advertise this machine's address, or its router's"
        );
    }
    let identity = identity.map_or_else(Identity::generate, Ok)?;
    #[expect(clippy::disallowed_methods, reason = "a room code must be unpredictable")]
    let seed = getrandom::u64()
        .map_err(|cause| error!(PlatformFailed, "there is no randomness for codes: {cause}"))?;
    let sockets = UdpSockets::bind(listen, advertise, registry).map_err(|cause| {
        error!(PlatformFailed, "cannot listen on {listen}: {cause}; try another port, or port 0")
    })?;
    let endpoint =
        quic::Endpoint::new(quic::Config { link_timeout, ..quic::Config::new(identity, epoch) });
    Ok(Direct::new(sockets, endpoint, search_port, Random::from_seed(seed)))
}
