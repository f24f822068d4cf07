use std::iter;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::math::{Fixed, Vec2, Vec3};

const HALF: Fixed = Fixed::from_raw(1 << 31);

fn run(clock: &mut FrameClock, elapsed: Duration) -> Vec<u64> {
    clock.advance(elapsed);
    iter::from_fn(|| clock.step()).collect()
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[test]
fn a_step_that_is_no_whole_number_of_nanoseconds_does_not_drift() {
    let mut clock = FrameClock::new(60, 1).unwrap();
    let mut total = Duration::ZERO;
    for frame in 1..=60 * 3600 {
        let wait = clock.until_step().unwrap();
        total += wait;
        assert_eq!(run(&mut clock, wait), [frame]);
    }
    assert_eq!((total, clock.fraction()), (Duration::from_secs(3600), Fixed::ZERO));
}

#[test]
fn a_stall_drops_whole_steps_and_keeps_the_fraction_and_the_numbering() {
    let mut clock = FrameClock::new(20, 3).unwrap();
    assert_eq!(run(&mut clock, Duration::from_secs(3600) + ms(25)), [1, 2, 3]);
    assert_eq!((clock.dropped(), clock.fraction()), (20 * 3600 - 3, HALF));
    assert_eq!(run(&mut clock, ms(25)), [4]);
}

#[test]
fn steps_that_wait_for_their_input_stay_due_up_to_the_cap() {
    let mut clock = FrameClock::new(20, 3).unwrap();
    for due in [1, 2, 3, 3] {
        clock.advance(ms(50));
        assert_eq!((clock.due(), clock.fraction()), (due, Fixed::ONE));
        assert_eq!(clock.until_step(), Some(Duration::ZERO));
    }
    assert_eq!((run(&mut clock, ms(0)), clock.dropped()), (vec![1, 2, 3], 1));
}

#[test]
fn a_pause_takes_effect_between_two_steps_and_loses_nothing() {
    let mut clock = FrameClock::new(20, 8).unwrap();
    clock.advance(ms(125));
    assert_eq!(clock.step(), Some(1));
    clock.set_paused(true);
    assert_eq!((run(&mut clock, ms(9000)), clock.until_step()), (vec![], None));
    clock.set_paused(false);
    assert_eq!((run(&mut clock, ms(0)), clock.fraction(), clock.dropped()), (vec![2], HALF, 0));
}

#[test]
fn a_change_of_speed_keeps_the_fraction_and_a_restart_does_not() {
    let mut clock = FrameClock::new(20, 8).unwrap();
    clock.advance(ms(25));
    clock.set_speed_percent(400).unwrap();
    assert_eq!((run(&mut clock, ms(25)), clock.fraction()), (vec![1, 2], HALF));
    clock.advance(ms(25));
    clock.restart_at(70);
    assert_eq!((run(&mut clock, ms(25)), clock.fraction()), (vec![71, 72], Fixed::ZERO));
}

#[test]
fn a_setting_out_of_range_is_named_and_changes_nothing() {
    let refusal = |rate, max_steps| FrameClock::new(rate, max_steps).unwrap_err().to_string();
    assert_eq!(refusal(0, 1), "the clock's `rate` is 0, and must be from 1 to 1000");
    assert!(refusal(1001, 1).contains("`rate` is 1001"));
    assert!(refusal(60, 0).contains("`max_steps` is 0"));
    let mut clock = FrameClock::new(60, 1).unwrap();
    for percent in [0, 6401] {
        let refusal = clock.set_speed_percent(percent).unwrap_err().to_string();
        assert!(refusal.contains(&format!("is {percent}, and must be from 1 to 6400")));
    }
    assert_eq!(clock.speed_percent(), 100);
}

#[test]
fn the_longest_time_at_the_highest_pace_does_not_overflow() {
    let mut clock = FrameClock::new(FrameClock::MAX_RATE, u32::MAX).unwrap();
    clock.set_speed_percent(FrameClock::MAX_SPEED_PERCENT).unwrap();
    (0..20_000).for_each(|_| clock.advance(Duration::MAX));
    assert_eq!((clock.due(), clock.dropped()), (u32::MAX, u64::MAX));
}

#[test]
fn bytes_that_are_no_move_are_refused() {
    let refusal = |bytes: &[u8]| FrameMove::<Vec2>::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(refusal(&[0; 32]), "this kind of move has 48 bytes, not 32");
    assert!(refusal(&[1; 48]).contains("`reserved` is 16843009"));
}

/// Any number, and often one at an end of the range.
fn fixed() -> impl Strategy<Value = Fixed> {
    prop_oneof![any::<i64>(), -9..9i64, Just(i64::MIN), Just(i64::MAX)].prop_map(Fixed::from_raw)
}

fn vec3() -> impl Strategy<Value = Vec3> {
    (fixed(), fixed(), fixed()).prop_map(|(x, y, z)| Vec3 { x, y, z })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_slicing_of_the_same_time_gives_the_same_frames(
        rate in 1..=FrameClock::MAX_RATE,
        percent in prop_oneof![Just(100), 1..=FrameClock::MAX_SPEED_PERCENT],
        slices in vec(prop_oneof![0..3u64, 0..40_000_000u64, 0..3_000_000_000u64], 0..12),
    ) {
        let mut whole = FrameClock::new(rate, u32::MAX).unwrap();
        whole.set_speed_percent(percent).unwrap();
        let mut sliced = whole.clone();
        for &slice in &slices {
            sliced.advance(Duration::from_nanos(slice));
        }
        let total = slices.iter().sum();
        whole.advance(Duration::from_nanos(total));
        prop_assert_eq!(&sliced, &whole);

        let exact = (u128::from(total) * u128::from(rate * percent)) << 32;
        let exact = exact / 100_000_000_000;
        prop_assert_eq!(iter::from_fn(|| sliced.step()).count() as u128, exact >> 32);
        prop_assert_eq!(sliced.fraction().raw(), i64::from(exact as u32));
    }

    #[test]
    fn every_step_is_either_run_or_counted_as_dropped(
        rate in 1..=FrameClock::MAX_RATE,
        max_steps in 1..10u32,
        slices in vec(0..300u64, 0..30),
    ) {
        let mut clock = FrameClock::new(rate, max_steps).unwrap();
        for &slice in &slices {
            prop_assert!(run(&mut clock, ms(slice)).len() <= max_steps as usize);
        }
        let total: u64 = slices.iter().sum();
        prop_assert_eq!(clock.frame() + clock.dropped(), total * u64::from(rate) / 1000);

        let almost = clock.until_step().unwrap() - Duration::from_nanos(1);
        prop_assert_eq!(run(&mut clock, almost).len(), 0);
        prop_assert_eq!(run(&mut clock, Duration::from_nanos(1)).len(), 1);
    }

    #[test]
    fn a_timer_that_is_restored_in_the_middle_matches_a_countdown(
        start in 0..20u64,
        frames in 0..9u32,
        times in prop_oneof![0..4u32, Just(FrameTimer::FOREVER)],
        saved_at in 0..60u64,
    ) {
        let mut timer = FrameTimer { start, frames, times };
        let period = u64::from(frames.max(1));
        let (mut left, mut count) = (if times == 0 { 0 } else { start + period }, 0);
        prop_assert!(!timer.fires(0));
        for frame in 1..60 {
            if frame == saved_at {
                timer = FrameTimer::from_bytes(timer.to_bytes());
            }
            let fires = left == 1;
            count += u64::from(fires);
            left = if fires && count < times.into() { period } else { left.saturating_sub(1) };
            let read = (timer.fires(frame), timer.count(frame), timer.frames_left(frame));
            prop_assert_eq!(read, (fires, count, left));
        }
    }

    #[test]
    fn a_move_is_exact_at_its_ends_and_matches_wide_arithmetic_between(
        (from, to) in (fixed(), fixed()),
        start in 1..u64::MAX / 2,
        frames in prop_oneof![1..9u32, 1..=u32::MAX],
        (part, fraction) in (any::<u32>(), any::<u32>()),
    ) {
        let wide = |from: Fixed, to: Fixed, part: u32, whole: i128| {
            let (from, to) = (i128::from(from.raw()), i128::from(to.raw()));
            Fixed::from_raw((from + (to - from) * i128::from(part) / whole) as i64)
        };
        let line = FrameMove::new(start, frames, from, to);
        let end = start + u64::from(frames);
        let ends = [0, start, end, u64::MAX].map(|frame| line.position(frame));
        prop_assert_eq!(ends, [from, from, to, to]);
        prop_assert!(line.has_arrived(end) && !line.has_arrived(end - 1));

        let frame = start + u64::from(part % frames);
        let (now, next) = (line.position(frame), line.position(frame + 1));
        prop_assert_eq!(now, wide(from, to, part % frames, frames.into()));
        let drawn = [i64::MIN, 0, fraction.into(), 1 << 32, i64::MAX]
            .map(|raw| line.position_between(frame, Fixed::from_raw(raw)));
        prop_assert_eq!(drawn, [now, now, wide(now, next, fraction, 1 << 32), next, next]);
    }

    #[test]
    fn a_move_that_is_restored_in_the_middle_goes_on_along_each_axis(
        (from, to) in (vec3(), vec3()),
        (start, frames, saved_at) in (0..9u64, 0..20u32, 0..30u64),
    ) {
        let mut flight = FrameMove::new(start, frames, from, to);
        for frame in 0..30 {
            if frame == saved_at {
                flight = FrameMove::from_bytes(&flight.to_bytes()).unwrap();
            }
            let axis = |from, to| FrameMove::new(start, frames, from, to).position(frame);
            let (x, y, z) = (axis(from.x, to.x), axis(from.y, to.y), axis(from.z, to.z));
            prop_assert_eq!(flight.position(frame), Vec3 { x, y, z });
        }
    }
}
