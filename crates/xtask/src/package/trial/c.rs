//! The C SDK, by the commands of its README.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::players::PATIENCE;
use crate::players::{Heard, Player, Players};
use crate::wine::Wine;
use crate::{cross, shell};

/// A short match, with no pause between moves.
const HURRY: [&str; 3] = ["--think", "0", "--no-map"];
const SHORT: [&str; 2] = ["--actions", "24"];

pub fn play(sdk: &Path) -> Result<()> {
    shell::require("CMake", Command::new("cmake").arg("--version"), "sudo apt-get install cmake")?;
    let readme = shell::read_file(sdk.join("README.md"))?;
    let blocks = readme.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let lines: Vec<_> = blocks.flat_map(str::lines).collect();
    let [configure, build, host, join] = lines[..] else {
        bail!("the README should configure, build, host and join, but it says {lines:?}");
    };
    let command = |line: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {line} \"$@\""), "sh"]).current_dir(sdk);
        // Cargo points this at the checkout's own build of the library.
        shell.env_remove("LD_LIBRARY_PATH");
        shell
    };

    shell::run(&mut command(configure))?;
    shell::run(&mut command(build))?;
    play_match(command(host), |invite| command(&join.replace("INVITE", invite)))?;

    let compiler = format!("-DCMAKE_C_COMPILER={}", cross::MINGW);
    let for_windows = |line: &str| command(&line.replace(" build", " build-windows"));
    shell::run(for_windows(configure).args(["-DCMAKE_SYSTEM_NAME=Windows", &compiler]))?;
    shell::run(&mut for_windows(build))?;
    let wine = Wine::find()?;
    play_match(command(host), |invite| {
        let mut member = wine.command(sdk.join("build-windows/outposts.exe"));
        member.args(["join", invite]);
        member
    })
}

/// Fails unless both players finish, with the same state.
fn play_match(mut host: Command, member: impl Fn(&str) -> Command) -> Result<()> {
    let (mut players, mut results) = (Players::new(), BTreeMap::new());
    host.args(HURRY).args(SHORT).stdout(Stdio::null());
    players.start(Player::HOST, host)?;
    while players.any_running() {
        let (player, heard) = players.listen(PATIENCE)?.context("the match hangs")?;
        match heard {
            Heard::Exit(status) => ensure!(status.success(), "{player} failed ({status})"),
            Heard::Line(line) => {
                println!("{player}: {line}");
                if let Some(invite) = line.strip_prefix("invite: ")
                    && player == Player::HOST
                {
                    let mut member = member(invite);
                    member.args(HURRY).stdout(Stdio::null());
                    players.start(Player::VICTIM, member)?;
                } else if line.starts_with("finished: ") {
                    results.insert(player, line);
                }
            }
        }
    }
    let results = Vec::from_iter(results.into_values());
    ensure!(results.len() == 2 && results[0] == results[1], "the players ended with {results:?}");
    Ok(())
}
