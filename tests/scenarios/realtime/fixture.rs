//! A lockstep replay that was recorded once, and that every later version must play and verify.
//! Never record it again, nor change the rules of its game: a new format gets a new file beside it.
//!
//! It has held and late inputs, a missing seat, a pause, a change of speed and a change of host.

use blake3::Hash;

use super::replays::{open, verify, watch};
use super::*;

const FIXTURE: &[u8] = include_bytes!("../../formats/fixtures/format-1-lockstep.replay");

#[test]
fn it_plays_from_its_start_and_from_each_keyframe() {
    let keyframes = Vec::from_iter(open(FIXTURE).keyframes());
    assert_eq!(keyframes, [0, 60, 125, 144].map(Version));
    for keyframe in keyframes {
        let mut cinema = watch(FIXTURE, |_| {});
        cinema[0].peer().seek_playback(keyframe).unwrap();
        cinema.until(|cinema| cinema[0].match_ends() == [MatchEnd::Finished]);
        let World { frame, dice, runners, .. } = &cinema[0].game.world;
        let runners = Vec::from_iter(runners.iter().map(|it| (it.place, it.taps, it.missed)));
        assert_eq!(
            (*frame, *dice, runners),
            (138, 922_399_115_177_739_304, vec![(0, 10, 0), (291, 47, 0), (0, 47, 17)])
        );
        assert_eq!(cinema[0].desyncs(), []);
    }
}

#[test]
fn it_verifies() {
    let found = verify(FIXTURE, |_, _| None);
    assert_eq!(found.verdict, Verdict::Verified, "{}", found.detail);
    assert_eq!(
        [found.chain_hash, found.final_digest].map(|hash| Hash::from(hash).to_string()),
        [
            "4992227ddef9e323d2ea6e8e02f84b2818f1780f35257660081f490255ef4bb0",
            "8881c6183839ea64af91c5f2b90281d7baa33990b9055f58e19bcfabde4d9ffd"
        ]
    );
}
