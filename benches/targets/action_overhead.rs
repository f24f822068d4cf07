//! From a member's proposal to its outcome, against a bare UDP round trip between the same two
//! processes, on loopback.
//!
//! Each action is a checkpoint, for which the host and then the member write five records of the 4X
//! state. Both poll without pause, for actions and for datagrams alike.

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};

use instep::random::Random;

use crate::Figures;
use crate::abi::{EVENT_MATCH_STARTED, EVENT_REQUEST_APPLIED};
use crate::four_x::State;
use crate::host_process::HostProcess;
use crate::peer::{Action, Peer};
use crate::timing::{Polling, interleave, poll, time};

const ROUNDS: usize = 51;
/// The host counts along, to know which of the two to answer.
const SAMPLES_PER_ROUND: usize = 100;

pub fn run() -> Figures {
    let mut host = HostProcess::spawn("action_overhead");
    let (peer, socket, mut state) = (Peer::direct(), bare_socket(), State::new(1));
    let echo: SocketAddr = host.read_line().parse().unwrap();
    peer.join(&host.read_line());
    // We have built the same state, as each checkpoint's hashes will confirm.
    peer.load(|| ());
    peer.wait_for(EVENT_MATCH_STARTED);

    let mut actions = (0_u64..).map(u64::to_le_bytes);
    let mut act = || {
        peer.propose(actions.next().unwrap());
        poll(Polling::Eager, "an action's outcome", || {
            peer.update();
            if let Some(action) = peer.next_entry() {
                execute(&peer, &mut state, action);
                peer.applied();
            }
            peer.take_event(EVENT_REQUEST_APPLIED)
        })
    };
    let ping = || {
        socket.send_to(&Action::default(), echo).unwrap();
        receive(&socket)
    };
    let [ours, baseline] =
        interleave(ROUNDS, SAMPLES_PER_ROUND, [&mut || time(&mut act), &mut || time(ping)]);
    assert_eq!(peer.match_info().checkpoint, (ROUNDS * SAMPLES_PER_ROUND) as u64);
    Figures { ours, baseline }
}

pub fn host() -> ! {
    let (peer, socket, mut state) = (Peer::direct(), bare_socket(), State::new(1));
    println!("{}\n{}", socket.local_addr().unwrap(), peer.open_lobby());
    peer.host_match(1, || peer.write_all(state.records()));
    loop {
        for _ in 0..SAMPLES_PER_ROUND {
            let action = poll(Polling::Eager, "a request", || {
                peer.update();
                peer.begin_request()
            });
            execute(&peer, &mut state, action);
            peer.commit();
        }
        for _ in 0..SAMPLES_PER_ROUND {
            let (datagram, sender) = receive(&socket);
            socket.send_to(&datagram, sender).unwrap();
        }
    }
}

fn execute(peer: &Peer, state: &mut State, action: Action) {
    peer.write_all(&state.edit(&mut Random::from_seed(u64::from_le_bytes(action))));
}

fn bare_socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

fn receive(socket: &UdpSocket) -> (Action, SocketAddr) {
    let mut datagram = Action::default();
    poll(Polling::Eager, "a datagram", || match socket.recv_from(&mut datagram) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => None,
        received => Some((datagram, received.unwrap().1)),
    })
}
