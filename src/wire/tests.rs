//! The bytes of every kind of message, as `docs/protocol.md` gives them.

use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::action_log::{
    Action, Bans, Body, Frame, Input, Ledger, Origin, Pacing, Place, Receipts, Roster, Tempo, Turn,
    Waivers,
};
use crate::codes::{LoadCause, MemberState, Reason, Visibility};
use crate::config::Limits;
use crate::ids::{Epoch, Lineage, LobbyId, Seat, TransferId, Version};
use crate::link::{Contact, Ending, Entrance};
use crate::store::Summary;

const HASH: Hash = Hash::from_bytes([0xaa; 32]);
const EPOCH: Epoch = Epoch { number: 0, host: MemberId(9) };
const MATCH: MatchId = MatchId { epoch: EPOCH, number: 1 };
const MARK: Mark = Mark { version: Version(4), state: HASH };
const SUMMARY: Summary = Summary { records: 2, bytes: 10, state: HASH };
const WAIVERS: Waivers = Waivers { turn: true, version: false };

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

fn frame() -> Frame {
    let late = Input { seat: Seat(2), number: 6, bytes: "A".into() };
    Frame { number: 7, missing: vec![Seat(3)], inputs: vec![late] }
}

fn terms() -> Admission {
    Admission {
        max_members: 4,
        late_join: true,
        password_key: None,
        bans: Bans([MemberId(7)].into()),
    }
}

fn piece() -> Piece {
    Piece { total_bytes: 1, bytes: "A".into() }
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
        held: Some((
            MATCH,
            Held::Log { epoch: EPOCH, head: Version(5), chain: HASH, checkpoint: Version(4) },
        )),
    });
    assert_bytes(
        Message::Hello { protocol: 1, application },
        "00 01 94 0147 0131 014e 01 016d # \
         fc00000400 fb0008 80 fc00000010 fc80841e00 fc00000008 fc00000004 fc00000800 # \
         01 000901 01 0009 05#04",
    );
    assert_bytes(Message::Ping(Time::ZERO + Duration::from_micros(1)), "01 fbe803");
    assert_bytes(Message::Pong(Time::ZERO), "02 00");
}

#[test]
fn a_members_messages() {
    let report = |stage| {
        let progress = Progress { match_id: MATCH, transfer: TransferId(2), stage, desync: None };
        ToHost::Report(Report { game_state: 1, stalled: false, progress: Some(progress) })
    };
    let position = Position { version: Version(5), chain: HASH, checkpoint: MARK };
    let receiving = Stage::Receiving { bytes: 7, base: Some(MARK) };
    assert_bytes(report(receiving), "0300 01 00 01 000901 02 00 07 0104# 00");
    assert_bytes(report(Stage::Loading), "0300 01 00 01 000901 02 01 00");
    assert_bytes(report(Stage::Running(position)), "0300 01 00 01 000901 02 02 05#04# 00");
    assert_bytes(report(Stage::Stopped), "0300 01 00 01 000901 02 03 00");
    assert_bytes(report(Stage::Finished), "0300 01 00 01 000901 02 04 00");
    assert_bytes(report(Stage::Quit), "0300 01 00 01 000901 02 05 00");
    assert_bytes(report(Stage::Asking), "0300 01 00 01 000901 02 06 00");

    let (request, bytes) = (RequestId(6), Bytes::from("A"));
    assert_bytes(ToHost::Choose(request, bytes.clone()), "0302 06 0141");
    assert_bytes(ToHost::Talk(Audience::Host, Talk::Debug("A".into())), "0303 00 01 0141");
    assert_bytes(ToHost::Talk(Audience::Others, Talk::Reliable(bytes.clone())), "0303 01 02 0141");
    let one = Audience::One(MemberId(8));
    assert_bytes(ToHost::Talk(one, Talk::Unreliable(bytes.clone())), "0303 0208 03 0141");
    assert_bytes(ToHost::SendSettings, "0304");
    let proposal =
        Proposal { request, seat: Seat(2), after: Version(4), turn_id: 3, waivers: WAIVERS, bytes };
    assert_bytes(ToHost::Propose(MATCH, proposal), "0301 000901 06 02 04 03 0100 0141");
}

#[test]
fn a_hosts_lobby_messages() {
    let entrance = Entrance { lobby: LobbyId(7), room_code: "C".into(), invite: "I".into() };
    let welcome = Welcome {
        entrance,
        visibility: Visibility::Private,
        terms: terms(),
        lineage: Lineage(3),
        epoch: EPOCH,
        changes: vec![Change::Joined(MemberId(9), "N".into(), Contact("X".into()))],
        footing: Footing::Checkpoint(LoadCause::Join),
        last_request: RequestId(6),
    };
    assert_bytes(
        ToMember::Welcome(Box::new(welcome)),
        "0400 07 0143 0149 02 04 01 00 0107 03 0009 01 00 09 014e 0158 0206 06",
    );

    let health = Health {
        state: MemberState::Loading,
        ping_ms: 40,
        game_state: 1,
        applied: Version(5),
        unwell_ms: 9,
    };
    let changes = [
        (Change::Left(MemberId(8), Ending::new(Reason::Kicked, "D")), "01 08 02 0144"),
        (Change::Choice(MemberId(8), "A".into()), "02 08 0141"),
        (Change::Settings("A".into()), "03 0141"),
        (Change::Data([("K".into(), "V".into())].into()), "04 01 014b 0156"),
        (Change::Health(vec![(MemberId(8), health)]), "05 01 08 06 28 01 05 09"),
        (Change::Playing(MATCH, true), "06 000901 01"),
        (Change::Banned(MemberId(8)), "08 08"),
        (Change::Outbid(3), "09 03"),
        (Change::Awaited(MemberId(8), "N".into()), "0a 08 014e"),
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
fn the_real_time_messages() {
    let stream = Stream::of(MATCH, TransferId(2));
    let held = |number| Input { seat: Seat(2), number, bytes: "A".into() };
    let batch = Batch::new(4, 9, [held(6), held(7)].iter());
    let inputs = Inputs { stream, received: 5, batch: Some(batch) };
    assert_bytes(ToHost::Inputs(inputs.clone()), "0306 0102 05 01 04 05 01 02 01 02 0141");
    assert_bytes(ToHost::InputsReliably(inputs), "0307 0102 05 01 04 05 01 02 01 02 0141");

    let timely = Frame { number: 8, missing: Vec::new(), inputs: vec![held(8)] };
    let entries = [entry(Body::Frame(frame())), entry(Body::Frame(timely))];
    let frames = Frames::empty(stream, 9).with(&entry(Body::Succession), entries.iter()).unwrap();
    assert_bytes(
        ToMember::Frames(frames),
        "040e 0102 09 05 07 03 02  02 02 02 00 01 01 0141 03 02 01 00  02 03 00 02 01 0141",
    );
    assert_bytes(ToMember::State(stream, Version(5), HASH), "040f 0102 05 #");

    let (receipt, bytes) = (Receipt { input: 6, held_us: 50 }, "A".into());
    let part = Part { stream, heard: 9, tick: 8, base: 7, receipt, index: 0, count: 1, bytes };
    assert_bytes(ToMember::Part(part), "0410 0102 09 08 07 06 32 00 01 0141");
}

#[test]
fn a_hosts_match_messages() {
    let roster = Roster {
        members: vec![MemberId(9)],
        seats: [(Seat(2), Some(MemberId(8)))].into(),
        taken_over: [Seat(2)].into(),
        bans: terms().bans,
    };
    let roster_bytes = "0109 01 02 0108 0102 0107";
    let ledger = Ledger {
        version: Version(5),
        epoch: EPOCH,
        chain: HASH,
        seed: 1,
        actions: 3,
        roster: Arc::new(roster.clone()),
        turn: turn(),
        last_action: Version(4),
        requests: [(MemberId(8), Receipts { last: RequestId(6), applied: 0b101 })].into(),
        ended: false,
        pacing: Pacing::StateSync { rate: 20 },
        tempo: Tempo::default(),
        inputs: [(MemberId(8), 7)].into(),
    };
    let (match_id, transfer, cause) = (MATCH, TransferId(2), LoadCause::Start);
    let start = entry(Body::Start {
        seed: 1,
        actions: 3,
        opening: HASH,
        roster: Box::new(roster),
        turn: turn(),
        follows: Some(HASH),
        pacing: Pacing::Lockstep {
            rate: 30,
            checkpoint_frames: 15,
            wait_ms: 2,
            min_input_delay_ms: 3,
        },
    });
    let offer = Offer { match_id, transfer, cause, entry: start, ledger, state: SUMMARY };
    assert_bytes(
        ToMember::Offer(Box::new(offer)),
        &format!(
            "0406 000901 02 01  05 0009 01 00 01 03 # {roster_bytes} 030102 01# 01 1e 0f 02 03  \
             05 0009 # 01 03 {roster_bytes} 030102 04 01080605 00 0214 0064 010807  02 0a #"
        ),
    );
    let chunk = Chunk { match_id, transfer, piece: piece() };
    assert_bytes(ToMember::Chunk(chunk), "0407 000901 02 01 0141");
    assert_bytes(ToMember::Play(match_id), "0408 000901");
    assert_bytes(ToMember::LeftBehind(match_id), "040a 000901");
    assert_bytes(ToMember::RepairFailed(match_id), "040b 000901");
    let (limit, left) = (Duration::from_secs(180), Duration::new(7, 5));
    let reading = Reading { limit, turn_id: Some(3), left, is_running: true };
    assert_bytes(ToMember::Clock(Some(reading)), "040c 01 b400 0103 0705 01");

    let place = Place { version: Version(4), chain: HASH };
    assert_bytes(
        ToHost::Recall(Recall { places: vec![place], through: Version(5) }),
        "0305 01 04# 05",
    );
    let recalled = Recalled { after: Some(place), entries: vec![(entry(Body::End), Some(HASH))] };
    assert_bytes(ToMember::Recalled(recalled), "040d 01 04# 01 05 0009 01 04 01#");

    let origin = Some(Origin { member: MemberId(8), request: RequestId(6), waivers: WAIVERS });
    let action = Action { seat: Some(Seat(2)), origin, salt: Some(7), bytes: "A".into() };
    let bodies = [
        (Body::Action { action, turn: turn() }, "01 0102 01 08 06 0100 0107 0141 030102"),
        (Body::Departure(MemberId(8)), "02 08"),
        (Body::Ban(MemberId(8)), "03 08"),
        (Body::End, "04"),
        (Body::Arrival(MemberId(8)), "05 08"),
        (Body::Seat { seat: Seat(2), holder: Some(MemberId(8)), is_ai: true }, "06 02 0108 01"),
        (Body::Succession, "07"),
        (Body::Frame(frame()), "08 07 0103 01 02 06 0141"),
        (Body::Tempo(Tempo { is_paused: true, speed_percent: 50 }), "09 01 32"),
    ];
    for (body, golden) in bodies {
        let message = ToMember::Entry(match_id, entry(body), Some(HASH));
        assert_bytes(message, &format!("0409 000901 05 0009 01 {golden} 01#"));
    }
}

#[test]
fn the_messages_of_an_election() {
    let word = |stance| Message::Word(Word { lineage: Lineage(3), epoch: EPOCH, stance });
    assert_bytes(
        word(Stance::Hosting { is_stalled: true, is_upheld: false }),
        "05 03 0009 00 01 00",
    );
    assert_bytes(word(Stance::Following(Contact("X".into()))), "05 03 0009 01 0158");
    let bid = Bid {
        match_id: MATCH,
        log: Some(Span { epoch: EPOCH, first: Version(4), head: Version(5) }),
        fitness: Fitness::Player,
        is_owner: false,
        place: 2,
        has_quorum: true,
        backs: Some(Epoch { number: 1, host: MemberId(8) }),
    };
    assert_bytes(
        word(Stance::Seeking(bid)),
        "05 03 0009 02 000901 01 0009 04 05 04 00 02 01 01 0108",
    );
    assert_bytes(Message::Handover(entry(Body::End), Some(HASH)), "06 05 0009 01 04 01#");
}

#[test]
fn the_messages_of_an_inquiry() {
    let case = Case {
        desync: Desync { version: Version(5), state: Some(HASH), agreed: MARK },
        action: None,
        witnesses: vec![(MemberId(9), Some(HASH))],
        state: Some(SUMMARY),
    };
    let step = |hearing| Message::Inquiry(2, hearing);
    assert_bytes(step(Hearing::Open(Box::new(case))), "07 02 00 05 01# 04# 00 01 09 01# 01 020a#");
    assert_bytes(step(Hearing::Answer(Some(SUMMARY))), "07 02 01 01 020a#");
    assert_bytes(step(Hearing::Piece(piece())), "07 02 02 01 0141");
}

#[test]
fn the_messages_of_a_servers_sequencer() {
    let (member, transfer) = (MemberId(9), TransferId(2));
    let inputs = Inputs { stream: Stream::of(MATCH, transfer), received: 5, batch: None };
    assert_bytes(Message::Order(Order::Run(true)), "08 01 01");
    assert_bytes(Message::Order(Order::Recall), "08 02");
    let listeners = Order::Listeners(vec![(member, transfer, Version(5))]);
    assert_bytes(Message::Order(listeners), "08 03 01 09 02 05");
    assert_bytes(Message::Order(Order::Forward(member, inputs)), "08 04 09 0102 05 00");
    assert_bytes(Message::Tally(Tally::Stopped), "09 00");
    let progress = Tally::Progress(vec![(member, transfer, Version(5), Version(4))]);
    assert_bytes(Message::Tally(progress), "09 01 01 09 02 05 04");
}

#[test]
fn the_chain_hash_is_of_the_previous_one_and_the_entry() {
    let expected = blake3::hash(&[HASH.as_slice(), &[5, 0, 9, 1, 4]].concat());
    assert_eq!(entry(Body::End).chain_after(Some(&HASH)), expected);
}
