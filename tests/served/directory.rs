//! A directory that several nodes share, and that can fail.

use std::sync::Arc;

use anyhow::{Context, Result};
use instep::time::Time;
use instep_server::{Directory, Entry, MemoryDirectory};
use parking_lot::Mutex;

/// It holds nothing while it is down.
#[derive(Clone)]
pub struct SharedDirectory(Arc<Mutex<Option<MemoryDirectory>>>);

impl SharedDirectory {
    pub fn new() -> Self {
        Self(Arc::new(Some(MemoryDirectory::default()).into()))
    }

    pub fn kill(&self) {
        *self.0.lock() = None;
    }

    /// Starts it empty.
    pub fn start(&self) {
        *self.0.lock() = Some(MemoryDirectory::default());
    }

    fn with<T>(&self, call: impl FnOnce(&mut MemoryDirectory) -> Result<T>) -> Result<T> {
        call(self.0.lock().as_mut().context("it is down")?)
    }
}

impl Directory for SharedDirectory {
    fn renew(&mut self, now: Time, node: &str, record: &[u8]) -> Result<Vec<Entry>> {
        self.with(|it| it.renew(now, node, record))
    }

    fn resign(&mut self, node: &str) -> Result<()> {
        self.with(|it| it.resign(node))
    }

    fn read(&mut self, key: &str) -> Result<Vec<Entry>> {
        self.with(|it| it.read(key))
    }

    fn scan(&mut self, prefix: &str, bytes: usize) -> Result<Vec<Entry>> {
        self.with(|it| it.scan(prefix, bytes))
    }

    fn swap(
        &mut self,
        node: &str,
        key: &str,
        seen: &[Entry],
        value: Option<&[u8]>,
    ) -> Result<bool> {
        self.with(|it| it.swap(node, key, seen, value))
    }
}
