//! The ticks of state sync: making them on the host, and taking them on a member.

use std::time::Duration;

use crate::action_log::Pacing;
use crate::error::Result;
use crate::ids::Seat;
use crate::peer::context::Standing;
use crate::peer::realtime::{Realtime, Reception};
use crate::peer::{Peer, Role};
use crate::state_sync::Tick;

impl Peer {
    /// Refuses in a match of another kind. With no match there is simply no tick.
    fn check_state_sync(&self) -> Result<()> {
        let pacing = self.cx.current().filter(|_| self.cx.is_in_match()).map(|it| it.pacing());
        pacing.map_or(Ok(()), |pacing| pacing.require(Pacing::is_state_sync, "ticks"))
    }

    /// Begins a tick, if we are the host and one is due. Read [`Peer::frame`], simulate, write the
    /// records that change, then call [`Peer::commit_tick`] or [`Peer::abort`].
    pub fn begin_tick(&mut self) -> Result<bool> {
        self.check_state_sync()?;
        match &mut self.role {
            Role::Host(host) => host.begin_tick(&mut self.cx),
            _ => Ok(false),
        }
    }

    /// Sends the begun tick to every member.
    pub fn commit_tick(&mut self) -> Result<()> {
        self.as_host(|host, cx| host.commit_tick(cx))
    }

    /// Brings a member's store to the newest tick that has come, if there is one. Call it after each
    /// update: it is also how changes of seats and tempo, and the end, take effect.
    pub fn next_tick(&mut self) -> Result<Option<Tick>> {
        self.check_state_sync()?;
        let is_playing = self.cx.standing == Standing::Started && !self.is_awaiting_checkpoint();
        // One that has taken over the lobby may have its last host's end to apply.
        let is_member = !self.is_host() || self.cx.can_finish_alone();
        let cx = &mut self.cx;
        let replica = cx.play.replica_mut().filter(|it| it.is_idle() && is_playing && is_member);
        let (
            Some(replica),
            Some(Realtime { reception: Reception::Ticks(mirror, forecast, input), .. }),
        ) = (replica, &mut cx.realtime)
        else {
            return Ok(None);
        };
        let is_end_next = replica.peek_entry(&mut cx.events)?.is_some();
        if let Some((receipt, writes)) = mirror.take() {
            *input = receipt.input;
            forecast.handle_tick(cx.now, receipt);
            let (number, input) = (mirror.newest, receipt.input);
            return Ok(replica.apply_tick(number, writes).map(|changed| Tick {
                number,
                changed,
                last_input: input,
            }));
        }
        if is_end_next {
            replica.start_applying();
            self.applied()?;
        }
        Ok(None)
    }

    /// What [`Peer::set_input`] was for `seat` since the moment that the store has got to, oldest
    /// first, each with how long it has been in effect in the game's time. A member predicts its own
    /// unit by stepping the store's through them. They add up to a second at most.
    pub fn unconfirmed_inputs(
        &self,
        seat: Seat,
    ) -> Result<impl Iterator<Item = (&[u8], Duration)>> {
        let ledger = self.cx.play.require()?.applied_ledger();
        ledger.pacing.require(Pacing::is_state_sync, "prediction")?;
        let is_moving =
            !ledger.tempo.is_paused && !ledger.roster.is_ai(seat) && self.cx.is_in_match();
        let forecast = match self.cx.realtime.as_ref().map(|realtime| &realtime.reception) {
            Some(Reception::Ticks(_, forecast, _)) if is_moving => Some(forecast),
            _ => None,
        };
        let inputs = forecast.into_iter().flat_map(move |it| it.unconfirmed(self.cx.now, seat));
        Ok(inputs.map(|(input, span)| (input, span * ledger.tempo.speed_percent / 100)))
    }
}
