//! `instep inspect`: checks a whole file, and shows it or writes out one of its records.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use instep::{AnyFile, Replay, Report, Save, Version};

use crate::walk::Walk;
use crate::{Opener, replay, save, words};

#[derive(Args)]
pub struct Options {
    /// A save, a replay or a desync report
    file: PathBuf,
    /// Cut no list or content short, and show every entry of a replay
    #[arg(long, conflicts_with = "table")]
    all: bool,
    /// In a replay, look at the keyframe of this version [default with --table: the first]
    #[arg(long, value_name = "VERSION")]
    keyframe: Option<u64>,
    /// Write out the content of a record of this table, and show nothing else
    #[arg(long, value_name = "NAME", requires = "out")]
    table: Option<String>,
    /// That record's id
    #[arg(long, value_name = "N", default_value_t = 0, requires = "table")]
    id: u64,
    /// In a report, whose content to write, by either of these names or by the report's own
    #[arg(long, ignore_case = true, requires = "table")]
    side: Option<Side>,
    /// Where to write it, or - for standard output
    #[arg(long, value_name = "FILE", requires = "table")]
    out: Option<PathBuf>,
    #[command(flatten)]
    opener: Opener,
}

/// The aliases are those of a development check, and of a sync test.
#[derive(Clone, Copy, ValueEnum)]
enum Side {
    #[value(aliases = ["store", "original"])]
    Host,
    #[value(aliases = ["game", "reloaded", "rewritten"])]
    Member,
}

pub fn run(options: &Options, stdout: &mut impl Write) -> Result<()> {
    let file = options.opener.open(&options.file)?;
    let kind = match file {
        AnyFile::Save(_) => "save",
        AnyFile::Replay(_) => "replay",
        AnyFile::Report(_) => "report",
    };
    let has_sides = matches!(file, AnyFile::Report(_));
    let has_keyframes = matches!(file, AnyFile::Replay(_));
    ensure!(has_sides || options.side.is_none(), "a {kind} has no sides; leave out --side");
    ensure!(
        has_keyframes || options.keyframe.is_none(),
        "a {kind} has no keyframes; leave out --keyframe"
    );

    match &file {
        AnyFile::Save(save) => inspect_save(save, "Save", options, stdout),
        AnyFile::Report(report) => inspect_report(report, options, stdout),
        AnyFile::Replay(replay) if options.keyframe.is_none() && options.table.is_none() => {
            let mut walk = Walk::new(replay);
            replay::show(replay, &mut walk, options.all, stdout)?;
            walk.finish(&options.file)
        }
        AnyFile::Replay(replay) => inspect_keyframe(replay, options, stdout),
    }
}

fn inspect_save(
    save: &Save,
    title: &str,
    options: &Options,
    stdout: &mut impl Write,
) -> Result<()> {
    let Some((table, out)) = options.table.as_ref().zip(options.out.as_ref()) else {
        return Ok(save::show(save, title, options.all, stdout)?);
    };
    let whose = format!("the {}", title.to_lowercase());
    let content = save.read(table, options.id);
    let content = content.with_context(|| unlisted(&whose, table, options.id))?;
    write_out(content, &options.file, out, stdout)
}

/// A keyframe before any damage is of use all the same.
fn inspect_keyframe(replay: &Replay, options: &Options, stdout: &mut impl Write) -> Result<()> {
    let wanted = options.keyframe.map_or(replay.first_version(), Version);
    let (mut walk, mut is_found) = (Walk::new(replay), false);
    let mut nearest = [None, None];
    while let Some(step) = walk.next() {
        match walk.unpack(&step) {
            Some(keyframe) if keyframe.version == wanted => {
                inspect_save(&keyframe, "Keyframe", options, stdout)?;
                is_found = true;
            }
            Some(keyframe) if keyframe.version < wanted => nearest[0] = Some(keyframe.version),
            Some(keyframe) => nearest[1] = nearest[1].or(Some(keyframe.version)),
            None => {}
        }
    }
    walk.finish(&options.file)?;
    let nearest = words::list(nearest.iter().flatten());
    ensure!(is_found, "the replay has no keyframe of version {wanted}; the nearest: {nearest}");
    Ok(())
}

fn inspect_report(report: &Report, options: &Options, stdout: &mut impl Write) -> Result<()> {
    let Some((table, out)) = options.table.as_ref().zip(options.out.as_ref()) else {
        return Ok(words::show(report, options.all, stdout)?);
    };
    let ([hosts, members], id) = (report.sides(), options.id);
    let Some(side) = options.side else {
        bail!("a report has two sides; add --side {hosts} or --side {members}")
    };
    let found = report.differences.iter().find(|it| it.table == *table && it.id == id);
    let found = found.with_context(|| unlisted("the report", table, id))?;
    let (side, content) = match side {
        Side::Host => (hosts, &found.host),
        Side::Member => (members, &found.member),
    };
    let absent = || format!("the side `{side}` has no record {id} of {table:?}");
    write_out(content.as_deref().with_context(absent)?, &options.file, out, stdout)
}

fn unlisted(whose: &str, table: &str, id: u64) -> String {
    format!("{whose} has no record {id} of {table:?}; --all lists those that it has")
}

fn write_out(content: &[u8], file: &Path, out: &Path, stdout: &mut impl Write) -> Result<()> {
    if out.as_os_str() == "-" {
        return Ok(stdout.write_all(content)?);
    }
    let [source, target] = [file, out].map(|path| fs::canonicalize(path).ok());
    ensure!(
        target.is_none() || target != source,
        "{out:?} is the file that is being read; give --out another"
    );
    fs::write(out, content).with_context(|| format!("cannot write {out:?}"))
}
