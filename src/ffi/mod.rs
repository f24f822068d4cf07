//! The C ABI, a subject to a file. `preamble.h` states the conventions, and the comments on the
//! exports become the header's.
//!
//! # Safety
//!
//! Every export has the same contract: each pointer is null, or is valid for the length or the type
//! that goes with it until the call returns. An export only hands its pointers to [`args`], which
//! is where memory is touched.

#![allow(unsafe_code)]
#![allow(unsafe_op_in_unsafe_fn, reason = "an export's contract is exactly that of `args`")]

mod args;
mod clock;
mod config;
mod entry;
mod event;
mod file;
mod fixed;
mod growth;
mod guard;
mod handles;
mod input;
#[cfg(target_pointer_width = "64")]
mod layout;
mod library;
mod lobby;
mod matches;
mod member;
mod network;
mod peer;
mod playback;
mod random;
mod realtime;
mod recording;
mod recovery;
mod replay;
mod report;
mod request;
mod save;
mod search;
mod server;
mod smoother;
mod snapshot;
mod steam;
mod store;
mod sync_test;
mod talk;
mod tick;
mod timer;
mod vector;
mod verify;
