//! `cargo xtask test demo`: short matches in each mode.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::cluster::Cluster;
use super::options::{Fault, Mode, Options};
use super::standin::Standin;
use super::venue::Venue;
use super::{build, files, love, play, replay, say};
use crate::players::Player;
use crate::plugin::Plugin;
use crate::server::Server;

pub fn test(plugin: &Plugin) -> Result<()> {
    let (outposts, arena) = (build(plugin, Mode::Turn)?, build(plugin, Mode::Lockstep)?);
    let folder = outposts.with_file_name("demo-states");
    test_turns(&outposts, &folder)?;
    test_real_time(&arena, &folder)?;
    test_served((&outposts, &arena), &folder)?;
    love::test(plugin, &arena)
}

fn test_turns(game: &Path, folder: &Path) -> Result<()> {
    let plain = || Options { actions: 24, out: Some(folder.into()), ..Options::default() };
    let mut results = BTreeSet::new();
    for &fault in Fault::value_variants().iter().filter(|&&it| it != Fault::CrashNode) {
        // The game itself will do as a state of some size.
        play_direct(game, &Options { state: Some(game.into()), ..plain() }, fault)?;
        results.insert(fs::read(files::state_of(Player::VICTIM, folder))?);
    }
    ensure!(results.len() == 1, "a fault changed the final state that the seed gives");

    play_direct(game, &plain(), Fault::None)?;
    replay::test(game, folder, Mode::Turn)?;
    play_on_standin(game, &plain(), Fault::Desync)
}

/// Each match takes real time, so the flags are spread over the faults.
fn test_real_time(game: &Path, folder: &Path) -> Result<()> {
    let plain =
        |mode| Options { mode, actions: 60, out: Some(folder.into()), ..Options::default() };
    let crowded = |mode| Options { players: 8, ..plain(mode) };
    let served = |mode| Options { dedicated: true, state: Some(game.into()), ..plain(mode) };

    play_direct(game, &crowded(Mode::Lockstep), Fault::None)?;
    replay::test(game, folder, Mode::Lockstep)?;
    play_direct(game, &served(Mode::Lockstep), Fault::Desync)?;
    for fault in [Fault::Stall, Fault::CrashMember, Fault::CrashHost] {
        play_direct(game, &crowded(Mode::Lockstep), fault)?;
    }
    play_on_standin(game, &plain(Mode::Lockstep), Fault::Desync)?;

    play_direct(game, &served(Mode::StateSync), Fault::None)?;
    play_direct(game, &crowded(Mode::StateSync), Fault::CrashMember)?;
    play_on_standin(game, &plain(Mode::StateSync), Fault::None)
}

fn test_served((outposts, arena): (&Path, &Path), folder: &Path) -> Result<()> {
    let venue = Venue::Server(Server::start("dev")?);
    let prepared = |mode| {
        let options = Options { mode, actions: 60, out: Some(folder.into()), ..Options::default() };
        files::prepare(&options).map(|()| options)
    };
    for (game, mode, fault) in [
        (outposts, Mode::Turn, Fault::CrashHost),
        (outposts, Mode::Turn, Fault::CrashMember),
        (arena, Mode::Lockstep, Fault::Desync),
        (arena, Mode::Lockstep, Fault::CrashHost),
        (arena, Mode::StateSync, Fault::None),
    ] {
        play(game, &prepared(mode)?, fault, &venue)?;
    }
    for (game, mode) in [(outposts, Mode::Turn), (arena, Mode::Lockstep)] {
        play(game, &prepared(mode)?, Fault::CrashNode, &Venue::Cluster(Cluster::start("dev")?))?;
    }
    Ok(())
}

fn play_direct(game: &Path, options: &Options, fault: Fault) -> Result<()> {
    files::prepare(options)?;
    play(game, options, fault, &Venue::Direct)
}

fn play_on_standin(game: &Path, options: &Options, fault: Fault) -> Result<()> {
    files::prepare(options)?;
    match Standin::start(options.players) {
        Ok(steam) => play(game, options, fault, &Venue::Steam(steam)),
        Err(reason) => say(&format!("demo: skipped a match, because {reason}")),
    }
}
