use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::diff::tests::{act, below, contents, noise};
use super::*;
use crate::codes::Status;
use crate::random::Random;

type Model = BTreeMap<(&'static str, u64), Vec<u8>>;

fn empty(limits: Limits) -> Store {
    Store::new(Version(0), Records::default(), limits)
}

pub(super) fn records(records: &[(&str, u64, &[u8])]) -> Records {
    let mut store = empty(Limits::default());
    for &(table, id, content) in records {
        store.stage(table, id, Some(content)).unwrap();
    }
    store.checkpoint(Version(0));
    store.records
}

fn hash_of(contents: &[(&str, u64, &[u8])]) -> Hash {
    records(contents).totals().hash()
}

/// The records, and how many steps they took.
fn rebuild(mut view: View) -> (Records, usize) {
    let (records, steps) = (1..).find_map(|steps| Some((view.step()?, steps))).unwrap();
    assert_eq!(records.totals().summary(), view.summary());
    (records, steps)
}

#[test]
fn the_state_hash_is_as_the_protocol_describes() {
    let digests = [
        blake3::hash(b"hillmap\x07\0\0\0\0\0\0\0\x03"),
        blake3::hash(b"units\x01\0\0\0\0\0\0\0\x05"),
    ];
    let word = |digest: &Hash, i: usize| u64::from_le_bytes(digest.as_bytes().as_chunks().0[i]);
    let sum: Vec<u8> = (0..4)
        .flat_map(|i| word(&digests[0], i).wrapping_add(word(&digests[1], i)).to_le_bytes())
        .collect();
    assert_eq!(hash_of(&[("map", 7, b"hill"), ("units", 1, b"")]), blake3::hash(&sum));
}

#[test]
fn the_hash_tells_apart_what_only_looks_alike() {
    let stores: [&[(&str, u64, &[u8])]; 6] = [
        &[],
        &[("a", 1, b"")],
        &[("ab", 1, b"c")],
        &[("b", 1, b"ca")],
        &[("a", 1, b"x"), ("a", 2, b"y")],
        &[("a", 1, b"y"), ("a", 2, b"x")],
    ];
    let distinct: std::collections::BTreeSet<_> =
        stores.iter().map(|records| *hash_of(records).as_bytes()).collect();
    assert_eq!(distinct.len(), stores.len());
}

#[test]
fn a_write_past_a_limit_is_refused_and_changes_nothing() {
    let mut store = empty(Limits { store_bytes: 10, store_records: 2, ..Limits::default() });
    store.stage("t", 1, Some(&[1; 6])).unwrap();
    store.stage("t", 2, Some(&[2; 4])).unwrap();
    let before = store.staged_hash();

    for (id, content) in [(2, &[3; 5][..]), (3, &[])] {
        assert_eq!(
            store.stage("t", id, Some(content)).unwrap_err().status(),
            Status::LimitExceeded
        );
    }
    assert_eq!(store.staged_hash(), before);
    assert_eq!(store.stage("t", 1, Some(&[4; 6])), Ok(()), "a replacement needs no more room");
}

#[test]
fn the_oldest_checkpoints_go_first_when_the_budget_is_spent() {
    let mut store = empty(Limits { retained_bytes: 25_000, ..Limits::default() });
    for version in 0..6 {
        store.stage("blob", 0, Some(&[version as u8; 10_000])).unwrap();
        store.checkpoint(Version(version));
    }
    let held = |store: &Store| -> Vec<_> {
        (0..6).filter(|&version| store.read_at(Version(version), "blob", 0).is_ok()).collect()
    };
    assert_eq!(held(&store), [3, 4, 5]);
    store.retain_from(Version(5));
    assert_eq!((held(&store), store.retained_bytes()), (vec![5], 0));
}

#[test]
fn hundreds_of_checkpoints_of_a_large_blob_fit_and_are_rebuilt_in_steps() {
    let random = &mut Random::from_seed(1);
    let [.., mut blob, _] = contents(3_000_000, random);
    let mut store = empty(Limits::default());
    let mut hashes = Vec::new();
    for version in 0..=400 {
        act(&mut blob, random);
        hashes.push(blake3::hash(&blob));
        store.stage("blob", 0, Some(&blob)).unwrap();
        store.checkpoint(Version(version));
    }
    assert!(store.retained_bytes() <= Limits::default().retained_bytes / 8);
    for version in [0, 1, 199, 390, 399] {
        let (records, steps) = rebuild(store.view_at(Version(version)).unwrap());
        let rebuilt = &records.find("blob", 0).1.unwrap().bytes;
        assert_eq!(blake3::hash(rebuilt), hashes[version as usize]);
        assert!(store.read_at(Version(version), "blob", 0).unwrap().as_ref() == Some(rebuilt));
        assert_eq!(steps > 1, version < 399, "only the newest few are whole");
    }
}

#[test]
fn every_retained_checkpoint_reads_back_exactly_whether_patched_or_whole() {
    for seed in 0..12 {
        let random = &mut Random::from_seed(seed);
        let mut store = empty(Limits { retained_bytes: 150_000, ..Limits::default() });
        let mut state = contents(300 + below(9000, random), random).map(Some);
        let (mut states, mut views) = (Vec::new(), Vec::new());
        for version in 0..60 {
            for (id, content) in (0..).zip(&mut state) {
                match (below(40, random), &mut *content) {
                    (0, _) => *content = None,
                    (1, _) | (_, None) => *content = Some(noise(1 + below(3000, random), random)),
                    (..25, Some(content)) => act(content, random),
                    _ => {}
                }
                store.stage("t", id, content.as_deref()).unwrap();
            }
            // A view outlasts whatever becomes of its checkpoint.
            views.push((version, store.staged_view()));
            store.checkpoint(Version(version as u64));
            states.push(state.clone());
            let earlier = below(version + 1, random);
            views.extend(store.view_at(Version(earlier as u64)).map(|view| (earlier, view)));
            assert!(store.retained_bytes() <= 150_000);
        }
        let held =
            (0..60).filter_map(|version| Some((version, store.view_at(Version(version as u64))?)));
        let held: Vec<_> = held.collect();
        assert!(held.len() > 30, "{} are held", held.len());
        for &(version, _) in &held {
            for (id, content) in (0..).zip(&states[version]) {
                let read = store.read_at(Version(version as u64), "t", id).unwrap();
                assert!(read.as_deref() == content.as_deref(), "{seed}: {id} at {version}");
            }
        }
        for (version, view) in views.into_iter().chain(held) {
            let (records, _) = rebuild(view);
            for (id, content) in (0..).zip(&states[version]) {
                let read = records.find("t", id).1.map(|record| &record.bytes[..]);
                assert!(read == content.as_deref(), "{seed}: {id} at {version}");
            }
        }
        store.retain_from(Version(59));
        assert_eq!(store.retained_bytes(), 0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 64,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_retained_checkpoint_matches_a_plain_map(
        rounds in vec((vec((0..2usize, 0..4u64, option::of(vec(0..3u8, 0..3))), 0..6), any::<bool>()), 1..10),
    ) {
        const TABLES: [&str; 2] = ["tiles", "units"];
        let mut store = empty(Limits::default());
        let mut models = vec![Model::new()];
        for (writes, keep) in rounds {
            let mut model = models.last().unwrap().clone();
            for (table, id, content) in writes {
                store.stage(TABLES[table], id, content.as_deref()).unwrap();
                match content {
                    Some(content) => model.insert((TABLES[table], id), content),
                    None => model.remove(&(TABLES[table], id)),
                };
            }
            if keep {
                store.checkpoint(Version(models.len() as u64));
                models.push(model);
            } else {
                store.discard_staged();
            }
            let fresh: Vec<_> =
                models.last().unwrap().iter().rev().map(|(&(t, id), c)| (t, id, &c[..])).collect();
            prop_assert_eq!(store.staged_hash(), hash_of(&fresh));
            prop_assert_eq!(store.records().totals().hash(), hash_of(&fresh));
        }
        for (version, model) in models.iter().enumerate() {
            for key @ (table, id) in TABLES.into_iter().flat_map(|t| (0..4).map(move |id| (t, id))) {
                let record = store.read_at(Version(version as u64), table, id).unwrap();
                prop_assert_eq!(record.map(|r| r.to_vec()), model.get(&key).cloned());
            }
        }
    }
}
