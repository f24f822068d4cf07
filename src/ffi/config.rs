//! A peer's settings, as C gives them.

use std::ffi::{c_char, c_void};
use std::net::SocketAddr;
use std::time::Duration;

use strum::FromRepr;

use super::args;
use crate::config::Config;
use crate::driver::Driver;
use crate::error::{Result, ensure, error};
use crate::ids::MemberId;
use crate::platform::direct::{DirectConfig, Identity};
use crate::platform::server::ServerConfig;

/// Where a peer's identity, lobbies and links come from.
#[repr(u32)]
#[derive(Clone, Copy, FromRepr)]
pub enum Platform {
    /// A LAN or the internet, over QUIC, with no server.
    Direct = 0,
    /// A single player: no socket and no thread.
    Offline = 1,
    /// A simulated network in this process, for tests. See `instep_network_create`.
    Memory = 2,
    /// Steam, beside a game that initialises it, pumps it and shuts it down, as with
    /// Steamworks.NET. Make the peer after Steam is up, forward callbacks to
    /// `instep_steam_callback`, and destroy the peer before shutting Steam down.
    SteamGuest = 3,
    /// Steam, for a game with no other binding: the peer initialises it, pumps it and shuts it
    /// down.
    SteamOwner = 4,
    /// Lobbies, a queue and every link through `instep serve`.
    Server = 5,
}

/// UTF-8, with no terminating NUL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepText {
    pub data: *const c_char,
    pub len: u32,
}

/// Any bytes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepBytes {
    pub data: *const c_void,
    pub len: u32,
}

/// Something that must be the same on all peers, such as a mod or a rule file.
#[repr(C)]
pub struct InstepContent {
    /// What a refusal calls it. At most 255 bytes.
    pub name: InstepText,
    /// Its version, its hash, or all of it.
    pub value: InstepBytes,
}

/// A peer's settings. Only `struct_size` and `game` are needed.
#[repr(C)]
pub struct InstepConfig {
    pub struct_size: u32,
    /// An `InstepPlatform`.
    pub platform: u32,
    /// The game's name, of at most 255 bytes. Searches list, and hosts admit, only the same game.
    pub game: InstepText,
    /// At most 255 bytes. A host admits only the same version.
    pub game_version: InstepText,
    /// What the other players see. Spaces around it are dropped, and a control character is
    /// refused. On Steam, by default the name that the player has there.
    pub player_name: InstepText,
    /// A host admits only those who have the same items, at most 1,024, in any order.
    pub content: *const InstepContent,
    pub content_count: u32,
    /// 1 to report a hash mismatch and play on, instead of stopping for a repair.
    pub report_only: u32,

    /// What `instep_peer_identity` gave. By default, a new identity. Offline it sets the member id,
    /// so that saves keep their seats online, and Steam has ids of its own.
    pub identity: InstepBytes,
    /// Direct: `ip:port` to listen on; by default `0.0.0.0:0`. With a loopback address, nothing
    /// leaves the machine.
    pub listen_address: InstepText,
    /// Direct: `ip:port` to put in invites, such as a forwarded public one. By default, this
    /// machine's on its LAN.
    pub invite_address: InstepText,
    /// Direct: the first of the 16 UDP ports for LAN search and room codes; by default 28640.
    pub search_port: u32,
    /// Direct: 1 to turn off LAN search and room codes.
    pub no_search: u32,
    /// Memory: the network to be on.
    pub network: u64,

    /// Between heartbeats; by default 1,000, at least 10.
    pub heartbeat_ms: u32,
    /// Silence until a member's state is Timeout, or a member has lost its host; by default 5,000,
    /// and longer than a heartbeat.
    pub silence_ms: u32,
    /// Silence until its link is closed; by default 30,000, and from `silence_ms` to a day.
    pub link_ms: u32,
    /// Joining a lobby, all attempts together; by default 30,000.
    pub connect_ms: u32,
    /// How often an unreachable host is tried; by default 4.
    pub connect_attempts: u32,
    /// A load without progress, or a game that makes no call, until its state is Timeout; by
    /// default 120,000.
    pub stall_ms: u32,

    /// An action, a reliable message or the lobby's settings; by default 256 KiB, at most 350,000.
    /// A host admits only those who have its limits, from this one to `send_bytes_per_second`.
    pub payload_bytes: u32,
    /// A chat line or a debug string; by default 2 KiB, at most 64 KiB.
    pub chat_bytes: u32,
    /// A player's or a room's name; by default 128, at most 256.
    pub name_bytes: u32,
    /// All records together; by default 256 MiB.
    pub store_bytes: u32,
    /// How many records there are; by default 2,000,000.
    pub store_records: u32,
    /// What a host keeps in order to rebuild earlier checkpoints; by default 128 MiB. 1 keeps none.
    pub retained_bytes: u32,
    /// The log in memory; by default 64 MiB, at least 64 KiB and four payloads.
    pub log_bytes: u32,
    /// A member's chat and messages; by default 512 KiB, from 128 KiB to 256 MiB. Each counts 2 KiB
    /// more than its size, and a line of text 64 KiB more.
    pub send_bytes_per_second: u32,

    /// Steam: the path of its library. By default a guest uses the copy that the game has loaded,
    /// and an owner the one that the system finds.
    pub steam_library: InstepText,
    /// Steam: where a host listens, and the channel of in-game invites; by default 731. The same on
    /// all peers, and none that the game uses itself.
    pub steam_virtual_port: u32,
    /// Steam: the fixed rate of each link; by default 256 KiB, from 16 KiB to 64 MiB.
    pub steam_bytes_per_second: u32,
    /// Steam: 1 to take in-game invites. Instep then accepts connectionless sessions from anyone,
    /// and closes them after 20 s, so the game cannot use `ISteamNetworkingMessages` itself.
    pub steam_game_invites: u32,
    /// Steam: 1 to call its sockets only inside `instep_peer_update`, and never from the library's
    /// thread. A game that stalls then sends no heartbeats.
    pub steam_update_only: u32,

    /// How long a member may be in the state Timeout, Disconnected or Error before its seats pass
    /// to the AI; by default 10,000. For this and the next three, the present host's value counts.
    pub takeover_ms: u32,
    /// How many times a member is repaired before REPAIR_FAILED; by default 3. The count starts
    /// over when it has stayed in step for 100 actions, or in lockstep 100 checkpoints.
    pub repair_attempts: u32,
    /// By default, at a member's second repair everyone reloads, the host too. 1 turns that off.
    pub no_reload_all: u32,
    /// 1 for the host to add entropy to each action once it has accepted it, so that no member can
    /// work out a roll before acting.
    pub salted_rolls: u32,

    /// The most frames or ticks that one update hands out, so that a game that is behind still
    /// draws; by default 16.
    pub frames_per_update: u32,
    pub reserved: u32,

    /// Server: its name or IP address, and its port unless that is 28660.
    pub server_address: InstepText,
    /// Server: the fingerprint that `instep serve` prints. With none, the server must have a
    /// certificate for the name in its address.
    pub server_fingerprint: InstepText,
    /// Server: the authorities that may have signed that certificate, as PEM. By default, the public
    /// ones.
    pub server_roots: InstepBytes,
    /// Server: from the game's own back end, for a server that wants one.
    pub server_token: InstepText,
}

impl InstepText {
    pub(super) unsafe fn get<'a>(self, name: &str) -> Result<&'a str> {
        args::text(name, self.data, self.len)
    }

    unsafe fn address(self, name: &str) -> Result<Option<SocketAddr>> {
        let text = Some(self.get(name)?.trim()).filter(|text| !text.is_empty());
        text.map(str::parse).transpose().map_err(|_| {
            let text = text.unwrap_or_default();
            error!(
                BadArgument,
                "`{name}` is {text:?}; give an IP address and a port, as in 127.0.0.1:0"
            )
        })
    }
}

impl InstepBytes {
    pub(super) unsafe fn get<'a>(self, name: &str) -> Result<&'a [u8]> {
        args::bytes(name, self.data, self.len)
    }
}

/// Overrides a default, unless `given` is 0.
pub(super) fn set<T>(setting: &mut T, given: u32, convert: impl Fn(u32) -> T) {
    if given != 0 {
        *setting = convert(given);
    }
}

impl InstepConfig {
    pub(super) unsafe fn config(&self) -> Result<Config> {
        let (game, version) = (self.game.get("game")?, self.game_version.get("game_version")?);
        let mut config = Config::new(game, version, self.player_name.get("player_name")?);
        config.report_only = args::flag("report_only", self.report_only)?;
        config.no_reload_all = args::flag("no_reload_all", self.no_reload_all)?;
        config.salted_rolls = args::flag("salted_rolls", self.salted_rolls)?;
        set(&mut config.repair_attempts, self.repair_attempts, |attempts| attempts);
        set(&mut config.frames_per_update, self.frames_per_update, |frames| frames);
        args::reserved(self.reserved)?;
        for item in args::array("content", self.content, self.content_count)? {
            let name = item.name.get("content.name")?;
            let older = config.content.insert(name.into(), item.value.get("content.value")?.into());
            ensure!(older.is_none(), BadArgument, "`content` has {name:?} twice");
        }

        let (timeouts, millis) = (&mut config.timeouts, |ms: u32| Duration::from_millis(ms.into()));
        set(&mut timeouts.heartbeat, self.heartbeat_ms, millis);
        set(&mut timeouts.silence, self.silence_ms, millis);
        set(&mut timeouts.link, self.link_ms, millis);
        set(&mut timeouts.connect, self.connect_ms, millis);
        set(&mut timeouts.connect_attempts, self.connect_attempts, |attempts| attempts);
        set(&mut timeouts.stall, self.stall_ms, millis);
        set(&mut timeouts.takeover, self.takeover_ms, millis);

        let (limits, size) = (&mut config.limits, |count| count as usize);
        set(&mut limits.payload_bytes, self.payload_bytes, size);
        set(&mut limits.chat_bytes, self.chat_bytes, size);
        set(&mut limits.name_bytes, self.name_bytes, size);
        set(&mut limits.store_bytes, self.store_bytes, size);
        set(&mut limits.store_records, self.store_records, size);
        set(&mut limits.retained_bytes, self.retained_bytes, size);
        set(&mut limits.log_bytes, self.log_bytes, size);
        set(&mut limits.send_bytes_per_second, self.send_bytes_per_second, size);
        Ok(config)
    }

    /// On the memory platform an identity is only the member id.
    pub(super) unsafe fn memory_id(&self) -> Result<Option<MemberId>> {
        let identity = Some(self.identity.get("identity")?).filter(|bytes| !bytes.is_empty());
        let id = identity.map(<[u8; 8]>::try_from).transpose().map_err(|_| {
            let len = self.identity.len;
            error!(
                BadArgument,
                "`identity` has {len} bytes; give the 8 that a memory peer exported"
            )
        })?;
        Ok(id.map(|bytes| MemberId(u64::from_le_bytes(bytes))))
    }

    unsafe fn key_pair(&self) -> Result<Identity> {
        match self.identity.get("identity")? {
            [] => Identity::generate(),
            exported => Identity::import(exported),
        }
    }

    pub(super) unsafe fn server(&self) -> Result<ServerConfig> {
        Ok(ServerConfig {
            address: self.server_address.get("server_address")?.into(),
            fingerprint: self.server_fingerprint.get("server_fingerprint")?.into(),
            roots: self.server_roots.get("server_roots")?.into(),
            token: self.server_token.get("server_token")?.into(),
            identity: Some(self.key_pair()?),
        })
    }

    pub(super) unsafe fn direct(&self) -> Result<DirectConfig> {
        let mut direct =
            DirectConfig { identity: Some(self.key_pair()?), ..DirectConfig::default() };
        direct.listen_address =
            self.listen_address.address("listen_address")?.unwrap_or(direct.listen_address);
        direct.invite_address = self.invite_address.address("invite_address")?;

        let port = self.search_port;
        ensure!(port <= u16::MAX.into(), BadArgument, "`search_port` is {port}, which is no port");
        set(&mut direct.search_port, port, |port| port as u16);
        if args::flag("no_search", self.no_search)? {
            direct.search_port = 0;
        }
        Ok(direct)
    }

    #[cfg(feature = "steam")]
    pub(super) unsafe fn open_steam(&self, config: Config, is_owner: bool) -> Result<Driver> {
        let mut steam = crate::platform::steam::SteamConfig {
            is_owner,
            library: Some(self.steam_library.get("steam_library")?)
                .filter(|path| !path.is_empty())
                .map(Into::into),
            game_invites: args::flag("steam_game_invites", self.steam_game_invites)?,
            update_only: args::flag("steam_update_only", self.steam_update_only)?,
            ..Default::default()
        };
        let port = self.steam_virtual_port;
        ensure!(
            port <= u16::MAX.into(),
            BadArgument,
            "`steam_virtual_port` is {port}, which is no port"
        );
        set(&mut steam.virtual_port, port, |port| port as u16);
        set(&mut steam.bytes_per_second, self.steam_bytes_per_second, |rate| rate);
        Driver::steam(config, steam)
    }

    #[cfg(not(feature = "steam"))]
    pub(super) unsafe fn open_steam(&self, _config: Config, _is_owner: bool) -> Result<Driver> {
        Err(error!(PlatformFailed, "this library was built without its `steam` feature"))
    }
}
