//! The clerk's thread.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread;

use anyhow::{Context, Result, ensure};
use instep::quic::Fingerprint;
use instep::time::Time;
use mio::Waker;
use tracing::info;

use super::Options;
use crate::{Clerk, Directory, Hub, MemoryDirectory, Outcomes, RedisDirectory, Tasks};

/// The hub has one batch out at a time.
pub struct Desk {
    tasks: Sender<Tasks>,
    done: Receiver<Outcomes>,
}

impl Desk {
    /// Joins the directory as the node that is `bound` there. `waker` says when tasks are done.
    pub fn open(
        options: &Options,
        (bound, fingerprint): (SocketAddr, Fingerprint),
        waker: Arc<Waker>,
    ) -> Result<Self> {
        let address = options.advertise.unwrap_or(bound);
        let nonce = getrandom::u64().context("there is no randomness for the node")?;
        let open = |directory: Box<dyn Directory>| {
            Clerk::open(directory, Time::ZERO, (address, fingerprint), nonce)
        };
        let mut clerk = match options.directory.as_deref().map(RedisDirectory::new).transpose()? {
            None => open(Box::<MemoryDirectory>::default())?,
            Some(redis) => {
                ensure!(
                    !address.ip().is_unspecified() && address.port() != 0,
                    "clients cannot be sent to {address}; give this node's public address with --advertise"
                );
                let directory = redis.to_string();
                let clerk = open(Box::new(redis));
                let clerk =
                    clerk.with_context(|| format!("cannot join the directory at {directory}"))?;
                info!(%directory, advertised = %address, "joined the directory");
                clerk
            }
        };
        let ((tasks, waiting), (results, done)) = (channel(), channel());
        thread::Builder::new().name("clerk".into()).spawn(move || {
            for tasks in waiting {
                // Either fails only when the server is ending.
                _ = results.send(clerk.run(tasks));
                _ = waker.wake();
            }
        })?;
        Ok(Self { tasks, done })
    }

    pub fn hand_out(&self, hub: &mut Hub) {
        if let Some(tasks) = hub.poll_tasks() {
            self.tasks.send(tasks).expect("the clerk outlives us");
        }
    }

    pub fn collect(&self, hub: &mut Hub) {
        match self.done.try_recv() {
            Ok(outcomes) => hub.handle_outcomes(outcomes),
            Err(cause) => assert!(cause == TryRecvError::Empty, "the clerk has panicked"),
        }
    }
}
