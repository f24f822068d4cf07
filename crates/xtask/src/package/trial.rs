//! Unpacking each archive outside the checkout, and playing a match from it as its README says.

mod c;
mod unity;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Contents, Macos, PLUGIN_SIZE_LIMIT, plugin_size, sdk, upm};
use crate::cross::{self, Target};
use crate::shell;

/// No test can run a library for macOS, so one is linked, inspected and packed at the least cost.
const MACOS: Macos = Macos { targets: &[Target::MacArm], library: cross::unoptimised };

/// Does the build for macOS that the test needs.
pub fn prepare_macos() -> Result<()> {
    MACOS.build().map(|_| ())
}

pub fn test() -> Result<()> {
    // Unity makes folders with spaces in their names, and so do people.
    let scratch = tempfile::Builder::new().prefix("instep trial ").tempdir()?;
    let scratch = scratch.path();
    let archives = Contents::build(&MACOS)?.write(scratch)?;
    let size = plugin_size()?;
    ensure!(size <= PLUGIN_SIZE_LIMIT, "the plugin has {size} bytes, over {PLUGIN_SIZE_LIMIT}");

    untar(&archives.sdk, scratch)?;
    c::play(&scratch.join(sdk::folder()))?;

    let project = scratch.join("From the tarball");
    untar(&archives.upm, &project.join("Packages"))?;
    unity::play(&project, "Packages/package")?;
    unity::play_in_a_console(&project.join("Packages/package"))?;

    let project = scratch.join("From the zip");
    unzip(&archives.assets, &project.join("Assets"))?;
    unity::play(&project, &format!("Assets/{}", upm::ASSETS_FOLDER))
}

fn untar(archive: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    shell::run(Command::new("tar").arg("-xzf").arg(archive).current_dir(folder))
}

fn unzip(archive: &Path, folder: &Path) -> Result<()> {
    shell::require("unzip", Command::new("unzip").arg("-v"), "sudo apt-get install unzip")?;
    fs::create_dir_all(folder)?;
    shell::run(Command::new("unzip").arg("-q").arg(archive).current_dir(folder))
}
