//! Our own inputs, from the game's call until they are in a frame.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use bytes::Bytes;

use super::WAITING_BYTES;
use crate::action_log::{Input, Ledger, Room, Roster};
use crate::config::{MAX_FRAME_INPUTS, MAX_INPUT_BYTES};
use crate::error::{Result, ensure};
use crate::ids::{MemberId, Seat};
use crate::wire::Batch;

#[derive(Default)]
pub(crate) struct InputQueue {
    /// Those that will get the next number.
    open: Vec<(Seat, Bytes)>,
    room: Room,
    numbered: VecDeque<Input>,
    /// What both weigh.
    bytes: usize,
    /// The last number given. No more inputs can have it, or an earlier one.
    through: u64,
    /// The host has the numbers up to this one, or is sure to get them. `None` until it has said.
    heard: Option<u64>,
    settings: BTreeMap<Seat, Setting>,
    /// As of the last time that inputs were settled.
    roster: Option<Arc<Roster>>,
}

/// The input that the game last set for a seat.
#[derive(Default)]
struct Setting {
    bytes: Bytes,
    /// It has yet to be queued.
    is_owed: bool,
    /// What the seat's changes among the open inputs weigh.
    open_bytes: usize,
}

/// Past this weight of changes in one frame the latest waits, so that those of a pause leave room
/// for what is sent.
const OPEN_SETTING_BYTES: usize = 256;

impl InputQueue {
    /// Queues an input that must count once.
    pub fn send(&mut self, seat: Seat, bytes: &[u8]) -> Result<()> {
        ensure!(
            self.push(seat, Bytes::copy_from_slice(bytes)),
            Busy,
            "seat {seat} has too many inputs waiting: a frame takes {MAX_FRAME_INPUTS}, of \
             {MAX_INPUT_BYTES} bytes together; try again later"
        );
        Ok(())
    }

    /// Queues an input unless it is the one set last, and says which. With no room it waits, and a
    /// newer one takes its place.
    pub fn set(&mut self, seat: Seat, bytes: &[u8]) -> bool {
        if self.settings.get(&seat).is_some_and(|last| last.bytes == bytes) {
            return false;
        }
        let mut setting = self.settings.remove(&seat).unwrap_or_default();
        (setting.bytes, setting.is_owed) = (Bytes::copy_from_slice(bytes), true);
        self.pay(seat, &mut setting);
        self.settings.insert(seat, setting);
        true
    }

    /// Queues a setting that is owed, if there is room.
    fn pay(&mut self, seat: Seat, setting: &mut Setting) {
        let open_bytes = setting.open_bytes + Input::weight_of(&setting.bytes);
        let fits = setting.open_bytes == 0 || open_bytes <= OPEN_SETTING_BYTES;
        let is_ai = self.roster.as_ref().is_some_and(|roster| roster.is_ai(seat));
        if setting.is_owed && fits && !is_ai && self.push(seat, setting.bytes.clone()) {
            (setting.is_owed, setting.open_bytes) = (false, open_bytes);
        }
    }

    fn push(&mut self, seat: Seat, bytes: Bytes) -> bool {
        let weight = Input::weight_of(&bytes);
        let fits = self.bytes + weight <= WAITING_BYTES && self.room.take(seat, &bytes);
        if fits {
            self.bytes += weight;
            self.open.push((seat, bytes));
        }
        fits
    }

    pub fn has_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn through(&self) -> u64 {
        self.through
    }

    /// Whether the host has said where our numbers stand, without which we give none.
    pub fn is_linked(&self) -> bool {
        self.heard.is_some()
    }

    /// Gives the open inputs this number, and closes those before it. Says whether it was free.
    pub fn seal(&mut self, number: u64) -> bool {
        let is_free = self.is_linked() && number > self.through;
        if is_free {
            let open = self.open.drain(..).map(|(seat, bytes)| Input { seat, number, bytes });
            self.numbered.extend(open);
            (self.through, self.room) = (number, Room::default());
            self.settings.values_mut().for_each(|setting| setting.open_bytes = 0);
        }
        is_free
    }

    /// What the host has yet to hear.
    pub fn batch(&self) -> Option<Batch> {
        let after = self.heard?;
        let first = self.numbered.partition_point(|input| input.number <= after);
        Some(Batch::new(after, self.through, self.numbered.range(first..)))
    }

    /// After a restart the host has heard numbers that we have yet to give.
    pub fn handle_heard(&mut self, number: u64) {
        self.heard = self.heard.max(Some(number));
        self.through = self.through.max(number);
    }

    /// What a host heard is lost with its link.
    pub fn handle_new_link(&mut self) {
        self.heard = None;
    }

    /// Forgets the inputs that have been in a frame, which is those up to `last`, and those of
    /// seats that are no longer ours. That may make room for what is owed.
    pub fn settle(&mut self, us: MemberId, last: u64, ledger: &Ledger) {
        let is_ours = |seat| ledger.roster.holder(seat) == Some(us);
        self.numbered.retain(|input| {
            let stays = input.number > last && is_ours(input.seat);
            self.bytes -= if stays { 0 } else { input.weight_bytes() };
            stays
        });
        let mut settings = mem::take(&mut self.settings);
        settings.retain(|&seat, _| is_ours(seat));
        // The AI may have held something else in our place, however briefly.
        let last = self.roster.replace(ledger.roster.clone());
        let has_changed = last.is_some_and(|last| !Arc::ptr_eq(&last, &ledger.roster));
        for (&seat, setting) in &mut settings {
            setting.is_owed |= has_changed;
            self.pay(seat, setting);
        }
        self.settings = settings;
    }

    /// For when our numbers were of a history that has been undone, and go with it. What was set is
    /// sent again.
    pub fn restart(&mut self) {
        self.bytes -= self.numbered.drain(..).map(|input| input.weight_bytes()).sum::<usize>();
        (self.through, self.heard) = (0, None);
        self.settings.values_mut().for_each(|setting| setting.is_owed = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codes::Status;

    #[test]
    fn a_game_may_have_256_kib_of_inputs_waiting_and_no_more() {
        let (mut queue, input) = (InputQueue::default(), vec![0; 1024 - Input::weight_of(b"")]);
        queue.handle_heard(0);
        for number in 1..=256 {
            queue.send(Seat(0), &input).unwrap();
            assert!(queue.seal(number));
        }
        assert_eq!(queue.send(Seat(0), b"").unwrap_err().status(), Status::Busy);
    }
}
