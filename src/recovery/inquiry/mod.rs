//! How a host and a member each get both states of a desync, and compare them.
//!
//! The host sends its state as a delta from the last agreed checkpoint, and the member answers with
//! its own as a delta from that. This goes on beside the repair, and never holds it up.

mod host;
mod member;

pub(crate) use self::host::Inquiries;
pub(crate) use self::member::Answering;
use crate::codec::Malformed;
use crate::codes::Evidence;
use crate::job::{Jobs, Task};
use crate::store::{Comparison, Differences, Records, View};
use crate::wire::{Case, Download, Hearing, Message, Piece, Upload};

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
