//! Watching a replay with the loop of a member.

use super::*;
use crate::seen;

fn info(table: &Table) -> PlaybackInfo {
    table[0].peer().playback().unwrap()
}

fn seek(table: &mut Table, version: usize) {
    table[0].peer().seek_playback(Version(version as u64)).unwrap();
    table.until(|table| !info(table).is_seeking);
}

fn held(options: &mut PlaybackOptions) {
    (options.is_paused, options.holds_at_end) = (true, true);
}

#[test]
fn a_viewer_is_told_what_a_member_is_and_cannot_act() {
    let (bytes, games) = duel(2, 100, CheckpointChoice::Yes);
    let mut table = watch(&bytes, |options| options.is_paused = true);
    table.run(secs(1));
    let viewer = &table[0];
    assert_eq!((viewer.peer().mode(), Some(&viewer.game)), (Mode::Replay, games[0].as_ref()));
    assert_eq!(viewer.peer().lobby().unwrap().member(MemberId(2)).unwrap().name, "Player 1");
    assert_eq!(viewer.peer().lobby_state(), LobbyState::None);
    assert_refused(viewer.peer().begin_action(None, MOVE), Status::WrongPhase, "is a replay");
    let request = viewer.propose(0, MOVE);

    viewer.peer().pause_playback(false).unwrap();
    table.run(secs(1));
    let (load, cause, rejection) = (LoadId(1), LoadCause::Start, Rejection::Abandoned);
    assert_eq!(
        table[0].events,
        [
            Event::MatchStarting,
            Event::Load { load, cause, version: Version(0), changed: None },
            Event::MatchStarted,
            Event::RequestRejected { request, rejection, game_code: 0 },
            Event::PlaybackEnded { version: Version(9), damage: None },
            Event::MatchEnded(MatchEnd::Finished),
        ]
    );
    assert_eq!(Some(&table[0].game), games[9].as_ref());
}

#[test]
fn a_replay_that_is_cut_at_any_byte_plays_the_whole_entries_before_the_cut() {
    let (bytes, games) = duel(3, 5, CheckpointChoice::Yes);
    let mut ends = vec![32];
    forge::blocks(&bytes).iter().for_each(|it| ends.push(ends[ends.len() - 1] + it.len() + 24));
    let mut playable = Vec::new();
    for cut in 0..bytes.len() {
        let replay = match Replay::open(&bytes[..cut], "Tally", &Limits::default()) {
            Ok(replay) => replay,
            Err(error) => {
                assert!(playable.is_empty() && error.status() == Status::FileTruncated, "{cut}");
                continue;
            }
        };
        let (last, damage) = (replay.last_version(), replay.damage().unwrap().clone());
        let words =
            format!("up to version {last}, and then the replay is truncated: it ends after {cut}");
        assert!(damage.to_string().contains(&words), "{damage}");
        if playable.last() != Some(&last) {
            assert!(ends.contains(&cut), "version {last} needs more than its own block");
            playable.push(last);
        }
        // Playing is slower than opening.
        if ends.iter().any(|end| end.abs_diff(cut) <= 1) {
            let viewer = watch_to_the_end(&bytes[..cut]);
            assert!(viewer.has_seen(&Event::PlaybackEnded { version: last, damage: Some(damage) }));
            assert!(games[last.0 as usize].as_ref().is_none_or(|game| *game == viewer.game));
            assert_verdict(&verify(&bytes[..cut]), Verdict::Incomplete, last.0, "truncated");
        }
    }
    assert_eq!(playable, Vec::from_iter((0..=13).map(Version)));
}

#[test]
fn a_changed_byte_stops_playback_there_and_the_place_is_named() {
    let (mut bytes, _) = duel(3, 5, CheckpointChoice::Yes);
    let middle = bytes.len() * 3 / 4;
    bytes[middle] ^= 1;
    let (replay, viewer) = (open(&bytes), watch_to_the_end(&bytes));
    let damage = replay.damage().unwrap();
    assert!(damage.status() == Status::FileAltered && damage.to_string().contains("byte"));
    assert!((5..13).contains(&replay.last_version().0));
    assert_eq!(viewer.position().unwrap().0, replay.last_version());
    assert_eq!(viewer.match_ends(), [MatchEnd::ReplayEnded]);
    assert_eq!(verify(&bytes).verdict, Verdict::Unreadable);
}

#[test]
fn a_replay_of_another_build_says_so() {
    let (bytes, _) = duel(1, 100, CheckpointChoice::Yes);
    let mut modded = config("Ann");
    modded.content.insert("dragons".into(), b"2".into());
    for (config, status, words) in [
        (
            Config::new("Tally", "1.1", "Ann"),
            Status::FileOfOtherBuild,
            "version \"1.0\" of the game",
        ),
        (modded, Status::FileOfOtherBuild, "made without \"dragons\""),
        (Config::new("Chess", "1.0", "Ann"), Status::FileOfOtherGame, "the game \"Tally\""),
    ] {
        let found = verify_as(config.clone(), &bytes, &VerifyOptions::default());
        assert_verdict(&found, Verdict::OtherBuild, 0, words);
        let (driver, mut options) = (Driver::offline(config).unwrap(), PlaybackOptions::default());
        assert_refused(driver.peer().start_playback(&open(&bytes), &options), status, words);
        options.any_build = true;
        let forced = driver.peer().start_playback(&open(&bytes), &options);
        assert_eq!(forced.is_ok(), status == Status::FileOfOtherBuild);
    }
}

#[test]
fn playing_twice_and_seeking_anywhere_give_the_same_hashes() {
    for checkpoints in [CheckpointChoice::Yes, CheckpointChoice::No] {
        let (bytes, games) = duel(10, 12, checkpoints);
        let mut table = watch(&bytes, held);
        table.frame();
        let mut positions = vec![table[0].position()];
        while !info(&table).is_at_end && positions.len() < games.len() {
            table[0].peer().step_playback().unwrap();
            table.frame();
            positions.push(table[0].position());
        }
        assert_eq!(watch_to_the_end(&bytes).position(), positions[41]);

        let mut random = Random::from_seed(1);
        let anywhere = (0..150).map(|_| random.below(games.len() as u64) as usize);
        for version in (0..games.len()).rev().chain(0..games.len()).chain(anywhere) {
            seek(&mut table, version);
            assert_eq!(table[0].position(), positions[version], "at {version}");
            assert!(games[version].as_ref().is_none_or(|game| *game == table[0].game));
        }
        assert_eq!(
            seen!(table[0], event @ (Event::Desync { .. } | Event::MatchEnded(_)) => event),
            []
        );
    }
}

#[test]
fn a_seek_shows_only_what_follows_its_last_load_and_writes_the_state_once() {
    let (bytes, _) = duel(10, 12, CheckpointChoice::No);
    let mut table = watch(&bytes, held);
    table.frame();
    table[0].peer().seek_playback(Version(22)).unwrap();

    let (mut peer, mut game, mut story) = (table[0].peer(), Game::default(), Vec::new());
    while peer.playback().unwrap().is_seeking {
        if let Some(Event::Load { load, version, .. }) = peer.next_event() {
            game = Game::read(&peer);
            peer.loaded(load).unwrap();
            story.push(format!("load {version}"));
        } else if let Some(entry) = peer.next_entry().unwrap() {
            let shows = if peer.is_entry_skipped() { "" } else { "show " };
            let writes = if entry.is_checkpoint { "write " } else { "" };
            story.push(format!("{shows}{writes}{}", entry.version));
            apply(&mut game, &mut peer, &entry);
        }
    }
    assert_eq!(
        story.join(", "),
        "load 12, 13, 14, 15, 16, 17, 18, 19, write 20, load 20, show 21, show 22"
    );
}

#[test]
fn a_seek_waits_for_the_games_step_and_the_last_one_asked_for_wins() {
    let (bytes, games) = duel(10, 12, CheckpointChoice::Yes);
    let mut table = watch(&bytes, held);
    table[0].holds_loads = true;
    table.frame();
    for version in [30, 900, 14] {
        table[0].peer().seek_playback(Version(version)).unwrap();
        table.frame();
    }
    table[0].holds_loads = false;
    table.run(secs(1));
    assert_eq!((info(&table).version, Some(&table[0].game)), (Version(14), games[14].as_ref()));
    seek(&mut table, 900);
    assert!(info(&table).is_at_end && info(&table).version == Version(41));
}

#[test]
fn a_seek_after_the_end_starts_the_match_again() {
    let (bytes, games) = duel(2, 100, CheckpointChoice::Yes);
    let mut table = watch(&bytes, |_| {});
    table.run(secs(1));
    table.forget();
    table[0].peer().pause_playback(true).unwrap();
    seek(&mut table, 2);
    assert!(table[0].has_seen(&Event::MatchStarting) && table[0].has_seen(&Event::MatchStarted));
    assert_eq!(Some(&table[0].game), games[2].as_ref());

    table[0].peer().quit_match().unwrap();
    table.frame();
    assert_eq!(table[0].match_ends(), [MatchEnd::Quit]);
    assert_refused(table[0].peer().playback(), Status::WrongPhase, "not playing a replay");
    table.gather();
    let options = PlaybackOptions::default();
    assert_refused(
        table[0].peer().start_playback(&open(&bytes), &options),
        Status::WrongPhase,
        "leave first",
    );
}

#[test]
fn entries_come_at_the_recorded_pace_times_the_speed_without_the_long_waits() {
    let shelf = Shelf::new();
    let mut table = shelf.playing(1);
    for pause in [1; 20].into_iter().chain([600]) {
        table[HOST].act(Some(Seat(0)), MOVE);
        table.run(secs(pause));
    }
    finish(&mut table, HOST);
    let bytes = shelf.take(&table[HOST], 0);
    assert!(open(&bytes).duration().abs_diff(secs(621)) < ms(100));

    for (speed_percent, wanted) in [(100, secs(23)), (50, secs(46)), (1000, ms(2300))] {
        let mut table = watch(&bytes, |options| options.speed_percent = speed_percent);
        table.run(wanted / 2);
        table[0].peer().pause_playback(true).unwrap();
        let paused_at = info(&table).version;
        table.run(secs(60));
        assert_eq!(info(&table).version, paused_at);
        table[0].peer().pause_playback(false).unwrap();
        let took = table.until(|table| info(table).is_at_end);
        assert!(took.abs_diff(wanted / 2) < ms(150), "{took:?} at {speed_percent}%");
        assert_refused(table[0].peer().set_playback_speed(0), Status::BadArgument, "pause instead");
    }
}

#[test]
fn a_viewer_that_desyncs_or_fails_is_put_right_at_the_next_keyframe() {
    let (bytes, games) = duel(5, 8, CheckpointChoice::Yes);
    for fails in [false, true] {
        let mut table = watch(&bytes, |_| {});
        table[0].holds_entries = true;
        table.frame();
        if fails {
            table[0].peer().step_playback().unwrap();
            table[0].peer().next_entry().unwrap().unwrap();
            table[0].peer().failed().unwrap();
            table.frame();
            assert_eq!(
                Some(&table[0].game),
                games[8].as_ref(),
                "it is paused, and has a whole state"
            );
            table[0].peer().pause_playback(false).unwrap();
        } else {
            table[0].diverges_at = Some(Version(1));
        }
        table[0].holds_entries = false;
        table.run(secs(1));
        assert_eq!(seen!(table[0], Event::Desync { version, .. } => version), [Version(1)]);
        assert_eq!(table[0].loads(), [LoadCause::Start, LoadCause::Repair]);
        assert_eq!(Some(&table[0].game), games[21].as_ref());
    }
}

#[test]
fn a_match_can_be_saved_from_its_replay_and_played_on() {
    let (bytes, games) = duel(3, 100, CheckpointChoice::Yes);
    let mut table = watch(&bytes, held);
    seek(&mut table, 6);
    let save = table[0].peer().save().unwrap();
    table.gather();
    table[0].peer().begin_resume(&save, None).unwrap();
    table[0].peer().commit(save.turn.clone(), CheckpointChoice::Default).unwrap();
    table.until_united([0]);
    assert_eq!(Some(&table[0].game), games[6].as_ref());
}
