//! A lockstep host whose server closes the frames. It gets them and gives its inputs as a member
//! does, and stays the reference peer.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::Host;
use super::conducting::{Conductor, Output};
use super::running::Running;
use crate::action_log::{Body, Entry};
use crate::codec::Malformed;
use crate::ids::{MemberId, TransferId, Version};
use crate::link::{Lane, Links, SEQUENCER};
use crate::peer::channel::Channel;
use crate::peer::context::Context;
use crate::peer::uplink::Uplink;
use crate::sequence::{FanOut, FeedStage, Replica};
use crate::time::Time;
use crate::wire::{Inputs, Message, Order, Stream, Tally, ToMember};

pub(super) struct Lease {
    channel: Channel,
    uplink: Uplink,
    term: Term,
    /// The last entry that the sequencer knows of.
    told: Option<Version>,
    /// The members that it sends the frames to.
    listeners: BTreeMap<MemberId, TransferId>,
    ping_at: Time,
    /// Our own entries, which wait for it to stop.
    pub owed: VecDeque<Body>,
}

#[derive(PartialEq)]
enum Term {
    Stopped,
    /// With whether it was told to make a checkpoint.
    Running(bool),
    Recalled,
}

impl Lease {
    pub fn new(now: Time) -> Self {
        let (uplink, told, listeners, owed) = Default::default();
        let channel = Channel::new(SEQUENCER, now);
        Self { channel, uplink, term: Term::Stopped, told, listeners, ping_at: now, owed }
    }

    /// Whether the log's next entry is the sequencer's to make.
    pub fn is_out(&self) -> bool {
        self.term != Term::Stopped
    }

    fn order(&mut self, order: Order) {
        self.channel.outbox.push(Message::Order(order));
    }

    pub fn forward(&mut self, from: MemberId, inputs: Inputs) {
        self.order(Order::Forward(from, inputs));
    }

    /// Lets the sequencer run, or recalls it.
    fn steer(&mut self, may_run: bool, replica: &Replica, fan_out: &mut FanOut) {
        let (last, needs_checkpoint) = (&replica.log.head().entry, replica.is_checkpoint_overdue());
        let may_run = may_run && self.owed.is_empty();
        match self.term {
            Term::Running(was_told) if !may_run || needs_checkpoint && !was_told => {
                self.order(Order::Recall);
                self.term = Term::Recalled;
            }
            Term::Running(_) => self.term = Term::Running(needs_checkpoint),
            Term::Recalled => {}
            Term::Stopped => {
                if self.told.replace(last.version) != Some(last.version) {
                    let head = Box::new((last.clone(), replica.head_ledger().into_owned()));
                    self.order(Order::Head(fan_out.match_id, head));
                    let feeds = fan_out.feeds.values_mut();
                    feeds.flat_map(|feed| &mut feed.ceiling).for_each(|it| *it = last.version);
                }
                if may_run {
                    self.order(Order::Run(needs_checkpoint));
                    self.term = Term::Running(needs_checkpoint);
                }
            }
        }
    }

    /// Leaves to the sequencer the members who are playing. The others get their frames from us.
    fn list(&mut self, cx: &Context, replica: &Replica, fan_out: &mut FanOut) {
        let (log, mut all) = (&replica.log, Vec::new());
        let head = log.head().entry.version;
        for (&member, feed) in &mut fan_out.feeds {
            let is_playing = matches!(feed.stage, FeedStage::Running)
                && feed.has_room(head, log, &cx.config.limits);
            if feed.ceiling.is_none() && self.listeners.remove(&member).is_some() {
                // It is on a new link, or has started over.
                continue;
            }
            feed.ceiling = is_playing.then(|| feed.ceiling.unwrap_or(head));
            all.extend(feed.ceiling.map(|sure| (member, feed.transfer, sure)));
        }
        let listeners = BTreeMap::from_iter(all.iter().map(|it| (it.0, it.1)));
        if mem::replace(&mut self.listeners, listeners) != self.listeners {
            self.order(Order::Listeners(all));
        }
    }

    fn take_frame(&mut self, replica: &mut Replica, entry: Entry) -> Result<(), Malformed> {
        let last = &replica.log.head().entry;
        if self.is_out() && entry.version > last.version && entry.frame().is_some() {
            entry.check_after(last, None)?;
            self.told = Some(entry.version);
            replica.log.append(entry, None);
        }
        Ok(())
    }

    pub fn flush(&mut self, links: &mut dyn Links) {
        self.channel.outbox.flush(links, |_| None);
    }

    pub fn poll_timeout(&self) -> Option<Time> {
        self.uplink.due_at
    }
}

impl Host {
    pub(super) fn lease(&self) -> Option<&Lease> {
        match &self.running.as_ref()?.conductor.as_ref()?.output {
            Output::Leased(lease) => Some(lease),
            _ => None,
        }
    }

    pub(super) fn lease_mut(&mut self) -> Option<&mut Lease> {
        lease_of(self.running.as_mut()?).map(|(lease, _)| lease)
    }

    /// Whether our frames come over the network.
    pub fn has_lease(&self) -> bool {
        self.lease().is_some()
    }

    /// The server has forgotten all that it was told.
    pub fn handle_server_lost(&mut self, cx: &mut Context) {
        if let Some(lease) = self.lease_mut() {
            *lease = Lease { owed: mem::take(&mut lease.owed), ..Lease::new(cx.now) };
            cx.repeat_inputs();
        }
    }

    /// Appends an entry of the library's: now, or as soon as the sequencer has stopped.
    pub(super) fn log(&mut self, cx: &mut Context, body: Body) {
        let epoch = self.lobby.epoch();
        match (
            self.lease_mut().filter(|it| it.is_out() || !it.owed.is_empty()),
            cx.play.replica_mut(),
        ) {
            (Some(lease), _) => lease.owed.push_back(body),
            (None, Some(replica)) => replica.append(epoch, body, &mut cx.events),
            (None, None) => {}
        }
    }

    pub(super) fn log_owed(&mut self, cx: &mut Context) {
        if self.may_log(cx)
            && let Some(lease) = self.lease_mut().filter(|it| !it.is_out() && !it.owed.is_empty())
        {
            mem::take(&mut lease.owed).into_iter().for_each(|body| self.log(cx, body));
            cx.tell_admitted(&self.lobby);
        }
    }

    /// The server is trusted, so what makes no sense is only passed over.
    pub(super) fn handle_sequencer(
        &mut self,
        cx: &mut Context,
        lane: Lane,
        bytes: &[u8],
    ) -> Option<()> {
        let (lease, fan_out) = lease_of(self.running.as_mut()?)?;
        let (replica, realtime) = cx.play.replica_mut().zip(cx.realtime.as_mut())?;
        match lease.channel.handle(cx.now, Message::decode(lane, bytes).ok()?)? {
            Message::ToMember(ToMember::Frames(frames)) if frames.stream == own_stream(fan_out) => {
                realtime.inputs.handle_heard(frames.heard);
                while lease.is_out()
                    && let Some(entry) = frames.after(&replica.log.head().entry).ok()?
                {
                    lease.take_frame(replica, entry).ok()?;
                }
            }
            Message::ToMember(ToMember::Entry(match_id, entry, _))
                if match_id == fan_out.match_id =>
            {
                lease.take_frame(replica, entry).ok()?;
            }
            Message::Tally(Tally::Stopped) if lease.term == Term::Recalled => {
                lease.term = Term::Stopped
            }
            Message::Tally(Tally::Progress(all)) => {
                for (member, transfer, received, left) in all {
                    let feed = fan_out.feeds.get_mut(&member).filter(|it| it.transfer == transfer);
                    if let Some(feed) = feed.filter(|feed| feed.ceiling.is_some()) {
                        feed.acknowledge(received, &replica.log);
                        feed.ceiling = feed.ceiling.max(Some(left));
                    }
                }
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn advance_lease(&mut self, cx: &mut Context, may_run: bool) -> Option<()> {
        let (lease, fan_out) = lease_of(self.running.as_mut()?)?;
        lease.uplink.due_at = None;
        let replica = cx.play.replica().filter(|_| cx.is_server_online)?;
        lease.steer(may_run, replica, fan_out);
        lease.list(cx, replica, fan_out);
        if cx.now >= lease.ping_at {
            lease.ping_at = cx.now + cx.config.timeouts.heartbeat;
            lease.channel.outbox.push(Message::Ping(cx.now));
        }
        lease.uplink.send(cx, own_stream(fan_out), &mut lease.channel);
        Some(())
    }
}

fn lease_of(running: &mut Running) -> Option<(&mut Lease, &mut FanOut)> {
    match &mut running.conductor {
        Some(Conductor { output: Output::Leased(lease), .. }) => {
            Some((lease, &mut running.fan_out))
        }
        _ => None,
    }
}

fn own_stream(fan_out: &FanOut) -> Stream {
    Stream::of(fan_out.match_id, TransferId(0))
}
