//! Finding public lobbies.

use std::ffi::c_char;

use super::args::{self, Buffer, Out};
use super::guard::with_peer;
use super::peer::InstepPeer;
use crate::codes::Status;
use crate::error::{Result, error};
use crate::link::Listing;
use crate::peer::Peer;

/// One result of a search. Its names and version are in `instep_listing_data`.
#[repr(C)]
pub struct InstepListingInfo {
    pub struct_size: u32,
    /// 1 while a match is running.
    pub is_playing: u32,
    /// For `instep_lobby_join_id`.
    pub lobby: u64,
    /// The host's member id.
    pub host: u64,
    pub members: u32,
    pub max_members: u32,
}

/// Starts a search for this game's public lobbies, in any of its versions. `text` is part of a
/// room's name or a whole room code, in any letter case, or empty for all. Lobbies whose match is
/// running are listed only if `include_playing` is 1. SEARCH_FINISHED follows; a new search
/// replaces one that is still running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_lobby_search(
    peer: InstepPeer,
    text: *const c_char,
    text_len: u32,
    include_playing: u32,
) -> Status {
    with_peer(peer, |peer| {
        peer.search(
            args::text("text", text, text_len)?,
            args::flag("include_playing", include_playing)?,
        )
    })
}

/// Reads one of the latest search's listings, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_listing_info(
    peer: InstepPeer,
    index: u32,
    info: *mut InstepListingInfo,
) -> Status {
    with_peer(peer, |peer| {
        let (info, listing) = (Out::sized("info", info)?, listing(peer, index)?);
        info.set(InstepListingInfo {
            struct_size: 0,
            is_playing: listing.is_playing().into(),
            lobby: listing.lobby.0,
            host: listing.host.0,
            members: listing.members,
            max_members: listing.max_members,
        });
        Ok(())
    })
}

/// Reads a key of a listing's data: `Owner`, `RoomName`, `Version`, `RoomCode`, or one of the
/// game's own. Empty if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_listing_data(
    peer: InstepPeer,
    index: u32,
    key: *const c_char,
    key_len: u32,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_peer(peer, |peer| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        let value = listing(peer, index)?.data.get(args::text("key", key, key_len)?);
        value.map(|value| buffer.set(value.as_bytes())).transpose()
    })
}

fn listing(peer: &Peer, index: u32) -> Result<&Listing> {
    let listings = peer.listings();
    listings.get(index as usize).ok_or_else(|| {
        error!(NotFound, "there is no listing {index}; the latest search found {}", listings.len())
    })
}
