//! Finding state that a game does not write.

use super::*;

/// Runs a sync test that `start` starts. `flaw` sees the game after each load, and after each
/// entry.
fn run(
    start: impl FnOnce(&mut Peer) -> Result<()>,
    mut flaw: impl FnMut(&mut Game, Option<&Entry>),
) -> SyncTestResult {
    let driver = Driver::offline(Config::new("Tally", "any build", "Tester")).unwrap();
    let (mut peer, mut game) = (driver.peer(), Game::default());
    start(&mut peer).unwrap();
    loop {
        match peer.next_event() {
            Some(Event::Load { load, .. }) => {
                game = Game::read(&peer);
                flaw(&mut game, None);
                game.write_all(&mut peer);
                peer.loaded(load).unwrap();
            }
            Some(Event::MatchEnded(_)) => return peer.sync_test_result().unwrap().unwrap(),
            Some(_) => {}
            None => {
                let entry = peer.next_entry().unwrap().expect("a sync test never waits");
                apply(&mut game, &mut peer, &entry);
                flaw(&mut game, Some(&entry));
            }
        }
    }
}

fn run_replay(flaw: impl FnMut(&mut Game, Option<&Entry>)) -> SyncTestResult {
    let replay = open(&duel(4, 6, CheckpointChoice::No).0);
    run(|peer| peer.sync_test_replay(&replay, u64::MAX), flaw)
}

fn is_version(entry: Option<&Entry>, version: u64) -> bool {
    entry.is_some_and(|entry| entry.version == Version(version))
}

#[test]
fn a_sound_game_passes_every_step_or_as_many_as_are_asked_for() {
    let result = run_replay(|_, _| {});
    assert_eq!((result.steps, result.report), (17, None));
    let replay = open(&duel(4, 6, CheckpointChoice::Yes).0);
    assert_eq!(run(|peer| peer.sync_test_replay(&replay, 5), |_, _| {}).steps, 5);
}

#[test]
fn a_cache_that_the_save_omits_is_found_at_the_first_step_that_differs() {
    let result = run_replay(|game, entry| game.cache |= u64::from(is_version(entry, 5)) << 8);
    let report = result.report.unwrap();
    assert_eq!((result.steps, report.version, report.agreed), (5, Version(6), Version(5)));
    assert_eq!((report.cause, report.evidence), (DesyncCause::SyncTest, Evidence::Compared));
    assert_eq!(report.action.as_ref().unwrap().bytes, MOVE);
    let [Difference { table, ranges, .. }] = &report.differences[..] else { panic!("{report}") };
    assert_eq!(
        (&**table, &ranges[..]),
        ("game", &[ByteRange { host: 25..26, member: 25..26 }][..])
    );
    assert!(report.to_string().contains("Version 6 gives another state"), "{report}");
    let again = Report::open(&report.export().unwrap(), "", &Limits::default());
    assert_eq!(again.as_ref(), Ok(&*report));
}

#[test]
fn bytes_that_do_not_survive_a_reload_are_found_unless_something_earlier_differs() {
    let loses_turn_two = |game: &mut Game, entry: Option<&Entry>| {
        if entry.is_none() && game.turn == 2 {
            game.map.pop();
        }
    };
    let report = run_replay(loses_turn_two).report.unwrap();
    assert_eq!((report.cause, report.version), (DesyncCause::Reload, Version(8)));
    assert_eq!(report.differences[0].table, "map");

    let both = run_replay(|game, entry| {
        loses_turn_two(game, entry);
        game.cache |= u64::from(is_version(entry, 2));
    });
    assert_eq!(both.report.unwrap().version, Version(3));
}

#[test]
fn logic_that_reads_something_outside_the_game_is_still_placed() {
    let mut runs = 0;
    let result = run_replay(|game, entry| {
        // Only the second time that it gets this far, which is in the run with no reloads.
        runs += u32::from(is_version(entry, 4));
        if runs == 2 && is_version(entry, 4) {
            game.moves += 1;
        }
    });
    let report = result.report.unwrap();
    assert_eq!((report.version, report.evidence), (Version(5), Evidence::Compared));

    // Only in the first run, so the other two agree.
    let mut loads = 0;
    let result = run_replay(|game, entry| {
        loads += u32::from(entry.is_none());
        game.cache = u64::from(entry.is_none() && loads == 3);
    });
    let report = result.report.unwrap();
    assert_eq!((report.version, report.evidence), (Version(3), Evidence::NotRepeated));

    // A clock, which no two runs read alike.
    let mut clock = 0;
    let result = run_replay(|game, _| {
        clock += 1;
        game.cache = clock;
    });
    let report = result.report.unwrap();
    assert_eq!(report.evidence, Evidence::NotRepeated);
    assert!(report.to_string().contains("Look for a clock") && report.differences.len() == 1);
}

#[test]
fn an_existing_save_is_tested_with_no_step() {
    let mut table = Table::playing(2);
    play(&mut table, HOST, 3);
    let save = table[HOST].peer().save().unwrap();
    assert_eq!(run(|peer| peer.sync_test_save(&save), |_, _| {}).report, None);
    let report = run(|peer| peer.sync_test_save(&save), |game, _| game.moves = 0).report.unwrap();
    assert_eq!((report.cause, report.version), (DesyncCause::Reload, Version(3)));
}

#[test]
fn a_games_own_save_needs_only_its_serializer_and_writing_nothing_back_is_no_pass() {
    for (written, ranges) in [
        (Some(&b"gold=10;wood=3"[..]), None),
        (Some(b"gold=10;wood=0"), Some(ByteRange { host: 13..14, member: 13..14 })),
        (None, Some(ByteRange { host: 0..14, member: 0..0 })),
    ] {
        let driver = Driver::offline(config("Tester")).unwrap();
        let mut peer = driver.peer();
        peer.sync_test_bytes("save", b"gold=10;wood=3").unwrap();
        assert!(peer.sync_test_result().unwrap().is_none());
        written.into_iter().for_each(|bytes| peer.write("save", 0, bytes).unwrap());
        peer.loaded(LoadId(1)).unwrap();
        let report = peer.sync_test_result().unwrap().unwrap().report;
        assert_eq!(report.map(|it| it.differences[0].ranges[0].clone()), ranges);
    }
}
