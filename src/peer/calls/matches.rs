//! Starting, loading and ending a match, and its seats and clock.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::action_log::{Roster, Turn};
use crate::codes::{MatchEnd, MatchPhase, Mode};
use crate::config::{GAME_STATE_MENU, GAME_STATE_PLAYING};
use crate::error::{Result, ensure};
use crate::ids::{LoadId, MemberId, Seat, Version};
use crate::peer::context::{Play, Standing};
use crate::peer::{Peer, Role};
use crate::replay::Viewing;
use crate::sequence::Outset;
use crate::turn::TurnClock;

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
    /// Grows with each change of host, as of the last entry applied.
    pub epoch: u32,
    #[doc(hidden)]
    pub roster: &'a Roster,
}

impl MatchInfo<'_> {
    /// Whether the host's game plays this seat: it is nobody's, or its holder is out.
    pub fn is_ai(&self, seat: Seat) -> bool {
        self.roster.is_ai(seat)
    }
}

impl Peer {
    /// Begins a match's first entry. Write the opening state, then commit. A member with no seat
    /// is a spectator.
    pub fn begin_match(&mut self, seed: u64, seats: Seats) -> Result<()> {
        self.as_host(|host, cx| {
            for (seat, holder) in seats.iter().filter_map(|(seat, holder)| Some((seat, (*holder)?)))
            {
                ensure!(
                    host.lobby.is_present(holder),
                    NotFound,
                    "seat {seat} is given to member {holder}, who is not in the lobby"
                );
            }
            host.begin_match(cx, Outset { seed, ..Outset::default() }, seats)
        })
    }

    /// Gives a seat to a member of the match, such as a late joiner, or with `None` to the AI for
    /// good. Everyone gets [`crate::Event::SeatChanged`] at the same version.
    pub fn assign_seat(&mut self, seat: Seat, holder: Option<MemberId>) -> Result<()> {
        self.as_host(|host, cx| host.assign_seat(cx, seat, holder))
    }

    /// Sets how long each turn may take, in this lobby's matches. The present turn starts over.
    pub fn set_turn_limit(&mut self, limit: Option<Duration>) -> Result<()> {
        ensure!(
            limit != Some(Duration::ZERO),
            BadArgument,
            "the turn limit is zero; give none instead"
        );
        self.as_host(|host, cx| {
            cx.turn_timer.set_limit(cx.now, limit);
            host.tell_time(cx);
            Ok(())
        })
    }

    /// The present turn's clock, if there is a turn limit.
    pub fn turn_clock(&self) -> Option<TurnClock> {
        self.cx.turn_timer.clock(self.cx.now)
    }

    /// Begins a match's last entry. Write the state, then commit. In lockstep the host is busy while
    /// it has frames to apply.
    pub fn begin_end(&mut self) -> Result<()> {
        self.host_only(|host, cx| host.begin_end(cx))
    }

    /// Leaves the match and stays in the lobby. A host ends the match instead. A viewer closes its
    /// replay.
    pub fn quit_match(&mut self) -> Result<()> {
        if let Role::Viewer(_) = self.role {
            self.leave_lobby();
            return Ok(());
        }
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
        let written = cx.play.require_mut()?.loaded(load, &mut cx.events)?;
        if let (Some(written), Role::Viewer(viewer)) = (written, &mut self.role)
            && let Viewing::SyncTest(test) = &mut viewer.viewing
        {
            test.handle_write_back(cx.play.require()?, written);
        }
        if cx.game_state == GAME_STATE_MENU {
            cx.game_state = GAME_STATE_PLAYING;
        }
        cx.settle_applied();
        self.changed();
        Ok(())
    }

    /// The records that the load in progress changes, by table and id, so that the game need read
    /// no others. `None` when it has to read them all. In state sync, outside a load, those that
    /// the last tick changed.
    pub fn changed_records(&self) -> Result<Option<impl ExactSizeIterator<Item = (&str, u64)>>> {
        let changed = self.cx.play.require()?.changed()?;
        Ok(changed.map(|keys| keys.iter().map(|key| (&*key.table, key.id))))
    }

    /// One of [`Peer::changed_records`].
    pub(crate) fn changed_record(&self, index: usize) -> Result<Option<(&str, u64)>> {
        let changed = self.cx.play.require()?.changed()?;
        Ok(changed.and_then(|keys| keys.get(index)).map(|key| (&*key.table, key.id)))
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
            Some(_) if self.viewing().is_some() => Mode::Replay,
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
            epoch: ledger.epoch.number,
            roster: &ledger.roster,
        })
    }
}
