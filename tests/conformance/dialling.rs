//! Links between any two peers of a lobby.

use std::time::Duration;

use instep::codes::Reason;
use instep::link::{Command, Contact, Notice};

use crate::stage::{Stage, goodbye};

pub fn members_dial_each_other_by_the_contacts_that_their_host_saw(stage: &mut Stage) {
    let (host, [one, two, three]) = stage.lobby();
    for other in [two, three] {
        stage.dial(one, other);
    }
    let mut answers = [(); 2].map(|()| stage.next(one));
    answers.sort_by_key(|it| !matches!(it, Notice::Connected(id, _) if *id == stage.id(two)));
    for (answer, other) in answers.into_iter().zip([two, three]) {
        let Notice::Connected(id, contact) = answer else { panic!("a dial gave {answer:?}") };
        assert!(id == stage.id(other) && contact.0.len() <= Contact::MAX_BYTES);
        stage.connected(other, one);
    }
    for other in [host, two, three] {
        stage.assert_linked(one, other);
    }
}

pub fn a_member_is_in_the_lobby_after_losing_its_host(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    for (dialler, other) in [(member, host), (host, member), (member, host)] {
        stage.unlink(host, member);
        stage.link(dialler, other);
        stage.assert_linked(host, member);
    }
}

pub fn a_dial_does_nothing_beside_a_link_or_another_dial(stage: &mut Stage) {
    let (host, [one, other]) = stage.lobby();
    stage.dial(one, host);
    stage.dial(one, other);
    stage.link(one, other);
    stage.assert_quiet();
    stage.assert_linked(one, host);
    stage.assert_linked(one, other);
}

pub fn closing_cancels_a_dial(stage: &mut Stage) {
    let (_, [one, other]) = stage.lobby();
    let (id, contact) = (stage.id(other), stage.contact(other));
    stage.pump(one, |platform, now| {
        platform.handle_command(now, Command::Dial(id, contact));
        platform.handle_command(now, Command::Close(id, goodbye()));
    });
    stage.assert_quiet();
    stage.link(one, other);
}

pub fn a_dial_to_a_peer_in_no_lobby_or_another_is_unreached(stage: &mut Stage) {
    let (host, [idle, elsewhere]) = stage.lobby();
    for member in [idle, elsewhere] {
        stage.leave(member);
        stage.closed(host, member);
    }
    stage.create(elsewhere, stage.advert("Another"));
    for member in [idle, elsewhere] {
        stage.dial(host, member);
        assert_eq!(stage.next(host), Notice::Unreached(stage.id(member)));
        assert_eq!(stage.notices(member), &[]);
    }
}

pub fn a_dial_to_a_crashed_peer_is_unreached_and_holds_up_nothing(stage: &mut Stage) {
    let (host, [one, other, crashed]) = stage.lobby();
    stage.crash(crashed);
    stage.dial(one, crashed);
    stage.link(one, other);
    assert_eq!(stage.next(one), Notice::Unreached(stage.id(crashed)));
    stage.assert_linked(one, host);
}

pub fn a_peer_in_no_lobby_cannot_dial(stage: &mut Stage) {
    let (host, [member]) = stage.lobby();
    stage.leave(member);
    stage.closed(host, member);
    stage.dial(member, host);
    assert_eq!(stage.next(member), Notice::Unreached(stage.id(host)));
    stage.assert_quiet();
}

pub fn a_dial_replaces_a_link_that_only_the_other_side_still_has(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let [older, other] = [(); 2].map(|()| stage.add());
    for member in [older, other] {
        stage.join(member, host, &entrance.invite);
    }
    stage.link(other, older);
    let newer = stage.add_twin(older);
    stage.attempt(newer, stage.target(newer, &entrance.invite)).unwrap();
    assert_eq!(stage.closed(older, host), Reason::Replaced);

    // The older link did not come in from that identity, so its far end is not told to go.
    stage.dial(newer, other);
    assert_eq!(stage.closed(other, older), Reason::Reconnected);
    assert_eq!(stage.closed(older, other), Reason::Reconnected);
    stage.connected(other, newer);
    stage.connected(newer, other);
    stage.assert_linked(other, newer);
}

pub fn dials_that_cross_end_in_one_link_and_are_no_second_login(stage: &mut Stage) {
    let (_, [one, other]) = stage.lobby();
    for _ in 0..5 {
        stage.dial(one, other);
        stage.dial(other, one);
        stage.until("both answers", |it| [one, other].iter().all(|&p| !it.notices(p).is_empty()));
        stage.run(Duration::from_millis(1500), |_| false);
        let are_linked = [one, other].map(|peer| {
            let notices = stage.take_notices(peer);
            for notice in &notices {
                if let Notice::Closed(_, ending) = notice {
                    assert_eq!(ending.reason, Reason::Reconnected);
                }
            }
            matches!(notices.back(), Some(Notice::Connected(..)))
        });
        if are_linked == [true; 2] {
            return stage.assert_linked(one, other);
        }
    }
    panic!("the dials ended each other every time");
}
