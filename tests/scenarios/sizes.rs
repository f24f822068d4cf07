//! The defaults, each limit from both sides, and what ten times the usual size takes.

use crate::scaling;
use crate::support::*;

#[test]
fn the_defaults_are_the_manuals() {
    let Config { timeouts, limits, repair_attempts, .. } = config("Player");
    let times =
        [timeouts.heartbeat, timeouts.silence, timeouts.takeover, timeouts.connect, timeouts.stall];
    assert_eq!(times, [1, 5, 10, 30, 120].map(secs));
    assert_eq!((timeouts.connect_attempts, repair_attempts), (4, 3));
    let sizes = [limits.store_bytes, limits.retained_bytes, limits.log_bytes, limits.payload_bytes];
    assert_eq!(sizes, [256 << 20, 128 << 20, 64 << 20, 256 << 10]);
    assert_eq!(
        [limits.store_records, limits.chat_bytes, limits.name_bytes],
        [2_000_000, 2048, 128]
    );
}

#[test]
fn an_idle_member_reports_once_a_second() {
    let mut table = Table::playing(2);
    let sent = table[1].tap.record();
    table.run(secs(30));
    let is_beat = |it: &&Message| matches!(it, Message::ToHost(ToHost::Report(_)));
    assert_eq!(sent.lock().iter().filter(is_beat).count(), 30);
}

#[test]
fn a_lobby_takes_ten_by_default_or_64_at_most_and_no_more() {
    for (limit, asked) in [(10, None), (64, Some(64))] {
        let mut table = Table::new();
        (0..limit).for_each(|_| _ = table.add(config("Player")));
        table.gather_with(|options| options.max_members = asked.unwrap_or(options.max_members));
        let last = table.add(config("One too many"));
        table.join(last, "");
        assert_eq!(table[last].reasons(), [Reason::LobbyFull]);
    }
}

#[test]
fn joining_gives_up_after_its_attempts() {
    let seconds = [1, 2, 3].map(|attempts| {
        let (mut table, mut config) = (Table::lobby(1), config("Joiner"));
        (config.timeouts.connect_attempts, config.timeouts.connect) = (attempts, secs(600));
        let joiner = table.add(config);
        table.set_cut(joiner, true);
        table[joiner].join(&table[HOST].invite(), "");
        table.until(|table| table[joiner].reasons() == [Reason::Unreachable]).as_secs()
    });
    let (first, further) = (seconds[0], seconds[1] - seconds[0]);
    assert!(
        further >= first && seconds[2] - seconds[1] == further && seconds[2] < 60,
        "{seconds:?}"
    );
}

#[test]
fn a_turn_of_three_minutes_expires_then_and_not_before() {
    let mut table = Table::playing(2);
    table[HOST].peer().set_turn_limit(Some(secs(180))).unwrap();
    let took = table.until(|table| table[HOST].has_seen(&Event::TurnExpired { turn_id: 0 }));
    assert!(took.abs_diff(secs(180)) <= ms(40), "{took:?}");
}

#[test]
fn the_store_takes_256_mib_and_two_million_records_and_no_more() {
    let opening = || {
        let driver = Driver::offline(config("Player")).unwrap();
        driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
        driver.peer().begin_match(7, [(Seat(0), None)].into()).unwrap();
        driver
    };
    let (driver, part) = (opening(), vec![0; 1 << 20]);
    (0..256).for_each(|id| driver.peer().write("t", id, &part).unwrap());
    assert_refused(driver.peer().write("t", 256, b"1"), Status::LimitExceeded, "268435456");

    let driver = opening();
    let mut peer = driver.peer();
    (0..2_000_000).for_each(|id| peer.write("t", id, b"").unwrap());
    assert_refused(peer.write("t", 2_000_000, b""), Status::LimitExceeded, "2000000");
}

#[test]
fn a_member_that_confirms_nothing_costs_128_mib_of_checkpoints_and_64_of_log() {
    let table = Table::playing(2);
    table.set_cut(1, true);
    let (mut host, mut random) = (table[HOST].peer(), Random::from_seed(1));
    let (action, mut content) = (vec![0; (256 << 10) - 260], vec![0; 1 << 20]);
    for version in 1..=257 {
        random.fill(&mut content[..(usize::from(version <= 130) << 20)]);
        host.begin_action(None, &action).unwrap();
        host.write("blob", 0, &content).unwrap();
        host.commit(Turn { id: 0, active: vec![Seat(0)] }, CheckpointChoice::Yes).unwrap();
        let info = host.match_info().unwrap();
        // With what it costs beside its bytes, each entry has 256 KiB.
        assert_eq!(info.oldest, Version([0, 1, 2][255.max(version) - 255]));
        assert_eq!(info.retained_bytes >> 20, (version - 1).min(127));
    }
}

#[test]
fn a_game_may_have_4_mib_of_its_messages_waiting() {
    let table = Table::lobby(2);
    table.wires.set_refusing(table[HOST].id, true);
    let (mut host, message) = (table[HOST].peer(), vec![0; 256 << 10]);
    (0..16).for_each(|_| host.send_message(Audience::Others, true, &message).unwrap());
    assert_refused(host.send_message(Audience::Others, true, b""), Status::Busy, "later");
}

#[test]
fn ten_times_the_size_takes_no_more_than_about_ten_times_the_memory() {
    for (what, sizes) in scaling::cases() {
        let [usual, large] = sizes.map(|size| memory::peak_bytes(|| scaling::play(size)));
        // A table grows by doubling, so it may be nearly full in one and half empty in the other.
        assert!(large <= 15 * usual, "{what}: {usual} bytes, and then {large}");
    }
}
