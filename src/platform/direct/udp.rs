//! Real UDP sockets.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::RangeInclusive;

use if_addrs::{IfAddr, Ifv4Addr};
use mio::net::UdpSocket;
use mio::{Interest, Registry, Token};
use socket2::SockRef;

use super::Sockets;
use crate::time::Time;

/// Holds a burst from a full window. Windows would give 64 KiB.
const SOCKET_BUFFER_BYTES: usize = 2 << 20;
/// The largest that UDP carries. Windows answers a short buffer with an error.
const MAX_DATAGRAM_BYTES: usize = 1 << 16;
/// A socket that fails this often in a row is left until the next pump.
const MAX_RECEIVE_ERRORS: usize = 256;

pub struct UdpSockets {
    main: UdpSocket,
    search: Option<UdpSocket>,
    local: SocketAddr,
    advertise: Option<SocketAddr>,
    registry: Registry,
    buffer: Box<[u8]>,
    /// Counts receives, to give the search socket a turn while the main one is never empty.
    turn: u8,
}

impl UdpSockets {
    pub fn bind(
        listen: SocketAddr,
        advertise: Option<SocketAddr>,
        registry: &Registry,
    ) -> io::Result<Self> {
        let main = bind(listen, registry)?;
        if listen.is_ipv4() && !listen.ip().is_loopback() {
            main.set_broadcast(true)?;
        }
        // A system that refuses has smaller buffers, and still works.
        _ = SockRef::from(&main).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        _ = SockRef::from(&main).set_send_buffer_size(SOCKET_BUFFER_BYTES);
        Ok(Self {
            local: main.local_addr()?,
            main,
            search: None,
            advertise,
            registry: registry.try_clone()?,
            buffer: vec![0; MAX_DATAGRAM_BYTES].into(),
            turn: 0,
        })
    }

    /// The address by which this machine reaches the world or, with no gateway, its first network.
    fn lan_ip(&self) -> IpAddr {
        // Addresses reserved for documentation. Connecting picks a route, and sends nothing.
        let (afar, loopback): (IpAddr, IpAddr) = match self.local {
            SocketAddr::V4(_) => ([192, 0, 2, 1].into(), Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => {
                ([0x2001, 0xdb8, 0, 0, 0, 0, 0, 1].into(), Ipv6Addr::LOCALHOST.into())
            }
        };
        let routed = std::net::UdpSocket::bind((self.local.ip(), 0))
            .and_then(|socket| socket.connect((afar, 9)).and_then(|()| socket.local_addr()));
        match routed {
            Ok(address) => address.ip(),
            Err(_) if self.local.is_ipv4() => networks().next().map_or(loopback, |n| n.ip.into()),
            Err(_) => loopback,
        }
    }
}

impl Sockets for UdpSockets {
    fn local_address(&self) -> SocketAddr {
        self.local
    }

    fn advertised_address(&self) -> SocketAddr {
        match self.advertise {
            Some(address) if address.port() == 0 => (address.ip(), self.local.port()).into(),
            Some(address) => address,
            None if self.local.ip().is_unspecified() => (self.lan_ip(), self.local.port()).into(),
            None => self.local,
        }
    }

    fn broadcast_addresses(&self) -> Vec<IpAddr> {
        let ip = self.local.ip();
        let mut addresses = vec![Ipv4Addr::LOCALHOST.into()];
        if !ip.is_loopback() {
            // Each network's own, because 255.255.255.255 leaves by one adapter only.
            let ours = networks().filter(|network| ip.is_unspecified() || ip == network.ip);
            addresses.extend(ours.map(|network| IpAddr::from(network.ip | !network.netmask)));
        }
        addresses
    }

    fn open_search_port(&mut self, ports: RangeInclusive<u16>) -> io::Result<()> {
        // Only a socket bound to no address in particular hears broadcasts.
        let is_loopback = self.local.ip().is_loopback();
        let ip = if is_loopback { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
        let mut bound = Err(ErrorKind::InvalidInput.into());
        for port in ports {
            bound = bound.or_else(|_| bind((ip, port).into(), &self.registry));
        }
        self.search = Some(bound?);
        Ok(())
    }

    fn close_search_port(&mut self) {
        self.search = None;
    }

    fn send(&mut self, _: Time, to: SocketAddr, datagram: &[u8]) {
        _ = self.main.send_to(datagram, to);
    }

    fn receive(&mut self, _: Time) -> Option<(SocketAddr, &[u8])> {
        self.turn = self.turn.wrapping_add(1);
        let mut sockets = [Some(&self.main), self.search.as_ref()];
        if self.turn.is_multiple_of(32) {
            sockets.reverse();
        }
        let (length, from) =
            sockets.into_iter().flatten().find_map(|socket| receive(socket, &mut self.buffer))?;
        Some((from, &self.buffer[..length]))
    }

    fn deregister(&mut self) {
        for socket in self.search.iter_mut().chain([&mut self.main]) {
            _ = self.registry.deregister(socket);
        }
    }
}

fn bind(address: SocketAddr, registry: &Registry) -> io::Result<UdpSocket> {
    let mut socket = UdpSocket::bind(address)?;
    // Any readiness means one thing, to pump, so the token tells nothing.
    registry.register(&mut socket, Token(0), Interest::READABLE)?;
    Ok(socket)
}

/// Reads past errors. Windows reports here that an earlier send met a closed port, which says
/// nothing of the datagrams behind it, and the poll wakes again only once the socket ran dry.
fn receive(socket: &UdpSocket, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
    for _ in 0..MAX_RECEIVE_ERRORS {
        match socket.recv_from(buffer) {
            Ok(received) => return Some(received),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            Err(_) => {}
        }
    }
    None
}

/// The IPv4 networks that this machine is on just now, without loopback.
fn networks() -> impl Iterator<Item = Ifv4Addr> {
    if_addrs::get_if_addrs().into_iter().flatten().filter_map(|interface| match interface.addr {
        IfAddr::V4(network) if !network.is_loopback() => Some(network),
        _ => None,
    })
}
