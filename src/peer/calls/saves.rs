//! Saving a match, and starting one from a save.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::action_log::Bans;
use crate::error::{Result, check_size, ensure};
use crate::formats::Save;
use crate::ids::{MemberId, Version};
use crate::lobby::Lobby;
use crate::peer::{Peer, Role, Seats};
use crate::sequence::{Legacy, Outset};
use crate::wire::Reading;

/// What a save takes from the lobby.
#[derive(Clone, Default)]
pub(in crate::peer) struct Keepsake {
    names: BTreeMap<MemberId, String>,
    settings: Bytes,
}

impl Keepsake {
    pub fn of(lobby: &Lobby) -> Self {
        let names = lobby.members.iter().map(|member| (member.id, member.name.clone()));
        Self { names: names.collect(), settings: lobby.settings.clone() }
    }
}

impl Peer {
    /// Begins a snapshot, between two entries. Write the whole state, then end it with
    /// [`Peer::save`], [`Peer::check_snapshot`] or [`Peer::cancel_snapshot`]. The store is
    /// untouched.
    pub fn begin_snapshot(&mut self) -> Result<()> {
        if let Role::Host(host) = &self.role {
            host.check_between_entries(&self.cx)?;
        }
        self.cx.play.require_mut()?.begin_snapshot()
    }

    /// Ends a snapshot, and forgets what was written.
    pub fn cancel_snapshot(&mut self) -> Result<()> {
        self.cx.play.require_mut()?.end_snapshot()?;
        self.changed();
        Ok(())
    }

    /// The match as of the last entry applied, which any player can host later. It is of the
    /// snapshot if one was begun, and otherwise of the store, which must then include the last
    /// action. A peer that is loading or has desynced saves its last checkpoint.
    pub fn save(&mut self) -> Result<Save> {
        let (ledger, records) = self.cx.play.require_mut()?.savable()?;
        let ledger = ledger.clone();
        self.changed();

        let config = &self.cx.config;
        let lobby = self.lobby().ok().map(Keepsake::of).or_else(|| self.last_lobby.clone());
        let Keepsake { names, settings } = lobby.unwrap_or_default();
        let (clock, turn_id) = (self.cx.turn_timer.read(self.cx.now), Some(ledger.turn.id));
        let left = |it: Reading| if it.turn_id == turn_id { it.left } else { it.limit };
        Ok(Save {
            game: config.game.clone(),
            game_version: config.game_version.clone(),
            settings,
            turn_limit: clock.map(|reading| reading.limit),
            turn_left: clock.map(left).unwrap_or_default(),
            ..Save::of(ledger, names, records)
        })
    }

    /// Begins a match's first entry, with the records, seed, netcode, bans and clock of a save, and
    /// its settings if the lobby has none. Write what a newer version of the game changes, then
    /// commit. A seat that is not among `seats` returns to its holder, and the AI plays it until that
    /// one is in the lobby. With no `seats` and no holder here, a solo save's become ours, and any
    /// other with a holder is refused.
    pub fn begin_resume(&mut self, save: &Save, seats: Option<Seats>) -> Result<()> {
        self.check_save(save)?;
        let limits = self.cx.config.limits;
        check_size("the save's settings", save.settings.len(), limits.payload_bytes)?;
        let (turn_id, left) = (Some(save.turn.id), save.turn_left);
        let shown =
            |(&id, name): (_, &String)| Some((id, limits.check_name("", name).ok()?.into()));
        let legacy = Legacy {
            clock: save.turn_limit.map(|limit| Reading { limit, turn_id, left, is_running: false }),
            bans: save.bans[save.bans.len().saturating_sub(Bans::MAX)..].into(),
            names: save.names.iter().filter_map(shown).collect(),
            settings: save.settings.clone(),
        };
        let outset = Outset {
            seed: save.seed,
            actions: save.actions,
            version: check_version(save.version)?.next(),
            records: save.records.clone(),
            follows: Some(save.chain_hash.into()),
            pacing: save.pacing,
            legacy,
        };
        self.as_host(|host, cx| {
            let seats = match seats {
                Some(given) => save.seats.clone().into_iter().chain(given).collect(),
                None => returned_seats(save, &host.lobby, cx.id)?,
            };
            host.begin_match(cx, outset, seats)
        })
    }

    /// Refuses a save whose records cannot be this peer's.
    pub(super) fn check_save(&self, save: &Save) -> Result<()> {
        let (ours, limits, totals) =
            (&self.cx.config.game, self.cx.config.limits, save.records.totals());
        ensure!(
            save.game == *ours,
            FileOfOtherGame,
            "the save is from {:?}, and this is {ours:?}",
            save.game
        );
        ensure!(
            totals.bytes <= limits.store_bytes && totals.records <= limits.store_records,
            LimitExceeded,
            "the save has {} bytes in {} records, and the store's limits are {} and {}",
            totals.bytes,
            totals.records,
            limits.store_bytes,
            limits.store_records
        );
        Ok(())
    }

    /// Begins a match's first entry at `version`, for a save in the game's own format. Write its
    /// state, then commit with whose turn it is. Holders need not be in the lobby. It rolls as
    /// if it had had `version` actions.
    pub fn begin_imported(&mut self, seed: u64, version: Version, seats: Seats) -> Result<()> {
        let version = check_version(version)?;
        let outset = Outset { seed, actions: version.0, version, ..Outset::default() };
        self.as_host(|host, cx| host.begin_match(cx, outset, seats))
    }
}

fn returned_seats(save: &Save, lobby: &Lobby, us: MemberId) -> Result<Seats> {
    let holders = || save.seats.values().flatten();
    if holders().any(|&holder| lobby.is_present(holder)) {
        return Ok(save.seats.clone());
    }
    ensure!(
        save.is_solo || holders().next().is_none(),
        BadArgument,
        "none of the save's players is in the lobby, so the AI would play every seat; give the \
         seats, or keep the player's identity and make the peer with it"
    );
    Ok(save.seats.iter().map(|(&seat, holder)| (seat, holder.and(Some(us)))).collect())
}

fn check_version(version: Version) -> Result<Version> {
    let limit = Version::LIMIT.0 / 2;
    ensure!(version.0 <= limit, BadArgument, "version {version} is past the limit of {limit}");
    Ok(version)
}
