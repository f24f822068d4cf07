//! Everything at once, in an order that a seed picks.

use crate::seen;
use crate::support::game::*;
use crate::support::*;

const PLAYERS: usize = 4;

/// Does one random thing. Whatever the phase does not allow is refused, which is part of the test.
fn disturb(table: &mut Table, random: &mut Random, requests: &mut Vec<(usize, RequestId)>) {
    let mut below = |bound: usize| random.below(bound as u64) as usize;
    let (anyone, member, on) = (below(PLAYERS), 1 + below(PLAYERS - 1), below(3) == 0);
    let action = [MOVE, MOVE, END_TURN, ILLEGAL, THROW][below(5)];
    let is_ready = table[HOST].peer().is_host_ready();
    match below(40) {
        0..=11 => {
            let waivers = Waivers { turn: below(2) == 0, version: below(2) == 0 };
            let request = table[anyone].peer().propose(Seat(anyone as u32), waivers, action);
            requests.extend(request.map(|request| (anyone, request)));
        }
        12 => {
            requests.extend(table[anyone].peer().choose(&[below(4) as u8]).map(|id| (anyone, id)))
        }
        13..=17 if is_ready => table[HOST].act(None, action),
        18 | 19 => table[member].diverges_at = table[HOST].position().map(|at| at.0.next()),
        20 => drop(table[member].peer().request_force_update()),
        21 => drop(table[HOST].peer().push_force_update(on.then_some(table[member].id))),
        22 | 23 => table[anyone].holds_entries = on,
        24 | 25 => table[anyone].holds_loads = on,
        26 => table[anyone].is_blocked = on,
        27 => table[HOST].holds_requests = on,
        28 => {
            table[HOST].checkpoints = if on { CheckpointChoice::No } else { CheckpointChoice::Yes }
        }
        29 => table.wires.set_refusing(table[anyone].id, on),
        30 => table.set_cut(member, on),
        31 if on => drop(table[member].peer().quit_match()),
        32 if on && is_ready => table[HOST].end_match(),
        33..=36 if table[HOST].peer().match_phase() == MatchPhase::None => {
            let seats = table.seats();
            table[HOST].start_match(below(1000) as u64, seats, noise(below(40_000)));
        }
        _ => {}
    }
}

fn heal(table: &mut Table) {
    for index in 0..PLAYERS {
        table.set_cut(index, false);
        table.wires.set_refusing(table[index].id, false);
        let player = &mut table[index];
        (player.is_blocked, player.holds_entries, player.holds_loads, player.holds_requests) =
            Default::default();
    }
}

#[test]
fn peers_converge_and_each_request_has_one_outcome() {
    let mut finished = 0;
    for seed in 0..40 {
        println!("seed {seed}");
        let (mut random, mut requests) = (Random::from_seed(seed), Vec::new());
        // The simulator covers what happens when the host is lost.
        let mut table = Table::lobby_with(PLAYERS, |config| config.timeouts.silence = secs(30));
        let (delay, jitter) = (ms(random.below(80)), ms(random.below(40)));
        let conditions =
            Conditions { delay, jitter, loss_per_million: 50_000, ..Conditions::default() };
        table.wires.set_conditions(conditions);
        for _ in 0..4 {
            for _ in 0..150 {
                disturb(&mut table, &mut random, &mut requests);
                table.run(ms(random.below(60)));
            }
            heal(&mut table);
            table.run(secs(3));
        }
        table.until(|table| {
            let host = table[HOST].peer();
            host.is_host_ready() || host.match_phase() == MatchPhase::None
        });
        if table[HOST].peer().is_host_ready() {
            table[HOST].end_match();
        }
        table.until(|table| {
            table.players.iter().all(|one| one.peer().match_phase() == MatchPhase::None)
        });
        table.run(secs(2));

        for (index, request) in requests {
            assert_eq!(
                table[index].outcomes(request).len(),
                1,
                "request {request} of player {index}"
            );
        }
        let matches = table[HOST].match_ends().len();
        for player in &table.players {
            assert_eq!(player.endings(), []);
            assert_eq!(
                (seen!(player, Event::MatchStarting => ()).len(), player.match_ends().len()),
                (matches, matches)
            );
            if player.match_ends().last() == Some(&MatchEnd::Finished) {
                assert_eq!(
                    (player.position(), &player.game),
                    (table[HOST].position(), &table[HOST].game)
                );
                finished += 1;
            }
        }
    }
    assert!(finished > 100, "most members should see their last match out: {finished}");
}
