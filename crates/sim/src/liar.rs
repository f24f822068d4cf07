//! What a misbehaving member sends.

use bytes::Bytes;
use instep::ids::Epoch;
use instep::link::{Contact, Lane};
use instep::wire::{Batch, Bid, Fitness, Inputs, Message, Run, Span, Stance, ToHost, Word};
use instep::{MAX_INPUT_BYTES, MemberId, Seat, Version};

use crate::dice::Dice;

/// How many messages of each kind are kept for later.
const KEPT: usize = 32;

pub struct Liar {
    id: MemberId,
    dice: Dice,
    /// How many of its coming proposals go out twice.
    pub doubles: u64,
    /// How many of its coming words are forged.
    pub forgeries: u64,
    /// It has lied about inputs or frames, and its own may never get through on this link again.
    pub is_tangled: bool,
    /// Its proposals, or its inputs.
    proposals: Vec<Message>,
    /// The latest that it has sent.
    inputs: Option<Inputs>,
    /// What hosts have sent it.
    overheard: Vec<Message>,
    /// The latest that it has sent, or that would be true of it.
    word: Option<Word>,
}

impl Liar {
    pub fn new(id: MemberId, seed: u64) -> Self {
        let (doubles, forgeries, is_tangled, proposals, inputs, overheard, word) =
            Default::default();
        let dice = Dice::new(seed);
        Self { id, dice, doubles, forgeries, is_tangled, proposals, inputs, overheard, word }
    }

    /// What goes out in the place of a message, if anything does.
    pub fn twist(&mut self, message: &Message) -> Option<Vec<Message>> {
        match message {
            Message::ToHost(ToHost::Propose(..)) => {
                keep(&mut self.proposals, message, &mut self.dice);
                self.doubles = self.doubles.checked_sub(1)?;
                Some(vec![message.clone(); 2])
            }
            Message::ToHost(ToHost::Inputs(inputs) | ToHost::InputsReliably(inputs)) => {
                keep(&mut self.proposals, message, &mut self.dice);
                self.inputs = Some(inputs.clone());
                None
            }
            Message::Word(word) => {
                self.word = Some(word.clone());
                self.forgeries = self.forgeries.checked_sub(1)?;
                Some(vec![self.forge()?])
            }
            _ => None,
        }
    }

    pub fn overhear(&mut self, message: &Message) {
        let Message::ToMember(inner) = message else { return };
        keep(&mut self.overheard, message, &mut self.dice);
        if let instep::wire::ToMember::Welcome(welcome) = inner {
            let stance = Stance::Following(Contact::default());
            self.word = Some(Word { lineage: welcome.lineage, epoch: welcome.epoch, stance });
        }
    }

    pub fn garbage(&mut self) -> (Lane, Bytes) {
        let count = self.dice.within(1..=40) as usize;
        let lane = self.dice.among([Lane::Control, Lane::Bulk, Lane::Unreliable]);
        (lane, self.dice.bytes(count).into())
    }

    pub fn old_proposal(&mut self) -> Option<Message> {
        self.dice.pick(&self.proposals).cloned()
    }

    pub fn hosts_message(&mut self) -> Option<Message> {
        self.dice.pick(&self.overheard).cloned()
    }

    /// Inputs for any seat, and often too large, too many, out of order or far in the future.
    pub fn forge_input(&mut self) -> Option<Message> {
        let (inputs, dice) = (self.inputs.clone()?, &mut self.dice);
        let Batch { after, count, .. } = inputs.batch?;
        let count = count.saturating_add(dice.among([1, 1, 1, 300, 8000, 1 << 40, u64::MAX]));
        let run = Run {
            seat: Seat(dice.among([0, 1, 2, 3, u32::MAX])),
            offset: dice.among([0, count - 1, count - 1, count]),
            times: dice.among([0, 1, 1, 1, u8::MAX]),
            bytes: vec![0xff; dice.among([0, 30, 30, MAX_INPUT_BYTES, MAX_INPUT_BYTES + 1])].into(),
        };
        let runs = vec![run; dice.among([1, 1, 1, 40])];
        Some(self.tell(Inputs { batch: Some(Batch { after, count, runs }), ..inputs }))
    }

    /// Says that it has more frames or ticks than it does, or fewer than it has said.
    pub fn forge_ack(&mut self) -> Option<Message> {
        let inputs = self.inputs.clone()?;
        let more = inputs.received + self.dice.among([1, 2, 5, 1000]);
        let received = self.dice.among([0, more, more, more, u64::MAX]);
        Some(self.tell(Inputs { received, ..inputs }))
    }

    fn tell(&mut self, inputs: Inputs) -> Message {
        self.is_tangled = true;
        let datagram = Message::from(ToHost::Inputs(inputs.clone()));
        let fits = datagram.encode().len() <= Lane::Unreliable.max_message_bytes();
        if fits { datagram } else { ToHost::InputsReliably(inputs).into() }
    }

    /// A word that is false in one way or several.
    pub fn forge(&mut self) -> Option<Message> {
        let (mut word, dice) = (self.word.clone()?, &mut self.dice);
        let number = word.epoch.number.saturating_add(dice.among([0, 1, 1, 2, 1000, u32::MAX]));
        let own = Epoch { number, host: self.id };
        let others = Epoch { number, host: MemberId(dice.within(1..=4)) };
        let mut bid = match word.stance {
            Stance::Seeking(bid) => bid,
            _ => Bid {
                match_id: Default::default(),
                log: None,
                fitness: Fitness::Player,
                is_owner: false,
                place: 0,
                has_quorum: true,
                backs: None,
            },
        };
        let endless = |epoch| Some(Span { epoch, first: Version(0), head: Version(1 << 40) });
        match dice.within(0..=5) {
            0 => bid.backs = Some(own),
            1 => bid.backs = Some(others),
            2 => bid.log = endless(bid.log.map_or(word.epoch, |log| log.epoch)),
            3 => (bid.log, bid.backs) = (endless(own), Some(own)),
            4 => bid.match_id.number += 1,
            _ => (bid.is_owner, bid.has_quorum, bid.place) = (true, true, 0),
        }
        (word.epoch, word.stance) = match dice.within(0..=4) {
            0 => (own, Stance::Hosting { is_stalled: false, is_upheld: dice.one_in(2) }),
            1 => (others, Stance::Following(Contact::default())),
            _ => (word.epoch, Stance::Seeking(bid)),
        };
        Some(Message::Word(word))
    }
}

fn keep(kept: &mut Vec<Message>, message: &Message, dice: &mut Dice) {
    if kept.len() == KEPT {
        kept.swap_remove(dice.within(0..=KEPT as u64 - 1) as usize);
    }
    kept.push(message.clone());
}
