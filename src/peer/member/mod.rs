//! The role of everyone in a lobby but its host.

mod following;

use self::following::Following;
use super::Parting;
use super::channel::{Channel, heard};
use super::context::Context;
use crate::codec::Malformed;
use crate::codes::{MemberState, Reason};
use crate::error::{Result, ensure};
use crate::event::Event;
use crate::health::{Allowance, Heartbeat};
use crate::ids::{MatchId, Version};
use crate::link::{Command, Ending, Lane, Links, Notice};
use crate::lobby::Lobby;
use crate::time::Time;
use crate::turn::Outcome;
use crate::wire::{Change, Message, Outbox, Report, ToHost, ToMember};

pub(super) struct Member {
    pub lobby: Lobby,
    channel: Channel,
    allowance: Allowance,
    heartbeat: Heartbeat,
    /// The latest match that we were offered, also once it is over.
    following: Option<Following>,
    reported: Report,
}

impl Member {
    pub fn new(cx: &Context, lobby: Lobby, channel: Channel) -> Self {
        Self {
            lobby,
            channel,
            allowance: Allowance::for_sending(&cx.config),
            heartbeat: Heartbeat::new(cx.now),
            following: None,
            reported: Report::default(),
        }
    }

    pub fn handle_notice(&mut self, cx: &mut Context, notice: Notice) -> Result<(), Parting> {
        match notice {
            Notice::Message(from, lane, bytes) if from == self.lobby.host => {
                match self.channel.handle(cx.now, Message::decode(lane, &bytes)?) {
                    None => Ok(()),
                    Some(Message::ToMember(message)) => self.handle_message(cx, message),
                    Some(_) => Err(Malformed("the host sent a member's message".into()).into()),
                }
            }
            Notice::Closed(from, ending) if from == self.lobby.host => {
                Err(Parting::Reported(ending))
            }
            Notice::Connected(other, _) => {
                let ending = Ending::new(Reason::Unreachable, "this peer is not the host");
                cx.commands.push_back(Command::Close(other, ending));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn handle_message(&mut self, cx: &mut Context, message: ToMember) -> Result<(), Parting> {
        match message {
            ToMember::Welcome(_) => Err(Malformed("the host sent a second welcome".into()))?,
            ToMember::Change(change) => {
                if let Change::Moved(entrance) = &change {
                    cx.commands.push_back(Command::Follow(self.lobby.host, entrance.lobby));
                }
                self.lobby.apply(change, &mut cx.events)?;
            }
            ToMember::Talk(from, talk) => {
                talk.check(&cx.config.limits)?;
                cx.events.push(heard(from, talk));
            }
            ToMember::Dropped(count) => cx.events.push(Event::Dropped(count)),
            ToMember::ChoiceAccepted(request) => {
                cx.pending.settle(request, Outcome::Applied(Version(0)), &mut cx.events);
            }
            ToMember::Rejected(request, rejection, game_code) => {
                cx.pending.settle(request, Outcome::Rejected(rejection, game_code), &mut cx.events);
            }
            ToMember::Offer(offer) if Some(offer.match_id) > self.match_id() => {
                self.following = Some(Following::start(cx, *offer)?);
            }
            ToMember::Offer(offer) => {
                if let Some(following) = self.following(cx, offer.match_id) {
                    following.handle_offer(cx, *offer)?;
                }
            }
            ToMember::Chunk(chunk) => {
                if let Some(following) = self.following(cx, chunk.match_id) {
                    following.handle_chunk(cx, chunk)?;
                }
            }
            ToMember::Entry(match_id, entry, state) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.handle_entry(cx, entry, state)?;
                }
            }
            ToMember::Play(match_id) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.handle_play();
                }
            }
            ToMember::LeftBehind(match_id) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.handle_left_behind();
                }
            }
        }
        Ok(())
    }

    /// The match that a message names, unless we are no longer in it.
    fn following(&mut self, cx: &Context, match_id: MatchId) -> Option<&mut Following> {
        self.following.as_mut().filter(|current| current.match_id == match_id && cx.is_in_match())
    }

    pub fn match_id(&self) -> Option<MatchId> {
        Some(self.following.as_ref()?.match_id)
    }

    pub fn is_awaiting_checkpoint(&self) -> bool {
        self.following.as_ref().is_some_and(Following::is_awaiting_checkpoint)
    }

    pub fn request_force_update(&mut self) {
        self.following.iter_mut().for_each(Following::request_force_update);
    }

    /// Sends something of the game's, if the member is within its allowance.
    pub fn send(&mut self, cx: &Context, message: ToHost) -> Result<()> {
        let is_talk = matches!(&message, ToHost::Talk(_, talk) if talk.lane() == Lane::Control);
        ensure!(
            !(is_talk && self.channel.outbox.is_busy()),
            Busy,
            "the link to the host has not yet taken the earlier messages; try again later"
        );
        let message = Message::ToHost(message);
        let cost_bytes = message.cost_bytes(self.lobby.settings.len());
        ensure!(
            self.allowance.spend(cx.now, cost_bytes),
            Busy,
            "this member has used up its {} bytes a second; try again later",
            cx.config.limits.send_bytes_per_second
        );
        self.channel.outbox.push(message);
        Ok(())
    }

    pub fn advance(&mut self, cx: &mut Context) -> Result<(), Parting> {
        self.channel.check(cx)?;
        let (now, timings, ping_ms) = (cx.now, cx.config.timings, self.channel.pulse.ping_ms());
        self.lobby.update_health(cx.id, &mut cx.events, |ours| ours.ping_ms = ping_ms);
        if self.channel.is_silent(cx) {
            let host = self.lobby.host;
            self.lobby
                .update_health(host, &mut cx.events, |host| host.state = MemberState::Timeout);
        }

        if let Some(following) = &mut self.following {
            following.advance(cx)?;
        }

        let report = Report {
            game_state: cx.game_state,
            stalled: cx.is_stalled(),
            progress: self.following.as_ref().map(|following| following.progress(cx)),
        };
        let is_beat = self.heartbeat.beat(now, &timings);
        if is_beat {
            self.channel.outbox.push(Message::Ping(now));
        }
        if is_beat || report.is_news_after(&self.reported) {
            self.channel.outbox.push(ToHost::Report(report));
            self.reported = report;
        }
        Ok(())
    }

    pub fn flush(&mut self, links: &mut dyn Links) {
        self.channel.outbox.flush(links, |_| None);
    }

    pub fn poll_timeout(&self, cx: &Context) -> Time {
        self.heartbeat.poll_timeout().min(self.channel.poll_timeout(cx))
    }

    pub fn into_parts(self) -> (Outbox, Lobby) {
        (self.channel.outbox, self.lobby)
    }
}
