//! Zig, whose compiler and linker target an old glibc and macOS with no SDK.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Rust;
use crate::{shell, tools};

/// These two work only in certain pairs, so the user's own are not used.
const VERSION: &str = "0.15.2";
const ZIGBUILD_VERSION: &str = "0.24.1";

/// Zig and cargo-zigbuild, in the cache folder.
pub struct Zig(PathBuf);

impl Zig {
    /// Installs them on first use, from the wheels that their makers publish.
    pub fn find() -> Result<Self> {
        let zig = Self(tools::cache_folder()?.join(format!("zig-{VERSION}-{ZIGBUILD_VERSION}")));
        let install = || {
            let pip = || {
                let mut python = Command::new("python3");
                python.args(["-m", "pip"]);
                python
            };
            shell::require("pip", pip().arg("--version"), "sudo apt-get install python3-pip")?;
            let mut install = pip();
            install.args(["install", "--quiet", "--upgrade", "--no-deps", "--target"]).arg(&zig.0);
            install.arg(format!("ziglang=={VERSION}"));
            shell::run(install.arg(format!("cargo-zigbuild=={ZIGBUILD_VERSION}")))
        };
        tools::provide(&zig.0, || zig.zigbuild().exists(), install)?;
        Ok(zig)
    }

    /// Zig's own folder, which holds the program, its libraries and their licences.
    pub fn home(&self) -> PathBuf {
        self.0.join("ziglang")
    }

    pub fn command(&self) -> Command {
        Command::new(self.home().join("zig"))
    }

    /// A cargo that compiles C and links with Zig.
    pub(super) fn cargo(&self, rust: &Rust) -> Command {
        let mut cargo = shell::like_cargo(self.zigbuild());
        cargo.env("CARGO", rust.cargo());
        cargo.env("CARGO_ZIGBUILD_ZIG_PATH", self.command().get_program());
        // It would otherwise prefer a Zig that the user's Python has.
        cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", "false");
        cargo.env("CARGO_ZIGBUILD_CACHE_DIR", self.0.join("cache"));
        cargo.env("ZIG_GLOBAL_CACHE_DIR", self.0.join("cache/zig"));
        cargo
    }

    fn zigbuild(&self) -> PathBuf {
        self.0.join("bin/cargo-zigbuild")
    }
}
