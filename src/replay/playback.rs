//! Watching a replay: pause, speed and seek.

use std::time::Duration;

use super::pace::Pace;
use super::tape::{Next, Tape};
use super::{Cue, LOG_BYTES};
use crate::action_log::Ledger;
use crate::codes::{LoadCause, MatchEnd};
use crate::config::{Config, Limits};
use crate::error::{Error, Result};
use crate::event::{Event, Events};
use crate::formats::Replay;
use crate::formats::replay::{self, Join};
use crate::ids::{MemberId, Version};
use crate::math::Fixed;
use crate::sequence::{Replica, Suspect};
use crate::time::Time;

/// How to play a replay.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlaybackOptions {
    /// 100 is as it was recorded. It may be [`crate::FULL_SPEED`].
    pub speed_percent: u32,
    /// A longer wait between two entries, such as a player's thinking, is cut to this.
    pub longest_wait: Duration,
    /// Whether to start paused.
    pub is_paused: bool,
    /// Whether the match stays open after the last entry, instead of ending as it does for a member.
    pub holds_at_end: bool,
    /// Whether to play one from another version of the game, or from other content. If the rules
    /// differ it desyncs, and is put right at each keyframe.
    pub any_build: bool,
}

impl Default for PlaybackOptions {
    fn default() -> Self {
        Self {
            speed_percent: 100,
            longest_wait: Duration::from_secs(2),
            is_paused: false,
            holds_at_end: false,
            any_build: false,
        }
    }
}

/// Where playback stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlaybackInfo {
    /// The last entry applied.
    pub version: Version,
    /// The entry that the replay starts from.
    pub first_version: Version,
    /// The last that can be played.
    pub last_version: Version,
    /// As in [`PlaybackOptions`].
    pub speed_percent: u32,
    /// Whether it is paused.
    pub is_paused: bool,
    /// Whether a seek has yet to arrive.
    pub is_seeking: bool,
    /// Whether there is nothing more to play.
    pub is_at_end: bool,
}

pub(crate) struct Playback {
    replay: Replay,
    tape: Tape,
    limits: Limits,
    viewer: MemberId,
    pace: Pace,
    is_paused: bool,
    /// How many of the game's entries may pass although we are paused.
    steps: u32,
    holds_at_end: bool,
    /// Whether a keyframe replaces a state that differs from it.
    repairs: bool,
    /// Where to seek once the game has finished its step.
    wanted: Option<Version>,
    seek: Option<Seek>,
    is_at_end: bool,
}

/// The game executes entries without showing them, up to the last checkpoint before the target. It
/// then loads that, which rebuilds its view, and is shown the few that are left.
struct Seek {
    target: Version,
    /// The last entry that is not shown, of those that the log has so far.
    skips_through: Version,
    /// The log has every entry up to the target.
    is_fed: bool,
    is_view_stale: bool,
}

impl Playback {
    pub fn start(
        replay: &Replay,
        options: &PlaybackOptions,
        config: &Config,
        viewer: MemberId,
        now: Time,
    ) -> Result<(Self, Cue)> {
        match options.any_build {
            true => replay.head().check_game(&config.game)?,
            false => replay.head().check_build(config)?,
        }
        let pace = Pace::new(options.speed_percent, options.longest_wait, now)?;
        let mut tape = Tape::new(replay.cursor_within(Version(0), config.limits), config.limits);
        let cue = Cue::Load(tape.checkpoint()?, LoadCause::Start);
        let playback = Self {
            replay: replay.clone(),
            tape,
            limits: config.limits,
            viewer,
            pace,
            is_paused: options.is_paused,
            steps: 0,
            holds_at_end: options.holds_at_end,
            repairs: !config.report_only,
            wanted: None,
            seek: None,
            is_at_end: false,
        };
        Ok((playback, cue))
    }

    pub fn info(&self, replica: &Replica) -> PlaybackInfo {
        PlaybackInfo {
            version: replica.applied_ledger().version,
            first_version: self.replay.first_version(),
            last_version: self.replay.last_version(),
            speed_percent: self.pace.speed_percent(),
            is_paused: self.is_paused,
            is_seeking: self.wanted.is_some() || self.seek.is_some(),
            is_at_end: self.is_at_end && self.wanted.is_none(),
        }
    }

    pub fn set_paused(&mut self, is_paused: bool, now: Time) {
        if self.is_paused != is_paused {
            (self.is_paused, self.steps) = (is_paused, 0);
            self.pace.hold(now);
        }
    }

    pub fn set_speed(&mut self, percent: u32) -> Result<()> {
        self.pace.set_speed(percent)
    }

    pub fn step(&mut self) {
        (self.is_paused, self.steps) = (true, self.steps.saturating_add(1));
    }

    pub fn seek(&mut self, version: Version) {
        let target = version.clamp(self.replay.first_version(), self.replay.last_version());
        (self.wanted, self.steps) = (Some(target), 0);
    }

    /// How far time has gone from the last frame to the next.
    pub fn fraction(&self, ledger: &Ledger, now: Time) -> Fixed {
        match self.is_paused || self.is_at_end || self.seek.is_some() {
            true => Fixed::ONE,
            false => self.pace.fraction(ledger.period(), now),
        }
    }

    /// Whether the game gets no entry for now, even one that is in the log.
    pub fn is_holding(&self) -> bool {
        self.is_paused && self.steps == 0 && self.seek.is_none()
    }

    /// Whether the game need not show an entry, because a load will follow.
    pub fn skips(&self, version: Version) -> bool {
        self.seek.as_ref().is_some_and(|seek| seek.is_view_stale && version <= seek.skips_through)
    }

    pub(super) fn handle_entry_done(&mut self, suspect: Option<Suspect>, events: &mut Events) {
        if self.seek.is_none() {
            self.steps = self.steps.saturating_sub(1);
        }
        if let Some(Suspect { desync, .. }) = suspect {
            events.push(Event::Desync { member: self.viewer, version: desync.version });
        }
    }

    pub(super) fn advance(
        &mut self,
        replica: &mut Replica,
        now: Time,
        events: &mut Events,
    ) -> Option<Cue> {
        let cue = self.start_seek(replica).and_then(|cue| match cue {
            None if !self.is_at_end => self.feed(replica, now, events),
            cue => Ok(cue),
        });
        cue.unwrap_or_else(|cause| {
            let damage = replay::damage_after(replica.applied_ledger().version, &cause);
            self.reach_end(replica, Some(damage), events)
        })
    }

    /// Loads a keyframe, unless playing on from here is quicker.
    fn start_seek(&mut self, replica: &Replica) -> Result<Option<Cue>> {
        let Some(target) = self.wanted.take() else { return Ok(None) };
        let (keyframe, head) =
            (self.replay.index(target).0.version, replica.log.head().entry.version);
        let is_ahead = (keyframe..=target).contains(&head)
            && replica.desync().is_none()
            && self.seek.is_none()
            && (self.holds_at_end || !self.is_at_end);
        let cue = match is_ahead {
            true => None,
            false => {
                self.tape = Tape::new(self.replay.cursor_within(target, self.limits), self.limits);
                Some(Cue::Load(self.tape.checkpoint()?, LoadCause::Seek))
            }
        };
        let skips_through = Version(0);
        self.seek = Some(Seek { target, skips_through, is_fed: false, is_view_stale: false });
        self.is_at_end = false;
        Ok(cue)
    }

    fn feed(
        &mut self,
        replica: &mut Replica,
        now: Time,
        events: &mut Events,
    ) -> Result<Option<Cue>> {
        loop {
            if let Some(seek) = self.seek.as_mut().filter(|seek| seek.is_fed && seek.is_view_stale)
                && replica.applied_ledger().version >= seek.skips_through
            {
                seek.is_view_stale = false;
                return Ok(Some(Cue::Reload(LoadCause::Seek)));
            }
            replica.apply_own_entries(events);
            if !replica.is_caught_up() && !replica.is_stopped() {
                return Ok(None);
            }

            // What lies past the last version was not there, or not whole, when the file was opened.
            let last = self.replay.last_version();
            let next = self.tape.peek()?.filter(|next| next.version() <= last);
            if let Some(seek) = &mut self.seek
                && next.is_none_or(|next| next.version() > seek.target)
            {
                if seek.is_view_stale && !seek.is_fed {
                    seek.is_fed = true;
                    continue;
                }
                self.seek = None;
                self.pace.hold(now);
            }
            let is_hurried = self.seek.is_some() || self.steps > 0;
            match next {
                None => return Ok(self.reach_end(replica, self.replay.damage().cloned(), events)),
                Some(Next::Keyframe(keyframe)) if keyframe.join == Join::Same => {
                    let differs = keyframe.summary.state != replica.state_hash();
                    if replica.is_stopped() || differs && self.repairs {
                        return self.load(LoadCause::Repair);
                    }
                    self.tape.skip();
                }
                Some(_) if self.is_paused && !is_hurried && !replica.is_stopped() => {
                    return Ok(None);
                }
                Some(Next::Keyframe(_)) => return self.load(LoadCause::Seek),
                // The game could not execute an entry, so only a keyframe can follow.
                Some(Next::Entry(_)) if replica.is_stopped() => self.tape.skip(),
                Some(Next::Entry(_)) if self.seek.is_some() => self.feed_seek(replica),
                Some(Next::Entry(recorded)) => {
                    // Frames keep their own beat, whatever the recording peer's link did to it.
                    let ledger = replica.applied_ledger();
                    let delay = match recorded.entry.frame() {
                        Some(_) => ledger.period(),
                        None if ledger.pacing.is_lockstep() => Duration::ZERO,
                        None => recorded.delay,
                    };
                    if !is_hurried && !self.pace.release(delay, now) {
                        return Ok(None);
                    }
                    self.tape.feed(&mut replica.log);
                }
            }
        }
    }

    fn load(&mut self, cause: LoadCause) -> Result<Option<Cue>> {
        if let Some(seek) = &mut self.seek {
            seek.is_view_stale = false;
        }
        self.tape.checkpoint().map(|checkpoint| Some(Cue::Load(checkpoint, cause)))
    }

    /// Appends a stretch of entries on the way to the target. Only its last checkpoint stays one,
    /// as writing the state is most of what an entry costs.
    fn feed_seek(&mut self, replica: &mut Replica) {
        let Some(seek) = &mut self.seek else { return };
        let (log, mut checkpoint) = (&mut replica.log, None);
        let from = log.head().entry.version;
        while log.head().entry.version < seek.target
            && log.bytes_between(from, seek.target) < LOG_BYTES
            && let Ok(Some(Next::Entry(_))) = self.tape.peek()
        {
            self.tape.feed(log);
            let head = &log.head().entry;
            if head.is_checkpoint
                && let Some(earlier) = checkpoint.replace(head.version)
            {
                log.restate(earlier, false, None);
            }
        }
        let head = log.head().entry.version;
        seek.is_fed = head == seek.target;
        seek.skips_through = if seek.is_fed { checkpoint.unwrap_or(from) } else { head };
        seek.is_view_stale |= seek.skips_through > from;
    }

    fn reach_end(
        &mut self,
        replica: &Replica,
        damage: Option<Error>,
        events: &mut Events,
    ) -> Option<Cue> {
        (self.is_at_end, self.seek, self.steps) = (true, None, 0);
        events.withdraw(|event| matches!(event, Event::PlaybackEnded { .. }));
        events.push(Event::PlaybackEnded { version: replica.applied_ledger().version, damage });
        let end = if replica.is_finished() { MatchEnd::Finished } else { MatchEnd::ReplayEnded };
        (!self.holds_at_end).then_some(Cue::End(end))
    }
}
