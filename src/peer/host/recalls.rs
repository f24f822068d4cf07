//! How the host gives a member that records the entries that it missed.

use std::time::Duration;

use crate::codec::Malformed;
use crate::peer::context::Context;
use crate::time::Time;
use crate::wire::{Message, Recall, ToMember};

/// One member's latest question. Asking costs it nothing, so the answers keep to the rate at which
/// it may send.
#[derive(Default)]
pub(super) struct Recalls {
    asked: Option<Recall>,
    next_answer_at: Time,
}

impl Recalls {
    pub fn handle(&mut self, recall: Recall) -> Result<(), Malformed> {
        if recall.places.len() > Recall::MAX_PLACES {
            return Err(Malformed(format!("a recall names {} entries", recall.places.len())));
        }
        self.asked = Some(recall);
        Ok(())
    }

    /// For when the bulk lane has room.
    pub fn next_message(&mut self, cx: &Context) -> Option<Message> {
        let recall = self.asked.take_if(|_| cx.now >= self.next_answer_at)?;
        let answer = recall.answer(cx.play.replica().map(|replica| &replica.log));
        let bytes: usize = answer.entries.iter().map(|(entry, _)| entry.weight_bytes()).sum();
        let rate = cx.config.limits.send_bytes_per_second as u32;
        self.next_answer_at = cx.now + Duration::from_secs(bytes as u64) / rate;
        Some(ToMember::Recalled(answer).into())
    }

    pub fn poll_timeout(&self, now: Time) -> Option<Time> {
        (self.asked.is_some() && now < self.next_answer_at).then_some(self.next_answer_at)
    }
}
