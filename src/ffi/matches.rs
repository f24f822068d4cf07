//! Starting, loading and ending a match, and its seats and clock.

use std::ffi::c_char;
use std::time::Duration;

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::config::check_seat_count;
use crate::error::{Result, ensure};
use crate::ids::{LoadId, MemberId, Seat};
use crate::peer::Seats;

/// In place of a seat: none.
pub const INSTEP_NO_SEAT: u32 = u32::MAX;
/// In place of a seat's holder: the AI, which the host's game plays.
pub const INSTEP_AI: u64 = 0;
/// The most seats in a match.
pub const INSTEP_MAX_SEATS: u32 = 256;

/// The usual turn limit, for a game that wants one.
#[expect(dead_code, reason = "it is for the header")]
pub const INSTEP_USUAL_TURN_LIMIT_MS: u32 = 180_000;

/// A seat and who holds it. One member may hold several.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepSeat {
    /// A member id, or `INSTEP_AI`.
    pub holder: u64,
    /// The game's own number for it.
    pub seat: u32,
    /// 1 if the host's game plays it: it is nobody's, or its holder is out. Ignored on the way in.
    pub is_ai: u32,
}

/// Where a peer stands in the match that it holds.
#[repr(C)]
pub struct InstepMatchInfo {
    pub struct_size: u32,
    /// What the host keeps in order to rebuild earlier checkpoints.
    pub retained_bytes: u32,
    /// The seed of the shared randomness.
    pub seed: u64,
    /// As of the last entry applied.
    pub turn_id: u64,
    /// The oldest entry that the log holds.
    pub oldest: u64,
    /// The entry whose state the store holds.
    pub checkpoint: u64,
    /// The last entry applied.
    pub applied: u64,
    /// The last entry received. Being behind it is no error.
    pub received: u64,
    /// The hash of the store.
    pub state_hash: [u8; 32],
    /// The hash of the entries up to the last applied.
    pub chain_hash: [u8; 32],
    /// Grows with each change of host, as of the last entry applied.
    pub epoch: u32,
    pub reserved: u32,
}

/// How long the present turn may still take.
#[repr(C)]
pub struct InstepTurnClock {
    pub struct_size: u32,
    /// What each turn starts with.
    pub limit_ms: u32,
    /// 0 once the turn has expired.
    pub left_ms: u32,
    /// 1 while an active player is loading, no seat is active, or the host is lost or not ready.
    pub is_paused: u32,
}

pub(super) unsafe fn read_seats(seats: *const InstepSeat, seat_count: u32) -> Result<Seats> {
    check_seat_count(seat_count as usize)?;
    let mut all = Seats::new();
    for &InstepSeat { holder, seat, .. } in args::array("seats", seats, seat_count)? {
        ensure!(
            seat != INSTEP_NO_SEAT,
            BadArgument,
            "seat {seat} is INSTEP_NO_SEAT; use another number"
        );
        let older = all.insert(Seat(seat), read_holder(holder));
        ensure!(older.is_none(), BadArgument, "`seats` has seat {seat} twice");
    }
    Ok(all)
}

fn read_holder(holder: u64) -> Option<MemberId> {
    (holder != INSTEP_AI).then_some(MemberId(holder))
}

/// Host: begins a match's first entry, version 0. Write the opening state, then call
/// `instep_entry_commit`; everyone, the host too, then gets a LOAD event. From this call on
/// choices are rejected, and strangers get in only if the lobby allows a late join. A member with
/// no seat is a spectator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_begin(
    peer: InstepPeer,
    seed: u64,
    seats: *const InstepSeat,
    seat_count: u32,
) -> Status {
    with_peer(peer, |peer| peer.begin_match(seed, read_seats(seats, seat_count)?))
}

/// Host: begins a match's last entry. Write the state, then call `instep_entry_commit`. Each member
/// gets MATCH_ENDED when it has applied the rest, and the host when they all have, or are timed out
/// or disconnected. The lobby, its settings and its choices remain. In lockstep it is busy while
/// the host has frames to apply.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_begin_end(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.begin_end())
}

/// Member: leaves the match, and stays in the lobby for the next.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_quit(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| peer.quit_match())
}

/// Says that the game's state is now the store's, as the LOAD event with this id asked. It may come
/// many frames later; the store does not change meanwhile. If MATCH_ENDED comes first, drop the
/// load; this call is then harmless.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_loaded(peer: InstepPeer, load: u64) -> Status {
    with_peer(peer, |peer| peer.loaded(LoadId(load)))
}

/// During a load, reads the id of a record that it changes or removes, with its table's name in the
/// buffer. `index` is from 0 to below the LOAD event's `count`. Empty past the last, and always if
/// `count` is `INSTEP_ALL_RECORDS`. In state sync, outside a load, it reads those of the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_changed_record(
    peer: InstepPeer,
    index: u32,
    id: *mut u64,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let (out, buffer) = (Out::new("id", id)?, Buffer::new(buffer, capacity, len)?);
        let Some((table, id)) = peer.changed_record(index as usize)? else { return Ok(None) };
        buffer.set(table.as_bytes())?;
        out.set(id);
        Ok(Some(()))
    })
}

/// Host, between entries: gives a seat to a member of the match, such as a late joiner, or with
/// `INSTEP_AI` to the AI for good. Everyone gets SEAT_CHANGED at the same version.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_assign_seat(peer: InstepPeer, seat: u32, holder: u64) -> Status {
    with_peer(peer, |peer| peer.assign_seat(Seat(seat), read_holder(holder)))
}

/// Host: sets how long each turn may take in this lobby's matches, or with 0 removes the limit. The
/// present turn starts over. A turn starts when a commit has a new turn id.
#[unsafe(no_mangle)]
pub extern "C" fn instep_match_set_turn_limit(peer: InstepPeer, limit_ms: u32) -> Status {
    let limit = (limit_ms != 0).then(|| Duration::from_millis(limit_ms.into()));
    with_peer(peer, |peer| peer.set_turn_limit(limit))
}

/// Reads the present turn's clock. Empty if there is no turn limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_turn_clock(
    peer: InstepPeer,
    clock: *mut InstepTurnClock,
) -> Status {
    // Rounded up, so that 0 is shown only once the turn has expired.
    let millis =
        |span: Duration| span.as_nanos().div_ceil(1_000_000).try_into().unwrap_or(u32::MAX);
    with_peer(peer, |peer| {
        let out = Out::sized("clock", clock)?;
        Ok(peer.turn_clock().map(|clock| {
            out.set(InstepTurnClock {
                struct_size: 0,
                limit_ms: millis(clock.limit),
                left_ms: millis(clock.left),
                is_paused: clock.is_paused.into(),
            });
        }))
    })
}

/// Reads the match that the peer holds: from its first LOAD event until the next match or lobby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_info(peer: InstepPeer, info: *mut InstepMatchInfo) -> Status {
    with_peer(peer, |peer| {
        let (out, info) = (Out::sized("info", info)?, peer.match_info()?);
        out.set(InstepMatchInfo {
            struct_size: 0,
            retained_bytes: info.retained_bytes as u32,
            seed: info.seed,
            turn_id: info.turn.id,
            oldest: info.oldest.0,
            checkpoint: info.checkpoint.0,
            applied: info.applied.0,
            received: info.received.0,
            state_hash: info.state_hash,
            chain_hash: info.chain_hash,
            epoch: info.epoch,
            reserved: 0,
        });
        Ok(())
    })
}

/// Reads the match's seats, in the order of their numbers; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_seats(
    peer: InstepPeer,
    buffer: *mut InstepSeat,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::of(buffer, capacity, len)?;
        let info = peer.match_info()?;
        buffer.collect(info.seats.iter().map(|(seat, holder)| InstepSeat {
            holder: holder.map_or(INSTEP_AI, |member| member.0),
            seat: seat.0,
            is_ai: info.is_ai(*seat).into(),
        }))
    })
}

/// Reads the seats that may act after the last applied entry; `capacity` and `len` count seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_active_seats(
    peer: InstepPeer,
    buffer: *mut u32,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::of(buffer, capacity, len)?;
        buffer.collect(peer.match_info()?.turn.active.iter().map(|seat| seat.0))
    })
}

/// Gives 1 if the player should be offered a move: the seat is ours and active, in a match that is
/// being played, and its last request without waivers has its outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_can_act(
    peer: InstepPeer,
    seat: u32,
    can_act: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Out::new("can_act", can_act).map(|out| out.set(peer.can_act(Seat(seat)).into()))
    })
}

impl InstepSeat {
    /// A seat of a save or a replay, which the AI plays only if it is nobody's.
    pub(super) fn of_file((seat, holder): (&Seat, &Option<MemberId>)) -> Self {
        let is_ai = holder.is_none().into();
        Self { holder: holder.map_or(INSTEP_AI, |member| member.0), seat: seat.0, is_ai }
    }
}
