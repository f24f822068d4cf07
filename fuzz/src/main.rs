//! libFuzzer, on the target that `FUZZ_TARGET` names. Its seeds are written to `FUZZ_CORPUS` first.

#![no_main]

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use instep_fuzz::{TARGETS, Target};

/// A little over the largest store.
const LARGEST_ALLOCATION: usize = 300 << 20;

/// libFuzzer sees only the memory that is touched, and not what a false length reserves.
struct Capped;

#[global_allocator]
static ALLOCATOR: Capped = Capped;

// SAFETY: every call that does not fail goes to the system's allocator unchanged.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_ALLOCATION {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names no target")
});

fn sow() {
    let Some(corpus) = env::var_os("FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("the corpus is writable");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| (TARGET.run)(input));
