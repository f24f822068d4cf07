//! The role of everyone in a lobby but its host.

mod following;
mod returning;
mod search;
mod streaming;

use self::following::Following;
use self::search::Search;
use super::channel::{Channel, heard};
use super::context::Context;
use super::host::Mandate;
use super::sides::Sides;
use super::uplink::Uplink;
use super::{Parting, closed_state};
use crate::codec::Malformed;
use crate::codes::{HostState, LinkState, MatchEnd, MemberState, Reason};
use crate::error::{Result, ensure, error};
use crate::event::Event;
use crate::health::{Allowance, Heartbeat};
use crate::ids::{MatchId, Version};
use crate::link::{Command, Contact, Ending, Lane, Links, Notice};
use crate::lobby::Lobby;
use crate::time::Time;
use crate::turn::{Outcome, Request};
use crate::wire::{
    Change, Footing, Message, Outbox, Report, Stance, ToHost, ToMember, Welcome, Word,
};

pub(super) struct Member {
    pub lobby: Lobby,
    /// The link to the host. A silent one is kept until it fails or we turn to someone else.
    channel: Option<Channel>,
    sides: Sides,
    /// While we have lost the host, which we have whenever there is no link.
    search: Option<Search>,
    allowance: Allowance,
    heartbeat: Heartbeat,
    /// The latest match that we were offered, also once it is over.
    following: Option<Following>,
    reported: Report,
    uplink: Uplink,
}

impl Member {
    /// One that has just been admitted.
    pub fn new(
        cx: &mut Context,
        welcome: Welcome,
        channel: Channel,
        contact: Contact,
    ) -> Result<Self, Malformed> {
        let mut last_request = welcome.last_request;
        // This host's history may yet give way to one that has later requests of our identity's,
        // from before a restart. They must not be taken for ours.
        if welcome.footing != Footing::Outside {
            last_request.0 = last_request.0.saturating_add(cx.secrets.below(1 << 24));
        }
        let lobby = Lobby::new(welcome, channel.outbox.to())?;
        cx.events.push(Event::LobbyEntered(lobby.entrance.lobby));
        cx.pending.skip_to(last_request);
        let mut member = Self::unlinked(cx, lobby, Sides::new(cx.now));
        member.link(cx, channel, contact);
        Ok(member)
    }

    fn unlinked(cx: &Context, lobby: Lobby, sides: Sides) -> Self {
        Self {
            lobby,
            channel: None,
            sides,
            search: None,
            allowance: Allowance::for_sending(&cx.config),
            heartbeat: Heartbeat::new(cx.now),
            following: None,
            reported: Report::default(),
            uplink: Uplink::default(),
        }
    }

    /// Starts on a link over which we were welcomed.
    fn link(&mut self, cx: &mut Context, mut channel: Channel, contact: Contact) {
        channel.pulse.handle_message(cx.now);
        (self.channel, self.heartbeat) = (Some(channel), Heartbeat::new(cx.now));
        self.lobby.set_contact(self.lobby.host, contact);
        cx.set_link_state(LinkState::Connected);
        cx.repeat_inputs();
        cx.commands.push_back(Command::Remember(self.lobby.entrance.clone()));
        cx.commands.push_back(Command::Follow(self.lobby.host, self.lobby.entrance.lobby));
        cx.tell_admitted(&self.lobby);
    }

    pub fn handle_notice(&mut self, cx: &mut Context, notice: Notice) -> Result<(), Parting> {
        let from_host = self.channel.as_mut().filter(|_| notice.link() == Some(self.lobby.host));
        match (notice, from_host) {
            (Notice::Message(_, lane, bytes), Some(channel)) => {
                match channel.handle(cx.now, Message::decode(lane, &bytes)?) {
                    None => Ok(()),
                    Some(Message::ToMember(message)) => self.handle_message(cx, message),
                    Some(Message::Inquiry(number, hearing)) => {
                        Ok(cx.answering.handle(number, hearing, &cx.config.limits, &mut cx.jobs)?)
                    }
                    Some(_) => Err(Malformed("the host sent a member's message".into()).into()),
                }
            }
            (Notice::Closed(_, ending), Some(_)) => {
                if ending.is_final() {
                    return Err(Parting::Reported(ending));
                }
                self.channel = None;
                self.lose_link(cx, closed_state(&ending), ending);
                Ok(())
            }
            (notice, _) => self.handle_side_notice(cx, notice),
        }
    }

    fn handle_message(&mut self, cx: &mut Context, message: ToMember) -> Result<(), Parting> {
        match message {
            ToMember::Welcome(_) => Err(Malformed("the host sent a second welcome".into()))?,
            ToMember::Change(change) => {
                if let Change::Moved(entrance) = &change {
                    cx.commands.push_back(Command::Follow(self.lobby.host, entrance.lobby));
                }
                let is_at_the_door = matches!(change, Change::Joined(..) | Change::Banned(_));
                self.lobby.apply(change, &mut cx.events)?;
                if is_at_the_door {
                    cx.tell_admitted(&self.lobby);
                }
            }
            ToMember::Clock(reading) => cx.turn_timer.set(cx.now, reading),
            ToMember::Talk(from, talk) => {
                talk.check(&cx.config.limits)?;
                cx.events.push(heard(from, talk));
            }
            ToMember::Recalled(recalled) => {
                if let Some(recorder) = &mut cx.recorder {
                    recorder.handle_recalled(recalled, cx.now, &cx.config.timeouts);
                }
            }
            ToMember::Dropped(count) => cx.events.push(Event::Dropped(count)),
            ToMember::ChoiceAccepted(request) => {
                cx.pending.settle(request, Outcome::Applied(Version(0)), &mut cx.events);
            }
            ToMember::Rejected(request, rejection, game_code) => {
                cx.pending.settle(request, Outcome::Rejected(rejection, game_code), &mut cx.events);
            }
            ToMember::Offer(offer) if offer.match_id != self.lobby.match_id => {}
            ToMember::Offer(offer) if Following::is_started_by(self.following.as_ref(), &offer) => {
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
            ToMember::Frames(frames) => self.handle_frames(cx, frames)?,
            ToMember::State(stream, version, state) => {
                self.handle_state(cx, stream, version, state)
            }
            ToMember::Part(part) => self.handle_part(cx, part)?,
            ToMember::Play(match_id) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.handle_play();
                }
            }
            ToMember::LeftBehind(match_id) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.leave_behind(MatchEnd::LeftBehind);
                }
            }
            ToMember::RepairFailed(match_id) => {
                if let Some(following) = self.following(cx, match_id) {
                    following.handle_repair_failed(cx);
                }
            }
        }
        Ok(())
    }

    /// The match that a message names, unless we are no longer in it.
    fn following(&mut self, cx: &Context, match_id: MatchId) -> Option<&mut Following> {
        self.following.as_mut().filter(|current| current.match_id == match_id && cx.is_in_match())
    }

    pub fn is_awaiting_checkpoint(&self) -> bool {
        self.following.as_ref().is_some_and(Following::is_awaiting_checkpoint)
    }

    /// Whether the game's state is from entries that the host does not have.
    pub fn is_superseded(&self) -> bool {
        self.following.as_ref().is_some_and(Following::is_superseded)
    }

    pub fn host_state(&self) -> HostState {
        self.search.as_ref().map_or(HostState::Present, Search::state)
    }

    pub fn request_force_update(&mut self, cx: &Context) {
        self.following.iter_mut().for_each(|following| following.request_force_update(cx));
    }

    /// Sends a request of the game's. With no link it waits among the pending, for the next.
    pub fn request(&mut self, cx: &Context, request: &Request) -> Result<()> {
        match self.channel {
            Some(_) => self.send(cx, request.message(self.match_id())),
            None => Ok(()),
        }
    }

    fn match_id(&self) -> MatchId {
        self.following.as_ref().map(|following| following.match_id).unwrap_or_default()
    }

    /// Sends something of the game's, if the member is within its allowance.
    pub fn send(&mut self, cx: &Context, message: ToHost) -> Result<()> {
        let channel = self.channel.as_mut().ok_or_else(|| {
            error!(Busy, "there is no link to the host; try again when it is found or has changed")
        })?;
        let is_talk = matches!(&message, ToHost::Talk(_, talk) if talk.lane() == Lane::Control);
        ensure!(
            !(is_talk && channel.outbox.is_busy()),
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
        channel.outbox.push(message);
        Ok(())
    }

    /// Gives our mandate, if we have won an election.
    pub fn advance(&mut self, cx: &mut Context) -> Result<Option<Mandate>, Parting> {
        self.watch_host(cx);
        // What our hello said of the match must still be true when it is answered.
        let is_applying = self.search.as_ref().is_some_and(|search| search.applied_to.is_some());
        if let Some(following) = self.following.as_mut().filter(|_| !is_applying) {
            following.advance(cx)?;
        }
        if let Some(finding) = cx.answering.advance(&mut cx.jobs)? {
            cx.file_report(&self.lobby, cx.id, finding);
        }
        self.stream(cx);
        self.report(cx);
        self.sides.close_idle(cx, self.search.is_some());
        if self.search.is_some() {
            return self.seek(cx);
        }
        self.sides.reach(cx, Default::default(), |_| Default::default());
        let Lobby { lineage, host, .. } = self.lobby;
        self.sides.tell(cx, || {
            let stance = Stance::Following(self.lobby.contact(host));
            Word { lineage, epoch: self.lobby.epoch(), stance }
        });
        Ok(None)
    }

    /// Notices that the host is lost, or is back on the same link.
    fn watch_host(&mut self, cx: &mut Context) {
        let Some(channel) = &mut self.channel else { return };
        if let Err(ending) = channel.check(cx) {
            self.close_link(cx, ending.clone());
            return self.lose_link(cx, LinkState::ProblemDetected, ending);
        }
        let (host, ping_ms, is_silent) =
            (self.lobby.host, channel.pulse.ping_ms(), channel.is_silent(cx));
        self.lobby.update_health(cx.id, &mut cx.events, |ours| ours.ping_ms = ping_ms);
        if is_silent {
            self.lobby
                .update_health(host, &mut cx.events, |host| host.state = MemberState::Timeout);
        }

        let state = self.lobby.member(host).map(|host| host.health.state);
        if state != Some(MemberState::Timeout) {
            if self.search.take().is_some() {
                cx.commands.push_back(Command::Follow(host, self.lobby.entrance.lobby));
                cx.events.push(Event::HostFound);
            }
        } else if self.search.is_none() {
            let detail = match is_silent {
                true => format!("the host has been silent for {:?}", cx.config.timeouts.silence),
                false => "the host's game has stopped".into(),
            };
            self.search =
                Some(Search::start(cx, &self.lobby, Ending::new(Reason::TimedOut, detail)));
        }
    }

    /// Tells the host how we are, at each heartbeat and as soon as that is news.
    fn report(&mut self, cx: &Context) {
        let is_beat = self.heartbeat.beat(cx.now, &cx.config.timeouts);
        let Some(channel) = &mut self.channel else { return };
        let report = Report {
            game_state: cx.game_state,
            stalled: cx.is_stalled(),
            progress: self.following.as_ref().map(|following| following.progress(cx)),
        };
        if is_beat {
            channel.outbox.push(Message::Ping(cx.now));
        }
        if is_beat || report.is_news_after(&self.reported) {
            channel.outbox.push(ToHost::Report(report));
            self.reported = report;
        }
    }

    pub fn flush(&mut self, cx: &mut Context, links: &mut dyn Links) {
        if let Some(channel) = &mut self.channel {
            let evidence = |lane| (lane == Lane::Bulk).then(|| cx.answering.next_message())?;
            channel.outbox.flush(links, evidence);
        }
        self.sides.flush(links, |to, word| self.search.as_mut()?.next_handover(cx, to, word));
    }

    pub fn poll_timeout(&self, cx: &Context) -> Option<Time> {
        Time::earliest([
            Some(self.heartbeat.poll_timeout()),
            self.uplink.due_at,
            self.channel.as_ref().map(|channel| channel.poll_timeout(cx)),
            self.sides.poll_timeout(),
            self.search.as_ref().and_then(|search| search.poll_timeout(cx)),
        ])
    }

    pub fn into_parts(self) -> (Vec<Outbox>, Lobby) {
        let to_host = self.channel.map(|channel| channel.outbox);
        (self.sides.into_outboxes().chain(to_host).collect(), self.lobby)
    }
}
