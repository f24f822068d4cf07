//! Linting Lua.

use std::process::Command;

use anyhow::Result;

use crate::shell;

/// Checks the Lua in a folder, in the dialect that `flags` give.
pub fn check(folder: &str, flags: &str) -> Result<()> {
    let install = "sudo apt-get install lua-check";
    shell::require("luacheck", Command::new("luacheck").arg("--version"), install)?;
    let flags = "--quiet --max-line-length 100".split(' ').chain(flags.split(' '));
    shell::run(Command::new("luacheck").current_dir(shell::root()).arg(folder).args(flags))
}
