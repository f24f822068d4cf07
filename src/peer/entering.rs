//! The ways into a lobby: creating one, and joining one.

use std::time::Duration;

use blake3::Hash;

use super::channel::Channel;
use super::context::Context;
use super::host::Host;
use super::member::Member;
use super::{Parting, Role};
use crate::codec::Malformed;
use crate::codes::{LinkState, Reason};
use crate::event::Event;
use crate::ids::MemberId;
use crate::link::{Advert, Command, Contact, Ending, Lane, Links, Notice, Target};
use crate::lobby::admission::{self, Parties};
use crate::time::Time;
use crate::wire::{Admission, Message, Stance, ToMember, Word};

/// How long a lobby that is between hosts is left alone.
const PAUSE: Duration = Duration::from_secs(1);

/// Waiting for the platform to open our lobby.
pub(super) struct Creating {
    advert: Advert,
    terms: Admission,
    pub deadline: Time,
}

impl Creating {
    pub fn new(cx: &mut Context, advert: Advert, terms: Admission) -> Self {
        cx.commands.push_back(Command::Create(advert.clone()));
        Self { advert, terms, deadline: cx.now + cx.config.timeouts.connect }
    }

    pub fn handle_notice(&self, cx: &mut Context, notice: Notice) -> Result<Option<Role>, Parting> {
        match notice {
            Notice::Created(entrance) => {
                cx.events.push(Event::LobbyCreated(entrance.lobby));
                cx.events.push(Event::LobbyEntered(entrance.lobby));
                let host = Host::new(cx, entrance, self.advert.clone(), self.terms.clone());
                cx.tell_admitted(&host.lobby);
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
    step: Step,
    deadline: Time,
}

enum Step {
    /// The platform is finding the lobby.
    Reaching,
    /// A member has said that this one is the host, and we are dialling it.
    Redirected(MemberId),
    /// We have said hello.
    Applying(Box<Channel>, Contact),
    /// We try again at this time.
    Pausing(Time),
}

impl Joining {
    pub fn new(cx: &mut Context, target: Target, password_key: Hash) -> Self {
        cx.commands.push_back(Command::Join(target.clone()));
        cx.set_link_state(LinkState::Connecting);
        let timeouts = &cx.config.timeouts;
        let (retries_left, deadline) =
            (timeouts.connect_attempts.saturating_sub(1), cx.now + timeouts.connect);
        Self { target, password_key, retries_left, failure: None, step: Step::Reaching, deadline }
    }

    pub fn handle_notice(
        &mut self,
        cx: &mut Context,
        notice: Notice,
    ) -> Result<Option<Role>, Parting> {
        let other = match &self.step {
            Step::Redirected(host) => Some(*host),
            Step::Applying(channel, _) => Some(channel.outbox.to()),
            Step::Reaching | Step::Pausing(_) => None,
        };
        match notice {
            Notice::Joining(state) => cx.set_link_state(state),
            Notice::Joined(host, contact) => self.apply(cx, host, contact),
            Notice::Connected(host, contact) if Some(host) == other => {
                self.apply(cx, host, contact)
            }
            Notice::Connected(member, _) => {
                cx.commands.push_back(Command::Close(member, not_yet_in()));
            }
            Notice::Failed(ending)
                if ending.reason == Reason::Unreachable && self.retries_left > 0 =>
            {
                (self.retries_left, self.failure) = (self.retries_left - 1, Some(ending));
                cx.commands.push_back(Command::Join(self.target.clone()));
            }
            Notice::Failed(ending) => return Err(Parting::Reported(ending)),
            _ if notice.link() != other => {}
            Notice::Unreached(_) => self.pause(cx, "the lobby's host cannot be reached"),
            Notice::Closed(_, ending) => match ending.reason {
                Reason::Reconnected | Reason::HostChanged | Reason::Unreachable => {
                    self.pause(cx, &ending.detail)
                }
                _ => return Err(Parting::Reported(ending)),
            },
            Notice::Message(_, lane, bytes) => {
                return self.handle_message(cx, Message::decode(lane, &bytes)?);
            }
            _ => {}
        }
        Ok(None)
    }

    fn apply(&mut self, cx: &mut Context, host: MemberId, contact: Contact) {
        let parties = Parties { host, applicant: cx.id };
        let mut channel = Channel::new(host, cx.now);
        channel.outbox.push(admission::hello(&cx.config, &self.password_key, parties, None));
        self.step = Step::Applying(Box::new(channel), contact);
        cx.set_link_state(LinkState::Connected);
    }

    fn pause(&mut self, cx: &mut Context, why: &str) {
        self.failure = Some(Ending::new(Reason::Unreachable, why));
        self.step_aside(cx, Step::Pausing(cx.now + PAUSE));
    }

    fn step_aside(&mut self, cx: &mut Context, next: Step) {
        if let Step::Applying(channel, _) = std::mem::replace(&mut self.step, next) {
            cx.close(channel.outbox, not_yet_in());
        }
        cx.set_link_state(LinkState::FindingRoute);
    }

    fn handle_message(
        &mut self,
        cx: &mut Context,
        message: Message,
    ) -> Result<Option<Role>, Parting> {
        match message {
            Message::ToMember(ToMember::Welcome(welcome)) => {
                if let Step::Applying(channel, contact) =
                    std::mem::replace(&mut self.step, Step::Reaching)
                {
                    let member = Member::new(cx, *welcome, *channel, contact)?;
                    return Ok(Some(Role::Member(Box::new(member))));
                }
            }
            Message::Word(Word { stance: Stance::Hosting { .. }, .. }) => {}
            Message::Word(Word { stance: Stance::Following(contact), epoch, .. })
                if epoch.host != cx.id =>
            {
                self.step_aside(cx, Step::Redirected(epoch.host));
                cx.commands.push_back(Command::Dial(epoch.host, contact));
            }
            // A host that has restarted is a joiner like us.
            Message::Word(_) | Message::Hello { .. } => {
                self.pause(cx, "the lobby has lost its host")
            }
            // What is unreliable may overtake the welcome.
            other if other.lane() == Lane::Unreliable => {}
            _ => Err(Malformed("the host's first message was not a welcome".into()))?,
        }
        Ok(None)
    }

    pub fn advance(&mut self, cx: &mut Context) -> Result<(), Parting> {
        if matches!(self.step, Step::Pausing(until) if cx.now >= until) {
            self.step = Step::Reaching;
            cx.commands.push_back(Command::Join(self.target.clone()));
        }
        let is_linked = matches!(self.step, Step::Applying(..));
        let reason = if is_linked { Reason::TimedOut } else { Reason::Unreachable };
        check_deadline(cx, self.deadline, reason, self.failure.as_ref())
    }

    pub fn flush(&mut self, links: &mut dyn Links) {
        if let Step::Applying(channel, _) = &mut self.step {
            channel.outbox.flush(links, |_| None);
        }
    }

    pub fn poll_timeout(&self) -> Time {
        match self.step {
            Step::Pausing(until) => until.min(self.deadline),
            _ => self.deadline,
        }
    }
}

fn not_yet_in() -> Ending {
    Ending::new(Reason::Unreachable, "this peer is still looking for the lobby's host")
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
    let limit = cx.config.timeouts.connect;
    let cause = failure.map_or(String::new(), |failure| format!(": {}", failure.detail));
    Err(Ending::new(reason, format_args!("there was no answer within {limit:?}{cause}")).into())
}
