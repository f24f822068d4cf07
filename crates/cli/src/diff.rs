//! `instep diff`: where two replays, two saves, or a save and a replay first differ.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use instep::{AnyFile, Listed, Replay, Save, Version};

use crate::Opener;
use crate::fields::{Fields, SIDES};
use crate::replay::describe;
use crate::walk::{Step, Walk};
use crate::words::{self, count};

#[derive(Args)]
pub struct Options {
    /// A replay or a save
    first: PathBuf,
    /// Another, of either kind
    second: PathBuf,
    /// Cut no list or content short
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    opener: Opener,
}

/// Says whether the files differ. If one is not whole, it compares what it can, and then fails.
pub fn run(options: &Options, out: &mut impl Write) -> Result<bool> {
    let paths = [&options.first, &options.second].map(PathBuf::as_path);
    let files = [options.opener.open(paths[0])?, options.opener.open(paths[1])?];
    let mut diff = Diff { out, paths, shows_all: options.all, differs: false };
    match &files {
        [AnyFile::Report(_), _] | [_, AnyFile::Report(_)] => {
            let path = paths[usize::from(!matches!(files[0], AnyFile::Report(_)))];
            bail!("{path:?} is a desync report, which has both its sides; `instep inspect` it")
        }
        [AnyFile::Save(first), AnyFile::Save(second)] => diff.saves([first, second])?,
        [AnyFile::Replay(first), AnyFile::Replay(second)] => diff.replays([first, second])?,
        [AnyFile::Save(save), AnyFile::Replay(replay)] => diff.save_and_replay(save, replay, 1)?,
        [AnyFile::Replay(replay), AnyFile::Save(save)] => diff.save_and_replay(save, replay, 0)?,
    }
    Ok(diff.differs)
}

struct Diff<'a, W> {
    out: W,
    paths: [&'a Path; 2],
    shows_all: bool,
    differs: bool,
}

/// What two replays have been found to differ in. Only the first of each is shown.
#[derive(Default)]
struct Found {
    entry: bool,
    state: bool,
    records: bool,
}

impl<W: Write> Diff<'_, W> {
    fn saves(&mut self, saves: [&Save; 2]) -> io::Result<()> {
        self.fields("The saves differ", saves.map(Fields::of_save))?;
        self.records("Records that differ", saves).map(drop)
    }

    /// `side` is the replay's.
    fn save_and_replay(&mut self, save: &Save, replay: &Replay, side: usize) -> Result<()> {
        let version = save.version;
        let beside_save = |replays| in_order(side, replays, Fields::of_save(save));
        self.fields("The matches differ", beside_save(Fields::of_head(replay)))?;
        let mut walk = Walk::new(replay);
        match walk.find(|step| step.version() >= version).filter(|it| it.version() == version) {
            None => {
                self.tell(format!("The save is of version {version}, which the replay lacks."))?
            }
            Some(step) => {
                let title = format!("At version {version}, the save differs from the replay");
                self.fields(&title, beside_save(Fields::of_standing(&step)))?;
                if let Some(keyframe) = walk.unpack(&step) {
                    self.records("Records that differ", in_order(side, &keyframe, save))?;
                } else if step.state.is_none() {
                    let note = "is no checkpoint of the replay's, so the states were not compared";
                    ensure!(
                        self.differs,
                        "their entries are the same, but version {version} {note}"
                    );
                    writeln!(self.out, "Version {version} {note}.")?;
                } else if step.state != Some(save.state_hash()) {
                    writeln!(self.out, "The replay has no keyframe there, to show the records.")?;
                }
            }
        }
        walk.finish(self.paths[side])
    }

    fn replays(&mut self, replays: [&Replay; 2]) -> Result<()> {
        self.fields("The matches differ", replays.map(Fields::of_head))?;
        let mut walks = replays.map(Walk::new);
        let mut steps = walks.each_mut().map(Iterator::next);
        let mut found = Found::default();
        loop {
            let side = match &steps {
                [None, None] => break,
                [Some(first), Some(second)] => match first.version().cmp(&second.version()) {
                    Ordering::Equal => {
                        self.steps([first, second], &mut walks, &mut found)?;
                        steps = walks.each_mut().map(Iterator::next);
                        continue;
                    }
                    order => usize::from(order == Ordering::Greater),
                },
                [first, _] => usize::from(first.is_none()),
            };
            let (other, until) = (1 - side, steps[1 - side].as_ref().map(Step::version));
            let [from, through] = pass(&mut steps[side], &mut walks[side], until);
            let why = match until {
                None if replays[other].damage().is_some() => "is damaged there",
                None => "has ended",
                Some(until) if until == replays[other].first_version() => "starts later",
                Some(_) => "has a gap",
            };
            let (ours, theirs) = (SIDES[side], SIDES[other]);
            let versions = match from == through {
                true => format!("version {from}"),
                false => format!("versions {from} to {through}"),
            };
            self.tell(format!("Only the {ours} has {versions}: the {theirs} {why}."))?;
        }
        if found.state && !found.records {
            let note = "No keyframe that both have shows which records differ. Record both with \
                        the same, smaller `keyframe_entries`.";
            writeln!(self.out, "{note}")?;
        }
        walks.into_iter().zip(self.paths).try_for_each(|(walk, path)| walk.finish(path))
    }

    fn steps(&mut self, steps: [&Step; 2], walks: &mut [Walk; 2], found: &mut Found) -> Result<()> {
        let ([first, second], version) = (steps, steps[0].version());
        let has_other_state =
            first.state.zip(second.state).is_some_and(|(ours, theirs)| ours != theirs);
        if !found.entry && (first.entry != second.entry || has_other_state) {
            let what = describe(&first.entry, &words::Names::new());
            self.fields(
                &format!("They first differ at version {version} ({what})"),
                steps.map(Fields::of_entry),
            )?;
            found.entry = true;
        } else if !found.entry && first.ledger.chain != second.ledger.chain {
            let chain =
                |step: &Step| Fields::default().hash("Chain hash", Some(step.ledger.chain.into()));
            let title = format!("They differ before version {version}, in an entry that one lacks");
            self.fields(&title, steps.map(chain))?;
            found.entry = true;
        } else if !found.state && has_other_state {
            self.tell(format!("Their states first differ at version {version}."))?;
        }
        found.state |= has_other_state;

        if let [Some(first), Some(second)] = [0, 1].map(|side| walks[side].unpack(steps[side]))
            && !found.records
        {
            let title = format!("Records that differ in the keyframes of version {version}");
            found.records = self.records(&title, [&first, &second])?;
        }
        Ok(())
    }

    fn fields(&mut self, title: &str, [first, second]: [Fields; 2]) -> io::Result<()> {
        let mut text = Vec::new();
        if first.contrast(&second, self.shows_all, &mut text)? {
            self.tell(format!("{title}:"))?;
        }
        self.out.write_all(&text)
    }

    /// Says whether any differ.
    fn records(&mut self, title: &str, [first, second]: [&Save; 2]) -> io::Result<bool> {
        let (listed, unlisted) = first.differences(second);
        if listed.is_empty() {
            return Ok(false);
        }
        self.tell(format!("{title}: {}", listed.len() as u64 + unlisted))?;
        words::show(Listed { differences: &listed, sides: SIDES }, self.shows_all, &mut self.out)?;
        if unlisted > 0 {
            writeln!(
                self.out,
                "\nThere is no room for {}.",
                count(unlisted as usize, "more record")
            )?;
        }
        Ok(true)
    }

    /// Starts a paragraph on a difference.
    fn tell(&mut self, line: String) -> io::Result<()> {
        let gap = if std::mem::replace(&mut self.differs, true) { "\n" } else { "" };
        writeln!(self.out, "{gap}{line}")
    }
}

/// `ours` is on that side.
fn in_order<T>(side: usize, ours: T, theirs: T) -> [T; 2] {
    if side == 0 { [ours, theirs] } else { [theirs, ours] }
}

/// Passes the steps from `step` on that are in a row and before `until`. Gives the first and the
/// last.
fn pass(step: &mut Option<Step>, walk: &mut Walk, until: Option<Version>) -> [Version; 2] {
    let mut passed = None;
    while let Some(taken) = step.take_if(|step| {
        until.is_none_or(|until| step.version() < until)
            && passed.is_none_or(|[_, last]: [Version; 2]| last.next() == step.version())
    }) {
        passed = Some([passed.map_or(taken.version(), |[first, _]| first), taken.version()]);
        walk.unpack(&taken);
        *step = walk.next();
    }
    passed.expect("the caller has seen a step that the other lacks")
}
