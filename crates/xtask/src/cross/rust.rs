//! A Rust that can build for every target, since it builds the standard library too.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::Target;
use crate::{shell, tools};

const VERSION: &str = "1.95.0";
const SOURCES: &str = "lib/rustlib/src/rust";

pub struct Rust {
    /// The folder that holds its programs, libraries and notices.
    pub sysroot: PathBuf,
}

impl Rust {
    /// The user's own if it has the standard library's sources, or else one in the cache folder,
    /// which is installed on first use.
    pub fn find() -> Result<Self> {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        let own = PathBuf::from(shell::read(rustc.args(["--print", "sysroot"]))?.trim_end());
        if own.join(SOURCES).exists() {
            return Ok(Self { sysroot: own });
        }

        let sysroot = tools::cache_folder()?.join(format!("rust-{VERSION}"));
        let install = || {
            let std = format!("rust-std-{}", Target::Linux.triple());
            let packages = format!("--no-deps rust={VERSION} rust-src={VERSION} {std}={VERSION}");
            let advice = "Rust's own sources are missing; run `rustup component add rust-src`";
            tools::install(&sysroot, &packages, advice)
        };
        tools::provide(&sysroot, || sysroot.join(SOURCES).exists(), install)?;
        Ok(Self { sysroot })
    }

    pub(super) fn cargo(&self) -> PathBuf {
        self.sysroot.join("bin/cargo")
    }

    /// Makes a cargo command build with this Rust. The user's own flags are left out, since one
    /// such as `target-cpu=native` would not suit the players' machines.
    pub(super) fn configure(&self, cargo: &mut Command) -> Result<()> {
        cargo.env("RUSTC", self.sysroot.join("bin/rustc"));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", self.path_flags()?.join("\x1f"));
        // Under rustup this names the user's compiler library, which another Rust would load.
        cargo.env_remove("LD_LIBRARY_PATH").env("RUSTC_BOOTSTRAP", "1");
        // With smaller sorts, and without backtraces, which a stripped library cannot give.
        cargo.args([
            "-Zbuild-std=std,panic_unwind",
            "-Zbuild-std-features=panic-unwind,optimize_for_size",
        ]);
        Ok(())
    }

    /// Keeps this machine's folders out of the file names that a panic would show.
    fn path_flags(&self) -> Result<Vec<String>> {
        let flag = |from: &Path, to| format!("--remap-path-prefix={}={to}", from.display());
        let registries = (env::var_os("CARGO_HOME").map(PathBuf::from))
            .or_else(|| Some(env::home_dir()?.join(".cargo")))
            .context("there is no home folder; set CARGO_HOME")?
            .join("registry/src");
        let registries = registries.read_dir().into_iter().flatten().flatten();
        let mut flags: Vec<_> = registries.map(|it| flag(&it.path(), "crates")).collect();
        flags.sort();
        flags.push(flag(&self.sysroot.join(SOURCES), "rust"));
        Ok(flags)
    }
}
