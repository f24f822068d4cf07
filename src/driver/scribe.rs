//! The thread that writes a recording, so that neither the game nor its links wait for a disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use super::{Driver, State, panic_message};
use crate::error::{Result, ensure, error};
use crate::files::Reel;
use crate::ids::Version;
use crate::replay::{Order, Recorder};

/// While so many bytes of records wait to be compressed, a keyframe that is not needed is left out.
const KEYFRAME_BACKLOG_BYTES: usize = 32 << 20;
/// With so many bytes of entries waiting, the disk has failed.
const ENTRY_BACKLOG_BYTES: usize = 64 << 20;

/// How to record a match.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RecordingOptions {
    /// A keyframe is written at the first checkpoint this many entries after the last, and at the
    /// end. Fewer make seeking quicker, and the file larger.
    pub keyframe_entries: u32,
    /// An earlier replay of the same match, from before it was saved or this peer restarted. The new
    /// one begins with its entries up to there. It may be the path that is recorded to.
    pub continues: Option<PathBuf>,
}

impl Default for RecordingOptions {
    fn default() -> Self {
        Self { keyframe_entries: 500, continues: None }
    }
}

pub(super) struct Scribe {
    /// `None` once the disk has fallen too far behind.
    orders: Option<Sender<Order>>,
    backlog: Arc<Backlog>,
    thread: JoinHandle<Result<Option<Version>>>,
}

/// How many bytes wait for the thread.
#[derive(Default)]
struct Backlog {
    keyframes: AtomicUsize,
    entries: AtomicUsize,
}

impl Backlog {
    /// What an order counts towards, and by how much.
    fn weigh(&self, order: &Order) -> (&AtomicUsize, usize) {
        match order {
            Order::Keyframe { records, .. } => {
                let totals = records.totals();
                (&self.keyframes, 1024 + totals.bytes + 128 * totals.records)
            }
            Order::Entry(recorded) => (&self.entries, recorded.entry.weight_bytes()),
            _ => (&self.entries, 256),
        }
    }
}

impl Scribe {
    fn spawn(reel: Reel) -> Result<Self> {
        let (orders, inbox) = mpsc::channel();
        let backlog = Arc::<Backlog>::default();
        let waiting = backlog.clone();
        let next = move |may_wait| {
            let order = if may_wait { inbox.recv().ok() } else { inbox.try_recv().ok() }?;
            let (count, bytes) = waiting.weigh(&order);
            count.fetch_sub(bytes, Relaxed);
            Some(order)
        };
        let thread = std::thread::Builder::new().name("instep-record".into());
        let thread = thread.spawn(|| reel.run(next)).map_err(|cause| {
            error!(PlatformFailed, "the recording's thread could not start: {cause}")
        })?;
        Ok(Self { orders: Some(orders), backlog, thread })
    }

    fn send(&mut self, order: Order) {
        let (count, bytes) = self.backlog.weigh(&order);
        let waiting = count.load(Relaxed);
        match order {
            Order::Keyframe { is_needed: false, .. }
                if waiting > 0 && waiting + bytes > KEYFRAME_BACKLOG_BYTES => {}
            Order::Entry(_) if waiting > ENTRY_BACKLOG_BYTES => self.orders = None,
            order => {
                count.fetch_add(bytes, Relaxed);
                // If the thread has failed, joining it says why.
                self.orders.take_if(|orders| orders.send(order).is_err());
            }
        }
    }

    fn join(self) -> Result<Option<Version>> {
        drop(self.orders);
        self.thread.join().unwrap_or_else(|panic| {
            Err(error!(
                Panicked,
                "a bug in Instep stopped the recording: {}",
                panic_message(&*panic)
            ))
        })
    }
}

impl State {
    /// Hands the scribe what the peer has for it, and tells the peer when it is done.
    pub(super) fn transcribe(&mut self) {
        let Some(scribe) = &mut self.scribe else { return };
        while let Some(order) = self.node.peer.poll_order() {
            scribe.send(order);
        }
        if let Some(scribe) = self.scribe.take_if(|scribe| scribe.thread.is_finished()) {
            self.end_recording(scribe.join());
        }
    }

    fn end_recording(&mut self, outcome: Result<Option<Version>>) {
        self.recording_failure = outcome.as_ref().err().cloned();
        self.node.peer.handle_recording_ended(outcome);
    }
}

impl Driver {
    /// Records the match that the peer is in, from its latest checkpoint on, or else its next. The
    /// recording ends with that match, and exactly one [`crate::Event::RecordingEnded`] follows. A
    /// file at `path` is replaced only once there is a match to put there.
    ///
    /// This and [`Driver::stop_recording`] lock the peer themselves, so do not hold it.
    pub fn start_recording(
        &self,
        path: impl AsRef<Path>,
        options: &RecordingOptions,
    ) -> Result<()> {
        ensure!(options.keyframe_entries > 0, BadArgument, "`keyframe_entries` is 0");
        let _turn = self.recording.lock();
        let config =
            self.call(|peer| peer.check_not_recording().map(|()| peer.config().clone()))?;
        // The last match's file may be the one to continue. Its event says how it fared.
        let _ = self.finish_recording();

        let (mut reel, earlier) =
            Reel::create(path.as_ref(), options.continues.as_deref(), config.limits)?;
        earlier.as_ref().map(|earlier| earlier.head().check_build(&config)).transpose()?;
        let recorder = Recorder::new(options.keyframe_entries.into(), earlier.as_ref());
        let first = self.call(|peer| Ok(peer.start_recorder(recorder)))?;
        // If the match is here, it is known at once whether the earlier replay leads to it. A
        // caller who hears so now can start again without that, and lose nothing.
        let scribe = first.map_or(Ok(()), |order| reel.prepare(order));
        let scribe = scribe.and_then(|()| Scribe::spawn(reel));
        self.call(|peer| {
            peer.state.scribe = Some(scribe.inspect_err(|_| peer.drop_recorder())?);
            Ok(())
        })
    }

    /// Ends any recording, and waits until the disk has it all. If the latest recording has failed,
    /// now or earlier, this gives its error once.
    pub fn stop_recording(&self) -> Result<()> {
        let _turn = self.recording.lock();
        self.finish_recording()
    }

    fn finish_recording(&self) -> Result<()> {
        let scribe = self.call(|peer| {
            let mut scribe = peer.state.scribe.take();
            peer.stop_recorder();
            while let Some((order, scribe)) = peer.poll_order().zip(scribe.as_mut()) {
                scribe.send(order);
            }
            Ok(scribe)
        })?;
        let outcome = scribe.map(Scribe::join);
        self.call(|peer| {
            if let Some(outcome) = outcome {
                peer.state.end_recording(outcome);
            }
            peer.state.recording_failure.take().map_or(Ok(()), Err)
        })
    }

    /// For a driver that a panic has stopped: no thread may outlive it.
    pub(super) fn abandon_recording(&self) {
        let scribe = self.shared.state.lock().scribe.take();
        let _ = scribe.map(Scribe::join);
    }
}
