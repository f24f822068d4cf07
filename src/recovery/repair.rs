//! When a member that has stopped gets its checkpoint.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::codes::LoadCause;
use crate::ids::{MemberId, Version};
use crate::time::Time;

const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// After this many entries in step, a member's earlier repairs no longer count.
const FORGIVEN_AFTER_ENTRIES: u64 = 100;

/// The host's schedule of repairs. The first is at once, and each further one waits twice as long,
/// so that a member that keeps asking costs the others little.
#[derive(Default)]
pub(crate) struct Repairs {
    members: BTreeMap<MemberId, Record>,
}

#[derive(Default)]
struct Record {
    backoff: Duration,
    /// When the last repair began, and at which checkpoint.
    last: (Time, Version),
    due: Option<(Time, LoadCause)>,
}

impl Repairs {
    /// Schedules a repair for a member that was in step up to `agreed`.
    pub fn request(&mut self, member: MemberId, cause: LoadCause, agreed: Version) {
        let record = self.members.entry(member).or_default();
        let (repaired_at, checkpoint) = record.last;
        if agreed.0.saturating_sub(checkpoint.0) >= FORGIVEN_AFTER_ENTRIES {
            record.backoff = Duration::ZERO;
        }
        record.due = Some((repaired_at + record.backoff, cause));
    }

    /// Forgets a scheduled repair that is no longer needed.
    pub fn cancel(&mut self, member: MemberId) {
        self.members.entry(member).and_modify(|record| record.due = None);
    }

    /// A member to be repaired now, from `checkpoint`.
    pub fn poll(&mut self, now: Time, checkpoint: Version) -> Option<(MemberId, LoadCause)> {
        self.members.iter_mut().find_map(|(&member, record)| {
            let (_, cause) = record.due.take_if(|(due_at, _)| *due_at <= now)?;
            record.last = (now, checkpoint);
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
        let mut repairs = Repairs::default();
        let mut now = Time::ZERO;
        let mut wait_secs = |agreed| {
            repairs.request(MemberId(1), LoadCause::Repair, Version(agreed));
            let asked_at = now;
            now = now.max(repairs.poll_timeout().unwrap());
            assert!(repairs.poll(now, Version(agreed)).is_some());
            (now - asked_at).as_secs()
        };
        assert_eq!(
            [1, 2, 3, 4, 5, 6, 7, 8, 108].map(&mut wait_secs),
            [0, 1, 2, 4, 8, 16, 30, 30, 0]
        );
    }
}
