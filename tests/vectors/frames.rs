//! The operations of the clock, timers and moves.

use std::time::Duration;

use instep::{Axes, Fixed, FrameClock, FrameMove, FrameTimer, Vec2, Vec3};

pub fn compute(operation: &str, n: &[i64]) -> Option<Vec<i64>> {
    let timer = || FrameTimer { start: n[0] as u64, frames: n[1] as u32, times: n[2] as u32 };
    let f = |at: usize| Fixed::from_raw(n[at]);
    let v2 = |at| Vec2::new(f(at), f(at + 1));
    let v3 = |at| Vec3::new(f(at), f(at + 1), f(at + 2));
    let words =
        |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&it| i64::from_le_bytes(it)).collect();
    Some(match operation {
        "clock" => clock(n),
        "timer_fires" => vec![timer().fires(n[3] as u64).into()],
        "timer_count" => vec![timer().count(n[3] as u64) as i64],
        "timer_frames_left" => vec![timer().frames_left(n[3] as u64) as i64],
        "timer_memory" => words(&timer().to_bytes()),
        "move_position" => vec![motion(n, f(2), f(3)).position_between(n[4] as u64, f(5)).raw()],
        "move2_position" => {
            motion(n, v2(2), v2(4)).position_between(n[6] as u64, f(7)).raw().into()
        }
        "move3_position" => {
            motion(n, v3(2), v3(5)).position_between(n[8] as u64, f(9)).raw().into()
        }
        "move3_memory" => words(&motion(n, v3(2), v3(5)).to_bytes()),
        _ => return None,
    })
}

fn motion<T: Axes>(n: &[i64], from: T, to: T) -> FrameMove<T> {
    FrameMove::new(n[0] as u64, n[1] as u32, from, to)
}

fn clock(n: &[i64]) -> Vec<i64> {
    let mut clock = FrameClock::new(n[0] as u32, n[1] as u32).unwrap();
    let mut results = Vec::new();
    for &[percent, nanoseconds, steps] in &n[3..].as_chunks().0[..n[2] as usize] {
        clock.set_paused(percent == 0);
        clock.set_speed_percent(percent.max(1) as u32).unwrap();
        clock.advance(Duration::from_nanos(nanoseconds as u64));
        (0..steps).for_each(|_| _ = clock.step());
        let (frame, dropped) = (clock.frame() as i64, clock.dropped() as i64);
        results.extend([frame, clock.due().into(), dropped, clock.fraction().raw()]);
    }
    results
}
