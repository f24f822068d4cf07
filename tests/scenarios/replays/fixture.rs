//! A replay that was recorded once, and that every later version must play and verify. Never record
//! it again, nor change the rules of its game: a new format gets a new file beside it.
//!
//! It has every kind of entry, salted rolls, both waivers, a repair, a change of host and a resume.

use blake3::Hash;

use super::*;

pub const FIXTURE: &[u8] = include_bytes!("../../formats/fixtures/format-1.replay");

pub fn its_build() -> Config {
    let mut config = config("Viewer");
    config.content.insert("rules".into(), b"classic".into());
    config.salted_rolls = true;
    config
}

fn hex(hash: [u8; 32]) -> String {
    Hash::from(hash).to_string()
}

#[test]
fn it_says_what_it_is() {
    let replay = open(FIXTURE);
    assert_eq!(
        (replay.game_version(), replay.seed(), replay.recorded_by()),
        ("1.0", 7, MemberId(3))
    );
    assert_eq!(
        (Vec::from_iter(replay.content()), replay.settings()),
        (vec!["rules"], &b"fog=on\0\xff"[..])
    );
    let seats = (0..4).map(|seat| (Seat(seat), Some(MemberId(u64::from(seat) + 1))));
    assert_eq!(replay.seats(), &seats.collect());
    assert_eq!(
        Vec::from_iter(replay.names().values()),
        ["Player 0", "Player 1", "小波", "Player 3"]
    );
    assert_eq!(Vec::from_iter(replay.keyframes()), [0, 10, 20, 25].map(Version));
    assert_eq!((replay.action_count(), replay.duration()), (15, ms(8580)));
    assert!(replay.is_finished() && !replay.has_gaps() && replay.damage().is_none());
}

#[test]
fn it_plays_from_its_start_and_from_each_keyframe() {
    let mut table = Table::new();
    table.add(its_build());
    table[0].peer().start_playback(&open(FIXTURE), &PlaybackOptions::default()).unwrap();
    for keyframe in [0, 10, 20, 25] {
        table.forget();
        table[0].peer().seek_playback(Version(keyframe)).unwrap();
        table.until(|table| table[0].match_ends() == [MatchEnd::Finished]);
        let (version, state, chain) = table[0].position().unwrap();
        assert_eq!((version, table[0].game.tally), (Version(25), 2_917_188_041_140_160_183));
        assert_eq!(hex(state), "488f5749367cff63bce923b5f7848648fb0c1cae1a9150596880d1f78f143322");
        assert_eq!(hex(chain), "45708c7eee3a76c96390c9989a86d4ba3453359033ffa571b71ea71bb38c86fa");
        assert!(!table[0].loads().contains(&LoadCause::Repair));
    }
}

#[test]
fn it_verifies() {
    let found = verify_as(its_build(), FIXTURE, &VerifyOptions::default());
    assert_verdict(&found, Verdict::Verified, 25, "verified up to version 25");
    let digest = "3e44fa11b6bab0f2f91cb305a286cbf29a10a66c136a90911a1b93f1fbd6d896";
    assert_eq!(hex(found.final_digest), digest);
}
