//! How a host and a member each get both states of a desync, and compare them.
//!
//! The host sends its state as a delta from the last agreed checkpoint, and the member answers with
//! its own as a delta from that. This goes on beside the repair, and never holds it up.

use std::collections::VecDeque;

use blake3::Hash;

use crate::codec::Malformed;
use crate::codes::Evidence;
use crate::config::Limits;
use crate::ids::{MemberId, Version};
use crate::job::{Jobs, Task};
use crate::sequence::{Replica, Suspect};
use crate::store::{Comparison, Differences, Records, Summary, View};
use crate::time::Time;
use crate::wire::{Case, Desync, Download, Hearing, Message, Packs, Piece, Upload};

/// How many of one member's desyncs may be waiting for their report. Further ones get none.
const MAX_OPEN: usize = 4;

/// What an inquiry found.
pub(crate) struct Finding {
    pub case: Case,
    pub evidence: Evidence,
    pub differences: Differences,
}

/// One side's part: sending its own state, and receiving the other's.
struct Exchange {
    number: u32,
    case: Case,
    /// What goes before our pieces.
    opening: Option<Hearing>,
    upload: Option<Upload>,
    download: Option<Download>,
    comparison: Option<Task<Differences>>,
    /// Set when there is nothing to compare.
    gap: Option<Evidence>,
}

impl Exchange {
    fn new(number: u32, case: Case) -> Self {
        let gap = case.state.is_none().then_some(Evidence::HostForgot);
        Self { number, case, opening: None, upload: None, download: None, comparison: None, gap }
    }

    fn next_message(&mut self) -> Option<Message> {
        let piece = || Some(Hearing::Piece(self.upload.as_mut()?.next_piece()?));
        Some(Message::Inquiry(self.number, self.opening.take().or_else(piece)?))
    }

    fn handle_piece(&mut self, piece: Piece, jobs: &mut Jobs) -> Result<(), Malformed> {
        self.download.as_mut().map_or(Ok(()), |download| download.handle_piece(piece, jobs))
    }

    /// The other side's state, once, when it has come.
    fn take_theirs(&mut self) -> Result<Option<Records>, Malformed> {
        let Some(result) = self.download.as_ref().and_then(Download::result) else {
            return Ok(None);
        };
        let records = result.as_ref().map_err(Malformed::clone)?.records.clone();
        self.download = None;
        Ok(Some(records))
    }

    fn compare(&mut self, host: View, member: View, jobs: &mut Jobs) {
        let mut comparison = Comparison::new(host, member);
        self.comparison = Some(jobs.spawn(move || comparison.step()));
    }

    /// The finding, once.
    fn take_finding(&mut self) -> Option<Finding> {
        let (evidence, differences) = match self.gap.take() {
            Some(gap) => (gap, Differences::default()),
            None => {
                let done = self.comparison.take_if(|task| task.result().is_some())?;
                (Evidence::Compared, done.result()?.clone())
            }
        };
        Some(Finding { case: self.case.clone(), evidence, differences })
    }
}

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

/// A member's side of the inquiries into its desyncs.
#[derive(Default)]
pub(crate) struct Answering {
    suspects: VecDeque<Suspect>,
    current: Option<(Exchange, Option<View>)>,
}

impl Answering {
    /// Drops the inquiry of a link that has gone.
    pub fn adjourn(&mut self) {
        self.current = None;
    }

    pub fn keep(&mut self, suspect: Suspect) {
        self.suspects.truncate(MAX_OPEN - 1);
        self.suspects.push_front(suspect);
    }

    pub fn handle(
        &mut self,
        number: u32,
        hearing: Hearing,
        limits: &Limits,
        jobs: &mut Jobs,
    ) -> Result<(), Malformed> {
        match (hearing, &mut self.current) {
            (Hearing::Open(case), _) => {
                let index = self.suspects.iter().position(|ours| ours.desync == case.desync);
                let suspect = index.and_then(|index| self.suspects.remove(index));
                let mut exchange = Exchange::new(number, *case);
                match (exchange.case.state, &suspect) {
                    (Some(state), Some(Suspect { agreed, .. })) => {
                        exchange.download =
                            Some(Download::new(state, Some(agreed.clone()), limits)?);
                    }
                    (Some(_), None) => {
                        exchange.opening = Some(Hearing::Answer(None));
                        exchange.gap = Some(Evidence::MemberSilent);
                    }
                    (None, _) => {}
                }
                self.current = Some((exchange, suspect.map(|suspect| suspect.state)));
                Ok(())
            }
            (Hearing::Piece(piece), Some((exchange, _))) if exchange.number == number => {
                exchange.handle_piece(piece, jobs)
            }
            _ => Err(Malformed("a step of an inquiry was not due".into())),
        }
    }

    pub fn advance(&mut self, jobs: &mut Jobs) -> Result<Option<Finding>, Malformed> {
        let Some((exchange, ours)) = &mut self.current else { return Ok(None) };
        if let Some(theirs) = exchange.take_theirs()?.map(View::from)
            && let Some(ours) = ours.take()
        {
            exchange.opening = Some(Hearing::Answer(Some(ours.summary())));
            exchange.upload =
                Some(Packs::default().upload(ours.clone(), Some(theirs.clone()), jobs));
            exchange.compare(theirs, ours, jobs);
        }
        Ok(exchange.take_finding())
    }

    pub fn next_message(&mut self) -> Option<Message> {
        self.current.as_mut()?.0.next_message()
    }
}
