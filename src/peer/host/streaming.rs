//! Sending each member the frames or the ticks that it lacks.

use super::Host;
use super::conducting::Output;
use super::running::Running;
use crate::ids::{MemberId, Version};
use crate::peer::context::Context;
use crate::sequence::{FeedStage, Replica};
use crate::state_sync::FellBehind;
use crate::time::Time;
use crate::wire::{Frames, Stream};

impl Host {
    /// Gives those who need a checkpoint instead.
    pub(super) fn send_streams(&mut self, cx: &Context) -> Vec<MemberId> {
        let mut behind = Vec::new();
        let (Some(Running { fan_out, conductor: Some(conductor), .. }), Some(replica)) =
            (&mut self.running, cx.play.replica())
        else {
            return behind;
        };
        let head = replica.head_ledger();
        for (&member, feed) in &mut fan_out.feeds {
            let Some(guest) = self.guests.get_mut(&member) else { continue };
            let (stream, outbox) =
                (Stream::of(fan_out.match_id, feed.transfer), &mut guest.channel.outbox);
            let heard = conductor.intake.heard(member, &head);
            let is_playing = matches!(feed.stage, FeedStage::Running);
            while is_playing
                && head.pacing.is_lockstep()
                && let Some(state) = feed.next_state(replica)
            {
                outbox.push(state);
            }
            match &mut conductor.output {
                // One that is loading has the time to get its frames reliably.
                Output::Frames(_, downlinks) if !is_playing => {
                    feed.ceiling = None;
                    downlinks.remove(&member);
                }
                Output::Frames(_, downlinks) => {
                    let sure = Version(feed.next().0.saturating_sub(1))
                        .max(feed.ceiling.unwrap_or_default());
                    let sure = feed
                        .has_room(head.version, &replica.log, &cx.config.limits)
                        .then_some(sure);
                    let (downlink, answer) =
                        (downlinks.entry(member).or_default(), Frames::empty(stream, heard));
                    if let Some((datagram, left)) =
                        downlink.poll(cx.now, (answer, sure), (&replica.log, &head))
                    {
                        feed.ceiling = Some(left);
                        outbox.push(datagram);
                    }
                }
                Output::Leased(_) => {}
                Output::Ticks(publisher) => {
                    // The end's hash is that of the last tick.
                    let is_early = head.ended && !publisher.has_latest(member, &head);
                    feed.ceiling = is_early.then(|| Version(head.version.0 - 1));
                    if !feed.is_open() {
                        publisher.forget(member);
                    } else if is_playing
                        && let Err(FellBehind) = publisher.send(
                            cx.now,
                            (stream, heard, outbox),
                            (&head, replica.store.records()),
                        )
                    {
                        behind.push(member);
                    }
                }
            }
        }
        behind
    }
}

impl Running {
    pub fn poll_stream_timeout(&self, replica: &Replica) -> Option<Time> {
        let (output, head) = (&self.conductor.as_ref()?.output, replica.head_ledger());
        let members =
            self.fan_out.open().filter(|(_, feed)| matches!(feed.stage, FeedStage::Running));
        match output {
            Output::Frames(sequencer, downlinks) => {
                let repeats = members.map(|(id, _)| downlinks.get(&id)?.poll_timeout(&head));
                Time::earliest(repeats.chain([sequencer.poll_timeout(&head)]))
            }
            Output::Leased(lease) => lease.poll_timeout(),
            Output::Ticks(publisher) => {
                Time::earliest(members.map(|(id, _)| publisher.poll_timeout(id, &head)))
            }
        }
    }
}
