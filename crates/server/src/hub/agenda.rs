//! What the hub has yet to tell or ask the directory.
//!
//! The agenda has topics, and no data. A task is made from how things stand when its turn comes, so
//! a slow directory gets fewer of them, and an empty one is filled by raising every topic again.

use std::collections::{BTreeSet, VecDeque};

use instep::LobbyId;
use instep::quic::LinkId;

use super::Hub;
use super::client::Place;
use crate::clerk::{Outcome, Outcomes, Task, Tasks};

/// Few enough that the lease is renewed in time between two batches.
const TASKS_PER_BATCH: usize = 32;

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
    /// The clerk has a batch.
    is_busy: bool,
}

impl Agenda {
    pub fn raise(&mut self, topic: Topic) {
        match topic {
            _ if !self.topics.insert(topic.clone()) => {}
            Topic::Lease => self.order.push_front(topic),
            _ => self.order.push_back(topic),
        }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    fn pop(&mut self) -> Option<Topic> {
        self.order.pop_front().inspect(|topic| _ = self.topics.remove(topic))
    }
}

impl Hub {
    /// Work for the [`Clerk`](crate::Clerk). There is no more until its outcomes are back.
    pub fn poll_tasks(&mut self) -> Option<Tasks> {
        let mut tasks = Vec::new();
        while !self.agenda.is_busy
            && tasks.len() < TASKS_PER_BATCH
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
        self.agenda.is_busy |= !tasks.is_empty();
        (!tasks.is_empty()).then_some(Tasks(tasks))
    }

    /// Takes what came of the last tasks.
    pub fn handle_outcomes(&mut self, Outcomes { outcomes, is_cut_off, operations }: Outcomes) {
        (self.agenda.is_busy, self.metrics.directory_operations) = (false, operations);
        self.cluster.set_cut_off(self.now, is_cut_off);
        for outcome in outcomes {
            match outcome {
                Outcome::Renewed(renewal) => self.handle_renewal(renewal),
                Outcome::Resigned => self.cluster.has_resigned = true,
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
        self.agenda.order.retain(|topic| *topic == Topic::Lease);
        self.agenda.topics.retain(|topic| *topic == Topic::Lease);
        let joiners = self.clients.iter().filter(|(_, it)| matches!(it.place, Place::Finding(_)));
        let topics = (self.rooms.keys().map(|&lobby| Topic::Room(lobby)))
            .chain(joiners.map(|(&link, _)| Topic::Join(link)))
            .chain(self.listings.has_searches().then_some(Topic::Searches))
            .chain(self.queues.in_use().map(Topic::Queue));
        topics.for_each(|topic| self.agenda.raise(topic));
    }
}
