//! The table behind the caller's handles.

use std::sync::Arc;
use std::time::Duration;

use once_cell::sync::Lazy;
use parking_lot::{Mutex, RwLock};

use super::file::Held;
use crate::driver::{Driver, Network};
use crate::error::{Error, Result, ensure, error};
use crate::formats::{Replay, Report, Save};
use crate::random::Random;

const MAX_HANDLES: usize = 1 << 16;

static TABLE: Lazy<RwLock<Table>> = Lazy::new(RwLock::default);
/// Shared by calls that destroy a peer, so that a shutdown can wait for them.
pub static DESTROYING: RwLock<()> = RwLock::new(());

/// What a handle stands for. A call holds its own reference, so another thread may destroy the
/// handle meanwhile.
#[derive(Clone)]
pub enum Object {
    Peer(Arc<Player>),
    Network(Arc<Network>),
    Stream(Arc<Mutex<Random>>),
    Save(Held<Save>),
    Report(Held<Report>),
    Replay(Replay),
}

pub struct Player {
    pub driver: Driver,
    /// What makes a later peer the same member, on a platform where the game keeps that.
    pub identity: Option<Vec<u8>>,
}

impl Player {
    /// Drops a peer whose handle is gone, here and now. Calls that other threads had begun return
    /// first, or the last of them would drop it later.
    pub fn end(mut self: Arc<Self>) {
        while let Err(in_use) = Arc::try_unwrap(self) {
            self = in_use;
            #[expect(clippy::disallowed_methods, reason = "a signal would slow every call")]
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// A handle is a slot's generation in the high half, never 0, and its index in the low half.
#[derive(Default)]
struct Table {
    slots: Vec<Slot>,
    free: Vec<usize>,
}

#[derive(Default)]
struct Slot {
    generation: u32,
    object: Option<Object>,
}

impl Table {
    fn index(&self, handle: u64) -> Result<usize> {
        let index = handle as u32 as usize;
        let is_live =
            |slot: &Slot| u64::from(slot.generation) == handle >> 32 && slot.object.is_some();
        ensure!(handle != 0, BadHandle, "the handle is 0; create one first");
        ensure!(
            self.slots.get(index).is_some_and(is_live),
            BadHandle,
            "handle {handle:#x} was destroyed, or was never made"
        );
        Ok(index)
    }

    fn take(&mut self, index: usize) -> Option<Object> {
        let object = self.slots[index].object.take()?;
        // A slot that has used up its generations is retired.
        if self.slots[index].generation < u32::MAX {
            self.free.push(index);
        }
        Some(object)
    }
}

pub fn insert(object: Object) -> Result<u64> {
    let mut table = TABLE.write();
    let index = table.free.pop().unwrap_or(table.slots.len());
    ensure!(index < MAX_HANDLES, LimitExceeded, "{MAX_HANDLES} handles are in use; destroy some");
    if index == table.slots.len() {
        table.slots.push(Slot::default());
    }
    let slot = &mut table.slots[index];
    slot.generation += 1;
    slot.object = Some(object);
    Ok(u64::from(slot.generation) << 32 | index as u64)
}

pub fn get(handle: u64) -> Result<Object> {
    let table = TABLE.read();
    Ok(table.slots[table.index(handle)?].object.clone().expect("the slot is live"))
}

/// Ends a handle. Whoever drops the last reference to its object does so with the table unlocked.
pub fn remove(handle: u64) -> Result<()> {
    let mut table = TABLE.write();
    let index = table.index(handle)?;
    let object = table.take(index);
    drop(table);
    drop(object);
    Ok(())
}

pub fn remove_all() -> Vec<Object> {
    let mut table = TABLE.write();
    (0..table.slots.len()).filter_map(|index| table.take(index)).collect()
}

pub fn player(handle: u64) -> Result<Arc<Player>> {
    match get(handle)? {
        Object::Peer(player) => Ok(player),
        other => Err(other.is_not("peer", handle)),
    }
}

pub fn network(handle: u64) -> Result<Arc<Network>> {
    match get(handle)? {
        Object::Network(network) => Ok(network),
        other => Err(other.is_not("network", handle)),
    }
}

pub fn save(handle: u64) -> Result<Held<Save>> {
    match get(handle)? {
        Object::Save(save) => Ok(save),
        other => Err(other.is_not("save", handle)),
    }
}

pub fn report(handle: u64) -> Result<Held<Report>> {
    match get(handle)? {
        Object::Report(report) => Ok(report),
        other => Err(other.is_not("report", handle)),
    }
}

pub fn replay(handle: u64) -> Result<Replay> {
    match get(handle)? {
        Object::Replay(replay) => Ok(replay),
        other => Err(other.is_not("replay", handle)),
    }
}

impl Object {
    pub fn is_not(&self, wanted: &str, handle: u64) -> Error {
        let kind = match self {
            Self::Peer(_) => "peer",
            Self::Network(_) => "network",
            Self::Stream(_) => "stream",
            Self::Save(_) => "save",
            Self::Report(_) => "report",
            Self::Replay(_) => "replay",
        };
        error!(BadHandle, "handle {handle:#x} is a {kind}, and a {wanted} is needed")
    }
}
