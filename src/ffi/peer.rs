//! Making, driving and ending a peer.

use std::ffi::c_void;
use std::sync::Arc;

use super::args::{self, Buffer, Out};
use super::config::{InstepConfig, Platform};
use super::guard::{guard, with_peer, with_player};
use super::handles::{self, Object, Player};
use crate::codes::{HostState, LinkState, LobbyState, MatchPhase, Mode, PlatformState, Status};
use crate::driver::Driver;
use crate::platform::direct::Identity;

/// One player, on one platform.
pub type InstepPeer = u64;

/// The game state of a game that is in its menu.
pub const INSTEP_GAME_STATE_MENU: u32 = 0;
/// The game state that the library sets when a match has loaded.
pub const INSTEP_GAME_STATE_PLAYING: u32 = 1;

/// Where a peer stands.
#[repr(C)]
pub struct InstepPeerInfo {
    pub struct_size: u32,
    pub lobby_state: LobbyState,
    /// Our member id, which is never 0.
    pub id: u64,
    /// Of our link to the host. A host has none.
    pub link_state: LinkState,
    pub match_phase: MatchPhase,
    pub mode: Mode,
    /// 1 if we host a lobby.
    pub is_host: u32,
    /// 1 if we are the host, and may begin an entry now.
    pub is_host_ready: u32,
    /// See `instep_peer_set_game_state`.
    pub game_state: u32,
    pub platform_state: PlatformState,
    pub host_state: HostState,
}

/// Makes a peer. On the direct and server platforms that opens a UDP port and starts one thread. On Steam it
/// starts one thread, or fails with PLATFORM_FAILED and the reason why Steam is unavailable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_peer_create(
    config: *const InstepConfig,
    peer: *mut InstepPeer,
) -> Status {
    guard(|| {
        let (given, peer) = (args::sized("config", config)?, Out::new("peer", peer)?);
        let (config, kept) = (given.config()?, given.identity.get("identity")?);
        // A game that always stores what we give must not lose it on a platform that makes none.
        let echo = (!kept.is_empty()).then(|| kept.to_vec());
        let (driver, identity) =
            match args::variant("platform", given.platform, Platform::from_repr)? {
                Platform::Offline if kept.is_empty() => (Driver::offline(config)?, None),
                Platform::Offline => {
                    (Driver::offline_as(config, Identity::import(kept)?.id())?, echo)
                }
                Platform::Memory => {
                    let network = handles::network(given.network)?;
                    let driver = match given.memory_id()? {
                        Some(id) => network.add_as(config, id)?,
                        None => network.add(config)?,
                    };
                    let id = driver.peer().id();
                    (driver, Some(id.0.to_le_bytes().into()))
                }
                Platform::SteamGuest => (given.open_steam(config, false)?, echo),
                Platform::SteamOwner => (given.open_steam(config, true)?, echo),
                Platform::Server => {
                    let server = given.server()?;
                    let identity = server.identity.as_ref().map(Identity::export);
                    (Driver::server(config, server)?, identity)
                }
                Platform::Direct => {
                    let direct = given.direct()?;
                    let identity = direct.identity.as_ref().map(Identity::export);
                    (Driver::direct(config, direct)?, identity)
                }
            };
        peer.set(handles::insert(Object::Peer(Arc::new(Player { driver, identity })))?);
        Ok(())
    })
}

/// Leaves the lobby, ends the peer's thread and frees its ports and memory. Calls on the peer that
/// other threads have begun are finished first.
#[unsafe(no_mangle)]
pub extern "C" fn instep_peer_destroy(peer: InstepPeer) -> Status {
    guard(|| {
        let _destroying = handles::DESTROYING.read();
        let player = handles::player(peer)?;
        handles::remove(peer).map(|()| player.end())
    })
}

/// Takes in what has arrived. Call it once a frame, before polling the queues. Links, heartbeats
/// and transfers go on without it, but a game that makes no call for `stall_ms` is timed out.
/// Steam's lobbies, friends and invites move only in this call, which may wait for the Steam
/// client. Only in this call does a host step down, or a seat pass to the AI or back.
#[unsafe(no_mangle)]
pub extern "C" fn instep_peer_update(peer: InstepPeer) -> Status {
    with_peer(peer, |peer| {
        peer.update();
        Ok(())
    })
}

/// Reads where the peer stands. Valid in every phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_peer_info(peer: InstepPeer, info: *mut InstepPeerInfo) -> Status {
    with_peer(peer, |peer| {
        Out::sized("info", info)?.set(InstepPeerInfo {
            struct_size: 0,
            lobby_state: peer.lobby_state(),
            id: peer.id().0,
            link_state: peer.link_state(),
            match_phase: peer.match_phase(),
            mode: peer.mode(),
            is_host: peer.is_host().into(),
            is_host_ready: peer.is_host_ready().into(),
            game_state: peer.game_state(),
            platform_state: peer.platform_state(),
            host_state: peer.host_state(),
        });
        Ok(())
    })
}

/// Sets what our heartbeats say the game is doing: `INSTEP_GAME_STATE_MENU`, `_PLAYING`, or a value
/// of the game's own. The library sets playing when a match has loaded, and menu when it ends. A
/// member that is in the menu during play, and is not loading, is shown as disconnected.
#[unsafe(no_mangle)]
pub extern "C" fn instep_peer_set_game_state(peer: InstepPeer, game_state: u32) -> Status {
    with_peer(peer, |peer| {
        peer.set_game_state(game_state);
        Ok(())
    })
}

/// Exports the peer's identity, which on the direct platform is a secret key. A later peer that is
/// given it has the same member id, and so the same seats. Offline and on Steam it is
/// the one that the peer was given, or empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_peer_identity(
    peer: InstepPeer,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_player(peer, |player| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        player.identity.as_ref().map(|identity| buffer.set(identity)).transpose()
    })
}
