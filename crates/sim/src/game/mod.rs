//! The simulated game. Its state holds its own history, so that two histories can be compared.

mod arena;

use instep::{Peer, Seat, Turn};

pub use self::arena::{Arena, Control, Order, Stamp};

/// Names one action or input. No two in a run have the same.
pub type Tag = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Move,
    /// Changes the map.
    Build,
    EndTurn,
    /// The follow-up that the host owes once every seat has ended its turn.
    StartTurn,
    /// The host's game rejects it.
    Illegal,
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    pub kind: Kind,
    pub tag: Tag,
    /// The seed of the match that it was made for.
    pub seed: u64,
}

impl Action {
    pub fn encode(self, padding_bytes: usize) -> Vec<u8> {
        let mut bytes = encode(&[self.kind as u64, self.tag, self.seed]);
        bytes.resize(bytes.len() + padding_bytes, 0);
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Self {
        use Kind::*;
        let [kind, tag, seed] = decode(&bytes[..24]).try_into().unwrap();
        Self { kind: [Move, Build, EndTurn, StartTurn, Illegal][kind as usize], tag, seed }
    }
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Game {
    pub seed: u64,
    pub seats: u64,
    pub is_simultaneous: bool,
    pub turn: u64,
    /// A bit for each seat that has yet to end this turn.
    pub active: u64,
    /// Every action's tag and roll, stirred together.
    pub tally: u64,
    /// Zero, until a desync is planted.
    pub flaw: u64,
    /// The actions or taps so far.
    pub journal: Vec<Tag>,
    pub map: Vec<u8>,
    /// The store does not have the map as it is.
    pub is_map_dirty: bool,
    /// `None` in a match of turns.
    pub arena: Option<Arena>,
}

impl Game {
    pub fn new(seed: u64, seats: u64, is_simultaneous: bool, map: Vec<u8>) -> Self {
        let mut game = Self { seed, seats, is_simultaneous, map, ..Self::default() };
        game.is_map_dirty = true;
        game.start_turn();
        game
    }

    pub fn execute(&mut self, peer: &mut Peer, seat: Option<Seat>, action: Action) {
        let roll = peer.random().next_u64();
        self.stir(roll ^ action.tag);
        self.journal.push(action.tag);
        match action.kind {
            Kind::Build => self.build(roll),
            Kind::EndTurn => self.active &= !(1 << seat.unwrap().0),
            Kind::StartTurn => self.start_turn(),
            Kind::Move | Kind::Illegal => {}
        }
    }

    fn stir(&mut self, number: u64) {
        self.tally = self.tally.rotate_left(7) ^ number;
    }

    fn build(&mut self, roll: u64) {
        let place = roll as usize % (self.map.len() + 1);
        self.map.splice(place..place, roll.to_le_bytes());
        self.is_map_dirty = true;
    }

    fn start_turn(&mut self) {
        self.turn += 1;
        self.active = match self.is_simultaneous {
            true => (1 << self.seats) - 1,
            false => 1 << (self.turn % self.seats),
        };
    }

    pub fn active_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        let active = self.active;
        (0..self.seats as u32).filter(move |seat| active >> seat & 1 == 1).map(Seat)
    }

    pub fn turn(&self) -> Turn {
        match self.arena {
            None => Turn { id: self.turn, active: self.active_seats().collect() },
            Some(_) => Turn::default(),
        }
    }

    pub fn write(&mut self, peer: &mut Peer) {
        let Self { seed, seats, is_simultaneous, turn, active, tally, flaw, .. } = *self;
        let fields = [seed, seats, is_simultaneous.into(), turn, active, tally, flaw];
        peer.write("game", 0, &encode(&fields)).unwrap();
        peer.write("journal", 0, &encode(&self.journal)).unwrap();
        if std::mem::take(&mut self.is_map_dirty) {
            peer.write("map", 0, &self.map).unwrap();
        }
        self.arena.iter_mut().for_each(|arena| arena.write(peer));
    }

    pub fn read(peer: &Peer) -> Self {
        let mut game = Self::default();
        for table in peer.tables().unwrap() {
            peer.ids(table).unwrap().for_each(|id| game.read_record(peer, table, id));
        }
        game
    }

    pub fn read_record(&mut self, peer: &Peer, table: &str, id: u64) {
        match (table, peer.read(table, id).unwrap()) {
            ("game", Some(record)) => {
                let simultaneous;
                [
                    self.seed,
                    self.seats,
                    simultaneous,
                    self.turn,
                    self.active,
                    self.tally,
                    self.flaw,
                ] = decode(record).try_into().unwrap();
                self.is_simultaneous = simultaneous == 1;
            }
            ("journal", Some(record)) => self.journal = decode(record),
            ("map", Some(record)) => self.map = record.into(),
            ("arena", Some(record)) => self.arena.get_or_insert_default().read_fields(record),
            ("unit", record) => self.arena.get_or_insert_default().read_unit(id, record),
            _ => panic!("no game writes or removes {table:?} {id}"),
        }
    }

    /// Tells the states of one match apart. Every change of the map changes its length.
    pub fn fingerprint(&self) -> u64 {
        let lengths = [self.map.len() as u64, self.journal.len() as u64];
        let numbers = [self.tally].into_iter().chain(lengths).chain(self.arena().numbers());
        numbers.fold(0, |sum, number| (sum.rotate_left(7) ^ number).wrapping_mul(0x9e37_79b9))
    }
}

fn encode(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn decode(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().map(|&number| u64::from_le_bytes(number)).collect()
}
