//! How one who comes to the door of a running match gets into it.

use crate::codes::LoadCause;
use crate::ids::{MatchId, Version};
use crate::sequence::{Feed, FeedStage, Replica};
use crate::time::Time;
use crate::wire::{Footing, Held};

/// A member that has missed more loads a checkpoint, so that a long absence costs no more than a
/// short one.
pub(crate) const MAX_MISSED_ENTRIES: u64 = 1000;

/// The footing of an applicant that holds this of the match, and its feed.
pub(crate) fn place(
    held: Option<Held>,
    match_id: MatchId,
    replica: &Replica,
    now: Time,
) -> (Footing, Feed) {
    let (log, latest) = (&replica.log, replica.checkpoint_ledger().version);
    let oldest = &log.first().entry;
    let feed = |stage, from| Feed::new(match_id, stage, from, now);
    let outside = |stage| (Footing::Outside, feed(stage, (latest, latest)));
    let load = |cause, agreed: Version| {
        let from = (agreed.min(latest), latest);
        (Footing::Checkpoint(cause), feed(FeedStage::Stopped(cause), from))
    };
    match held {
        Some(Held::Quit) => outside(FeedStage::Quit),
        None | Some(Held::Finished) if log.has_ended() => outside(FeedStage::Finished),
        // An end that only it had is undone like any other entry.
        None | Some(Held::Finished) => load(LoadCause::Join, latest),
        Some(Held::Nothing) => load(LoadCause::Rejoin, latest),
        // The ticks that it has missed are in no log.
        Some(Held::Log { .. }) if replica.pacing().is_state_sync() => {
            load(LoadCause::Rejoin, latest)
        }
        Some(Held::Log { epoch, head, chain, checkpoint }) => match log.get(head) {
            // We no longer hold its last entry, so only one author makes it sure that we had it.
            None if head < oldest.version && epoch == oldest.epoch => {
                load(LoadCause::Rejoin, checkpoint)
            }
            Some(ours) if ours.chain == chain && checkpoint <= head => {
                match latest.0.saturating_sub(head.0) > MAX_MISSED_ENTRIES {
                    true => load(LoadCause::Rejoin, checkpoint),
                    false => (Footing::Entries, feed(FeedStage::Loading, (checkpoint, head))),
                }
            }
            _ => load(LoadCause::Superseded, latest),
        },
    }
}
