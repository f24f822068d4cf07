use instep::{Fixed, Vec2, Vec3};

use crate::cases::for_many;
use crate::exact::{Real, int, real};
use crate::trigonometry::assert_points_at;

type Exact = [Real; 3];

fn exact(vector: Vec3) -> Exact {
    [vector.x, vector.y, vector.z].map(real)
}

fn flat(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, vector.y, Fixed::ZERO)
}

fn each(component: impl Fn(usize) -> Real) -> Exact {
    [0, 1, 2].map(component)
}

fn dot(a: &Exact, b: &Exact) -> Real {
    (0..3).fold(int(0), |sum, axis| sum + a[axis].clone() * b[axis].clone())
}

fn cross(a: &Exact, b: &Exact) -> Exact {
    let term = |i: usize, j: usize| a[i % 3].clone() * b[j % 3].clone();
    each(|axis| term(axis + 1, axis + 2) - term(axis + 2, axis + 1))
}

fn length(vector: &Exact) -> Real {
    dot(vector, vector).sqrt()
}

fn unit(vector: &Exact) -> Exact {
    let length = length(vector);
    each(|axis| if length == int(0) { int(0) } else { vector[axis].clone() / length.clone() })
}

fn way(from: Vec3, to: Vec3) -> Exact {
    each(|axis| exact(to)[axis].clone() - exact(from)[axis].clone())
}

/// Each component is within a unit if `size` is up to 2 to the 22, and in proportion past that.
#[track_caller]
fn assert_near(result: Vec3, wanted: Exact, size: Fixed) {
    let units = (size.to_f64().abs() / f64::from(1 << 22)).max(1.0);
    for (wanted, raw) in wanted.into_iter().zip(result.raw()) {
        wanted.assert_near(Fixed::from_raw(raw), units, (result, size));
    }
}

#[test]
fn products_and_lengths_are_the_nearest_and_never_overflow_in_the_middle() {
    for_many(|cases| {
        let (a, b) = (cases.vec3(), cases.vec3());
        let Vec3 { x, y, z } = a.cross(b);
        assert_eq!([x, y, z], cross(&exact(a), &exact(b)).map(|it| it.nearest()), "{a:?} {b:?}");
        assert_eq!(a.dot(b), dot(&exact(a), &exact(b)).nearest(), "{a:?} {b:?}");
        assert_eq!(a.length(), length(&exact(a)).nearest(), "{a:?}");
        assert_eq!(a.distance(b), length(&way(a, b)).nearest(), "{a:?} {b:?}");
    });
    let (least, most) = (Vec3::from_raw([i64::MIN; 3]), Vec3::from_raw([i64::MAX; 3]));
    assert_eq!((least.dot(least), least.dot(most)), (Fixed::MAX, Fixed::MIN));
    assert_eq!(least.length(), Fixed::MAX);
}

#[test]
fn the_plane_is_space_with_no_z() {
    for_many(|cases| {
        let (a, b, number) = (cases.vec2(), cases.vec2(), cases.fixed());
        assert_eq!(a.dot(b), flat(a).dot(flat(b)));
        assert_eq!(a.cross(b), flat(a).cross(flat(b)).z);
        assert_eq!(a.distance(b), flat(a).distance(flat(b)));
        assert_eq!(flat(a.with_length(number)), flat(a).with_length(number));
        assert_eq!(flat(a.move_towards(b, number)), flat(a).move_towards(flat(b), number));
    });
}

#[test]
fn the_shortest_and_the_longest_vectors_keep_their_direction() {
    for_many(|cases| {
        let (vector, wanted) = (cases.vec3(), cases.fixed());
        let unit = unit(&exact(vector));
        assert_near(vector.with_length(wanted), unit.clone().map(|it| it * real(wanted)), wanted);
        assert_near(vector.normalize(), unit, Fixed::ONE);
    });
}

#[test]
fn moving_takes_one_step_or_arrives_exactly() {
    for_many(|cases| {
        let (from, to, step) = (cases.vec3(), cases.vec3(), cases.of_bits(62));
        let moved = from.move_towards(to, step);
        if from.distance(to) <= step {
            return assert_eq!(moved, to);
        }
        let unit = unit(&way(from, to));
        let wanted = each(|axis| exact(from)[axis].clone() + unit[axis].clone() * real(step));
        assert_near(moved, wanted, step);
    });
}

#[test]
fn rotation_follows_the_formula_of_rodrigues() {
    let rotated = |vector: Vec3, axis: Vec3, angle: Fixed| {
        let (vector, axis, (sin, cos)) = (exact(vector), unit(&exact(axis)), real(angle).sin_cos());
        let (across, along) = (cross(&axis, &vector), dot(&axis, &vector) * (int(1) - cos.clone()));
        each(|i| {
            vector[i].clone() * cos.clone()
                + across[i].clone() * sin.clone()
                + axis[i].clone() * along.clone()
        })
    };
    for_many(|cases| {
        let (point, vector, axis, angle) =
            (cases.vec2(), cases.vec3(), cases.vec3(), cases.fixed());
        let wanted = rotated(flat(point), Vec3::from_raw([0, 0, 1]), angle);
        assert_near(flat(point.rotate(angle)), wanted, point.length());
        let wanted = if axis == Vec3::ZERO { exact(vector) } else { rotated(vector, axis, angle) };
        assert_near(vector.rotate(axis, angle), wanted, vector.length());
        assert_eq!(vector.rotate(axis, Fixed::ZERO), vector);
    });
}

#[test]
fn angles_between_vectors_are_accurate() {
    for_many(|cases| {
        let (a, b) = (cases.vec3(), cases.vec3());
        let (from, to) = (exact(a), exact(b));
        assert_points_at(a.angle_to(b), length(&cross(&from, &to)), dot(&from, &to));

        let (a, b) = (cases.vec2(), cases.vec2());
        let (from, to) = (exact(flat(a)), exact(flat(b)));
        let [_, _, across] = cross(&from, &to);
        assert_points_at(a.angle_to(b), across, dot(&from, &to));
    });
}
