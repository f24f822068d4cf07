//! Recording a match, and playing, verifying and testing the recording.

mod chaos;
mod crafted;
mod fixture;
#[expect(dead_code, reason = "only replays are forged here")]
#[path = "../../formats/forge.rs"]
mod forge;
mod playback;
mod recording;
mod sync_test;
mod verification;

use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::game::*;
use crate::support::*;

/// A replay's kind, in a file's header.
const REPLAY: u16 = 3;

/// Where a test keeps its replays.
struct Shelf(TempDir);

impl Shelf {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: usize) -> PathBuf {
        self.0.path().join(format!("{name}.replay"))
    }

    /// Has a player record, with a keyframe every ten entries.
    fn record(&self, player: &Player, name: usize) {
        self.record_with(player, name, |_| {});
    }

    fn record_with(
        &self,
        player: &Player,
        name: usize,
        change: impl FnOnce(&mut RecordingOptions),
    ) {
        let mut options = RecordingOptions::default();
        options.keyframe_entries = 10;
        change(&mut options);
        player.driver.start_recording(self.path(name), &options).unwrap();
    }

    fn continue_recording(&self, player: &Player, name: usize) {
        self.record_with(player, name, |options| options.continues = Some(self.path(name)));
    }

    /// A match that each player records under its index.
    fn playing(&self, players: usize) -> Table {
        let table = Table::lobby(players);
        (0..players).for_each(|index| self.record(&table[index], index));
        table.started()
    }

    fn take(&self, player: &Player, name: usize) -> Vec<u8> {
        player.driver.stop_recording().unwrap();
        std::fs::read(self.path(name)).unwrap()
    }
}

/// Has the host make so many moves for whoever is active, a frame apart.
fn play(table: &mut Table, host: usize, moves: usize) {
    for _ in 0..moves {
        let seat = table[host].game.turn().active.first().copied();
        table[host].act(seat, MOVE);
        table.frame();
    }
}

fn finish(table: &mut Table, host: usize) {
    table[host].end_match();
    table.until(|table| table[host].peer().match_phase() == MatchPhase::None);
    table.run(secs(1));
}

/// A lone host that has resumed a save, after it was prepared.
fn resumed(save: &Save, prepare: impl FnOnce(&Player)) -> Table {
    let mut table = Table::lobby(1);
    prepare(&table[HOST]);
    table[HOST].peer().begin_resume(save, None).unwrap();
    table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    table.until_united([HOST]);
    table
}

/// The replay of a match of two in which they take turns, and the game at each of its versions. A
/// turn is two moves, its end, at which nobody sees the game, and the next one's start.
fn duel(
    turns: u32,
    keyframe_entries: u32,
    checkpoints: CheckpointChoice,
) -> (Vec<u8>, Vec<Option<Game>>) {
    let (shelf, mut table) = (Shelf::new(), Table::lobby(2));
    shelf.record_with(&table[HOST], 0, |options| options.keyframe_entries = keyframe_entries);
    table = table.started();
    let mut games = vec![Some(table[HOST].game.clone())];
    for seat in (0..turns).map(|turn| turn % 2) {
        for action in [MOVE, MOVE, END_TURN] {
            table[HOST].checkpoints =
                if action == END_TURN { CheckpointChoice::Yes } else { checkpoints };
            let before = table[HOST].game.clone();
            table[seat as usize].propose(seat, action);
            table.until(|table| table[HOST].game != before);
            table.until_all_in_step();
            if action == END_TURN {
                games.push(None);
            }
            games.push(Some(table[HOST].game.clone()));
        }
    }
    finish(&mut table, HOST);
    games.push(Some(table[HOST].game.clone()));
    (shelf.take(&table[HOST], 0), games)
}

fn open(bytes: &[u8]) -> Replay {
    Replay::open(bytes, "Tally", &Limits::default()).unwrap()
}

/// One player in no lobby, which runs the same loop as any other.
fn cinema() -> Table {
    let mut table = Table::new();
    table.add(config("Viewer"));
    table
}

fn watch(bytes: &[u8], change: impl FnOnce(&mut PlaybackOptions)) -> Table {
    let (table, mut options) = (cinema(), PlaybackOptions::default());
    options.speed_percent = FULL_SPEED;
    change(&mut options);
    table[0].peer().start_playback(&open(bytes), &options).unwrap();
    table
}

fn watch_to_the_end(bytes: &[u8]) -> Player {
    let mut table = watch(bytes, |_| {});
    table.until(|table| !table[0].match_ends().is_empty());
    table.players.remove(0)
}

/// The game's verifier. Only a surrender may be out of turn.
fn verify_as(config: Config, bytes: &[u8], options: &VerifyOptions) -> Verification {
    let driver = Driver::offline(config).unwrap();
    let (mut peer, mut game) = (driver.peer(), Game::default());
    peer.verify_replay(bytes, options).unwrap();
    loop {
        match peer.next_event() {
            Some(Event::Load { load, .. }) => {
                game = Game::read(&peer);
                peer.loaded(load).unwrap();
            }
            Some(Event::MatchEnded(_)) => return peer.verification().unwrap().unwrap().clone(),
            Some(_) => {}
            None => {
                let entry = peer.next_entry().unwrap().expect("a verifier never waits");
                // Rules may draw while they think, as a host's do, and no roll may shift for that.
                peer.random().next_u64();
                let is_in_order = !peer.entry_waivers().turn || entry.bytes() == b"surrender";
                let is_legal = is_in_order && entry.bytes() != ILLEGAL;
                if peer.verify_entry(&game.turn(), (!is_legal).then_some(ILLEGAL_CODE)).unwrap() {
                    apply(&mut game, &mut peer, &entry);
                }
            }
        }
    }
}

fn apply(game: &mut Game, peer: &mut Peer, entry: &Entry) {
    if entry.kind() == EntryKind::Action {
        game.execute(peer, entry.bytes());
    }
    if entry.is_checkpoint {
        game.write(peer);
    }
    peer.applied().unwrap();
}

fn verify(bytes: &[u8]) -> Verification {
    verify_as(config("Verifier"), bytes, &VerifyOptions::default())
}

/// Asserts that a replay plays with no desync and verifies, both to the state that `player` has.
#[track_caller]
fn assert_is_whole_match(bytes: &[u8], player: &Player) {
    let (found, position) = (verify(bytes), player.position().unwrap());
    assert_eq!(found.verdict, Verdict::Verified, "{}", found.detail);
    assert_eq!((found.version, found.chain_hash), (position.0, position.2));
    assert_eq!(found.final_digest, player.peer().store_digest().unwrap());

    let viewer = watch_to_the_end(bytes);
    assert_eq!((viewer.position(), &viewer.game), (Some(position), &player.game));
    assert_eq!(viewer.match_ends(), [MatchEnd::Finished]);
    assert!(!viewer.events.iter().any(|event| matches!(event, Event::Desync { .. })));
}

#[track_caller]
fn assert_verdict(found: &Verification, verdict: Verdict, version: u64, words: &str) {
    let detail = &found.detail;
    assert_eq!((found.verdict, found.version), (verdict, Version(version)), "{detail}");
    assert!(detail.contains(words), "{words:?} is not in: {detail}");
}
