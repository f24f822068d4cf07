//! The whole netcode of a deterministic game: lobbies, links, ordering, health, hashing, repair,
//! host migration and replays.
//!
//! The game keeps its rules, its data types and its serializer. It makes a [`Driver`], and calls
//! the [`Peer`] inside; the library never calls back. Most games use the C ABI in
//! `include/instep.h`, which has the same calls. `docs/concepts.md` explains the model.
//!
//! What these pages show is stable. Of the serde forms, only those of the ids, the fixed-point types,
//! [`FrameTimer`] and [`FrameMove`] are.
//!
//! ```
//! use instep::{CheckpointChoice, Config, Driver, Event, LobbyOptions, Seat, Turn};
//!
//! let driver = Driver::offline(Config::new("Dice", "1.0", "Player"))?;
//! driver.peer().create_lobby(&LobbyOptions::default())?;
//!
//! let mut peer = driver.peer();
//! let turn = Turn { id: 0, active: vec![Seat(0)] };
//! let seats = [(Seat(0), Some(peer.id()))].into();
//! peer.begin_match(7, seats)?;
//! peer.write("score", 0, &[0])?;
//! peer.commit(turn.clone(), CheckpointChoice::Default)?;
//! while let Some(event) = peer.next_event() {
//!     if let Event::Load { load, .. } = event {
//!         assert_eq!(peer.read("score", 0)?, Some(&[0][..]));
//!         peer.loaded(load)?;
//!     }
//! }
//!
//! peer.begin_action(Some(Seat(0)), b"roll")?;
//! let roll = peer.random().range(1, 7)? as u8;
//! peer.write("score", 0, &[roll])?;
//! peer.commit(turn, CheckpointChoice::Yes)?;
//! assert_eq!(peer.read("score", 0)?, Some(&[roll][..]));
//! # Ok::<(), instep::Error>(())
//! ```

// A module imports only from those in the groups below its own, as `tests/layers.rs` checks. The
// hidden ones are public for our own crates and tests, and are no part of the API.

mod ffi;

mod driver;

mod files;
mod node;

mod peer;
#[doc(hidden)]
pub mod platform;

mod lockstep;
#[doc(hidden)]
pub mod quic;
mod replay;
mod state_sync;
mod turn;

mod realtime;
mod recovery;

mod health;
mod lobby;
mod sequence;

mod event;
mod formats;
#[doc(hidden)]
pub mod wire;

#[doc(hidden)]
pub mod action_log;
mod store;

mod config;
#[doc(hidden)]
pub mod link;

#[doc(hidden)]
pub mod random;
mod smooth;
mod step;

mod math;

#[doc(hidden)]
pub mod error;

#[doc(hidden)]
pub mod codec;
#[doc(hidden)]
pub mod codes;
#[doc(hidden)]
pub mod ids;
mod job;
#[doc(hidden)]
pub mod time;
mod typed;

pub use bytes::Bytes;

#[cfg(feature = "steam")]
#[doc(inline)]
pub use self::platform::steam::SteamConfig;
#[doc(inline)]
pub use self::{
    action_log::{Entry, Frame, Input, Tempo, Turn, Waivers},
    codes::*,
    config::{
        Config, GAME_STATE_MENU, GAME_STATE_PLAYING, Limits, MAX_FRAME_INPUTS, MAX_INPUT_BYTES,
        MAX_MEMBERS, MAX_SEATS, Timeouts,
    },
    driver::{Driver, Network, PeerGuard, RecordingOptions},
    error::{Error, Result},
    event::Event,
    formats::{Replay, Report, ReportedAction, Save, Witness},
    ids::{LoadId, LobbyId, MemberId, RequestId, Seat, Version},
    link::{Avatar, Ending, Entrance, Friend, Listing, LobbyData, Target, keys},
    lobby::{Lobby, LobbyOptions, Member},
    lockstep::LockstepOptions,
    math::{Fixed, Vec2, Vec3},
    peer::{MatchInfo, Peer, QueueOptions, Seats, Timing},
    platform::direct::{DirectConfig, Identity},
    platform::pipe::Conditions,
    platform::server::ServerConfig,
    random::Random,
    replay::{
        FULL_SPEED, PlaybackInfo, PlaybackOptions, SyncTestResult, Verification, VerifyOptions,
    },
    smooth::{Pose, Smoother},
    state_sync::{StateSyncOptions, Tick},
    step::{Axes, FrameClock, FrameMove, FrameTimer},
    store::{ByteRange, Difference},
    turn::{Request, TurnClock},
    wire::{Audience, Health},
};
#[doc(hidden)]
pub use self::{
    driver::VirtualClock,
    formats::replay::{Cursor, Item, Join, Keyframe, Recorded},
    formats::{AnyFile, Listed, Rows},
    lockstep::Delegate,
    store::pack::probe,
};
