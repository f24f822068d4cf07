use super::*;
use crate::codes::Status;

fn at(x: f32) -> Pose {
    Pose { position: [x, 0.0, 0.0], ..Pose::default() }
}

fn facing(degrees: f32) -> Pose {
    let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
    Pose { rotation: [0.0, 0.0, sine, cosine], ..Pose::default() }
}

/// From 0 to 360.
fn heading(smoother: &Smoother) -> f32 {
    let [_, _, sine, cosine] = smoother.pose().rotation;
    (2.0 * sine.atan2(cosine)).to_degrees().rem_euclid(360.0)
}

fn x(smoother: &Smoother) -> f32 {
    smoother.pose().position[0]
}

fn following<const N: usize>(poses: [Pose; N]) -> Smoother {
    let mut smoother = Smoother::default();
    poses.into_iter().for_each(|pose| smoother.correct(pose).unwrap());
    smoother
}

#[track_caller]
fn assert_near(value: f32, wanted: f32) {
    assert!((value - wanted).abs() < 1e-3, "{value} is not {wanted}");
}

#[test]
fn the_first_pose_a_teleport_and_the_pose_after_a_reset_are_drawn_at_once() {
    let mut smoother = Smoother::default();
    smoother.advance(1.0).unwrap();
    assert_eq!(smoother, Smoother::default());
    smoother.correct(at(2.0)).unwrap();
    assert_eq!(smoother.pose(), at(2.0));
    smoother.correct(at(7.0)).unwrap();
    assert_eq!(smoother.pose(), at(2.0));
    smoother.correct(Pose { rotation: [0.0, 0.0, 3.0, 0.0], ..at(7.5) }).unwrap();
    assert_eq!(smoother.pose(), Pose { rotation: [0.0, 0.0, 1.0, 0.0], ..at(7.5) });
    smoother.reset();
    smoother.correct(Pose { rotation: [0.0; 4], ..at(8.0) }).unwrap();
    assert_eq!(smoother.pose(), at(8.0));
}

#[test]
fn a_small_error_is_ignored_while_the_unit_moves_on() {
    let mut smoother = following([at(0.0), Pose { velocity: [4.0, 0.0, 0.0], ..at(0.09) }]);
    smoother.advance(0.125).unwrap();
    assert_near(x(&smoother), 0.5);
}

#[test]
fn a_larger_error_closes_at_the_gain_down_to_the_threshold() {
    let mut smoother = following([at(0.0), at(2.0)]);
    smoother.advance(0.05).unwrap();
    assert_near(x(&smoother), 2.0 - 2.0 / std::f32::consts::E);
    smoother.advance(10.0).unwrap();
    assert_near(x(&smoother), 1.9);
    smoother.threshold = 0.0;
    smoother.advance(10.0).unwrap();
    assert_eq!(x(&smoother), 2.0);
}

#[test]
fn the_decay_is_the_exponential() {
    for x in (0..2000).map(|hundredths| f64::from(hundredths) / 100.0) {
        assert!((decay(x) * x.exp() - 1.0).abs() < f32::EPSILON.into(), "{x}");
    }
    assert_eq!((decay(0.0), decay(f64::from(f32::MAX).powi(2))), (1.0, 0.0));
}

#[test]
fn five_and_240_frames_a_second_draw_the_same() {
    let mut slow = Smoother { gain: 6.0, ..Smoother::default() };
    let mut fast = slow;
    for step in 0..40 {
        // Every third update is lost, so that extrapolation runs out in the middle of a frame.
        if step % 3 != 2 {
            let (sine, cosine) = (step as f32).sin_cos();
            let (position, velocity) = ([sine, cosine, 0.5], [3.0 * cosine, -sine, 1.0]);
            let pose = Pose { position, velocity, rotation: [sine, 0.3, cosine, sine * cosine] };
            slow.correct(pose).and(fast.correct(pose)).unwrap();
        }
        slow.advance(1.0 / 5.0).unwrap();
        (0..48).for_each(|_| fast.advance(1.0 / 240.0).unwrap());
        let (slow, fast) = (slow.pose(), fast.pose());
        assert!(length(sum(slow.position, 1.0, fast.position, -1.0)) < 1e-4, "{slow:?} {fast:?}");
        assert!(length(sum(slow.rotation, 1.0, fast.rotation, -1.0)) < 1e-4, "{slow:?} {fast:?}");
        assert_eq!(slow.velocity, fast.velocity);
    }
}

#[test]
fn no_length_of_frame_overshoots() {
    for seconds in [0.0, 0.001, 0.05, 0.2, 1.0, 3600.0, f32::MAX] {
        let mut smoother = following([at(0.0), Pose { position: [4.0, 0.0, 0.0], ..facing(90.0) }]);
        for _ in 0..50 {
            let before = smoother;
            smoother.advance(seconds).unwrap();
            assert!((x(&before) - 1e-6..4.0).contains(&x(&smoother)), "{smoother:?}");
            assert!((heading(&before) - 1e-3..90.001).contains(&heading(&smoother)));
        }
    }
}

#[test]
fn it_turns_by_the_shorter_arc_and_gets_through_half_a_turn() {
    let mut smoother = following([facing(350.0), facing(30.0)]);
    for _ in 0..100 {
        smoother.advance(0.01).unwrap();
        assert!(!(30.001..350.0).contains(&heading(&smoother)), "{}", heading(&smoother));
    }
    assert_near(heading(&smoother), 30.0);

    let about = Pose { rotation: [0.0, 0.0, 1.0, 0.0], ..Pose::default() };
    let mut smoother = following([Pose::default(), about]);
    smoother.advance(1.0).unwrap();
    assert_near(heading(&smoother), 180.0);
}

#[test]
fn when_updates_stop_the_unit_stands_until_the_next() {
    let running = Pose { velocity: [8.0, 0.0, 0.0], ..at(0.0) };
    let mut smoother = following([running]);
    (0..100).for_each(|_| smoother.advance(0.2).unwrap());
    assert_eq!(smoother.pose(), at(2.0));
    smoother.correct(Pose { position: [2.0, 0.0, 0.0], ..running }).unwrap();
    smoother.advance(0.125).unwrap();
    assert_eq!(smoother.pose(), Pose { position: [3.0, 0.0, 0.0], ..running });
}

#[test]
fn a_senseless_number_is_refused_by_name_and_changes_nothing() {
    let refuses = |mut smoother: Smoother, call: &dyn Fn(&mut Smoother) -> Result<()>, words| {
        let before = format!("{smoother:?}");
        let error = call(&mut smoother).unwrap_err();
        assert_eq!((error.status(), error.message()), (Status::BadArgument, words));
        assert_eq!(format!("{smoother:?}"), before);
    };
    let good = following([at(1.0)]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let words = "the `position` of the correction is NaN or infinite";
        refuses(good, &|it| it.correct(at(bad)), words);
        let words = "the `rotation` of the correction is NaN or infinite";
        refuses(good, &|it| it.correct(facing(bad)), words);
        refuses(good, &|it| it.advance(bad), "`seconds` is NaN or infinite");
        let words = "`gain` is NaN or infinite";
        refuses(Smoother { gain: bad, ..good }, &|it| it.correct(at(0.0)), words);
    }
    refuses(good, &|it| it.advance(-0.1), "`seconds` is negative, and must be 0 or more");

    let escaping = following([Pose { velocity: [f32::MAX; 3], ..at(f32::MAX) }]);
    let words = "the `position` of the pose that this would give is NaN or infinite";
    refuses(escaping, &|it| it.advance(0.2), words);
}
