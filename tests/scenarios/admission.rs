//! Who gets into a lobby, and what the others are told.

use crate::seen;
use crate::support::game::*;
use crate::support::*;

/// Has `joiner` try the lobby of `host`, and gives the refusal, which both sides must have.
fn refusal(host: Config, joiner: Config) -> Ending {
    let mut table = Table::new();
    table.add(host);
    table.gather();
    let index = table.add(joiner);
    table.join(index, "");
    let refused = seen!(table[HOST], Event::MemberRefused(_, ending) => ending);
    assert_eq!(refused, table[index].endings());
    assert_eq!(table[HOST].peer().lobby().unwrap().members.len(), 1);
    refused[0].clone()
}

#[test]
fn another_game_or_version_is_refused_naming_both() {
    let ending = refusal(config("Host"), Config::new("Tally", "1.1", "Joiner"));
    assert_eq!(
        ending,
        Ending::new(Reason::OtherVersion, r#"the host runs version "1.0", and the joiner "1.1""#)
    );
    let ending = refusal(config("Host"), Config::new("Chess", "1.0", "Joiner"));
    assert_eq!(
        ending,
        Ending::new(Reason::OtherGame, r#"the host runs "Tally", and the joiner "Chess""#)
    );
}

#[test]
fn other_mods_or_settings_are_refused_naming_what_differs() {
    let with = |content: [(&str, &str); 3]| {
        let mut config = config("Player");
        config.content = content.map(|(name, value)| (name.into(), value.into())).into();
        config
    };
    let host = with([("maps", "1"), ("mod/rivers", "2"), ("rules.ini", "fast")]);
    let mut joiner = with([("maps", "1"), ("mod/cheats", "1"), ("rules.ini", "slow")]);
    joiner.limits.chat_bytes = 100;
    let detail = "\"mod/cheats\" is missing on the host; \"mod/rivers\" is missing on the joiner; \
                  \"rules.ini\" differs; chat_bytes is 2048 on the host, and 100 on the joiner";
    assert_eq!(refusal(host, joiner), Ending::new(Reason::OtherContent, detail));
}

#[test]
fn another_protocol_is_refused_naming_both() {
    let mut table = Table::lobby(1);
    let newer = table.add(config("Newer"));
    table[newer]
        .tap
        .rewrite(|_| Some(Message::Hello { protocol: 2, application: "unreadable".into() }));
    table.join(newer, "");
    assert_eq!(
        table[newer].endings(),
        [Ending::new(Reason::OtherProtocol, "the host speaks protocol 1, and the joiner 2")]
    );
}

#[test]
fn a_password_keeps_out_those_who_do_not_know_it() {
    let mut table = Table::new();
    let [host, joiner, copycat] = ["Host", "Joiner", "Copycat"].map(|name| table.add(config(name)));
    table[host]
        .peer()
        .create_lobby(&options(|options| options.password = "Sésame".into()))
        .unwrap();
    let sent = table[joiner].tap.record();
    for password in ["", "sésame", " Sésame\r\n"] {
        table.join(joiner, password);
    }
    assert_eq!(table[joiner].reasons(), [Reason::WrongPassword; 2]);
    assert_eq!(table[joiner].peer().lobby_state(), LobbyState::InLobby);

    let hello = sent.lock().iter().rfind(|sent| matches!(sent, Message::Hello { .. })).cloned();
    table[copycat].tap.rewrite(move |_| hello.clone());
    table.join(copycat, "");
    assert_eq!(
        table[copycat].reasons(),
        [Reason::WrongPassword],
        "a proof serves only its own link"
    );
}

#[test]
fn a_full_lobby_refuses_until_someone_leaves() {
    let mut table = Table::new();
    let [host, first, second] = ["Host", "First", "Second"].map(|name| table.add(config(name)));
    table[host].peer().create_lobby(&options(|options| options.max_members = 2)).unwrap();
    table.join(first, "");
    table.join(second, "");
    assert_eq!(table[second].reasons(), [Reason::LobbyFull]);
    table[first].peer().leave_lobby();
    table.join(second, "");
    assert_eq!(table[second].peer().lobby_state(), LobbyState::InLobby);
}

#[test]
fn the_largest_lobby_plays_with_everything_at_its_limit() {
    let mut table = Table::lobby_with(63, |config| {
        (config.limits.payload_bytes, config.limits.name_bytes) = (350_000, 256);
        config.player_name = "n".repeat(256);
    });
    for (index, player) in table.players.iter().enumerate() {
        player.peer().choose(&[index as u8; 1024]).unwrap();
    }
    table[HOST].peer().set_settings(&noise(350_000)).unwrap();
    for key in ["a", "b"] {
        table[HOST].peer().set_lobby_data(key, &"v".repeat(7160)).unwrap();
    }
    table.run(secs(1));
    let mut last = config(&"n".repeat(256));
    (last.limits.payload_bytes, last.limits.name_bytes) = (350_000, 256);
    let last = table.add(last);
    table.join(last, "");
    assert_eq!(table[last].peer().lobby().unwrap().members[62].choice, [62; 1024][..]);

    let mut table = table.started();
    table[HOST].act(None, &noise(350_000));
    table[HOST].peer().push_force_update(Some(table[last].id)).unwrap();
    table.until_all_in_step();
}

#[test]
fn a_kicked_client_that_ignores_the_kick_and_reconnects_stays_out() {
    let mut table = Table::playing(3);
    table.pass_turn();
    table[1].tap.ignore_closes(true);
    table[HOST].peer().kick(table[1].id).unwrap();
    table.run(secs(1));
    assert_eq!(table[1].peer().lobby_state(), LobbyState::InLobby, "it believes that it is in");
    table[1].propose(1, MOVE);
    table[1].peer().send_chat("still here").unwrap();
    table.until_in_step([2]);
    assert_eq!(
        (table[HOST].requests.len(), seen!(table[2], Event::Chat(_, line) => line)),
        (0, vec![])
    );
    let logged = [3, 4].map(|version| table[2].peer().log_entry(Version(version)).unwrap().kind());
    assert_eq!(logged, [EntryKind::Departure, EntryKind::Ban]);

    let restarted = table.add_on(config("Another name"), table.wires.add_as(table[1].id).unwrap());
    table.join(restarted, "");
    table[HOST].end_match();
    table.run(secs(1));
    table.join(restarted, "");
    assert_eq!(table[restarted].reasons(), [Reason::Banned; 2], "during the match, and after it");
}

#[test]
fn only_the_host_kicks_and_only_other_members() {
    let table = Table::lobby(2);
    assert_refused(table[1].peer().kick(table[HOST].id), Status::NotHost, "host");
    assert_refused(table[HOST].peer().kick(table[HOST].id), Status::BadArgument, "itself");
    assert_refused(table[HOST].peer().kick(MemberId(99)), Status::NotFound, "member 99");
}

#[test]
fn a_link_that_never_says_hello_is_closed() {
    let mut table = Table::lobby(1);
    let mute = table.add(config("Mute"));
    table[mute].tap.rewrite(|_| None);
    table.join(mute, "");
    assert_eq!(
        (table[mute].reasons(), table[HOST].reasons_for(table[mute].id)),
        (vec![Reason::TimedOut], vec![Reason::TimedOut])
    );
}
