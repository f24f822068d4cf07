//! What players type or paste, and what Steam hands over.

use instep::link::RoomCode;
use instep::platform::{direct, steam};
use instep::quic::Fingerprint;
use instep::{Fixed, Identity};

use crate::input::Input;

pub fn room_code(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(code) = RoomCode::parse(&text) {
        assert_eq!(RoomCode::parse(&code.to_string()), Ok(code));
    }
    if let Ok(number) = text.parse::<Fixed>() {
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    _ = steam::parse_target(&text);
}

pub fn room_code_seeds() -> Vec<Vec<u8>> {
    ["3HX-xaz1", " 0oIl 123\r\n", "-2147483647.25", "1Z141Z3"].map(Vec::from).into()
}

/// As text, and as the bytes inside one that has the right checksum.
pub fn invite(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    _ = (direct::parse_target(&text), direct::parse_target(&direct::seal(input.into())));
    _ = (steam::parse_target(&text), Identity::import(input));
    if let Ok(fingerprint) = text.parse::<Fingerprint>() {
        assert_eq!(fingerprint.to_string().parse(), Ok(fingerprint));
    }
}

pub fn invite_seeds() -> Vec<Vec<u8>> {
    let bytes = [&[1, 10, 0, 0, 2][..], &[7; 42]].concat();
    let identity = Identity::generate().unwrap();
    let texts = [
        &direct::seal(bytes.clone()),
        &identity.fingerprint().to_string(),
        "[fd00::1]:7000",
        "steam://joinlobby/480/109775240917097000/76561197960265729",
        "+connect_lobby 109775240917097000",
    ];
    texts.map(Vec::from).into_iter().chain([bytes, identity.export()]).collect()
}

/// A callback's id, then its bytes.
pub fn steam(input: &[u8]) {
    let mut input = Input(input);
    let id = u16::from_le_bytes([input.byte(), input.byte()]);
    if let Ok(Some(steam::Callback::PresenceJoin { connect, .. })) =
        steam::Callback::read(id.into(), input.0)
    {
        _ = steam::parse_target(&connect);
    }
}

/// Each known id, with its size.
pub fn steam_seeds() -> Vec<Vec<u8>> {
    let reads = |id: u16, size| steam::Callback::read(id.into(), &vec![0; size]).is_ok();
    let known = (0..2000).filter(|&id| !reads(id, 0));
    let sized = known.filter_map(|id| Some((id, (1..1000).find(|&size| reads(id, size))?)));
    sized.map(|(id, size)| [id.to_le_bytes().into(), vec![1; size]].concat()).collect()
}
