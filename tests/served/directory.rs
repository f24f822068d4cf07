//! A directory that several nodes share, and that can fail.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use instep::time::Time;
use instep_server::{Directory, Entry, MemoryDirectory};
use parking_lot::Mutex;

#[derive(Clone)]
pub struct SharedDirectory {
    store: Arc<Mutex<Store>>,
    /// Whose way to it this is.
    node: usize,
}

struct Store {
    /// `None` while it is down.
    memory: Option<MemoryDirectory>,
    cut_off: Option<usize>,
    call_time: Duration,
    /// What the calls have taken since that was last asked.
    spent: Duration,
}

impl SharedDirectory {
    pub fn new() -> Self {
        let (memory, call_time) = (Some(MemoryDirectory::default()), Duration::from_millis(1));
        let store = Store { memory, cut_off: None, call_time, spent: Duration::ZERO };
        Self { store: Arc::new(store.into()), node: 0 }
    }

    pub fn for_node(&self, node: usize) -> Self {
        Self { node, ..self.clone() }
    }

    pub fn kill(&self) {
        self.store.lock().memory = None;
    }

    /// Starts it empty.
    pub fn start(&self) {
        self.start_from(MemoryDirectory::default());
    }

    pub fn start_from(&self, copy: MemoryDirectory) {
        self.store.lock().memory = Some(copy);
    }

    pub fn copy(&self) -> MemoryDirectory {
        self.store.lock().memory.clone().unwrap()
    }

    /// Cuts or heals this node's way to it.
    pub fn set_cut(&self, is_cut: bool) {
        self.store.lock().cut_off = is_cut.then_some(self.node);
    }

    pub fn set_call_time(&self, time: Duration) {
        self.store.lock().call_time = time;
    }

    pub fn take_time_spent(&self) -> Duration {
        std::mem::take(&mut self.store.lock().spent)
    }

    fn with<T>(&self, call: impl FnOnce(&mut MemoryDirectory) -> Result<T>) -> Result<T> {
        let Store { memory, cut_off, call_time, spent } = &mut *self.store.lock();
        *spent += *call_time;
        call(memory.as_mut().filter(|_| *cut_off != Some(self.node)).context("it is down")?)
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
