//! What needs no handle.

use std::ffi::c_char;

use super::args::{self, Buffer, Out};
use super::guard::{self, guard};
use super::handles::{self, Object, Player};
use crate::codes::Status;
use crate::config;

/// The version of the ABI that this header describes.
pub const INSTEP_ABI_VERSION: u32 = 1;

/// The library's ABI version. A program works with any library whose version is at least the
/// `INSTEP_ABI_VERSION` that it was built with.
#[unsafe(no_mangle)]
pub extern "C" fn instep_abi_version() -> u32 {
    INSTEP_ABI_VERSION
}

/// Writes the 32 bytes of the plain BLAKE3 hash of `data` to `out32`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_hash(data: *const u8, len: u32, out32: *mut u8) -> Status {
    guard(|| {
        let out32 = Out::new("out32", out32.cast::<[u8; 32]>())?;
        out32.set(blake3::hash(args::array("data", data, len)?).into());
        Ok(())
    })
}

/// The cause of this thread's latest failed call, in English, or no text if none has failed. This
/// call never replaces it, so it can be made again with a larger buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_last_error(
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    let mut refusal = None;
    let status = guard(|| {
        let write = |buffer: Buffer<u8>| buffer.set(guard::last_error().as_bytes());
        refusal = Buffer::new(buffer, capacity, len).and_then(write).err();
        Ok(())
    });
    refusal.map_or(status, |error| error.status())
}

/// Destroys every handle, and so ends every thread and frees every port. The library can be used
/// again afterwards. Call it before a script reload, or before unloading the library. Calls on
/// a peer that other threads have begun are finished first.
#[unsafe(no_mangle)]
pub extern "C" fn instep_shutdown_all() -> Status {
    guard(|| {
        let _alone = handles::DESTROYING.write();
        let players = Vec::from_iter(handles::remove_all().into_iter().filter_map(|it| match it {
            Object::Peer(player) => Some(player),
            _ => None,
        }));
        // All say goodbye first, so that their waits overlap.
        for player in &players {
            // One that a panic has stopped has nothing to say.
            let _ = player.driver.call(|peer| {
                peer.leave_lobby();
                Ok(())
            });
        }
        players.into_iter().for_each(Player::end);
        Ok(())
    })
}

// The header needs literals.
const _: () = {
    assert!(super::matches::INSTEP_MAX_SEATS as usize == config::MAX_SEATS);
    assert!(super::member::INSTEP_MAX_MEMBERS == config::MAX_MEMBERS);
    assert!(super::playback::INSTEP_FULL_SPEED == crate::replay::FULL_SPEED);
    assert!(super::peer::INSTEP_GAME_STATE_MENU == config::GAME_STATE_MENU);
    assert!(super::peer::INSTEP_GAME_STATE_PLAYING == config::GAME_STATE_PLAYING);
};
