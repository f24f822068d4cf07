//! Each target on its seeds, on a few changes to those, and on whatever `findings/` holds.

use std::fs;

use instep::Random;
use instep_fuzz::TARGETS;

const CHANGES: usize = 40;

#[test]
fn no_target_panics_on_its_seeds_or_near_them() {
    let mut random = Random::from_seed(1);
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{} has no seed", target.name);
        seeds.iter().step_by(seeds.len().div_ceil(CHANGES)).for_each(|seed| (target.run)(seed));
        for mut input in seeds.into_iter().cycle().take(CHANGES) {
            let at = random.below(input.len() as u64) as usize;
            input[at] = random.next_u64() as u8;
            eprintln!("{}: {input:?}", target.name);
            (target.run)(&input);
        }
    }
    // In the same test, since the C ABI's handles are the whole process's.
    for file in fs::read_dir("findings").into_iter().flatten() {
        let path = file.unwrap().path();
        eprintln!("{}", path.display());
        let name = path.extension().unwrap();
        let target = TARGETS.iter().find(|target| name == target.name).unwrap();
        (target.run)(&fs::read(path).unwrap());
    }
}
