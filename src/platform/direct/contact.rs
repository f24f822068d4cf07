//! The way from one member to another.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::Sockets;
use super::route::names_a_machine;
use crate::codec;
use crate::codes::Reason;
use crate::ids::MemberId;
use crate::link::{Contact, Ending};
use crate::quic::Fingerprint;

/// What a [`Contact`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts {
    pub key: Fingerprint,
    /// Where the peer's packets came from, which is its router's address if it is behind one.
    seen: SocketAddr,
    /// Where it says that it is, if that is elsewhere. This serves those who share its network, and
    /// those for whom `seen` is the wrong loopback or the wrong LAN.
    advertised: Option<SocketAddr>,
}

impl Whereabouts {
    pub fn new(key: Fingerprint, seen: SocketAddr, advertised: SocketAddr) -> Self {
        Self { key, seen, advertised: Some(advertised).filter(|&it| it != seen) }
    }

    /// `None` for junk, and for another member's contact.
    pub fn read(contact: &Contact, member: MemberId) -> Option<Self> {
        codec::decode::<Self>(&contact.0).ok().filter(|it| it.key.id() == member)
    }

    pub fn contact(&self) -> Contact {
        Contact(codec::encode(self))
    }

    pub fn addresses(&self) -> impl Iterator<Item = SocketAddr> + use<> {
        [self.seen].into_iter().chain(self.advertised)
    }
}

/// Decides whether we may send to an address that someone else gave us.
pub fn check_address(sockets: &impl Sockets, to: SocketAddr) -> Result<(), Ending> {
    let from = sockets.local_address();
    let is_broadcast = !to.ip().is_loopback() && sockets.broadcast_addresses().contains(&to.ip());
    if !names_a_machine(to.ip()) || to.port() == 0 || is_broadcast {
        return Err(Ending::new(Reason::NoSuchLobby, format_args!("no peer can be at {to}")));
    }
    if from.is_ipv4() != to.is_ipv4() || from.ip().is_loopback() && !to.ip().is_loopback() {
        let detail = format!("{to} cannot be reached from {from}: listen on another address");
        return Err(Ending::new(Reason::PlatformFailed, detail));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;
    use std::ops::RangeInclusive;

    use super::*;
    use crate::time::Time;

    const KEY: Fingerprint = Fingerprint(*b"0123456789abcdef");

    fn contact(seen: &str, advertised: &str) -> Contact {
        Whereabouts::new(KEY, seen.parse().unwrap(), advertised.parse().unwrap()).contact()
    }

    #[test]
    fn a_contact_is_pinned() {
        let once = b"0123456789abcdef\x00\x0a\x00\x00\x02\xfb\x58\x1b\x00";
        assert_eq!(contact("10.0.0.2:7000", "10.0.0.2:7000").0, once[..]);
        let twice = [&once[..24], b"\x01\x01\xfd", &[0; 14], b"\x01\x50"].concat();
        assert_eq!(contact("10.0.0.2:7000", "[fd00::1]:80").0, twice);
        assert!(contact("[fd00::1]:65535", "[fd00::2]:65535").0.len() <= Contact::MAX_BYTES);
    }

    /// Sockets that only say where they are.
    struct At(&'static str);

    impl Sockets for At {
        fn local_address(&self) -> SocketAddr {
            self.0.parse().unwrap()
        }
        fn advertised_address(&self) -> SocketAddr {
            self.local_address()
        }
        fn broadcast_addresses(&self) -> Vec<IpAddr> {
            vec![[127, 0, 0, 1].into(), [10, 0, 0, 255].into()]
        }
        fn open_search_port(&mut self, _: RangeInclusive<u16>) -> std::io::Result<()> {
            unreachable!()
        }
        fn close_search_port(&mut self) {}
        fn send(&mut self, _: Time, _: SocketAddr, _: &[u8]) {}
        fn receive(&mut self, _: Time) -> Option<(SocketAddr, &[u8])> {
            None
        }
    }

    #[test]
    fn only_one_machine_within_our_reach_is_dialled() {
        let may_dial = |from, to: &str| check_address(&At(from), to.parse().unwrap()).is_ok();
        for to in ["0.0.0.0:7", "224.0.0.1:7", "255.255.255.255:7", "10.0.0.255:7", "10.0.0.2:0"] {
            assert!(!may_dial("0.0.0.0:7", to), "{to}");
        }
        for to in ["[::]:7", "[ff02::1]:7", "[::ffff:224.0.0.1]:7", "10.0.0.2:7"] {
            assert!(!may_dial("[::]:7", to), "{to}");
        }
        assert!(may_dial("0.0.0.0:7", "10.0.0.2:7") && may_dial("0.0.0.0:7", "127.0.0.1:8"));
        assert!(may_dial("127.0.0.1:7", "127.0.0.1:8") && !may_dial("127.0.0.1:7", "10.0.0.2:7"));
        assert!(!may_dial("[::1]:7", "[::ffff:10.0.0.2]:7"));
    }
}
