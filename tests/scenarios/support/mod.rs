//! A game, its players, and the table at which they sit.

pub mod game;
pub mod memory;
mod player;
mod table;
mod tap;

pub use std::time::Duration;
use std::time::Instant;

pub use instep::wire::{Message, ToHost, ToMember};
pub use instep::*;

pub use self::player::{HostNews, Loop, Player};
pub use self::table::{HOST, Table, TableOf};

/// The first match of a table's first player.
pub const FIRST_MATCH: ids::MatchId =
    ids::MatchId { epoch: ids::Epoch { number: 0, host: MemberId(1) }, number: 1 };

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn config(name: &str) -> Config {
    Config::new("Tally", "1.0", name)
}

pub fn options(change: impl FnOnce(&mut LobbyOptions)) -> LobbyOptions {
    let mut options = LobbyOptions::default();
    change(&mut options);
    options
}

/// Bytes that do not compress.
pub fn noise(bytes: usize) -> Vec<u8> {
    let mut noise = vec![0; bytes];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    noise
}

/// Waits for what another thread or a real socket does.
#[track_caller]
#[expect(clippy::disallowed_methods, reason = "real threads need a real deadline")]
pub fn wait_for(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < secs(120), "it never happened");
        std::thread::yield_now();
    }
}

/// Runs a player's frames until its recording has ended. Gives every such outcome so far.
#[track_caller]
pub fn recordings_ended<G: Loop>(player: &mut Player<G>) -> Vec<Result<Option<Version>>> {
    wait_for(|| {
        player.frame();
        !player.recording_ends().is_empty()
    });
    player.recording_ends()
}

/// Asserts that a call was refused with this status, and a message that has these words.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, status: Status, words: &str) {
    let error = result.err().expect("the call should have been refused");
    assert_eq!(error.status(), status, "{error}");
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
}

/// The values of the events that fit a pattern, in order.
#[macro_export]
macro_rules! seen {
    ($player:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        Vec::from_iter($player.events.iter().filter_map(|event| match event.clone() {
            $pattern $(if $guard)? => Some($value),
            _ => Option::None,
        }))
    };
}
