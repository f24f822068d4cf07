//! The baseline of `lockstep_bytes`: GGRS in its lockstep mode, on the seeded network.
//!
//! GGRS reads the real clock for its retries and reports, so the network's time is held to that
//! clock here, and the figure varies a little from run to run.

#![expect(clippy::disallowed_methods, reason = "GGRS runs on the real clock")]

use std::cell::Cell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::{Duration, Instant};

use ggrs::{
    GgrsEvent, GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, PredictRepeatLast,
    SessionBuilder, SessionState,
};
use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::{SeededNetwork, SeededSockets};
use instep::time::Time;
use instep::{Conditions, MemberId};

use crate::script::{Input, Script};

/// Its input delay is fixed. A shorter one stalls on the bad link, and costs more bytes a frame.
const INPUT_DELAY: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(120);

/// The bytes that all players send for a frame, over `frames` frames after a second's play.
pub fn bytes_per_frame(
    conditions: Conditions,
    rate: u32,
    scripts: Vec<Script>,
    frames: u32,
) -> f64 {
    let mut game = Game::new(conditions, rate, scripts);
    game.play_until(rate);
    let (bytes, start) = (game.network.sent_bytes(), game.now.get());
    game.play_until(rate + frames);
    let reached = f64::from(frames) / (game.now.get() - start).as_secs_f64();
    eprintln!("  GGRS ran at {reached:.1} of {rate} Hz");
    (game.network.sent_bytes() - bytes) as f64 / f64::from(frames)
}

struct Types;

impl ggrs::Config for Types {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = ();
    type Address = SocketAddr;
}

struct Game {
    network: SeededNetwork,
    players: Vec<Player>,
    /// The players take their frames in turn, this far apart.
    stagger: Duration,
    now: Rc<Cell<Time>>,
    epoch: Instant,
}

struct Player {
    session: P2PSession<Types>,
    script: Script,
    input: Input,
}

impl Game {
    fn new(conditions: Conditions, rate: u32, scripts: Vec<Script>) -> Self {
        let (network, now) = (SeededNetwork::new(0, conditions), Rc::<Cell<Time>>::default());
        let count = scripts.len();
        let sockets =
            Vec::from_iter((1..=count as u64).map(|id| network.add_sockets(MemberId(id))));
        let addresses: Vec<_> = sockets.iter().map(Sockets::local_address).collect();
        let join = |(sockets, mut script): (SeededSockets, Script)| {
            let mut builder = (SessionBuilder::new().with_num_players(count).unwrap())
                .with_fps(rate as usize)
                .unwrap()
                .with_max_prediction_window(0)
                .with_input_delay((INPUT_DELAY * rate).as_secs() as usize);
            for (handle, &address) in addresses.iter().enumerate() {
                let is_ours = address == sockets.local_address();
                let player = if is_ours { PlayerType::Local } else { PlayerType::Remote(address) };
                builder = builder.add_player(player, handle).unwrap();
            }
            let session = builder.start_p2p_session(Socket { sockets, now: now.clone() }).unwrap();
            Player { session, input: script.next_input(), script }
        };
        let players = sockets.into_iter().zip(scripts).map(join).collect();
        let stagger = Duration::from_secs(1) / rate / count as u32;
        Self { network, players, stagger, now, epoch: Instant::now() }
    }

    fn play_until(&mut self, frame: u32) {
        while self.players.iter().any(|player| player.session.current_frame() < frame as i32) {
            for (handle, player) in self.players.iter_mut().enumerate() {
                self.now.set(self.now.get() + self.stagger);
                let elapsed = self.now.get() - Time::ZERO;
                assert!(elapsed < PATIENCE, "GGRS is stuck");
                std::thread::sleep(elapsed.saturating_sub(self.epoch.elapsed()));
                player.frame(handle);
            }
        }
    }
}

impl Player {
    fn frame(&mut self, handle: usize) {
        let is_dropped = |event| matches!(event, GgrsEvent::Disconnected { .. });
        assert!(!self.session.events().any(is_dropped), "GGRS dropped a player");
        if self.session.current_state() == SessionState::Synchronizing {
            return self.session.poll_remote_clients();
        }
        self.session.add_local_input(handle, self.input).unwrap();
        for request in self.session.advance_frame().unwrap() {
            assert!(matches!(request, GgrsRequest::AdvanceFrame { .. }), "this is not lockstep");
            self.input = self.script.next_input();
        }
    }
}

/// Encodes a message as GGRS's own UDP socket does: one datagram of bincode 1.
struct Socket {
    sockets: SeededSockets,
    now: Rc<Cell<Time>>,
}

impl NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.sockets.send(self.now.get(), *to, &ggrs_bincode::serialize(message).unwrap());
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let receive = || {
            let (from, datagram) = self.sockets.receive(self.now.get())?;
            Some((from, ggrs_bincode::deserialize(datagram).unwrap()))
        };
        std::iter::from_fn(receive).collect()
    }
}
