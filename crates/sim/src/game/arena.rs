//! What the game has in real time: frames, inputs, and units that come and go.

use std::collections::{BTreeMap, BTreeSet};

use instep::{MemberId, Peer, Seat};

use super::{Game, Tag, decode, encode};

/// There are so few that each is often removed and made again.
const UNITS: u64 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// Held state, of which only the latest matters.
    Stick,
    /// Counts exactly once.
    Tap,
    /// A tap that changes the map.
    Build,
}

/// One input. It says where it belongs, so that any game can tell if it has gone astray.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub control: Control,
    pub stamp: Stamp,
    pub seat: Seat,
    /// The seed of the match that it was made for.
    pub seed: u64,
    pub padding_bytes: u64,
}

/// Who made an input, and when: tags only grow.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub author: MemberId,
    pub tag: Tag,
}

impl Order {
    pub const HEAD_BYTES: usize = 24;

    pub fn encode(self) -> Vec<u8> {
        let Self { control, stamp: Stamp { author, tag }, seat, seed, padding_bytes } = self;
        let small = control as u64 | author.0 << 8 | u64::from(seat.0) << 16 | padding_bytes << 32;
        let mut bytes = encode(&[small, tag, seed]);
        bytes.resize(Self::HEAD_BYTES + padding_bytes as usize, tag as u8);
        bytes
    }

    /// `None` unless the bytes are exactly what [`Self::encode`] gives.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let [small, tag, seed] = decode(bytes.get(..Self::HEAD_BYTES)?).try_into().ok()?;
        let order = Self {
            control: *[Control::Stick, Control::Tap, Control::Build].get(small as u8 as usize)?,
            stamp: Stamp { author: MemberId(small >> 8 & 0xff), tag },
            seat: Seat((small >> 16) as u16 as u32),
            seed,
            padding_bytes: (bytes.len() - Self::HEAD_BYTES) as u64,
        };
        (order.encode() == bytes).then_some(order)
    }
}

/// A seat's latest inputs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Hand {
    pub stick: Stamp,
    pub tap: Stamp,
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Arena {
    /// The last frame or tick that it has had.
    pub frame: u64,
    pub hands: Vec<Hand>,
    /// A record each.
    units: BTreeMap<u64, u64>,
    /// The units that the store does not have as they are.
    dirty: BTreeSet<u64>,
}

impl Arena {
    pub fn new(seats: u64) -> Self {
        Self { hands: vec![Hand::default(); seats as usize], ..Self::default() }
    }

    fn fields(&self) -> impl Iterator<Item = u64> {
        let stamps = self.hands.iter().flat_map(|hand| [hand.stick, hand.tap]);
        [self.frame].into_iter().chain(stamps.flat_map(|stamp| [stamp.author.0, stamp.tag]))
    }

    /// All that it holds.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.fields().chain(self.units.iter().flat_map(|(&id, &value)| [id, value]))
    }

    pub fn write(&mut self, peer: &mut Peer) {
        peer.write("arena", 0, &encode(&Vec::from_iter(self.fields()))).unwrap();
        for id in std::mem::take(&mut self.dirty) {
            match self.units.get(&id) {
                Some(&value) => peer.write("unit", id, &encode(&[value])).unwrap(),
                None => peer.remove("unit", id).unwrap(),
            }
        }
    }

    pub fn read_fields(&mut self, record: &[u8]) {
        let numbers = decode(record);
        let stamp = |author, tag| Stamp { author: MemberId(author), tag };
        let hand = |&[a, b, c, d]: &[u64; 4]| Hand { stick: stamp(a, b), tap: stamp(c, d) };
        self.frame = numbers[0];
        self.hands = numbers[1..].as_chunks().0.iter().map(hand).collect();
    }

    pub fn read_unit(&mut self, id: u64, record: Option<&[u8]>) {
        self.set_unit(id, record.map(|record| decode(record)[0]));
    }

    fn set_unit(&mut self, id: u64, value: Option<u64>) {
        match value {
            Some(value) => self.units.insert(id, value),
            None => self.units.remove(&id),
        };
    }
}

impl Game {
    pub fn arena(&self) -> &Arena {
        self.arena.as_ref().expect("the match is in real time")
    }

    /// Executes the frame in hand, whose inputs are `orders`.
    pub fn step(&mut self, peer: &mut Peer, orders: &[Order]) {
        let roll = peer.random().next_u64();
        self.stir(roll);
        for seat in (0..self.seats as u32).map(Seat) {
            self.stir(peer.presence(seat).unwrap() as u64);
        }
        for order in orders {
            self.stir(order.stamp.tag);
            if order.control == Control::Build {
                self.build(self.tally);
            }
        }

        let arena = self.arena.as_mut().expect("the match is in real time");
        for order in orders {
            let hand = &mut arena.hands[order.seat.0 as usize];
            if order.control == Control::Stick {
                hand.stick = order.stamp;
            } else {
                hand.tap = order.stamp;
                self.journal.push(order.stamp.tag);
            }
        }
        let id = roll % UNITS;
        arena.set_unit(id, Some(self.tally).filter(|_| roll >> 62 != 0));
        arena.dirty.insert(id);
        arena.frame += 1;
    }
}
