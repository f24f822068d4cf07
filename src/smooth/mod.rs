//! Drawing a unit smoothly between the host's updates.
//!
//! Each step is the exact solution over its time, not a step of an integrator, so two short steps
//! give what one long one does. These are floats, which differ between machines: nothing here may
//! reach the game's state.

#[cfg(test)]
mod tests;

use std::array;

use crate::error::{Result, ensure};

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Where a unit is, and where it is going.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// In the game's own unit of length.
    pub position: [f32; 3],
    /// In that unit a second.
    pub velocity: [f32; 3],
    /// A quaternion, as x, y, z and w. Its length does not matter, and all zeros is no rotation.
    pub rotation: [f32; 4],
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: [0.0; 3], velocity: [0.0; 3], rotation: UNTURNED }
    }
}

impl Pose {
    fn check(&self, whose: &str) -> Result<()> {
        let Self { position, velocity, rotation } = self;
        let fields: [(_, &[f32]); 3] =
            [("position", position), ("velocity", velocity), ("rotation", rotation)];
        for (name, values) in fields {
            let is_finite = values.iter().all(|value| value.is_finite());
            ensure!(is_finite, BadArgument, "the `{name}` of {whose} is NaN or infinite");
        }
        Ok(())
    }
}

/// Follows one unit, and gives the pose to draw. Its settings may change between any two calls.
///
/// ```
/// use instep::{Pose, Smoother};
///
/// let mut smoother = Smoother::default();
/// smoother.correct(Pose { velocity: [8.0, 0.0, 0.0], ..Pose::default() })?;
/// smoother.advance(0.125)?;
/// assert_eq!(smoother.pose().position, [1.0, 0.0, 0.0]);
/// # Ok::<(), instep::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Smoother {
    /// An error in position is closed down to this distance, and a smaller one is ignored.
    pub threshold: f32,
    /// In `t` seconds, an error shrinks to `exp(-gain * t)` of itself.
    pub gain: f32,
    /// For how many seconds after a correction the unit moves on by its velocity. Then it stands.
    pub max_extrapolation: f32,
    /// A correction that is further than this from what is drawn is taken at once.
    pub teleport_distance: f32,
    // These are shared only with the C ABI, which keeps them in the caller's struct.
    pub(crate) has_pose: bool,
    /// For how many seconds `target` has been moved on.
    pub(crate) extrapolated: f32,
    pub(crate) pose: Pose,
    /// The last correction, moved on by its velocity.
    pub(crate) target: Pose,
}

impl Default for Smoother {
    fn default() -> Self {
        Self {
            threshold: 0.1,
            gain: 20.0,
            max_extrapolation: 0.25,
            teleport_distance: 5.0,
            has_pose: false,
            extrapolated: 0.0,
            pose: Pose::default(),
            target: Pose::default(),
        }
    }
}

impl Smoother {
    /// Takes the host's word for the unit. The first pose and a teleport are drawn at once.
    pub fn correct(&mut self, pose: Pose) -> Result<()> {
        self.check()?;
        pose.check("the correction")?;
        self.target = Pose { rotation: normalized(pose.rotation), ..pose };
        if !self.has_pose || length(self.error()) > self.teleport_distance.into() {
            self.pose = self.target;
        }
        self.pose.velocity = pose.velocity;
        (self.has_pose, self.extrapolated) = (true, 0.0);
        Ok(())
    }

    /// Lets time go by. Before the first correction, nothing happens.
    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        self.check()?;
        check_amount("seconds", seconds)?;
        if self.has_pose {
            let next = self.after(seconds);
            next.pose.check("the pose that this would give")?;
            *self = next;
        }
        Ok(())
    }

    /// The pose to draw. Its velocity is the host's, or zero once extrapolation has run out.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Has the next correction drawn at once, as for a unit that respawns nearby.
    pub fn reset(&mut self) {
        self.has_pose = false;
    }

    fn after(mut self, seconds: f32) -> Self {
        let (error, left) = (self.error(), (self.max_extrapolation - self.extrapolated).max(0.0));
        let moving = seconds.min(left);
        self.extrapolated += moving;
        self.target.position = sum(self.target.position, 1.0, self.target.velocity, moving.into());

        let kept = decay(f64::from(self.gain) * f64::from(seconds));
        let (distance, threshold) = (length(error), f64::from(self.threshold));
        let share = if distance > threshold { kept.max(threshold / distance) } else { 1.0 };
        self.pose = Pose {
            position: sum(self.target.position, 1.0, error, share),
            velocity: if seconds < left { self.target.velocity } else { [0.0; 3] },
            rotation: turned(self.pose.rotation, self.target.rotation, kept),
        };
        self
    }

    fn error(&self) -> [f32; 3] {
        sum(self.pose.position, 1.0, self.target.position, -1.0)
    }

    fn check(&self) -> Result<()> {
        let amounts = [
            ("threshold", self.threshold),
            ("gain", self.gain),
            ("max_extrapolation", self.max_extrapolation),
            ("teleport_distance", self.teleport_distance),
            ("extrapolated", self.extrapolated),
        ];
        amounts.into_iter().try_for_each(|(name, value)| check_amount(name, value))?;
        self.pose.check("the smoother's `pose`")?;
        self.target.check("the smoother's `target`")
    }
}

fn check_amount(name: &str, value: f32) -> Result<()> {
    let is_negative = value < 0.0;
    ensure!(value.is_finite(), BadArgument, "`{name}` is NaN or infinite");
    ensure!(!is_negative, BadArgument, "`{name}` is negative, and must be 0 or more");
    Ok(())
}

/// `exp(-x)`, to a float's precision. The C library's would be one more library to link.
fn decay(x: f64) -> f64 {
    let small = x / 4096.0;
    let root = 1.0 / (1.0 + small * (1.0 + small / 2.0 * (1.0 + small / 3.0)));
    (0..12).fold(root, |power, _| power * power)
}

/// Turns `from` towards `to` by the shorter arc, until `kept` of the gap is left.
///
/// The gap is measured as the tangent of a quarter of its angle, which is nearly in proportion to
/// the angle as far as half a turn, and takes no trigonometry.
fn turned(from: [f32; 4], to: [f32; 4], kept: f64) -> [f32; 4] {
    let (from, to) = (normalized(from), normalized(to));
    // A quaternion and its negative are one rotation, and the nearer of them is the shorter arc.
    let cosine = dot(from, to);
    let scale = kept / (1.0 + cosine.abs());
    let gap = sum(from, scale * cosine.signum(), to, -scale * cosine.abs());
    normalized(sum(to, 1.0 - dot(gap, gap), gap, 2.0))
}

fn normalized(rotation: [f32; 4]) -> [f32; 4] {
    match length(rotation) {
        0.0 => UNTURNED,
        length => rotation.map(|part| (f64::from(part) / length) as f32),
    }
}

/// `a * times_a + b * times_b`.
fn sum<const N: usize>(a: [f32; N], times_a: f64, b: [f32; N], times_b: f64) -> [f32; N] {
    array::from_fn(|axis| (f64::from(a[axis]) * times_a + f64::from(b[axis]) * times_b) as f32)
}

/// In doubles, where no product of two floats overflows.
fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}

fn length<const N: usize>(vector: [f32; N]) -> f64 {
    dot(vector, vector).sqrt()
}
