//! Moves along a straight line, over a number of logic frames.

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::math::{Fixed, Vec2, Vec3};

/// Goes from one place to another at an even pace. `T` is a [`Fixed`], a [`Vec2`] or a [`Vec3`].
///
/// Like a [`FrameTimer`](super::FrameTimer), it is read against a frame's number and does not
/// change as it runs. It is exact at both ends, and no distance overflows.
///
/// ```
/// use instep::{Fixed, FrameMove};
///
/// let lift = FrameMove::new(100, 30, Fixed::from(2), Fixed::from(8));
/// assert_eq!(lift.position(110), Fixed::from(4));
/// assert_eq!(lift.position(500), Fixed::from(8));
/// ```
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct FrameMove<T> {
    /// The frame in which it sets off. Until then it is at `from`.
    pub start: u64,
    /// How many frames it takes. With 0, it is at `to` from the start on.
    pub frames: u32,
    /// Always 0, where there would be padding.
    #[serde(skip)]
    reserved: u32,
    /// Where it sets off.
    pub from: T,
    /// Where it arrives, and stays.
    pub to: T,
}

impl<T: Axes> FrameMove<T> {
    /// Is at `from` in frame `start`, and at `to` `frames` later.
    pub const fn new(start: u64, frames: u32, from: T, to: T) -> Self {
        Self { start, frames, reserved: 0, from, to }
    }

    /// Whether it has arrived, in `frame` or before.
    pub fn has_arrived(&self, frame: u64) -> bool {
        frame.checked_sub(self.start).is_some_and(|gone| gone >= self.frames.into())
    }

    /// Where it is in `frame`, rounded towards `from`.
    pub fn position(&self, frame: u64) -> T {
        if self.has_arrived(frame) {
            return self.to;
        }
        let (gone, frames) = (frame.saturating_sub(self.start), self.frames.max(1).into());
        self.from.zip(self.to, |from, to| between(from, to, gone, frames))
    }

    /// Where to draw it, `fraction` of the way from `frame` to the next. A fraction under 0 or over
    /// 1 counts as that end.
    pub fn position_between(&self, frame: u64, fraction: Fixed) -> T {
        let (part, whole) = (fraction.clamp(Fixed::ZERO, Fixed::ONE).raw(), Fixed::ONE.raw());
        let (now, next) = (self.position(frame), self.position(frame.saturating_add(1)));
        now.zip(next, |now, next| between(now, next, part as u64, whole as u64))
    }

    /// `start`, `frames` in eight bytes, then each axis of `from` and of `to`, all little-endian.
    /// That is also its memory in C and C#.
    pub fn to_bytes(&self) -> Vec<u8> {
        let axes = self.from.axes().chain(self.to.axes()).map(|axis| axis.raw() as u64);
        [self.start, self.frames.into()]
            .into_iter()
            .chain(axes)
            .flat_map(u64::to_le_bytes)
            .collect()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (len, size) = (bytes.len(), size_of::<Self>());
        ensure!(len == size, BadArgument, "this kind of move has {size} bytes, not {len}");
        let mut words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        let mut word = || words.next().expect("the length was checked");
        let (start, frames) = (word(), word());
        let reserved = frames >> 32;
        ensure!(reserved == 0, BadArgument, "a move's `reserved` is {reserved}, and must be 0");
        let mut place = || T::from_fn(|| Fixed::from_raw(word() as i64));
        Ok(Self::new(start, frames as u32, place(), place()))
    }
}

/// The point `part` out of `whole` of the way. `part` is at most `whole`, which is at most 2^32.
fn between(from: Fixed, to: Fixed, part: u64, whole: u64) -> Fixed {
    let distance = from.raw().abs_diff(to.raw());
    // This is distance * part / whole, with no product past 64 bits.
    let covered = distance / whole * part + distance % whole * part / whole;
    let offset = if from <= to { covered } else { covered.wrapping_neg() };
    Fixed::from_raw(from.raw().wrapping_add_unsigned(offset))
}

/// What a [`FrameMove`] can move: a [`Fixed`], a [`Vec2`] or a [`Vec3`].
pub trait Axes: Sealed {}

impl<T: Sealed> Axes for T {}

/// Public only so that `Axes` may name it. Nothing outside this module can.
pub trait Sealed: Copy {
    fn axes(self) -> impl Iterator<Item = Fixed>;

    /// Takes each axis in turn from `next`.
    fn from_fn(next: impl FnMut() -> Fixed) -> Self;

    fn zip(self, other: Self, combine: impl Fn(Fixed, Fixed) -> Fixed) -> Self {
        let mut axes = self.axes().zip(other.axes()).map(|(ours, theirs)| combine(ours, theirs));
        Self::from_fn(|| axes.next().expect("both have the same axes"))
    }
}

impl Sealed for Fixed {
    fn axes(self) -> impl Iterator<Item = Fixed> {
        [self].into_iter()
    }

    fn from_fn(mut next: impl FnMut() -> Fixed) -> Self {
        next()
    }
}

impl Sealed for Vec2 {
    fn axes(self) -> impl Iterator<Item = Fixed> {
        [self.x, self.y].into_iter()
    }

    fn from_fn(mut next: impl FnMut() -> Fixed) -> Self {
        Self { x: next(), y: next() }
    }
}

impl Sealed for Vec3 {
    fn axes(self) -> impl Iterator<Item = Fixed> {
        [self.x, self.y, self.z].into_iter()
    }

    fn from_fn(mut next: impl FnMut() -> Fixed) -> Self {
        Self { x: next(), y: next(), z: next() }
    }
}
