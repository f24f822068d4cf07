//! A member's side of a real-time match: frames or ticks come in, and inputs go out.

use blake3::Hash;

use super::Member;
use super::following::Following;
use crate::action_log::Pacing;
use crate::codec::Malformed;
use crate::ids::Version;
use crate::peer::context::Context;
use crate::peer::realtime::{Realtime, Reception};
use crate::recovery::MAX_MISSED_ENTRIES;
use crate::sequence::Replica;
use crate::time::Time;
use crate::wire::{Frames, Part, Stream};

impl Member {
    /// The match that a datagram is for, unless we are elsewhere or are waiting for a checkpoint.
    fn streaming<'a>(
        &self,
        cx: &'a mut Context,
        stream: Option<Stream>,
    ) -> Option<(&'a mut Replica, &'a mut Realtime)> {
        let ours = self.following.as_ref().and_then(Following::stream)?;
        let is_current =
            stream.is_none_or(|it| it == ours) && cx.is_in_match() && !cx.is_play_outdated;
        cx.play.replica_mut().zip(cx.realtime.as_mut()).filter(|_| is_current)
    }

    pub(super) fn handle_frames(
        &mut self,
        cx: &mut Context,
        frames: Frames,
    ) -> Result<(), Malformed> {
        while let Some((replica, realtime)) = self.streaming(cx, Some(frames.stream))
            && let Some(following) = &mut self.following
        {
            realtime.inputs.handle_heard(frames.heard);
            let Some(entry) = frames.after(&replica.log.head().entry)? else { break };
            following.handle_entry(cx, entry, None)?;
        }
        Ok(())
    }

    pub(super) fn handle_state(
        &self,
        cx: &mut Context,
        stream: Stream,
        version: Version,
        state: Hash,
    ) {
        if let Some((replica, _)) = self.streaming(cx, Some(stream))
            && replica.log.get(version).is_some_and(|logged| logged.entry.is_checkpoint)
        {
            replica.log.restate(version, true, Some(state));
        }
    }

    pub(super) fn handle_part(&mut self, cx: &mut Context, part: Part) -> Result<(), Malformed> {
        let (now, most) = (cx.now, cx.config.limits.store_records);
        let Some((_, Realtime { inputs, reception: Reception::Ticks(mirror, ..), .. })) =
            self.streaming(cx, Some(part.stream))
        else {
            return Ok(());
        };
        inputs.handle_heard(part.heard);
        if mirror.handle_part(now, part)? {
            // The next update is the smaller for a prompt acknowledgement.
            self.uplink.sent_at = Time::ZERO;
        }
        // A game that takes no ticks piles up removals without end.
        if mirror.backlog() > 2 * most {
            self.request_force_update(cx);
        }
        Ok(())
    }

    /// Asks for a checkpoint, if the host's latest is sure to be far past the game's frame.
    pub fn skip_backlog(&mut self, cx: &Context, frames: u64) {
        if let Some(Pacing::Lockstep { checkpoint_frames, .. }) = cx.current().map(Replica::pacing)
            && frames > MAX_MISSED_ENTRIES + u64::from(checkpoint_frames)
            && self.search.is_none()
            && !cx.can_finish_alone()
        {
            self.following.iter_mut().for_each(Following::fall_behind);
        }
    }

    pub(super) fn stream(&mut self, cx: &mut Context) {
        self.uplink.due_at = None;
        let stream = self.following.as_ref().and_then(Following::stream);
        if self.streaming(cx, None).is_some()
            && let Some((stream, channel)) = stream.zip(self.channel.as_mut())
        {
            self.uplink.send(cx, stream, channel);
        }
    }
}
