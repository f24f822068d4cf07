//! Single player: a lobby that nobody else can enter, with no socket and no thread.

use std::collections::VecDeque;

use bytes::Bytes;

use super::Platform;
use crate::codes::Reason;
use crate::error::{Result, error};
use crate::ids::{LobbyId, MemberId};
use crate::link::{Command, Ending, Entrance, Full, Lane, Links, Notice, Target};
use crate::time::Time;

const CANNOT_JOIN: &str = "this peer is offline; to join a lobby, create one on another platform";
const ENTRANCE: Entrance =
    Entrance { lobby: LobbyId(1), room_code: String::new(), invite: String::new() };

/// The platform of a player who is alone. It answers every command at once.
///
/// Its lobby has no room code and no invite.
#[derive(Debug)]
pub struct Offline {
    id: MemberId,
    now: Time,
    is_in_lobby: bool,
    notices: VecDeque<Notice>,
}

impl Offline {
    /// A platform whose one member has this id.
    pub fn new(id: MemberId) -> Self {
        Self { id, now: Time::ZERO, is_in_lobby: false, notices: VecDeque::new() }
    }
}

impl Links for Offline {
    fn send(&mut self, _to: MemberId, _lane: Lane, _message: &Bytes) -> Result<(), Full> {
        Ok(())
    }
}

impl Platform for Offline {
    fn id(&self) -> MemberId {
        self.id
    }

    fn is_online(&self) -> bool {
        false
    }

    fn parse_target(&self, _text: &str) -> Result<Target> {
        Err(error!(PlatformFailed, "{CANNOT_JOIN}"))
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.now = now;
        match command {
            Command::Create(_) => {
                self.is_in_lobby = true;
                self.notices.push_back(Notice::Created(ENTRANCE));
            }
            Command::Host(_) => {
                self.notices.extend(self.is_in_lobby.then_some(Notice::Moved(ENTRANCE)));
            }
            Command::Dial(member, _) => self.notices.push_back(Notice::Unreached(member)),
            Command::Join(_) => {
                let ending = Ending::new(Reason::NoSuchLobby, CANNOT_JOIN);
                self.notices.push_back(Notice::Failed(ending));
            }
            Command::Search(_) => self.notices.push_back(Notice::Found(Vec::new())),
            Command::Admit(_) | Command::Follow(..) | Command::Social(_) | Command::Service(_) => {}
            Command::Leave(_) => {
                self.is_in_lobby = false;
                self.notices.retain(Notice::outlasts_lobby);
            }
            Command::Close(member, _) => self.notices.retain(|it| it.link() != Some(member)),
            Command::Advertise(_) | Command::Remember(_) | Command::Seek(_) => {}
        }
    }

    fn receive(&mut self, now: Time) {
        self.now = now;
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    fn transmit(&mut self, _now: Time) {}

    fn poll_timeout(&self) -> Option<Time> {
        (!self.notices.is_empty()).then_some(self.now)
    }

    fn is_lingering(&self) -> bool {
        false
    }
}
