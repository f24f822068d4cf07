//! Timers and moves, which are read against a logic frame's number.

use super::fixed::{InstepFixed, fixed};
use super::guard::total;
use super::vector::{InstepVec2, InstepVec3, vec2, vec3};
use crate::step::{FrameMove, FrameTimer};

/// The `times` of a timer that does not end.
pub const INSTEP_TIMER_FOREVER: u32 = u32::MAX;

const _: () = assert!(INSTEP_TIMER_FOREVER == FrameTimer::FOREVER);

/// Fires every so many frames after its start, a number of times. All zeros never fires. It does
/// not change as it runs, and has no padding, so it can be saved in the state as memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepFrameTimer {
    /// The frame in which it was set. It never fires in that one.
    pub start: u64,
    /// The frames from the start to the first firing, and between firings. 0 counts as 1.
    pub frames: u32,
    /// How often it fires, or INSTEP_TIMER_FOREVER.
    pub times: u32,
}

impl From<InstepFrameTimer> for FrameTimer {
    fn from(InstepFrameTimer { start, frames, times }: InstepFrameTimer) -> Self {
        Self { start, frames, times }
    }
}

/// 1 if it fires in `frame`, and otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn instep_timer_fires(timer: InstepFrameTimer, frame: u64) -> u32 {
    total(|| FrameTimer::from(timer).fires(frame).into())
}

/// How often it has fired, up to and including `frame`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_timer_count(timer: InstepFrameTimer, frame: u64) -> u64 {
    total(|| FrameTimer::from(timer).count(frame))
}

/// The frames from `frame` to its next firing, or 0 if it will not fire after `frame`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_timer_frames_left(timer: InstepFrameTimer, frame: u64) -> u64 {
    total(|| FrameTimer::from(timer).frames_left(frame))
}

/// Goes from one number to another at an even pace. It is at `from` up to frame `start`, and at
/// `to` from `frames` later on. It does not change as it runs, and has no padding, so it can be
/// saved in the state as memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepFrameMove {
    pub start: u64,
    pub frames: u32,
    /// Keep it 0, so that equal moves have equal bytes.
    pub reserved: u32,
    pub from: InstepFixed,
    pub to: InstepFixed,
}

/// An InstepFrameMove in the plane.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepFrameMove2 {
    pub start: u64,
    pub frames: u32,
    pub reserved: u32,
    pub from: InstepVec2,
    pub to: InstepVec2,
}

/// An InstepFrameMove in space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepFrameMove3 {
    pub start: u64,
    pub frames: u32,
    pub reserved: u32,
    pub from: InstepVec3,
    pub to: InstepVec3,
}

/// Where it is `fraction` of the way from `frame` to the next, rounded towards `from`. Logic passes
/// 0, and drawing passes the clock's fraction. Under 0 or over 1 counts as that end.
#[unsafe(no_mangle)]
pub extern "C" fn instep_move_position(
    motion: InstepFrameMove,
    frame: u64,
    fraction: InstepFixed,
) -> InstepFixed {
    let motion = FrameMove::new(motion.start, motion.frames, fixed(motion.from), fixed(motion.to));
    total(|| motion.position_between(frame, fixed(fraction)).raw())
}

/// See `instep_move_position`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_move2_position(
    motion: InstepFrameMove2,
    frame: u64,
    fraction: InstepFixed,
) -> InstepVec2 {
    let motion = FrameMove::new(motion.start, motion.frames, vec2(motion.from), vec2(motion.to));
    total(|| motion.position_between(frame, fixed(fraction)).into())
}

/// See `instep_move_position`.
#[unsafe(no_mangle)]
pub extern "C" fn instep_move3_position(
    motion: InstepFrameMove3,
    frame: u64,
    fraction: InstepFixed,
) -> InstepVec3 {
    let motion = FrameMove::new(motion.start, motion.frames, vec3(motion.from), vec3(motion.to));
    total(|| motion.position_between(frame, fixed(fraction)).into())
}
