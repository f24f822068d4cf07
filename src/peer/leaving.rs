//! Giving up a lobby, or the way to one.

use std::mem;

use super::calls::Keepsake;
use super::context::Play;
use super::{Peer, Role};
use crate::codes::{LinkState, MatchEnd, Reason, Rejection, RequestKind};
use crate::event::Event;
use crate::link::Ending;
use crate::lobby::Lobby;

/// How a link to a host ended.
pub(super) enum Parting {
    /// The platform says so.
    Reported(Ending),
    /// We end it, because of something that we found.
    Found(Ending),
}

impl<T: Into<Ending>> From<T> for Parting {
    fn from(fault: T) -> Self {
        Self::Found(fault.into())
    }
}

impl Peer {
    pub(super) fn part(&mut self, parting: Parting) {
        let (ending, link_state) = match parting {
            Parting::Found(ending) => (ending, LinkState::ProblemDetected),
            Parting::Reported(ending) => (ending.clone(), closed_state(&ending)),
        };
        if self.queue_again(&ending) {
            return;
        }
        if self.cx.link_state != LinkState::None {
            self.cx.set_link_state(link_state);
        }
        if self.is_awaiting_checkpoint() || !self.cx.can_finish_alone() {
            self.cx.end_match(MatchEnd::LeftLobby);
        }
        if let Some(lobby) = self.exit(ending.clone(), ending) {
            self.role = Role::Parted(Box::new(lobby));
        }
    }

    /// Gives up the lobby or the way to it. Our game hears `ours`, and the other ends `theirs`.
    /// Gives a member's last copy of the lobby.
    pub(super) fn exit(&mut self, ours: Ending, theirs: Ending) -> Option<Lobby> {
        if let Ok(lobby) = self.lobby() {
            self.last_lobby = Some(Keepsake::of(lobby));
        }
        self.quest = None;
        let cx = &mut self.cx;
        let (outboxes, lobby, event) = match mem::replace(&mut self.role, Role::Alone) {
            Role::Alone | Role::Parted(_) | Role::Viewer(_) => return None,
            Role::Queued | Role::Creating(_) | Role::Joining(_) => {
                (Vec::new(), None, Event::LobbyFailed(ours))
            }
            Role::Host(host) => {
                if let Play::Opening(_) = cx.play {
                    cx.play = Play::None;
                }
                (host.into_outboxes(cx), None, Event::LobbyLeft(ours))
            }
            Role::Member(member) => {
                let (outboxes, lobby) = member.into_parts();
                (outboxes, Some(lobby), Event::LobbyLeft(ours))
            }
        };
        cx.leave(outboxes, theirs);
        cx.pending.reject_all(RequestKind::Choice, Rejection::Abandoned, &mut cx.events);
        cx.events.push(event);
        lobby
    }
}

/// The state of a link that the platform says has ended like this.
pub(super) fn closed_state(ending: &Ending) -> LinkState {
    match ending.reason {
        Reason::TimedOut
        | Reason::Unreachable
        | Reason::NoSuchLobby
        | Reason::WrongIdentity
        | Reason::PlatformFailed => LinkState::ProblemDetected,
        _ => LinkState::ClosedByPeer,
    }
}
