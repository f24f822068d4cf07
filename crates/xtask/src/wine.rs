//! Running Windows programs under Wine.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::{cross, shell, tools};

/// Wine adds nothing to the user's menus, and starts no debugger to wait on a program that crashed.
const DISABLED: &str = "winemenubuilder.exe,winedbg.exe=";
const SHIM_SOURCE: &str = "crates/xtask/src/wine/bcryptprimitives.c";
const SHIM: &str = "drive_c/windows/system32/bcryptprimitives.dll";

/// A running Wine, with a Windows folder of its own in the cache folder.
pub struct Wine {
    prefix: PathBuf,
    /// Wine's services start with its first program and hold that program's pipes until the last
    /// one ends. This idle shell is the first, so that the output of any other ends when it does.
    first: Child,
}

impl Wine {
    pub fn find() -> Result<Self> {
        let version = || {
            let mut wine = Command::new("wine");
            wine.arg("--version").env("WINEDEBUG", "-all");
            wine
        };
        shell::require("Wine", &mut version(), "sudo apt-get install wine wine64")?;
        let version = shell::read(&mut version())?;
        let version = version.split_whitespace().next().context("Wine did not give its version")?;
        let prefix = tools::cache_folder()?.join(version);
        tools::provide(&prefix, || prefix.join(SHIM).exists(), || set_up(&prefix))?;

        let mut shell = command(&prefix, "cmd".as_ref());
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut first = shell.spawn().context("cannot start Wine")?;
        let prompt = first.stdout.as_mut().expect("stdout is piped").read_exact(&mut [0]);
        prompt.with_context(|| format!("Wine does not run; try removing {}", prefix.display()))?;
        Ok(Self { prefix, first })
    }

    /// Runs a Windows program. A path among its arguments goes through [`path`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        command(&self.prefix, program.as_ref())
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        // Waiting closes the shell's input, and that ends it.
        let _ = self.first.wait();
    }
}

/// An absolute path, as a Windows program sees it.
pub fn path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn command(prefix: &Path, program: &OsStr) -> Command {
    let mut wine = Command::new("wine");
    wine.arg(program).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    wine.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", DISABLED);
    // Wine takes the encoding of file names and arguments from the locale.
    wine.env("LC_ALL", "C.UTF-8");
    wine
}

fn set_up(prefix: &Path) -> Result<()> {
    fs::create_dir_all(prefix).with_context(|| format!("cannot make {}", prefix.display()))?;
    // With these two enabled, Wine offers to download its own Mono and Gecko.
    let disabled = format!("mscoree,mshtml,{DISABLED}");
    let mut boot = command(prefix, "wineboot".as_ref());
    shell::run(boot.arg("--init").env("WINEDLLOVERRIDES", disabled))?;
    shell::run(command(prefix, "winecfg".as_ref()).args(["-v", "win10"]))?;
    let mut compile = cross::mingw()?;
    compile.arg(shell::root().join(SHIM_SOURCE)).args(["-shared", "-ladvapi32", "-o"]);
    shell::run(compile.arg(prefix.join(SHIM)))
}
