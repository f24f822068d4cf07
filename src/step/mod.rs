//! Logic in fixed steps: the clock that numbers the frames, and the timers and moves that are read
//! against those numbers.
//!
//! `bindings-csharp/Runtime/Step` is its twin, and the vectors hold the two to the same bits.

mod clock;
mod moves;
#[cfg(test)]
mod tests;
mod timer;

pub use self::clock::FrameClock;
pub use self::moves::{Axes, FrameMove};
pub use self::timer::FrameTimer;
