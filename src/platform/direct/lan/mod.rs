//! Finding lobbies nearby: a searcher broadcasts a question, and each host answers it directly.
//!
//! Questions and answers leave by the main socket, so an answer comes from the address to dial.

mod datagram;
mod responder;
mod search;

use std::net::IpAddr;
use std::ops::RangeInclusive;

pub use self::datagram::{Answer, Claim, Datagram, Part, is_ours};
pub use self::responder::Responder;
pub use self::search::{Lookup, Search, destinations};

/// Each host on a machine takes one port, and a question goes to them all.
const PORTS: u16 = 16;

/// The ports on which hosts hear questions, or `None` if `first` turns searching off.
pub fn ports(first: u16) -> Option<RangeInclusive<u16>> {
    (first != 0).then(|| first..=first.saturating_add(PORTS - 1))
}

/// Whether a sender is on a network of ours. An answer is larger than its question, so answering
/// the internet would let a forged sender turn us on a third party.
pub fn is_nearby(ip: IpAddr) -> bool {
    matches!(ip, IpAddr::V4(ip) if ip.is_private() || ip.is_link_local() || ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_private_link_local_and_loopback_senders_are_nearby() {
        let is_nearby = |ip: &str| is_nearby(ip.parse().unwrap());
        let near = ["10.1.2.3", "172.16.0.1", "192.168.1.5", "169.254.7.7", "127.0.0.1"];
        assert!(near.into_iter().all(is_nearby));
        assert!(
            !["203.0.113.9", "172.32.0.1", "0.0.0.0", "2001:db8::1"].into_iter().any(is_nearby)
        );
    }
}
