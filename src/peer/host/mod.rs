//! The role of a lobby's host.
//!
//! A sender is known from its link, never from a message, and whatever a member gets wrong costs
//! only that member its link.

mod authoring;
mod conducting;
mod door;
mod feeding;
mod leasing;
mod recalls;
mod relay;
mod requests;
mod running;
mod stewardship;
mod streaming;
mod succession;
mod ticking;
mod watch;

use std::collections::BTreeMap;

use bytes::Bytes;

pub(super) use self::authoring::is_checkpoint;
use self::recalls::Recalls;
use self::running::Running;
pub(super) use self::succession::{Downfall, Estate, Mandate};
use super::channel::Channel;
use super::context::Context;
use super::sides::Sides;
use crate::codec::Malformed;
use crate::codes::Reason;
use crate::config::MAX_CHOICE_BYTES;
use crate::error::check_size;
use crate::event::Events;
use crate::health::{Allowance, Heartbeat};
use crate::ids::{Epoch, Lineage, MemberId, RequestId};
use crate::link::{
    Advert, Command, Contact, Ending, Entrance, Lane, Links, Notice, SEQUENCER, keys,
};
use crate::lobby::Lobby;
use crate::recovery::Inquiries;
use crate::time::Time;
use crate::turn::{Inbox, Request};
use crate::wire::{Admission, Change, Footing, Message, Outbox, Report, ToHost, ToMember, Welcome};

pub(super) struct Host {
    pub lobby: Lobby,
    guests: BTreeMap<MemberId, Guest>,
    sides: Sides,
    /// Members whom we inherited and who have yet to say hello, each with its deadline.
    expected: BTreeMap<MemberId, Time>,
    /// Those whom we lost, and when. They may have chosen another host, so we keep dialling them.
    missing: BTreeMap<MemberId, Time>,
    /// Since when we have known of a higher epoch, and have had most players all the same.
    challenged_at: Option<Time>,
    inbox: Inbox,
    /// The request that the game has taken, and has yet to answer.
    taken: Option<Request>,
    /// The game's latest request, if its link has gone since. Its sender will ask again.
    orphan: Option<(MemberId, RequestId)>,
    running: Option<Running>,
    heartbeat: Heartbeat,
    /// Since when each member's state has been other than Ok or Loading.
    unwell: BTreeMap<MemberId, Time>,
    /// A state has changed, and may be announced from this time on.
    has_health_news: bool,
    next_health_news: Time,
}

/// An admitted member, other than the host.
struct Guest {
    channel: Channel,
    allowance: Allowance,
    report: Report,
    inquiries: Inquiries,
    recalls: Recalls,
}

impl Host {
    /// The first host of a lobby.
    pub fn new(cx: &Context, entrance: Entrance, advert: Advert, terms: Admission) -> Self {
        let Advert { visibility, mut data, .. } = advert;
        data.insert(keys::ROOM_CODE.into(), entrance.room_code.clone());
        let us = Change::Joined(cx.id, cx.config.player_name.clone(), Contact::default());
        let welcome = Welcome {
            entrance,
            visibility,
            terms,
            lineage: Lineage(0),
            epoch: Epoch { number: 0, host: cx.id },
            changes: vec![us, Change::Data(data)],
            footing: Footing::Outside,
            last_request: RequestId(0),
        };
        let lobby = Lobby::new(welcome, cx.id).expect("the host fits its own lobby");
        Self::of(lobby, Sides::new(cx.now), cx.now)
    }

    fn of(lobby: Lobby, sides: Sides, now: Time) -> Self {
        Self {
            lobby,
            guests: BTreeMap::new(),
            sides,
            expected: BTreeMap::new(),
            missing: BTreeMap::new(),
            challenged_at: None,
            inbox: Inbox::default(),
            taken: None,
            orphan: None,
            running: None,
            heartbeat: Heartbeat::new(now),
            unwell: BTreeMap::new(),
            has_health_news: false,
            next_health_news: now,
        }
    }

    pub fn handle_notice(&mut self, cx: &mut Context, notice: Notice) {
        match notice {
            Notice::Connected(applicant, contact) => self.handle_connected(cx, applicant, contact),
            Notice::Message(SEQUENCER, lane, bytes) => _ = self.handle_sequencer(cx, lane, &bytes),
            Notice::Message(from, lane, bytes) => {
                if let Err(ending) = self.handle_bytes(cx, from, lane, &bytes) {
                    self.dismiss(cx, from, ending);
                }
            }
            Notice::Closed(member, ending) => self.handle_closed(cx, member, ending),
            Notice::Unreached(member) => self.sides.handle_gone(member),
            Notice::Moved(entrance) => {
                let room_code = entrance.room_code.clone();
                self.change(cx, Change::Moved(entrance));
                self.set_key(cx, keys::ROOM_CODE, &room_code);
            }
            _ => {}
        }
    }

    fn handle_bytes(
        &mut self,
        cx: &mut Context,
        from: MemberId,
        lane: Lane,
        bytes: &Bytes,
    ) -> Result<(), Ending> {
        let message = Message::decode(lane, bytes)?;
        let Some(guest) = self.guests.get_mut(&from) else {
            return self.handle_side_message(cx, from, message);
        };
        if !guest.allowance.spend(cx.now, message.cost_bytes(self.lobby.settings.len())) {
            return Err(Ending::new(Reason::Flooding, "the member sent more than its rate allows"));
        }
        let message = match guest.channel.handle(cx.now, message) {
            None => return Ok(()),
            Some(Message::ToHost(message)) => message,
            Some(Message::Inquiry(number, hearing)) => {
                return Ok(guest.inquiries.handle(
                    number,
                    hearing,
                    &cx.config.limits,
                    &mut cx.jobs,
                )?);
            }
            // These may have crossed our welcome.
            Some(Message::Word(_) | Message::Handover(..)) => return Ok(()),
            Some(Message::Hello { .. }) => Err(Malformed("the member said hello twice".into()))?,
            Some(_) => Err(Malformed("the member sent a message that only a host may".into()))?,
        };

        let limits = cx.config.limits;
        match message {
            ToHost::Report(report) => {
                guest.report = report;
                self.handle_progress(cx, from, report.progress);
            }
            ToHost::Propose(match_id, proposal) => {
                check_size("the action", proposal.bytes.len(), limits.payload_bytes)?;
                // One that crossed the end of its match is settled by its sender.
                if self.running.as_ref().is_some_and(|match_| match_.takes_actions(match_id, from))
                {
                    self.handle_request(cx, Request::action(from, proposal))?;
                }
            }
            ToHost::Choose(id, choice) => {
                check_size("the choice", choice.len(), MAX_CHOICE_BYTES)?;
                self.handle_request(cx, Request::choice(from, id, choice))?;
            }
            ToHost::Talk(audience, talk) => {
                talk.check(&limits)?;
                self.relay(cx, from, audience, talk);
            }
            ToHost::Inputs(inputs) | ToHost::InputsReliably(inputs) => {
                self.handle_inputs(cx, from, inputs)?
            }
            ToHost::Recall(recall) => guest.recalls.handle(recall)?,
            ToHost::SendSettings => {
                let settings = Change::Settings(self.lobby.settings.clone());
                guest.channel.outbox.push(ToMember::Change(settings));
            }
        }
        Ok(())
    }

    /// Changes the lobby, for everyone.
    pub fn change(&mut self, cx: &mut Context, change: Change) {
        let is_public = matches!(
            change,
            Change::Joined(..) | Change::Left(..) | Change::Data(_) | Change::Banned(_)
        );
        self.send_where(|_| true, ToMember::Change(change.clone()));
        self.apply(change, &mut cx.events);
        if is_public {
            cx.commands.push_back(Command::Advertise(self.lobby.advert()));
            cx.tell_admitted(&self.lobby);
        }
    }

    fn apply(&mut self, change: Change, events: &mut Events) {
        self.lobby.apply(change, events).expect("the door admits nobody twice, or past the limit");
    }

    /// Sets one of the library's own keys of the lobby's data, or with no value removes it.
    pub fn set_key(&mut self, cx: &mut Context, key: &str, value: &str) {
        let mut data = self.lobby.data.clone();
        match value {
            "" => data.remove(key),
            _ => data.insert(key.into(), value.into()),
        };
        self.change(cx, Change::Data(data));
    }

    fn send(&mut self, to: MemberId, message: ToMember) {
        if let Some(guest) = self.guests.get_mut(&to) {
            guest.channel.outbox.push(message);
        }
    }

    fn send_where(&mut self, is_for: impl Fn(MemberId) -> bool, message: impl Into<Message>) {
        let (message, mut bytes) = (message.into(), None);
        for (_, guest) in self.guests.iter_mut().filter(|(id, _)| is_for(**id)) {
            let bytes = bytes.get_or_insert_with(|| message.encode());
            guest.channel.outbox.push_encoded(&message, bytes.clone());
        }
    }

    pub fn advance(&mut self, cx: &mut Context) {
        self.close_lost_links(cx);
        self.watch_rivals(cx);
        self.hear_inquiries(cx);
        self.advance_match(cx);
        self.publish_health(cx);
    }

    /// Does what the game must not find done in the middle of a frame, and says if we should step
    /// down.
    pub fn update(&mut self, cx: &mut Context) -> Option<Downfall> {
        self.check_between_entries(cx).ok()?;
        if let Some(successor) = self.successor(cx) {
            return Some(Downfall::Replaced(successor));
        }
        if self.is_unfit(cx) {
            return Some(Downfall::Unfit);
        }
        self.reload_all_if_due(cx);
        self.pass_seats(cx);
        None
    }

    pub fn flush(&mut self, cx: &Context, links: &mut dyn Links) {
        let log = cx.play.replica().map(|replica| &replica.log);
        for (id, Guest { channel, inquiries, recalls, .. }) in &mut self.guests {
            let mut feed =
                self.running.as_mut().and_then(|match_| match_.fan_out.feeds.get_mut(id));
            let mut play = |lane| {
                feed.as_mut()?.next_message(lane, log?, &cx.config.limits).map(Message::from)
            };
            let mut aside = || inquiries.next_message().or_else(|| recalls.next_message(cx));
            channel.outbox.flush(links, |lane| {
                play(lane).or_else(|| (lane == Lane::Bulk).then(&mut aside)?)
            });
        }
        self.sides.flush(links, |_, _| None);
        self.lease_mut().into_iter().for_each(|lease| lease.flush(links));
    }

    pub fn poll_timeout(&self, cx: &Context) -> Option<Time> {
        let silences = self.guests.values().map(|guest| guest.channel.poll_timeout(cx));
        Time::earliest([
            Some(self.heartbeat.poll_timeout()),
            silences.min(),
            self.guests.values().filter_map(|guest| guest.recalls.poll_timeout(cx.now)).min(),
            self.has_health_news.then_some(self.next_health_news),
            self.sides.poll_timeout(),
            self.running.as_ref().and_then(|match_| match_.repairs.poll_timeout()),
            cx.turn_timer.poll_timeout(),
            self.running.as_ref().and_then(|match_| match_.poll_stream_timeout(cx.play.replica()?)),
        ])
    }

    pub fn into_outboxes(mut self, cx: &Context) -> Vec<Outbox> {
        self.close_feeds(cx);
        let guests = self.guests.into_values().map(|guest| guest.channel.outbox);
        guests.chain(self.sides.into_outboxes()).collect()
    }
}
