//! What the nodes of a cluster share.
//!
//! Each node writes only entries of its own, which last as long as its **lease**. So a node that
//! dies takes all that it said with it, and one that lives can always say it again.

mod memory;
mod redis;

use std::time::Duration;

use anyhow::Result;
use bytes::Bytes;
use instep::time::Time;

pub use self::memory::MemoryDirectory;
pub use self::redis::RedisDirectory;

/// How long a node's entries outlast its last renewal.
pub(crate) const LEASE: Duration = Duration::from_secs(3);
/// The key of the entry that holds a lease.
pub(crate) const NODE: &str = "node";

/// What one node has under one key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// The node's name. Like the value it may be anything, since others can write to the store.
    pub node: Bytes,
    /// What it has there.
    pub value: Bytes,
}

/// A store of entries. Each call is atomic, and may block.
pub trait Directory: Send {
    /// Starts or extends a node's lease, and makes `record` its entry under the key `node`. Gives
    /// what was under that key before.
    fn renew(&mut self, now: Time, node: &str, record: &[u8]) -> Result<Vec<Entry>>;

    /// Ends a node's lease.
    fn resign(&mut self, node: &str) -> Result<()>;

    /// Every node's entry under a key, in an order that only a change to them changes.
    fn read(&mut self, key: &str) -> Result<Vec<Entry>>;

    /// The entries under all keys that start so. It stops with a node once it has `bytes` from it.
    fn scan(&mut self, prefix: &str, bytes: usize) -> Result<Vec<Entry>>;

    /// Sets or removes a node's entry, if `read` would still give `seen`. Says whether it did, and
    /// fails if the node has no lease.
    fn swap(&mut self, node: &str, key: &str, seen: &[Entry], value: Option<&[u8]>)
    -> Result<bool>;
}
