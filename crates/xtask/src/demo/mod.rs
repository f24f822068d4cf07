//! `cargo xtask demo`: a match of the C example game between separate processes, on loopback.

mod files;
mod options;
mod players;
mod record;
#[cfg_attr(not(target_os = "linux"), path = "no_standin.rs")]
mod standin;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

pub use self::options::Options;
use self::options::{Fault, Mode, Platform};
use self::players::{Heard, Player, Players};
use self::record::Record;
use self::standin::Standin;
use crate::cc;
use crate::plugin::Plugin;

/// The game's folder in the checkout.
pub const SOURCES: &str = "examples/c";
const GAME: &str = "outposts";
/// Players note each action and each piece of a transfer, so this long without either is a hang.
const PATIENCE: Duration = Duration::from_secs(60);
/// On a terminal, the bots spread this much thinking over the match, so that it can be watched.
const WATCHING_MS: u32 = 3000;

pub fn run(options: &Options) -> Result<()> {
    let fault = options.fault()?;
    let steam = match options.platform {
        Platform::Direct => None,
        Platform::SteamStandin => Some(Standin::start(options.players)?),
    };
    files::prepare(options)?;
    let game = cc::build(&Plugin::build("release")?, SOURCES, GAME)?;
    // The blank line keeps an error from being written over the map.
    play(&game, options, fault, steam.as_ref()).or_else(|error| say("").and(Err(error)))
}

/// Plays a short match with each fault, and one on the Steam stand-in.
pub fn test(plugin: &Plugin) -> Result<()> {
    let game = cc::build(plugin, SOURCES, GAME)?;
    for &fault in <Fault as clap::ValueEnum>::value_variants() {
        // The game itself will do as a state of some size.
        let (state, out) = (Some(game.clone()), Some(game.with_file_name("demo-states")));
        let options = Options { actions: 24, state, out, ..Options::default() };
        files::prepare(&options)?;
        play(&game, &options, fault, None)?;
    }
    let options = Options { actions: 24, ..Options::default() };
    match Standin::start(options.players) {
        Ok(steam) => play(&game, &options, Fault::Desync, Some(&steam)),
        Err(reason) => say(&format!("demo: skipped a match, because {reason}")),
    }
}

#[expect(clippy::disallowed_methods, reason = "real processes run on the real clock")]
fn play(game: &Path, options: &Options, fault: Fault, steam: Option<&Standin>) -> Result<()> {
    let Options { players: count, actions, seed, mode: Mode::Turn, .. } = *options;
    say(&format!("demo: players {count}, actions {actions}, seed {seed}, fault {fault}"))?;
    if count == 1 && options.fault.is_none() {
        say("demo: no desync is planted, because a lone host has nobody to differ from")?;
    }

    let started = Instant::now();
    let mut deadline = started + PATIENCE;
    let mut players = Players::new();
    let mut record = Record::new(count, fault);
    let command = |player| {
        let mut command = command(game, player, options, fault);
        match steam {
            // Its account there bears its name.
            Some(steam) => command.args(["--steam", "--steam-library"]).arg(steam.library(player)),
            None => command.args(["--name", &player.to_string()]),
        };
        command
    };
    players.start(Player::HOST, as_host(command(Player::HOST), options))?;
    while players.any_running() {
        let patience = deadline.saturating_duration_since(Instant::now());
        let Some((player, heard)) = players.listen(patience)? else {
            bail!("there was no progress for {} s; {}", PATIENCE.as_secs(), record.unfinished());
        };
        let line = match heard {
            Heard::Line(line) => line,
            Heard::Exit(status) if status.success() => continue,
            Heard::Exit(status) => bail!("{player} failed ({status})"),
        };
        let (topic, text) = line.split_once(": ").unwrap_or(("", &line));
        if record.add(player, topic, text)? {
            deadline = Instant::now() + PATIENCE;
        }
        match topic {
            "invite" => {
                for member in Player::all(count).skip(1) {
                    let mut command = command(member);
                    command.args(["join", text, "--no-map"]).stdout(Stdio::null());
                    players.start(member, command)?;
                }
            }
            "room code" | "lobby" | "action" | "transfer" | "finished" => {}
            // Everyone hears of these, and once is enough.
            "joined" | "left" | "started" | "desync" if player != Player::HOST => {}
            "joined" | "left" | "started" | "desync" | "fault" | "repaired" => say(&line)?,
            _ => say(&format!("{player}: {line}"))?,
        }
    }

    for (player, result) in record.results() {
        say(&format!("{player}: {result}"))?;
    }
    let outcome = record.verdict()?;
    if let Some(folder) = &options.out {
        let bytes = files::compare(folder, count)?;
        say(&format!("files: {count} in {}, the same {bytes} bytes in each", folder.display()))?;
    }
    if let Some(steam) = steam {
        say(&format!("steam: {}", steam.verdict()?))?;
    }
    say(&format!("ok: {outcome} ({:.1} s)", started.elapsed().as_secs_f32()))
}

fn as_host(mut host: Command, options: &Options) -> Command {
    host.arg("host").args(["--players", &options.players.to_string()]);
    host.args(["--actions", &options.actions.to_string(), "--seed", &options.seed.to_string()]);
    if let Some(state) = &options.state {
        host.arg("--state").arg(state);
    }
    host
}

/// The game, with the flags that the host and the members have alike.
fn command(game: &Path, player: Player, options: &Options, fault: Fault) -> Command {
    let is_watched = io::stdout().is_terminal() && options.state.is_none();
    let think_ms = if is_watched { (WATCHING_MS / options.actions.max(1)).min(200) } else { 0 };
    let mut command = Command::new(game);
    command.args(["--verbose", "--banner", player.banner()]);
    command.args(["--think", &think_ms.to_string()]);
    if let Some((flag, action)) = fault.planted_in(player, options.actions) {
        command.args([flag, &action.to_string()]);
    }
    if let Some(folder) = &options.out {
        command.arg("--out").arg(files::state_of(player, folder));
    }
    command
}

/// Prints a line. On a terminal it takes the place of the host's map, which is drawn again below.
fn say(line: &str) -> Result<()> {
    let erase_below = if io::stdout().is_terminal() { "\x1b[J" } else { "" };
    Ok(io::stdout().write_all(format!("{erase_below}{line}\n").as_bytes())?)
}
