//! Replays whose checksums are right, whatever they hold.

use instep::action_log::Body;
use instep::codec::{decode, encode};

use super::fixture::{FIXTURE, its_build};
use super::forge::{Block, Records};
use super::*;
use crate::support::memory::peak_mib;

type EntryBlock = (u8, Entry, Option<blake3::Hash>, u32);

/// The fixture after a change to its blocks: the head, four names, the first keyframe in three, and
/// from [`FIRST_ENTRY`] on its entries.
fn edited(edit: impl FnOnce(&mut Vec<Block>)) -> Vec<u8> {
    let mut blocks = forge::blocks(FIXTURE);
    edit(&mut blocks);
    forge::file(REPLAY, 1, &blocks)
}

const FIRST_ENTRY: usize = 8;
const ROUNDS: usize = 600;

/// The fixture's start, and then `count` entries that are no checkpoints.
fn endless(count: u64, body: impl Fn(&Entry, u64) -> Body) -> Vec<u8> {
    edited(|blocks| {
        let (_, model, ..): EntryBlock = decode(&blocks[FIRST_ENTRY]).unwrap();
        let entries = (1..=count).map(|version| {
            let mut entry = model.clone();
            (entry.version, entry.is_checkpoint) = (Version(version), false);
            entry.body = body(&model, version);
            encode(&(0u8, entry, None::<u8>, 0u8)).into()
        });
        blocks.splice(FIRST_ENTRY..blocks.len() - 1, entries);
    })
}

#[track_caller]
fn assert_damaged(bytes: &[u8], status: Status, words: &str) {
    let opened = Replay::open(bytes, "", &Limits::default());
    assert_refused(opened.and_then(|it| it.damage().cloned().map_or(Ok(()), Err)), status, words);
}

/// Takes whatever a peer gives, as a game with no rules would, until the match ends.
fn go_through(start: impl FnOnce(&mut Peer) -> Result<()>, config: Config) -> Vec<Event> {
    let driver = Driver::offline(config).unwrap();
    let (mut peer, mut events) = (driver.peer(), Vec::new());
    if start(&mut peer).is_err() {
        return events;
    }
    while !matches!(events.last(), Some(Event::MatchEnded(_))) {
        if let Some(event) = peer.next_event() {
            if let Event::Load { load, .. } = event {
                peer.loaded(load).unwrap();
            }
            events.push(event);
            continue;
        }
        let turn = peer.match_info().unwrap().turn.clone();
        // Looking may apply the library's own entries, and so end the match.
        let Some(_) = peer.next_entry().unwrap() else {
            events.push(peer.next_event().expect("it has stopped short of the end"));
            continue;
        };
        if peer.verify_entry(&turn, None) != Ok(false) {
            peer.applied().unwrap();
        }
    }
    events
}

fn play_at_full_speed(peer: &mut Peer, replay: &Replay) -> Result<()> {
    let mut options = PlaybackOptions::default();
    options.speed_percent = FULL_SPEED;
    peer.start_playback(replay, &options)
}

#[test]
fn items_out_of_place_are_damage() {
    let altered = |edit: fn(&mut Vec<Block>), words| {
        assert_damaged(&edited(edit), Status::FileAltered, words)
    };
    altered(|it| it.swap(FIRST_ENTRY + 1, FIRST_ENTRY + 2), "entry 3 is out of order");
    altered(|it| drop(it.drain(5..FIRST_ENTRY)), "an entry comes before any keyframe");
    altered(|it| drop(it.drain(1..it.len() - 1)), "it ends before any keyframe");
    altered(|it| it.insert(it.len() - 1, it[FIRST_ENTRY].clone()), "follows the end");
    altered(|it| drop(it.splice(5..5, it[5..FIRST_ENTRY].to_vec())), "keyframe 0 is out of order");
    altered(|it| it[1] = encode(&(2u8, 1u8, "x".repeat(257))).into(), "a name has 257 bytes");
    altered(|it| it[FIRST_ENTRY] = vec![99], "in the block at byte");
    let newer = forge::file(REPLAY, 2, &forge::blocks(FIXTURE));
    assert_damaged(&newer, Status::FileTooNew, "the replay has format 2");
}

#[test]
fn nothing_in_a_file_takes_memory_past_the_limits() {
    let with_records =
        |records: Records| edited(|it| drop(it.splice(6..FIRST_ENTRY, records.blocks())));
    let huge = with_records(Records { bytes: 1 << 40, ..Records::new(&[]) });
    let zeros = Records::new(&[("map", 0, &vec![0; 64 << 20])]);
    let bomb = with_records(Records { bytes: 100_000, ..zeros });
    let long_name = edited(|it| it[1] = encode(&(2u8, 1u8, u64::MAX)).into());
    let crowd = endless(4200, |_, version| Body::Arrival(MemberId(100 + version)));
    let unsaved = endless(1000, |model, _| model.body.clone());

    let peak = peak_mib(|| {
        assert_damaged(&huge, Status::LimitExceeded, "needs a `store_bytes` of 1099511627776");
        let playing =
            play_at_full_speed(&mut Driver::offline(its_build()).unwrap().peer(), &open(&bomb));
        assert_refused(playing, Status::FileAltered, "the replay is altered");
        assert_damaged(&long_name, Status::FileAltered, "in the block at byte");
        assert_damaged(&crowd, Status::FileAltered, "has too many members");

        let mut config = its_build();
        (config.limits.payload_bytes, config.limits.log_bytes) = (1000, 64 << 10);
        let events = go_through(|peer| play_at_full_speed(peer, &open(&unsaved)), config);
        let [.., Event::PlaybackEnded { damage: Some(damage), .. }, _] = &events[..] else {
            panic!("{events:?}");
        };
        assert!(damage.to_string().contains("the log since the last checkpoint"), "{damage}");
    });
    assert!(peak < 12, "{peak} MiB");
}

#[test]
fn any_change_to_its_blocks_ends_in_a_refusal_or_an_end() {
    let mut random = Random::from_seed(6);
    let mut ends = 0;
    for _ in 0..ROUNDS {
        let bytes = edited(|blocks| {
            let [at, other] = [0; 2].map(|_| random.below(blocks.len() as u64 - 1) as usize);
            let offset = random.below(blocks[at].len() as u64) as usize;
            match random.below(8) {
                0 => blocks.swap(at, other),
                1 => drop(blocks.drain(at.min(other)..at.max(other))),
                2 => blocks[at][offset] = random.next_u64() as u8,
                _ => blocks[at][offset] = random.below(8) as u8,
            }
        });
        let target = Version(random.below(30));
        let events =
            go_through(|peer| peer.verify_replay(&bytes, &VerifyOptions::default()), its_build());
        assert_eq!(events.last(), Some(&Event::MatchEnded(MatchEnd::ReplayEnded)));
        let Ok(replay) = Replay::open(&bytes, "", &Limits::default()) else { continue };
        go_through(|peer| peer.sync_test_replay(&replay, u64::MAX), its_build());
        let seek = |peer: &mut Peer| {
            play_at_full_speed(peer, &replay).and_then(|()| peer.seek_playback(target))
        };
        ends += usize::from(!go_through(seek, its_build()).is_empty());
    }
    assert!(ends > ROUNDS / 2, "only {ends} played");
}
