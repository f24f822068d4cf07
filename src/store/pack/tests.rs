use std::iter::repeat_with;

use bytes::Bytes;

use super::*;
use crate::codec::{self, Malformed};
use crate::random::Random;
use crate::store::diff::tests::{act, below, contents, noise};
use crate::store::tests::records;
use crate::store::{Records, Summary};

fn pack(target: &Records, base: Option<&Records>) -> Vec<u8> {
    let mut packer = Packer::new(target.clone().into(), base.cloned().map(Into::into));
    repeat_with(|| packer.step()).flatten().next().unwrap().chunks.concat()
}

fn unpack(packed: &[u8], expected: Summary, base: Option<&Records>) -> Result<Unpacked, Malformed> {
    let chunks = packed.chunks(1000).map(Bytes::copy_from_slice).collect();
    let mut unpacker = Unpacker::new(chunks, expected, base.cloned());
    repeat_with(|| unpacker.step()).flatten().next().unwrap()
}

fn summary(records: &Records) -> Summary {
    records.totals().summary()
}

/// A base, and a target that has a record of each form.
fn sample() -> (Records, Records) {
    let random = &mut Random::from_seed(1);
    let mut map = noise(600_000, random);
    let base =
        records(&[("地图", 0, &map), ("units", 0, b""), ("units", 1, b"a"), ("units", 2, b"b")]);
    (0..20).for_each(|_| act(&mut map, random));
    let units = [("units", 0, &b""[..]), ("units", 1, b"c"), ("units", u64::MAX, &[7; 255])];
    (base, records(&[&[("地图", 0, &map[..])], &units[..]].concat()))
}

#[test]
fn the_whole_form_is_as_the_protocol_describes() {
    let packed = pack(&records(&[("t", 2, b"hi"), ("t", 3, b"")]), None);
    let plain = b"\x01t\x02\0\0\0\0\0\0\0\x02\0\0\0hi\0\x03\0\0\0\0\0\0\0\0\0\0\0";
    assert_eq!((packed[0], zstd::decode_all(&packed[1..]).unwrap()), (1, plain.to_vec()));
}

#[test]
fn records_come_back_as_they_were() {
    let (base, target) = sample();
    for (target, held) in [(&target, None), (&target, Some(&base)), (&Records::default(), None)] {
        let Unpacked { records, changed } =
            unpack(&pack(target, None), summary(target), held).unwrap();
        assert_eq!((summary(&records), changed), (summary(target), None));
    }
}

#[test]
fn a_delta_is_small_and_names_what_changed() {
    let (base, target) = sample();
    let delta = pack(&target, Some(&base));
    assert!(delta.len() < 1200, "{} bytes", delta.len());
    let changed = unpack(&delta, summary(&target), Some(&base)).unwrap().changed.unwrap();
    let changed: Vec<_> = changed.iter().map(|key| (&*key.table, key.id)).collect();
    assert_eq!(changed, [("units", 1), ("units", 2), ("units", u64::MAX), ("地图", 0)]);

    let nothing = unpack(&pack(&base, Some(&base)), summary(&base), Some(&base));
    assert_eq!(nothing.unwrap().changed, Some(Vec::new()));
}

#[test]
fn a_delta_gives_its_target_and_is_never_much_larger_than_the_whole() {
    let random = &mut Random::from_seed(2);
    for bytes in [1, 300, 5000, 70_000] {
        let (olds, others) =
            (contents(bytes, random), contents(bytes + below(200, random), random));
        for old in &olds {
            let mut edited = old.clone();
            (0..below(200, random)).for_each(|_| act(&mut edited, random));
            for new in others.iter().chain([&edited, &Vec::new()]) {
                let [base, target] = [old, new].map(|content| records(&[("t", 0, content)]));
                let delta = pack(&target, Some(&base));
                assert!(delta.len() <= pack(&target, None).len() + 512);
                let unpacked = unpack(&delta, summary(&target), Some(&base)).unwrap();
                assert!(unpacked.records.find("t", 0).1.unwrap().bytes == new[..]);
            }
        }
    }
}

#[test]
fn damage_anywhere_is_refused_or_changes_nothing() {
    let (base, target) = sample();
    let random = &mut Random::from_seed(3);
    for packed in [pack(&target, None), pack(&target, Some(&base))] {
        let mut refused = 0;
        for _ in 0..50 {
            let at = below(packed.len(), random);
            assert!(unpack(&packed[..at], summary(&target), Some(&base)).is_err(), "cut at {at}");
            let mut flipped = packed.clone();
            flipped[at] ^= 1 << below(8, random);
            // A frame has a few bits that zstd ignores.
            match unpack(&flipped, summary(&target), Some(&base)) {
                Ok(unpacked) => assert_eq!(summary(&unpacked.records), summary(&target)),
                Err(_) => refused += 1,
            }
        }
        assert!(refused >= 48, "{refused}");
    }
}

#[test]
fn more_than_was_announced_is_refused() {
    let (base, target) = sample();
    let expected = summary(&target);
    for packed in [pack(&target, None), pack(&target, Some(&base))] {
        for smaller in [Summary { bytes: 5000, ..expected }, Summary { records: 2, ..expected }] {
            let fault = unpack(&packed, smaller, Some(&base)).unwrap_err().0;
            assert_eq!(fault, "the checkpoint is damaged: it inflates past its announced size");
        }
    }
}

#[test]
fn a_delta_needs_its_own_base() {
    let (base, target) = sample();
    for held in [None, Some(&target)] {
        let fault = unpack(&pack(&target, Some(&base)), summary(&target), held).unwrap_err().0;
        assert!(fault.ends_with("a delta from a checkpoint that is not held"), "{fault}");
    }
}

#[test]
fn a_delta_that_breaks_a_rule_is_refused_by_name() {
    let base = records(&[("t", 0, &[1; 1000])]);
    let expected = Summary { records: 9, bytes: 1 << 30, ..summary(&base) };
    let record = |id: u64, form: u8, length: usize, bytes: &[u8]| {
        [b"\x01t", &id.to_le_bytes()[..], &(length as u32).to_le_bytes(), &[form], bytes].concat()
    };
    let patch = |operations: &[(u8, u32)]| {
        let patch: Vec<_> = operations.iter().flat_map(codec::encode).collect();
        record(0, form::PATCH, patch.len(), &patch)
    };
    for (plain, cause) in [
        (patch(&[(0, 1001)]), "reads past the end"),
        (patch(&[(0, 1000), (1, u32::MAX)]), "reads past the end"),
        (patch(&[(2, u32::MAX)]), "cannot Insert 4294967295 bytes"),
        (patch(&[(0, 0)]), "cannot Keep 0 bytes"),
        (patch(&[(3, 1)]), "variant"),
        (patch(&[(1, 1); 900]), "no smaller than its record"),
        (patch(&[(0, 999)]), "do not have its state hash"),
        (record(1, form::PATCH, 0, b""), "missing record"),
        (record(1, form::REMOVAL, 0, b""), "missing record"),
        (record(0, 3, 0, b""), "form, 3, is unknown"),
        (record(1, form::CONTENT, 1 << 30, b"short"), "failed to fill"),
        (record(1, form::CONTENT, 0, b"").repeat(2), "out of order"),
    ] {
        let frame = zstd::encode_all(&plain[..], 1).unwrap();
        let packed = [&[kind::DELTA], &base.totals().hash().as_bytes()[..], &frame].concat();
        let fault = unpack(&packed, expected, Some(&base)).unwrap_err().0;
        assert!(fault.contains(cause), "{fault:?} does not say {cause:?}");
    }
    assert!(unpack(&[9], expected, None).unwrap_err().0.ends_with("its packing, 9, is unknown"));
}
