//! The role of a lobby's host.
//!
//! A sender is known from its link, never from a message, and whatever a member gets wrong costs
//! only that member its link.

mod authoring;
mod door;
mod relay;
mod requests;
mod running;
mod watch;

use std::collections::BTreeMap;

use bytes::Bytes;

pub(super) use self::authoring::is_checkpoint;
use self::running::Running;
use super::channel::Channel;
use super::context::Context;
use crate::action_log::Admission;
use crate::codec::Malformed;
use crate::codes::Reason;
use crate::config::MAX_CHOICE_BYTES;
use crate::error::check_size;
use crate::event::Events;
use crate::health::{Allowance, Heartbeat};
use crate::ids::{MatchId, MemberId};
use crate::link::{Advert, Command, Ending, Entrance, Lane, Links, Notice, keys};
use crate::lobby::Lobby;
use crate::time::Time;
use crate::turn::{Inbox, Request};
use crate::wire::{Change, Message, Outbox, Report, ToHost, ToMember, Welcome};

pub(super) struct Host {
    pub lobby: Lobby,
    terms: Admission,
    /// Those who have a link and have yet to say hello, each with its deadline.
    applicants: BTreeMap<MemberId, Time>,
    guests: BTreeMap<MemberId, Guest>,
    inbox: Inbox,
    /// The request that the game has taken, and has yet to answer.
    taken: Option<Request>,
    running: Option<Running>,
    last_match: MatchId,
    heartbeat: Heartbeat,
    /// A state has changed, and may be announced from this time on.
    has_health_news: bool,
    next_health_news: Time,
}

/// An admitted member, other than the host.
struct Guest {
    channel: Channel,
    allowance: Allowance,
    report: Report,
}

impl Host {
    pub fn new(cx: &Context, entrance: Entrance, advert: Advert, terms: Admission) -> Self {
        let Advert { visibility, max_members, mut data, .. } = advert;
        data.insert(keys::ROOM_CODE.into(), entrance.room_code.clone());
        let changes =
            vec![Change::Joined(cx.id, cx.config.player_name.clone()), Change::Data(data)];
        let welcome = Welcome { entrance, visibility, max_members, changes };
        Self {
            lobby: Lobby::new(cx.id, welcome).expect("the host fits its own lobby"),
            terms,
            applicants: BTreeMap::new(),
            guests: BTreeMap::new(),
            inbox: Inbox::default(),
            taken: None,
            running: None,
            last_match: MatchId(0),
            heartbeat: Heartbeat::new(cx.now),
            has_health_news: false,
            next_health_news: cx.now,
        }
    }

    pub fn handle_notice(&mut self, cx: &mut Context, notice: Notice) {
        match notice {
            Notice::Connected(applicant, _) => self.handle_connected(cx, applicant),
            Notice::Message(from, lane, bytes) => {
                if let Err(ending) = self.handle_bytes(cx, from, lane, &bytes) {
                    self.dismiss(cx, from, ending);
                }
            }
            Notice::Closed(member, ending) => self.handle_closed(cx, member, ending),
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
            return self.handle_hello(cx, from, message);
        };
        if !guest.allowance.spend(cx.now, message.cost_bytes(self.lobby.settings.len())) {
            return Err(Ending::new(Reason::Flooding, "the member sent more than its rate allows"));
        }
        let message = match guest.channel.handle(cx.now, message) {
            None => return Ok(()),
            Some(Message::ToHost(message)) => message,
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
            ToHost::SendSettings => {
                let settings = Change::Settings(self.lobby.settings.clone());
                guest.channel.outbox.push(ToMember::Change(settings));
            }
        }
        Ok(())
    }

    /// Changes the lobby, for everyone.
    pub fn change(&mut self, cx: &mut Context, change: Change) {
        let is_public = matches!(change, Change::Joined(..) | Change::Left(..) | Change::Data(_));
        self.send_where(|_| true, ToMember::Change(change.clone()));
        self.apply(change, &mut cx.events);
        if is_public {
            cx.commands.push_back(Command::Advertise(self.lobby.advert()));
            self.tell_admitted(cx);
        }
    }

    fn apply(&mut self, change: Change, events: &mut Events) {
        self.lobby.apply(change, events).expect("the door admits nobody twice, or past the limit");
    }

    /// Sets one of the library's own keys of the lobby's data.
    pub fn set_key(&mut self, cx: &mut Context, key: &str, value: &str) {
        let mut data = self.lobby.data.clone();
        data.insert(key.into(), value.into());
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
        self.advance_match(cx);
        self.publish_health(cx);
    }

    pub fn flush(&mut self, cx: &Context, links: &mut dyn Links) {
        for (id, guest) in &mut self.guests {
            let mut feed =
                self.running.as_mut().and_then(|match_| match_.fan_out.feeds.get_mut(id));
            guest.channel.outbox.flush(links, |lane| {
                let log = &cx.play.replica()?.log;
                feed.as_mut()?.next_message(lane, log, &cx.config.limits).map(Message::from)
            });
        }
    }

    pub fn poll_timeout(&self, cx: &Context) -> Option<Time> {
        let silences = self.guests.values().map(|guest| guest.channel.poll_timeout(cx));
        Time::earliest([
            Some(self.heartbeat.poll_timeout()),
            silences.min(),
            self.has_health_news.then_some(self.next_health_news),
            self.applicants.values().copied().min(),
            self.running.as_ref().and_then(|match_| match_.repairs.poll_timeout()),
        ])
    }

    pub fn into_outboxes(mut self, cx: &Context) -> Vec<Outbox> {
        self.close_feeds(cx);
        self.guests.into_values().map(|guest| guest.channel.outbox).collect()
    }
}
