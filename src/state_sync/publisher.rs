//! The host's ticks, and what each member is sent of them.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;

use crate::action_log::{Frame, Input, Ledger};
use crate::codec;
use crate::ids::MemberId;
use crate::realtime::{Intake, Metronome, repeat_at};
use crate::store::{Key, Records};
use crate::time::Time;
use crate::wire::{Outbox, Part, Receipt, Stream, ToMember, Update};

/// How many changed records are remembered for a member that is behind.
const MAX_CHANGED: usize = 1 << 16;
/// With this much of its datagrams unacknowledged, a member's link is full or down.
const WINDOW_BYTES: usize = 64 << 10;
/// It is then sent only one update in this time.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Publisher {
    pub metronome: Metronome,
    /// The time that the latest tick stands for.
    ticked_at: Time,
    /// The tick at which each record last changed, if that was after `floor`.
    changed: BTreeMap<Key, u64>,
    floor: u64,
    /// The latest tick's updates, by base. Most members have the same.
    updates: BTreeMap<u64, Option<Bytes>>,
    subscribers: BTreeMap<MemberId, Subscriber>,
    /// The time of the tick that had each member's last input.
    input_at: BTreeMap<MemberId, Time>,
    /// Each member's inputs of the last tick to have new ones, unless that was committed.
    uncommitted: BTreeMap<MemberId, Vec<Input>>,
    /// The tick that was last begun has some of those.
    is_retrying: bool,
}

struct Subscriber {
    /// The newest tick that it is known to have.
    acknowledged: u64,
    /// The last that it was sent, and when.
    sent: (u64, Time),
    /// That one went reliably, so nothing follows until it has arrived.
    is_reliable: bool,
    /// The tick and the size of each update that is not acknowledged, as far as the window goes.
    in_flight: VecDeque<(u64, usize)>,
    /// It does not know which of its inputs we have.
    is_answer_owed: bool,
}

/// No update can bring a member up to date, and it needs a checkpoint.
pub(crate) struct FellBehind;

impl Publisher {
    /// The inputs of the tick that is due: all that have come. Those of an aborted tick get one more
    /// try, a member at a time, so that one whose input is the cause loses only its own.
    pub fn begin(&mut self, ledger: &Ledger, intake: &mut Intake) -> Frame {
        self.metronome.beat(ledger);
        let roster = &ledger.roster;
        self.is_retrying = !self.uncommitted.is_empty();
        let inputs = if let Some((member, mut inputs)) = self.uncommitted.pop_first() {
            inputs.retain(|it| roster.holder(it.seat) == Some(member) && !roster.is_ai(it.seat));
            inputs
        } else {
            let inputs = intake.take(u64::MAX, ledger);
            for (input, holder) in inputs.iter().flat_map(|it| Some(it).zip(roster.holder(it.seat)))
            {
                self.uncommitted.entry(holder).or_default().push(input.clone());
            }
            inputs
        };
        Frame { number: ledger.actions.wrapping_add(1), missing: Vec::new(), inputs }
    }

    /// Notes the tick that `ledger` has just counted, which had inputs from the `players`.
    pub fn commit(&mut self, ledger: &Ledger, players: Vec<MemberId>, changed: Vec<Key>) {
        let tick = ledger.actions;
        self.uncommitted.retain(|_, _| self.is_retrying);
        self.ticked_at = self.metronome.beat_at().unwrap_or(self.ticked_at);
        self.input_at.extend(players.into_iter().map(|player| (player, self.ticked_at)));
        self.updates.clear();
        self.changed.extend(changed.into_iter().map(|key| (key, tick)));
        let oldest = self.subscribers.values().map(|it| it.acknowledged).min();
        self.floor = self.floor.max(oldest.unwrap_or(tick));
        self.changed.retain(|_, changed_at| *changed_at > self.floor);
        while self.changed.len() > MAX_CHANGED {
            self.floor += (tick - self.floor).div_ceil(2);
            self.changed.retain(|_, changed_at| *changed_at > self.floor);
        }
    }

    /// A member is being sent the store of `tick`.
    pub fn subscribe(&mut self, member: MemberId, tick: u64) {
        let sent = (tick, Time::ZERO);
        let (is_reliable, in_flight, is_answer_owed) = Default::default();
        let subscriber =
            Subscriber { acknowledged: tick, sent, is_reliable, in_flight, is_answer_owed };
        self.subscribers.insert(member, subscriber);
    }

    pub fn forget(&mut self, member: MemberId) {
        self.subscribers.remove(&member);
    }

    pub fn acknowledge(&mut self, member: MemberId, tick: u64, is_answer_owed: bool) {
        if let Some(it) = self.subscribers.get_mut(&member) {
            it.acknowledged = it.acknowledged.max(tick.min(it.sent.0));
            it.is_reliable &= it.acknowledged < it.sent.0;
            it.in_flight.retain(|&(tick, _)| tick > it.acknowledged);
            it.is_answer_owed |= is_answer_owed;
        }
    }

    pub fn has_latest(&self, member: MemberId, ledger: &Ledger) -> bool {
        self.subscribers.get(&member).is_some_and(|it| it.acknowledged == ledger.actions)
    }

    /// Sends a member the latest tick, if that is news or is due again.
    pub fn send(
        &mut self,
        now: Time,
        (stream, heard, outbox): (Stream, u64, &mut Outbox),
        (ledger, records): (&Ledger, &Records),
    ) -> Result<(), FellBehind> {
        let (member, tick) = (outbox.to(), ledger.actions);
        let Some(subscriber) = self.subscribers.get_mut(&member) else { return Ok(()) };
        let is_repeat_due = subscriber.poll_timeout(ledger).is_some_and(|due_at| due_at <= now);
        let is_full = subscriber.is_full();
        if subscriber.is_reliable || (is_full || subscriber.sent.0 == tick) && !is_repeat_due {
            return Ok(());
        }
        let base =
            Some(subscriber.acknowledged).filter(|&it| it >= self.floor).ok_or(FellBehind)?;
        let update =
            self.updates.entry(base).or_insert_with(|| update(&self.changed, base, records));
        let update = update.as_ref().ok_or(FellBehind)?;

        let since = self.input_at.get(&member).map(|&input_at| self.ticked_at - input_at);
        let held_us = since.map_or(0, |since| (since + ledger.period()).as_micros() as u64);
        let receipt = Receipt { input: ledger.last_input(member), held_us };
        let count = update.len().div_ceil(Part::MAX_BYTES) as u16;
        for (bytes, index) in update.chunks(Part::MAX_BYTES).zip(0..) {
            let bytes = update.slice_ref(bytes);
            outbox.push(ToMember::Part(Part {
                stream,
                heard,
                tick,
                base,
                receipt,
                index,
                count,
                bytes,
            }));
        }
        (subscriber.sent, subscriber.is_answer_owed) = ((tick, now), false);
        subscriber.is_reliable = count > Part::MAX_UNRELIABLE;
        if !is_full && base < tick {
            subscriber.in_flight.push_back((tick, Part::HEAD_BYTES + update.len()));
        }
        Ok(())
    }

    /// When a member that is being sent ticks is due a repeat.
    pub fn poll_timeout(&self, member: MemberId, ledger: &Ledger) -> Option<Time> {
        self.subscribers.get(&member)?.poll_timeout(ledger)
    }
}

impl Subscriber {
    fn is_full(&self) -> bool {
        self.in_flight.iter().map(|(_, bytes)| bytes).sum::<usize>() >= WINDOW_BYTES
    }

    fn poll_timeout(&self, ledger: &Ledger) -> Option<Time> {
        let (tick, sent_at) = self.sent;
        let is_owed = self.is_answer_owed || self.acknowledged < tick;
        let due_at =
            if self.is_full() { sent_at + PROBE_INTERVAL } else { repeat_at(sent_at, ledger) };
        (is_owed && !self.is_reliable).then_some(due_at)
    }
}

/// What has changed since `base`, unless that is too much.
fn update(changed: &BTreeMap<Key, u64>, base: u64, records: &Records) -> Option<Bytes> {
    const MAX_BYTES: usize = Part::MAX_BYTES * Part::MAX_COUNT as usize;
    let (mut tables, mut bytes) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for (key, _) in changed.iter().filter(|&(_, &changed_at)| changed_at > base) {
        let content = records.get(key).map(|record| record.bytes.clone());
        // This keeps very many small records within what the codec decodes.
        bytes += 20 + content.as_ref().map_or(0, Bytes::len);
        tables.entry(&*key.table).or_default().push((key.id, content));
    }
    let update: Update = tables.into_iter().map(|(name, rows)| (name.into(), rows)).collect();
    (bytes <= MAX_BYTES).then(|| codec::encode(&update)).filter(|it| it.len() <= MAX_BYTES)
}
