//! Gets the frames to one member by datagram, and the hashes after them.

use crate::action_log::Ledger;
use crate::config::Limits;
use crate::ids::Version;
use crate::realtime::repeat_at;
use crate::sequence::{Feed, FeedStage, Replica};
use crate::time::Time;
use crate::wire::{Frames, Message, Outbox, ToMember};

/// It works beside the member's feed, which sends reliably whatever this leaves to it.
#[derive(Default)]
pub(crate) struct Downlink {
    /// The log's last entry when we last sent, and when that was.
    sent: Option<(Version, Time)>,
    /// The member lacks a frame, or does not know which of its inputs we have.
    is_owed: bool,
    /// The last entry whose hash it needs no more.
    stated: Version,
}

impl Downlink {
    pub fn owe_answer(&mut self, is_owed: bool) {
        self.is_owed |= is_owed;
    }

    /// `answer` is a datagram with no frames yet.
    pub fn send(
        &mut self,
        now: Time,
        answer: Frames,
        (feed, outbox): (&mut Feed, &mut Outbox),
        (replica, head, limits): (&Replica, &Ledger, &Limits),
    ) {
        // One that is loading has the time to get its frames reliably.
        if !matches!(feed.stage, FeedStage::Running) {
            (feed.ceiling, self.is_owed) = (None, false);
            return;
        }
        self.send_states(&answer, feed, outbox, replica);
        let is_repeat_due = self.poll_timeout(head).is_some_and(|due_at| due_at <= now);
        if self.sent.is_some_and(|(last, _)| last == head.version) && !is_repeat_due {
            return;
        }

        let log = &replica.log;
        let sure = Version(feed.next().0.saturating_sub(1)).max(feed.ceiling.unwrap_or_default());
        let previous = log.get(sure).filter(|_| feed.has_room(head.version, log, limits));
        let unsure = log.after(sure).map(|logged| &logged.entry);
        let datagram = previous.and_then(|previous| answer.clone().with(&previous.entry, unsure));
        let datagram = datagram.map(|it| Message::from(ToMember::Frames(it))).filter(Message::fits);
        let ceiling = if datagram.is_some() { sure } else { head.version };
        (feed.ceiling, self.is_owed) = (Some(ceiling), ceiling < head.version);
        self.sent = Some((head.version, now));
        outbox.push(datagram.unwrap_or_else(|| ToMember::Frames(answer).into()));
    }

    /// A hash goes only to a member that has its frame.
    fn send_states(
        &mut self,
        answer: &Frames,
        feed: &Feed,
        outbox: &mut Outbox,
        replica: &Replica,
    ) {
        let agreed = replica.checkpoint_ledger().version;
        for logged in replica.log.after(self.stated.max(feed.start)) {
            let version = logged.entry.version;
            if version > agreed || version >= feed.next() {
                return;
            }
            if let Some(state) = logged.state.filter(|_| logged.entry.frame().is_some()) {
                outbox.push(ToMember::State(answer.stream, version, state));
            }
            self.stated = version;
        }
    }

    pub fn poll_timeout(&self, head: &Ledger) -> Option<Time> {
        self.sent.filter(|_| self.is_owed).map(|(_, sent_at)| repeat_at(sent_at, head))
    }
}
