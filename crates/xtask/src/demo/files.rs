//! The file of `--state` and the folder of `--out`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Options;
use crate::players::Player;

/// The game's `BLOB_MAX_BYTES`.
const MAX_STATE_MIB: u64 = 255;
const REPLAY: &str = "match.replay";

pub fn state_of(player: Player, folder: &Path) -> PathBuf {
    folder.join(format!("{player}.state"))
}

pub fn report_of(player: Player, folder: &Path) -> PathBuf {
    folder.join(format!("{player}.report"))
}

pub fn replay_in(folder: &Path) -> PathBuf {
    folder.join(REPLAY)
}

/// Refuses bad paths before anything is built or removed, then clears an earlier run's files.
pub fn prepare(options: &Options) -> Result<()> {
    let state = options.state.as_deref().map(|state| {
        check_state(state).with_context(|| format!("cannot use --state {}", state.display()))
    });
    let state = state.transpose()?;
    let Some(folder) = &options.out else { return Ok(()) };
    clear(folder, state.as_deref())
        .with_context(|| format!("cannot use --out {}", folder.display()))
}

/// Gives the file's canonical path. Only the host reads it.
fn check_state(state: &Path) -> Result<PathBuf> {
    let metadata = fs::metadata(state)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    let bytes = metadata.len();
    ensure!(
        bytes <= MAX_STATE_MIB << 20,
        "it has {bytes} bytes, and the limit is {MAX_STATE_MIB} MiB; use a smaller file"
    );
    File::open(state)?;
    Ok(state.canonicalize()?)
}

fn clear(folder: &Path, state: Option<&Path>) -> Result<()> {
    ensure!(folder.is_dir() || !folder.exists(), "it is not a folder");
    fs::create_dir_all(folder)?;
    let mut stale = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_str().is_some_and(is_a_players_file) {
            stale.push(entry.path());
        }
    }
    ensure!(
        state.is_none() || stale.iter().all(|file| file.canonicalize().ok().as_deref() != state),
        "the file of --state is in it, and would be replaced; use another folder"
    );
    for file in stale {
        fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?;
    }
    let probe = state_of(Player::HOST, folder);
    File::create(&probe).context("cannot write in it")?;
    Ok(fs::remove_file(probe)?)
}

fn is_a_players_file(name: &str) -> bool {
    let parts = name.strip_prefix("player-").and_then(|rest| rest.split_once('.'));
    name == REPLAY
        || matches!(parts, Some((number, "state" | "report")) if number.parse::<u32>().is_ok())
}

/// Fails unless all these players wrote the same bytes, and gives their size.
pub fn compare(folder: &Path, mut players: impl Iterator<Item = Player>) -> Result<usize> {
    let read = |player| {
        let file = state_of(player, folder);
        fs::read(&file).with_context(|| format!("cannot read {}", file.display()))
    };
    let first = players.next().context("nobody finished")?;
    let bytes = read(first)?;
    for other in players {
        ensure!(read(other)? == bytes, "{other} wrote other bytes than {first}");
    }
    Ok(bytes.len())
}

#[cfg(test)]
mod tests {
    use std::{env, process};

    use super::*;

    /// A folder of these files, each of which holds its own name.
    struct Folder(PathBuf);

    impl Folder {
        fn new(test: &str, names: &[&str]) -> Self {
            let path = env::temp_dir().join(format!("instep-demo-{}-{test}", process::id()));
            fs::create_dir_all(&path).unwrap();
            names.iter().for_each(|name| fs::write(path.join(name), name).unwrap());
            Self(path)
        }

        fn prepare(&self, state: &str, out: &str) -> Result<(), String> {
            let (state, out) = (Some(self.0.join(state)), Some(self.0.join(out)));
            prepare(&Options { state, out, ..Options::default() }).map_err(|it| format!("{it:#}"))
        }
    }

    impl Drop for Folder {
        fn drop(&mut self) {
            fs::remove_dir_all(&self.0).unwrap();
        }
    }

    #[test]
    fn only_the_players_files_of_an_earlier_run_are_removed() {
        let names = ["player-1.state", "player-9.report", "match.replay", "player-x.state"];
        let folder = Folder::new("stale", &names);
        folder.prepare("player-x.state", ".").unwrap();
        let left = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(left.collect::<Vec<_>>(), ["player-x.state"]);
    }

    #[test]
    fn bad_paths_are_named_and_remove_nothing() {
        let folder = Folder::new("bad", &["player-1.state", "save"]);
        File::create(folder.0.join("huge")).unwrap().set_len((MAX_STATE_MIB << 20) + 1).unwrap();
        for (state, out, cause) in [
            ("absent", ".", "cannot use --state"),
            (".", ".", "not a regular file"),
            ("huge", ".", "the limit is 255 MiB"),
            ("save", "save", "not a folder"),
            ("save", "save/below", "cannot use --out"),
            ("player-1.state", ".", "would be replaced"),
        ] {
            let error = folder.prepare(state, out).unwrap_err();
            assert!(error.contains(cause), "{error}");
            assert!(folder.0.join("player-1.state").exists());
        }
    }

    #[test]
    fn files_that_differ_are_a_failure() {
        let folder = Folder::new("differ", &["player-1.state", "player-2.state"]);
        assert_eq!(compare(&folder.0, Player::all(1)).unwrap(), "player-1.state".len());
        let error = compare(&folder.0, Player::all(2)).unwrap_err();
        assert_eq!(error.to_string(), "player-2 wrote other bytes than player-1");
    }
}
