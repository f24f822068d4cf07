//! What a peer asks of a platform that has a server, beyond lobbies and links.

use bytes::Bytes;

use super::Ending;
use crate::codes::Verdict;
use crate::error::{Result, check_size};
use crate::ids::{LobbyId, MemberId};
use crate::typed;

/// While it hosts, a peer has a link to this member: the server's sequencer. No notice tells of
/// that link, which is new whenever the platform comes online.
pub const SEQUENCER: MemberId = MemberId(0);

/// The longest token.
pub const MAX_TOKEN_BYTES: usize = 4096;

/// A command for the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Service {
    /// Shows this token from the next login on. Unless we are online, that starts now.
    UseToken(String),
    /// Waits for a place in the queue of this name, until [`super::Command::Leave`]. Answered by
    /// [`ServiceNews::Placed`] or [`super::Notice::Failed`].
    Queue(String),
    /// Has a replay verified. Answered once, by [`ServiceNews::Judged`].
    Submit {
        /// The game's name.
        game: String,
        /// Its version.
        game_version: String,
        /// The whole file.
        replay: Bytes,
    },
}

/// What the server says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServiceNews {
    /// A login failed, or the link to the server ended.
    Lost(Ending),
    /// The server has put us out of the lobby that we were in.
    Evicted(Ending),
    /// We are to join this lobby or, with none, to create one that the queue will fill.
    Placed(Option<LobbyId>),
    /// The verdict and the verifier's sentence, or why there is none.
    Judged(Result<(Verdict, String), Ending>),
}

pub(crate) fn checked_token(token: &str) -> Result<String> {
    check_size("the token", token.len(), MAX_TOKEN_BYTES)?;
    Ok(typed::trim(token).into())
}
