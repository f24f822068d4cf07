//! What the handles of files share.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;

use super::args::{self, Buffer, Out};
use super::config::{InstepText, set};
use super::guard::guard;
use crate::codes::Status;
use crate::config::Limits;
use crate::error::{Result, check_size};

/// What a save, a report or a replay must be, in order to open. Only `struct_size` is needed.
#[repr(C)]
pub struct InstepOpenOptions {
    pub struct_size: u32,
    /// Must be 0.
    pub reserved: u32,
    /// The game's name, as in `InstepConfig`. If empty, a file of any game opens.
    pub game: InstepText,
    /// As in `InstepConfig`, and with the same default. A file that holds more is refused before
    /// it is unpacked.
    pub store_bytes: u32,
    /// Likewise.
    pub store_records: u32,
}

/// The body of a call that opens one. `open` gets the game's name and the limits, and gives a
/// handle.
pub(super) unsafe fn open(
    options: *const InstepOpenOptions,
    (name, handle): (&'static str, *mut u64),
    open: impl FnOnce(&str, &Limits) -> Result<u64>,
) -> Status {
    guard(|| {
        let options = args::defaulted("options", options)?;
        args::reserved(options.reserved)?;
        let mut limits = Limits::default();
        set(&mut limits.store_bytes, options.store_bytes, |bytes| bytes as usize);
        set(&mut limits.store_records, options.store_records, |count| count as usize);
        let (game, handle) = (options.game.get("game")?, Out::new(name, handle)?);
        handle.set(open(game, &limits)?);
        Ok(())
    })
}

/// A save or a report behind a handle. Neither changes, so reading one takes no lock.
pub(super) struct Held<T> {
    value: Arc<T>,
    /// An export that did not fit the caller's buffer, for the call that follows.
    pending: Arc<Mutex<Option<Vec<u8>>>>,
}

impl<T> Held<T> {
    pub fn new(value: impl Into<Arc<T>>) -> Self {
        Self { value: value.into(), pending: Arc::default() }
    }

    /// Asking for the size and then for the bytes calls `encode` once.
    pub fn export(
        &self,
        buffer: &Buffer<u8>,
        encode: impl Fn(&T) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let pending = self.pending.lock().take();
        let bytes = pending.map_or_else(|| encode(&self.value), Ok)?;
        check_size("the export", bytes.len(), i32::MAX as usize)?;
        buffer.set(&bytes).inspect_err(move |_| *self.pending.lock() = Some(bytes))
    }
}

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), pending: self.pending.clone() }
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn asking_for_the_size_first_encodes_once_and_keeps_nothing_afterwards() {
        let (held, calls) = (Held::<[u8; 3]>::new([1, 2, 3]), Cell::new(0));
        let export = |out: &mut [u8]| {
            let mut len = 0;
            // SAFETY: both outlive the buffer.
            let buffer = unsafe { Buffer::new(out.as_mut_ptr(), out.len() as u32, &mut len) }?;
            held.clone().export(&buffer, |value| {
                calls.update(|calls| calls + 1);
                Ok(value.into())
            })
        };
        let mut out = [0; 3];
        assert!(export(&mut []).is_err() && export(&mut out[..2]).is_err());
        export(&mut out).unwrap();
        assert_eq!((out, calls.get()), ([1, 2, 3], 1));
        assert!(held.pending.lock().is_none());
    }
}
