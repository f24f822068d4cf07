//! `cargo xtask demo`: a match of a C example game between separate processes, on loopback.

mod cast;
mod cluster;
mod files;
mod love;
mod options;

mod record;
mod replay;
#[cfg_attr(not(target_os = "linux"), path = "no_standin.rs")]
mod standin;
mod suite;
mod venue;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use self::cast::Cast;
use self::options::Fault;
pub use self::options::{Mode, Options};
use self::record::Record;
pub use self::replay::await_opening;
pub use self::suite::test;
use self::venue::Venue;
use crate::cc;
use crate::players::{Heard, PATIENCE, Player, Players, was_killed};
use crate::plugin::Plugin;

/// The games' folder in the checkout.
const SOURCES: &str = "examples/c";
/// The folder in that which both are built with.
const COMMON: &str = "common";

pub fn run(options: &Options) -> Result<()> {
    let fault = options.fault()?;
    files::prepare(options)?;
    let venue = Venue::open(options, &options.profile)?;
    let game = build(&Plugin::build(&options.profile)?, options.mode)?;
    // The blank line keeps an error from being written over the map.
    play(&game, options, fault, &venue).or_else(|error| say("").and(Err(error)))
}

/// Fails if an example has any warning.
pub fn lint() -> Result<()> {
    let folders = [COMMON, Mode::Turn.game(), Mode::Lockstep.game()];
    folders.iter().try_for_each(|folder| cc::check(&format!("{SOURCES}/{folder}")))?;
    love::lint()
}

pub fn build(plugin: &Plugin, mode: Mode) -> Result<PathBuf> {
    let sources = |folder| cc::sources(&format!("{SOURCES}/{folder}"));
    cc::build_from(plugin, [sources(COMMON)?, sources(mode.game())?].concat(), mode.game())
}

#[expect(clippy::disallowed_methods, reason = "real processes run on the real clock")]
fn play(game: &Path, options: &Options, fault: Fault, venue: &Venue) -> Result<()> {
    let Options { players: count, actions, seed, mode, .. } = *options;
    let (step, host) = (mode.step(), if options.dedicated { ", a dedicated host" } else { "" });
    say(&format!(
        "demo: mode {mode}, players {count}{host}, {step}s {actions}, seed {seed}, fault {fault}"
    ))?;
    if count == 1 && options.fault.is_none() && mode != Mode::StateSync {
        say("demo: no desync is planted, because a lone host has nobody to differ from")?;
    }

    let started = Instant::now();
    let mut deadline = started + PATIENCE;
    let mut players = Players::new();
    let mut record = Record::new(count, fault);
    let cast = Cast::new(game, options, fault, venue)?;
    let mut invite = String::new();
    players.start(Player::HOST, cast.host())?;
    while players.any_running() {
        let patience = deadline.saturating_duration_since(Instant::now());
        let Some((player, heard)) = players.listen(patience)? else {
            bail!("there was no progress for {} s; {}", PATIENCE.as_secs(), record.unfinished());
        };
        let is_doomed = fault.kills(player) && record.note(player, "killed").is_none();
        let line = match heard {
            Heard::Line(line) => line,
            Heard::Exit(status) if status.success() => continue,
            Heard::Exit(status)
                if is_doomed && record.note(player, "fault").is_some() && was_killed(status) =>
            {
                format!("killed: {player} ({status})")
            }
            Heard::Exit(status) => bail!("{player} failed ({status})"),
        };
        let (topic, text) = line.split_once(": ").unwrap_or(("", &line));
        if record.add(player, topic, text)? {
            deadline = Instant::now() + PATIENCE;
        }
        tell(player, topic, &line, fault)?;
        match topic {
            "invite" => {
                text.clone_into(&mut invite);
                for member in Player::all(count).skip(1) {
                    players.start(member, cast.member(member, &invite))?;
                }
            }
            "fault" if is_doomed => {
                cast.replay_of(player).as_deref().map(await_opening).transpose()?;
                players.kill(player)?;
            }
            "fault" if fault == Fault::CrashNode => {
                let Venue::Cluster(cluster) = venue else { bail!("there is no node to kill") };
                say(&format!("killed: the lobby's node, at {}", cluster.kill_node()))?;
                players.tell(player, "")?;
            }
            "taken over"
                if fault == Fault::CrashMember
                    && !players.is_running(Player::VICTIM)
                    && record.note(Player::VICTIM, "finished").is_none() =>
            {
                say(&format!("restarted: {}, with the identity that it had", Player::VICTIM))?;
                players.start(Player::VICTIM, cast.returning(Player::VICTIM, &invite))?;
            }
            _ => {}
        }
    }

    for (player, result) in record.results() {
        say(&format!("{player}: {result}"))?;
    }
    let outcome = record.verdict()?;
    if let Some(folder) = &options.out {
        let bytes = files::compare(folder, fault.survivors(count))?;
        let count = fault.survivors(count).count();
        say(&format!("files: {count} in {}, the same {bytes} bytes in each", folder.display()))?;
        if fault == Fault::Desync {
            let report = files::report_of(Player::HOST, folder);
            ensure!(report.is_file(), "the host did not write {}", report.display());
            say(&format!("files: `instep inspect` reads the report, {}", report.display()))?;
        }
    }
    if let (Some(folder), Some(recorder)) = (&options.out, options.recorder()) {
        let result = record.note(recorder, "finished").expect("the verdict saw it finish");
        replay::verify(game, folder, recorder, result)?;
        let file = files::replay_in(folder);
        say(&format!("replay: {recorder} recorded {}, and it is verified", file.display()))?;
    }
    if let Venue::Steam(steam) = venue {
        say(&format!("steam: {}", steam.verdict()?))?;
    }
    say(&format!("ok: {outcome} ({:.1} s)", started.elapsed().as_secs_f32()))
}

/// Passes on a player's note, if it is news.
fn tell(player: Player, topic: &str, line: &str, fault: Fault) -> Result<()> {
    match topic {
        "invite" | "room code" | "lobby" | "action" | "frame" | "transfer" | "finished" => Ok(()),
        "fault" | "killed" | "repaired" | "rejoined" => say(line),
        // Everyone hears of these, and once is enough.
        "joined" | "left" | "started" | "desync" | "report" | "timeout" | "host lost"
        | "new host" | "server lost" | "taken over" | "handed back" => {
            if player == fault.narrator() { say(line) } else { Ok(()) }
        }
        _ => say(&format!("{player}: {line}")),
    }
}

/// Prints a line. On a terminal it takes the place of the host's map, which is drawn again below.
fn say(line: &str) -> Result<()> {
    let erase_below = if io::stdout().is_terminal() { "\x1b[J" } else { "" };
    Ok(io::stdout().write_all(format!("{erase_below}{line}\n").as_bytes())?)
}
