//! The inputs that have reached the host, until their frame.

use std::collections::{BTreeMap, VecDeque};

use super::WAITING_BYTES;
use crate::action_log::{Input, Ledger, Room};
use crate::codec::Malformed;
use crate::ids::MemberId;
use crate::wire::Batch;

/// How far ahead of the last frame a number may be. It is past a second at the highest tempo.
const MAX_FRAMES_AHEAD: u64 = 8192;

#[derive(Default)]
pub(crate) struct Intake {
    members: BTreeMap<MemberId, Waiting>,
}

struct Waiting {
    /// We have all of the member's inputs up to this number.
    through: u64,
    /// Those up to this one have been given out. A tick that is not committed is not in the ledger.
    given: u64,
    inputs: VecDeque<Input>,
    bytes: usize,
}

impl Waiting {
    fn after(number: u64) -> Self {
        Self { through: number, given: number, inputs: VecDeque::new(), bytes: 0 }
    }
}

impl Intake {
    /// About how much memory it has.
    pub fn bytes(&self) -> usize {
        let own =
            |it: &Waiting| 2 * size_of::<Waiting>() + it.inputs.capacity() * size_of::<Input>();
        self.members.values().map(|it| own(it) + it.bytes).sum()
    }

    /// The number up to which we have all of a member's inputs.
    pub fn heard(&self, member: MemberId, ledger: &Ledger) -> u64 {
        self.members.get(&member).map_or(ledger.last_input(member), |waiting| waiting.through)
    }

    /// Takes what is new in a batch. One that has overtaken an earlier one comes again, and one
    /// from far in the future may be of a history that was undone, so both are passed over. Refuses
    /// what no peer of ours sends.
    pub fn accept(
        &mut self,
        member: MemberId,
        batch: &Batch,
        ledger: &Ledger,
    ) -> Result<(), Malformed> {
        let (heard, through) = (self.heard(member, ledger), batch.through());
        let present = if ledger.pacing.is_lockstep() { ledger.actions } else { heard };
        if batch.after > heard
            || through <= heard
            || through.saturating_sub(present) > MAX_FRAMES_AHEAD
        {
            return Ok(());
        }
        let waiting = self.members.entry(member);
        let waiting = waiting.or_insert(Waiting::after(heard));
        let (mut last, mut room, mut bytes) = (batch.after, Room::default(), 0);
        let mut fresh = Vec::new();
        for input in batch.inputs() {
            if !(last..=through).contains(&input.number) {
                return Err(Malformed(format!("input {} is out of order", input.number)));
            }
            if input.number > last {
                (last, room) = (input.number, Room::default());
            }
            bytes += input.weight_bytes();
            if !room.take(input.seat, &input.bytes) || bytes > WAITING_BYTES {
                return Err(Malformed(format!("input {last} is past a frame's limit")));
            }
            // The seat may have changed hands while it was on its way.
            if input.number > heard && ledger.roster.holder(input.seat) == Some(member) {
                fresh.push(input);
            }
        }
        let bytes = waiting.bytes + fresh.iter().map(Input::weight_bytes).sum::<usize>();
        if bytes > 2 * WAITING_BYTES {
            return Err(Malformed("the member has too many inputs waiting".into()));
        }
        waiting.inputs.extend(fresh);
        (waiting.through, waiting.bytes) = (through, bytes);
        Ok(())
    }

    /// The inputs for a frame: those numbered up to `through`, as far as there is room. Those of one
    /// number stay together, so that the ledger can say with one number which have counted. While
    /// the AI plays for a member, its inputs wait.
    pub fn take(&mut self, through: u64, ledger: &Ledger) -> Vec<Input> {
        let (mut taken, mut room) = (Vec::new(), Room::default());
        for (&member, Waiting { given, inputs, bytes, .. }) in &mut self.members {
            let is_its = |input: &Input| ledger.roster.holder(input.seat) == Some(member);
            while let Some(number) = inputs.front().map(|it| it.number).filter(|&it| it <= through)
            {
                let count = inputs.partition_point(|input| input.number == number);
                let mut group = inputs.range(..count).filter(|input| is_its(input));
                if !group.all(|it| !ledger.roster.is_ai(it.seat) && room.take(it.seat, &it.bytes)) {
                    break;
                }
                let group = inputs.drain(..count).inspect(|input| *bytes -= input.weight_bytes());
                taken.extend(group.filter(is_its));
                *given = number;
            }
        }
        taken.sort_by_key(|input| input.seat);
        taken
    }

    /// For lockstep, where the ledger has all that was given out.
    pub fn keep_only(&mut self, members: &[MemberId]) {
        self.members.retain(|member, _| members.contains(member));
    }

    /// A member whose link has gone sends its waiting inputs again if it returns.
    pub fn forget(&mut self, member: MemberId) {
        if let Some(Waiting { given: given @ 1.., .. }) = self.members.remove(&member) {
            self.members.insert(member, Waiting::after(given));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::action_log::{Body, Entry, Pacing, Roster, Turn};
    use crate::ids::{Epoch, Seat, Version};

    const MEMBER: MemberId = MemberId(1);

    fn lockstep_at_frame(actions: u64) -> Ledger {
        let (opening, seats) = (blake3::hash(b""), [(Seat(0), Some(MEMBER))].into());
        let pacing =
            Pacing::Lockstep { rate: 15, checkpoint_frames: 1, wait_ms: 0, min_input_delay_ms: 0 };
        let (roster, turn) = (Box::new(Roster { seats, ..Roster::default() }), Turn::default());
        let body = Body::Start { seed: 0, actions, opening, roster, turn, follows: None, pacing };
        let (version, epoch) = (Version(0), Epoch::default());
        Ledger::start(&Entry { version, epoch, is_checkpoint: true, body }, opening)
    }

    #[test]
    fn a_batch_may_reach_8192_frames_ahead_and_no_further() {
        let (mut intake, ledger) = (Intake::default(), lockstep_at_frame(100));
        for (through, heard) in [(100 + 8193, 0), (100 + 8192, 100 + 8192)] {
            intake.accept(MEMBER, &Batch::new(0, through, [].iter()), &ledger).unwrap();
            assert_eq!(intake.heard(MEMBER, &ledger), heard);
        }
    }

    #[test]
    fn a_member_may_have_512_kib_of_inputs_waiting_and_no_more() {
        let (mut intake, ledger) = (Intake::default(), lockstep_at_frame(0));
        let mut send = |number, size| {
            let input = Input { seat: Seat(0), number, bytes: vec![0; size].into() };
            intake.accept(MEMBER, &Batch::new(number - 1, number, [input].iter()), &ledger)
        };
        (1..=512).for_each(|number| send(number, 1024 - Input::weight_of(b"")).unwrap());
        assert_eq!(send(513, 0).unwrap_err().0, "the member has too many inputs waiting");
    }
}
