//! What the direct platform needs of a network.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::ops::RangeInclusive;

use crate::time::Time;

/// One peer's datagram sockets: a main one, and while it hosts, one that hears searches.
pub trait Sockets: Send {
    /// Where the main socket is bound.
    fn local_address(&self) -> SocketAddr;

    /// Where others should send in order to reach the main socket.
    fn advertised_address(&self) -> SocketAddr;

    /// The addresses that together reach every machine nearby, this one included.
    fn broadcast_addresses(&self) -> Vec<IpAddr>;

    /// Starts to hear what is broadcast to one of `ports`.
    fn open_search_port(&mut self, ports: RangeInclusive<u16>) -> io::Result<()>;

    /// Frees the search port for another host on this machine.
    fn close_search_port(&mut self);

    /// Sends from the main socket. A datagram that cannot be sent is lost, as any may be.
    fn send(&mut self, now: Time, to: SocketAddr, datagram: &[u8]);

    /// The next datagram at either socket, and its sender.
    fn receive(&mut self, now: Time) -> Option<(SocketAddr, &[u8])>;

    /// When the next datagram arrives, on a network that knows. A real one wakes its poll instead.
    fn next_arrival(&self) -> Option<Time> {
        None
    }

    /// Stops waking that poll, for good.
    fn deregister(&mut self) {}
}
