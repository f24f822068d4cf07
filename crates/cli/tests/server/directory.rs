//! The directory's contract, in memory and in a real Valkey or Redis, and what a node does with a
//! bad one.

use std::net::TcpListener;

use instep::time::Time;
use instep::{LobbyOptions, LobbyState};
use instep_server::{Directory, Entry, MemoryDirectory, RedisDirectory};
use tempfile::TempDir;

use super::redis::{PASSWORD, Redis};
use super::*;

fn on_both(case: fn(&mut dyn Directory)) {
    case(&mut MemoryDirectory::default());
    let redis = Redis::start();
    case(&mut RedisDirectory::new(&redis.url()).unwrap());
}

fn entry(node: &'static str, value: &'static [u8]) -> Entry {
    Entry { node: node.into(), value: value.into() }
}

fn set(directory: &mut dyn Directory, node: &str, key: &str, value: &[u8]) {
    let seen = directory.read(key).unwrap();
    assert!(directory.swap(node, key, &seen, Some(value)).unwrap());
}

#[test]
fn a_swap_needs_a_lease_and_an_unchanged_key() {
    on_both(|it| {
        let cause = it.swap("a", "key", &[], Some(b"1")).unwrap_err().to_string();
        assert!(cause.contains("the lease has run out"), "{cause}");
        assert_eq!(it.renew(Time::ZERO, "b", b"\0\xff").unwrap(), []);
        assert_eq!(it.renew(Time::ZERO, "a", b"A").unwrap(), [entry("b", b"\0\xff")]);

        assert!(it.swap("b", "key", &[], Some(b"\0")).unwrap());
        assert!(!it.swap("a", "key", &[], Some(b"1")).unwrap());
        assert!(!it.swap("a", "key", &[entry("b", b"")], Some(b"1")).unwrap());
        assert!(it.swap("a", "key", &[entry("b", b"\0")], Some(b"")).unwrap());
        let both = [entry("a", b""), entry("b", b"\0")];
        assert_eq!(it.read("key").unwrap(), both);
        assert!(it.swap("b", "key", &both, None).unwrap());
        assert!(!it.swap("a", "key", &both, None).unwrap());
        assert_eq!(it.read("key").unwrap(), both[..1]);
        it.resign("a").unwrap();
        assert_eq!(it.read("key").unwrap(), []);
    });
}

#[test]
fn a_scan_gives_each_node_its_share() {
    on_both(|it| {
        for index in 0..600 {
            ["a", "b"].into_iter().for_each(|node| _ = it.renew(Time::ZERO, node, b"").unwrap());
            set(it, "a", &format!("room:{index}"), b"12");
        }
        set(it, "b", "room:600", b"34");
        set(it, "b", "queue:1", b"56");
        assert_eq!(it.scan("room:", 1 << 20).unwrap().len(), 601);
        assert_eq!(
            it.scan("room:", 3).unwrap(),
            [b"12", b"12", b"34"].map(|it| entry(if it == b"12" { "a" } else { "b" }, it))
        );
    });
}

#[test]
fn entries_go_when_their_lease_is_not_renewed() {
    on_both(|it| {
        let start = Instant::now();
        for node in ["a", "b"] {
            it.renew(Time::ZERO, node, b"").unwrap();
            set(it, node, "key", b"1");
        }
        wait_for(|| {
            let records = it.renew(Time::ZERO + start.elapsed(), "a", b"").unwrap();
            (records.len() == 1).then_some(())
        });
        assert_eq!(it.read("key").unwrap(), [entry("a", b"1")]);
    });
}

#[test]
fn a_bad_directory_exits_with_the_cause_and_no_password_is_shown() {
    let (folder, redis) = (TempDir::new().unwrap(), Redis::start());
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let (mute, port) = (mute.local_addr().unwrap(), redis.port);
    let forgetful = Redis::start_with(&["--requirepass", "", "--rename-command", "AUTH", ""]);
    let gone = folder.path().join("gone");
    for (url, words) in [
        (String::new(), "malformed; give the URL as redis://"),
        (format!("127.0.0.1:{port} {PASSWORD}"), "URL is malformed"),
        (format!("http://:{PASSWORD}@127.0.0.1:{port}"), "URL is malformed"),
        (format!("redis://:{PASSWORD}@127.0.0.1:99999"), "URL is malformed"),
        (format!("redis://127.0.0.1:{port}#{PASSWORD}@127.0.0.1"), "# out of place"),
        (format!("redis+unix://{}&pass={PASSWORD}", gone.display()), "# out of place"),
        (format!("redis://:{PASSWORD}@127.0.0.1:{}", forgetful.port), "'(the password)'"),
        (format!("rediss://:{PASSWORD}@127.0.0.1:{port}"), "asks for TLS"),
        (format!("{}/first", redis.url()), "wrong host, database or option"),
        (format!("redis://:{PASSWORD}x@127.0.0.1:{port}"), "invalid username-password pair"),
        (format!("redis://127.0.0.1:{port}"), "it wants a password"),
        (format!("redis://:{PASSWORD}@{mute}"), &format!("at {mute}: it gave no answer within 1s")),
        (format!("redis+unix://{}?pass={PASSWORD}", gone.display()), "No such file"),
    ] {
        let output = process::serve(folder.path(), &["--directory", &url]).output().unwrap();
        let cause = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && cause.contains(words), "{url}: {cause}");
        assert!(!cause.contains(PASSWORD) && output.stdout.is_empty(), "{url}: {cause}");
    }
    let flags = ["--directory", &redis.url(), "--advertise", "0.0.0.0:1"];
    assert_refuses(folder.path(), &flags, 1, "public address with --advertise");
    let mut help = process::serve(folder.path(), &["--help"]);
    let help = help.env("INSTEP_DIRECTORY", redis.url()).output().unwrap();
    assert!(!String::from_utf8(help.stdout).unwrap().contains(PASSWORD));
}

#[test]
fn a_node_with_another_key_does_not_join() {
    let redis = Redis::start();
    let flags = ["--directory", &format!(" {}\r\n", redis.url().replace("redis", "Valkey"))];
    let _first = Server::start(&flags);
    assert_refuses(TempDir::new().unwrap().path(), &flags, 1, "give every node the same --key");
}

#[test]
fn an_entry_that_cannot_be_read_is_skipped_and_logged_once() {
    let redis = Redis::start();
    let nodes = cluster::start(&redis, 2);
    let host = client(nodes[0].config());
    host.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let code = wait_for(|| Some(host.peer().lobby().ok()?.entrance.room_code.clone()));
    redis.tell("SET instep:1:node:127.0.0.1:1 junk");
    redis.tell(format!("HSET instep:1:node:127.0.0.1:2 node junk room:{code} junk"));
    redis.tell("HSET instep:1:node:no\naddress room:X \0");
    redis.tell(b"SET instep:1:node:\xff junk");
    redis.tell(b"SADD instep:1:nodes 127.0.0.1:1 127.0.0.1:2 no\naddress \xff");
    let founder = client(nodes[1].config());
    founder.peer().create_lobby(&LobbyOptions::default()).unwrap();
    wait_for(|| founder.peer().lobby().ok().map(|_| ()));
    founder.peer().leave_lobby();
    wait_for(|| (redis.rooms() == 3).then_some(()));

    for _ in 0..2 {
        let joiner = client(nodes[1].config());
        joiner.peer().search("", false).unwrap();
        wait_for(|| (joiner.peer().listings().len() == 1).then_some(()));
        let target = joiner.peer().parse_target(&code).unwrap();
        joiner.peer().join_lobby(target, "").unwrap();
        wait_for(|| (joiner.peer().lobby_state() == LobbyState::InLobby).then_some(()));
    }
    let log = nodes[1].log();
    let times = |words: &str| log.matches(&format!("cannot be read node={words}")).count();
    assert_eq!(times(&format!(r#""127.0.0.1:2" key="room:{code}""#)), 1, "{log}");
    assert_eq!(times(&format!(r#""127.0.0.1:1" key="room:{code}""#)), 1, "{log}");
    assert_eq!(times(r#""no\naddress""#), 1, "{log}");
    assert!(!log.contains("lost the directory"), "{log}");
}
