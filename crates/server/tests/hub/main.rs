//! Clients that break the rules. `tests/scenarios/server` has whole peers that keep them.

mod limits;
mod manners;
mod privacy;
mod rig;

use std::time::Duration;

use instep::link::Lane;
use instep::platform::server::protocol::*;
use instep::{Ending, LobbyId, Reason};

use self::rig::{Rig, advert};

const LANES: [Lane; 3] = [Lane::Control, Lane::Bulk, Lane::Unreliable];

#[track_caller]
fn assert_ending(ending: Option<&Ending>, reason: Reason, words: &str) {
    assert!(
        ending.is_some_and(|it| it.reason == reason && it.detail.contains(words)),
        "{ending:?}"
    );
}

#[track_caller]
fn assert_dropped(rig: &Rig, client: usize, reason: Reason, words: &str) {
    assert_ending(rig.clients[client].ending.as_ref(), reason, words);
}

#[track_caller]
fn assert_failed(news: News, reason: Reason, words: &str) {
    let News::Failed(ending) = news else { panic!("{news:?}") };
    assert_ending(Some(&ending), reason, words);
}
