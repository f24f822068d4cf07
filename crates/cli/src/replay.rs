//! A replay, for a person. Text from the file is quoted and escaped.

use std::io::{self, Write};

use data_encoding::HEXLOWER;
use instep::action_log::{Action, Body, Pacing};
use instep::{Entry, Frame, Join, Replay, Rows, Tempo, Version};

use crate::walk::{Step, Walk};
use crate::words::{self, Names, count, list, who};

// How many of each are shown without `--all`.
const SHORT_KEYFRAMES: usize = 16;
const SHORT_EVENTS: usize = 32;

/// Shows all that the walk can read.
pub fn show(
    replay: &Replay,
    walk: &mut Walk,
    shows_all: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    show_head(replay, out)?;
    writeln!(out, "\nBy version")?;
    let mut timeline = Timeline { names: replay.names(), shows_all, tally: Tally::default() };
    while let Some(step) = walk.next() {
        let has_keyframe = walk.unpack(&step).is_some();
        timeline.show(&step, has_keyframe, out)?;
    }
    timeline.sum_up(out)
}

fn show_head(replay: &Replay, out: &mut impl Write) -> io::Result<()> {
    let (game, names) = (replay.game(), replay.names());
    writeln!(out, "Replay of {game:?}, game version {:?}\n", replay.game_version())?;
    let (first, last) = (replay.first_version(), replay.last_version());
    let pacing = Walk::new(replay).next().map_or(Pacing::Turns, |step| step.ledger.pacing);
    let facts = [
        ("Netcode", words::netcode(pacing)),
        ("Versions", format!("{first} to {last}")),
        (
            if pacing.is_lockstep() { "Frames" } else { "Actions" },
            replay.action_count().to_string(),
        ),
        ("Length", format!("{:?}", replay.duration())),
        ("Finished", words::yes_or_no(replay.is_finished())),
        ("Has gaps", words::yes_or_no(replay.has_gaps())),
        ("Seed", replay.seed().to_string()),
        ("Recorded by", who(Some(replay.recorded_by()), names)),
        ("Content", list(replay.content().map(|name| format!("{name:?}")))),
        ("Settings", count(replay.settings().len(), "byte")),
        ("Chain hash", HEXLOWER.encode(&replay.chain_hash())),
    ];
    words::show_facts(&facts, out)?;
    words::show_seats(replay.seats(), names, out)?;

    let mut others = names.clone();
    for holder in replay.seats().values().flatten() {
        others.remove(holder);
    }
    if !others.is_empty() {
        writeln!(out, "\n{}", count(others.len(), "other member"))?;
    }
    others.keys().try_for_each(|&member| writeln!(out, "  {}", who(Some(member), names)))
}

struct Timeline<'a> {
    names: &'a Names,
    shows_all: bool,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    last: Version,
    keyframes: usize,
    gaps: usize,
    resumes: usize,
    host_changes: usize,
    /// Gaps, and entries that are no action or frame.
    events: usize,
    unshown: usize,
}

impl Timeline<'_> {
    fn show(&mut self, step: &Step, has_keyframe: bool, out: &mut impl Write) -> io::Result<()> {
        let (entry, version) = (&step.entry, step.version());
        let is_start = matches!(entry.body, Body::Start { .. });
        let gap = match step.join {
            Join::First if !is_start => Some("gap: the match's start is missing".into()),
            Join::Gap => Some(format!("gap: the entries after {} are missing", self.tally.last)),
            _ => None,
        };
        self.tally.last = version;
        self.tally.gaps += usize::from(gap.is_some());
        self.tally.resumes +=
            usize::from(matches!(entry.body, Body::Start { follows: Some(_), .. }));
        self.tally.host_changes += usize::from(entry.body == Body::Succession);

        if let Some(gap) = gap.filter(|_| self.has_room_for_event()) {
            writeln!(out, "{:8}  {gap}", "")?;
        }
        let is_shown = match entry.body {
            Body::Action { .. } | Body::Frame(_) => self.shows_all,
            Body::End => true,
            _ => self.has_room_for_event(),
        };
        if is_shown {
            write!(out, "{version:8}  {}", describe(entry, self.names))?;
            if let Some(turn) = entry.turn().filter(|_| step.ledger.pacing == Pacing::Turns) {
                write!(out, "; then turn {}", words::turn(turn))?;
            }
            match step.state.filter(|_| entry.is_checkpoint) {
                Some(state) => writeln!(out, "; state {}", HEXLOWER.encode(&state[..8])),
                None => writeln!(out),
            }?;
            write!(out, "{:#}", Rows { label: "", start: 0, bytes: entry.bytes() })?;
            for input in entry.frame().iter().flat_map(|frame| &frame.inputs) {
                let label = &format!("seat {}", input.seat);
                write!(out, "{:#}", Rows { label, start: 0, bytes: &input.bytes })?;
            }
        }

        let Some(keyframe) = step.keyframe.as_ref().filter(|_| has_keyframe) else { return Ok(()) };
        self.tally.keyframes += 1;
        if self.has_room(self.tally.keyframes <= SHORT_KEYFRAMES) {
            let records = count(keyframe.summary.records as usize, "record");
            let bytes = count(keyframe.summary.bytes as usize, "byte");
            writeln!(out, "{version:8}  keyframe of {records}, {bytes}")?;
        }
        Ok(())
    }

    fn has_room_for_event(&mut self) -> bool {
        self.tally.events += 1;
        self.has_room(self.tally.events <= SHORT_EVENTS)
    }

    fn has_room(&mut self, is_early: bool) -> bool {
        let has_room = is_early || self.shows_all;
        self.tally.unshown += usize::from(!has_room);
        has_room
    }

    fn sum_up(&self, out: &mut impl Write) -> io::Result<()> {
        let Tally { keyframes, gaps, resumes, host_changes, unshown, .. } = self.tally;
        if unshown > 0 {
            writeln!(out, "{:8}  ... and {}", "", count(unshown, "more line"))?;
        }
        let totals = [
            (keyframes, "keyframe"),
            (gaps, "gap"),
            (resumes, "resume"),
            (host_changes, "host change"),
        ];
        writeln!(out, "\n{}", list(totals.map(|(number, noun)| count(number, noun))))
    }
}

/// What an entry does, without its bytes or its turn.
pub fn describe(entry: &Entry, names: &Names) -> String {
    let name = |member| who(Some(member), names);
    let host = name(entry.epoch.host);
    match entry.body {
        Body::Start { follows: None, .. } => format!("start, hosted by {host}"),
        Body::Start { .. } => format!("resume of a save, hosted by {host}"),
        Body::Action { action: Action { seat, origin, .. }, .. } => {
            let seat = seat.map_or("no seat".into(), |seat| format!("seat {seat}"));
            let sender = origin.map_or("the host".into(), |origin| name(origin.member));
            format!("action for {seat}, from {sender}")
        }
        Body::Arrival(member) => format!("{} arrives", name(member)),
        Body::Departure(member) => format!("{} departs", name(member)),
        Body::Ban(member) => format!("{} is banned", name(member)),
        Body::Seat { seat, holder: Some(holder), is_ai: true } => {
            format!("the AI plays seat {seat} for {}", name(holder))
        }
        Body::Seat { seat, holder, .. } => format!("{} plays seat {seat}", who(holder, names)),
        Body::Succession => format!("{host} takes over as host"),
        Body::End => "end".into(),
        Body::Frame(Frame { number, ref missing, ref inputs, .. }) => {
            let frame = format!("frame {number}, with {}", count(inputs.len(), "input"));
            if missing.is_empty() {
                frame
            } else {
                format!("{frame}; missing seats {}", list(missing))
            }
        }
        Body::Tempo(Tempo { is_paused, speed_percent }) => {
            format!("{}, at {speed_percent}% speed", if is_paused { "paused" } else { "running" })
        }
    }
}
