//! The host opens each inquiry, once it has heard the witnesses.

use std::collections::VecDeque;

use blake3::Hash;

use super::{Exchange, Finding, MAX_OPEN};
use crate::codec::Malformed;
use crate::codes::Evidence;
use crate::config::Limits;
use crate::ids::{MemberId, Version};
use crate::job::{Jobs, Task};
use crate::sequence::Replica;
use crate::store::{Records, Summary, View};
use crate::time::Time;
use crate::wire::{Case, Desync, Download, Hearing, Message, Packs};

/// A host's inquiries into one member's desyncs. They are heard one at a time.
#[derive(Default)]
pub(crate) struct Inquiries {
    open: VecDeque<Inquiry>,
    last_number: u32,
}

struct Inquiry {
    exchange: Exchange,
    ours: Option<Task<Records>>,
    agreed: Option<View>,
    step: Step,
    /// When the step is over at the latest.
    deadline: Time,
}

#[derive(PartialEq)]
enum Step {
    /// Other members may yet get as far as the desync.
    Gathering,
    Ready,
    AwaitingAnswer,
    Receiving,
}

impl Inquiries {
    /// Takes hold of what the report needs, before the store lets go of it. Witnesses are waited
    /// for until `deadline`.
    pub fn open(&mut self, desync: Desync, replica: &Replica, deadline: Time, jobs: &mut Jobs) {
        if self.open.len() >= MAX_OPEN {
            return;
        }
        let view = replica.store.view_at(desync.version);
        let action = replica.log.get(desync.version).and_then(|at| at.entry.action()).cloned();
        let state = view.as_ref().map(View::summary);
        self.last_number = self.last_number.wrapping_add(1);
        let case = Case { desync, action, witnesses: Vec::new(), state };
        self.open.push_back(Inquiry {
            exchange: Exchange::new(self.last_number, case),
            ours: view.map(|mut view| jobs.spawn(move || view.step())),
            agreed: replica.view_of(desync.agreed),
            step: Step::Gathering,
            deadline,
        });
    }

    /// `witnesses` gives those at a version and whether more are to come, while the match lasts.
    pub fn gather(
        &mut self,
        now: Time,
        witnesses: impl Fn(Version) -> Option<(Vec<(MemberId, Option<Hash>)>, bool)>,
    ) {
        for inquiry in self.open.iter_mut().filter(|inquiry| inquiry.step == Step::Gathering) {
            let case = &mut inquiry.exchange.case;
            let mut is_awaited = false;
            if let Some(latest) = witnesses(case.desync.version) {
                (case.witnesses, is_awaited) = latest;
            }
            if !is_awaited || now >= inquiry.deadline {
                inquiry.step = Step::Ready;
            }
        }
    }

    pub fn handle(
        &mut self,
        number: u32,
        hearing: Hearing,
        limits: &Limits,
        jobs: &mut Jobs,
    ) -> Result<(), Malformed> {
        // One that timed out may still be arriving.
        let Some(inquiry) = self.open.front_mut().filter(|it| it.exchange.number == number) else {
            return Ok(());
        };
        let Inquiry { exchange, ours, step, .. } = inquiry;
        match (hearing, &*step, ours.as_ref().and_then(Task::result)) {
            (Hearing::Answer(state), Step::AwaitingAnswer, Some(ours)) => {
                *step = Step::Receiving;
                match state.filter(|state| is_plausible(state, ours)) {
                    Some(state) => {
                        exchange.download = Some(Download::new(state, Some(ours.clone()), limits)?);
                    }
                    None => exchange.gap = Some(Evidence::MemberSilent),
                }
                Ok(())
            }
            (Hearing::Piece(piece), Step::Receiving, _) => exchange.handle_piece(piece, jobs),
            _ => Err(Malformed("a step of an inquiry was not due".into())),
        }
    }

    /// Moves the oldest inquiry on. One that starts now has until `deadline`.
    pub fn advance(
        &mut self,
        (now, deadline): (Time, Time),
        jobs: &mut Jobs,
    ) -> Result<Option<Finding>, Malformed> {
        let Some(inquiry) = self.open.front_mut() else { return Ok(None) };
        let exchange = &mut inquiry.exchange;
        let ours = inquiry.ours.as_ref().and_then(Task::result).cloned().map(View::from);
        match inquiry.step {
            Step::Ready if ours.is_some() || inquiry.ours.is_none() => {
                let agreed = inquiry.agreed.take();
                exchange.opening = Some(Hearing::Open(Box::new(exchange.case.clone())));
                exchange.upload = ours.map(|ours| Packs::default().upload(ours, agreed, jobs));
                (inquiry.step, inquiry.deadline) = (Step::AwaitingAnswer, deadline);
                return Ok(None);
            }
            Step::Gathering | Step::Ready => return Ok(None),
            _ if now >= inquiry.deadline => {
                exchange.gap.get_or_insert(Evidence::MemberSilent);
            }
            // The member is to hear of it first.
            _ if exchange.opening.is_some() => return Ok(None),
            _ => {}
        }
        if let Some((theirs, ours)) = exchange.take_theirs()?.zip(ours) {
            exchange.compare(ours, theirs.into(), jobs);
        }
        Ok(exchange.take_finding().inspect(|_| drop(self.open.pop_front())))
    }

    pub fn next_message(&mut self) -> Option<Message> {
        self.open.front_mut()?.exchange.next_message()
    }

    /// What is known of the inquiries into a member whose link has gone.
    pub fn abandon(self) -> impl Iterator<Item = Finding> {
        self.open.into_iter().filter_map(|Inquiry { mut exchange, .. }| {
            exchange.gap.get_or_insert(Evidence::MemberSilent);
            exchange.take_finding()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }
}

/// A member cannot make us hold much more than our own state.
fn is_plausible(theirs: &Summary, ours: &Records) -> bool {
    let ours = ours.totals();
    theirs.bytes <= 2 * ours.bytes as u64 + (1 << 20)
        && theirs.records <= 2 * ours.records as u64 + 1024
}
