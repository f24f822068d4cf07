//! A member's side of a real-time match: frames or ticks come in, and inputs go out.

use std::time::Duration;

use blake3::Hash;

use super::Member;
use super::following::Following;
use crate::action_log::Pacing;
use crate::codec::Malformed;
use crate::ids::Version;
use crate::lockstep;
use crate::peer::context::Context;
use crate::peer::realtime::{Realtime, Reception};
use crate::realtime::repeat_at;
use crate::recovery::MAX_MISSED_ENTRIES;
use crate::sequence::Replica;
use crate::time::Time;
use crate::wire::{Frames, Inputs, Message, Part, Stream, ToHost};

/// In state sync an input leaves at once, but no sooner than this after the last.
const INPUT_SPACING: Duration = Duration::from_millis(8);

/// When we last told the host what we have and what we put in, and when we next will.
#[derive(Default)]
pub(super) struct Uplink {
    sent_at: Time,
    pub due_at: Option<Time>,
}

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

    /// Sends our inputs when there is a new number, and otherwise every so often.
    pub(super) fn stream(&mut self, cx: &mut Context) {
        self.uplink.due_at = None;
        let (now, us) = (cx.now, cx.id);
        let stream = self.following.as_ref().and_then(Following::stream);
        let Some(((replica, realtime), stream)) = self.streaming(cx, None).zip(stream) else {
            return;
        };
        let Some(channel) = &mut self.channel else { return };
        replica.look_ahead();
        let (applied, head) = (replica.applied_ledger(), replica.head_ledger());
        realtime.settle_inputs(us, applied);
        let Realtime { inputs, input_delay, reception, .. } = realtime;
        let round_trip = channel.pulse.usual_round_trip();

        let (received, is_news, seal_at) = match reception {
            Reception::Frames(playout) => {
                playout.observe(now, &head, applied.actions);
                *input_delay =
                    (round_trip + playout.buffer()).max(lockstep::min_input_delay(&head));
                let last = lockstep::last_answerable(applied.actions, *input_delay, &head);
                let is_news = inputs.seal(playout.input_frame(now, *input_delay).min(last));
                let next = inputs.through().checked_add(1).filter(|&next| next <= last);
                (
                    head.version.0,
                    is_news,
                    next.and_then(|next| playout.input_time(next, *input_delay)),
                )
            }
            Reception::Ticks(mirror, forecast, _) => {
                *input_delay = round_trip;
                let (next, seal_at) =
                    (inputs.through().saturating_add(1), self.uplink.sent_at + INPUT_SPACING);
                let is_news = inputs.has_open() && now >= seal_at && inputs.seal(next);
                if is_news {
                    forecast.handle_number(now, next);
                }
                (mirror.newest, is_news, inputs.has_open().then_some(seal_at))
            }
        };

        if is_news || now >= repeat_at(self.uplink.sent_at, &head) {
            let mut message = Inputs { stream, received, batch: inputs.batch() };
            if !Message::from(ToHost::Inputs(message.clone())).fits() {
                inputs.handle_heard(inputs.through());
                let batch = std::mem::replace(&mut message.batch, inputs.batch());
                channel.outbox.push(ToHost::InputsReliably(Inputs { stream, received, batch }));
            }
            channel.outbox.push(ToHost::Inputs(message));
            self.uplink.sent_at = now;
        }
        let repeat_at = repeat_at(self.uplink.sent_at, &head);
        self.uplink.due_at = Time::earliest([Some(repeat_at), seal_at.filter(|&at| at > now)]);
    }
}
