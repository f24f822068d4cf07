//! The bytes of every kind of message, as `docs/protocol.md` gives them.

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::action_log::{Action, Admission, Body, Ledger, Origin, Roster, Turn, Waivers};
use crate::codes::{LoadCause, MemberState, Reason, Visibility};
use crate::config::Limits;
use crate::ids::{Epoch, LobbyId, Seat, TransferId, Version};
use crate::link::{Ending, Entrance};

const HASH: Hash = Hash::from_bytes([0xaa; 32]);
const EPOCH: Epoch = Epoch { number: 0, host: MemberId(9) };
const WAIVERS: Waivers = Waivers { out_of_turn: true, any_version: false };

/// `golden` is in hexadecimal, with `#` for [`HASH`].
#[track_caller]
fn assert_bytes(message: impl Into<Message>, golden: &str) {
    let message = message.into();
    let digits = golden.replace(' ', "").replace('#', &HASH.to_hex());
    assert_eq!(data_encoding::HEXLOWER.encode(&message.encode()), digits);
    assert_eq!(Message::decode(message.lane(), &message.encode()), Ok(message));
}

fn entry(body: Body) -> Entry {
    Entry { version: Version(5), epoch: EPOCH, is_checkpoint: true, body }
}

fn turn() -> Turn {
    Turn { id: 3, active: vec![Seat(2)] }
}

#[test]
fn a_links_own_messages() {
    let limits = Limits::default();
    let application = codec::encode(&Application {
        game: "G".into(),
        game_version: "1".into(),
        name: "N".into(),
        content: [("m".into(), HASH)].into(),
        limits,
        password_proof: HASH,
    });
    assert_bytes(
        Message::Hello { protocol: 1, application },
        "00 01 6b 0147 0131 014e 01 016d # \
         fc00000400 fb0008 80 fc00000010 fc80841e00 fc00000008 fc00000004 fc00000800 #",
    );
    assert_bytes(Message::Ping(Time::ZERO + Duration::from_micros(1)), "01 fbe803");
    assert_bytes(Message::Pong(Time::ZERO), "02 00");
}

#[test]
fn a_members_messages() {
    let report = |stage| {
        let progress =
            Progress { match_id: MatchId(1), transfer: TransferId(2), stage, desync: None };
        ToHost::Report(Report { game_state: 1, stalled: false, progress: Some(progress) })
    };
    let position =
        Position { version: Version(5), chain: HASH, checkpoint: Version(4), state: HASH };
    assert_bytes(report(Stage::Receiving(7)), "0300 01 00 01 01 02 0007 00");
    assert_bytes(report(Stage::Loading), "0300 01 00 01 01 02 01 00");
    assert_bytes(report(Stage::Running(position)), "0300 01 00 01 01 02 02 05#04# 00");
    assert_bytes(report(Stage::Stopped), "0300 01 00 01 01 02 03 00");
    assert_bytes(report(Stage::Finished), "0300 01 00 01 01 02 04 00");
    assert_bytes(report(Stage::Quit), "0300 01 00 01 01 02 05 00");

    let (request, bytes) = (RequestId(6), Bytes::from("A"));
    assert_bytes(ToHost::Choose(request, bytes.clone()), "0302 06 0141");
    assert_bytes(ToHost::Talk(Audience::Host, Talk::Debug("A".into())), "0303 00 01 0141");
    assert_bytes(ToHost::Talk(Audience::Others, Talk::Reliable(bytes.clone())), "0303 01 02 0141");
    let one = Audience::One(MemberId(8));
    assert_bytes(ToHost::Talk(one, Talk::Unreliable(bytes.clone())), "0303 0208 03 0141");
    assert_bytes(ToHost::SendSettings, "0304");
    let proposal = Proposal { request, seat: Seat(2), after: Version(4), waivers: WAIVERS, bytes };
    assert_bytes(ToHost::Propose(MatchId(1), proposal), "0301 01 06 02 04 0100 0141");
}

#[test]
fn a_hosts_lobby_messages() {
    let entrance = Entrance { lobby: LobbyId(7), room_code: "C".into(), invite: "I".into() };
    let changes = vec![Change::Joined(MemberId(9), "N".into())];
    let welcome = Welcome { entrance, visibility: Visibility::Private, max_members: 4, changes };
    assert_bytes(ToMember::Welcome(Box::new(welcome)), "0400 07 0143 0149 02 04 01 00 09 014e");

    let health =
        Health { state: MemberState::Loading, ping_ms: 40, game_state: 1, applied: Version(5) };
    let changes = [
        (Change::Left(MemberId(8), Ending::new(Reason::Kicked, "D")), "01 08 02 0144"),
        (Change::Choice(MemberId(8), "A".into()), "02 08 0141"),
        (Change::Settings("A".into()), "03 0141"),
        (Change::Data([("K".into(), "V".into())].into()), "04 01 014b 0156"),
        (Change::Health(vec![(MemberId(8), health)]), "05 01 08 06 28 01 05"),
        (Change::Playing(true), "06 01"),
        (
            Change::Moved(Entrance {
                lobby: LobbyId(7),
                room_code: "C".into(),
                invite: "I".into(),
            }),
            "07 07 0143 0149",
        ),
    ];
    for (change, golden) in changes {
        assert_bytes(ToMember::Change(change), &format!("0401 {golden}"));
    }
    assert_bytes(ToMember::Talk(MemberId(8), Talk::Chat("A".into())), "0402 08 00 0141");
    assert_bytes(ToMember::Dropped(3), "0403 03");
    assert_bytes(ToMember::ChoiceAccepted(RequestId(6)), "0404 06");
    assert_bytes(ToMember::Rejected(RequestId(6), Rejection::ByGame, 77), "0405 06 01 4d");
}

#[test]
fn a_hosts_match_messages() {
    let admission = Admission { max_members: 4, password_key: None, bans: [MemberId(7)].into() };
    let roster = Roster { members: vec![MemberId(9)], seats: [(Seat(2), None)].into(), admission };
    let roster_bytes = "0109 01 02 00 04 00 0107";
    let ledger = Ledger {
        version: Version(5),
        epoch: EPOCH,
        chain: HASH,
        seed: 1,
        roster: Arc::new(roster.clone()),
        turn: turn(),
        last_action: Version(4),
        last_requests: [(MemberId(8), RequestId(6))].into(),
        ended: false,
    };
    let (match_id, transfer, cause) = (MatchId(1), TransferId(2), LoadCause::Start);
    let start = entry(Body::Start { seed: 1, roster: Box::new(roster), turn: turn() });
    let offer = Offer {
        match_id,
        transfer,
        cause,
        entry: start,
        ledger,
        state: HASH,
        records: 2,
        bytes: 10,
    };
    assert_bytes(
        ToMember::Offer(Box::new(offer)),
        &format!(
            "0406 01 02 01  05 0009 01 00 01 {roster_bytes} 030102  \
             05 0009 # 01 {roster_bytes} 030102 04 010806 00  # 02 0a"
        ),
    );
    let chunk = Chunk { match_id, transfer, total_bytes: 1, bytes: "A".into() };
    assert_bytes(ToMember::Chunk(chunk), "0407 01 02 01 0141");
    assert_bytes(ToMember::Play(match_id), "0408 01");
    assert_bytes(ToMember::LeftBehind(match_id), "040a 01");

    let origin = Some(Origin { member: MemberId(8), request: RequestId(6), waivers: WAIVERS });
    let action = Action { seat: Some(Seat(2)), origin, bytes: "A".into() };
    let bodies = [
        (Body::Action { action, turn: turn() }, "01 0102 01 08 06 0100 0141 030102"),
        (Body::Departure(MemberId(8)), "02 08"),
        (Body::Ban(MemberId(8)), "03 08"),
        (Body::End, "04"),
    ];
    for (body, golden) in bodies {
        let message = ToMember::Entry(match_id, entry(body), Some(HASH));
        assert_bytes(message, &format!("0409 01 05 0009 01 {golden} 01#"));
    }
}

#[test]
fn the_chain_hash_is_of_the_previous_one_and_the_entry() {
    let expected = blake3::hash(&[HASH.as_slice(), &[5, 0, 9, 1, 4]].concat());
    assert_eq!(entry(Body::End).chain_after(Some(&HASH)), expected);
}
