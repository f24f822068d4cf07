//! How much work is left in a step, by estimate, since there is no clock to ask.

/// The most bytes that one operation takes on, so that a step ends near its time.
pub(super) const PART_BYTES: usize = 64 << 10;

/// An allowance of about so many nanoseconds. Work that takes one gives `None` when it is spent,
/// and goes on from there when it is given another.
pub(super) struct Effort(usize);

/// Something to do, and what it is counted in.
pub(super) enum Work {
    /// Bytes compared in bulk.
    Compare(usize),
    /// Bytes copied or hashed.
    Copy(usize),
    /// Bytes looked at one by one, compressed or decompressed.
    Scan(usize),
    /// Records found, read or written.
    Records(usize),
}

impl Effort {
    /// For one step of a job.
    pub fn step() -> Self {
        Self(1_000_000)
    }

    /// A few times what it takes to hash and store a record of `bytes`.
    pub fn in_proportion_to(bytes: usize) -> Self {
        Self(bytes + 4000)
    }

    /// Does all of some work at once.
    pub fn finish<T>(mut work: impl FnMut(&mut Self) -> Option<T>) -> T {
        loop {
            if let Some(result) = work(&mut Self::step()) {
                return result;
            }
        }
    }

    pub fn check(&self) -> Option<()> {
        (self.0 > 0).then_some(())
    }

    pub fn spend(&mut self, work: Work) {
        const OPERATION_NS: usize = 16;
        let ns = match work {
            Work::Compare(bytes) => bytes / 16,
            Work::Copy(bytes) => bytes / 2,
            Work::Scan(bytes) => bytes * 2,
            Work::Records(count) => count * 256,
        };
        self.0 = self.0.saturating_sub(OPERATION_NS + ns);
    }
}
