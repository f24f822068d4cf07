//! The sequencer as a server runs it, for a host that is only the reference peer.
//!
//! The host still owns the log. It lets this close a run of frames, and recalls it to append an
//! entry of its own. The server gives it the datagrams that members send their host, and sends them
//! its own in the host's name, so a member does not know that it is there.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Downlink, Sequencer};
use crate::action_log::{ActionLog, Body, Entry, Ledger};
use crate::codec::Malformed;
use crate::config::{MAX_MEMBERS, MAX_SEATS};
use crate::ids::{MatchId, MemberId, TransferId, Version};
use crate::realtime::Intake;
use crate::time::Time;
use crate::wire::{Frames, Inputs, Message, Order, Stream, Tally, ToHost, ToMember};

/// With no word from the host for this long it falls silent, so that members miss their host.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often the host hears what its members have, and so how late they get its hashes.
const TALLY_INTERVAL: Duration = Duration::from_millis(500);

/// One match's sequencer. It has no clock and does no IO.
pub struct Delegate {
    host: MemberId,
    match_id: MatchId,
    head: Ledger,
    log: ActionLog,
    /// While it runs: whether the next frame must be a checkpoint.
    run: Option<bool>,
    sequencer: Sequencer,
    intake: Intake,
    /// The host is one too.
    listeners: BTreeMap<MemberId, Listener>,
    host_heard_at: Time,
    /// When the host is next told of progress, if there has been any.
    tally_at: Option<Time>,
    /// When inputs came that a frame may be waiting for.
    roused_at: Option<Time>,
}

#[derive(Default)]
struct Listener {
    transfer: TransferId,
    downlink: Downlink,
    received: Version,
    /// The entries up to this one come to it reliably.
    left: Version,
}

impl Delegate {
    /// Takes a message that `host` has sent its sequencer, which may be the first of a match.
    pub fn handle_host(
        slot: &mut Option<Self>,
        (now, host): (Time, MemberId),
        message: Message,
        send: &mut impl FnMut(MemberId, Message),
    ) -> Result<(), Malformed> {
        match (message, slot.as_mut()) {
            (Message::Ping(sent), _) => send(host, Message::Pong(sent)),
            (Message::Order(Order::Head(match_id, head)), _) => {
                let old = slot.take().filter(|old| old.match_id == match_id);
                *slot = Some(Self::at(host, match_id, *head, old)?);
            }
            (Message::Order(order), Some(this)) => this.obey(order, send)?,
            (Message::ToHost(ToHost::Inputs(it) | ToHost::InputsReliably(it)), Some(this)) => {
                this.handle_inputs(now, host, it)?;
            }
            _ => {}
        }
        slot.iter_mut().for_each(|this| this.host_heard_at = now);
        Ok(())
    }

    fn at(
        host: MemberId,
        match_id: MatchId,
        (entry, head): (Entry, Ledger),
        old: Option<Self>,
    ) -> Result<Self, Malformed> {
        let is_sound = head.pacing.is_lockstep()
            && head.pacing.check().and(head.tempo.check()).is_ok()
            && (head.version == entry.version && head.version <= Version::LIMIT)
            && head.actions <= Version::LIMIT.0
            && head.roster.seats.len().max(head.roster.members.len()) <= MAX_SEATS;
        if !is_sound {
            return Err(Malformed("that is no lockstep match's ledger".into()));
        }
        let (mut intake, mut listeners) =
            old.map(|it| (it.intake, it.listeners)).unwrap_or_default();
        intake.keep_only(&head.roster.members);
        listeners.entry(host).or_default();
        listeners.values_mut().for_each(|listener| listener.left = head.version);
        let log = ActionLog::starting_at(entry, head.chain, head.chain);
        let (run, sequencer, host_heard_at, tally_at, roused_at) = Default::default();
        Ok(Self {
            host,
            match_id,
            head,
            log,
            run,
            sequencer,
            intake,
            listeners,
            host_heard_at,
            tally_at,
            roused_at,
        })
    }

    fn obey(
        &mut self,
        order: Order,
        send: &mut impl FnMut(MemberId, Message),
    ) -> Result<(), Malformed> {
        match order {
            Order::Run(needs_checkpoint) => self.run = Some(needs_checkpoint),
            Order::Recall => self.stop(send),
            Order::Listeners(all) if all.len() < MAX_MEMBERS as usize => {
                self.listeners.retain(|id, old| {
                    *id == self.host || all.iter().any(|new| (new.0, new.1) == (*id, old.transfer))
                });
                for (id, transfer, left) in all {
                    self.listeners.entry(id).or_insert(Listener {
                        transfer,
                        left,
                        ..Default::default()
                    });
                }
            }
            Order::Forward(member, Inputs { batch: Some(batch), .. }) => {
                // The host cannot have known that they are bad. Their sender is then heard no more.
                if self.head.roster.members.contains(&member) {
                    _ = self.intake.accept(member, &batch, &self.head);
                }
            }
            Order::Forward(..) => {}
            _ => return Err(Malformed("a lobby has fewer members than that".into())),
        }
        Ok(())
    }

    /// Closes no more frames, and sends the host reliably those that it may lack.
    pub fn stop(&mut self, send: &mut impl FnMut(MemberId, Message)) {
        self.run = None;
        self.send_host_the_rest(send);
        send(self.host, Message::Tally(Tally::Stopped));
    }

    /// Takes a datagram that a member has sent its host, or says that it is the host's to have.
    pub fn intercept(
        &mut self,
        (now, from): (Time, MemberId),
        message: Message,
        send: &mut impl FnMut(MemberId, Message),
    ) -> Result<bool, Malformed> {
        match message {
            _ if from == self.host || !self.listeners.contains_key(&from) => return Ok(false),
            // We outlast our match, and the lobby's next may have no sequencer.
            Message::ToHost(ToHost::Inputs(inputs))
                if inputs.stream.match_number == self.match_id.number =>
            {
                self.handle_inputs(now, from, inputs)?
            }
            // Its input delay follows from the round trip to here.
            Message::Ping(sent) if self.has_host(now) => send(from, Message::Pong(sent)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn handle_inputs(
        &mut self,
        now: Time,
        from: MemberId,
        inputs: Inputs,
    ) -> Result<(), Malformed> {
        let Inputs { stream, received, batch } = inputs;
        let Some(listener) = self.listeners.get_mut(&from) else { return Ok(()) };
        if let Some(batch) = batch.as_ref().filter(|_| stream.match_number == self.match_id.number)
        {
            self.intake.accept(from, batch, &self.head)?;
            self.roused_at = self.sequencer.is_waiting().then_some(now);
        }
        if stream == Stream::of(self.match_id, listener.transfer) {
            listener.downlink.owe_answer(batch.is_none_or(|batch| batch.count > 0));
            let received = Version(received).min(self.head.version);
            if received > listener.received {
                listener.received = received;
                self.tally_at.get_or_insert(now + TALLY_INTERVAL);
            }
        }
        Ok(())
    }

    /// About how much memory the inputs have that wait for their frames.
    pub fn waiting_bytes(&self) -> usize {
        self.intake.bytes()
    }

    /// A member's link to the host has gone.
    pub fn forget(&mut self, member: MemberId) {
        if member != self.host {
            self.listeners.remove(&member);
            self.intake.forget(member);
        }
    }

    fn has_host(&self, now: Time) -> bool {
        now < self.host_heard_at + PATIENCE
    }

    /// Closes the frames that are due, and sends everyone what it is owed. Gives how late the last
    /// of those frames was.
    pub fn advance(
        &mut self,
        now: Time,
        send: &mut impl FnMut(MemberId, Message),
    ) -> Option<Duration> {
        self.roused_at = None;
        let lateness = std::iter::from_fn(|| self.close_frame(now)).max();
        let mut is_host_short = false;
        for (&id, Listener { transfer, downlink, received, left }) in &mut self.listeners {
            let heard = self.intake.heard(id, &self.head);
            let answer = Frames::empty(Stream::of(self.match_id, *transfer), heard);
            let sure = *received.max(left);
            let due = downlink.poll(now, (answer, Some(sure)), (&self.log, &self.head));
            let Some((datagram, rest)) = due.filter(|_| now < self.host_heard_at + PATIENCE) else {
                continue;
            };
            send(id, datagram);
            if rest > sure && id == self.host {
                is_host_short = true;
            } else if rest > sure {
                (*left, self.tally_at) = (rest, Some(now));
            }
        }
        if is_host_short {
            self.send_host_the_rest(send);
        }
        if self.tally_at.take_if(|due_at| *due_at <= now).is_some() {
            let members = self.listeners.iter().filter(|(id, _)| **id != self.host);
            let all = members.map(|(&id, it)| (id, it.transfer, it.received, it.left)).collect();
            send(self.host, Message::Tally(Tally::Progress(all)));
        }
        let oldest = self.listeners.values().map(|it| it.received.max(it.left)).min();
        self.log.trim(oldest.unwrap_or(self.head.version), 0);
        lateness
    }

    fn close_frame(&mut self, now: Time) -> Option<Duration> {
        let may_run = self.has_host(now) && !self.head.tempo.is_paused && !self.head.ended;
        let Some(needs_checkpoint) = self.run.as_mut().filter(|_| may_run) else {
            self.sequencer.hold();
            return None;
        };
        self.sequencer.metronome.is_due(now, &self.head).then_some(())?;
        let due_at = self.sequencer.poll_timeout(&self.head)?;
        let (frame, is_checkpoint) = self.sequencer.close(now, &self.head, &mut self.intake)?;
        let Ledger { version, epoch, .. } = self.head;
        let is_checkpoint = is_checkpoint | std::mem::take(needs_checkpoint);
        self.log.append(
            Entry { version: version.next(), epoch, is_checkpoint, body: Body::Frame(frame) },
            None,
        );
        self.head.apply(&self.log.head().entry, self.log.head().chain);
        Some(now - due_at)
    }

    fn send_host_the_rest(&mut self, send: &mut impl FnMut(MemberId, Message)) {
        let Some(Listener { received, left, .. }) = self.listeners.get_mut(&self.host) else {
            return;
        };
        for logged in self.log.after(*received.max(left)) {
            send(self.host, ToMember::Entry(self.match_id, logged.entry.clone(), None).into());
        }
        *left = self.head.version;
    }

    /// When to advance it, unless a message comes first.
    pub fn poll_timeout(&self, now: Time) -> Option<Time> {
        let repeats = self.listeners.values().map(|it| it.downlink.poll_timeout(&self.head));
        let all =
            repeats.chain([self.sequencer.poll_timeout(&self.head), self.tally_at, self.roused_at]);
        Time::earliest(all).filter(|_| self.has_host(now))
    }
}
