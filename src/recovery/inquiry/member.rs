//! A member keeps its state at each desync until the host asks for it.

use std::collections::VecDeque;

use super::{Exchange, Finding, MAX_OPEN};
use crate::codec::Malformed;
use crate::codes::Evidence;
use crate::config::Limits;
use crate::job::Jobs;
use crate::sequence::Suspect;
use crate::store::View;
use crate::wire::{Download, Hearing, Message, Packs};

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
