//! The server platform: lobbies, queues and every link go through `instep serve`.
//!
//! `docs/server-platform.md` describes it.

mod connection;
mod flow;
mod itinerary;
mod locator;
mod platform;
pub mod protocol;
mod session;
mod stay;

use std::time::{Duration, Instant};

use self::connection::Connection;
use self::locator::Resolver;
pub use self::locator::{Locator, Route};
use self::platform::Served;
use super::Platform;
use crate::error::{Result, ensure, error};
use crate::link::checked_token;
use crate::quic::{self, Authorities, Fingerprint, Identity};
use crate::typed;

/// The UDP port that a server listens on unless it is told another.
pub const DEFAULT_PORT: u16 = 28_660;

/// How to set up the server platform.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ServerConfig {
    /// The server's name or IP address, and its port unless that is 28660.
    pub address: String,
    /// The fingerprint that `instep serve` prints. With none, the server must have a certificate for
    /// the name in `address`.
    pub fingerprint: String,
    /// The authorities that may have signed that certificate, as PEM. By default, the public ones.
    pub roots: Vec<u8>,
    /// From the game's own back end, for a server that wants one.
    pub token: String,
    /// Who we are, or `None` for a new identity.
    pub identity: Option<Identity>,
}

/// How the server proves who it is.
#[derive(Debug, Clone)]
pub enum Proof {
    /// It holds this key.
    Key(Fingerprint),
    /// It has a certificate for this name.
    Certificate(String, Authorities),
}

/// Opens the platform on real sockets, which wake `registry`'s poll. Time counts from `epoch`.
pub fn open(
    config: ServerConfig,
    link_timeout: Duration,
    registry: &mio::Registry,
    epoch: Instant,
) -> Result<impl Platform + use<>> {
    let (name, port) = split_address(&config.address)?;
    let proof = match (typed::trim(&config.fingerprint), &config.roots[..]) {
        ("", []) => Proof::Certificate(name.into(), Authorities::public()),
        ("", roots) => Proof::Certificate(name.into(), Authorities::from_pem(roots)?),
        (fingerprint, []) => Proof::Key(fingerprint.parse()?),
        _ => return Err(error!(BadArgument, "give the server's fingerprint or roots, not both")),
    };
    let address =
        if name.contains(':') { format!("[{name}]:{port}") } else { format!("{name}:{port}") };
    let registry = registry.try_clone();
    let registry = registry.map_err(|cause| error!(PlatformFailed, "cannot poll: {cause}"))?;
    let identity = config.identity.map_or_else(Identity::generate, Ok)?;
    let quic = quic::Config { link_timeout, ..quic::Config::new(identity, epoch) };
    Ok(on(Resolver::new(address, registry), quic, proof, checked_token(&config.token)?))
}

/// The platform, on whatever network `locator` gives.
pub fn on<L: Locator + 'static>(
    locator: L,
    quic: quic::Config,
    proof: Proof,
    token: String,
) -> impl Platform + use<L> {
    let quic = protocol::tuned(quic);
    Served::new(Connection::new(Box::new(locator), quic::Endpoint::new(quic), proof, token))
}

fn split_address(typed: &str) -> Result<(&str, u16)> {
    let text = typed::trim(typed);
    let (name, port) = match text.rsplit_once(':') {
        Some((name, port)) if !name.contains(':') || name.ends_with(']') => {
            (name, port.parse().ok())
        }
        _ => (text, Some(DEFAULT_PORT)),
    };
    let (name, port) = (name.trim_matches(['[', ']']), port.unwrap_or(0));
    ensure!(
        port != 0 && rustls::pki_types::ServerName::try_from(name).is_ok(),
        BadArgument,
        "the server's address is {typed:?}; give a name or an IP address, and any port, as in \
         play.example.com:{DEFAULT_PORT}"
    );
    Ok((name, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_type_it() {
        assert_eq!(split_address(" Play.Example.com:7\r\n"), Ok(("Play.Example.com", 7)));
        assert_eq!(split_address("127.0.0.1"), Ok(("127.0.0.1", DEFAULT_PORT)));
        assert_eq!(split_address("[::1]:7"), Ok(("::1", 7)));
        assert_eq!(split_address("::1"), Ok(("::1", DEFAULT_PORT)));
        for bad in ["", "host:", "host:0", "host:65536", "https://host", "a b"] {
            assert!(split_address(bad).unwrap_err().to_string().contains("give a name"), "{bad}");
        }
    }
}
