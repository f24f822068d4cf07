//! Files that were written once, and that every later version must open. Never write them again:
//! a new format gets new files beside them.

use std::time::Duration;

use blake3::Hash;
use instep::{DesyncCause, Evidence, MemberId, Report, Save, Seat, Turn, Version};

use crate::forge::Records;
use crate::{REPORT, SAVE, open_report, open_save};

const ANN: MemberId = MemberId(76_561_197_960_287_930);
const BO: MemberId = MemberId(42);

fn map() -> Vec<u8> {
    b"plain hills river ".repeat(5000)
}

fn check_save(save: &Save) {
    assert_eq!((&*save.game, &*save.game_version), ("Outposts", "1.0"));
    assert_eq!((save.seed, save.version), (0x0123_4567_89ab_cdef, Version(70_000)));
    assert_eq!((save.actions, save.netcode()), (69_000, instep::Netcode::Turns));
    assert!(!save.is_solo);
    assert_eq!(save.chain_hash, std::array::from_fn(|index| index as u8));
    let seats = [(0, Some(ANN)), (1, None), (7, Some(BO)), (300, Some(MemberId(43)))];
    assert_eq!(save.seats, seats.map(|(seat, holder)| (Seat(seat), holder)).into());
    assert_eq!(save.names, [(BO, "小波".into()), (ANN, "Ann".into())].into());
    assert_eq!(save.bans, [MemberId(900), MemberId(5)]);
    assert_eq!(save.turn, Turn { id: 251, active: vec![Seat(7), Seat(0)] });
    assert_eq!(save.settings, b"fog=on\0\xff"[..]);
    assert_eq!(save.turn_limit, Some(Duration::from_secs(180)));
    assert_eq!(save.turn_left, Duration::from_millis(42_500));

    let map = map();
    let wanted: [(_, _, &[u8]); _] = [
        ("map", 0, &map),
        ("units", 0, b""),
        ("units", 1, b"scout"),
        ("units", u64::MAX, b"\0\x01\xfe\xff"),
        ("城市", 5, "长安".as_bytes()),
    ];
    let keys = save.tables().flat_map(|table| save.ids(table).map(move |id| (table, id)));
    let records: Vec<_> =
        keys.map(|(table, id)| (table, id, save.read(table, id).unwrap())).collect();
    assert_eq!(records, wanted);
    assert_eq!((save.record_count(), save.record_bytes()), (5, 90_015));
    assert_eq!(
        (save.read("units", 2), save.read("none", 0), save.ids("none").len()),
        (None, None, 0)
    );
    assert_eq!(save.state_hash(), Records::new(&wanted).state_hash);
    assert_eq!(
        Hash::from(save.state_hash()).to_hex().as_str(),
        "2402e7473eb49dc9302941d11699f04fb1e63ac71746cdcbd4efe99ac6a00c6b"
    );
}

fn check_report(report: &Report) {
    assert_eq!((&*report.game, &*report.game_version), ("Outposts", "1.0"));
    assert_eq!((report.cause, report.evidence), (DesyncCause::Mismatch, Evidence::Compared));
    assert_eq!((report.version, report.agreed), (Version(412), Version(409)));
    let action = report.action.as_ref().unwrap();
    assert_eq!((action.seat, action.member), (Some(Seat(7)), Some(BO)));
    assert_eq!(action.bytes, b"move 1 to 12,7\0"[..]);
    assert_eq!((report.host, report.member, report.unlisted), (ANN, BO, 300));

    let witnesses = report.witnesses.iter().map(|it| (it.member, &*it.name, it.state_hash));
    let wanted = [
        (ANN, "Ann", Some([0xaa; 32])),
        (BO, "小波", Some([0xbb; 32])),
        (MemberId(43), "Cy", Some([0xbb; 32])),
        (MemberId(44), "Di", None),
    ];
    assert_eq!(witnesses.collect::<Vec<_>>(), wanted);
    assert!(report.is_host_alone());

    let (hosts_map, mut members_map) = (map(), map());
    members_map[6..11].copy_from_slice(b"swamp");
    members_map.splice(45_000..45_000, *b"\x1b\xff");
    let differences = report.differences.iter().map(|it| {
        let ranges: Vec<_> =
            it.ranges.iter().map(|at| (at.host.clone(), at.member.clone())).collect();
        (&*it.table, it.id, it.host.as_deref(), it.member.as_deref(), ranges)
    });
    let map_ranges = vec![(6..11, 6..11), (45_000..45_000, 45_000..45_002)];
    let wanted = [
        ("map", 0, Some(&*hosts_map), Some(&*members_map), map_ranges),
        ("units", 1, Some(b"scout"), None, vec![(0..5, 0..0)]),
        ("units", u64::MAX, None, Some(b""), vec![]),
    ];
    assert_eq!(differences.collect::<Vec<_>>(), wanted);
}

#[test]
fn the_save_of_format_1_has_every_field_and_keeps_it_when_written_again() {
    let save = open_save(SAVE).unwrap();
    check_save(&save);
    check_save(&open_save(&save.export().unwrap()).unwrap());
}

#[test]
fn the_report_of_format_1_has_every_field_and_keeps_it_when_written_again() {
    let report = open_report(REPORT).unwrap();
    check_report(&report);
    check_report(&open_report(&report.export().unwrap()).unwrap());
}

#[test]
fn what_is_absent_stays_absent() {
    let mut save = open_save(SAVE).unwrap();
    (save.turn_limit, save.turn, save.seats) = Default::default();
    let again = open_save(&save.export().unwrap()).unwrap();
    assert_eq!((again.turn_limit, again.turn, again.seats), Default::default());

    let mut report = open_report(REPORT).unwrap();
    (report.action, report.differences, report.witnesses) = Default::default();
    for (cause, evidence) in
        [(DesyncCause::Failure, Evidence::HostForgot), (DesyncCause::Check, Evidence::MemberSilent)]
    {
        (report.cause, report.evidence) = (cause, evidence);
        assert_eq!(open_report(&report.export().unwrap()).unwrap(), report);
    }
}
