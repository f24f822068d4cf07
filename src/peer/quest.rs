//! Looking for a match through the server's queue, until a lobby is full.
//!
//! The server only says where to go. The peer then creates or joins a lobby as it would by hand,
//! and goes back to the queue if that one has filled or closed meanwhile.

use std::time::Duration;

use super::context::Context;
use super::entering::{Creating, Joining};
use super::{Peer, Role};
use crate::codes::Reason;
use crate::event::Event;
use crate::ids::LobbyId;
use crate::link::{Advert, Command, Ending, Service, Target, keys};
use crate::time::Time;
use crate::wire::Admission;

/// How long a peer that was turned away waits before it queues again.
const PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Quest {
    /// Of the lobby that we open, if we are the one to.
    advert: Advert,
    terms: Admission,
    timeout: Duration,
    deadline: Time,
    /// When to enter the queue, unless we have.
    queue_at: Option<Time>,
}

impl Quest {
    pub fn new(cx: &Context, advert: Advert, terms: Admission, timeout: Duration) -> Self {
        Self { advert, terms, timeout, deadline: cx.now + timeout, queue_at: Some(cx.now) }
    }

    pub fn poll_timeout(&self) -> Time {
        self.queue_at.map_or(self.deadline, |at| at.min(self.deadline))
    }
}

impl Peer {
    pub(super) fn handle_placed(&mut self, lobby: Option<LobbyId>) {
        let (cx, Some(quest), Role::Queued) = (&mut self.cx, &self.quest, &self.role) else {
            return;
        };
        self.role = match lobby {
            None => Role::Creating(Creating::new(cx, quest.advert.clone(), quest.terms.clone())),
            Some(lobby) => {
                let no_password = [0; 32].into();
                Role::Joining(Box::new(Joining::new(cx, Target::Lobby(lobby), no_password)))
            }
        };
    }

    /// Goes back to the queue, if we are on the way to a lobby and another may do better.
    pub(super) fn queue_again(&mut self, ending: &Ending) -> bool {
        let is_bad_luck = ending.is_loss()
            || matches!(
                ending.reason,
                Reason::NoSuchLobby
                    | Reason::LobbyFull
                    | Reason::ServerBusy
                    | Reason::MatchRunning
                    | Reason::HostLeft
                    | Reason::Disbanded
            );
        let (Some(quest), Role::Joining(_), true) = (&mut self.quest, &self.role, is_bad_luck)
        else {
            return false;
        };
        quest.queue_at = Some(self.cx.now + PAUSE);
        self.cx.leave([], Ending::new(Reason::Left, "the player went back to the queue"));
        self.role = Role::Queued;
        true
    }

    pub(super) fn advance_quest(&mut self) {
        let (cx, Some(quest)) = (&mut self.cx, &mut self.quest) else { return };
        if let Some(lobby) = self.role.lobby()
            && (lobby.is_playing || lobby.present().count() >= lobby.max_members as usize)
        {
            cx.events.push(Event::MatchFound);
            self.quest = None;
        } else if cx.now >= quest.deadline {
            let detail = format_args!("no room filled within {:?}", quest.timeout);
            let ending = Ending::new(Reason::TimedOut, detail);
            self.leave_for(ending);
        } else if quest.queue_at.take_if(|at| *at <= cx.now).is_some() {
            let name = quest.advert.data[keys::QUEUE].clone();
            cx.commands.push_back(Command::Service(Service::Queue(name)));
        }
    }
}
