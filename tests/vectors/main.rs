//! Rust gives the results in `vectors.txt`, whose first lines say how to read it.

mod frames;

use instep::{
    CheckpointChoice, Config, Driver, Fixed, LobbyOptions, Random, Seat, Turn, Vec2, Vec3,
};

#[test]
fn every_vector_holds() {
    if let Err(failures) = check(include_str!("vectors.txt")) {
        panic!("\n{failures}");
    }
}

#[test]
fn the_reader_takes_either_line_end_and_passes_nothing_by_default() {
    assert_eq!(check("# A sum.\r\n\r\nfixed_add 1 2 = 3\r\n"), Ok(()));
    assert_eq!(check("fixed_add 1 2 = 4"), Err("line 1 gives: fixed_add 1 2 = 3\n".into()));
    assert_eq!(check("cube 2 = 8"), Err("line 1 is no known operation: cube 2 = 8\n".into()));
    assert_eq!(check("# Nothing.\n"), Err("there are no vectors".into()));
}

/// Gives each line that does not hold, with the result that it has here.
fn check(file: &str) -> Result<(), String> {
    let is_vector = |(_, line): &(_, &str)| !line.is_empty() && !line.starts_with('#');
    let vectors: Vec<_> = (1..).zip(file.lines()).filter(is_vector).collect();
    if vectors.is_empty() {
        return Err("there are no vectors".into());
    }
    let mut failures = String::new();
    for (number, line) in vectors {
        let (question, wanted) = line.split_once(" = ").unwrap_or_default();
        match answer(question) {
            Some(given) if given == wanted => {}
            Some(given) => failures += &format!("line {number} gives: {question} = {given}\n"),
            None => failures += &format!("line {number} is no known operation: {line}\n"),
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures) }
}

fn answer(question: &str) -> Option<String> {
    let (operation, rest) = question.split_once(' ')?;
    let integers = || rest.split(' ').map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>();
    Some(match operation {
        "fixed_parse" => match rest.trim_matches('"').parse::<Fixed>() {
            Ok(value) => value.raw().to_string(),
            Err(error) => error.to_string(),
        },
        "fixed_format" => Fixed::from_raw(integers()?[0]).to_string(),
        "hash" => blake3::hash(&pattern(integers()?[0])).to_string(),
        "state_hash" => state_hash(integers()?[0]),
        "sweep" => sweep(rest)?.to_string(),
        _ => Vec::from_iter(compute(operation, &integers()?)?.iter().map(i64::to_string)).join(" "),
    })
}

/// The operations from integers to integers.
fn compute(operation: &str, n: &[i64]) -> Option<Vec<i64>> {
    let f = |at: usize| Fixed::from_raw(n[at]);
    let v2 = |at| Vec2::new(f(at), f(at + 1));
    let v3 = |at| Vec3::new(f(at), f(at + 1), f(at + 2));
    let one = |value: Fixed| vec![value.raw()];
    let draws = |draw: &dyn Fn(&mut Random) -> i64| {
        let mut random = Random::from_seed(n[0] as u64);
        (0..n[1]).map(|_| draw(&mut random)).collect()
    };
    Some(match operation {
        "fixed_from_int" => one(Fixed::from_int(n[0] as i32)),
        "fixed_to_int" => vec![f(0).to_int().into()],
        "fixed_from_ratio" => one(Fixed::from_ratio(n[0], n[1])),
        "fixed_from_double" => one(Fixed::from_f64(f64::from_bits(n[0] as u64))),
        "fixed_to_double" => vec![f(0).to_f64().to_bits() as i64],
        "fixed_add" => one(f(0) + f(1)),
        "fixed_sub" => one(f(0) - f(1)),
        "fixed_mul" => one(f(0) * f(1)),
        "fixed_div" => one(f(0) / f(1)),
        "fixed_rem" => one(f(0) % f(1)),
        "fixed_mul_div" => one(f(0).mul_div(f(1), f(2))),
        "fixed_neg" => one(-f(0)),
        "fixed_abs" => one(f(0).abs()),
        "fixed_min" => one(f(0).min(f(1))),
        "fixed_max" => one(f(0).max(f(1))),
        "fixed_clamp" => one(f(0).clamp(f(1), f(2))),
        "fixed_floor" => one(f(0).floor()),
        "fixed_ceil" => one(f(0).ceil()),
        "fixed_round" => one(f(0).round()),
        "fixed_trunc" => one(f(0).trunc()),
        "fixed_lerp" => one(f(0).lerp(f(1), f(2))),
        "fixed_sqrt" => one(f(0).sqrt()),
        "fixed_sin" => one(f(0).sin()),
        "fixed_cos" => one(f(0).cos()),
        "fixed_tan" => one(f(0).tan()),
        "fixed_asin" => one(f(0).asin()),
        "fixed_acos" => one(f(0).acos()),
        "fixed_atan2" => one(f(0).atan2(f(1))),

        "vec2_add" => (v2(0) + v2(2)).raw().into(),
        "vec2_sub" => (v2(0) - v2(2)).raw().into(),
        "vec2_mul" => (v2(0) * f(2)).raw().into(),
        "vec2_div" => (v2(0) / f(2)).raw().into(),
        "vec2_dot" => one(v2(0).dot(v2(2))),
        "vec2_cross" => one(v2(0).cross(v2(2))),
        "vec2_length" => one(v2(0).length()),
        "vec2_distance" => one(v2(0).distance(v2(2))),
        "vec2_normalize" => v2(0).normalize().raw().into(),
        "vec2_with_length" => v2(0).with_length(f(2)).raw().into(),
        "vec2_lerp" => v2(0).lerp(v2(2), f(4)).raw().into(),
        "vec2_move_towards" => v2(0).move_towards(v2(2), f(4)).raw().into(),
        "vec2_rotate" => v2(0).rotate(f(2)).raw().into(),
        "vec2_angle" => one(v2(0).angle()),
        "vec2_angle_to" => one(v2(0).angle_to(v2(2))),

        "vec3_add" => (v3(0) + v3(3)).raw().into(),
        "vec3_sub" => (v3(0) - v3(3)).raw().into(),
        "vec3_mul" => (v3(0) * f(3)).raw().into(),
        "vec3_div" => (v3(0) / f(3)).raw().into(),
        "vec3_dot" => one(v3(0).dot(v3(3))),
        "vec3_cross" => v3(0).cross(v3(3)).raw().into(),
        "vec3_length" => one(v3(0).length()),
        "vec3_distance" => one(v3(0).distance(v3(3))),
        "vec3_normalize" => v3(0).normalize().raw().into(),
        "vec3_with_length" => v3(0).with_length(f(3)).raw().into(),
        "vec3_lerp" => v3(0).lerp(v3(3), f(6)).raw().into(),
        "vec3_move_towards" => v3(0).move_towards(v3(3), f(6)).raw().into(),
        "vec3_rotate" => v3(0).rotate(v3(3), f(6)).raw().into(),
        "vec3_angle_to" => one(v3(0).angle_to(v3(3))),

        "random_next" => draws(&|random| random.next_u64() as i64),
        "random_range" => draws(&|random| random.range(n[2], n[3]).unwrap()),
        "random_fixed" => draws(&|random| random.fixed_range(f(2), f(3)).unwrap().raw()),
        _ => frames::compute(operation, n)?,
    })
}

fn sweep(operation: &str) -> Option<i64> {
    let mut random = Random::from_seed(0);
    let mut sum = 0_i64;
    for _ in 0..1000 {
        let arguments = [(); 8].map(|()| random.next_u64() as i64 >> (random.next_u64() % 64));
        for result in compute(operation, &arguments)? {
            sum = sum.wrapping_mul(1_000_003).wrapping_add(result);
        }
    }
    Some(sum)
}

fn pattern(len: i64) -> Vec<u8> {
    (0..len).map(|index| (index % 251) as u8).collect()
}

fn state_hash(records: i64) -> String {
    let driver = Driver::offline(Config::new("Vectors", "1", "Player")).unwrap();
    driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let mut peer = driver.peer();
    peer.begin_match(0, [(Seat(0), None)].into()).unwrap();
    for id in 0..records {
        peer.write("tiles", id as u64, &pattern(id)).unwrap();
    }
    peer.commit(Turn { id: 0, active: vec![Seat(0)] }, CheckpointChoice::Yes).unwrap();
    blake3::Hash::from(peer.match_info().unwrap().state_hash).to_string()
}
