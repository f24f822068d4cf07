//! The ways in which people name a Steam lobby.

use crate::error::{Result, ensure, error};
use crate::ids::{LobbyId, MemberId};
use crate::link::Entrance;

/// The high word of nearly every lobby's id, which a short code leaves out.
const USUAL_HIGH_WORD: u64 = 0x0186_0000;
const SHORT_DIGITS: usize = 7;
const LONG_DIGITS: usize = 11;
const URL_PREFIX: &str = "steam://joinlobby/";
const CONNECT_FLAG: &str = "+connect_lobby";

pub fn entrance(app_id: u32, lobby: LobbyId, host: MemberId) -> Entrance {
    Entrance {
        lobby,
        room_code: room_code(lobby),
        invite: format!("{URL_PREFIX}{app_id}/{lobby}/{host}"),
    }
}

/// The id in base 36: its low word if the high one is the usual, and otherwise all of it.
pub fn room_code(lobby: LobbyId) -> String {
    let (mut rest, width) = match lobby.0 >> 32 {
        USUAL_HIGH_WORD => (lobby.0 & 0xffff_ffff, SHORT_DIGITS),
        _ => (lobby.0, LONG_DIGITS),
    };
    let mut digits = Vec::new();
    while rest > 0 || digits.len() < width {
        digits.extend(char::from_digit((rest % 36) as u32, 36));
        rest /= 36;
    }
    digits.iter().rev().map(char::to_ascii_uppercase).collect()
}

/// What Steam starts a game with, and what rich presence offers friends.
pub fn connect_string(lobby: LobbyId) -> String {
    format!("{CONNECT_FLAG} {lobby}")
}

/// The lobby that a command line asks for.
pub fn in_command_line(line: &str) -> Option<LobbyId> {
    let mut words =
        line.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case(CONNECT_FLAG));
    words.nth(1)?.parse().ok().map(LobbyId).filter(|&lobby| is_lobby(lobby))
}

/// Reads a room code, a lobby's id, an invite or a connect string.
pub fn parse(text: &str) -> Result<LobbyId> {
    const CHOICES: &str = "give a room code, a lobby's id or a steam://joinlobby link";
    let length = text.len();
    ensure!(length <= 256, BadArgument, "{length} bytes are too many: {CHOICES}");
    if let Some(lobby) = in_command_line(text) {
        return Ok(lobby);
    }
    let word = text.replace(|c: char| c.is_whitespace() || c == '-', "").to_ascii_lowercase();
    let id = match (word.strip_prefix(URL_PREFIX), word.len()) {
        (Some(path), _) => path.split('/').nth(1).and_then(|id| id.parse().ok()),
        _ if !word.bytes().all(|byte| byte.is_ascii_alphanumeric()) => None,
        (None, SHORT_DIGITS) => {
            u32::from_str_radix(&word, 36).ok().map(|low| USUAL_HIGH_WORD << 32 | u64::from(low))
        }
        (None, LONG_DIGITS..=13) => u64::from_str_radix(&word, 36).ok(),
        (None, _) => word.parse().ok(),
    };
    id.map(LobbyId).filter(|&lobby| is_lobby(lobby)).ok_or_else(|| {
        error!(
            BadArgument,
            "{:?} names no Steam lobby, and may be mistyped: {CHOICES}",
            text.trim()
        )
    })
}

/// Whether an id is of a chat, with the flag that makes it a lobby.
pub fn is_lobby(id: LobbyId) -> bool {
    const CHAT: u64 = 8;
    const LOBBY_FLAG: u64 = 0x4_0000 << 32;
    id.0 >> 52 & 0xf == CHAT && id.0 & LOBBY_FLAG != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    const USUAL: LobbyId = LobbyId(0x0186_0000_0000_0524);
    const UNUSUAL: LobbyId = LobbyId(0x0184_0000_ffff_ffff);

    #[test]
    fn the_short_form_is_only_for_the_usual_high_word() {
        assert_eq!(room_code(USUAL), "000010K");
        assert_eq!(room_code(LobbyId(0x0186_0000_ffff_ffff)), "1Z141Z3");
        assert_eq!(room_code(UNUSUAL).len(), 11);
    }

    #[test]
    fn every_name_of_a_lobby_is_read_in_either_case() {
        for lobby in [USUAL, UNUSUAL] {
            let Entrance { room_code, invite, .. } = entrance(480, lobby, MemberId(7));
            for name in [room_code, invite, lobby.to_string(), connect_string(lobby)] {
                assert_eq!(parse(&format!(" {}\r\n", name.to_lowercase())), Ok(lobby), "{name}");
                assert_eq!(parse(&name.to_uppercase()), Ok(lobby), "{name}");
            }
        }
    }

    #[test]
    fn a_mistyped_code_or_a_users_id_is_refused() {
        for typed in [
            "00010K",
            "ZZZZZZZ",
            "+00010K",
            "00000000000",
            "76561197960287930",
            "steam://joinlobby/480",
        ] {
            assert!(
                parse(typed).unwrap_err().to_string().contains("names no Steam lobby"),
                "{typed}"
            );
        }
    }

    #[test]
    fn a_command_line_names_a_lobby_among_other_words() {
        assert_eq!(in_command_line(&format!("game.exe -x +connect_lobby {USUAL} -y")), Some(USUAL));
        assert_eq!(in_command_line("game.exe +connect_lobby"), None);
    }
}
