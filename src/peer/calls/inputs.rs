//! Putting inputs into a real-time match, and reading them from a frame.

use crate::action_log::{Frame, Pacing};
use crate::codes::Presence;
use crate::config::MAX_INPUT_BYTES;
use crate::error::{Result, check_size, ensure};
use crate::ids::Seat;
use crate::peer::realtime::{Realtime, Reception};
use crate::peer::{Peer, Role};

impl Peer {
    /// Puts in something that must count exactly once, such as a tap or an order. It is ignored
    /// while the AI plays the seat.
    pub fn send_input(&mut self, seat: Seat, input: &[u8]) -> Result<()> {
        let is_ai = self.match_info()?.is_ai(seat);
        self.put_in(
            seat,
            input,
            |realtime| if is_ai { Ok(()) } else { realtime.inputs.send(seat, input) },
        )
    }

    /// Puts in something that holds until it is changed, such as the keys that are down. Only a
    /// change is sent, so it may be called for every frame that is drawn. The last always arrives.
    pub fn set_input(&mut self, seat: Seat, input: &[u8]) -> Result<()> {
        let (now, is_member) = (self.cx.now, !self.is_host());
        self.put_in(seat, input, |realtime| {
            if realtime.inputs.set(seat, input)
                && is_member
                && let Reception::Ticks(_, forecast, _) = &mut realtime.reception
            {
                forecast.handle_setting(now, seat, input);
            }
            Ok(())
        })
    }

    fn put_in(
        &mut self,
        seat: Seat,
        input: &[u8],
        queue: impl FnOnce(&mut Realtime) -> Result<()>,
    ) -> Result<()> {
        check_size("the input", input.len(), MAX_INPUT_BYTES)?;
        let cx = &mut self.cx;
        let ledger = cx.play.require()?.applied_ledger();
        ledger.pacing.require(|pacing| pacing != Pacing::Turns, "inputs; propose an action")?;
        // A match can end between any two calls.
        if !cx.is_in_match() || cx.is_play_outdated || matches!(self.role, Role::Viewer(_)) {
            return Ok(());
        }
        let is_ours = ledger.roster.holder(seat) == Some(cx.id);
        ensure!(is_ours, BadArgument, "this peer does not hold seat {seat}");
        let Some(realtime) = &mut cx.realtime else { return Ok(()) };
        queue(realtime)?;
        // In lockstep it leaves with its frame.
        self.wants_pump |= ledger.pacing.is_state_sync() && realtime.inputs.has_open();
        Ok(())
    }

    /// The inputs of the frame being applied, or of the tick that the host has begun.
    pub fn frame(&self) -> Result<&Frame> {
        self.cx.play.require()?.require_frame()
    }

    /// Who plays a seat in [`Peer::frame`]. It is the same on every peer.
    pub fn presence(&self, seat: Seat) -> Result<Presence> {
        let (frame, info) = (self.frame()?, self.match_info()?);
        ensure!(info.seats.contains_key(&seat), NotFound, "the match has no seat {seat}");
        Ok(match (info.is_ai(seat), frame.missing.contains(&seat)) {
            (true, _) => Presence::Ai,
            (false, true) => Presence::Missing,
            (false, false) => Presence::Present,
        })
    }
}
