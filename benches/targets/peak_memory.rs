//! A host's peak resident memory while nine members receive and load 100 MiB that do not compress,
//! over direct on loopback.
//!
//! The host has a process to itself, and all of that counts: the program, the game's own copy of
//! the state, and the store's. Only the retained checkpoints before the current one are taken off.

use std::thread;

use instep::random::Random;

use crate::Figures;
use crate::abi::EVENT_MATCH_STARTED;
use crate::host_process::HostProcess;
use crate::peer::Peer;
use crate::timing::median;

const MIB: usize = 1 << 20;
const STATE_BYTES: usize = 100 * MIB;
const MEMBERS: usize = 9;
const ROUNDS: usize = 3;

pub fn run() -> Figures {
    let state = state();
    let peak_bytes = median((0..ROUNDS).map(|_| peak_bytes(&state) as f64));
    Figures { ours: peak_bytes / MIB as f64, baseline: (STATE_BYTES / MIB) as f64 }
}

fn peak_bytes(state: &[u8]) -> usize {
    let mut host = HostProcess::spawn("peak_memory");
    let invite = host.read_line();
    let members = [(); MEMBERS].map(|()| Peer::direct());
    members.iter().for_each(|member| member.join(&invite));
    // The members' own threads receive side by side, whichever of them we are waiting for.
    let mut buffer = vec![0; STATE_BYTES];
    for member in &members {
        buffer.fill(0);
        member.load(|| assert!(member.read("state", 0, &mut buffer) == state));
    }
    for member in &members {
        member.wait_for(EVENT_MATCH_STARTED);
    }
    let retained_bytes: usize = host.read_line().parse().unwrap();
    host.memory_bytes("VmHWM:") - retained_bytes
}

pub fn host() -> ! {
    let (peer, state) = (Peer::direct(), state());
    println!("{}", peer.open_lobby());
    peer.host_match(MEMBERS, || peer.write("state", 0, &state));
    println!("{}", peer.match_info().retained_bytes);
    loop {
        thread::park();
    }
}

fn state() -> Vec<u8> {
    let mut state = vec![0; STATE_BYTES];
    Random::from_seed(0).fill(&mut state);
    state
}
