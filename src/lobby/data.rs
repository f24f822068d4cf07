//! The rules for lobby data, which are Steam's so that a game behaves the same everywhere.

use crate::codec;
use crate::config::{Config, MAX_MEMBERS};
use crate::error::{Result, check_size, ensure, error};
use crate::link::{LobbyData, keys};
use crate::wire::PROTOCOL_VERSION;

const MAX_KEY_BYTES: usize = 255;
const MAX_VALUE_BYTES: usize = 8191;
/// The game's keys and values together. With ours they fit one answer to a search.
const MAX_TOTAL_BYTES: usize = 14 << 10;
/// What a key counts towards that total, beside its text.
const KEY_OVERHEAD_BYTES: usize = 6;

/// A new lobby's data.
pub(crate) fn initial(config: &Config, room_name: &str) -> Result<LobbyData> {
    let room_name = match config.limits.check_name("the room's name", room_name)? {
        "" => &config.player_name,
        name => name,
    };
    let pairs = [
        (keys::GAME, &*config.game),
        (keys::OWNER, &config.player_name),
        (keys::VERSION, &config.game_version),
        (keys::ROOM_NAME, room_name),
        (keys::GAME_STATE, "0"),
    ];
    Ok(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}

/// The value of [`keys::QUEUE`] under which those meet whom one host would admit.
pub(crate) fn queue_name(config: &Config, room_size: u32, pool: &str) -> Result<String> {
    ensure!(
        (1..=MAX_MEMBERS).contains(&room_size),
        BadArgument,
        "the room's size is {room_size}, and must be from 1 to {MAX_MEMBERS}"
    );
    let pool = config.limits.check_name("the pool", pool)?;
    let build = (&config.game, &config.game_version, config.content_hashes(), config.limits);
    let hash = blake3::hash(&codec::encode(&(PROTOCOL_VERSION, build, pool)));
    Ok(format!("{room_size}-{:.16}", hash.to_hex()))
}

/// `data` with one of the game's keys, or the room's name, set. An empty value removes a key.
pub(crate) fn with(data: &LobbyData, key: &str, value: &str, config: &Config) -> Result<LobbyData> {
    let mut data = data.clone();
    if key == keys::ROOM_NAME {
        data.insert(key.into(), config.limits.check_name("the room's name", value)?.into());
        return Ok(data);
    }

    check_size("the key", key.len(), MAX_KEY_BYTES)?;
    check_size("the value", value.len(), MAX_VALUE_BYTES)?;
    ensure!(!key.is_empty(), BadArgument, "the key is empty");
    ensure!(
        !key.contains('\0') && !value.contains('\0'),
        BadArgument,
        "lobby data cannot hold a NUL"
    );
    ensure!(!is_reserved(key), BadArgument, "the key {key:?} is the library's; choose another");
    if let Some(other) = data.keys().find(|other| *other != key && other.eq_ignore_ascii_case(key))
    {
        return Err(error!(BadArgument, "the key {key:?} differs from {other:?} only in case"));
    }
    match value {
        "" => data.remove(key),
        _ => data.insert(key.into(), value.into()),
    };

    let own = data.iter().filter(|(key, _)| !is_reserved(key));
    let total = own.map(|(key, value)| key.len() + value.len() + KEY_OVERHEAD_BYTES).sum();
    check_size("the game's lobby data", total, MAX_TOTAL_BYTES)?;
    Ok(data)
}

fn is_reserved(key: &str) -> bool {
    keys::reserved(key).is_some() || key.to_ascii_lowercase().starts_with("instep.")
}
