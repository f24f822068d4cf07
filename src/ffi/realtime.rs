//! Making a match a real-time one, and its pace.

use std::time::Duration;

use super::args::{self, Out};
use super::config::set;
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::action_log::Tempo;
use crate::codes::{Netcode, Status};
use crate::lockstep::LockstepOptions;
use crate::state_sync::StateSyncOptions;

/// The rules of a lockstep match. Only `struct_size` is needed: 0 gives each its default.
#[repr(C)]
pub struct InstepLockstepOptions {
    pub struct_size: u32,
    /// Frames a second at normal speed; by default 30, at most 240.
    pub rate: u32,
    /// Every so many frames everyone writes the state, and hashes are compared; by default 30, at
    /// most 3,600.
    pub checkpoint_frames: u32,
    /// How long a frame waits for a late player. That one is then missing, and is not waited for
    /// until it is on time again. By default nobody is, so one bad connection stalls no other.
    pub wait_ms: u32,
    /// Everyone's inputs take at least this long, the host's too; at most 500.
    pub min_input_delay_ms: u32,
}

/// The rules of a state-sync match. Only `struct_size` is needed: 0 gives each its default.
#[repr(C)]
pub struct InstepStateSyncOptions {
    pub struct_size: u32,
    /// Ticks a second at normal speed; by default 20, at most 240.
    pub rate: u32,
}

/// How a match is moving on, for one peer.
#[repr(C)]
pub struct InstepTiming {
    pub struct_size: u32,
    /// In a match of turns, the rest means nothing.
    pub netcode: Netcode,
    /// Frames or ticks a second at normal speed.
    pub rate: u32,
    pub speed_percent: u32,
    pub is_paused: u32,
    /// From an input's leaving until the frame or tick that has it can be back.
    pub input_delay_us: u32,
    /// How long a frame then waits, against jitter and loss.
    pub buffer_us: u32,
    pub reserved: u32,
    /// The last frame or tick applied.
    pub frame: u64,
    /// The newest that has come.
    pub received: u64,
    /// How many frames were not there when the game asked for them and they were due.
    pub stalls: u64,
    /// Q32.32, from 0 to 1: how far to draw from the frame before the last applied one, to that one.
    pub fraction: i64,
    /// In state sync, the number of an input that is sent now. A tick includes that input if its
    /// `last_input` is at least this.
    pub next_input: u64,
}

pub(super) fn micros(span: Duration) -> u32 {
    span.as_micros().try_into().unwrap_or(u32::MAX)
}

/// Host: makes the match that it has begun a lockstep one. Call it before `instep_entry_commit`.
/// Everyone, the host too, then gets frames from `instep_entry_next`, each when it is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_use_lockstep(
    peer: InstepPeer,
    options: *const InstepLockstepOptions,
) -> Status {
    with_peer(peer, |peer| {
        let (given, mut options) =
            (args::defaulted("options", options)?, LockstepOptions::default());
        let millis = |ms: u32| Duration::from_millis(ms.into());
        set(&mut options.rate, given.rate, |rate| rate);
        set(&mut options.checkpoint_frames, given.checkpoint_frames, |frames| frames);
        set(&mut options.wait, given.wait_ms, millis);
        set(&mut options.min_input_delay, given.min_input_delay_ms, millis);
        peer.use_lockstep(&options)
    })
}

/// Host: makes the match that it has begun a state-sync one. Call it before `instep_entry_commit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_use_state_sync(
    peer: InstepPeer,
    options: *const InstepStateSyncOptions,
) -> Status {
    with_peer(peer, |peer| {
        let (given, mut options) =
            (args::defaulted("options", options)?, StateSyncOptions::default());
        set(&mut options.rate, given.rate, |rate| rate);
        peer.use_state_sync(&options)
    })
}

/// Host: pauses a real-time match, lets it go on, or sets its speed, from 10 to 800; 0 keeps it.
/// Everyone gets TEMPO_CHANGED, in lockstep after the same frame. During a tick it takes effect with
/// the commit.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_set_tempo(
    peer: InstepPeer,
    is_paused: u32,
    speed_percent: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.set_tempo(Tempo { is_paused: args::flag("is_paused", is_paused)?, speed_percent })
    })
}

/// Reads how the match that the peer holds is moving on. For drawing, read it after applying what
/// is due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_timing(
    peer: InstepPeer,
    timing: *mut InstepTiming,
) -> Status {
    with_peer(peer, |peer| {
        let (out, timing) = (Out::sized("timing", timing)?, peer.timing()?);
        out.set(InstepTiming {
            struct_size: 0,
            netcode: timing.netcode,
            rate: timing.rate,
            speed_percent: timing.tempo.speed_percent,
            is_paused: timing.tempo.is_paused.into(),
            input_delay_us: micros(timing.input_delay),
            buffer_us: micros(timing.buffer),
            reserved: 0,
            frame: timing.frame,
            received: timing.received,
            stalls: timing.stalls,
            fraction: timing.fraction.raw(),
            next_input: timing.next_input,
        });
        Ok(())
    })
}
