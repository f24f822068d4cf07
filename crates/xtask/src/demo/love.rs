//! The LÖVE example: its lint, and a match beside the C arena.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::options::Fault;
use super::record::Record;
use super::{PATIENCE, say};
use crate::players::{Heard, Player, Players};
use crate::plugin::Plugin;
use crate::process::Process;
use crate::shell;

const FOLDER: &str = "examples/love";
const PLAYERS: u8 = 3;

pub fn lint() -> Result<()> {
    crate::lua::check(FOLDER, "--std luajit+love")
}

/// LÖVE hosts, with a seat for the AI, and both the C arena and another LÖVE join. The rules in Lua
/// and in C must give the same bits at every checkpoint.
pub fn test(plugin: &Plugin, arena: &Path) -> Result<()> {
    shell::require("LÖVE", Command::new("love").arg("--version"), "sudo apt-get install love")?;
    let (_screen, display) = start_screen()?;
    let love = |words: &[&str]| {
        let mut love = Command::new("love");
        love.arg(shell::root().join(FOLDER)).args(words).arg("--bot");
        love.env("INSTEP_LIBRARY", &plugin.library).env("DISPLAY", &display);
        love.env("SDL_VIDEODRIVER", "x11");
        love
    };

    let (mut players, mut record) = (Players::new(), Record::new(PLAYERS, Fault::None));
    let count = PLAYERS.to_string();
    players.start(Player::HOST, love(&["host", "--players", &count, "--frames", "150"]))?;
    while players.any_running() {
        let Some((player, heard)) = players.listen(PATIENCE)? else {
            bail!("the match in LÖVE hangs; {}", record.unfinished());
        };
        let line = match heard {
            Heard::Line(line) => line,
            Heard::Exit(status) if status.success() => continue,
            Heard::Exit(status) => bail!("{player} failed ({status})"),
        };
        say(&format!("{player}: {line}"))?;
        let (topic, text) = line.split_once(": ").unwrap_or(("", &line));
        ensure!(topic != "desync", "the rules in Lua and in C differ");
        record.add(player, topic, text)?;
        if topic == "invite" {
            let mut in_c = Command::new(arena);
            in_c.args(["join", text, "--no-map"]);
            for (member, command) in Player::all(PLAYERS).skip(1).zip([in_c, love(&["join", text])])
            {
                players.start(member, command)?;
            }
        }
    }
    say(&format!("ok: in LÖVE and in C, {}", record.verdict()?))
}

/// Starts a virtual X server, for real windows, and gives its display too.
fn start_screen() -> Result<(Process, String)> {
    let mut command = Command::new("Xvfb");
    command.args("-displayfd 1 -nolisten tcp -screen 0 1280x800x24".split(' '));
    let mut server = Process::start("Xvfb", &mut command)
        .context("Xvfb is missing; install it with `sudo apt-get install xvfb libgl1-mesa-dri`")?;
    let display = format!(":{}", server.next_line()?.context("Xvfb did not start")?);
    Ok((server, display))
}
