//! Everyone records through seeded faults, and every file has to be the match that was finished.

use super::*;

const PLAYERS: usize = 5;
const SEEDS: u64 = 10;

fn strike(table: &mut Table, shelf: &Shelf, random: &mut Random) {
    let host = table.until_united(0..PLAYERS);
    let member = (host + 1 + random.below(PLAYERS as u64 - 1) as usize) % PLAYERS;
    let moves = 1 + random.below(25) as usize;
    let is_sparse = random.below(3) == 0;
    table[host].checkpoints = if is_sparse { CheckpointChoice::No } else { CheckpointChoice::Yes };
    match random.below(6) {
        0 => {
            table[host].checkpoints = CheckpointChoice::Yes;
            table[member].diverges_at = table[host].position().map(|(version, ..)| version.next());
            (0..moves).for_each(|_| table[host].act(Some(Seat(0)), MOVE));
        }
        1 => {
            table[member].holds_entries = true;
            play(table, host, moves);
            table[host].peer().push_force_update(None).unwrap();
            play(table, host, moves);
            table[member].holds_entries = false;
        }
        2 => {
            table.set_apart(&[host, member], true);
            play(table, host, moves);
            let rest = Vec::from_iter((0..PLAYERS).filter(|it| ![host, member].contains(it)));
            let successor = table.until_united(rest);
            play(table, successor, random.below(25) as usize);
            table.set_apart(&[host, member], false);
        }
        3 => {
            table[member].driver.stop_recording().unwrap();
            table.crash(member);
            play(table, host, moves);
            table.restart(member, &table[host].invite());
            shelf.continue_recording(&table[member], member);
        }
        4 => {
            play(table, host, moves);
            table[host].act(Some(Seat(0)), THROW);
        }
        _ => {
            table.set_apart(&[member], true);
            play(table, host, moves);
            table.run(secs(40));
            table.set_apart(&[member], false);
        }
    }
}

#[test]
fn a_file_is_the_finished_match_or_says_that_it_has_a_gap() {
    let mut whole = 0;
    for seed in 0..SEEDS {
        let (shelf, mut random) = (Shelf::new(), Random::from_seed(seed));
        let mut table = shelf.playing(PLAYERS);
        (0..5).for_each(|_| strike(&mut table, &shelf, &mut random));
        let host = table.until_united(0..PLAYERS);
        finish(&mut table, host);
        for index in 0..PLAYERS {
            let bytes = shelf.take(&table[index], index);
            if open(&bytes).has_gaps() {
                assert_eq!(watch_to_the_end(&bytes).game, table[host].game, "seed {seed}");
                assert_eq!(verify(&bytes).verdict, Verdict::Incomplete, "seed {seed}");
            } else {
                assert_is_whole_match(&bytes, &table[host]);
                whole += 1;
            }
        }
    }
    // It takes two faults to leave a gap: a new host has only the entries since its own last load.
    assert!(whole > SEEDS * PLAYERS as u64 * 8 / 10, "only {whole} files have no gap");
}
