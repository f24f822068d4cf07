//! The order of a match: entries are appended, fanned out, applied, and loaded past.

mod fan_out;
mod feed;
mod opening;
mod replica;

pub(crate) use self::fan_out::FanOut;
pub(crate) use self::feed::{Feed, FeedStage};
pub(crate) use self::opening::{Legacy, Opening, Outset};
pub(crate) use self::replica::{Authority, Checkpoint, Draft, OnMismatch, Replica, Suspect};
