//! A game for one, whose state is its actions in a row, in record 0 of `story`.

use std::fs;
use std::path::Path;

use instep::{
    CheckpointChoice, Config, Driver, Event, LobbyOptions, RecordingOptions, Save, Seat, Seats,
    Turn,
};
use tempfile::{NamedTempFile, TempPath};

pub struct Game {
    pub driver: Driver,
    pub story: Vec<u8>,
    /// Who acts next, and the turn that it leaves.
    pub seat: Seat,
    pub turn_id: u64,
    pub checkpoint: CheckpointChoice,
}

impl Game {
    pub fn new() -> Self {
        Self::of(Config::new("Story", "1.0", "Ann"), 7)
    }

    pub fn of(config: Config, seed: u64) -> Self {
        let driver = Driver::offline(config).unwrap();
        driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
        let seats: Seats = [(Seat(0), Some(driver.peer().id())), (Seat(1), None)].into();
        driver.peer().begin_match(seed, seats).unwrap();
        let (story, checkpoint) = (b"once".into(), CheckpointChoice::Yes);
        let game = Self { driver, story, seat: Seat(0), turn_id: 0, checkpoint };
        game.commit();
        game
    }

    fn commit(&self) {
        let mut peer = self.driver.peer();
        peer.write("story", 0, &self.story).unwrap();
        peer.commit(Turn { id: self.turn_id, active: vec![Seat(0)] }, self.checkpoint).unwrap();
        while let Some(event) = peer.next_event() {
            if let Event::Load { load, .. } = event {
                peer.loaded(load).unwrap();
            }
        }
    }

    /// Each byte is an action.
    pub fn play(&mut self, actions: &str) {
        for action in actions.bytes() {
            self.story.push(action);
            self.act(&[action]);
        }
    }

    pub fn act(&self, action: &[u8]) {
        self.driver.peer().begin_action(Some(self.seat), action).unwrap();
        self.commit();
    }

    pub fn end(&self) {
        self.driver.peer().begin_end().unwrap();
        self.commit();
    }

    pub fn save(&self) -> Save {
        self.driver.peer().save().unwrap()
    }

    pub fn resume(&mut self, save: &Save) {
        self.end();
        self.driver.peer().begin_resume(save, None).unwrap();
        self.story = save.read("story", 0).unwrap().into();
        self.commit();
    }

    /// Records what `play` does, with a keyframe every so many entries.
    pub fn record(
        &mut self,
        keyframe_entries: u32,
        earlier: Option<&Path>,
        play: impl FnOnce(&mut Self),
    ) -> TempPath {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        let mut options = RecordingOptions::default();
        (options.keyframe_entries, options.continues) = (keyframe_entries, earlier.map(Into::into));
        self.driver.start_recording(&path, &options).unwrap();
        play(self);
        self.driver.stop_recording().unwrap();
        path
    }
}

/// A new match of these actions, with a keyframe every four entries.
pub fn replay_of(actions: &str) -> TempPath {
    Game::new().record(4, None, |game| game.play(actions))
}

/// Has versions 0 to 2, and then 7 and 8: it was continued from a later save.
pub fn replay_with_gap() -> TempPath {
    let mut game = Game::new();
    let earlier = game.record(4, None, |game| game.play("ab"));
    game.play("cdef");
    game.resume(&game.save());
    game.record(4, Some(&earlier), |game| game.play("g"))
}

/// Spoils the second keyframe's packed records, and makes every checksum fit.
pub fn spoil_second_keyframe(replay: &Path) {
    const PACKED: &[u8] = b"\x01\x28\xb5\x2f\xfd";
    let mut bytes = fs::read(replay).unwrap();
    let packed = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(PACKED)).nth(1).unwrap();
    bytes[packed + 1] = 0;
    let mut at = 32;
    while at < bytes.len() {
        let (last, length) = (bytes[at - 16..at].to_vec(), bytes[at..at + 4].to_vec());
        let end = at + 8 + u32::from_le_bytes(length[..].try_into().unwrap()) as usize;
        let checks = [[&last[..], &length], [&bytes[at + 8..end], &last]];
        let [of_length, of_content] = checks.map(|parts| blake3::hash(&parts.concat()));
        bytes[at + 4..at + 8].copy_from_slice(&of_length.as_bytes()[..4]);
        bytes[end..end + 16].copy_from_slice(&of_content.as_bytes()[..16]);
        at = end + 16;
    }
    fs::write(replay, bytes).unwrap();
}
