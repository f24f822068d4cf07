use super::*;
use crate::random::Random;

/// Contents of the kinds that mislead a differ, and one that does not.
pub fn contents(bytes: usize, random: &mut Random) -> [Vec<u8>; 5] {
    let noise = noise(bytes, random);
    let fields = noise.iter().enumerate().map(|(at, byte)| if at % 8 == 0 { byte % 4 } else { 0 });
    let sparse = noise.iter().enumerate().map(|(at, &byte)| if at % 4000 < 40 { byte } else { 0 });
    let periodic = (0..bytes).map(|at| noise[at % 7]).collect();
    [vec![0; bytes], periodic, sparse.collect(), fields.collect(), noise]
}

pub fn noise(bytes: usize, random: &mut Random) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    random.fill(&mut noise);
    noise
}

pub fn below(bound: usize, random: &mut Random) -> usize {
    random.below(bound as u64) as usize
}

/// Edits five places, and sometimes inserts or removes bytes.
pub fn act(content: &mut Vec<u8>, random: &mut Random) {
    for _ in 0..5 {
        let at = below(content.len(), random);
        content[at] ^= 1 + below(3, random) as u8;
    }
    let (at, count) = (below(content.len(), random), 1 + below(100, random));
    match below(6, random) {
        0 => drop(content.splice(at..at, noise(count, random))),
        1 => drop(content.drain(at..(at + count).min(content.len() - 1))),
        _ => {}
    }
}

/// The edits, checked to be all that differs, and how many steps they took.
fn edits(old: &[u8], new: &[u8]) -> (Vec<Edit>, usize) {
    let mut differ = Differ::new(Bytes::copy_from_slice(old), Bytes::copy_from_slice(new));
    let (mut edits, mut steps) = (Vec::new(), 0);
    Effort::finish(|effort| {
        steps += 1;
        while let Some(edit) = differ.next(effort)? {
            edits.push(edit);
        }
        Some(())
    });
    let mut passed = (0, 0);
    for edit in &edits {
        assert!(old[passed.0..edit.old.start] == new[passed.1..edit.new.start], "before {edit:?}");
        passed = (edit.old.end, edit.new.end);
    }
    assert!(old[passed.0..] == new[passed.1..], "after the last edit");
    (edits, steps)
}

fn new_bytes(edits: &[Edit]) -> usize {
    edits.iter().map(|edit| edit.new.len()).sum()
}

#[test]
fn a_run_ends_at_the_first_unequal_byte_or_at_its_limit() {
    let zeros = [0; 20_000];
    for at in (0..70).chain([4087, 4088, 8184, 19_999]) {
        let mut other = zeros;
        other[at] = 1;
        assert_eq!(common_prefix(&zeros, &other, usize::MAX), at);
        assert_eq!(common_suffix(&zeros, &other, usize::MAX), 19_999 - at);
        assert_eq!(common_prefix(&zeros, &zeros, at), at);
    }
}

#[test]
fn one_insertion_or_removal_is_one_edit_of_its_size() {
    let random = &mut Random::from_seed(1);
    for old in contents(50_000, random) {
        for _ in 0..20 {
            let (at, count) = (below(old.len(), random), 1 + below(5000, random));
            let new = [&old[..at], &noise(count, random), &old[at..]].concat();
            let sizes = |(edits, _): (Vec<Edit>, _)| -> Vec<_> {
                edits.iter().map(|edit| (edit.old.len(), edit.new.len())).collect()
            };
            assert_eq!(sizes(edits(&old, &new)), [(0, count)]);
            assert_eq!(sizes(edits(&new, &old)), [(count, 0)]);
        }
    }
}

#[test]
fn scattered_edits_cost_about_their_size_in_any_content() {
    let random = &mut Random::from_seed(2);
    for round in 0..10 {
        for (kind, old) in contents(500_000, random).into_iter().enumerate() {
            let mut new = old.clone();
            (0..30).for_each(|_| act(&mut new, random));
            // The actions write about 150 bytes, insert 250 and remove as many. Where content repeats,
            // a shift can pass for a few edits.
            let most = [1500, 8000, 8000, 1500, 1500][kind];
            for (edits, _) in [edits(&old, &new), edits(&new, &old)] {
                assert!(new_bytes(&edits) < most, "{round}, {kind}: {}", new_bytes(&edits));
            }
        }
    }
}

#[test]
fn a_large_insertion_or_a_moved_block_costs_no_more_than_its_size() {
    let random = &mut Random::from_seed(3);
    let [.., fields, noise] = contents(1_000_000, random);
    for old in [&fields, &noise] {
        let [.., extra, _] = contents(300_000, random);
        let inserted = [&old[..200_000], &extra, &old[200_000..]].concat();
        let moved =
            [&old[..100_000], &old[150_000..900_000], &old[100_000..150_000], &old[900_000..]];
        for (mut new, bytes) in [(inserted, 300_000), (moved.concat(), 50_000)] {
            (0..10).for_each(|_| act(&mut new, random));
            let (edits, _) = edits(old, &new);
            assert!(new_bytes(&edits) < bytes + 2000, "{} for {bytes}", new_bytes(&edits));
        }
    }
}

#[test]
fn the_work_is_linear_whatever_the_contents() {
    let random = &mut Random::from_seed(4);
    let mut steps = |bytes| {
        let (olds, news) = (contents(bytes, random), contents(bytes + 77, random));
        let shuffled = olds.clone().map(|old| old.rchunks(3000).collect::<Vec<_>>().concat());
        let pairs = olds.iter().zip(&news).chain(olds.iter().zip(news.iter().rev()));
        pairs
            .chain(olds.iter().zip(&shuffled))
            .map(|(old, new)| edits(old, new).1)
            .collect::<Vec<_>>()
    };
    let (small, large) = (steps(50_000), steps(400_000));
    assert!(
        small.iter().zip(&large).all(|(small, large)| *large <= 12 * small),
        "{small:?} {large:?}"
    );
}
