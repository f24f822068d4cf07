//! What a checkpoint costs the host's game: begin, the writes and commit, on the offline platform.
//!
//! The game's own work, executing the action and serializing, is outside the timing on both sides.

use std::hash::Hasher;
use std::hint::black_box;
use std::time::Duration;

use hashers::jenkins::spooky_hash::SpookyHasher;
use instep::random::Random;

use crate::Figures;
use crate::four_x::State;
use crate::peer::Peer;
use crate::timing::{interleave, time};

const ROUNDS: usize = 51;

/// Five records, against hashing the whole state as Unity's `Hash128` does.
pub fn records() -> Figures {
    let blob = State::new(1).blob();
    let [ours, baseline] =
        interleave(ROUNDS, 200, [&mut five_records(1), &mut || time(|| spooky(&blob))]);
    Figures { ours, baseline }
}

/// Five records of 16 MiB, against five of 1 MiB.
pub fn scaling() -> Figures {
    let [ours, baseline] = interleave(ROUNDS, 1000, [&mut five_records(16), &mut five_records(1)]);
    Figures { ours, baseline }
}

/// The state as one record, against the least that keeping and hashing it can cost.
pub fn blob() -> Figures {
    let peer = Peer::offline();
    peer.open_lobby();
    peer.host_match(0, || peer.write("state", 0, &State::new(1).blob()));
    let mut kept = Vec::new();
    let hash_and_copy = |blob: &[u8]| {
        time(|| {
            blob.clone_into(black_box(&mut kept));
            blake3::hash(blob)
        })
    };
    let [ours, baseline, unity] = interleave(
        ROUNDS,
        20,
        [
            &mut after_each_action(|blob| checkpoint(&peer, || peer.write("state", 0, blob))),
            &mut after_each_action(hash_and_copy),
            &mut after_each_action(|blob| time(|| spooky(blob))),
        ],
    );
    eprintln!("  SpookyHash V2 takes {unity:.0} us; the checkpoint is {:.1}x slower", ours / unity);
    Figures { ours, baseline }
}

fn five_records(scale: u64) -> impl FnMut() -> Duration {
    let (peer, mut state, mut random) = (Peer::offline(), State::new(scale), Random::from_seed(1));
    peer.open_lobby();
    peer.host_match(0, || peer.write_all(state.records()));
    move || {
        let edited = state.edit(&mut random);
        checkpoint(&peer, || peer.write_all(&edited))
    }
}

/// Gives `sample` the freshly serialized blob of one action after another.
fn after_each_action(mut sample: impl FnMut(&[u8]) -> Duration) -> impl FnMut() -> Duration {
    let (mut state, mut random) = (State::new(1), Random::from_seed(1));
    move || {
        state.act(&mut random);
        sample(&state.blob())
    }
}

/// Times one action, and makes sure that it was a checkpoint and changed the store.
fn checkpoint(peer: &Peer, write: impl FnOnce()) -> Duration {
    let before = peer.match_info();
    let took = time(|| {
        peer.begin(before.applied.to_le_bytes());
        write();
        peer.commit();
    });
    let after = peer.match_info();
    assert_eq!(after.checkpoint, before.checkpoint + 1);
    assert_ne!(after.state_hash, before.state_hash);
    took
}

fn spooky(bytes: &[u8]) -> (u64, u64) {
    let mut hasher = SpookyHasher::new(0, 0);
    hasher.write(black_box(bytes));
    hasher.finish128()
}
