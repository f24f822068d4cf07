//! The messages of a lobby.

use std::collections::BTreeMap;

use blake3::Hash;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::action_log::Bans;
use crate::codes::{LoadCause, MemberState, Visibility};
use crate::config::{Limits, MAX_UNRELIABLE_BYTES};
use crate::error::{Result, check_size};
use crate::ids::{Epoch, Lineage, MatchId, MemberId, RequestId, Version};
use crate::link::{Contact, Ending, Entrance, Lane, LobbyData};

/// The host's terms for letting someone in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    pub max_members: u32,
    /// Whether a stranger may come in while a match is running.
    pub late_join: bool,
    /// Derived from the password, if there is one. It stays out of the log, which replays pass on.
    pub password_key: Option<Hash>,
    pub bans: Bans,
}

/// What a peer says of itself in order to be admitted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Application {
    pub game: String,
    pub game_version: String,
    pub name: String,
    pub content: BTreeMap<String, Hash>,
    pub limits: Limits,
    /// Shows that the sender knows the password, and is of no use between any other two peers.
    pub password_proof: Hash,
    /// The latest match, for one who is back after losing its host.
    pub held: Option<(MatchId, Held)>,
}

/// What a returning member has of a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Held {
    /// It has yet to receive a checkpoint.
    Nothing,
    /// A log that ends at `head`, of `epoch` and with this chain hash, and the store of
    /// `checkpoint`.
    Log {
        epoch: Epoch,
        head: Version,
        chain: Hash,
        checkpoint: Version,
    },
    /// It has applied the end.
    Finished,
    Quit,
}

/// The lobby as a newcomer finds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    pub entrance: Entrance,
    pub visibility: Visibility,
    pub terms: Admission,
    pub lineage: Lineage,
    pub epoch: Epoch,
    /// These build the lobby from nothing, the newcomer included.
    pub changes: Vec<Change>,
    pub footing: Footing,
    /// The newest of this identity's requests that is or may become an action. After a restart its
    /// ids go on from here.
    pub last_request: RequestId,
}

/// How a newcomer comes into the lobby's match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Footing {
    /// It does not.
    Outside,
    /// The entries after its own follow.
    Entries,
    /// An offer follows.
    Checkpoint(LoadCause),
}

/// A change to the lobby. The host applies each to its own copy too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Joined(MemberId, String, Contact),
    Left(MemberId, Ending),
    Choice(MemberId, Bytes),
    Settings(Bytes),
    Data(LobbyData),
    /// The host's heartbeat.
    Health(Vec<(MemberId, Health)>),
    /// The latest match, and whether it is running.
    Playing(MatchId, bool),
    /// The platform lost its lobby, and this one takes its place.
    Moved(Entrance),
    Banned(MemberId),
    /// The host has outbid a rival, and its epoch now has this number.
    Outbid(u32),
    /// Lists the holder of a resumed seat, who has yet to come.
    Awaited(MemberId, String),
}

/// How one member is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// The host's judgement.
    pub state: MemberState,
    /// The latest round trip to the host.
    pub ping_ms: u32,
    /// What its game says it is doing: 0 in the menu, 1 playing, or a value of the game's own.
    pub game_state: u32,
    /// The version that it last said it had applied.
    pub applied: Version,
    /// How long its state has been other than Ok or Loading.
    pub unwell_ms: u32,
}

/// Who a member's talk is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// The host, which may be the sender.
    Host,
    /// Everyone but the sender.
    Others,
    /// One member, which may be the sender.
    One(MemberId),
}

/// What players say to each other outside the log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Talk {
    Chat(String),
    Debug(String),
    Reliable(Bytes),
    Unreliable(Bytes),
}

impl Talk {
    pub(crate) fn lane(&self) -> Lane {
        match self {
            Self::Unreliable(_) => Lane::Unreliable,
            _ => Lane::Control,
        }
    }

    pub(crate) fn check(&self, limits: &Limits) -> Result<()> {
        match self {
            Self::Chat(text) | Self::Debug(text) => Self::check_text(text, limits),
            Self::Reliable(bytes) => Self::check_message(bytes, true, limits),
            Self::Unreliable(bytes) => Self::check_message(bytes, false, limits),
        }
    }

    pub(crate) fn check_text(text: &str, limits: &Limits) -> Result<()> {
        check_size("the line", text.len(), limits.chat_bytes)
    }

    pub(crate) fn check_message(bytes: &[u8], reliable: bool, limits: &Limits) -> Result<()> {
        match reliable {
            true => check_size("the message", bytes.len(), limits.payload_bytes),
            false => check_size("the unreliable message", bytes.len(), MAX_UNRELIABLE_BYTES),
        }
    }
}
