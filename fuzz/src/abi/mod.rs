//! Sequences of calls to the C ABI, on the memory and offline platforms.
//!
//! Every pointer is valid, since that is the caller's side of the contract. All else is made up.

#![allow(unsafe_code)]

mod arguments;

use instep::Status;

use self::arguments::{Arguments, Known};
use crate::input::Input;

/// A type and a name, as the header has them.
type Declaration = (&'static str, &'static str);

struct Function {
    /// Without its prefix.
    name: &'static str,
    parameters: &'static [Declaration],
    call: fn(&[u64]) -> i32,
}

include!(concat!(env!("OUT_DIR"), "/table.rs"));

const PLAYERS: u8 = 3;
const SCENES: u8 = 6;
const MAX_STEPS: usize = 200;

/// A byte for how far a match has got, then steps: a function and its arguments, or a frame.
pub fn run(input: &[u8]) {
    let (mut known, mut input) = (Known::default(), Input(input));
    set_scene(&mut known, input.byte() % SCENES);
    for _ in 0..MAX_STEPS {
        match FUNCTIONS.get(usize::from(input.byte())) {
            _ if input.is_empty() => break,
            Some(function) => _ = call(&mut known, function, &mut input),
            None => frame(&mut known),
        }
    }
    frame(&mut known);
    assert!(script(&mut known, "shutdown_all", &[]));
    arguments::remove_files();
}

/// Each function in one of the scenes, with arguments that are mostly 0.
pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |scene, function: usize| vec![scene, function as u8, 0, 0, 0, 0, 0, 0, 255, 255];
    (0..FUNCTIONS.len()).map(|function| seed(function as u8 % SCENES, function)).collect()
}

fn call(known: &mut Known, function: &Function, input: &mut Input) -> bool {
    let arguments = Arguments::new(function, known, input);
    let status = (function.call)(&arguments.values);
    assert_ne!(status, Status::Panicked as i32, "instep_{} panicked", function.name);
    arguments.check_canaries();
    let is_ok = status == Status::Ok as i32;
    is_ok.then(|| arguments.keep_results(known));
    is_ok
}

/// Calls a function with these choices, and then with zeros.
fn script(known: &mut Known, name: &str, choices: &[u8]) -> bool {
    let function = FUNCTIONS.iter().find(|function| function.name == name).expect(name);
    call(known, function, &mut Input(choices))
}

/// Nothing; peers; a lobby; and then a match in each mode.
fn set_scene(known: &mut Known, scene: u8) {
    let mut steps = vec![("network_create", vec![])];
    if scene >= 1 {
        steps.extend((0..PLAYERS).map(|_| ("peer_create", vec![arguments::MEMORY, 1, 1, 1])));
    }
    if scene >= 2 {
        steps.extend([("lobby_create", vec![]), ("frame", vec![]), ("lobby_invite", vec![])]);
        steps.extend((1..PLAYERS).map(|peer| ("lobby_join", vec![peer, arguments::LAST_OUTPUT])));
        steps.push(("frame", vec![]));
    }
    if scene >= 3 {
        steps.push(("match_begin", vec![0, 7, 3, 1, 0, 0, 2, 1, 0, 3, 2, 0]));
        match scene {
            4 => steps.push(("match_use_lockstep", vec![0, 20, 2])),
            5 => steps.push(("match_use_state_sync", vec![0, 20])),
            _ => {}
        }
        let active = if scene == 3 { vec![0, 2, 0, 1] } else { vec![] };
        steps.extend([("store_write", vec![0, 1, 0, 1]), ("entry_commit", active)]);
        steps.extend([("frame", vec![]), ("frame", vec![]), ("frame", vec![])]);
    }
    for (name, choices) in steps {
        match name {
            "frame" => frame(known),
            _ => assert!(script(known, name, &choices), "scene {scene}: {name} failed"),
        }
    }
}

/// Time passes, and each of the first peers does what a game would.
fn frame(known: &mut Known) {
    script(known, "network_advance", &[0, 100]);
    for peer in 0..PLAYERS {
        script(known, "peer_update", &[peer]);
        while script(known, "event_next", &[peer]) {
            script(known, "match_loaded", &[peer, arguments::LAST_LOAD]);
        }
        while script(known, "entry_next", &[peer]) && script(known, "entry_applied", &[peer]) {}
        if script(known, "request_next", &[peer]) && script(known, "request_begin", &[peer]) {
            script(known, "entry_commit", &[peer, 2, 0, 1]);
        }
        _ = script(known, "tick_begin", &[peer]) && script(known, "tick_commit", &[peer]);
        script(known, "tick_next", &[peer]);
    }
}
