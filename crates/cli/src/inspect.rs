//! `instep inspect`: checks a whole file, then shows it or writes out one of its records.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use instep::{AnyFile, Limits};

use crate::save;

#[derive(Args)]
pub struct Options {
    /// A save or a desync report
    file: PathBuf,
    /// Cut no list or content short
    #[arg(long, conflicts_with = "table")]
    all: bool,
    /// Write out the content of a record of this table, and show nothing else
    #[arg(long, value_name = "NAME", requires = "out")]
    table: Option<String>,
    /// That record's id
    #[arg(long, value_name = "N", default_value_t = 0, requires = "table")]
    id: u64,
    /// In a report, whose content to write
    #[arg(long, ignore_case = true, requires = "table")]
    side: Option<Side>,
    /// Where to write it, or - for standard output
    #[arg(long, value_name = "FILE", requires = "table")]
    out: Option<PathBuf>,
    /// Refuse a file whose records are larger than this together
    #[arg(long, value_name = "N", default_value_t = Limits::default().store_bytes)]
    store_bytes: usize,
    /// Refuse a file that has more records than this
    #[arg(long, value_name = "N", default_value_t = Limits::default().store_records)]
    store_records: usize,
}

/// A development check calls its sides the store and the game.
#[derive(Clone, Copy, ValueEnum)]
enum Side {
    #[value(alias = "store")]
    Host,
    #[value(alias = "game")]
    Member,
}

pub fn run(options: &Options, stdout: &mut impl Write) -> Result<()> {
    let mut limits = Limits::default();
    (limits.store_bytes, limits.store_records) = (options.store_bytes, options.store_records);
    let file = AnyFile::read_file(&options.file, &limits)?;

    let (Some(table), Some(out)) = (&options.table, &options.out) else {
        return Ok(match file {
            AnyFile::Save(save) => save::show(&save, options.all, stdout),
            AnyFile::Report(report) if options.all => write!(stdout, "{report:#}"),
            AnyFile::Report(report) => write!(stdout, "{report}"),
            AnyFile::Replay(replay) => writeln!(stdout, "{replay:?}"),
        }?);
    };
    let content = find(&file, table, options.id, options.side)?;
    if out.as_os_str() == "-" {
        return Ok(stdout.write_all(content)?);
    }
    let [source, target] = [&options.file, out].map(|path| fs::canonicalize(path).ok());
    ensure!(
        target.is_none() || target != source,
        "{out:?} is the file that is being read; give --out another"
    );
    fs::write(out, content).with_context(|| format!("cannot write {out:?}"))
}

fn find<'a>(file: &'a AnyFile, table: &str, id: u64, side: Option<Side>) -> Result<&'a [u8]> {
    let absent = |whose| format!("{whose} has no record {id} of {table:?}");
    let unlisted = |whose| format!("{}; --all lists those that it has", absent(whose));
    match (file, side) {
        (AnyFile::Save(save), None) => save.read(table, id).with_context(|| unlisted("the save")),
        (AnyFile::Save(_), Some(_)) => bail!("a save has no sides; leave out --side"),
        (AnyFile::Replay(_), _) => bail!("a replay has no one state"),
        (AnyFile::Report(_), None) => {
            bail!("a report has two sides; add --side host or --side member")
        }
        (AnyFile::Report(report), Some(side)) => {
            let found = report.differences.iter().find(|it| it.table == table && it.id == id);
            let found = found.with_context(|| unlisted("the report"))?;
            match side {
                Side::Host => found.host.as_deref().with_context(|| absent("the host's side")),
                Side::Member => {
                    found.member.as_deref().with_context(|| absent("the member's side"))
                }
            }
        }
    }
}
