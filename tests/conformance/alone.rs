//! Cases that need one endpoint, and so hold offline too.

use instep::codes::{Reason, Status};
use instep::ids::{LobbyId, MemberId};
use instep::link::{Command, Contact, Lane, Notice, Target};

use crate::stage::{Stage, goodbye, messages};

pub fn an_identity_is_never_zero_and_never_changes(stage: &mut Stage) {
    let (host, _) = stage.host("Lobby");
    stage.leave(host);
    assert_ne!(stage.id(host), MemberId(0));
    assert_eq!(stage.platform(host).id(), stage.id(host));
}

pub fn creating_opens_a_lobby(stage: &mut Stage) {
    let (host, entrance) = stage.host("Lobby");
    assert_ne!(entrance.lobby, LobbyId(0));
    let words = usize::from(stage.platform(host).is_online());
    assert_eq!(entrance.room_code.split_whitespace().count(), words, "{entrance:?}");
    assert_eq!(entrance.invite.split_whitespace().count(), words, "{entrance:?}");
}

pub fn a_lobby_can_be_created_again_after_leaving(stage: &mut Stage) {
    let (host, _) = stage.host("First");
    stage.leave(host);
    assert_ne!(stage.create(host, stage.advert("Second")).lobby, LobbyId(0));
}

pub fn leaving_discards_the_answer_to_create(stage: &mut Stage) {
    let (peer, advert) = (stage.add(), stage.advert("Lobby"));
    stage.pump(peer, |platform, now| {
        platform.handle_command(now, Command::Create(advert));
        platform.handle_command(now, Command::Leave(goodbye()));
    });
    assert_eq!(stage.search(peer, stage.query("")), []);
}

pub fn a_search_with_no_lobbies_finds_nothing(stage: &mut Stage) {
    let peer = stage.add();
    assert_eq!(stage.search(peer, stage.query("")), []);
}

pub fn nonsense_is_no_target(stage: &mut Stage) {
    let peer = stage.add();
    let platform = stage.platform(peer);
    let status = if platform.is_online() { Status::BadArgument } else { Status::PlatformFailed };
    for typed in ["", " \r\n", "?", "what is the code?", "語語語語語語語", "\0", "\u{1b}[2J"]
    {
        let error = platform.parse_target(typed).expect_err(typed);
        assert_eq!(error.status(), status, "{typed:?}");
        let message = error.to_string();
        assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
    }
}

pub fn joining_a_lobby_that_does_not_exist_fails(stage: &mut Stage) {
    let peer = stage.add();
    let ending = stage.attempt(peer, Target::Lobby(LobbyId(123_456_789))).unwrap_err();
    assert_eq!(ending.reason, Reason::NoSuchLobby);
    assert_ne!(ending.detail, "");
}

pub fn a_link_that_does_not_exist_takes_messages_and_closes_quietly(stage: &mut Stage) {
    let (host, _) = stage.host("Lobby");
    let (stranger, message) = (MemberId(77), &messages(1, [100])[0]);
    stage.pump(host, |platform, now| {
        for lane in [Lane::Control, Lane::Bulk, Lane::Unreliable] {
            assert_eq!(platform.send(stranger, lane, message), Ok(()));
        }
        platform.handle_command(now, Command::Close(stranger, goodbye()));
        assert!(!platform.is_lingering());
    });
    assert_eq!(stage.search(host, stage.query("another name")), []);
}

pub fn hosting_is_answered_only_in_a_lobby(stage: &mut Stage) {
    let peer = stage.add();
    stage.command(peer, Command::Host(stage.advert("Nowhere")));
    let entrance = stage.create(peer, stage.advert("Lobby"));
    stage.command(peer, Command::Host(stage.advert("Again")));
    assert_eq!(stage.next(peer), Notice::Moved(entrance));
}

pub fn a_dial_to_oneself_is_unreached(stage: &mut Stage) {
    let (host, _) = stage.host("Lobby");
    stage.command(host, Command::Dial(stage.id(host), Contact::default()));
    assert_eq!(stage.next(host), Notice::Unreached(stage.id(host)));
}
