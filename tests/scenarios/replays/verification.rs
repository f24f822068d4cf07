//! Replays that cheat, with every checksum right.

use blake3::Hash;
use instep::action_log::{Action, Body};
use instep::codec::{decode, encode};

use super::*;

type EntryBlock = (u8, Entry, Option<Hash>, u32);

/// A replay after a change to its entries, which are then numbered again. It must have no keyframe
/// but its first and its last, which is dropped.
fn forged(bytes: &[u8], change: impl FnOnce(&mut Vec<EntryBlock>)) -> Vec<u8> {
    let mut blocks = forge::blocks(bytes);
    let count = open(bytes).last_version().0 as usize;
    if open(bytes).keyframes().len() > 1 {
        blocks.drain(blocks.len() - 4..blocks.len() - 1);
    }
    let range = blocks.len() - 1 - count..blocks.len() - 1;
    let mut entries = Vec::from_iter(blocks[range.clone()].iter().map(|it| decode(it).unwrap()));
    change(&mut entries);
    entries.iter_mut().zip(1..).for_each(|((_, entry, ..), at)| entry.version = Version(at));
    blocks.splice(range, entries.iter().map(|entry| encode(entry).into()));
    forge::file(REPLAY, 1, &blocks)
}

fn action(entries: &mut [EntryBlock], version: usize) -> (&mut Action, &mut Turn) {
    match &mut entries[version - 1].1.body {
        Body::Action { action, turn } => (action, turn),
        other => panic!("{other:?}"),
    }
}

fn honest() -> Vec<u8> {
    duel(3, 1000, CheckpointChoice::Yes).0
}

fn verify_with(bytes: &[u8], change: impl FnOnce(&mut VerifyOptions)) -> Verification {
    let mut options = VerifyOptions::default();
    change(&mut options);
    verify_as(config("Verifier"), bytes, &options)
}

/// The replay of a host that does what `cheat` does, so that every hash follows from it.
fn cheated(cheat: impl FnOnce(&mut Player)) -> Vec<u8> {
    let shelf = Shelf::new();
    let mut table = shelf.playing(2);
    table[1].is_blocked = true;
    play(&mut table, HOST, 2);
    cheat(&mut table[HOST]);
    play(&mut table, HOST, 2);
    table[HOST].end_match();
    shelf.take(&table[HOST], 0)
}

#[test]
fn an_illegal_action_fails_although_its_hashes_are_right() {
    let bytes = cheated(|host| host.act(Some(Seat(0)), ILLEGAL));
    assert_eq!(watch_to_the_end(&bytes).loads(), [LoadCause::Start]);
    assert_verdict(&verify(&bytes), Verdict::Diverged, 3, "refuses the action with code 77");
}

#[test]
fn the_hosts_own_action_out_of_turn_is_put_to_the_game_as_that() {
    let bytes = cheated(|host| host.act(Some(Seat(1)), MOVE));
    assert_verdict(&verify(&bytes), Verdict::Diverged, 3, "which is out of turn");
}

#[test]
fn a_state_that_the_rules_do_not_give_fails() {
    let bytes = cheated(|host| host.game.tally += 1);
    assert_verdict(&verify(&bytes), Verdict::Diverged, 3, "not the recorded one");
}

#[test]
fn the_seat_is_checked_and_the_turn_is_the_games_word() {
    let bytes = honest();
    assert_eq!(verify(&forged(&bytes, |_| {})).verdict, Verdict::Verified);

    let stolen = forged(&bytes, |it| action(it, 5).0.seat = Some(Seat(0)));
    assert_verdict(&verify(&stolen), Verdict::Diverged, 5, "seat 0, which it does not hold");
    let early = forged(&bytes, |it| *action(it, 2).0 = action(it, 5).0.clone());
    assert_verdict(&verify(&early), Verdict::Diverged, 2, "seat 1 acts out of turn");
    let arranged = forged(&early, |it| action(it, 1).1.active.push(Seat(1)));
    assert_verdict(&verify(&arranged), Verdict::Diverged, 1, "the game turn 0 for the seats [0]");
    let unheard_of = forged(&bytes, |it| action(it, 2).0.seat = Some(Seat(9)));
    assert_verdict(&verify(&unheard_of), Verdict::Unreadable, 1, "seat 9, which does not exist");
}

#[test]
fn rolls_cannot_be_chosen() {
    let bytes = honest();
    let salted = forged(&bytes, |it| action(it, 2).0.salt = Some(12345));
    assert_verdict(&verify(&salted), Verdict::Diverged, 2, "`salted_rolls` is off");

    let padded = forged(&bytes, |entries| {
        let mut arrival = entries[0].1.clone();
        (arrival.is_checkpoint, arrival.body) = (false, Body::Arrival(MemberId(50)));
        entries.insert(1, (0, arrival, None, 0));
    });
    assert_eq!(verify(&padded).final_digest, verify(&bytes).final_digest);

    let (shelf, mut table) = (Shelf::new(), Table::lobby(1));
    shelf.record(&table[HOST], 0);
    let (game, seats) = (Game { seats: 1, ..Game::default() }, table.seats());
    table[HOST].peer().begin_imported(7, Version(40), seats).unwrap();
    game.write_all(&mut table[HOST].peer());
    table[HOST].peer().commit(game.turn(), CheckpointChoice::Default).unwrap();
    table.until_united([HOST]);
    finish(&mut table, HOST);
    let shifted = verify_with(&shelf.take(&table[HOST], 0), |it| it.seed = Some(7));
    assert_verdict(&shifted, Verdict::Diverged, 40, "its rolls start after 40 actions");
}

#[test]
fn a_moved_input_fails_against_a_known_chain_hash() {
    let order = |first: &'static [u8], second: &'static [u8]| {
        cheated(|host| [first, second].iter().for_each(|it| host.act(Some(Seat(0)), it)))
    };
    // They are the same to the game, so only the chain hash can tell.
    let (played, moved) = (order(b"left", b"down"), order(b"down", b"left"));
    let known = verify(&played);
    assert_eq!(verify(&moved).final_digest, known.final_digest);

    let require = |it: &mut VerifyOptions| it.chain_hash = Some(known.chain_hash);
    assert_eq!(verify_with(&played, require), known);
    assert_verdict(&verify_with(&moved, require), Verdict::Diverged, 7, "required chain hash");
}

#[test]
fn a_step_budget_stops_a_match_that_never_ends() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(1);
    (0..500).for_each(|_| table[HOST].act(Some(Seat(0)), MOVE));
    let bytes = shelf.take(&table[HOST], 0);

    let found = verify_with(&bytes, |it| it.max_steps = 100);
    assert_verdict(&found, Verdict::Incomplete, 100, "past the budget of 100 steps");
    assert_eq!((found.steps, found.final_digest), (100, [0; 32]));
    assert_verdict(&verify(&bytes), Verdict::Incomplete, 500, "before the match's end");
    assert_eq!(verify_with(&honest(), |it| it.max_steps = 13).verdict, Verdict::Verified);
}

#[test]
fn the_opening_state_and_the_seed_can_be_required() {
    let bytes = honest();
    let opening = Table::playing(2)[HOST].peer().store_digest().unwrap();
    let found = verify_with(&bytes, |it| (it.seed, it.opening_digest) = (Some(7), Some(opening)));
    assert_eq!((found.verdict, found.seed, found.opening_digest), (Verdict::Verified, 7, opening));

    let other = Table::playing(3)[HOST].peer().store_digest().unwrap();
    let found = verify_with(&bytes, |it| it.opening_digest = Some(other));
    assert_verdict(&found, Verdict::Diverged, 0, "opening state");
    let found = verify_with(&bytes, |it| it.seed = Some(8));
    assert_verdict(&found, Verdict::Diverged, 0, "its seed is 7, and 8 is required");
}

#[test]
fn a_keyframe_is_never_believed() {
    let (bytes, _) = duel(3, 8, CheckpointChoice::Yes);
    let mut blocks = forge::blocks(&bytes);
    let is_keyframe = |pair: &[forge::Block]| pair[0][0] == 0 && pair[1].first() == Some(&1);
    let at = blocks.windows(2).position(is_keyframe).unwrap() + 2;
    let rich = forge::Records::new(&[("game", 0, &[1; 48]), ("map", 0, b"all gold")]);
    blocks.splice(at..at + 2, rich.blocks());
    let found = verify(&forge::file(REPLAY, 1, &blocks));
    assert_verdict(&found, Verdict::Diverged, 8, "its keyframe is not the game's state");
}

#[test]
fn what_is_no_replay_is_unreadable() {
    let save = Table::playing(1)[HOST].peer().save().unwrap().export().unwrap();
    let longer = [honest(), vec![0]].concat();
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b"hello", "not one of Instep's"),
        (&save, "is a save"),
        (&longer, "past its end"),
    ] {
        let found = verify(bytes);
        assert!(found.verdict == Verdict::Unreadable && found.detail.contains(words), "{found:?}");
    }
    let driver = Driver::offline(config("Verifier")).unwrap();
    driver.peer().verify_file(Shelf::new().path(0), &VerifyOptions::default()).unwrap();
    assert_eq!(driver.peer().verification().unwrap().unwrap().verdict, Verdict::Unreadable);
}

#[test]
fn a_game_that_does_not_judge_or_cannot_execute_gets_no_pass() {
    let mut table = cinema();
    table[0].peer().verify_replay(&honest(), &VerifyOptions::default()).unwrap();
    table[0].holds_entries = true;
    table.frame();
    let mut peer = table[0].peer();
    peer.next_entry().unwrap().unwrap();
    assert_refused(peer.applied(), Status::WrongPhase, "has not been judged");
    assert_eq!(peer.verification(), Ok(None));
    peer.failed().unwrap();
    assert_verdict(
        peer.verification().unwrap().unwrap(),
        Verdict::Diverged,
        1,
        "could not execute",
    );
}

#[test]
fn the_chain_hash_covers_the_opening_state_also_of_a_resumed_match() {
    let mut old = Table::playing(1);
    let fresh = old[HOST].game.clone();
    play(&mut old, HOST, 5);
    let save = old[HOST].peer().save().unwrap();
    let [honest, forged] = [None, Some(fresh)].map(|swapped| {
        let (shelf, mut table) = (Shelf::new(), Table::lobby(1));
        shelf.record(&table[HOST], 0);
        table[HOST].peer().begin_resume(&save, None).unwrap();
        swapped.iter().for_each(|game| game.write_all(&mut table[HOST].peer()));
        table[HOST].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
        table.until_united([HOST]);
        finish(&mut table, HOST);
        shelf.take(&table[HOST], 0)
    });
    let require = |it: &mut VerifyOptions| it.chain_hash = Some(open(&honest).chain_hash());
    assert_eq!(verify_with(&honest, require).verdict, Verdict::Verified);
    assert_verdict(&verify_with(&forged, require), Verdict::Diverged, 7, "required chain hash");

    // Nor can the other records be put under the honest start, which is in block 2.
    let mut blocks = forge::blocks(&forged);
    blocks[2] = forge::blocks(&honest).remove(2);
    let found = verify_with(&forge::file(REPLAY, 1, &blocks), require);
    assert_verdict(&found, Verdict::Unreadable, 0, "keyframe 6 is not the state of its start");
}

#[test]
fn nothing_may_follow_the_end() {
    let shelf = Shelf::new();
    let mut old = shelf.playing(1);
    finish(&mut old, HOST);
    let save = old[HOST].peer().save().unwrap();
    drop(old);
    let mut table = resumed(&save, |host| shelf.continue_recording(host, 0));
    finish(&mut table, HOST);
    let bytes = shelf.take(&table[HOST], 0);
    assert_eq!(watch_to_the_end(&bytes).position(), table[HOST].position());
    assert_verdict(&verify(&bytes), Verdict::Diverged, 2, "goes on after the match's end");
}

#[test]
fn a_newer_format_is_another_build_and_no_head_makes_a_long_sentence() {
    let mut blocks = forge::blocks(&honest());
    assert_verdict(&verify(&forge::file(REPLAY, 2, &blocks)), Verdict::OtherBuild, 0, "format 2");

    blocks[0].splice(..encode(&("Tally", "1.0")).len(), encode(&("Tally", "x".repeat(9000))));
    let found = verify(&forge::file(REPLAY, 1, &blocks));
    assert_verdict(&found, Verdict::Unreadable, 0, "a name in its head is 9000 bytes");
}
