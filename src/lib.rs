//! The whole netcode of a deterministic game.

pub mod codec;
pub mod codes;
pub mod error;
pub mod ids;
pub mod link;
pub mod platform;
pub mod quic;
pub mod random;
pub mod time;
