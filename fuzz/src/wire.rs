//! Whatever comes off the network, each decoder on its own.

use std::collections::BTreeMap;

use bytes::Bytes;
use instep::codec;
use instep::link::{Contact, Lane};
use instep::platform::direct::{Answer, Datagram, Whereabouts};
use instep::platform::server::protocol::Down;
use instep::quic::FrameReader;
use instep::wire::{Application, Message};

pub fn run(input: &[u8]) {
    for lane in [Lane::Control, Lane::Bulk, Lane::Unreliable] {
        if let Ok(message) = Message::decode(lane, input) {
            assert!(message.cost_bytes(0) > 0);
            assert_eq!(Message::decode(lane, &message.encode()), Ok(message));
        }
        let (mut reader, mut stream) = (FrameReader::default(), Bytes::copy_from_slice(input));
        let mut read = |most: usize| {
            Some(stream.split_to(most.min(stream.len()).min(7))).filter(|it| !it.is_empty())
        };
        while let Ok(Some(_)) = reader.next(lane, &mut read) {}
    }
    if let Some(datagram) = Datagram::decode(input) {
        assert_eq!(Datagram::decode(&datagram.encode()), Some(datagram));
    }
    _ = (codec::decode::<Answer>(input), codec::decode::<Application>(input));
    _ = codec::decode::<Down>(input);
    Whereabouts::read(&Contact(Bytes::copy_from_slice(input)), instep::MemberId(1));
}

/// One message of each kind and size.
pub fn seeds() -> Vec<Vec<u8>> {
    let messages = crate::peers::messages().into_iter().map(|message| message.encode().to_vec());
    let kinds = BTreeMap::from_iter(messages.map(|it| ((it[0], it[1].min(20), it.len() / 8), it)));
    let question = Datagram::Question { nonce: 1, lobby: None }.encode();
    kinds.into_values().chain([question, b"\x01\0\0\0a\x05\0\0\x80\x01\0\0\0b".into()]).collect()
}
