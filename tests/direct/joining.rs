//! Getting into a lobby on the seeded network, and being turned away.

use std::time::Duration;

use instep::codes::Reason;
use instep::link::{Command, Lane, Notice};
use instep::platform::Platform;
use instep::platform::direct::seeded::SeededNetwork;
use instep::platform::pipe::Conditions;
use instep::quic::Event;
use instep::time::Time;

use crate::machines::Machines;
use crate::rigs::SeededRig;
use crate::stage::{Peer, Stage, messages};

/// Where the first machine on a seeded network listens.
const FIRST: &str = "10.0.0.1:7000";
const SECOND: Duration = Duration::from_secs(1);

fn stage(conditions: Conditions) -> Stage {
    Stage::new("joining", SeededRig::new(conditions))
}

fn refusal(stage: &mut Stage, peer: Peer, typed: &str) -> Reason {
    stage.attempt(peer, stage.target(peer, typed)).unwrap_err().reason
}

#[test]
fn a_plain_address_joins_whoever_hosts_there() {
    let stage = &mut stage(Conditions::default());
    let [host, member] = [(); 2].map(|()| stage.add());
    assert_eq!(refusal(stage, member, FIRST), Reason::NoSuchLobby);
    stage.create(host, stage.advert("Now open"));
    stage.join(member, host, FIRST);
    stage.assert_linked(member, host);
}

#[test]
fn an_old_invite_does_not_open_the_hosts_next_lobby() {
    let stage = &mut stage(Conditions::default());
    let (host, old) = stage.host("Old");
    stage.leave(host);
    stage.create(host, stage.advert("New"));
    let member = stage.add();
    assert_eq!(refusal(stage, member, &old.invite), Reason::NoSuchLobby);
    assert!(stage.notices(host).is_empty());
}

#[test]
fn an_invite_does_not_join_another_host_at_the_same_address() {
    let (_, elsewhere) = stage(Conditions::default()).host("Elsewhere");
    let stage = &mut Stage::new("", SeededRig::on(SeededNetwork::new(2, Conditions::default())));
    let ((host, _), member) = (stage.host("Impostor"), stage.add());
    assert_eq!(refusal(stage, member, &elsewhere.invite), Reason::WrongIdentity);
    assert!(stage.notices(host).is_empty());
}

#[test]
fn a_copy_of_the_hosts_identity_is_told_so() {
    let stage = &mut stage(Conditions::default());
    let (host, entrance) = stage.host("Mine");
    let twin = stage.add_twin(host);
    let ending = stage.attempt(twin, stage.target(twin, &entrance.invite)).unwrap_err();
    assert_eq!(ending.reason, Reason::WrongIdentity);
    assert!(ending.detail.contains("our own identity"), "{ending:?}");
}

#[test]
fn an_address_that_does_not_answer_is_unreachable_after_ten_seconds() {
    let stage = &mut stage(Conditions::default());
    let member = stage.add();
    assert_eq!(refusal(stage, member, "10.0.0.9:7000"), Reason::Unreachable);
    assert_eq!(stage.now() - Time::ZERO, 10 * SECOND);
}

#[test]
fn the_largest_lobby_joins_at_once() {
    let stage = &mut stage(Conditions { delay: SECOND / 50, ..Conditions::default() });
    let (host, entrance) = stage.host("Crowd");
    let members = [(); 63].map(|()| stage.add());
    for member in members {
        stage.command(member, Command::Join(stage.target(member, &entrance.room_code)));
    }
    for member in members {
        assert_eq!(stage.answer(member), Ok(stage.id(host)));
    }
    assert_eq!(stage.notices(host).len(), 63);
}

#[test]
fn messages_that_overtake_the_welcome_still_come_after_joined() {
    let jitter =
        Conditions { jitter: SECOND / 10, loss_per_million: 200_000, ..Default::default() };
    for seed in 0..20 {
        let stage = &mut Stage::new("", SeededRig::on(SeededNetwork::new(seed, jitter)));
        let ((host, entrance), member) = (stage.host("Eager"), stage.add());
        stage.command(member, Command::Join(stage.target(member, &entrance.invite)));
        stage.connected(host, member);
        let sent = messages(seed, [100; 3]);
        stage.send(host, member, Lane::Bulk, &sent);
        stage.send(host, member, Lane::Control, &sent);
        assert_eq!(stage.answer(member), Ok(stage.id(host)));
        stage.expect(member, host, Lane::Bulk, &sent);
        stage.expect(member, host, Lane::Control, &sent);
    }
}

#[test]
fn the_largest_listing_crosses_a_lossy_network() {
    let stage = &mut stage(Conditions { loss_per_million: 100_000, ..Conditions::default() });
    let [host, searcher] = [(); 2].map(|()| stage.add());
    let mut advert = stage.advert("Wordy");
    advert.data.extend((0..4000).map(|key| (format!("{key:04}"), String::new())));
    stage.create(host, advert.clone());
    let found = stage.search(searcher, stage.query(""));
    assert!(advert.data.keys().all(|key| found[0].data.contains_key(key)));
}

#[test]
fn a_stranger_who_does_not_knock_is_closed_and_the_host_never_hears_of_it() {
    for (first_message, reason) in [(Some("hello"), Reason::BadMessage), (None, Reason::TimedOut)] {
        let mut machines = Machines::new(1, Conditions::default());
        let mut host = machines.network.add();
        host.handle_command(Time::ZERO, Command::Create(stage(Conditions::default()).advert("")));
        assert!(matches!(host.poll_notice(), Some(Notice::Created(_))));
        let stranger = machines.add(|_| ());
        machines.all[stranger].endpoint.dial(Time::ZERO, FIRST.parse().unwrap(), None).unwrap();
        let ending = loop {
            assert!(machines.now < Time::ZERO + 11 * SECOND, "the stranger is still there");
            host.receive(machines.now);
            assert_eq!(host.poll_notice(), None);
            host.transmit(machines.now);
            machines.step(machines.now + SECOND / 10);
            let stranger = &mut machines.all[stranger];
            match (stranger.events.pop(), first_message) {
                (Some((_, Event::Closed(ending))), _) => break ending,
                (Some((link, Event::Opened(..))), Some(message)) => {
                    stranger.endpoint.send(link, Lane::Control, &message.into()).unwrap();
                }
                _ => {}
            }
        };
        assert_eq!(ending.reason, reason);
    }
}
