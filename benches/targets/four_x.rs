//! The 4X state: a synthetic strategy game's, as 80-byte records or as one blob.
//!
//! At scale 1 it has a 100 x 100 grid of tiles, 500 units, 60 cities and ten players' fog, which is
//! 1,044,800 bytes. Fields are fixed-width and little-endian, and most have few values.

use instep::random::Random;

pub const RECORD_BYTES: usize = 80;

const PLAYERS: u64 = 10;
/// How far one player has seen one tile takes two bytes.
const FOG_TILES_PER_RECORD: usize = RECORD_BYTES / 2;
const UNITS: usize = 1;

/// A field's width in bytes, how many values it has, and how often in a hundred it is set.
type Field = (usize, u64, u64);

#[rustfmt::skip]
const TILE: &[Field] = &[
    (4, 12, 100),      // terrain
    (4, 8, 100),       // height
    (4, 4, 100),       // moisture
    (4, 6, 30),        // feature
    (4, 24, 15),       // resource
    (4, 10, 20),       // improvement
    (4, PLAYERS, 40),  // owner
    (4, 4, 100),       // food
    (4, 4, 100),       // production
    (4, 3, 50),        // gold
    (8, 64, 10),       // river edges
    (8, 64, 15),       // road edges
    (8, 60, 20),       // the city that works it
    (8, 200, 10),      // culture
    (8, 16, 5),        // flags
];

/// A unit's or a city's, after its id.
#[rustfmt::skip]
const PIECE: &[Field] = &[
    (4, PLAYERS, 100), // owner
    (4, 40, 100),      // kind
    (4, 100, 100),     // x
    (4, 100, 100),     // y
    (4, 100, 100),     // health
    (4, 6, 100),       // moves, or population
    (8, 500, 60),      // experience, or stock
    (8, 12, 50),       // order
    (8, 10_000, 30),   // the order's target
    (8, 1 << 16, 40),  // promotions, or buildings
    (8, 300, 100),     // the turn on which it was made
    (8, 16, 10),       // flags
];

#[derive(Clone, Copy)]
pub struct Record {
    pub table: &'static str,
    pub id: u64,
    pub bytes: [u8; RECORD_BYTES],
}

pub struct State {
    /// Tiles, units, cities and fog, each in the order of its ids.
    tables: [Vec<Record>; 4],
    next_unit: u64,
}

impl State {
    /// The same on every call, and about `scale` MiB.
    pub fn new(scale: u64) -> Self {
        let random = &mut Random::from_seed(0);
        let (tiles, units, cities) = (10_000 * scale, 500 * scale, 60 * scale);
        let fog = PLAYERS * tiles / FOG_TILES_PER_RECORD as u64;
        let tables = [
            (0..tiles).map(|id| record("tiles", id, &fields(TILE, random))).collect(),
            (0..units).map(|id| piece("units", id, random)).collect(),
            (0..cities).map(|id| piece("cities", id, random)).collect(),
            (0..fog).map(|id| record("fog", id, &fog_strip(random))).collect(),
        ];
        Self { tables, next_unit: units }
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.tables.iter().flatten()
    }

    /// Replaces the content of every record. None may have come or gone.
    pub fn load(&mut self, read: impl Fn(&str, u64) -> [u8; RECORD_BYTES]) {
        self.tables.iter_mut().flatten().for_each(|it| it.bytes = read(it.table, it.id));
    }

    /// Each table as a list, after its length.
    pub fn blob(&self) -> Vec<u8> {
        let bytes = self.tables.iter().map(|table| 4 + table.len() * RECORD_BYTES).sum();
        let mut blob = Vec::with_capacity(bytes);
        for table in &self.tables {
            blob.extend((table.len() as u32).to_le_bytes());
            table.iter().for_each(|record| blob.extend(record.bytes));
        }
        blob
    }

    /// One action: five edits and, three times in ten, a unit inserted or removed, which shifts the
    /// rest of the blob.
    pub fn act(&mut self, random: &mut Random) {
        self.edit(random);
        let units = &mut self.tables[UNITS];
        match random.below(100) {
            0..15 => {
                units.push(piece("units", self.next_unit, random));
                self.next_unit += 1;
            }
            15..30 if !units.is_empty() => {
                units.remove(random.below(units.len() as u64) as usize);
            }
            _ => {}
        }
    }

    /// Changes a field in each of five different records, drawn evenly from the whole state, and
    /// returns them.
    pub fn edit(&mut self, random: &mut Random) -> [Record; 5] {
        let count: usize = self.tables.iter().map(Vec::len).sum();
        let mut edited = [None; 5];
        std::array::from_fn(|nth| {
            let mut draws = std::iter::repeat_with(|| random.below(count as u64) as usize);
            edited[nth] = draws.find(|&index| !edited.contains(&Some(index)));
            let record = self.record_mut(edited[nth].unwrap());
            // In every table a field starts at each eighth byte. The first may be an id.
            record.bytes[8 * (1 + random.below(9) as usize)] ^= 1 + random.below(3) as u8;
            *record
        })
    }

    fn record_mut(&mut self, mut index: usize) -> &mut Record {
        for table in &mut self.tables {
            match index.checked_sub(table.len()) {
                Some(beyond) => index = beyond,
                None => return &mut table[index],
            }
        }
        panic!("the index is {index} past the last record");
    }
}

fn record(table: &'static str, id: u64, bytes: &[u8]) -> Record {
    Record { table, id, bytes: bytes.try_into().expect("the fields fill a record") }
}

fn piece(table: &'static str, id: u64, random: &mut Random) -> Record {
    record(table, id, &[&id.to_le_bytes()[..], &fields(PIECE, random)].concat())
}

fn fields(layout: &[Field], random: &mut Random) -> Vec<u8> {
    let field = |&(width, values, percent): &Field| {
        let value = if random.below(100) < percent { random.below(values) } else { 0 };
        value.to_le_bytes().into_iter().take(width)
    };
    layout.iter().flat_map(field).collect()
}

/// Runs of tiles that are unknown, explored or in sight.
fn fog_strip(random: &mut Random) -> Vec<u8> {
    let mut sight = 0;
    let tile = |_| {
        if random.below(12) == 0 {
            sight = random.below(3) as u16;
        }
        sight.to_le_bytes()
    };
    (0..FOG_TILES_PER_RECORD).flat_map(tile).collect()
}
