//! The way to a host, and the text that players pass it on in.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use bytes::{Buf, BufMut};
use data_encoding::BASE32_DNSSEC;
use serde::{Deserialize, Serialize};

use crate::codec;
use crate::error::{Result, ensure, error};
use crate::ids::LobbyId;
use crate::link::{RoomCode, Target};
use crate::quic::{Fingerprint, Identity};

const PREFIX: &str = "instep_";
const FORMAT_IPV4: u8 = 1;
const FORMAT_IPV6: u8 = 2;
/// A port, a lobby, a fingerprint and the lobby's key.
const AFTER_IP_BYTES: usize = 2 + 8 + 16 + 16;
const CHECKSUM_BYTES: usize = 4;
/// Longer than any invite, even one that mail has wrapped and indented.
const MAX_TEXT_BYTES: usize = 512;

/// Where to dial, and what must be found there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub address: SocketAddr,
    /// `None` takes whoever hosts whatever at the address.
    pub pin: Option<Pin>,
}

/// One lobby of one host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    pub lobby: LobbyId,
    pub host: Fingerprint,
    pub key: LobbyKey,
}

/// A secret of the lobby's invites, and so of its admitted members. A successor shows that it has
/// it, since an old invite cannot name the successor's fingerprint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbyKey(pub [u8; 16]);

impl LobbyKey {
    /// A key that is as hard to guess as the identity's own secret.
    pub fn new(host: &Identity, lobby: LobbyId) -> Self {
        Self(derive("instep lobby key 1", &host.export(), &lobby.0.to_le_bytes()))
    }

    /// Reads the key out of a lobby's invite.
    pub fn of_invite(invite: &str) -> Option<Self> {
        Some(parse_invite(invite.strip_prefix(PREFIX)?).ok()?.pin?.key)
    }

    /// What only a holder of the key can say of a host. It is no use to one with another fingerprint.
    pub fn voucher(&self, host: Fingerprint) -> [u8; 16] {
        derive("instep voucher 1", &self.0, &host.0)
    }
}

fn derive(context: &str, secret: &[u8], subject: &[u8]) -> [u8; 16] {
    let key = blake3::derive_key(context, &[secret, subject].concat());
    *key.first_chunk().expect("a key has 32 bytes")
}

/// Writes an invite.
pub fn invite(address: SocketAddr, pin: Pin) -> String {
    let mut bytes = match address.ip() {
        IpAddr::V4(ip) => [&[FORMAT_IPV4], &ip.octets()[..]].concat(),
        IpAddr::V6(ip) => [&[FORMAT_IPV6], &ip.octets()[..]].concat(),
    };
    bytes.put_u16_le(address.port());
    bytes.put_u64_le(pin.lobby.0);
    bytes.put_slice(&pin.host.0);
    bytes.put_slice(&pin.key.0);
    seal(bytes)
}

/// The text of an invite that has these bytes.
pub fn seal(mut bytes: Vec<u8>) -> String {
    bytes.put_slice(&blake3::hash(&bytes).as_bytes()[..CHECKSUM_BYTES]);
    format!("{PREFIX}{}", BASE32_DNSSEC.encode(&bytes))
}

/// Reads an invite, a room code or an address.
pub fn parse_target(text: &str) -> Result<Target> {
    const CHOICES: &str = "give an invite (instep_...), a room code, or an IP address and port";
    let text = text.trim();
    let length = text.len();
    ensure!(length > 0, BadArgument, "there is nothing to join: {CHOICES}");
    ensure!(length <= MAX_TEXT_BYTES, BadArgument, "{length} bytes are too many: {CHOICES}");
    let word = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let route = if let Some(digits) = word.strip_prefix(PREFIX) {
        parse_invite(digits)?
    } else if word.contains([':', '.']) {
        Route { address: parse_address(&word)?, pin: None }
    } else {
        let code = RoomCode::parse(text).map_err(|why| error!(BadArgument, "{why}; {CHOICES}"))?;
        return Ok(Target::Lobby(code.lobby()));
    };
    let address = route.address;
    ensure!(
        names_a_machine(address.ip()) && address.port() != 0,
        BadArgument,
        "no host can be at {address}: ask the host for its address and port"
    );
    Ok(Target::Route(codec::encode(&route)))
}

/// Whether an address is that of one machine, and not of none or many.
pub fn names_a_machine(ip: IpAddr) -> bool {
    let ip = ip.to_canonical();
    !ip.is_unspecified() && !ip.is_multicast() && ip != Ipv4Addr::BROADCAST
}

fn parse_address(text: &str) -> Result<SocketAddr> {
    text.parse().map_err(|_| match text.parse::<IpAddr>() {
        Ok(ip) => {
            let example = SocketAddr::new(ip, 7777);
            error!(BadArgument, "{text:?} has no port: add the host's, as in {example}")
        }
        Err(_) => error!(
            BadArgument,
            "{text:?} is no IP address and port, such as 192.168.1.5:7777; names are not looked up"
        ),
    })
}

fn parse_invite(digits: &str) -> Result<Route> {
    let bytes = BASE32_DNSSEC.decode(digits.as_bytes()).unwrap_or_default();
    let (mut body, _) = bytes
        .split_last_chunk::<CHECKSUM_BYTES>()
        .filter(|(body, checksum)| blake3::hash(body).as_bytes().starts_with(*checksum))
        .ok_or_else(|| {
            error!(BadArgument, "the invite has a typo or is cut short: copy it again")
        })?;
    let ip: IpAddr = match (body.try_get_u8(), body.len().checked_sub(AFTER_IP_BYTES)) {
        (Ok(FORMAT_IPV4), Some(4)) => body.get_u32().to_be_bytes().into(),
        (Ok(FORMAT_IPV6), Some(16)) => body.get_u128().to_be_bytes().into(),
        _ => {
            return Err(error!(BadArgument, "the invite is from a newer release: update the game"));
        }
    };
    let address = SocketAddr::new(ip, body.get_u16_le());
    let lobby = LobbyId(body.get_u64_le());
    let host = Fingerprint(body.get_u128().to_be_bytes());
    let key = LobbyKey(body.get_u128().to_be_bytes());
    Ok(Route { address, pin: Some(Pin { lobby, host, key }) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIN: Pin = Pin {
        lobby: LobbyId(0x1_2345_6789),
        host: Fingerprint(*b"0123456789abcdef"),
        key: LobbyKey(*b"ghijklmnopqrstuv"),
    };
    const INVITE: &str =
        "instep_070ag085c4f8ipq54c0g000060oj4cpk6kr3ee1pc5h66p35cpjmgqbaddm6qrjfe1on4srkelr2nach04";

    fn target(address: &str, pin: Option<Pin>) -> Result<Target> {
        Ok(Target::Route(codec::encode(&Route { address: address.parse().unwrap(), pin })))
    }

    fn message(text: &str) -> String {
        parse_target(text).unwrap_err().to_string()
    }

    #[test]
    fn the_invite_is_pinned_and_is_read_as_people_paste_it() {
        assert_eq!(invite("192.168.1.5:7777".parse().unwrap(), PIN), INVITE);
        let wrapped = format!("{}\r\n  {}", &INVITE[..30], &INVITE[30..]);
        for pasted in [INVITE, &INVITE.to_uppercase(), &format!("\t{INVITE} \r\n"), &wrapped] {
            assert_eq!(parse_target(pasted), target("192.168.1.5:7777", Some(PIN)), "{pasted:?}");
        }
    }

    #[test]
    fn an_invite_carries_an_ipv6_address() {
        let address = "[2001:db8::7]:65535";
        let invite = invite(address.parse().unwrap(), PIN);
        assert_eq!(parse_target(&invite), target(address, Some(PIN)));
    }

    #[test]
    fn every_slip_in_an_invite_is_named_as_a_typo() {
        for place in PREFIX.len()..INVITE.len() {
            let (before, after) = (&INVITE[..place], &INVITE[place + 1..]);
            let slips = ["", "0", "v", "z", "é", "00"].map(|slip| format!("{before}{slip}{after}"));
            for text in slips.iter().map(String::as_str).chain([before]) {
                assert!(text == INVITE || message(text).contains("typo"), "{text}");
            }
        }
    }

    #[test]
    fn addresses_and_room_codes_are_told_apart() {
        assert_eq!(parse_target(" 10.0.0.2 : 7777\n"), target("10.0.0.2:7777", None));
        assert_eq!(parse_target("[FD00::1]:7777"), target("[fd00::1]:7777", None));
        assert_eq!(parse_target("000-001a"), Ok(Target::Lobby(LobbyId(42))));
    }

    #[test]
    fn other_text_is_told_what_is_wrong() {
        assert!(message(" ").contains("nothing to join"));
        assert!(message("10.0.0.2").contains("has no port"));
        assert!(message("example.com:7777").contains("names are not looked up"));
        assert!(message("0.0.0.0:7777").contains("no host can be at 0.0.0.0:7777"));
        assert!(message("10.0.0.2:0").contains("no host can be at"));
        assert!(message("ABC").contains("has 3"));
        assert!(message(&INVITE[1..]).contains("instep_..."));
        assert!(message(&"x".repeat(9999)).contains("9999 bytes"));
        assert!(message(&seal(vec![3; 40])).contains("newer release"));
        assert!(!message("\u{1b}[2J:1").contains('\u{1b}'));
    }
}
