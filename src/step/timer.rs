//! Timers that count logic frames.

use serde::{Deserialize, Serialize};

/// Fires every so many frames after its start, a number of times. The default never fires.
///
/// It is read against a frame's number and does not change as it runs, so a record that holds one
/// needs no writing until it is set again. Every value of its fields has a meaning.
///
/// ```
/// let fuse = instep::FrameTimer::once(100, 30);
/// assert_eq!(fuse.frames_left(110), 20);
/// assert!(fuse.fires(130) && !fuse.fires(131));
/// ```
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct FrameTimer {
    /// The frame in which it was set. It never fires in that one.
    pub start: u64,
    /// The frames from the start to the first firing, and between firings. 0 counts as 1.
    pub frames: u32,
    /// How often it fires, or [`FOREVER`](Self::FOREVER).
    pub times: u32,
}

impl FrameTimer {
    /// The `times` of a timer that does not end.
    pub const FOREVER: u32 = u32::MAX;

    /// Fires `frames` after `start`.
    pub const fn once(start: u64, frames: u32) -> Self {
        Self { start, frames, times: 1 }
    }

    /// Fires every `frames` after `start`, without end.
    pub const fn every(start: u64, frames: u32) -> Self {
        Self { start, frames, times: Self::FOREVER }
    }

    /// Whether it fires in `frame`.
    pub fn fires(self, frame: u64) -> bool {
        self.count(frame) > self.count(frame.saturating_sub(1))
    }

    /// How often it has fired, up to and including `frame`.
    pub fn count(self, frame: u64) -> u64 {
        (frame.saturating_sub(self.start) / self.period()).min(self.limit())
    }

    /// The frames from `frame` to its next firing, or 0 if it will not fire after `frame`.
    pub fn frames_left(self, frame: u64) -> u64 {
        if self.count(frame) == self.limit() {
            return 0;
        }
        let in_period = frame.saturating_sub(self.start) % self.period();
        self.start.saturating_sub(frame).saturating_add(self.period() - in_period)
    }

    /// Its fields in order, each little-endian. That is also its memory in C and C#.
    pub fn to_bytes(self) -> [u8; 16] {
        let Self { start, frames, times } = self;
        (u128::from(start) | u128::from(frames) << 64 | u128::from(times) << 96).to_le_bytes()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self { start: bits as u64, frames: (bits >> 64) as u32, times: (bits >> 96) as u32 }
    }

    fn period(self) -> u64 {
        self.frames.max(1).into()
    }

    fn limit(self) -> u64 {
        if self.times == Self::FOREVER { u64::MAX } else { self.times.into() }
    }
}
