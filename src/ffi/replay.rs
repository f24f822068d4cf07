//! Opening a replay and reading what it is, with no peer.

use std::ffi::{c_char, c_void};

use super::args::{self, Buffer, Out};
use super::file::{self, InstepOpenOptions};
use super::guard::with_replay;
use super::handles::{self, Object};
use super::matches::InstepSeat;
use crate::codes::Status;
use crate::error::Error;
use crate::formats::Replay;
use crate::ids::MemberId;

/// A recorded match, as far as its file is whole. It belongs to no peer and never changes. Several
/// peers may play it at once, and it may be destroyed while they do.
pub type InstepReplay = u64;

/// What a replay says of its match.
#[repr(C)]
pub struct InstepReplayInfo {
    pub struct_size: u32,
    /// OK if the file is whole. Otherwise why it cannot be read past `last_version`, which
    /// `instep_replay_damage` puts in words. One that is still being recorded is truncated.
    pub damage: Status,
    /// The seed of the shared randomness.
    pub seed: u64,
    /// The entry that it starts from.
    pub first_version: u64,
    /// The last entry that can be played.
    pub last_version: u64,
    /// How many actions or frames it holds.
    pub action_count: u64,
    /// How long its entries took when they were recorded.
    pub duration_ms: u64,
    /// The member who began the recording.
    pub recorded_by: u64,
    /// 1 if its last entry is the match's end.
    pub is_finished: u32,
    /// 1 if it lacks the match's start, or entries between two keyframes. It plays all the same,
    /// and cannot be verified.
    pub has_gaps: u32,
    /// The hash of the entries up to `last_version`.
    pub chain_hash: [u8; 32],
}

/// Opens a replay from its bytes, which it copies, and checks every checksum. It is refused, with
/// one of the `FILE_` statuses or `LIMIT_EXCEEDED`, only if nothing of it can be played. A replay
/// from another version of the same game opens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_open(
    data: *const c_void,
    data_len: u32,
    options: *const InstepOpenOptions,
    replay: *mut InstepReplay,
) -> Status {
    file::open(options, ("replay", replay), |game, limits| {
        let bytes = args::bytes("data", data, data_len)?;
        handles::insert(Object::Replay(Replay::open(bytes, game, limits)?))
    })
}

/// Opens a replay from a file, as `instep_replay_open` does. It keeps the file open, and holds only
/// an index of its keyframes. Not found if there is no such file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_open_file(
    path: *const c_char,
    path_len: u32,
    options: *const InstepOpenOptions,
    replay: *mut InstepReplay,
) -> Status {
    file::open(options, ("replay", replay), |game, limits| {
        let path = args::text("path", path, path_len)?;
        handles::insert(Object::Replay(Replay::open_file(path, game, limits)?))
    })
}

/// Frees a replay.
#[unsafe(no_mangle)]
pub extern "C" fn instep_replay_destroy(replay: InstepReplay) -> Status {
    with_replay(replay, |_| handles::remove(replay))
}

/// Reads what a replay says of its match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_info(
    replay: InstepReplay,
    info: *mut InstepReplayInfo,
) -> Status {
    with_replay(replay, |replay| {
        Out::sized("info", info)?.set(InstepReplayInfo {
            struct_size: 0,
            damage: replay.damage().map_or(Status::Ok, Error::status),
            seed: replay.seed(),
            first_version: replay.first_version().0,
            last_version: replay.last_version().0,
            action_count: replay.action_count(),
            duration_ms: replay.duration().as_millis().try_into().unwrap_or(u64::MAX),
            recorded_by: replay.recorded_by().0,
            is_finished: replay.is_finished().into(),
            has_gaps: replay.has_gaps().into(),
            chain_hash: replay.chain_hash(),
        });
        Ok(())
    })
}

/// Reads a sentence that says where a replay is damaged, and how. Empty if it is whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_damage(
    replay: InstepReplay,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        replay.damage().map(|damage| buffer.set(damage.to_string().as_bytes())).transpose()
    })
}

/// Reads the name of the game that made a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_game(
    replay: InstepReplay,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| Buffer::new(buffer, capacity, len)?.set(replay.game().as_bytes()))
}

/// Reads the version of the game that made a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_game_version(
    replay: InstepReplay,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| {
        Buffer::new(buffer, capacity, len)?.set(replay.game_version().as_bytes())
    })
}

/// Reads the settings that the lobby had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_settings(
    replay: InstepReplay,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| Buffer::new(buffer, capacity, len)?.set(replay.settings()))
}

/// Reads who held each seat when the recording began; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_seats(
    replay: InstepReplay,
    buffer: *mut InstepSeat,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| {
        Buffer::of(buffer, capacity, len)?.collect(replay.seats().iter().map(InstepSeat::of_file))
    })
}

/// Reads what a member was called. Empty if the replay has no name for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_replay_member_name(
    replay: InstepReplay,
    member: u64,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_replay(replay, |replay| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        replay.names().get(&MemberId(member)).map(|name| buffer.set(name.as_bytes())).transpose()
    })
}
