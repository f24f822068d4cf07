//! A Rust that can build for every target.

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
    /// The pinned one has the standard library for Linux only, and builds it for the others.
    is_pinned: bool,
}

impl Rust {
    /// The one that builds the plugins.
    pub fn find() -> Result<Self> {
        Self::find_for(&Target::ALL.map(Target::triple))
    }

    /// The user's own if it has all these targets, or else one in the cache folder, which is
    /// installed on first use.
    pub(super) fn find_for(triples: &[&str]) -> Result<Self> {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        let own = PathBuf::from(shell::read(rustc.args(["--print", "sysroot"]))?.trim_end());
        if triples.iter().all(|triple| own.join("lib/rustlib").join(triple).is_dir()) {
            return Ok(Self { sysroot: own, is_pinned: false });
        }

        let sysroot = tools::cache_folder()?.join(format!("rust-{VERSION}"));
        if !sysroot.join(SOURCES).exists() {
            let std = format!("rust-std-{}", Target::Linux.triple());
            let packages = format!("--no-deps rust={VERSION} rust-src={VERSION} {std}={VERSION}");
            let triples = triples.join(" ");
            let advice = format!("a target of Rust is missing; run `rustup target add {triples}`");
            tools::install(&sysroot, &packages, &advice)?;
        }
        Ok(Self { sysroot, is_pinned: true })
    }

    pub(super) fn cargo(&self) -> PathBuf {
        self.sysroot.join("bin/cargo")
    }

    /// Makes a cargo command build with this Rust. The user's own flags are left out, since one
    /// such as `target-cpu=native` would not suit the players' machines.
    pub(super) fn configure(&self, cargo: &mut Command, triples: &[&str]) -> Result<()> {
        cargo.env("RUSTC", self.sysroot.join("bin/rustc"));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", self.path_flags()?.join("\x1f"));
        if self.is_pinned {
            // Under rustup this names the user's compiler library, which ours would load instead.
            cargo.env_remove("LD_LIBRARY_PATH").env("RUSTC_BOOTSTRAP", "1");
            let lacks_std = triples != [Target::Linux.triple()];
            cargo.args(lacks_std.then_some("-Zbuild-std=std,panic_unwind"));
        }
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
