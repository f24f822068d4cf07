//! When a member that is waiting gets its checkpoint, and when it gets no more.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::action_log::Pacing;
use crate::codes::LoadCause;
use crate::config::Config;
use crate::ids::{MemberId, Version};
use crate::sequence::{Feed, FeedStage};
use crate::time::Time;

const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// After this many actions in step, or checkpoints of lockstep, a member's earlier repairs no
/// longer count.
const FORGIVEN_AFTER: u64 = 100;
/// The least time between two repairs in which everyone reloads.
const RELOAD_INTERVAL: Duration = Duration::from_secs(60);
/// How many members' pasts are remembered, if they come and go.
const MAX_RECORDS: usize = 1024;

/// The host's schedule of checkpoints to offer. A member's first is at once, and each further one
/// waits twice as long, so that one that keeps asking or reconnecting costs the others little.
pub(crate) struct Repairs {
    forgiven_after_entries: u64,
    members: BTreeMap<MemberId, Record>,
    next_reload: Time,
    /// Everyone is to reload, as soon as the host's game can.
    pub is_reload_due: bool,
}

#[derive(Default)]
struct Record {
    backoff: Duration,
    /// When the last offer was made, and of which checkpoint.
    last: (Time, Version),
    desyncs: u32,
    due: Option<(Time, LoadCause)>,
}

impl Repairs {
    pub fn new(pacing: Pacing) -> Self {
        let entries = match pacing {
            Pacing::Lockstep { checkpoint_frames, .. } => checkpoint_frames.into(),
            _ => 1,
        };
        let (members, next_reload, is_reload_due) = Default::default();
        Self {
            forgiven_after_entries: FORGIVEN_AFTER * entries,
            members,
            next_reload,
            is_reload_due,
        }
    }

    /// Schedules an offer to a member that was in step up to `agreed`.
    pub fn request(&mut self, member: MemberId, cause: LoadCause, agreed: Version) {
        let record = self.record(member, agreed);
        record.due.get_or_insert((record.last.0 + record.backoff, cause));
    }

    /// Schedules the repair of a desync, unless the member has run out of attempts.
    pub fn repair(
        &mut self,
        member: MemberId,
        agreed: Version,
        now: Time,
        config: &Config,
    ) -> bool {
        let record = self.record(member, agreed);
        record.desyncs = record.desyncs.saturating_add(1);
        let desyncs = record.desyncs;
        if desyncs > config.repair_attempts {
            return false;
        }
        // It went wrong again from the host's own bytes, so the host may be the one that differs.
        if desyncs == 2 && !config.no_reload_all && now >= self.next_reload {
            (self.is_reload_due, self.next_reload) = (true, now + RELOAD_INTERVAL);
        }
        if !self.is_reload_due {
            self.request(member, LoadCause::Repair, agreed);
        }
        true
    }

    fn record(&mut self, member: MemberId, agreed: Version) -> &mut Record {
        if self.members.len() >= MAX_RECORDS {
            self.members.retain(|_, record| record.due.is_some());
        }
        let record = self.members.entry(member).or_default();
        if agreed.0.saturating_sub(record.last.1.0) >= self.forgiven_after_entries {
            (record.backoff, record.desyncs) = (Duration::ZERO, 0);
        }
        record
    }

    /// Forgets a scheduled offer that is no longer needed.
    pub fn cancel(&mut self, member: MemberId) {
        self.members.entry(member).and_modify(|record| record.due = None);
    }

    /// Notes an offer of `checkpoint`, scheduled or not.
    pub fn offered(&mut self, member: MemberId, now: Time, checkpoint: Version) {
        self.members.entry(member).and_modify(|it| (it.due, it.last) = (None, (now, checkpoint)));
    }

    /// False for a member that has stopped, and has no offer coming.
    pub fn is_served(&self, member: MemberId, feed: &Feed) -> bool {
        !matches!(feed.stage, FeedStage::Stopped(_))
            || self.is_reload_due
            || self.members.get(&member).is_some_and(|record| record.due.is_some())
    }

    /// A member whose offer is due.
    pub fn poll(&mut self, now: Time) -> Option<(MemberId, LoadCause)> {
        self.members.iter_mut().find_map(|(&member, record)| {
            let (_, cause) = record.due.take_if(|(due_at, _)| *due_at <= now)?;
            record.backoff = (record.backoff * 2).clamp(FIRST_BACKOFF, MAX_BACKOFF);
            Some((member, cause))
        })
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        Time::earliest(self.members.values().map(|record| Some(record.due?.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repairs_back_off_until_the_member_has_stayed_in_step() {
        let mut repairs = Repairs::new(Pacing::Turns);
        let mut now = Time::ZERO;
        let mut wait_secs = |agreed| {
            repairs.request(MemberId(1), LoadCause::Repair, Version(agreed));
            let asked_at = now;
            now = now.max(repairs.poll_timeout().unwrap());
            assert!(repairs.poll(now).is_some());
            repairs.offered(MemberId(1), now, Version(agreed));
            (now - asked_at).as_secs()
        };
        assert_eq!(
            [1, 2, 3, 4, 5, 6, 7, 8, 108].map(&mut wait_secs),
            [0, 1, 2, 4, 8, 16, 30, 30, 0]
        );
    }
}
