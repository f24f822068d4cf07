//! Two nodes that act at the same moment.

use std::sync::Arc;

use instep::MemberId;
use parking_lot::Mutex;

use super::*;
use crate::MemoryDirectory;

type Meddling = Box<dyn FnOnce() + Send>;

/// Lets another node act between a read and the swap that follows it.
struct Meddled(Arc<Mutex<MemoryDirectory>>, Option<Meddling>);

impl Directory for Meddled {
    fn renew(&mut self, now: Time, node: &str, record: &[u8]) -> Result<Vec<Entry>> {
        self.0.lock().renew(now, node, record)
    }

    fn resign(&mut self, node: &str) -> Result<()> {
        self.0.lock().resign(node)
    }

    fn read(&mut self, key: &str) -> Result<Vec<Entry>> {
        self.0.lock().read(key)
    }

    fn scan(&mut self, prefix: &str, bytes: usize) -> Result<Vec<Entry>> {
        self.0.lock().scan(prefix, bytes)
    }

    fn swap(
        &mut self,
        node: &str,
        key: &str,
        seen: &[Entry],
        value: Option<&[u8]>,
    ) -> Result<bool> {
        self.1.take().into_iter().for_each(|meddle| meddle());
        self.0.lock().swap(node, key, seen, value)
    }
}

fn node(port: u16) -> SocketAddr {
    ([10, 0, 0, 1], port).into()
}

/// What comes of node 2's task, when node 1 does its own in the middle of it.
fn overtaken(first: Task, second: Task) -> Outcome {
    let memory = Arc::<Mutex<MemoryDirectory>>::default();
    let open = |port, meddling| {
        let directory = Box::new(Meddled(memory.clone(), meddling));
        Clerk::open(directory, Time::ZERO, (node(port), Fingerprint([0; 16])), 0).unwrap()
    };
    let mut other = open(1, None);
    open(2, Some(Box::new(move || _ = other.perform(first)))).perform(second).unwrap()
}

#[test]
fn one_code_goes_to_one_node() {
    let claim = || Task::Claim { lobby: LobbyId(7), claim: Claim::default(), is_new: false };
    assert!(
        matches!(overtaken(claim(), claim()), Outcome::Claimed(_, holder) if holder == Some(node(1)))
    );
}

#[test]
fn one_vacancy_goes_to_one_player() {
    let share = |member| Share {
        waiting: vec![Waiter { number: None, member: MemberId(member) }],
        ..Share::default()
    };
    let offers = [(LobbyId(7), Offer { vacancies: 1, members: BTreeSet::new() })].into();
    let first = Task::Match("2-0".into(), Share { offers, ..share(1) });
    let Outcome::Matched(_, Some(round)) = overtaken(first, Task::Match("2-0".into(), share(2)))
    else {
        panic!("no round was played")
    };
    assert_eq!((round.moves, round.share.waiting.len()), (vec![], 1));
}
