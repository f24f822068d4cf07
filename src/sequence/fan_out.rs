//! The host's feeds, one for each member of the match.

use std::collections::BTreeMap;

use super::Replica;
use super::feed::Feed;
use crate::codes::LoadCause;
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::job::Jobs;
use crate::time::Time;
use crate::wire::{Offer, Packs, ToMember};

pub(crate) struct FanOut {
    pub match_id: MatchId,
    pub feeds: BTreeMap<MemberId, Feed>,
    packs: Packs,
}

impl FanOut {
    pub fn new(match_id: MatchId) -> Self {
        Self { match_id, feeds: BTreeMap::new(), packs: Packs::default() }
    }

    /// Starts a member's feed, or starts it over, from the latest checkpoint. The game is not
    /// asked for anything. The offer must be sent before the feed's next message.
    pub fn offer(
        &mut self,
        member: MemberId,
        cause: LoadCause,
        replica: &Replica,
        now: Time,
        jobs: &mut Jobs,
    ) -> ToMember {
        let older = self.feeds.get(&member);
        let (ledger, records) = (replica.checkpoint_ledger(), replica.store.records());
        let logged = replica.log.get(ledger.version).expect("the log keeps the latest checkpoint");
        let offer = Offer {
            match_id: self.match_id,
            transfer: TransferId(older.map_or(1, |feed| feed.transfer.0.wrapping_add(1))),
            cause,
            entry: logged.entry.clone(),
            ledger: ledger.clone(),
            state: replica.state_hash(),
            records: records.totals().records as u64,
            bytes: records.totals().bytes as u64,
        };
        let agreed = older.map_or(ledger.version, |feed| feed.agreed);
        let upload = self.packs.upload(records.clone().into(), None, jobs);
        self.feeds.insert(member, Feed::new(&offer, upload, agreed, now));
        ToMember::Offer(Box::new(offer))
    }

    /// The members who have yet to finish or quit.
    pub fn open(&self) -> impl Iterator<Item = (MemberId, &Feed)> {
        self.feeds.iter().filter(|(_, feed)| feed.is_open()).map(|(&member, feed)| (member, feed))
    }

    /// The oldest checkpoint that some member has not confirmed its way past.
    pub fn oldest_agreed(&self) -> Option<Version> {
        self.open().map(|(_, feed)| feed.agreed).min()
    }
}
