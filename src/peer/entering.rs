//! The ways into a lobby: creating one, and joining one.

use blake3::Hash;

use super::channel::Channel;
use super::context::Context;
use super::host::Host;
use super::member::Member;
use super::{Parting, Role};
use crate::action_log::Admission;
use crate::codec::Malformed;
use crate::codes::{LinkState, Reason};
use crate::event::Event;
use crate::ids::MemberId;
use crate::link::{Advert, Command, Ending, Lane, Links, Notice, Target};
use crate::lobby::Lobby;
use crate::lobby::admission::{self, Parties};
use crate::time::Time;
use crate::wire::{Message, ToMember};

/// Waiting for the platform to open our lobby.
pub(super) struct Creating {
    advert: Advert,
    terms: Admission,
    pub deadline: Time,
}

impl Creating {
    pub fn new(cx: &mut Context, advert: Advert, terms: Admission) -> Self {
        cx.commands.push_back(Command::Create(advert.clone()));
        Self { advert, terms, deadline: cx.now + cx.config.timings.connect }
    }

    pub fn handle_notice(&self, cx: &mut Context, notice: Notice) -> Result<Option<Role>, Parting> {
        match notice {
            Notice::Created(entrance) => {
                cx.events.push(Event::LobbyCreated(entrance.lobby));
                cx.events.push(Event::LobbyEntered(entrance.lobby));
                let host = Host::new(cx, entrance, self.advert.clone(), self.terms.clone());
                Ok(Some(Role::Host(Box::new(host))))
            }
            Notice::Failed(ending) => Err(Parting::Reported(ending)),
            _ => Ok(None),
        }
    }

    pub fn advance(&self, cx: &Context) -> Result<(), Parting> {
        check_deadline(cx, self.deadline, Reason::TimedOut, None)
    }
}

/// Reaching a host, and waiting for it to admit us.
pub(super) struct Joining {
    target: Target,
    password_key: Hash,
    retries_left: u32,
    /// Why the latest attempt failed.
    failure: Option<Ending>,
    link: Option<(MemberId, Channel)>,
    pub deadline: Time,
}

impl Joining {
    pub fn new(cx: &mut Context, target: Target, password_key: Hash) -> Self {
        cx.commands.push_back(Command::Join(target.clone()));
        cx.set_link_state(LinkState::Connecting);
        let timings = &cx.config.timings;
        let (retries_left, deadline) = (timings.connect_retries, cx.now + timings.connect);
        Self { target, password_key, retries_left, failure: None, link: None, deadline }
    }

    pub fn handle_notice(
        &mut self,
        cx: &mut Context,
        notice: Notice,
    ) -> Result<Option<Role>, Parting> {
        match notice {
            Notice::Joining(state) => cx.set_link_state(state),
            Notice::Joined(host, _) => {
                let parties = Parties { host, applicant: cx.id };
                let mut channel = Channel::new(host, cx.now);
                channel.outbox.push(admission::hello(&cx.config, &self.password_key, parties));
                self.link = Some((host, channel));
                cx.set_link_state(LinkState::Connected);
            }
            Notice::Failed(ending) | Notice::Closed(_, ending)
                if ending.reason == Reason::Unreachable && self.retries_left > 0 =>
            {
                (self.retries_left, self.failure) = (self.retries_left - 1, Some(ending));
                cx.commands.push_back(Command::Join(self.target.clone()));
            }
            Notice::Failed(ending) | Notice::Closed(_, ending) => {
                return Err(Parting::Reported(ending));
            }
            Notice::Message(_, lane, bytes) => {
                return self.handle_message(cx, Message::decode(lane, &bytes)?);
            }
            _ => {}
        }
        Ok(None)
    }

    fn handle_message(
        &mut self,
        cx: &mut Context,
        message: Message,
    ) -> Result<Option<Role>, Parting> {
        let welcome = match message {
            Message::ToMember(ToMember::Welcome(welcome)) => *welcome,
            // What is unreliable may overtake the welcome.
            other if other.lane() == Lane::Unreliable => return Ok(None),
            _ => return Err(Malformed("the host's first message was not a welcome".into()).into()),
        };
        let Some((host, mut channel)) = self.link.take() else { return Ok(None) };
        let lobby = Lobby::new(host, welcome)?;
        channel.pulse.handle_message(cx.now);
        cx.commands.push_back(Command::Remember(lobby.entrance.clone()));
        cx.events.push(Event::LobbyEntered(lobby.entrance.lobby));
        Ok(Some(Role::Member(Box::new(Member::new(cx, lobby, channel)))))
    }

    pub fn advance(&self, cx: &Context) -> Result<(), Parting> {
        let reason = if self.link.is_some() { Reason::TimedOut } else { Reason::Unreachable };
        check_deadline(cx, self.deadline, reason, self.failure.as_ref())
    }

    pub fn flush(&mut self, links: &mut dyn Links) {
        if let Some((_, channel)) = &mut self.link {
            channel.outbox.flush(links, |_| None);
        }
    }
}

fn check_deadline(
    cx: &Context,
    deadline: Time,
    reason: Reason,
    failure: Option<&Ending>,
) -> Result<(), Parting> {
    if cx.now < deadline {
        return Ok(());
    }
    let limit = cx.config.timings.connect;
    let cause = failure.map_or(String::new(), |failure| format!(": {}", failure.detail));
    Err(Ending::new(reason, format_args!("there was no answer within {limit:?}{cause}")).into())
}
