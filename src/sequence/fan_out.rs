//! The host's feeds, one for each member of the match.

use std::collections::BTreeMap;

use super::Replica;
use super::feed::{Feed, FeedStage};
use crate::codes::LoadCause;
use crate::ids::{MatchId, MemberId, Version};
use crate::job::Jobs;
use crate::time::Time;
use crate::wire::{Offer, Packs, Progress, Stage, ToMember};

pub(crate) struct FanOut {
    pub match_id: MatchId,
    pub feeds: BTreeMap<MemberId, Feed>,
    /// The last agreed checkpoints of players who have dropped out, and may be back.
    pub away: BTreeMap<MemberId, Version>,
    packs: Packs,
}

impl FanOut {
    pub fn new(match_id: MatchId) -> Self {
        Self { match_id, feeds: BTreeMap::new(), away: BTreeMap::new(), packs: Packs::default() }
    }

    pub fn add(&mut self, member: MemberId, feed: Feed) {
        self.away.remove(&member);
        self.feeds.insert(member, feed);
    }

    /// Starts a member's feed over from the latest checkpoint. The game is not asked for anything.
    /// The offer must be sent before the feed's next message.
    pub fn offer(
        &mut self,
        member: MemberId,
        cause: LoadCause,
        replica: &Replica,
        now: Time,
    ) -> Option<ToMember> {
        let feed = self.feeds.get_mut(&member)?;
        let ledger = replica.checkpoint_ledger().clone();
        let logged = replica.log.get(ledger.version).expect("the log keeps the latest checkpoint");
        let view = replica.store.records().clone().into();
        let (transfer, state) = feed.start_over(cause, (ledger.version, view), now);
        let (match_id, entry) = (self.match_id, logged.entry.clone());
        Some(ToMember::Offer(Box::new(Offer { match_id, transfer, cause, entry, ledger, state })))
    }

    /// Starts on the chunks once a member has answered its offer: a delta from the checkpoint that
    /// it names, if we hold that too.
    pub fn pack(
        &mut self,
        member: MemberId,
        progress: Progress,
        replica: &Replica,
        jobs: &mut Jobs,
    ) {
        if let Some(feed) = self.feeds.get_mut(&member)
            && let (FeedStage::Offered(view), Stage::Receiving { base, .. }) =
                (&feed.stage, progress.stage)
            && progress.transfer == feed.transfer
        {
            let base = base.and_then(|base| replica.view_of(base));
            feed.stage = FeedStage::Sending(self.packs.upload(view.clone(), base, jobs), 0);
        }
    }

    /// The members who have yet to finish or quit.
    pub fn open(&self) -> impl Iterator<Item = (MemberId, &Feed)> {
        self.feeds.iter().filter(|(_, feed)| feed.is_open()).map(|(&member, feed)| (member, feed))
    }

    pub fn is_open(&self, member: MemberId) -> bool {
        self.feeds.get(&member).is_some_and(Feed::is_open)
    }

    /// The oldest checkpoint that one who is away, or for whom `counts` holds, has not got past.
    pub fn oldest_agreed(&self, counts: impl Fn(MemberId, &Feed) -> bool) -> Option<Version> {
        let open = self.open().filter(|(member, feed)| counts(*member, feed));
        open.map(|(_, feed)| feed.agreed).chain(self.away.values().copied()).min()
    }
}
