//! Files whose checksums are right, whatever they hold.

use instep::Status::{BadArgument, FileAltered, LimitExceeded};
use instep::codec::encode;
use instep::{Limits, MemberId, Random, Report, Save, Seat};

use crate::forge::{self, Block, Records};
use crate::{REPORT, SAVE, assert_refused, open_report, open_save};

/// A fixture after a change to its blocks.
fn edited(fixture: &[u8], edit: impl FnOnce(&mut Vec<Block>)) -> Vec<u8> {
    let mut blocks = forge::blocks(fixture);
    edit(&mut blocks);
    forge::file(fixture[12].into(), 1, &blocks)
}

/// The fixture's save, with other records.
fn save_with(records: &Records) -> Vec<u8> {
    edited(SAVE, |blocks| drop(blocks.splice(1..blocks.len() - 1, records.blocks())))
}

#[test]
fn the_second_writer_makes_the_same_envelope() {
    assert_eq!((edited(SAVE, |_| ()), edited(REPORT, |_| ())), (SAVE.into(), REPORT.into()));
}

#[test]
fn no_records_and_megabytes_that_do_not_compress_both_come_back() {
    let mut noise = vec![0; 3 << 20];
    Random::from_seed(1).fill(&mut noise);
    for (records, content) in [(vec![], None), (vec![("map", 0, &*noise)], Some(&*noise))] {
        let save = open_save(&save_with(&Records::new(&records))).unwrap();
        let again = open_save(&save.export().unwrap()).unwrap();
        assert!(again.read("map", 0) == content && again.record_count() == records.len());
    }
}

#[test]
fn a_report_with_as_many_records_and_ranges_as_it_can_list_comes_back() {
    let mut report = open_report(REPORT).unwrap();
    let mut largest = report.differences[0].clone();
    largest.ranges = vec![largest.ranges[1].clone(); 256];
    largest.host = largest.host.map(|content| content.slice(..45_002));
    largest.member = largest.member.map(|content| content.slice(..45_002));
    report.differences = vec![largest; 1024];
    for (difference, id) in report.differences.iter_mut().zip(0..) {
        difference.id = id;
    }
    assert!(open_report(&report.export().unwrap()).unwrap() == report);
}

#[test]
fn records_at_the_limits_open_and_one_more_does_not() {
    let limits = |bytes, records| {
        let mut limits = Limits::default();
        (limits.store_bytes, limits.store_records) = (bytes, records);
        limits
    };
    let open = |limits| Save::open(SAVE, "", &limits);
    open(limits(90_015, 5)).unwrap();
    let words = "needs a `store_bytes` of 90015, and the limit is 90014";
    assert_refused(open(limits(90_014, 5)), LimitExceeded, words);
    assert_refused(open(limits(90_015, 4)), LimitExceeded, "`store_records` of 5");
    let report = Report::open(REPORT, "", &limits(1000, 5));
    assert_refused(report, LimitExceeded, "the desync report needs a `store_bytes` of 90005");
}

#[test]
fn a_huge_size_is_refused_before_anything_is_allocated_for_it() {
    let empty = || Records::new(&[]);
    for huge in [1 << 40, u64::MAX] {
        for records in [Records { bytes: huge, ..empty() }, Records { count: huge, ..empty() }] {
            assert_refused(open_save(&save_with(&records)), LimitExceeded, &huge.to_string());
        }
        let packed = edited(SAVE, |blocks| blocks[1] = encode(&(1, 1u8, [0u8; 32], huge)).into());
        assert_refused(open_save(&packed), FileAltered, "cannot pack into");
        let name = edited(SAVE, |blocks| blocks[0] = encode(&huge).into());
        assert_refused(open_save(&name), FileAltered, "in the block at byte 32");
        let ranges = edited(REPORT, |blocks| blocks[1] = encode(&("map", 0u8, huge)).into());
        assert_refused(open_report(&ranges), FileAltered, "in the block at byte");
    }
    let block = edited(SAVE, |blocks| blocks[0] = vec![0; (1 << 20) + 1]);
    assert_refused(open_save(&block[..40]), FileAltered, "claims 1048577 bytes");
}

#[test]
fn records_that_are_not_what_their_summary_says_are_refused() {
    let zeros = vec![0; 8 << 20];
    let honest = || Records::new(&[("map", 0, &zeros), ("map", 1, b"x")]);
    for lie in [
        Records { bytes: 1000, ..honest() },
        Records { bytes: 9 << 20, ..honest() },
        Records { count: 1, ..honest() },
        Records { count: 3, ..honest() },
        Records { state_hash: [0; 32], ..honest() },
        Records { packed: vec![], ..honest() },
        Records::new(&[("map", 1, b"b"), ("map", 0, b"a")]),
    ] {
        assert_refused(open_save(&save_with(&lie)), FileAltered, "the save is altered");
    }
}

#[test]
fn a_block_too_few_or_too_many_is_refused() {
    let fewer = edited(SAVE, |blocks| drop(blocks.remove(2)));
    assert_refused(open_save(&fewer), FileAltered, "a block is missing");
    let more = edited(SAVE, |blocks| blocks.insert(3, vec![1]));
    assert_refused(open_save(&more), FileAltered, "is one too many");
}

#[test]
fn a_range_outside_its_record_is_refused() {
    for range in [[0, 6, 0, 0], [0, 5, 0, 1], [3, 2, 0, 0u32]] {
        let file = edited(REPORT, |blocks| blocks[2] = encode(&("units", 1u8, vec![range])).into());
        assert_refused(open_report(&file), FileAltered, r#"is outside record 1 of "units""#);
    }
}

#[test]
fn what_could_not_be_opened_is_not_written() {
    let save = |edit: fn(&mut Save)| {
        let mut save = open_save(SAVE).unwrap();
        edit(&mut save);
        save.export()
    };
    assert_refused(save(|it| it.settings = vec![0; 1 << 20].into()), LimitExceeded, "1048576");
    assert_refused(save(|it| it.turn.active.push(Seat(9))), BadArgument, "active seat 9");
    let nobody = save(|it| it.seats.extend([(Seat(2), Some(MemberId(0)))]));
    assert_refused(nobody, BadArgument, "member 0");

    let report = |edit: fn(&mut Report)| {
        let mut report = open_report(REPORT).unwrap();
        edit(&mut report);
        report.export()
    };
    assert_refused(report(|it| it.differences.reverse()), BadArgument, "out of order");
    assert_refused(report(|it| it.differences[0].table = "t".repeat(129)), LimitExceeded, "129");
    assert_refused(report(|it| it.differences[1].host = None), BadArgument, "no side has");
    assert_refused(report(|it| it.witnesses[0].name = "n".repeat(257)), LimitExceeded, "257");
    let crowd = report(|it| it.witnesses.resize(1025, it.witnesses[0].clone()));
    assert_refused(crowd, LimitExceeded, "1025 witnesses");
}

#[test]
fn no_change_to_a_block_makes_the_reader_panic_or_open_what_it_cannot_write() {
    let (mut random, mut opened) = (Random::from_seed(4), 0);
    for fixture in [SAVE, REPORT].repeat(2000) {
        let file = edited(fixture, |blocks| {
            let index = random.below(blocks.len() as u64 - 1) as usize;
            let at = random.below(blocks[index].len() as u64) as usize;
            let edges = [0, 1, 251, 252, 253, random.next_u64() as u8];
            blocks[index][at] = edges[random.below(6) as usize];
        });
        if let Ok(save) = open_save(&file) {
            open_save(&save.export().unwrap()).unwrap();
            opened += 1;
        } else if let Ok(report) = open_report(&file) {
            assert_eq!(open_report(&report.export().unwrap()).unwrap(), report);
            assert!(!report.to_string().contains(|it: char| it.is_control() && it != '\n'));
            opened += 1;
        }
    }
    assert!((100..3900).contains(&opened), "{opened} of 4000 opened");
}
