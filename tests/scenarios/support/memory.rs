//! Counts what each test's thread allocates. On virtual time, that is all of its peers.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes in use, and the most that there have been.
    static USED: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (now, peak) = USED.get();
    USED.set((now + bytes, peak.max(now + bytes)));
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The most that was in use during `work`, beyond what was before it, in MiB.
pub fn peak_mib(work: impl FnOnce()) -> isize {
    peak_bytes(work) >> 20
}

pub fn peak_bytes(work: impl FnOnce()) -> isize {
    let (before, _) = USED.get();
    USED.set((before, before));
    work();
    USED.get().1 - before
}
