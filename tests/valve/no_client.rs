//! Valve's real library, on a machine where Steam is not running.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use instep::{Config, Driver, Status, SteamConfig};
use libloading::Library;

use crate::{binding, sdk};

/// Holds the library's path, in the child only.
const CHILD_VARIABLE: &str = "INSTEP_TEST_VALVE_LIBRARY";
const HANG_SECONDS: &str = "60";

/// Runs the calling test again in a process of its own, which calls `test` with Valve's library.
/// The library looks for a client under `HOME`, and there that is an empty folder.
fn in_child(test: impl FnOnce(&Path)) {
    if let Some(library) = env::var_os(CHILD_VARIABLE) {
        return test(&PathBuf::from(library));
    }
    let home = tempfile::tempdir().unwrap();
    let mut child = Command::new("timeout");
    child.arg(HANG_SECONDS).arg(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap()]).current_dir(&home);
    child.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", home.path());
    let output = sdk::output(child.env(CHILD_VARIABLE, sdk::library(sdk::LINUX_LIBRARY)));
    assert!(output.contains(" 1 passed"), "{output}");
}

#[allow(unsafe_code)]
fn load(library: &Path) -> Library {
    // SAFETY: this is Valve's library, in a process that does nothing else.
    unsafe { Library::new(library) }.unwrap()
}

#[track_caller]
fn assert_refused(library: Option<&Path>, is_owner: bool, cause: &str) {
    let mut steam = SteamConfig::default();
    (steam.is_owner, steam.library) = (is_owner, library.map(Into::into));
    let error = Driver::steam(Config::new("Dice", "1.0", "Ann"), steam).err().expect("it opened");
    assert_eq!(error.status(), Status::PlatformFailed);
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
#[allow(unsafe_code)]
fn every_function_resolves() {
    in_child(|library| {
        let library = load(library);
        // SAFETY: the address is not used.
        let resolves = |symbol: &str| unsafe { library.get::<*const ()>(symbol) }.is_ok();
        for group in binding::functions() {
            assert!(group.iter().any(|it| resolves(&it.symbol)), "{}", group[0].symbol);
        }
    });
}

#[test]
fn an_owner_is_told_to_start_steam_each_time_that_it_tries() {
    in_child(|library| {
        for _ in 0..3 {
            assert_refused(Some(library), true, "start the Steam client");
        }
    });
}

#[test]
fn a_guest_is_told_that_the_game_has_not_loaded_steam() {
    in_child(|library| assert_refused(Some(library), false, "the game has not loaded"));
}

#[test]
fn a_guest_is_told_that_the_game_has_not_initialised_steam() {
    in_child(|library| {
        let _games_copy = load(library);
        assert_refused(Some(library), false, "has not initialised Steam");
    });
}

#[test]
fn a_guest_given_no_path_finds_the_games_copy_wherever_it_was_loaded_from() {
    in_child(|library| {
        assert_refused(None, false, "the game has not loaded");
        let _games_copy = load(library);
        assert_refused(None, false, "has not initialised Steam");
    });
}

#[test]
fn an_owner_that_failed_does_not_leave_steam_looking_initialised() {
    in_child(|library| {
        let _games_copy = load(library);
        assert_refused(Some(library), true, "start the Steam client");
        assert_refused(Some(library), true, "start the Steam client");
        assert_refused(Some(library), false, "has not initialised Steam");
    });
}
