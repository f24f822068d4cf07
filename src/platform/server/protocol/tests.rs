//! The bytes of every kind of message, as `docs/server-protocol.md` gives them.

use super::*;
use crate::codec;
use crate::codes::{Reason, Visibility};

const LOBBY: LobbyId = LobbyId(7);
const MEMBER: MemberId = MemberId(9);
const CIRCUIT: Circuit = Circuit(3);

/// `golden` is in hexadecimal, with `#` for a ticket.
#[track_caller]
fn assert_bytes(message: impl Serialize, golden: &str) {
    let digits = golden.replace(' ', "").replace('#', &"aa".repeat(16));
    assert_eq!(data_encoding::HEXLOWER.encode(&codec::encode(&message)), digits);
}

fn ending() -> Ending {
    Ending::new(Reason::ServerBusy, "A")
}

fn piece() -> Piece {
    Piece { circuit: CIRCUIT, has_more: true, bytes: "A".into() }
}

fn advert() -> Advert {
    let data = [("A".into(), "B".into())].into();
    Advert { visibility: Visibility::Public, members: 1, max_members: 4, data }
}

#[test]
fn a_clients_messages() {
    let query = Query { game: "A".into(), text: "B".into(), include_playing: true };
    for (message, golden) in [
        (
            Up::Login { version: 1, token: "A".into(), hops: 2, is_returning: true },
            "00 01 0141 02 01",
        ),
        (Up::Piece(piece()), "01 03 01 0141"),
        (Up::Create(advert()), "02 00 01 04 01 0141 0142"),
        (Up::Join(LOBBY), "03 07"),
        (Up::Return(LOBBY, [0xaa; 16]), "04 07 #"),
        (Up::Queue("A".into()), "05 0141"),
        (Up::Leave(ending(), vec![CIRCUIT]), "06 19 0141 01 03"),
        (Up::Advertise(advert()), "07 00 01 04 01 0141 0142"),
        (Up::Admit(vec![MEMBER]), "08 01 09"),
        (Up::Host(advert()), "09 00 01 04 01 0141 0142"),
        (Up::Follow(MEMBER), "0a 09"),
        (Up::Dial(MEMBER), "0b 09"),
        (Up::Accept(CIRCUIT), "0c 03"),
        (Up::Close(CIRCUIT, ending()), "0d 03 19 0141"),
        (Up::Search(2, query), "0e 02 0141 0142 01"),
        (Up::Submit { game: "A".into(), game_version: "B".into(), bytes: 5 }, "0f 0141 0142 05"),
    ] {
        assert_bytes(message, golden);
    }
}

#[test]
fn the_servers_messages() {
    let Advert { members, max_members, data, .. } = advert();
    let listing = Listing { lobby: LOBBY, host: MEMBER, members, max_members, data };
    let news = |news| Down::News(2, news);
    for (message, golden) in [
        (Down::Ready, "00"),
        (Down::Piece(piece()), "01 03 01 0141"),
        (Down::Credit(CIRCUIT, 1, 5), "02 03 01 05"),
        (news(News::Created(LOBBY)), "03 02 00 07"),
        (news(News::Failed(ending())), "03 02 01 19 0141"),
        (news(News::Placed(Some(LOBBY))), "03 02 02 01 07"),
        (news(News::Ticket([0xaa; 16])), "03 02 03 #"),
        (news(News::Opened(CIRCUIT, MEMBER, Origin::Incoming)), "03 02 04 03 09 02"),
        (news(News::Unreached(MEMBER)), "03 02 05 09"),
        (Down::Closed(CIRCUIT, ending()), "04 03 19 0141"),
        (Down::Found(2, vec![listing]), "05 02 01 07 09 01 04 01 0141 0142"),
        (Down::Upload, "06"),
        (Down::Judged(Ok((10, "A".into()))), "07 00 0a 0141"),
        (Down::Judged(Err(ending())), "07 01 19 0141"),
        (Down::Go("1.2.3.4:5".parse().unwrap(), 2), "08 00 01020304 05 02"),
        (
            Down::Nodes(vec!["[aaaa:aaaa:aaaa:aaaa:aaaa:aaaa:aaaa:aaaa]:5".parse().unwrap()]),
            "09 01 01 # 05",
        ),
    ] {
        assert_bytes(message, golden);
    }
}
