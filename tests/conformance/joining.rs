//! The ways into a lobby, and who is at each end of a link.

use std::collections::BTreeSet;

use instep::codes::{Reason, Visibility};
use instep::link::{Advert, Command, Lane, Notice, Target};

use crate::stage::{Stage, goodbye, messages};

/// The same word as it comes out of a chat window or off a keyboard.
fn as_typed(word: &str) -> [String; 3] {
    [word.into(), format!("  {}\r\n", word.to_lowercase()), format!("\t{} ", word.to_uppercase())]
}

pub fn identities_differ_unless_kept(stage: &mut Stage) {
    let peers = [(); 4].map(|()| stage.add());
    assert_eq!(BTreeSet::from(peers.map(|peer| stage.id(peer))).len(), peers.len());
    assert!(stage.platform(peers[0]).is_online());
    let twin = stage.add_twin(peers[2]);
    assert_eq!(stage.id(twin), stage.id(peers[2]));
}

pub fn a_lobby_is_joined_by_id(stage: &mut Stage) {
    stage.host("Decoy");
    let (host, entrance) = stage.host("Lobby");
    let member = stage.add();
    assert_eq!(stage.attempt(member, Target::Lobby(entrance.lobby)), Ok(stage.id(host)));
    stage.connected(host, member);
    stage.assert_linked(host, member);
}

pub fn a_lobby_is_joined_by_room_code_as_people_type_it(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    for typed in as_typed(&entrance.room_code) {
        let member = stage.add();
        stage.join(member, host, &typed);
    }
}

pub fn a_lobby_is_joined_by_invite_as_people_paste_it(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    for typed in as_typed(&entrance.invite) {
        let member = stage.add();
        stage.join(member, host, &typed);
    }
}

pub fn a_private_lobby_is_joined_by_room_code_or_invite(stage: &mut Stage) {
    let host = stage.add();
    let advert = Advert { visibility: Visibility::Private, ..stage.advert("Lobby") };
    let entrance = stage.create(host, advert);
    for typed in [entrance.room_code, entrance.invite] {
        let member = stage.add();
        stage.join(member, host, &typed);
    }
}

pub fn a_lobby_that_was_left_cannot_be_joined(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    stage.leave(host);
    let member = stage.add();
    let ending = stage.attempt(member, stage.target(member, &entrance.invite)).unwrap_err();
    assert_eq!(ending.reason, Reason::NoSuchLobby, "{ending:?}");
    assert_eq!(stage.notices(host), &[]);
}

pub fn leaving_gives_up_an_attempt_to_join(stage: &mut Stage) {
    let (_, first) = stage.host("First");
    let (host, second) = stage.host("Second");
    let member = stage.add();
    let target = stage.target(member, &first.invite);
    stage.pump(member, |platform, now| {
        platform.handle_command(now, Command::Join(target));
        platform.handle_command(now, Command::Leave(goodbye()));
    });
    stage.join(member, host, &second.invite);
    stage.assert_linked(host, member);
}

pub fn a_second_link_of_one_identity_replaces_the_first(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let older = stage.add();
    stage.join(older, host, &entrance.invite);
    let newer = stage.add_twin(older);
    assert_eq!(stage.attempt(newer, stage.target(newer, &entrance.invite)), Ok(stage.id(host)));

    assert_eq!(stage.closed(host, older), Reason::Reconnected);
    assert_eq!(stage.closed(older, host), Reason::Replaced);
    stage.connected(host, newer);
    stage.assert_linked(host, newer);
    assert_eq!(stage.notices(older), &[]);
}

pub fn several_members_join_at_once_and_hear_only_their_own_messages(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let members = [(); 6].map(|()| stage.add());
    for member in members {
        stage.command(member, Command::Join(stage.target(member, &entrance.invite)));
    }
    let connected = members.map(|_| match stage.next(host) {
        Notice::Connected(id, _) => id,
        other => panic!("the host heard {other:?}"),
    });
    for member in members {
        assert_eq!(stage.answer(member), Ok(stage.id(host)));
        assert!(connected.contains(&stage.id(member)), "{connected:?}");
    }

    let letters = members.map(|member| (member, messages(stage.id(member).0, [300; 20])));
    for (member, messages) in &letters {
        stage.send(*member, host, Lane::Control, &messages[..10]);
        stage.send(host, *member, Lane::Control, &messages[10..]);
    }
    for (member, messages) in &letters {
        stage.expect(host, *member, Lane::Control, &messages[..10]);
        stage.expect(*member, host, Lane::Control, &messages[10..]);
        assert_eq!(stage.notices(*member), &[]);
    }
}

pub fn a_member_joins_again_after_leaving(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    let member = stage.add();
    for _ in 0..3 {
        stage.join(member, host, &entrance.invite);
        stage.assert_linked(host, member);
        stage.command(member, Command::Leave(goodbye()));
        assert_eq!(stage.next(host), Notice::Closed(stage.id(member), goodbye()));
    }
}

pub fn a_host_and_a_member_swap_roles_after_leaving(stage: &mut Stage) {
    let (mut host, [mut member]) = stage.lobby();
    for _ in 0..2 {
        stage.command(host, Command::Leave(goodbye()));
        assert_eq!(stage.next(member), Notice::Closed(stage.id(host), goodbye()));
        stage.command(member, Command::Leave(goodbye()));

        (host, member) = (member, host);
        let entrance = stage.create(host, stage.advert("Next"));
        stage.join(member, host, &entrance.invite);
        stage.assert_linked(host, member);
    }
}
