//! Gets the frames to one member by datagram.

use crate::action_log::{ActionLog, Ledger};
use crate::ids::Version;
use crate::realtime::repeat_at;
use crate::time::Time;
use crate::wire::{Frames, Message, ToMember};

/// It works beside the member's feed, which sends reliably whatever this leaves to it.
#[derive(Default)]
pub(crate) struct Downlink {
    /// The log's last entry when we last sent, and when that was.
    sent: Option<(Version, Time)>,
    /// The member lacks a frame, or does not know which of its inputs we have.
    is_owed: bool,
}

impl Downlink {
    pub fn owe_answer(&mut self, is_owed: bool) {
        self.is_owed |= is_owed;
    }

    /// The datagram that is due, and the last entry that it leaves to the feed. `answer` has no
    /// frames yet. The member has the entries up to `sure`, or will get them; with none, it is to
    /// have no frame this way.
    pub fn poll(
        &mut self,
        now: Time,
        (answer, sure): (Frames, Option<Version>),
        (log, head): (&ActionLog, &Ledger),
    ) -> Option<(Message, Version)> {
        let is_repeat_due = self.poll_timeout(head).is_some_and(|due_at| due_at <= now);
        if self.sent.is_some_and(|(last, _)| last == head.version) && !is_repeat_due {
            return None;
        }
        let filled = sure.and_then(|sure| {
            let unsure = log.after(sure).map(|logged| &logged.entry);
            let frames = answer.clone().with(&log.get(sure)?.entry, unsure)?;
            Some((Message::from(ToMember::Frames(frames)), sure)).filter(|it| it.0.fits())
        });
        let (datagram, left) = filled.unwrap_or((ToMember::Frames(answer).into(), head.version));
        (self.sent, self.is_owed) = (Some((head.version, now)), left < head.version);
        Some((datagram, left))
    }

    pub fn poll_timeout(&self, head: &Ledger) -> Option<Time> {
        self.sent.filter(|_| self.is_owed).map(|(_, sent_at)| repeat_at(sent_at, head))
    }
}
