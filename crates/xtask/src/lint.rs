//! `cargo xtask lint`: formatting, lints and documentation, with warnings denied.

use std::process::Command;

use anyhow::Result;

use crate::shell::{self, cargo};
use crate::{cc, csharp, demo, harness, lua, steamless};

pub fn run() -> Result<()> {
    shell::require("rustfmt", &mut cargo("fmt --version"), "rustup component add rustfmt")?;
    shell::require("clippy", &mut cargo("clippy --version"), "rustup component add clippy")?;

    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("clippy --workspace --all-targets -- -D warnings"))?;
    shell::run(&mut doc())?;
    shell::run(&mut cargo(&format!("clippy {} --lib -- -D warnings", steamless::SCOPE)))?;

    demo::lint()?;
    lua::check("crates/server/src", "--std lua51 --read-globals redis ARGV")?;
    cc::check(harness::FOLDER)?;
    csharp::lint()
}

pub fn doc() -> Command {
    let mut doc = cargo("doc --workspace --no-deps");
    doc.env("RUSTDOCFLAGS", "-D warnings");
    doc
}
