//! How the host's game makes a tick of state sync: begin, simulate, write, then commit.

use super::Host;
use super::conducting::{Conductor, Output, hand_in};
use crate::error::{Result, ensure};
use crate::peer::context::Context;
use crate::sequence::Draft;

impl Host {
    /// Says whether a tick was due.
    pub fn begin_tick(&mut self, cx: &mut Context) -> Result<bool> {
        self.check_between_entries(cx)?;
        Ok(self.is_ready(cx) && self.try_begin_tick(cx).is_some())
    }

    fn try_begin_tick(&mut self, cx: &mut Context) -> Option<()> {
        let Conductor { intake, output: Output::Ticks(publisher), next_tempo, .. } =
            self.conductor()?
        else {
            return None;
        };
        *next_tempo = None;
        let (replica, realtime) = cx.play.replica_mut().zip(cx.realtime.as_mut())?;
        let ledger = replica.applied_ledger();
        (realtime.steps_left > 0 && publisher.metronome.is_due(cx.now, ledger)).then_some(())?;
        realtime.steps_left -= 1;
        let number = realtime.inputs.through().saturating_add(realtime.inputs.has_open().into());
        hand_in(realtime, (cx.id, number), intake, ledger);
        let frame = publisher.begin(ledger, intake);
        replica.begin(Draft::Tick(frame));
        Some(())
    }

    pub fn commit_tick(&mut self, cx: &mut Context) -> Result<()> {
        let draft = cx.play.replica().and_then(|replica| replica.draft());
        ensure!(matches!(draft, Some(Draft::Tick(_))), WrongPhase, "no tick has been begun");
        self.publish_tick(cx);
        let tempo = self.conductor().and_then(|conductor| conductor.next_tempo.take());
        tempo.map_or(Ok(()), |tempo| self.set_tempo(cx, tempo))
    }

    /// In state sync, makes a tick of what the game has written: for a tick, or any change for the end.
    pub(super) fn publish_tick(&mut self, cx: &mut Context) {
        if let Some(Conductor { output: Output::Ticks(publisher), .. }) = self.conductor()
            && let Some(replica) = cx.play.replica_mut()
            && (replica.frame().is_some() || replica.store.staged_keys().next().is_some())
        {
            let inputs = replica.frame().into_iter().flat_map(|frame| &frame.inputs);
            let roster = &replica.applied_ledger().roster;
            let players = inputs.filter_map(|input| roster.holder(input.seat)).collect();
            let changed = replica.commit_tick();
            publisher.commit(replica.applied_ledger(), players, changed);
        }
    }
}
