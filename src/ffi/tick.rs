//! The ticks of state sync: making them on the host, and taking them on a member.

use std::ffi::c_void;

use super::args::{Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use super::realtime::micros;
use crate::codes::Status;
use crate::ids::Seat;

/// A tick of the host's, which a member's store now holds.
#[repr(C)]
pub struct InstepTick {
    pub struct_size: u32,
    /// How many records it changed or removed. `instep_match_changed_record` names them.
    pub changed: u32,
    /// Later ones are higher. A member skips those that were lost, or that it was too slow for.
    pub number: u64,
    /// The number of our last input that it includes.
    pub last_input: u64,
}

/// Begins a tick. Empty unless we are the host and one is due. Read the frame's inputs, simulate,
/// write the records that change, then call `instep_tick_commit` or `instep_entry_abort`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_tick_begin(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| Ok(peer.begin_tick()?.then_some(())))
}

/// Host: sends the begun tick to every member.
#[unsafe(no_mangle)]
pub extern "C" fn instep_tick_commit(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.commit_tick())
}

/// Brings a member's store to the newest tick that has come, whole. Empty if there is none, and on
/// the host. Call it after each update: it is also how changes of seats and tempo, and the end,
/// take effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_tick_next(peer: InstepPeer, tick: *mut InstepTick) -> Status {
    with_peer(peer, |peer| {
        let out = Out::sized("tick", tick)?;
        Ok(peer.next_tick()?.map(|tick| {
            let changed = tick.changed as u32;
            out.set(InstepTick {
                struct_size: 0,
                changed,
                number: tick.number,
                last_input: tick.last_input,
            });
        }))
    })
}

/// Reads what `instep_input_set` was for `seat` since the moment that the store has got to, oldest
/// first, and how long it has been in effect in the game's time. Empty past the last. A member
/// predicts its own unit by stepping the store's through them. They add up to a second at most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_input_unconfirmed(
    peer: InstepPeer,
    seat: u32,
    index: u32,
    span_us: *mut u32,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::new("span_us", span_us)?, Buffer::new(buffer, capacity, len)?);
        let found = peer.unconfirmed_inputs(Seat(seat))?.nth(index as usize);
        let Some((input, span)) = found else { return Ok(None) };
        buffer.set(input)?;
        out.set(micros(span));
        Ok(Some(()))
    })
}
