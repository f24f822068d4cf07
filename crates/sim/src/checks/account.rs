//! What one game has been told, held against what it has executed.

use std::collections::{BTreeMap, BTreeSet};

use instep::{MemberId, Rejection, RequestId};

use crate::game::{Game, Tag};

#[derive(Default)]
pub struct Account {
    id: MemberId,
    /// The requests that have no outcome yet. A choice has no tag.
    open: BTreeMap<RequestId, Option<Tag>>,
    /// The longest journal that it has had of this match, since it was last told of a replacement.
    journal: Vec<Tag>,
    /// Actions that it was told were applied, and that its game has yet to show.
    applied: Vec<Tag>,
    rejected: BTreeSet<Tag>,
}

impl Account {
    pub fn new(id: MemberId) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn open_requests(&self) -> usize {
        self.open.len()
    }

    pub fn requested(&mut self, request: RequestId, tag: Option<Tag>) {
        let is_new = self.open.insert(request, tag).is_none();
        assert!(is_new, "peer {} was given the request id {request} twice", self.id);
    }

    /// Takes a request's outcome, and gives its action.
    pub fn settled(&mut self, request: RequestId, rejection: Option<Rejection>) -> Option<Tag> {
        let id = self.id;
        let tag = self.open.remove(&request);
        let tag =
            tag.unwrap_or_else(|| panic!("request {request} of peer {id} had two outcomes"))?;
        match rejection {
            None => self.applied.push(tag),
            Some(Rejection::Abandoned) => {}
            Some(_) => {
                self.rejected.insert(tag);
                let is_executed = self.journal.contains(&tag);
                assert!(!is_executed, "peer {id} executed action {tag}, and heard it was rejected");
            }
        }
        Some(tag)
    }

    /// The game was told that its history is replaced, or that another match starts.
    pub fn start_over(&mut self) {
        *self = Self { open: std::mem::take(&mut self.open), ..Self::new(self.id) };
    }

    /// The game's journal has changed from its entry `from` on.
    pub fn check_journal(&mut self, game: &Game, from: usize) {
        let id = self.id;
        for (index, &tag) in game.journal.iter().enumerate().skip(from) {
            if let Some(&had) = self.journal.get(index) {
                assert!(had == tag, "peer {id} was not told that action {tag} replaced {had}");
                continue;
            }
            assert!(!self.journal.contains(&tag), "peer {id} executed action {tag} twice");
            let is_rejected = self.rejected.contains(&tag);
            assert!(
                !is_rejected,
                "peer {id} heard that action {tag} was rejected, and executed it"
            );
            self.journal.push(tag);
        }
    }

    /// The game has loaded all that it was asked to.
    pub fn check_applied(&mut self) {
        for tag in self.applied.drain(..) {
            let is_executed = self.journal.contains(&tag);
            assert!(is_executed, "peer {} heard of action {tag} as applied, but lacks it", self.id);
        }
    }

    /// The game has applied the match's end.
    pub fn check_finished(&mut self, game: &Game) {
        self.check_applied();
        assert!(self.journal == game.journal, "peer {} was not told of lost actions", self.id);
    }
}
