//! Recording, playing and verifying take no more memory for a longer match.
//!
//! It counts all threads' allocations, so it is a program of its own with one test.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use instep::*;

static USED: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(USED.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn peak_bytes(work: impl FnOnce()) -> usize {
    let before = USED.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    PEAK.load(Relaxed) - before
}

const ACTION: [u8; 1000] = [7; 1000];

fn turn() -> Turn {
    Turn { id: 0, active: vec![Seat(0)] }
}

/// The log of a live match has a limit of its own, which this reaches early.
fn player() -> Driver {
    let mut config = Config::new("Count", "1", "Ann");
    config.limits.log_bytes = 1 << 20;
    Driver::offline(config).unwrap()
}

fn execute(peer: &mut Peer) {
    let roll = peer.random().next_u64();
    peer.write("roll", 0, &roll.to_le_bytes()).unwrap();
}

/// Loads and applies until there is nothing to do.
fn catch_up(peer: &mut Peer) {
    loop {
        if let Some(event) = peer.next_event() {
            if let Event::Load { load, .. } = event {
                peer.loaded(load).unwrap();
            }
        } else if peer.next_entry().unwrap().is_some() {
            if peer.verification().is_ok() {
                assert_eq!(peer.verify_entry(&turn(), None), Ok(true));
            }
            execute(peer);
            peer.applied().unwrap();
        } else {
            return;
        }
    }
}

fn record(path: &Path, actions: u64) {
    let driver = player();
    driver.start_recording(path, &RecordingOptions::default()).unwrap();
    driver.peer().create_lobby(&LobbyOptions::default()).unwrap();
    driver.peer().begin_match(1, [(Seat(0), None)].into()).unwrap();
    driver.peer().commit(turn(), CheckpointChoice::Yes).unwrap();
    catch_up(&mut driver.peer());
    for count in 1..=actions {
        let mut peer = driver.peer();
        peer.begin_action(Some(Seat(0)), &ACTION).unwrap();
        execute(&mut peer);
        peer.commit(turn(), CheckpointChoice::Yes).unwrap();
        drop(peer);
        // How far the disk is behind depends on the machine, and has a limit of its own.
        while count.is_multiple_of(50) && path.metadata().map_or(0, |it| it.len()) < count * 1050 {
            std::thread::yield_now();
        }
    }
    driver.stop_recording().unwrap();
}

fn play(path: &Path, actions: u64) {
    let (driver, mut options) = (player(), PlaybackOptions::default());
    options.speed_percent = FULL_SPEED;
    let mut peer = driver.peer();
    peer.start_playback(&Replay::open_file(path, "", &Limits::default()).unwrap(), &options)
        .unwrap();
    catch_up(&mut peer);
    assert_eq!(peer.playback().unwrap().version, Version(actions));
}

fn verify(path: &Path, actions: u64) {
    let driver = player();
    let mut peer = driver.peer();
    peer.verify_file(path, &VerifyOptions::default()).unwrap();
    catch_up(&mut peer);
    assert_eq!(peer.verification().unwrap().unwrap().version, Version(actions));
}

#[test]
fn a_match_five_times_as_long_takes_the_same_memory() {
    let folder = tempfile::tempdir().unwrap();
    let peaks = |actions| {
        // Until it was replaced, an earlier match's file would pass for this one's progress.
        let path = folder.path().join(format!("{actions}.replay"));
        [record, play, verify].map(|work| peak_bytes(|| work(&path, actions)))
    };
    let (short, long) = (peaks(4000), peaks(20_000));
    // The longer match has 16 MB more of actions. This is 16 bytes for each.
    let is_flat = short.iter().zip(long).all(|(short, long)| long < short + (256 << 10));
    assert!(is_flat, "recording, playing and verifying took {short:?}, and then {long:?}");
}
