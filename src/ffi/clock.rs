//! The fixed-step clock.

use std::time::Duration;

use super::args::{self, Out};
use super::fixed::InstepFixed;
use super::guard::{Success, guard};
use crate::codes::Status;
use crate::error::Result;
use crate::step::FrameClock;

/// The most frames a second.
pub const INSTEP_CLOCK_MAX_RATE: u32 = 1000;
/// The cap on a clock's speed: 64 times normal.
pub const INSTEP_CLOCK_MAX_SPEED_PERCENT: u32 = 6400;

// The header needs literals.
const _: () = {
    assert!(INSTEP_CLOCK_MAX_RATE == FrameClock::MAX_RATE);
    assert!(INSTEP_CLOCK_MAX_SPEED_PERCENT == FrameClock::MAX_SPEED_PERCENT);
};

/// Says when to run each logic frame. The game owns it, uses it on one thread at a time, and may
/// change its settings between any two calls. It is no part of the game's state: only `frame` is.
#[repr(C)]
pub struct InstepFrameClock {
    pub struct_size: u32,
    /// Frames a second at normal speed, from 1 to INSTEP_CLOCK_MAX_RATE.
    pub rate: u32,
    /// The most steps that can be due, and so the most in one update. At least 1.
    pub max_steps: u32,
    /// Up to INSTEP_CLOCK_MAX_SPEED_PERCENT. The default is 100, which is normal speed.
    pub speed_percent: u32,
    /// While this is 1, it ignores time and takes no step.
    pub is_paused: u32,
    /// How many steps are waiting to be taken.
    pub due: u32,
    /// The number of the frame that is being run, or was last. After a load or a seek, set it, and
    /// set `due` and `progress` to 0.
    pub frame: u64,
    /// The part of a step that is left over, out of 100,000,000,000.
    pub progress: u64,
    /// How many steps' worth of time `max_steps` has dropped.
    pub dropped: u64,
}

/// Lets time go by, unless the clock is paused. Whole steps past `max_steps` are dropped: the game
/// falls behind real time by that much for good, and no frame's number is skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_clock_advance(
    clock: *mut InstepFrameClock,
    nanoseconds: u64,
) -> Status {
    change(clock, |clock| clock.advance(Duration::from_nanos(nanoseconds)))
}

/// Takes a step, after which `frame` is the frame to run. The first is 1. Gives INSTEP_STATUS_EMPTY
/// if no step is due, or the clock is paused. A game that cannot run a frame yet leaves its step
/// due.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_clock_step(clock: *mut InstepFrameClock) -> Status {
    change(clock, |clock| clock.step().map(drop))
}

/// How far time has gone from `frame` to the next, from 0 to 1, for drawing. It stays at 1 while a
/// step is left due, so that the picture holds still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_clock_fraction(
    clock: *const InstepFrameClock,
    fraction: *mut InstepFixed,
) -> Status {
    guard(|| {
        let clock = checked(&args::sized("clock", clock)?)?;
        Out::new("fraction", fraction)?.set(clock.fraction().raw());
        Ok(())
    })
}

/// The least time to advance by for a step to be due. Gives INSTEP_STATUS_EMPTY while the clock is
/// paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_clock_until_step(
    clock: *const InstepFrameClock,
    nanoseconds: *mut u64,
) -> Status {
    guard(|| {
        let clock = checked(&args::sized("clock", clock)?)?;
        let nanoseconds = Out::new("nanoseconds", nanoseconds)?;
        Ok(clock.until_step().map(|wait| nanoseconds.set(wait.as_nanos() as u64)))
    })
}

unsafe fn change<T: Success>(
    pointer: *mut InstepFrameClock,
    body: impl FnOnce(&mut FrameClock) -> T,
) -> Status {
    guard(|| {
        let given = args::sized("clock", pointer)?;
        let mut clock = checked(&given)?;
        let outcome = body(&mut clock);
        let FrameClock { due, frame, progress, dropped, .. } = clock;
        let changed = InstepFrameClock { due, frame, progress, dropped, ..given };
        Out::sized("clock", pointer)?.set(changed);
        Ok(outcome)
    })
}

fn checked(given: &InstepFrameClock) -> Result<FrameClock> {
    let &InstepFrameClock { rate, max_steps, due, frame, progress, dropped, .. } = given;
    let speed_percent = if given.speed_percent == 0 { 100 } else { given.speed_percent };
    let is_paused = args::flag("is_paused", given.is_paused)?;
    FrameClock { rate, max_steps, speed_percent, is_paused, frame, due, progress, dropped }
        .checked()
}
