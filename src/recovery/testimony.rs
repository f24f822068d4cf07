//! Who agreed with the host at a version, and who did not.

use std::collections::VecDeque;

use blake3::Hash;

use crate::ids::{MemberId, Version};
use crate::sequence::{FanOut, Feed, FeedStage, Replica};
use crate::wire::Desync;

const MAX_DISSENTS: usize = 256;

/// The latest desyncs of a match. A feed forgets its own when the repair starts.
#[derive(Default)]
pub(crate) struct Testimony {
    dissents: VecDeque<(MemberId, Desync)>,
}

impl Testimony {
    pub fn add(&mut self, member: MemberId, desync: Desync) {
        self.dissents.truncate(MAX_DISSENTS - 1);
        self.dissents.push_front((member, desync));
    }

    pub fn has(&self, member: MemberId, desync: &Desync) -> bool {
        self.dissents.contains(&(member, *desync))
    }

    /// Everyone's state hash at `version` as far as it is known, the host's first, and whether
    /// someone has yet to get there.
    pub fn witnesses(
        &self,
        version: Version,
        host: MemberId,
        replica: &Replica,
        fan_out: &FanOut,
    ) -> (Vec<(MemberId, Option<Hash>)>, bool) {
        let ours = replica.log.get(version).and_then(|logged| logged.state);
        let is_on_course = |feed: &Feed| {
            feed.start < version && feed.desync.is_none_or(|desync| version < desync.version)
        };
        let hash = |member, feed: &Feed| {
            let dissent =
                self.dissents.iter().find(|(who, at)| (*who, at.version) == (member, version));
            match dissent {
                Some((_, desync)) => desync.state,
                None => ours.filter(|_| is_on_course(feed) && feed.agreed >= version),
            }
        };
        let members = fan_out.feeds.iter().map(|(&member, feed)| (member, hash(member, feed)));
        let is_awaited = fan_out.feeds.values().any(|feed| {
            matches!(feed.stage, FeedStage::Running) && is_on_course(feed) && feed.agreed < version
        });
        ([(host, ours)].into_iter().chain(members).collect(), is_awaited)
    }
}
