//! `instep serve`, as a real process on loopback.

#![expect(clippy::disallowed_methods, reason = "real processes run on the real clock")]

#[cfg(unix)]
mod cluster;
mod credentials;
#[cfg(unix)]
mod directory;
mod operations;
#[cfg(unix)]
mod player;
mod process;
#[cfg(unix)]
mod redis;
#[cfg(unix)]
mod verifier;

#[path = "../../../../tests/conformance/alone.rs"]
mod alone;
#[path = "../../../../tests/conformance/closing.rs"]
mod closing;
#[path = "../../../../tests/conformance/dialling.rs"]
mod dialling;
#[path = "../../../../tests/conformance/joining.rs"]
mod joining;
#[path = "../../../../tests/conformance/lanes.rs"]
mod lanes;
#[path = "../../../../tests/conformance/loopback.rs"]
mod loopback;
#[path = "../../../../tests/conformance/rig.rs"]
#[expect(dead_code, reason = "other platforms' rigs use the rest")]
mod rig;
#[path = "../../../../tests/conformance/searching.rs"]
mod searching;
#[path = "../../../../tests/conformance/stage.rs"]
#[expect(dead_code, reason = "other platforms' tests use the rest")]
mod stage;
#[path = "../../../../tests/conformance/succession.rs"]
mod succession;
#[path = "../../../../tests/conformance/suite.rs"]
#[macro_use]
mod suite;

use std::time::{Duration, Instant};

use instep::platform::server;
use instep::{Config, Driver, Ending, Event, PlatformState, ServerConfig};

use self::loopback::LoopbackRig;
use self::process::Server;

suite!(online conformance: crate::rig_with_a_server());

fn rig_with_a_server() -> LoopbackRig {
    let process = Server::start(&[]);
    LoopbackRig::new(move |identity, registry, epoch| {
        let mut config = process.config();
        config.identity = Some(identity);
        Box::new(server::open(config, Duration::from_secs(30), registry, epoch).unwrap())
    })
}

fn client(server: ServerConfig) -> Driver {
    Driver::server(Config::new("Story", "1.0", "Ann"), server).unwrap()
}

/// Asks until there is an answer.
#[track_caller]
fn wait_for<T>(mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Takes events until `pick` likes one.
#[track_caller]
fn event<T>(client: &Driver, pick: impl Fn(Event) -> Option<T>) -> T {
    wait_for(|| {
        let mut peer = client.peer();
        peer.update();
        std::iter::from_fn(|| peer.next_event()).find_map(&pick)
    })
}

#[track_caller]
fn login(client: &Driver) -> Result<(), Ending> {
    event(client, |event| match event {
        Event::PlatformChanged(PlatformState::Online) => Some(Ok(())),
        Event::ServerLost(ending) => Some(Err(ending)),
        _ => None,
    })
}

/// It does not start, exits with `code`, and says `words`.
#[track_caller]
fn assert_refuses(folder: &std::path::Path, flags: &[&str], code: i32, words: &str) {
    let output = process::serve(folder, flags).output().unwrap();
    let cause = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(code) && cause.contains(words), "{flags:?}: {cause}");
}
