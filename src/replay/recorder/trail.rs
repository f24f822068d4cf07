//! Which entries a recording's file has, and how to join it to a log that does not go on from there.
//!
//! A load puts another log in the place of the one that we followed. It may start past our last
//! entry, after a repair or an absence, or have undone some, after a change of host. So a member
//! recalls from its host the entries since the last that both have, and the file stays one history.
//! Only if nobody can give them does it go on from a keyframe, with a gap.

use std::cmp::Reverse;

use super::Surroundings;
use crate::action_log::{ActionLog, Body, Logged, Place};
use crate::config::Timeouts;
use crate::formats::Replay;
use crate::ids::Version;
use crate::sequence::Replica;
use crate::time::Time;
use crate::wire::{Recall, Recalled};

#[derive(Default)]
pub(super) struct Trail {
    /// The file's last entry.
    pub last: Option<Place>,
    /// Oldest first.
    pub keyframes: Vec<Place>,
    /// Some of the entries that the file had last before a load.
    recent: Vec<Place>,
    /// The replay that the file continues, until it has been joined to the match.
    earlier: Option<Earlier>,
    recalling: Option<Recalling>,
}

#[derive(Clone, Copy)]
struct Earlier {
    seed: u64,
    is_finished: bool,
}

struct Recalling {
    ask_at: Time,
    /// `None` once the host has said that it cannot help.
    give_up_at: Option<Time>,
}

/// How the file can go on.
pub(super) enum Joint {
    /// With the log's entries after this one.
    Entries(Place),
    /// With the replica's checkpoint, after this entry or after the head.
    Keyframe(Option<Place>),
    /// That depends on the host's answer. With what to ask it now, if anything.
    Pending(Option<Recall>),
    /// It cannot: the earlier replay is of another match.
    Foreign,
}

impl Trail {
    pub fn after(earlier: &Replay) -> Self {
        let (keyframes, last) = earlier.places();
        let earlier = Some(Earlier { seed: earlier.seed(), is_finished: earlier.is_finished() });
        Self { last: Some(last), keyframes, earlier, ..Self::default() }
    }

    pub fn ends_in(&self, log: &ActionLog) -> bool {
        self.last.is_some_and(|place| log.holds(place))
    }

    /// Whether the file reaches from at or before `version` to at or after it.
    pub fn spans(&self, version: Version) -> bool {
        let ends = self.keyframes.first().zip(self.last);
        ends.is_some_and(|(first, last)| (first.version..=last.version).contains(&version))
    }

    pub fn rewind(&mut self, place: Option<Place>) {
        let stays = |it: &Place| Some(it.version) <= place.map(|place| place.version);
        self.keyframes.retain(stays);
        self.recent.retain(stays);
        self.last = place;
    }

    /// Notes entries ever further back from the last, of a log that ends the file and is about to go.
    pub fn remember(&mut self, log: &ActionLog) {
        let back = |power: u32| self.last?.version.0.checked_sub(1 << power).map(Version);
        let versions = (0..16).filter_map(back).filter(|&version| self.spans(version));
        self.recent = versions.filter_map(|version| log.get(version)).map(Logged::place).collect();
    }

    pub fn join(&mut self, replica: &Replica, around: &Surroundings) -> Joint {
        let joint = self.find_joint(replica, around);
        if !matches!(joint, Joint::Pending(_)) {
            (self.earlier, self.recalling) = (None, None);
        }
        joint
    }

    /// Entries of an earlier replay are cut off only where a chain hash shows it to be this match's.
    fn find_joint(&mut self, replica: &Replica, around: &Surroundings) -> Joint {
        let (log, checkpoint) = (&replica.log, replica.checkpoint_ledger());
        let Some(last) = self.last else { return Joint::Keyframe(None) };
        if log.holds(last) {
            return Joint::Entries(last);
        }
        let first = &log.first().entry;
        let shared = self.keyframes.iter().copied().rfind(|&place| log.holds(place));
        if let Some(Earlier { seed, is_finished }) = self.earlier {
            // A level that is played again has the same start. Only a member can be at the start of
            // the same match, with the entries since still on their way.
            let is_new = matches!(first.body, Body::Start { follows: None, .. })
                && (shared.is_none() || is_finished || !around.is_member);
            if is_new || seed != checkpoint.seed {
                return Joint::Foreign;
            }
        }
        if let Some(shared) = shared {
            return Joint::Entries(shared);
        }
        match first.body {
            // Whether the file has that entry shows when it is cut there.
            Body::Start { follows: Some(chain), .. } if first.version <= last.version.next() => {
                let version = Version(first.version.0.saturating_sub(1));
                return Joint::Keyframe(Some(Place { version, chain }));
            }
            Body::Start { .. } => {}
            _ if self.is_recalling(first.version, around) => {
                return Joint::Pending(self.poll_recall(first.version, around));
            }
            _ => {}
        }
        let is_older = |place: &Place| place.version < checkpoint.version;
        match self.earlier {
            _ if is_older(&last) => Joint::Keyframe(Some(last)),
            Some(_) => Joint::Foreign,
            None => Joint::Keyframe(self.keyframes.iter().copied().rfind(is_older)),
        }
    }

    fn is_recalling(&mut self, through: Version, around: &Surroundings) -> bool {
        let Surroundings { now, config, is_member, .. } = *around;
        let recalling = Recalling { ask_at: now, give_up_at: Some(now + config.timeouts.stall) };
        is_member
            && self.keyframes.first().is_some_and(|place| place.version < through)
            && Some(now) < self.recalling.get_or_insert(recalling).give_up_at
    }

    /// Names our last entry, and earlier ones ever further apart.
    fn poll_recall(&mut self, through: Version, around: &Surroundings) -> Option<Recall> {
        let recalling = self.recalling.as_mut().filter(|it| it.ask_at <= around.now)?;
        // The link may go before the answer comes.
        recalling.ask_at = around.now + around.config.timeouts.silence;
        let keyframes = self.keyframes.iter().rev().zip(1usize..);
        let spaced = keyframes.filter(|(_, age)| age.is_power_of_two()).map(|(place, _)| place);
        let all = self.last.iter().chain(&self.recent).chain(spaced).chain(self.keyframes.first());
        let mut places: Vec<_> = all.copied().filter(|place| place.version <= through).collect();
        places.sort_by_key(|place| Reverse(place.version));
        places.truncate(Recall::MAX_PLACES);
        Some(Recall { places, through })
    }

    /// The entry of the file that the answer's entries follow, if they are of use.
    pub fn accept(&mut self, answer: &Recalled, now: Time, timeouts: &Timeouts) -> Option<Place> {
        let recalling = self.recalling.as_mut()?;
        let Some(after) = answer.after.filter(|_| !answer.entries.is_empty()) else {
            recalling.give_up_at = None;
            return None;
        };
        // Otherwise it answers a question that was asked twice.
        self.last.iter().chain(&self.recent).chain(&self.keyframes).find(|&&it| it == after)?;
        *recalling = Recalling { ask_at: now, give_up_at: Some(now + timeouts.stall) };
        Some(after)
    }
}
