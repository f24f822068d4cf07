//! Tally: every action stirs its bytes and a shared roll into one number.

use instep::{Peer, Seat, Turn};

pub const MOVE: &[u8] = b"move";
pub const END_TURN: &[u8] = b"end turn";
/// The follow-up that the host owes after [`END_TURN`].
pub const START_TURN: &[u8] = b"start turn";
/// The host's game rejects this with [`ILLEGAL_CODE`].
pub const ILLEGAL: &[u8] = b"illegal";
pub const ILLEGAL_CODE: u32 = 77;
/// The host's game gets halfway through this, and aborts.
pub const THROW: &[u8] = b"throw";

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Game {
    pub seats: u64,
    pub turn: u64,
    pub is_between_turns: bool,
    pub tally: u64,
    pub actions: u64,
    /// In this turn.
    pub moves: u64,
    /// Stands for a large map. No action changes it.
    pub map: Vec<u8>,
    /// Stirred into every action, and in no record, so a load clears it.
    pub cache: u64,
}

impl Game {
    pub fn execute(&mut self, peer: &mut Peer, action: &[u8]) {
        let roll = peer.random().next_u64();
        self.tally = self.tally.rotate_left(7) ^ roll ^ action.len() as u64 ^ self.cache;
        self.actions += 1;
        match action {
            END_TURN => self.is_between_turns = true,
            START_TURN => {
                (self.turn, self.is_between_turns, self.moves) = (self.turn + 1, false, 0)
            }
            _ => self.moves += 1,
        }
    }

    pub fn turn(&self) -> Turn {
        let active = (!self.is_between_turns).then_some(Seat((self.turn % self.seats) as u32));
        Turn { id: self.turn, active: active.into_iter().collect() }
    }

    pub fn write(&self, peer: &mut Peer) {
        let fields = [
            self.seats,
            self.turn,
            self.is_between_turns.into(),
            self.tally,
            self.actions,
            self.moves,
        ];
        peer.write("game", 0, fields.map(u64::to_le_bytes).as_flattened()).unwrap();
    }

    pub fn write_all(&self, peer: &mut Peer) {
        self.write(peer);
        peer.write("map", 0, &self.map).unwrap();
    }

    pub fn read(peer: &Peer) -> Self {
        let record = |table| peer.read(table, 0).unwrap().unwrap();
        let field = |index: usize| u64::from_le_bytes(record("game").as_chunks().0[index]);
        let [seats, turn, between, tally, actions, moves] = std::array::from_fn(field);
        Self {
            seats,
            turn,
            is_between_turns: between == 1,
            tally,
            actions,
            moves,
            map: record("map").into(),
            cache: 0,
        }
    }
}
