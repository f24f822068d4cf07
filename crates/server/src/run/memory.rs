//! Giving the memory of clients that have gone back to the system.

/// The most links that there have been since memory was last given back.
#[derive(Default)]
pub struct Tide(usize);

impl Tide {
    /// Giving back takes milliseconds, so it waits until half have gone.
    pub fn observe(&mut self, links: usize) {
        if 2 * links < self.0 {
            trim();
            self.0 = 0;
        }
        self.0 = self.0.max(links);
    }
}

/// Left to itself, glibc keeps every free page that lies below one in use.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no safe call does this")]
fn trim() {
    // SAFETY: it takes no pointer, and may be called at any time.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim() {}
