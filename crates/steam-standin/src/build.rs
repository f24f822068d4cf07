//! Building the two libraries, once per process.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Which SDK's names a library exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// `SteamAPI_Init`, Friends v017, Apps v008, Utils v010, NetworkingSockets v012, User v021.
    Old,
    /// `SteamAPI_InitFlat`, Friends v018, Apps v009, Utils v011, NetworkingSockets v013, User v023.
    New,
}

static LIBRARIES: LazyLock<Vec<PathBuf>> = LazyLock::new(build);

impl Flavour {
    pub(crate) fn library(self) -> &'static Path {
        let name = match self {
            Self::Old => "libsteam_api_old.so",
            Self::New => "libsteam_api_new.so",
        };
        LIBRARIES.iter().find(|path| path.ends_with(name)).expect("cargo names what it built")
    }
}

fn build() -> Vec<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--examples", "--message-format=json-render-diagnostics"]);
    cargo.args(["--manifest-path", concat!(env!("CARGO_MANIFEST_DIR"), "/client/Cargo.toml")]);
    // These describe the program that is running, and a build script that watches them would rerun.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    let output = cargo.output().expect("cannot start cargo to build the Steam stand-in");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "cannot build the Steam stand-in:\n{errors}");
    // Linking `serde_json` would add `PartialEq` impls that break inference in our users' tests.
    let report = String::from_utf8_lossy(&output.stdout);
    report.split('"').filter(|text| text.ends_with(".so")).map(PathBuf::from).collect()
}
