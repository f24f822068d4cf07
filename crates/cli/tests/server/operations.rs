//! Flags, logs and the HTTP endpoints.

use std::net::{TcpListener, UdpSocket};

use instep::{LobbyOptions, Reason};
use serde_json::Value;
use tempfile::TempDir;

use super::*;

#[test]
fn a_bad_flag_or_a_busy_port_exits_with_the_cause() {
    let folder = TempDir::new().unwrap();
    let (udp, tcp) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let [udp, tcp] = [udp.local_addr(), tcp.local_addr()].map(|it| it.unwrap().to_string());
    for (flags, code, words) in [
        (&["--colour"][..], 2, "--colour"),
        (&["--listen", "28660"], 2, "give an IP address and a port"),
        (&["--max-rooms", "0"], 2, "--max-rooms"),
        (&["--max-room", "1"], 2, "a similar argument exists: '--max-rooms'"),
        (&["--max-waiting-bytes", "512"], 2, "at least 1048576 bytes"),
        (&["--log", ""], 2, "give off, error"),
        (&["--log", "loud"], 2, "--log"),
        (&["--certificate", "chain.pem"], 2, "--certificate-key"),
        (&["--verifier-arg", "-x"], 2, "--verifier <PROGRAM>"),
        (&["--verifier", "./no-such-verifier"], 1, "cannot find the verifier"),
        (&["--listen", &udp], 1, &format!("cannot listen on UDP {udp}: ")),
        (&["--http", &tcp], 1, &format!("cannot listen on TCP {tcp}: ")),
        (&["--key", "missing/server.key"], 1, "cannot use the key"),
    ] {
        assert_refuses(folder.path(), flags, code, words);
    }
}

#[test]
fn health_and_metrics_are_served() {
    let server = Server::start(&["--http", "127.0.0.1:0"]);
    assert!(server.get("/health").starts_with("HTTP/1.0 200"));
    assert!(server.get("/").starts_with("HTTP/1.0 404"));
    let client = client(server.config());
    client.peer().create_lobby(&LobbyOptions::default()).unwrap();
    let shows = |lines: [&str; 2]| {
        let metrics = server.get("/metrics");
        lines.iter().all(|line| metrics.lines().any(|it| it == *line)).then_some(())
    };
    wait_for(|| shows(["instep_clients 1", "instep_rooms 1"]));
    drop(client);
    wait_for(|| shows(["instep_clients 0", "instep_rooms 0"]));
}

#[test]
fn a_clients_text_stays_text_in_both_forms_of_the_log() {
    const NASTY: &str = "a\u{2028}b\u{202e}\"";
    for format in ["text", "JSON"] {
        let server = Server::start(&["--log-format", format]);
        let client = Driver::server(Config::new(NASTY, "1.0", "Ann"), server.config()).unwrap();
        client.peer().create_lobby(&LobbyOptions::default()).unwrap();
        let log = wait_for(|| Some(server.log()).filter(|log| log.contains("lobby opened")));
        assert!(!log.contains(['\u{2028}', '\u{202e}']), "{log}");
        if format == "JSON" {
            let last: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
            assert_eq!(last["member"], client.peer().id().to_string());
        }
    }
}

#[test]
fn one_address_has_only_its_share_of_clients() {
    let server = Server::start(&["--max-clients-per-address", "1"]);
    let first = client(server.config());
    login(&first).unwrap();
    let ending = login(&client(server.config())).unwrap_err();
    assert!(ending.reason == Reason::ServerBusy && ending.detail.contains("this address"));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn memory_goes_back_to_the_system_when_the_rooms_have_closed() {
    let server = Server::start(&[]);
    let host = || {
        let client = client(server.config());
        client.peer().create_lobby(&LobbyOptions::default()).unwrap();
        wait_for(|| client.peer().lobby().ok().map(|_| ()));
        client
    };
    let (_first, at_start) = (host(), server.memory_kib());
    // The last one's memory lies above the others'.
    let (crowd, _last) = (Vec::from_iter((0..120).map(|_| host())), host());
    let growth = server.memory_kib() - at_start;
    assert!(growth > 1500, "{growth}");
    drop(crowd);
    wait_for(|| (server.memory_kib() < at_start + growth / 3).then_some(()));
}

#[test]
fn a_misspelt_variable_is_named_and_the_log_says_what_is_on() {
    let folder = TempDir::new().unwrap();
    let mut serve = process::serve(folder.path(), &["--max-relay-rate", " 2 mib"]);
    serve.env("INSTEP_TOKEN_SECRET_FILE", "secret");
    let log = Server::run(folder.into(), serve).log();
    assert!(log.contains("INSTEP_TOKEN_SECRET_FILE") && log.contains("tokens=false"), "{log}");
    assert!(!log.contains("INSTEP_LISTEN"), "{log}");
}

#[test]
#[cfg(unix)]
fn sigterm_tells_every_client_and_exits_with_success() {
    let mut server = Server::start(&[]);
    let client = client(server.config());
    login(&client).unwrap();
    assert!(server.terminate().success());
    let ending = login(&client).unwrap_err();
    assert!(ending.reason == Reason::ServerBusy && ending.detail.contains("shutting down"));
}
