//! Finding the server's address, and a socket that can reach it.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::thread::{self, JoinHandle};

use mio::Registry;

use crate::platform::direct::{Sockets, UdpSockets};

/// A way to the server.
pub struct Route {
    /// Ours alone.
    pub sockets: Box<dyn Sockets>,
    /// The server's.
    pub address: SocketAddr,
}

/// Asked again for each link, since a server may move.
pub trait Locator: Send {
    /// The way to a node that the server has named or, with none, to the address in the config.
    /// `None` while it is looking.
    fn poll(&mut self, node: Option<SocketAddr>) -> Option<io::Result<Route>>;
}

/// Looks a name up on a thread of its own, since the system's call blocks.
pub(super) struct Resolver {
    address: String,
    registry: Registry,
    lookup: Option<JoinHandle<io::Result<Vec<SocketAddr>>>>,
    /// A name's addresses take turns.
    attempts: usize,
}

impl Resolver {
    pub fn new(address: String, registry: Registry) -> Self {
        Self { address, registry, lookup: None, attempts: 0 }
    }

    fn look_up(&mut self) -> io::Result<Option<SocketAddr>> {
        if let Ok(address) = self.address.parse() {
            return Ok(Some(address));
        }
        if self.lookup.is_none() {
            let name = self.address.clone();
            let look_up = move || Ok(name.to_socket_addrs()?.collect());
            self.lookup = Some(thread::Builder::new().name("instep-dns".into()).spawn(look_up)?);
        }
        let Some(lookup) = self.lookup.take_if(|it| it.is_finished()) else { return Ok(None) };
        let mut found = lookup.join().map_err(|_| io::Error::other("the lookup failed"))??;
        found.sort_by_key(SocketAddr::is_ipv6);
        self.attempts += 1;
        let chosen = found.into_iter().cycle().nth(self.attempts - 1);
        chosen.map(Some).ok_or_else(|| io::Error::other("the name has no address"))
    }

    fn route(&self, address: SocketAddr) -> io::Result<Route> {
        let local = match address.ip() {
            ip if ip.is_loopback() => ip,
            ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let sockets = UdpSockets::bind((local, 0).into(), None, &self.registry)?;
        Ok(Route { sockets: Box::new(sockets), address })
    }
}

impl Locator for Resolver {
    fn poll(&mut self, node: Option<SocketAddr>) -> Option<io::Result<Route>> {
        Some(
            node.map(Ok)
                .or_else(|| self.look_up().transpose())?
                .and_then(|address| self.route(address)),
        )
    }
}

/// No thread may outlive its peer, since the library may be unloaded.
impl Drop for Resolver {
    fn drop(&mut self) {
        self.lookup.take().map(JoinHandle::join);
    }
}
