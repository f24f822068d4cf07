//! Who is in the lobby, and how they are doing.

use std::ffi::{c_char, c_void};

use super::args::{Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::{MemberState, Status};
use crate::error::{Result, error};
use crate::ids::MemberId;
use crate::lobby::Member;
use crate::peer::Peer;

/// The most members that a lobby can hold.
pub const INSTEP_MAX_MEMBERS: u32 = 64;

/// How a member is doing, as of the host's latest heartbeat.
#[repr(C)]
pub struct InstepMemberInfo {
    pub struct_size: u32,
    pub state: MemberState,
    /// The version that it last said it had applied.
    pub applied: u64,
    /// Its latest round trip to the host.
    pub ping_ms: u32,
    /// See `instep_peer_set_game_state`.
    pub game_state: u32,
    pub is_host: u32,
    /// 0 for one who is out of the lobby.
    pub is_present: u32,
    /// How long its state has been other than Ok or Loading.
    pub unwell_ms: u32,
    pub reserved: u32,
}

/// Reads the members' ids, in the order of joining; `capacity` and `len` count ids. Those who drop
/// out during a match are listed until it ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_members(
    peer: InstepPeer,
    buffer: *mut u64,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::of(buffer, capacity, len)?.collect(peer.lobby()?.members.iter().map(|one| one.id.0))
    })
}

/// Reads how a member is doing. This call and the next two also know the last 64 who left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_member_info(
    peer: InstepPeer,
    member: u64,
    info: *mut InstepMemberInfo,
) -> Status {
    with_peer(peer, |peer| {
        let (info, Member { id, health, is_present, .. }) =
            (Out::sized("info", info)?, find(peer, member)?);
        info.set(InstepMemberInfo {
            struct_size: 0,
            state: health.state,
            applied: health.applied.0,
            ping_ms: health.ping_ms,
            game_state: health.game_state,
            is_host: (*id == peer.lobby()?.host).into(),
            is_present: (*is_present).into(),
            unwell_ms: health.unwell_ms,
            reserved: 0,
        });
        Ok(())
    })
}

/// Reads a member's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_member_name(
    peer: InstepPeer,
    member: u64,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        Buffer::new(buffer, capacity, len)?.set(find(peer, member)?.name.as_bytes())
    })
}

/// Reads a member's latest choice that the host accepted. Before the first it has no bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_member_choice(
    peer: InstepPeer,
    member: u64,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| Buffer::new(buffer, capacity, len)?.set(&find(peer, member)?.choice))
}

fn find(peer: &Peer, member: u64) -> Result<&Member> {
    let found = peer.lobby()?.member(MemberId(member));
    found.ok_or_else(|| error!(NotFound, "member {member} is not in the lobby"))
}
