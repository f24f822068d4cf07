//! `cargo xtask soak`: one long match in lockstep through a server, between real processes, with a
//! fault every 20 s. The memory, threads and descriptors of those that live must stay flat.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::demo::{self, Mode};
use crate::players::{Heard, PATIENCE, Player, Players, was_killed};
use crate::plugin::Plugin;
use crate::server::Server;
use crate::shell;

const PLAYERS: u8 = 4;
const RATE: u32 = 30;
const FRAMES_PER_FAULT: u32 = 20 * RATE;
/// Longer than the silence after which a peer is missed.
const FREEZE: Duration = Duration::from_secs(7);

#[derive(clap::Args)]
pub struct Options {
    /// Of play, at least 4. The faults add to it
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(4..10_000))]
    minutes: u32,
    /// The cargo profile of the library and the server
    #[arg(long, default_value = "release", hide = true)]
    profile: String,
}

/// KiB of memory, threads and descriptors.
type Sample = [u64; 3];

pub fn run(options: &Options) -> Result<()> {
    let (server, keys) = (Server::start(&options.profile)?, TempDir::new()?);
    let arena = demo::build(&Plugin::build(&options.profile)?, Mode::Lockstep)?;
    let game = |player: Player, arguments: &str| {
        let mut game = Command::new(&arena);
        game.args(["--verbose", "--no-map", "--identity"]).arg(keys.path().join(player.banner()));
        // Otherwise glibc raises this, and keeps whichever large buffers it likes once they are freed.
        game.env("MALLOC_MMAP_THRESHOLD_", "131072");
        game.args(server.flags()).args(arguments.split(' ')).stdout(Stdio::null());
        game
    };
    let (frames, mut players) = (options.minutes * 60 * RATE, Players::new());
    players.start(
        Player::HOST,
        game(Player::HOST, &format!("host --players {PLAYERS} --actions {frames}")),
    )?;

    let lasting = Vec::from_iter(Player::all(PLAYERS).filter(|&it| it != Player::VICTIM));
    let (mut join, mut faults, mut topics) = (String::new(), 0, BTreeSet::new());
    let (mut samples, mut results) = (BTreeMap::<String, Vec<Sample>>::new(), BTreeSet::new());
    while players.any_running() {
        let (player, line) = match players.listen(PATIENCE)?.context("the match has stopped")? {
            (player, Heard::Line(line)) => (player, line),
            (_, Heard::Exit(status)) if status.success() => continue,
            (Player::VICTIM, Heard::Exit(status)) if was_killed(status) => {
                let corrupt_at = faults * FRAMES_PER_FAULT + FRAMES_PER_FAULT / 2;
                players.start(
                    Player::VICTIM,
                    game(Player::VICTIM, &format!("{join} --corrupt-at {corrupt_at}")),
                )?;
                continue;
            }
            (player, Heard::Exit(status)) => bail!("{player} failed ({status})"),
        };
        match line.split_once(": ").unwrap_or_default() {
            ("invite", invite) if join.is_empty() => {
                join = format!("join {invite}");
                Player::all(PLAYERS)
                    .skip(1)
                    .try_for_each(|it| players.start(it, game(it, &join)))?;
            }
            ("finished", result) => _ = results.insert(result.to_owned()),
            ("frame", frame) if frame.parse::<u32>()? >= (faults + 1) * FRAMES_PER_FAULT => {
                if (faults + 1) * FRAMES_PER_FAULT >= frames {
                    continue;
                }
                faults += 1;
                let ids = lasting.iter().map(|it| (it.to_string(), players.process_id(*it)));
                for (name, id) in ids.chain([("server".into(), Some(server.process.id()))]) {
                    samples
                        .entry(name)
                        .or_default()
                        .push(sample(id.context("a player has ended")?)?);
                }
                match faults as usize {
                    odd if odd % 2 == 1 => players.kill(Player::VICTIM)?,
                    even => freeze(players.process_id(lasting[even / 2 % lasting.len()]))?,
                }
            }
            (topic @ ("repaired" | "rejoined" | "new host" | "error"), _) => {
                println!("{player}: {line}");
                topics.insert(topic.to_owned());
            }
            _ => {}
        }
    }
    for topic in ["repaired", "rejoined", "new host"] {
        ensure!(topics.contains(topic), "no fault led to {topic:?}");
    }
    ensure!(results.len() == 1, "the players finished with different states: {results:?}");
    let grown =
        Vec::from_iter(samples.iter().filter(|(name, all)| !is_flat(name, all)).map(|it| it.0));
    ensure!(grown.is_empty(), "these grew: {grown:?}");
    println!("ok: {faults} faults, one final state, and nothing grew");
    Ok(())
}

#[expect(clippy::disallowed_methods, reason = "real processes run on the real clock")]
fn freeze(process: Option<u32>) -> Result<()> {
    let process = process.context("a player has ended")?;
    let signal =
        |name| shell::run(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]));
    signal("STOP")?;
    std::thread::sleep(FREEZE);
    signal("CONT")
}

fn sample(process: u32) -> Result<Sample> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let number = |name: &str| {
        let value =
            status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
        value.and_then(|it| it.parse().ok()).with_context(|| format!("the status has no {name}"))
    };
    let descriptors = fs::read_dir(format!("/proc/{process}/fd"))?.count() as u64;
    Ok([number("RssAnon:")?, number("Threads:")?, descriptors])
}

/// Holds the last quarter's peaks against the second's. Memory may differ by a tenth and 256 KiB.
fn is_flat(name: &str, samples: &[Sample]) -> bool {
    let quarter =
        |index: usize| &samples[samples.len() * index / 4..samples.len() * (index + 1) / 4];
    let peaks =
        |part: &[Sample]| [0, 1, 2].map(|at| part.iter().map(|it| it[at]).max().unwrap_or(0));
    let all = [0, 1, 2, 3].map(|index| peaks(quarter(index)));
    println!("{name}: KiB, threads and descriptors in each quarter: {all:?}");
    let [_, early, _, late] = all;
    late[0] <= early[0] + early[0] / 10 + 256 && late[1] <= early[1] && late[2] <= early[2]
}
