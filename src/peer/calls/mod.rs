//! The game's calls, a subject to a file. Here are those that need no lobby.

mod entries;
mod inputs;
mod lobby;
mod matches;
mod realtime;
mod recovery;
mod replays;
mod requests;
mod saves;
mod service;
mod social;
mod store;
mod talk;
mod ticks;

pub use self::matches::{MatchInfo, Seats};
pub use self::realtime::Timing;
pub(super) use self::saves::Keepsake;
pub use self::service::QueueOptions;
use super::context::{Context, Play};
use super::host::Host;
use super::{Peer, Role};
use crate::codes::LinkState;
use crate::config::Config;
use crate::error::{Error, Result, error};
use crate::event::Event;
use crate::ids::MemberId;
use crate::random::Random;

impl Peer {
    /// Who we are.
    pub fn id(&self) -> MemberId {
        self.cx.id
    }

    pub(crate) fn config(&self) -> &Config {
        &self.cx.config
    }

    /// Whether we host a lobby.
    pub fn is_host(&self) -> bool {
        matches!(self.role, Role::Host(_))
    }

    /// The state of our link to the host. A host has none.
    pub fn link_state(&self) -> LinkState {
        self.cx.link_state
    }

    /// The oldest event that the game has not taken.
    pub fn next_event(&mut self) -> Option<Event> {
        let event = self.cx.events.pop()?;
        match (&event, &self.role) {
            (Event::LobbyLeft(_), Role::Parted(_)) => self.role = Role::Alone,
            (Event::MatchStarting, _) if self.cx.is_play_outdated => {
                (self.cx.play, self.cx.is_play_outdated) = (Play::None, false);
                self.changed();
            }
            _ => {}
        }
        Some(event)
    }

    pub(crate) fn peek_event(&self) -> Option<&Event> {
        self.cx.events.peek()
    }

    /// What our heartbeats say the game is doing.
    pub fn game_state(&self) -> u32 {
        self.cx.game_state
    }

    /// Sets what our heartbeats say the game is doing: 0 in the menu, 1 playing, or a value of the
    /// game's own. The library sets 1 when a match has loaded, and 0 when it ends.
    pub fn set_game_state(&mut self, game_state: u32) {
        self.cx.game_state = game_state;
    }

    /// During an entry, the stream that every peer shares. At any other time, a local one.
    pub fn random(&mut self) -> &mut Random {
        // A host asks its rules before the entry begins, so what they draw is local here too.
        let is_judging = self.check_judged().is_err();
        match &mut self.cx.play {
            Play::None => None,
            Play::Match(_) if is_judging => None,
            Play::Opening(opening) => Some(&mut opening.random),
            Play::Match(replica) => replica.random(),
        }
        .unwrap_or(&mut self.local_random)
    }

    /// Makes a call that only the host may make, and that leaves nothing to send.
    fn host_only<T>(
        &mut self,
        call: impl FnOnce(&mut Host, &mut Context) -> Result<T>,
    ) -> Result<T> {
        match &mut self.role {
            Role::Host(host) => call(host, &mut self.cx),
            Role::Member(_) | Role::Parted(_) => {
                Err(error!(NotHost, "only the lobby's host can do that"))
            }
            Role::Viewer(_) => {
                Err(error!(WrongPhase, "this peer's match is a replay; quit it first"))
            }
            _ => Err(no_lobby()),
        }
    }

    /// Makes a call that only the host may make, and acts on what it changed.
    fn as_host<T>(&mut self, call: impl FnOnce(&mut Host, &mut Context) -> Result<T>) -> Result<T> {
        let value = self.host_only(call)?;
        self.changed();
        Ok(value)
    }
}

fn no_lobby() -> Error {
    error!(
        WrongPhase,
        "this peer is in no lobby; create or join one, and wait until it has entered"
    )
}
