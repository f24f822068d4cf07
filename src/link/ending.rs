//! Why a link, a lobby or an attempt ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::codec::Malformed;
use crate::codes::Reason;
use crate::error::Error;

/// Why something ended: a reason for the game to act on, and a sentence for a person to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Reason, String)")]
#[non_exhaustive]
pub struct Ending {
    /// The kind of ending.
    pub reason: Reason,
    /// What happened, on one line. It may come from another player: show it as plain text.
    pub detail: String,
}

impl Ending {
    /// The longest detail that every platform carries.
    #[doc(hidden)]
    pub const MAX_DETAIL_BYTES: usize = 512;

    /// An ending whose detail is cut to length and has no control characters. Details from the
    /// network pass through here too.
    #[doc(hidden)]
    pub fn new(reason: Reason, detail: impl fmt::Display) -> Self {
        let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let mut detail = detail.to_string().replace(is_break, " ");
        detail.truncate(detail.floor_char_boundary(Self::MAX_DETAIL_BYTES));
        Self { reason, detail }
    }

    /// What we are told of a link whose place a newer one took.
    #[doc(hidden)]
    pub fn reconnected() -> Self {
        Self::new(Reason::Reconnected, "the other side has connected again")
    }

    /// What the far end of that link is told. Nobody dials a peer that it has a link to, so two
    /// links that both came in are from two logins.
    #[doc(hidden)]
    pub fn superseded(both_came_in: bool) -> Self {
        match both_came_in {
            true => Self::new(Reason::Replaced, "the same identity connected again"),
            false => Self::reconnected(),
        }
    }

    /// Whether the two sides lost each other, and neither chose to part.
    pub(crate) fn is_loss(&self) -> bool {
        use Reason::*;
        matches!(
            self.reason,
            Unknown
                | TimedOut
                | Unreachable
                | Overwhelmed
                | PlatformFailed
                | Reconnected
                | HostChanged
        )
    }

    /// Whether a member that its host tells this is out of the lobby, and looks for no host.
    pub(crate) fn is_final(&self) -> bool {
        !self.is_loss() && self.reason != Reason::HostLeft
    }

    pub(crate) fn platform_gone() -> Self {
        Self::new(
            Reason::PlatformFailed,
            "the platform's client has quit, or the game has shut it down",
        )
    }
}

#[doc(hidden)]
impl From<(Reason, String)> for Ending {
    fn from((reason, detail): (Reason, String)) -> Self {
        Self::new(reason, detail)
    }
}

/// Bytes that do not parse cost their sender its link.
#[doc(hidden)]
impl From<Malformed> for Ending {
    fn from(fault: Malformed) -> Self {
        Self::new(Reason::BadMessage, fault)
    }
}

/// So does a message that the sender's own library would have refused.
#[doc(hidden)]
impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::new(Reason::BadMessage, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detail_stays_on_one_line_and_is_cut_between_characters() {
        assert_eq!(Ending::new(Reason::Kicked, "a\r\nb\u{1b}[2J").detail, "a  b [2J");
        assert_eq!(Ending::new(Reason::Kicked, "语".repeat(500)).detail, "语".repeat(170));
    }
}
