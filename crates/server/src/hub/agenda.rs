//! What the hub has yet to tell or ask the directory.
//!
//! The agenda has topics, and no data. A task is made from how things stand when its turn comes, so
//! a slow directory gets fewer of them, and an empty one is filled by raising every topic again.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use instep::LobbyId;
use instep::quic::LinkId;
use instep::time::Time;

use super::Hub;
use super::client::Place;
use crate::clerk::{Outcome, Outcomes, Task, Tasks};

const LARGEST_BATCH: usize = 32;
/// A batch is sized to take this long, so that the lease is renewed in time between two.
const BATCH_TIME: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Lease,
    Room(LobbyId),
    Join(LinkId),
    Searches,
    Queue(String),
}

#[derive(Default)]
pub struct Agenda {
    order: VecDeque<Topic>,
    topics: BTreeSet<Topic>,
    /// While the clerk has a batch: since when, and its size.
    batch: Option<(Time, usize)>,
    /// What each task of the last batch took.
    task_time: Duration,
}

impl Agenda {
    pub fn raise(&mut self, topic: Topic) {
        match topic {
            _ if !self.topics.insert(topic.clone()) => {}
            Topic::Lease => self.order.push_front(topic),
            _ => self.order.push_back(topic),
        }
    }

    /// Drops all its topics if it has more than `most`, and says whether it did.
    pub fn shed(&mut self, most: usize) -> bool {
        let is_swamped = self.order.len() > most;
        if is_swamped {
            (self.order, self.topics) = Default::default();
        }
        is_swamped
    }

    fn pop(&mut self) -> Option<Topic> {
        self.order.pop_front().inspect(|topic| _ = self.topics.remove(topic))
    }
}

impl Hub {
    /// Work for the [`Clerk`](crate::Clerk). There is no more until its outcomes are back.
    pub fn poll_tasks(&mut self) -> Option<Tasks> {
        // When we are cut off only the renewal takes time. There is always room beside that one.
        let size = match self.cluster.is_cut_off {
            true => LARGEST_BATCH,
            false => BATCH_TIME.div_duration_f32(self.agenda.task_time) as usize,
        };
        let mut tasks = Vec::new();
        while self.agenda.batch.is_none()
            && tasks.len() < size.clamp(2, LARGEST_BATCH)
            && let Some(topic) = self.agenda.pop()
        {
            tasks.extend(match topic {
                Topic::Lease => Some(self.lease_task()),
                _ if self.is_stopping => None,
                Topic::Room(lobby) => Some(self.room_task(lobby)),
                Topic::Join(link) => self.join_task(link),
                Topic::Searches => Some(Task::Scan),
                Topic::Queue(name) => Some(self.queue_task(name)),
            });
        }
        if tasks.is_empty() {
            return None;
        }
        self.agenda.batch = Some((self.now, tasks.len()));
        Some(Tasks(tasks))
    }

    /// Takes what came of the last tasks.
    pub fn handle_outcomes(&mut self, Outcomes { outcomes, is_cut_off, operations }: Outcomes) {
        if let Some((since, size)) = self.agenda.batch.take() {
            self.agenda.task_time = (self.now - since) / size as u32;
        }
        self.metrics.directory_operations = operations;
        self.cluster.set_cut_off(self.now, is_cut_off);
        for outcome in outcomes {
            match outcome {
                Outcome::Renewed(renewal) => self.handle_renewal(renewal),
                Outcome::Resigned(renewal) => self.handle_resigned(renewal),
                Outcome::Claimed(lobby, holder) => self.handle_claim(lobby, holder),
                Outcome::Found(link, lobby, holder) => self.handle_found(link, lobby, holder),
                Outcome::Scanned(listings) => self.answer_searches(&listings),
                Outcome::Matched(name, round) => self.handle_round(name, round),
            }
            self.drop_doomed();
        }
    }

    /// For a directory that has none of our entries.
    pub(super) fn raise_everything(&mut self) {
        let joiners = self.clients.iter().filter(|(_, it)| matches!(it.place, Place::Finding(_)));
        let topics = (self.rooms.keys().map(|&lobby| Topic::Room(lobby)))
            .chain(joiners.map(|(&link, _)| Topic::Join(link)))
            .chain(self.listings.has_searches().then_some(Topic::Searches))
            .chain(self.queues.in_use().map(Topic::Queue));
        topics.for_each(|topic| self.agenda.raise(topic));
    }
}
