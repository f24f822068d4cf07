//! Starting, loading, repairing and ending a match.

use std::collections::BTreeMap;

use crate::action_log::Turn;
use crate::codes::{MatchEnd, MatchPhase, Mode};
use crate::config::{GAME_STATE_MENU, GAME_STATE_PLAYING};
use crate::error::{Result, ensure, error};
use crate::ids::{LoadId, MemberId, Seat, Version};
use crate::peer::context::{Play, Standing};
use crate::peer::{Peer, Role};

/// Who holds each seat. `None` is the AI.
pub type Seats = BTreeMap<Seat, Option<MemberId>>;

/// Where a peer stands in the match that it holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct MatchInfo<'a> {
    /// The seed of the shared randomness.
    pub seed: u64,
    /// Who holds each seat.
    pub seats: &'a Seats,
    /// Who may act after the last applied entry.
    pub turn: &'a Turn,
    /// The oldest entry that the log holds.
    pub oldest: Version,
    /// The entry whose state the store holds.
    pub checkpoint: Version,
    /// The last entry applied.
    pub applied: Version,
    /// The last entry received. Being behind it is no error.
    pub received: Version,
    /// The hash of the store.
    pub state_hash: [u8; 32],
    /// The hash of the entries up to the last applied.
    pub chain_hash: [u8; 32],
    /// What the host keeps in order to rebuild earlier checkpoints.
    pub retained_bytes: usize,
}

impl Peer {
    /// Begins a match's first entry. Write the opening state, then commit. A member with no seat
    /// is a spectator.
    pub fn begin_match(&mut self, seed: u64, seats: Seats) -> Result<()> {
        self.as_host(|host, cx| host.begin_match(cx, seed, seats))
    }

    /// Begins a match's last entry. Write the state, then commit.
    pub fn begin_end(&mut self) -> Result<()> {
        self.host_only(|host, cx| host.begin_end(cx))
    }

    /// Leaves the match and stays in the lobby. A host ends the match instead.
    pub fn quit_match(&mut self) -> Result<()> {
        let is_parted = matches!(self.role, Role::Parted(_));
        ensure!(self.cx.is_in_match() || is_parted, WrongPhase, "this peer is in no match");
        ensure!(!self.is_host(), WrongPhase, "the host cannot quit its match; end it, or leave");
        self.cx.end_match(MatchEnd::Quit);
        self.changed();
        Ok(())
    }

    /// Says that the game's state is now the store's, as the load event asked. If the match ends
    /// first, the game may drop the load.
    pub fn loaded(&mut self, load: LoadId) -> Result<()> {
        let cx = &mut self.cx;
        if cx.void_load.take_if(|void| *void == load).is_some() {
            return Ok(());
        }
        cx.play.require_mut()?.loaded(load, &mut cx.events)?;
        if cx.game_state == GAME_STATE_MENU {
            cx.game_state = GAME_STATE_PLAYING;
        }
        cx.settle_applied();
        self.changed();
        Ok(())
    }

    /// Has one member, or with `None` all, load the host's latest checkpoint.
    pub fn force_update(&mut self, member: Option<MemberId>) -> Result<()> {
        self.as_host(|host, cx| host.force_update(cx, member))
    }

    /// Stops applying entries, and asks the host for its latest checkpoint. Asking again before the
    /// load event changes nothing.
    pub fn request_force_update(&mut self) -> Result<()> {
        ensure!(!self.is_host(), WrongPhase, "the host has nobody to ask for a force update");
        match &mut self.role {
            Role::Member(member) if self.cx.is_in_match() => member.request_force_update(),
            Role::Parted(_) => {}
            _ => return Err(error!(WrongPhase, "this peer is in no match")),
        }
        self.changed();
        Ok(())
    }

    /// Where we stand with a match.
    pub fn match_phase(&self) -> MatchPhase {
        let is_loading = self.is_awaiting_checkpoint()
            || self.cx.play.replica().is_some_and(|held| held.is_loading() || held.is_stopped());
        match (self.cx.standing, &self.role) {
            _ if matches!(self.cx.play, Play::Opening(_)) => MatchPhase::Opening,
            (Standing::None | Standing::Ended(_), _) => MatchPhase::None,
            _ if is_loading => MatchPhase::Loading,
            (Standing::Starting, _) => MatchPhase::Waiting,
            (_, Role::Host(host)) if host.is_ending() => MatchPhase::Ending,
            _ => MatchPhase::Playing,
        }
    }

    /// Whether we are the host, and may begin an entry now.
    pub fn is_host_ready(&self) -> bool {
        matches!(&self.role, Role::Host(host) if host.is_ready(&self.cx))
    }

    /// How we take part in the match.
    pub fn mode(&self) -> Mode {
        match self.cx.current().filter(|_| self.cx.is_in_match()) {
            None => Mode::None,
            Some(_) if !self.cx.is_online => Mode::Single,
            Some(held) if held.applied_ledger().roster.has_seat(self.cx.id) => Mode::Multi,
            Some(_) => Mode::Spectator,
        }
    }

    /// The match that we hold: from its first load until the next match or lobby.
    pub fn match_info(&self) -> Result<MatchInfo<'_>> {
        let replica = self.cx.play.require()?;
        let ledger = replica.applied_ledger();
        Ok(MatchInfo {
            seed: ledger.seed,
            seats: &ledger.roster.seats,
            turn: &ledger.turn,
            oldest: replica.log.first().entry.version,
            checkpoint: replica.checkpoint_ledger().version,
            applied: ledger.version,
            received: replica.log.head().entry.version,
            state_hash: replica.state_hash().into(),
            chain_hash: ledger.chain.into(),
            retained_bytes: replica.store.retained_bytes(),
        })
    }
}
