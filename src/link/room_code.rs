//! Lobby ids short enough to read aloud.

use std::fmt;

use super::Entrance;
use crate::error::{Result, ensure, error};
use crate::ids::LobbyId;
use crate::random::Random;
use crate::typed;

/// Crockford's base 32, which has no I, L, O or U.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: u32 = 7;

/// A lobby id in seven letters and digits, for platforms that choose their own ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomCode(LobbyId);

impl RoomCode {
    /// A new lobby's code.
    pub fn generate(random: &mut Random) -> Self {
        Self(LobbyId(1 + random.below(32u64.pow(LENGTH) - 1)))
    }

    /// Reads a code as people type it: in any case, with spaces or dashes, and with O for 0 or
    /// I or L for 1.
    pub fn parse(text: &str) -> Result<Self> {
        let symbols = || text.chars().filter(|&c| !typed::is_blank(c) && c != '-');
        let count = symbols().count();
        ensure!(
            count == LENGTH as usize,
            BadArgument,
            "a room code has {LENGTH} letters and digits, and {text:?} has {count}"
        );
        let id = symbols().try_fold(0, |id, typed| {
            let meant = match typed.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            };
            match ALPHABET.iter().position(|&digit| char::from(digit) == meant) {
                Some(digit) => Ok(id * 32 + digit as u64),
                None => Err(error!(BadArgument, "{text:?} is no room code: none has {typed:?}")),
            }
        })?;
        Ok(Self(LobbyId(id)))
    }

    /// The code of a lobby whose id was made by [`generate`](Self::generate).
    pub fn of(lobby: LobbyId) -> Self {
        Self(lobby)
    }

    /// For a platform on which a code is all that a joiner needs, and so is the invite too.
    pub fn entrance(self) -> Entrance {
        Entrance { lobby: self.0, room_code: self.to_string(), invite: self.to_string() }
    }

    /// The lobby that the code names.
    pub fn lobby(self) -> LobbyId {
        self.0
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..LENGTH).rev().try_for_each(|place| {
            let digit = self.lobby().0 >> (5 * place) & 31;
            write!(f, "{}", char::from(ALPHABET[digit as usize]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_reads_back() {
        let mut random = Random::from_seed(3);
        for _ in 0..200 {
            let code = RoomCode::generate(&mut random);
            assert_eq!(RoomCode::parse(&code.to_string()), Ok(code));
        }
    }

    #[test]
    fn a_code_is_read_as_people_type_it() {
        for typed in ["a10z9k1", " A10Z9K1\r\n", "A10-Z9K1", "aIo z9kl", "\u{3000}A10Z9K1"] {
            assert_eq!(RoomCode::parse(typed).unwrap().to_string(), "A10Z9K1", "{typed:?}");
        }
    }

    #[test]
    fn a_mistyped_code_says_what_is_wrong() {
        let message = |text| RoomCode::parse(text).unwrap_err().to_string();
        assert_eq!(message("ABC"), "a room code has 7 letters and digits, and \"ABC\" has 3");
        assert_eq!(message("ABCDE?1"), "\"ABCDE?1\" is no room code: none has '?'");
    }
}
