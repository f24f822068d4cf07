//! Where identities, lobbies and links come from.
//!
//! `tests/conformance` holds every platform to the contract written here and in [`crate::link`].

pub mod direct;
pub mod memory;
pub mod offline;
pub mod pipe;
pub mod server;
#[cfg(feature = "steam")]
pub mod steam;

use crate::error::{Result, error};
use crate::ids::MemberId;
use crate::link::{Command, Links, Notice, Target};
use crate::time::Time;

/// One peer's way to the others.
///
/// No method blocks. One pump is [`receive`](Self::receive), [`poll_notice`](Self::poll_notice)
/// until it is empty, any commands and sends, then [`transmit`](Self::transmit). A pump is due when
/// a socket is ready or [`poll_timeout`](Self::poll_timeout) has come, and is harmless at any other
/// time. A lane that was full must cause one when it has room again.
pub trait Platform: Links + Send {
    /// Who we are.
    fn id(&self) -> MemberId;

    /// Whether other players can be reached at all.
    fn is_online(&self) -> bool {
        true
    }

    /// Whether it takes [`Command::Social`].
    fn has_friends(&self) -> bool {
        false
    }

    /// Whether it takes [`Command::Service`], and has a [sequencer](crate::link::SEQUENCER). It then
    /// starts out connecting, and says when it is online.
    fn has_server(&self) -> bool {
        false
    }

    /// The peer is about to be dropped, and has left its lobby. Pumps go on while it lingers.
    fn handle_shutdown(&mut self) {}

    /// Takes a callback of the platform's own service, which the game pumps.
    fn handle_callback(&mut self, _id: i32, _bytes: &[u8]) -> Result<()> {
        Err(error!(WrongPhase, "only a guest of Steam takes callbacks"))
    }

    /// Does what may be done only on the game's thread, once a frame and before a pump. This alone
    /// may wait for a service on the same machine, and a command's answer may wait for this.
    fn update(&mut self, _now: Time) {}

    /// Reads what a player typed or pasted in order to join: an invite, a room code or an address.
    fn parse_target(&self, text: &str) -> Result<Target>;

    /// Starts on a command. Its answer may be ready at once.
    fn handle_command(&mut self, now: Time, command: Command);

    /// Takes in a bounded amount of what has arrived, and fires the timers that are due.
    fn receive(&mut self, now: Time);

    /// The next thing that happened.
    fn poll_notice(&mut self) -> Option<Notice>;

    /// Puts on the network a bounded amount of what may be sent now.
    fn transmit(&mut self, now: Time);

    /// When to pump again. With work left over, that is the time of the last pump.
    fn poll_timeout(&self) -> Option<Time>;

    /// Whether a closed link has yet to deliver its last messages and its ending.
    fn is_lingering(&self) -> bool;

    /// The last pump is over: its sockets stop waking the driver's poll.
    fn deregister(&mut self) {}
}
