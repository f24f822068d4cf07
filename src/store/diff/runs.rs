//! How far two slices are equal.

/// Most runs in a changed stretch are short, and most others are very long.
const FIRST_BYTES: usize = 8;

/// How many bytes both start with, up to `most`.
pub(super) fn common_prefix(a: &[u8], b: &[u8], most: usize) -> usize {
    equal_run(most.min(a.len()).min(b.len()), |from, to| a[from..to] == b[from..to])
}

/// How many bytes both end with, up to `most`.
pub(super) fn common_suffix(a: &[u8], b: &[u8], most: usize) -> usize {
    equal_run(most.min(a.len()).min(b.len()), |from, to| {
        a[a.len() - to..a.len() - from] == b[b.len() - to..b.len() - from]
    })
}

/// Gallops to the first unequal byte, which leaves the comparing to `memcmp`.
fn equal_run(most: usize, is_equal: impl Fn(usize, usize) -> bool) -> usize {
    let (mut run, mut stride) = (0, FIRST_BYTES);
    while run + stride <= most && is_equal(run, run + stride) {
        run += stride;
        stride = (stride * 2).min(4096);
    }
    while stride > 1 {
        stride /= 2;
        if run + stride <= most && is_equal(run, run + stride) {
            run += stride;
        }
    }
    run
}
