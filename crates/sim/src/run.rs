//! One seed's run, from start to verdict.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use instep::time::Time;
use instep::{MemberId, Netcode};

use crate::checks::History;
use crate::dice::Dice;
use crate::memory::peak_mib;
use crate::plan::Plan;
use crate::scene::{Counts, Scene, Stage};
use crate::world::World;

/// Plays a seed, and gives what went wrong.
pub fn run<'a>(
    (seed, netcode): (u64, Netcode),
    counts: &'a mut Counts,
    trace: Option<&'a mut dyn Write>,
) -> Result<(), String> {
    let mut dice = Dice::new(seed);
    let plan = Plan::draw(netcode, &mut dice);
    let storm = plan.storm;
    let heading = format!("seed {seed}: {plan:?}");
    let mut scene = Scene {
        now: Time::ZERO,
        stage: Stage::Storm,
        limits: plan.config(MemberId(0)).limits,
        plan,
        dice,
        history: History::default(),
        lobby: None,
        last_tag: 0,
        healed_tag: 0,
        counts,
        trace,
    };
    scene.note(MemberId(0), format_args!("{heading}"));

    let play = || {
        let mut most_mib = 0;
        let peak = peak_mib(|| {
            let mut world = World::new(scene);
            world.run(storm);
            world.settle();
            most_mib =
                world.scene.plan.most_mib(world.scene.last_tag, world.scene.now - Time::ZERO);
        });
        assert!(peak <= most_mib, "the run took {peak} MiB, where {most_mib} should do");
    };
    catch_unwind(AssertUnwindSafe(play)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic").into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::netcode_of;

    fn trace(seed: u64) -> Vec<u8> {
        // Allocated before the run, whose memory is checked.
        let mut trace = Vec::with_capacity(64 << 20);
        assert_eq!(run((seed, netcode_of(seed)), &mut Counts::new(), Some(&mut trace)), Ok(()));
        trace
    }

    #[test]
    fn a_seed_gives_the_same_trace_twice_and_another_seed_does_not() {
        let traces = [1, 2, 3].map(trace);
        assert!(traces == [1, 2, 3].map(trace));
        assert!(traces[0] != traces[1] && traces[0].len() > 10_000);
    }

    #[test]
    fn tracing_does_not_change_a_run() {
        for seed in (4..7).map(|seed| (seed, netcode_of(seed))) {
            let (mut traced, mut plain) = Default::default();
            run(seed, &mut traced, Some(&mut std::io::sink())).unwrap();
            run(seed, &mut plain, None).unwrap();
            assert_eq!(traced, plain);
        }
    }
}
