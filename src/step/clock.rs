//! Turning elapsed time into logic frames.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::error::{Result, ensure};
use crate::math::Fixed;

/// Progress is nanoseconds times the rate times the speed in percent. So a step is this whole
/// number at every rate and speed, and nothing is ever rounded.
const STEP: u64 = 100 * 1_000_000_000;

/// Says when to run each logic frame. It reads no clock: the caller passes the time that went by.
///
/// It belongs to one machine, and is no part of the game's state. Only the frame's number is.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = instep::FrameClock::new(20, 8)?;
/// clock.advance(Duration::from_millis(125));
/// while let Some(frame) = clock.step() {
///     println!("run frame {frame}");
/// }
/// assert_eq!((clock.frame(), clock.fraction().to_string()), (2, "0.5".into()));
/// # Ok::<(), instep::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FrameClock {
    // These are shared only with the C ABI, which keeps them in the caller's struct.
    pub(crate) rate: u32,
    pub(crate) max_steps: u32,
    pub(crate) speed_percent: u32,
    pub(crate) is_paused: bool,
    pub(crate) frame: u64,
    pub(crate) due: u32,
    /// Towards the step after those that are due, out of [`STEP`].
    pub(crate) progress: u64,
    pub(crate) dropped: u64,
}

impl FrameClock {
    /// The most frames a second.
    pub const MAX_RATE: u32 = 1000;
    /// The cap on speed: 64 times normal.
    pub const MAX_SPEED_PERCENT: u32 = 6400;

    /// A clock at frame 0 and normal speed, which runs `rate` frames a second and lets at most
    /// `max_steps` of them fall due.
    pub fn new(rate: u32, max_steps: u32) -> Result<Self> {
        let clock = Self {
            rate,
            max_steps,
            speed_percent: 100,
            is_paused: false,
            frame: 0,
            due: 0,
            progress: 0,
            dropped: 0,
        };
        clock.checked()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        check_range("rate", self.rate.into(), 1..=Self::MAX_RATE.into())?;
        check_range("max_steps", self.max_steps.into(), 1..=u32::MAX.into())?;
        check_range("progress", self.progress, 0..=STEP - 1)?;
        check_speed(self.speed_percent).map(|()| self)
    }

    /// Lets time go by, unless the clock is paused.
    ///
    /// Whole steps past `max_steps` are dropped: the game falls behind real time by that much for
    /// good, and no frame's number is skipped. The part of a step that is left over is kept.
    pub fn advance(&mut self, elapsed: Duration) {
        if self.is_paused {
            return;
        }
        let nanoseconds = u64::try_from(elapsed.as_nanos()).unwrap_or(u64::MAX);
        // Whole seconds are taken apart, so that every product fits in 64 bits.
        let (seconds, nanoseconds) = (nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000);
        let hundredths = seconds * self.pace();
        let progress = self.progress + hundredths % 100 * (STEP / 100) + nanoseconds * self.pace();
        let due = u64::from(self.due) + hundredths / 100 + progress / STEP;

        self.progress = progress % STEP;
        self.due = due.min(self.max_steps.into()) as u32;
        self.dropped = self.dropped.saturating_add(due - u64::from(self.due));
    }

    /// Takes a step if one is due and the clock is not paused, and gives the number of the frame to
    /// run. The first is 1. A caller that cannot run a frame yet leaves its step due.
    pub fn step(&mut self) -> Option<u64> {
        self.due = self.due.checked_sub(1).filter(|_| !self.is_paused)?;
        self.frame = self.frame.wrapping_add(1);
        Some(self.frame)
    }

    /// The number of the last frame that was run.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Goes to `frame` with no time owed, as after a load or a seek.
    pub fn restart_at(&mut self, frame: u64) {
        (self.frame, self.due, self.progress) = (frame, 0, 0);
    }

    /// How far time has gone from the last frame to the next, from 0 to 1, for drawing. It stays at
    /// 1 while a step is left due, so that the picture holds still.
    pub fn fraction(&self) -> Fixed {
        if self.due > 0 {
            return Fixed::ONE;
        }
        // This is progress * 2^32 / STEP, with the twos in STEP cancelled.
        Fixed::from_raw(((self.progress << 21) / (STEP >> 11)) as i64)
    }

    /// The least time to advance by for a step to be due, or `None` while the clock is paused.
    pub fn until_step(&self) -> Option<Duration> {
        let missing = if self.due > 0 { 0 } else { STEP - self.progress };
        (!self.is_paused).then(|| Duration::from_nanos(missing.div_ceil(self.pace())))
    }

    /// How many steps are waiting to be taken.
    pub fn due(&self) -> u32 {
        self.due
    }

    /// How many steps' worth of time the cap has dropped since the clock was made.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// Frames a second at normal speed.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// 100 is normal speed.
    pub fn speed_percent(&self) -> u32 {
        self.speed_percent
    }

    /// Sets the speed of the time that is passed from now on, from 1 to
    /// [`MAX_SPEED_PERCENT`](Self::MAX_SPEED_PERCENT).
    pub fn set_speed_percent(&mut self, percent: u32) -> Result<()> {
        check_speed(percent).map(|()| self.speed_percent = percent)
    }

    /// Whether it ignores time and takes no step.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Pauses at once, even between two steps that are due, or goes on from there.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// The progress that a nanosecond makes.
    fn pace(&self) -> u64 {
        u64::from(self.rate * self.speed_percent)
    }
}

fn check_speed(percent: u32) -> Result<()> {
    check_range("speed_percent", percent.into(), 1..=FrameClock::MAX_SPEED_PERCENT.into())
}

fn check_range(name: &str, value: u64, range: RangeInclusive<u64>) -> Result<()> {
    let (min, max) = (range.start(), range.end());
    ensure!(
        range.contains(&value),
        BadArgument,
        "the clock's `{name}` is {value}, and must be from {min} to {max}"
    );
    Ok(())
}
