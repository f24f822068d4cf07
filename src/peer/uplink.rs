//! Sends our inputs to whoever closes the frames or makes the ticks, and says what we have of those.

use std::time::Duration;

use super::channel::Channel;
use super::context::Context;
use super::realtime::{Realtime, Reception};
use crate::lockstep;
use crate::realtime::repeat_at;
use crate::time::Time;
use crate::wire::{Inputs, Message, Stream, ToHost};

/// In state sync an input leaves at once, but no sooner than this after the last.
const INPUT_SPACING: Duration = Duration::from_millis(8);

/// When we last sent, and when we next will.
#[derive(Default)]
pub(super) struct Uplink {
    pub sent_at: Time,
    pub due_at: Option<Time>,
}

impl Uplink {
    /// Sends when there is a new number, and otherwise every so often.
    pub fn send(&mut self, cx: &mut Context, stream: Stream, channel: &mut Channel) {
        let (now, us) = (cx.now, cx.id);
        let Some((replica, realtime)) = cx.play.replica_mut().zip(cx.realtime.as_mut()) else {
            return;
        };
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
                    (inputs.through().saturating_add(1), self.sent_at + INPUT_SPACING);
                let is_news = inputs.has_open() && now >= seal_at && inputs.seal(next);
                if is_news {
                    forecast.handle_number(now, next);
                }
                (mirror.newest, is_news, inputs.has_open().then_some(seal_at))
            }
        };

        if is_news || now >= repeat_at(self.sent_at, &head) {
            let mut message = Inputs { stream, received, batch: inputs.batch() };
            if !Message::from(ToHost::Inputs(message.clone())).fits() {
                inputs.handle_heard(inputs.through());
                let batch = std::mem::replace(&mut message.batch, inputs.batch());
                channel.outbox.push(ToHost::InputsReliably(Inputs { stream, received, batch }));
            }
            channel.outbox.push(ToHost::Inputs(message));
            self.sent_at = now;
        }
        let repeat_at = repeat_at(self.sent_at, &head);
        self.due_at = Time::earliest([Some(repeat_at), seal_at.filter(|&at| at > now)]);
    }
}
