//! Drawing a unit smoothly between the host's updates.

use super::args::{self, Out};
use super::guard::guard;
use crate::codes::Status;
use crate::error::Result;
use crate::smooth::{Pose, Smoother};

/// Where a unit is, and where it is going.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepPose {
    /// In the game's own unit of length.
    pub position: [f32; 3],
    /// In that unit a second.
    pub velocity: [f32; 3],
    /// A quaternion, as x, y, z and w. Its length does not matter, and all zeros is no rotation.
    pub rotation: [f32; 4],
}

impl From<InstepPose> for Pose {
    fn from(InstepPose { position, velocity, rotation }: InstepPose) -> Self {
        Self { position, velocity, rotation }
    }
}

impl From<Pose> for InstepPose {
    fn from(Pose { position, velocity, rotation }: Pose) -> Self {
        Self { position, velocity, rotation }
    }
}

/// Follows one unit, and gives the pose to draw, whatever the frame rate. The game owns it, uses it
/// on one thread at a time, and may change its settings between any two calls. A setting of 0 means
/// 0: the defaults come from `instep_smoother_init`. Floats differ between machines, so keep it out
/// of the game's state.
#[repr(C)]
pub struct InstepSmoother {
    pub struct_size: u32,
    /// An error in position is closed down to this distance, and a smaller one is ignored. 0.1.
    pub threshold: f32,
    /// In `t` seconds, an error shrinks to `exp(-gain * t)` of itself. 20.
    pub gain: f32,
    /// For how many seconds after a correction the unit moves on by its velocity. 0.25.
    pub max_extrapolation: f32,
    /// A correction that is further than this from what is drawn is taken at once. 5.
    pub teleport_distance: f32,
    /// 1 after a correction. Set it to 0 to have the next one drawn at once.
    pub has_pose: u32,
    /// For how many seconds `target` has been moved on.
    pub extrapolated: f32,
    /// The pose to draw. Its velocity is the host's, or zero once extrapolation has run out.
    pub pose: InstepPose,
    /// The last correction, moved on by its velocity.
    pub target: InstepPose,
}

impl From<Smoother> for InstepSmoother {
    fn from(smoother: Smoother) -> Self {
        Self {
            struct_size: 0,
            threshold: smoother.threshold,
            gain: smoother.gain,
            max_extrapolation: smoother.max_extrapolation,
            teleport_distance: smoother.teleport_distance,
            has_pose: smoother.has_pose.into(),
            extrapolated: smoother.extrapolated,
            pose: smoother.pose.into(),
            target: smoother.target.into(),
        }
    }
}

/// Gives a smoother the default settings, and no pose. Set its `struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_smoother_init(smoother: *mut InstepSmoother) -> Status {
    guard(|| Out::sized("smoother", smoother).map(|out| out.set(Smoother::default().into())))
}

/// Takes the host's word for the unit. The first pose and a teleport are drawn at once, and any
/// other is approached as time goes by. A number that is NaN or infinite is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_smoother_correct(
    smoother: *mut InstepSmoother,
    pose: *const InstepPose,
) -> Status {
    change(smoother, |smoother| smoother.correct(args::array("pose", pose, 1)?[0].into()))
}

/// Lets time go by: the unit moves on, its error closes, and it turns by the shorter arc. No length
/// of time makes it overshoot. Before the first correction, nothing happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_smoother_advance(
    smoother: *mut InstepSmoother,
    seconds: f32,
) -> Status {
    change(smoother, |smoother| smoother.advance(seconds))
}

unsafe fn change(
    pointer: *mut InstepSmoother,
    body: impl FnOnce(&mut Smoother) -> Result<()>,
) -> Status {
    guard(|| {
        let mut smoother = read(&args::sized("smoother", pointer)?)?;
        body(&mut smoother)?;
        Out::sized("smoother", pointer)?.set(smoother.into());
        Ok(())
    })
}

fn read(given: &InstepSmoother) -> Result<Smoother> {
    Ok(Smoother {
        threshold: given.threshold,
        gain: given.gain,
        max_extrapolation: given.max_extrapolation,
        teleport_distance: given.teleport_distance,
        has_pose: args::flag("has_pose", given.has_pose)?,
        extrapolated: given.extrapolated,
        pose: given.pose.into(),
        target: given.target.into(),
    })
}
