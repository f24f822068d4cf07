//! Saves, replays and reports: opening one, and all that can be done with one that opens.

use instep::*;

use crate::bot::{Bot, turn};
use crate::forge;
use crate::input::{Input, part};

const REPLAY: u16 = 3;

/// A first byte of 0 has the rest be the file. Otherwise the rest is its blocks, which get the right
/// checksums.
fn file(kind: u16, input: &[u8]) -> Vec<u8> {
    let mut input = Input(input);
    if input.byte() == 0 {
        return input.0.into();
    }
    let blocks = std::iter::from_fn(|| (!input.is_empty()).then(|| input.part().to_vec()));
    forge::file(kind, 1, &Vec::from_iter(blocks))
}

fn seeds(files: &[&[u8]]) -> Vec<Vec<u8>> {
    let in_blocks =
        |file| [1].into_iter().chain(forge::blocks(file).iter().flat_map(|it| part(it))).collect();
    files.iter().flat_map(|&file| [[&[0], file].concat(), in_blocks(file)]).collect()
}

/// With the usual ones, a tiny file may rightly unpack to more than the fuzzer has.
fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.store_bytes, limits.store_records) = (8 << 20, 1 << 16);
    limits
}

fn offline(game: &str, version: &str) -> Result<Driver> {
    let mut config = Config::new(game, version, "Player");
    config.limits = limits();
    Driver::offline(config)
}

pub fn save(input: &[u8]) {
    let Ok(save) = Save::open(&file(forge::SAVE, input), "", &limits()) else { return };
    check_save(&save);
    let Ok(driver) = offline(&save.game, &save.game_version) else { return };
    let mut bot = Bot::default();
    driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
    if driver.peer().begin_resume(&save, None).is_ok() {
        _ = driver.peer().commit(turn(), CheckpointChoice::Default);
    }
    for _ in 0..3 {
        bot.frame(&driver);
        let peer = &mut driver.peer();
        _ = peer
            .begin_action(None, b"move")
            .and_then(|()| peer.commit(turn(), CheckpointChoice::Yes));
    }
    driver.peer().save().iter().for_each(check_save);
}

/// A save that is in hand can be written, and opens again as it was.
pub fn check_save(save: &Save) {
    let bytes = save.export().unwrap();
    let again = Save::open(&bytes, "", &Limits::default()).unwrap();
    assert!(again.export().unwrap() == bytes && again.differences(save).0.is_empty());
}

pub fn report(input: &[u8]) {
    Report::open(&file(forge::REPORT, input), "", &limits()).iter().for_each(check_report);
}

/// The same of a report, whose text has no control character of a stranger's either.
pub fn check_report(report: &Report) {
    let text = report.to_string();
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
    let again = Report::open(&report.export().unwrap(), "", &Limits::default());
    assert_eq!(again.unwrap().to_string(), text);
}

pub fn replay(input: &[u8]) {
    let bytes = file(REPLAY, input);
    let Ok(replay) = Replay::open(&bytes, "", &limits()) else { return };
    let run = |is_verifier, start: &dyn Fn(&mut Peer) -> Result<()>| {
        let Ok(driver) = offline(replay.game(), replay.game_version()) else { return };
        let mut bot = Bot::default();
        bot.is_verifier = is_verifier;
        _ = start(&mut driver.peer());
        for version in [replay.last_version(), replay.first_version().next()] {
            (0..4).for_each(|_| bot.frame(&driver));
            _ = driver.peer().seek_playback(version);
        }
        bot.frame(&driver);
    };
    let mut options = PlaybackOptions::default();
    (options.speed_percent, options.any_build, options.holds_at_end) = (FULL_SPEED, true, true);
    run(false, &|peer| peer.start_playback(&replay, &options));
    run(true, &|peer| peer.verify_replay(&bytes, &VerifyOptions::default()));
    run(false, &|peer| peer.sync_test_replay(&replay, 20));
}

pub fn save_seeds() -> Vec<Vec<u8>> {
    seeds(&[include_bytes!("../../tests/formats/fixtures/format-1.save")])
}

pub fn report_seeds() -> Vec<Vec<u8>> {
    seeds(&[include_bytes!("../../tests/formats/fixtures/format-1.report")])
}

/// One is of the bot's own game, which therefore verifies.
pub fn replay_seeds() -> Vec<Vec<u8>> {
    let (driver, mut bot) = (offline("Fuzz", "1").unwrap(), Bot::opening());
    let folder = tempfile::tempdir().unwrap();
    let (path, mut options) = (folder.path().join("replay"), RecordingOptions::default());
    options.keyframe_entries = 3;
    driver.start_recording(&path, &options).unwrap();
    driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let seats = (0..3).map(|seat| (Seat(seat), Some(driver.peer().id()))).collect();
    driver.peer().begin_match(7, seats).unwrap();
    bot.write(&mut driver.peer()).unwrap();
    driver.peer().commit(turn(), CheckpointChoice::Default).unwrap();
    for _ in 0..6 {
        bot.frame(&driver);
        bot.act(&mut driver.peer());
    }
    driver.peer().begin_end().unwrap();
    driver.peer().commit(Turn::default(), CheckpointChoice::Default).unwrap();
    driver.stop_recording().unwrap();
    seeds(&[
        &std::fs::read(path).unwrap(),
        include_bytes!("../../tests/formats/fixtures/format-1.replay"),
        include_bytes!("../../tests/formats/fixtures/format-1-lockstep.replay"),
    ])
}
