//! A thousand planted desyncs, each of which the reports must place exactly.

use std::collections::BTreeMap;

use crate::support::*;

/// A host keeps the reports of so many.
const MEMBERS: usize = 8;
const ROUNDS: usize = 500usize.div_ceil(MEMBERS);
const MAX_BEHIND: usize = 200;

type Key = (&'static str, u64);

/// A game whose actions are seeds. Each edits five places, and sometimes inserts or removes bytes.
#[derive(Clone)]
struct World(BTreeMap<Key, Vec<u8>>);

fn below(bound: usize, random: &mut Random) -> usize {
    random.below(bound as u64) as usize
}

/// Wide fields with few values, as a game's are.
fn fields(bytes: usize, random: &mut Random) -> Vec<u8> {
    let mut content = vec![0; bytes];
    random.fill(&mut content);
    content.iter_mut().enumerate().for_each(|(at, byte)| *byte &= if at % 4 == 0 { 7 } else { 0 });
    content
}

impl World {
    fn pick(&self, random: &mut Random) -> Key {
        *self.0.keys().nth(below(self.0.len(), random)).unwrap()
    }

    fn execute(&mut self, peer: &mut Peer, action: &[u8]) {
        let random = &mut Random::from_seed(u64::from_le_bytes(action.try_into().unwrap()));
        let mut keys = [(); 5].map(|()| self.pick(random)).to_vec();
        for key in &keys {
            let content = self.0.get_mut(key).unwrap();
            let at = below(content.len(), random);
            content[at] ^= 1;
        }
        let content = self.0.get_mut(&keys[0]).unwrap();
        let (at, count) = (below(content.len(), random), 1 + below(40, random));
        match below(6, random) {
            0 => drop(content.splice(at..at, fields(count, random))),
            1 if at > 8 => drop(content.drain(at..content.len().min(at + count))),
            _ => {}
        }
        keys.dedup();
        keys.iter().for_each(|&key| self.write(peer, key));
    }

    fn write(&self, peer: &mut Peer, key @ (table, id): Key) {
        peer.write(table, id, &self.0[&key]).unwrap();
    }

    /// Damages a record, and says where a report has to find the damage.
    fn plant(&mut self, peer: &mut Peer, random: &mut Random) -> Planted {
        let key @ (table, id) = self.pick(random);
        let content = self.0.get_mut(&key).unwrap();
        let right = content.clone();
        let at = below(content.len(), random);
        let count = (1 + below(40, random)).min(content.len() - at);
        let (removed, added) = match below(3, random) {
            0 => (0, count),
            // Otherwise the same bytes could be said to have gone from further on.
            1 if content.get(at + count) != Some(&content[at]) => (count, 0),
            _ => (count.min(8), count.min(8)),
        };
        let wrong = (0..added).map(|nth| right[at + nth] ^ 0x80);
        content.splice(at..at + removed, wrong);
        let span = |at: usize, count: usize| at as u32..(at + count) as u32;
        let mut ranges = vec![ByteRange { host: span(at, removed), member: span(at, added) }];

        // A second wrong byte, which can only be found by aligning what lies between.
        let later = below(right.len(), random);
        if later > at + 200 {
            let shifted = later + added - removed;
            content[shifted] ^= 0x80;
            ranges.push(ByteRange { host: span(later, 1), member: span(shifted, 1) });
        }
        let contents = [right, content.clone()];
        self.write(peer, key);
        Planted { table, id, ranges, contents }
    }
}

struct Planted {
    table: &'static str,
    id: u64,
    ranges: Vec<ByteRange>,
    /// The host's and the member's.
    contents: [Vec<u8>; 2],
}

/// Players who only load, unless a round has them execute.
struct Match {
    table: Table,
    worlds: Vec<World>,
}

impl Match {
    fn new(world: World) -> Self {
        let table = Table::lobby_with(1 + MEMBERS, |config| {
            (config.repair_attempts, config.no_reload_all) = (ROUNDS as u32, true);
            // Repairs in quick succession wait ever longer, and no seat is to change meanwhile.
            config.timeouts.takeover = secs(3600);
        });
        let seats = table.seats();
        let mut host = table[HOST].peer();
        host.begin_match(7, seats).unwrap();
        world.0.keys().for_each(|&key| world.write(&mut host, key));
        host.commit(Turn::default(), CheckpointChoice::Yes).unwrap();
        drop(host);
        let mut this = Self { table, worlds: vec![world; 1 + MEMBERS] };
        this.until_in_step(|_| true);
        this
    }

    /// The host makes a burst of actions. Each member goes wrong in one of the first few.
    fn round(&mut self, behind: usize, random: &mut Random) {
        let actions = (0..=behind).map(|_| {
            let (mut host, action) = (self.table[HOST].peer(), random.next_u64().to_le_bytes());
            host.begin_action(None, &action).unwrap();
            self.worlds[HOST].execute(&mut host, &action);
            (host.commit(Turn::default(), CheckpointChoice::Yes).unwrap(), action)
        });
        let actions: Vec<_> = actions.collect();
        self.table.clock.advance(secs(1));

        let cases = (1..=MEMBERS).map(|index| {
            let (bad, action) = actions[below(actions.len().min(3), random)];
            let (mut peer, world) = (self.table[index].peer(), &mut self.worlds[index]);
            loop {
                let entry = peer.next_entry().unwrap().expect("the burst has arrived");
                world.execute(&mut peer, entry.bytes());
                let planted = (entry.version == bad).then(|| world.plant(&mut peer, random));
                peer.applied().unwrap();
                if let Some(planted) = planted {
                    return (index, bad, action, planted);
                }
            }
        });
        let cases: Vec<_> = cases.collect();
        let reports = |table: &Table, index: usize| {
            [HOST, index].map(|holder| table[holder].peer().desync_report(table[index].id))
        };

        let mut found = BTreeMap::new();
        self.until_in_step(|table| {
            for index in 1..=MEMBERS {
                let reports = reports(table, index).into_iter().enumerate();
                let fresh = reports.filter_map(|(side, report)| Some(((index, side), report?)));
                found.extend(fresh.filter(|(_, report)| report.version >= actions[0].0));
            }
            found.len() == 2 * MEMBERS
        });
        for ((index, _), report) in found {
            let (_, bad, action, planted) = &cases[index - 1];
            assert_eq!(
                (report.version, report.agreed.0 + 1, report.evidence, report.member),
                (*bad, bad.0, Evidence::Compared, self.table[index].id)
            );
            assert_eq!(report.action.as_ref().unwrap().bytes, action[..]);
            let [Difference { table, id, host, member, ranges, .. }] = &report.differences[..]
            else {
                panic!("{} records differ at {bad}", report.differences.len());
            };
            assert_eq!((&**table, *id, ranges), (planted.table, planted.id, &planted.ranges));
            assert!(
                [host, member].map(Option::as_deref)
                    == planted.contents.each_ref().map(|it| Some(&it[..]))
            );
        }
    }

    fn until_in_step(&mut self, mut is_done: impl FnMut(&Table) -> bool) {
        for _ in 0..300 {
            self.table.clock.advance(secs(1));
            for (player, world) in self.table.players.iter().zip(&mut self.worlds) {
                let mut peer = player.peer();
                peer.update();
                while let Some(event) = peer.next_event() {
                    let Event::Load { load, .. } = event else { continue };
                    for (&(table, id), content) in &mut world.0 {
                        peer.read(table, id).unwrap().unwrap().clone_into(content);
                    }
                    peer.loaded(load).unwrap();
                }
            }
            let (table, host) = (&self.table, self.table[HOST].position());
            if is_done(table)
                && table[HOST].peer().is_host_ready()
                && table.players.iter().all(|player| player.position() == host)
            {
                return;
            }
        }
        panic!("a repair or a report never came");
    }
}

fn plant_and_find(world: World, random: &mut Random) {
    let mut game = Match::new(world);
    for round in 0..ROUNDS {
        let behind =
            if round % 16 == 0 { MAX_BEHIND } else { below(MAX_BEHIND, random) >> (round % 6) };
        game.round(behind, random);
    }
}

#[test]
fn five_hundred_desyncs_in_a_large_blob_are_each_placed_exactly() {
    let random = &mut Random::from_seed(1);
    plant_and_find(World([(("map", 0), fields(3_000_000, random))].into()), random);
}

#[test]
fn five_hundred_desyncs_among_small_records_are_each_placed_exactly() {
    let random = &mut Random::from_seed(2);
    let keys = ["cities", "tiles", "units"]
        .into_iter()
        .flat_map(|table| (0..400).map(move |id| (table, id)));
    plant_and_find(World(keys.map(|key| (key, fields(80, random))).collect()), random);
}
