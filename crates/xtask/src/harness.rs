//! The C harness, which tests the built library through its header.

#[cfg(target_os = "linux")]
mod steam;

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};

#[cfg(target_os = "linux")]
pub use self::steam::run;
#[cfg(target_os = "linux")]
use self::steam::run_for_windows;
use crate::cross::{self, Target};
use crate::plugin::Plugin;
use crate::server::Server;
#[cfg(not(target_os = "linux"))]
use crate::shell::{run, run as run_for_windows};
use crate::wine::Wine;
use crate::{cc, shell};

pub const FOLDER: &str = "tests/c";

/// Valgrind runs one thread at a time, so without fair scheduling one that polls starves the rest.
/// A suppression can name a library that was unloaded only if its debug info is kept.
const VALGRIND_OPTIONS: &str = "--quiet --error-exitcode=1 --fair-sched=yes --leak-check=full \
                                --show-leak-kinds=definite --errors-for-leak-kinds=definite \
                                --keep-debuginfo=yes --suppressions=tests/c/valgrind.supp";

/// Runs the harness plainly, then under valgrind.
pub fn test(plugin: &Plugin) -> Result<()> {
    let sources: Result<String> = cc::sources(FOLDER)?.iter().map(shell::read_file).collect();
    check_coverage(&shell::read_file(cc::HEADER)?, &sources?)?;

    let harness = cc::build(plugin, FOLDER, "c-harness")?;
    let server = Server::for_tests()?;
    run(server.introduce(&mut Command::new(&harness)).current_dir(shell::root()))?;

    let valgrind = || Command::new("valgrind");
    shell::require("valgrind", valgrind().arg("--version"), "sudo apt-get install valgrind")?;
    let options = VALGRIND_OPTIONS.split_whitespace();
    run(server.introduce(&mut valgrind()).current_dir(shell::root()).args(options).arg(&harness))
}

/// Runs the harness against the DLL that is shipped.
pub fn test_under_wine() -> Result<()> {
    let wine = Wine::find()?;
    let harness = cc::build_for_windows(&cross::plugin(Target::Windows)?, FOLDER, "c-harness")?;
    let server = Server::for_tests()?;
    run_for_windows(server.introduce(&mut wine.command(harness)).current_dir(shell::root()))
}

fn check_coverage(header: &str, harness: &str) -> Result<()> {
    let untested: Vec<_> = functions(header).difference(&functions(harness)).copied().collect();
    ensure!(untested.is_empty(), "{FOLDER} never calls {}; add a test", untested.join(", "));
    Ok(())
}

/// The library's functions that C code names outside its comments.
pub fn functions(code: &str) -> BTreeSet<&str> {
    (code.lines().filter_map(|line| line.split("//").next()))
        .flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'))
        .filter(|word| word.starts_with("instep_"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_comment_nor_a_longer_name_counts_as_a_call() {
        let header = "// See `instep_gone`.\nint instep_join(void);\nint instep_join_id(void);";
        let error = check_coverage(header, "instep_join_id(); // instep_join()").unwrap_err();
        assert_eq!(error.to_string(), "tests/c never calls instep_join; add a test");
        check_coverage(header, "OK(instep_join()); instep_join_id();").unwrap();
    }
}
