//! Running the operator's verifier. Here it is a shell, which the server itself never uses.

use std::fs;

use instep::{Reason, Verdict};

use super::*;

/// The replay's path is the script's `$0`.
fn verifying(script: &str, flags: &[&str]) -> Server {
    let verifier = ["--verifier", "sh", "--verifier-arg", "-c", "--verifier-arg", script];
    Server::start(&[&verifier, flags].concat())
}

fn answer(client: &Driver) -> Result<(Verdict, String), Ending> {
    event(client, |event| if let Event::ReplayJudged(answer) = event { Some(answer) } else { None })
}

fn judge(server: &Server, replay: &str) -> Result<(Verdict, String), Ending> {
    let client = client(server.config());
    client.peer().submit_replay(replay.as_bytes()).unwrap();
    answer(&client)
}

#[track_caller]
fn assert_unjudged(answer: Result<(Verdict, String), Ending>, words: &str) {
    let ending = answer.unwrap_err();
    assert!(ending.reason == Reason::NoVerdict && ending.detail.contains(words), "{ending:?}");
}

#[test]
fn the_exit_code_is_the_verdict_and_the_first_line_its_sentence() {
    let server =
        verifying(r#"echo "$0" >path; printf "$INSTEP_GAME ran\r\nmore"; exit $(cat "$0")"#, &[]);
    assert_eq!(judge(&server, "0"), Ok((Verdict::Verified, "Story ran".into())));
    let diverged = (Verdict::Diverged as u32).to_string();
    assert_eq!(judge(&server, &diverged), Ok((Verdict::Diverged, "Story ran".into())));
    assert_unjudged(judge(&server, "99"), "ended with exit status: 99");
    let path = fs::read_to_string(server.folder.path().join("path")).unwrap();
    assert!(!fs::exists(path.trim()).unwrap());
}

#[test]
fn a_server_with_no_verifier_says_so() {
    assert_unjudged(judge(&Server::start(&[]), "replay"), "has no verifier");
}

#[test]
fn a_verifier_that_hangs_is_killed_and_the_next_one_runs() {
    let server = verifying(r#"exec sleep $(cat "$0")"#, &["--verifier-seconds", "2"]);
    assert_unjudged(judge(&server, "1000"), "no verdict within 2s");
    assert_eq!(judge(&server, "0").unwrap().0, Verdict::Verified);
}

#[test]
fn no_more_verifiers_run_at_once_than_is_set() {
    let server = verifying("mkdir turn && sleep 0.1 && rmdir turn", &["--verifiers", "1"]);
    let clients = [(); 4].map(|()| client(server.config()));
    clients.iter().for_each(|client| client.peer().submit_replay(b"replay").unwrap());
    clients.iter().for_each(|client| assert_eq!(answer(client).unwrap().0, Verdict::Verified));
}
