//! The match's replay, and what the game makes of it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::options::Mode;
use super::{PATIENCE, files};
use crate::players::{Heard, Player, Players};

/// A thread of the recorder's writes the opening state. A bot can get to its crash before that is
/// on the disk, and would then have no replay to continue.
#[expect(clippy::disallowed_methods, reason = "only the file tells of another process's disk")]
pub fn await_opening(replay: &Path) -> Result<()> {
    const PAUSE: Duration = Duration::from_millis(5);
    let mut waited = Duration::ZERO;
    while !replay.exists() {
        ensure!(waited < PATIENCE, "nothing was recorded to {}", replay.display());
        thread::sleep(PAUSE);
        waited += PAUSE;
    }
    Ok(())
}

/// Fails unless the game verifies the replay, and ends with the `result` and the bytes that its
/// recorder ended with.
pub fn verify(game: &Path, folder: &Path, recorder: Player, result: &str) -> Result<()> {
    let replay = files::replay_in(folder);
    let viewing = Viewing::of(game, "verify", &replay)?;
    let Viewing { code, notes, state } = &viewing;
    ensure!(*code == Some(0), "{} is not verified: {}", replay.display(), notes.join("; "));
    ensure!(
        viewing.said(&format!("finished: {result}"))
            && *state == fs::read(files::state_of(recorder, folder))?,
        "{} ends with another state than the players",
        replay.display()
    );
    Ok(())
}

/// Puts the replay of a match of 24 actions or 60 frames, whole and not, to each of the game's uses.
pub fn test(game: &Path, folder: &Path, mode: Mode) -> Result<()> {
    let (whole, scratch) = (files::replay_in(folder), TempDir::new()?);
    let [cut, altered, absent] = ["cut", "altered", "absent"].map(|it| scratch.path().join(it));
    let mut bytes = fs::read(&whole)?;
    let middle = bytes.len() / 2;
    fs::write(&cut, &bytes[..middle])?;
    bytes[middle] ^= 1;
    fs::write(&altered, bytes)?;

    let last_state = fs::read(files::state_of(Player::HOST, folder))?;
    // In lockstep only some frames are checkpoints, and a few more may come before the end.
    let (diverged, passed) = match mode {
        Mode::Turn => ("verdict: diverged at version 7", "sync test: passed after 25 steps"),
        _ => ("verdict: diverged", "sync test: passed"),
    };
    let uses = [
        ("play --speed 1000", &whole, 0, "finished: version", true),
        ("play --speed 1000 --seek 20", &whole, 0, "finished: version", true),
        ("play --speed 1000", &cut, 0, "damaged: it plays up to version", false),
        ("play", &absent, 1, "error: cannot open", false),
        ("verify --corrupt-at 7", &whole, 10, diverged, false),
        ("verify", &cut, 12, "verdict: incomplete", false),
        ("verify", &altered, 13, "verdict: unreadable", false),
        ("verify", &absent, 13, "verdict: unreadable", false),
        ("sync-test", &whole, 0, passed, true),
        ("sync-test --corrupt-at 7", &whole, 1, "sync test: failed after 6 steps", false),
    ];
    for (words, replay, code, note, gets_to_the_end) in uses {
        let viewing = Viewing::of(game, words, replay)?;
        ensure!(
            viewing.code == Some(code)
                && viewing.said(note)
                && (viewing.state == last_state) == gets_to_the_end,
            "`{words}` on {} exited with {:?}, and said {:?}",
            replay.display(),
            viewing.code,
            viewing.notes
        );
    }
    Ok(())
}

/// What came of one run of the game on a replay.
struct Viewing {
    code: Option<i32>,
    notes: Vec<String>,
    /// As in a player's file. Empty if it loaded none.
    state: Vec<u8>,
}

impl Viewing {
    /// `words` are the game's command and its flags.
    fn of(game: &Path, words: &str, replay: &Path) -> Result<Self> {
        let (scratch, mut words) = (TempDir::new()?, words.split_whitespace());
        let out = scratch.path().join("state");
        let mut command = Command::new(game);
        command.args(words.next()).arg(replay).args(words).stdout(Stdio::null());
        command.arg("--verbose").arg("--out").arg(&out);

        let (mut players, mut notes) = (Players::new(), Vec::new());
        players.start(Player::HOST, command)?;
        loop {
            match players.listen(PATIENCE)?.context("the game hangs on the replay")?.1 {
                Heard::Line(line)
                    if line.starts_with("action: ") || line.starts_with("frame: ") => {}
                Heard::Line(line) => notes.push(line),
                Heard::Exit(status) => {
                    let state = if out.exists() { fs::read(out)? } else { Vec::new() };
                    return Ok(Self { code: status.code(), notes, state });
                }
            }
        }
    }

    fn said(&self, start: &str) -> bool {
        self.notes.iter().any(|note| note.starts_with(start))
    }
}
