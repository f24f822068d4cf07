//! Reaching the server, and being let in.

use instep_server::Tokens;
use jsonwebtoken::{EncodingKey, Header, encode};
use serde_json::{Value, json};

use super::*;

const SECRET: &[u8] = b"what the back end and the server share";
const FAR_OFF: u64 = 1 << 36;

fn token(secret: &[u8], claims: Value) -> String {
    encode(&Header::default(), &claims, &EncodingKey::from_secret(secret)).unwrap()
}

fn states(player: &Player) -> Vec<PlatformState> {
    seen!(player, Event::PlatformChanged(state) => state)
}

#[test]
fn a_game_hears_of_the_login_of_its_loss_and_of_the_next() {
    use PlatformState::*;
    let mut table = crowd(1);
    assert_eq!(table[0].peer().platform_state(), Connecting);
    table.run(secs(1));
    table.set_apart(&[0], true);
    table.until(|table| table[0].peer().platform_state() == Offline);
    assert_ending(&losses(&table[0]), Reason::TimedOut, "the server");
    table.set_apart(&[0], false);
    table.until(|table| table[0].peer().platform_state() == Online);
    assert_eq!(states(&table[0]), [Online, Offline, Online]);
}

#[test]
fn with_no_server_every_errand_is_answered() {
    let mut table = crowd(4);
    table.server().kill();
    table[0].peer().create_lobby(&LobbyOptions::default()).unwrap();
    table[1].peer().find_match(&QueueOptions::default()).unwrap();
    table[2].peer().search("", false).unwrap();
    table[3].peer().submit_replay(b"replay").unwrap();
    table.run(secs(15));
    for index in [0, 1] {
        assert_ending(&table[index].endings(), Reason::Unreachable, "the server");
        assert_eq!(table[index].peer().lobby_state(), LobbyState::None);
    }
    assert!(table[2].has_seen(&Event::SearchFinished(0)));
    let unjudged = seen!(table[3], Event::ReplayJudged(Err(ending)) => ending);
    assert_ending(&unjudged, Reason::Unreachable, "the server");
}

#[test]
fn only_a_live_token_for_this_very_member_lets_it_in() {
    let mut table = crowd(0);
    table.server().start(|settings| settings.tokens = Some(Tokens::new(SECRET)));
    let identity = table.server().network.new_identity();
    let sub = identity.id().to_string();
    let player = table.add_client(config("Player"), identity, "");
    table.run(secs(20));
    assert_ending(&losses(&table[player]), Reason::BadToken, "needs a token");

    for (token, words) in [
        ("hello".into(), "no JSON Web Token"),
        (token(b"another", json!({ "sub": sub, "exp": FAR_OFF })), "another secret"),
        (token(SECRET, json!({ "sub": sub, "exp": 1000 })), "expired"),
        (token(SECRET, json!({ "sub": sub, "exp": FAR_OFF, "nbf": FAR_OFF })), "not valid yet"),
        (token(SECRET, json!({ "sub": sub })), "no `exp`"),
        (token(SECRET, json!({ "exp": FAR_OFF })), "no `sub`"),
        (token(SECRET, json!({ "sub": "7", "exp": FAR_OFF })), &*sub),
    ] {
        table.forget();
        table[player].peer().use_token(&token).unwrap();
        table[player].peer().create_lobby(&LobbyOptions::default()).unwrap();
        table.run(secs(2));
        assert_ending(&losses(&table[player]), Reason::BadToken, words);
        assert_ending(&table[player].endings(), Reason::BadToken, words);
        assert_eq!(metrics(&table).rooms, 0);
    }
    let good = token(SECRET, json!({ "sub": sub, "exp": FAR_OFF }));
    table[player].peer().use_token(&format!(" {good}\r\n")).unwrap();
    table.until(|table| table[player].peer().platform_state() == PlatformState::Online);
}

#[test]
fn a_full_server_says_so_and_takes_the_client_when_it_has_room() {
    let mut table = crowd(1);
    table.server().start(|settings| settings.limits.max_clients = 1);
    table.run(secs(1));
    let late = table.add(config("Late"));
    table.until(|table| !losses(&table[late]).is_empty());
    assert_ending(&losses(&table[late]), Reason::ServerBusy, "full, with 1 clients");
    table.crash(0);
    table.until(|table| table[late].peer().platform_state() == PlatformState::Online);
}

#[test]
fn other_platforms_say_that_they_have_no_server() {
    let table = Table::lobby(1);
    let mut peer = table[HOST].peer();
    let results = [
        peer.use_token("token"),
        peer.find_match(&QueueOptions::default()),
        peer.fill_from_queue(2, ""),
        peer.submit_replay(b"replay"),
    ];
    results.into_iter().for_each(|it| assert_refused(it, Status::PlatformFailed, "no server"));
}

#[test]
fn a_token_that_comes_during_the_first_login_is_the_one_that_counts() {
    let mut table = crowd(0);
    table.server().start(|settings| settings.tokens = Some(Tokens::new(SECRET)));
    for moment in (0..=120).step_by(20).map(ms) {
        let player = table.add(config("Player"));
        let claims = json!({ "sub": table[player].id.to_string(), "exp": FAR_OFF });
        table.run(moment);
        table[player].peer().use_token(&token(SECRET, claims)).unwrap();
        table[player].peer().create_lobby(&LobbyOptions::default()).unwrap();
        table.run(secs(2));
        assert!(table[player].peer().lobby().is_ok(), "after {moment:?}");
    }
}

#[test]
fn a_host_may_change_its_lobbys_data_on_every_frame() {
    let mut table = crowd(2);
    table[HOST].peer().create_lobby(&LobbyOptions::default()).unwrap();
    table.run(secs(1));
    for count in 0..3000 {
        table[HOST].peer().set_lobby_data("count", &count.to_string()).unwrap();
        table.run(ms(if count % 4 == 0 { 1 } else { 0 }));
    }
    table.run(secs(1));
    table[1].peer().search("", false).unwrap();
    table.run(secs(1));
    assert_eq!(losses(&table[HOST]), []);
    assert_eq!(table[1].peer().listings()[0].text("count"), "2999");
}
