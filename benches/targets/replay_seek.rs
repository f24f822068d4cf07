//! Getting to the end of a long replay of the 4X state, by seeking and by playing.
//!
//! The state is written as records and the actions cost next to nothing, which makes playing as
//! quick as it can be. The game's loads and actions are inside the timing on both sides.

use std::path::Path;

use instep::*;

use crate::Figures;
use crate::four_x::State;
use crate::timing::{Polling, interleave, poll, time};

const ENTRIES: u64 = 100_000;
/// With the default spacing, as far from a keyframe as an entry can be.
const FURTHEST: Version = Version(99_499);

pub fn run() -> Figures {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.replay");
    let final_hash = record(&path);
    let open = || Replay::open_file(&path, "", &Limits::default()).unwrap();
    let replay = open();
    assert_eq!((replay.last_version().0 + 1, replay.keyframes().len()), (ENTRIES, 201));

    let timed = |go: fn(&mut Peer) -> Result<()>| {
        let (mut game, mut options) = (Game::new(), PlaybackOptions::default());
        (options.speed_percent, options.is_paused, options.holds_at_end) = (FULL_SPEED, true, true);
        game.driver.peer().start_playback(&replay, &options).unwrap();
        game.catch_up();
        let took = time(|| {
            go(&mut game.driver.peer()).unwrap();
            game.catch_up();
        });
        let peer = game.driver.peer();
        let MatchInfo { applied, state_hash, .. } = peer.match_info().unwrap();
        assert!(state_hash == final_hash || applied == FURTHEST);
        took
    };
    let [ours, baseline, worst, opening] = interleave(
        11,
        1,
        [
            &mut || timed(|peer| peer.seek_playback(Version(ENTRIES))),
            &mut || timed(|peer| peer.pause_playback(false)),
            &mut || timed(|peer| peer.seek_playback(FURTHEST)),
            &mut || time(open),
        ],
    );
    eprintln!("  the slowest seek takes {:.1} ms, {:.0}x faster", worst / 1e3, baseline / worst);
    let file_mb = path.metadata().unwrap().len() as f64 / 1e6;
    eprintln!("  the file has {file_mb:.1} MB, and opening it takes {:.0} ms", opening / 1e3);
    Figures { ours: ours / 1e3, baseline: baseline / 1e3 }
}

/// Gives the final state hash.
fn record(path: &Path) -> [u8; 32] {
    let (mut game, turn) = (Game::new(), Turn { id: 0, active: vec![Seat(0)] });
    game.driver.start_recording(path, &RecordingOptions::default()).unwrap();
    game.driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let mut peer = game.driver.peer();
    peer.begin_match(0, [(Seat(0), None)].into()).unwrap();
    game.state.records().for_each(|it| peer.write(it.table, it.id, &it.bytes).unwrap());
    peer.commit(turn.clone(), CheckpointChoice::Yes).unwrap();
    drop(peer);
    game.catch_up();

    for version in 1..ENTRIES - 1 {
        let mut peer = game.driver.peer();
        peer.begin_action(Some(Seat(0)), &version.to_le_bytes()).unwrap();
        execute(&mut game.state, &mut peer);
        peer.commit(turn.clone(), CheckpointChoice::Yes).unwrap();
        drop(peer);
        // A recording leaves out keyframes that come faster than they are compressed.
        if version.is_multiple_of(4000) {
            poll(Polling::Lazy, "the disk", || {
                let written = Replay::open_file(path, "", &Limits::default()).ok()?;
                (written.last_version().0 == version).then_some(())
            });
        }
    }
    game.driver.peer().begin_end().unwrap();
    game.driver.peer().commit(turn, CheckpointChoice::Yes).unwrap();
    game.driver.stop_recording().unwrap();
    game.driver.peer().match_info().unwrap().state_hash
}

struct Game {
    driver: Driver,
    state: State,
}

impl Game {
    fn new() -> Self {
        let driver = Driver::offline(Config::new("Benchmark", "1", "Player")).unwrap();
        Self { driver, state: State::new(1) }
    }

    /// Loads and applies until there is nothing to do.
    fn catch_up(&mut self) {
        loop {
            let mut peer = self.driver.peer();
            if let Some(event) = peer.next_event() {
                assert!(!matches!(event, Event::Desync { .. }), "{event:?}");
                if let Event::Load { load, .. } = event {
                    let read = |table: &_, id| peer.read(table, id).unwrap().unwrap().try_into();
                    self.state.load(|table, id| read(table, id).unwrap());
                    peer.loaded(load).unwrap();
                }
            } else if let Some(entry) = peer.next_entry().unwrap() {
                if entry.kind() == EntryKind::Action {
                    execute(&mut self.state, &mut peer);
                }
                peer.applied().unwrap();
            } else {
                return;
            }
        }
    }
}

fn execute(state: &mut State, peer: &mut Peer) {
    let edited = state.edit(peer.random());
    edited.iter().for_each(|it| peer.write(it.table, it.id, &it.bytes).unwrap());
}
