//! Putting inputs into a real-time match, and reading them from a frame.

use std::ffi::c_void;

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{Presence, Status};
use crate::config::{MAX_FRAME_INPUTS, MAX_INPUT_BYTES};
use crate::ids::Seat;

/// The largest input, and the most that one seat's inputs add up to in one frame.
pub const INSTEP_MAX_INPUT_BYTES: u32 = 1024;
/// The most inputs of one seat in one frame.
pub const INSTEP_MAX_FRAME_INPUTS: u32 = 32;

const _: () = assert!(INSTEP_MAX_INPUT_BYTES as usize == MAX_INPUT_BYTES);
const _: () = assert!(INSTEP_MAX_FRAME_INPUTS as usize == MAX_FRAME_INPUTS);

/// The lockstep frame being applied, or the tick that the host has begun.
#[repr(C)]
pub struct InstepFrame {
    pub struct_size: u32,
    /// Of all seats together.
    pub input_count: u32,
    /// A match's first is 1. One that resumes a save counts on.
    pub number: u64,
}

/// Puts in something that must count exactly once, such as a tap or an order, for a seat that we
/// hold. Busy if the seat's next frame is full. It is ignored while the AI plays the seat, in a
/// replay, and once the match is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_input_send(
    peer: InstepPeer,
    seat: u32,
    input: *const c_void,
    input_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.send_input(Seat(seat), args::bytes("input", input, input_len)?))
}

/// Puts in something that holds until it is changed, such as the keys that are down. Only a change
/// is sent, so it may be called for every frame that is drawn, and the game keeps each seat's last
/// in its state. It is never busy, and the last always arrives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_input_set(
    peer: InstepPeer,
    seat: u32,
    input: *const c_void,
    input_len: u32,
) -> Status {
    with_peer(peer, |peer| peer.set_input(Seat(seat), args::bytes("input", input, input_len)?))
}

/// Reads the frame being applied, or the tick that the host has begun.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_frame_info(peer: InstepPeer, frame: *mut InstepFrame) -> Status {
    with_peer(peer, |peer| {
        let (out, frame) = (Out::sized("frame", frame)?, peer.frame()?);
        out.set(InstepFrame {
            struct_size: 0,
            input_count: frame.inputs.len() as u32,
            number: frame.number,
        });
        Ok(())
    })
}

/// Reads one of that frame's inputs, and whose it is. They are by seat, and then in the order in
/// which they were made; a seat may have none, or several. Empty past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_frame_input(
    peer: InstepPeer,
    index: u32,
    seat: *mut u32,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::new("seat", seat)?, Buffer::new(buffer, capacity, len)?);
        let Some(input) = peer.frame()?.inputs.get(index as usize) else { return Ok(None) };
        buffer.set(&input.bytes)?;
        out.set(input.seat.0);
        Ok(Some(()))
    })
}

/// Reads who plays a seat in that frame. It is the same on every peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_frame_presence(
    peer: InstepPeer,
    seat: u32,
    presence: *mut Presence,
) -> Status {
    with_peer(peer, |peer| {
        Out::new("presence", presence)?.set(peer.presence(Seat(seat))?);
        Ok(())
    })
}
