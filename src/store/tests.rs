use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::codes::Status;

type Model = BTreeMap<(&'static str, u64), Vec<u8>>;

fn empty(limits: Limits) -> Store {
    Store::new(Version(0), Records::default(), limits)
}

fn hash_of(records: &[(&str, u64, &[u8])]) -> Hash {
    let mut store = empty(Limits::default());
    for &(table, id, content) in records {
        store.stage(table, id, Some(content)).unwrap();
    }
    store.staged_hash()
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
