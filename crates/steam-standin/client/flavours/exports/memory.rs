//! The caller's memory, and what we lend to the caller.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char};
use std::sync::Mutex;
use std::{ptr, slice};

use steam_standin_client::Frame;

/// Steam keeps a returned string only for a while. We keep this many.
const LENT_STRINGS: usize = 64;

static STRINGS: Mutex<VecDeque<Vec<u8>>> = Mutex::new(VecDeque::new());

/// # Safety
/// `text` is null or ends in NUL, and outlives the result.
pub unsafe fn string<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: see above.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

/// # Safety
/// `data` is null or has `len` bytes, and outlives the result.
pub unsafe fn bytes<'a>(data: *const u8, len: usize) -> &'a [u8] {
    // SAFETY: see above.
    if data.is_null() { &[] } else { unsafe { slice::from_raw_parts(data, len) } }
}

/// # Safety
/// `out` is null or has room for `bytes`.
pub unsafe fn write(bytes: &[u8], out: *mut u8) {
    if !out.is_null() {
        // SAFETY: see above.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), out, bytes.len()) };
    }
}

/// Writes as much of `text` as fits before a NUL, and says how much that was.
///
/// # Safety
/// `out` is null or has `capacity` bytes.
pub unsafe fn write_string(text: &[u8], out: *mut u8, capacity: i32) -> i32 {
    if capacity <= 0 {
        return 0;
    }
    let text = &text[..text.len().min(capacity as usize - 1)];
    // SAFETY: the text was cut to fit.
    unsafe { write(&[text, &[0]].concat(), out) };
    text.len() as i32
}

/// The answer's string, or null if it has none.
pub fn lend_string(mut answer: Frame) -> *const c_char {
    let Some(mut text) = answer.texts.pop() else { return ptr::null() };
    text.push(0);
    let mut strings = STRINGS.lock().unwrap();
    strings.truncate(LENT_STRINGS - 1);
    strings.push_front(text);
    strings[0].as_ptr().cast()
}
