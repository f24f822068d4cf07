//! Shared and detached randomness.

use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::Mutex;

use super::args::{self, Out};
use super::fixed::InstepFixed;
use super::guard::guard;
use super::handles::{self, Object};
use crate::codes::Status;
use crate::error::Result;
use crate::math::Fixed;
use crate::random::Random;

/// A random stream that belongs to no match.
pub type InstepStream = u64;

/// Draws 64 bits from `source`, which is a peer or a stream. During an entry, a peer's draws are
/// the same on every peer. At any other time they are local, so previews and AI thinking do no
/// harm. A worker thread, which cannot know whether an entry is open, must draw from a stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_random_next(source: u64, value: *mut u64) -> Status {
    draw(source, |random| {
        let value = Out::new("value", value)?;
        value.set(random.next_u64());
        Ok(())
    })
}

/// Draws a number from `min` up to but not including `max`, without bias. See `instep_random_next`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_random_range(
    source: u64,
    min: i64,
    max: i64,
    value: *mut i64,
) -> Status {
    draw(source, |random| {
        let value = Out::new("value", value)?;
        value.set(random.range(min, max)?);
        Ok(())
    })
}

/// Draws a fixed-point number from `min` up to but not including `max`, without bias. See
/// `instep_random_next`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_random_fixed(
    source: u64,
    min: InstepFixed,
    max: InstepFixed,
    value: *mut InstepFixed,
) -> Status {
    draw(source, |random| {
        let value = Out::new("value", value)?;
        value.set(random.fixed_range(Fixed::from_raw(min), Fixed::from_raw(max))?.raw());
        Ok(())
    })
}

/// Fills all of `buffer`, with one 64-bit draw for each eight bytes or part of them. See
/// `instep_random_next`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_random_fill(
    source: u64,
    buffer: *mut c_void,
    buffer_len: u32,
) -> Status {
    draw(source, |random| {
        random.fill(args::zeroed("buffer", buffer, buffer_len)?);
        Ok(())
    })
}

/// Makes a stream that gives the same numbers for the same seed on every machine, for map
/// generation or simulation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_stream_create(seed: u64, stream: *mut InstepStream) -> Status {
    guard(|| {
        let stream = Out::new("stream", stream)?;
        stream.set(handles::insert(Object::Stream(Arc::new(Mutex::new(Random::from_seed(seed)))))?);
        Ok(())
    })
}

/// Frees a stream.
#[unsafe(no_mangle)]
pub extern "C" fn instep_stream_destroy(stream: InstepStream) -> Status {
    guard(|| match handles::get(stream)? {
        Object::Stream(_) => handles::remove(stream),
        other => Err(other.is_not("stream", stream)),
    })
}

fn draw(source: u64, body: impl FnOnce(&mut Random) -> Result<()>) -> Status {
    guard(|| match handles::get(source)? {
        Object::Peer(player) => player.driver.call(|peer| body(peer.random())),
        Object::Stream(stream) => body(&mut stream.lock()),
        other => Err(other.is_not("peer or a stream", source)),
    })
}
