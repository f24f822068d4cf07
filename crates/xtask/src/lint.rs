//! `cargo xtask lint`: formatting, lints and documentation, with warnings denied.

use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{cc, csharp, demo, harness};

pub fn run() -> Result<()> {
    shell::require("rustfmt", &mut cargo("fmt --version"), "rustup component add rustfmt")?;
    shell::require("clippy", &mut cargo("clippy --version"), "rustup component add clippy")?;

    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("clippy --workspace --all-targets -- -D warnings"))?;
    shell::run(&mut cargo("clippy --package instep --no-default-features -- -D warnings"))?;
    shell::run(cargo("doc --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings"))?;

    demo::lint()?;
    lua("crates/server/src", "--std lua51 --read-globals redis ARGV")?;
    cc::check(harness::FOLDER)?;
    csharp::lint()
}

/// Checks the Lua in a folder, in the dialect that `flags` give.
pub fn lua(folder: &str, flags: &str) -> Result<()> {
    let install = "sudo apt-get install lua-check";
    shell::require("luacheck", Command::new("luacheck").arg("--version"), install)?;
    let flags = "--quiet --max-line-length 100".split(' ').chain(flags.split(' '));
    shell::run(Command::new("luacheck").current_dir(shell::root()).arg(folder).args(flags))
}
