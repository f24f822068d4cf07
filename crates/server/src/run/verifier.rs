//! Runs the operator's verifier on each replay, a few at a time and with no shell.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use instep::{Ending, Verdict};
use mio::Waker;
use parking_lot::Mutex;
use tempfile::tempfile;
use tracing::warn;
use wait_timeout::ChildExt;

use super::Options;
use crate::{Hub, Job};

type Outcome = Result<(Verdict, String), String>;

/// The hub bounds how many jobs there are.
pub struct Verifiers {
    jobs: Sender<Job>,
    done: Receiver<(Job, Outcome)>,
}

struct Verifier {
    program: PathBuf,
    arguments: Vec<String>,
    limit: Duration,
}

impl Verifiers {
    /// `None` if there is no verifier. `waker` says when a job is done.
    pub fn start(options: &Options, waker: Arc<Waker>) -> Result<Option<Self>> {
        let Some(name) = &options.verifier else { return Ok(None) };
        let program = which::which(name).ok();
        let program = program.with_context(|| {
            format!("cannot find the verifier {name:?}, or it is not executable")
        })?;
        let limit = Duration::from_secs(options.verifier_seconds.get().into());
        let verifier = Verifier { program, arguments: options.verifier_arg.clone(), limit };
        let ((jobs, waiting), (results, done)) = (channel(), channel());
        let shared = Arc::new((verifier, Mutex::new(waiting), results, waker));
        for _ in 0..options.verifiers.get() {
            let shared = shared.clone();
            thread::Builder::new().name("verifier".into()).spawn(move || {
                let (verifier, waiting, results, waker) = &*shared;
                let next = || waiting.lock().recv().ok();
                while let Some(job) = next() {
                    let outcome = verifier.judge(&job);
                    // Either fails only when the server is ending.
                    _ = results.send((job, outcome));
                    _ = waker.wake();
                }
            })?;
        }
        Ok(Some(Self { jobs, done }))
    }

    pub fn hand_out(&self, hub: &mut Hub) {
        while let Some(job) = hub.poll_job() {
            self.jobs.send(job).expect("the workers outlive us");
        }
    }

    pub fn collect(&self, hub: &mut Hub) {
        self.done.try_iter().for_each(|(job, outcome)| hub.handle_verdict(job, outcome));
    }
}

impl Verifier {
    /// What went wrong on this machine is for its log, and not for a client.
    fn judge(&self, job: &Job) -> Outcome {
        self.run(job).unwrap_or_else(|cause| {
            warn!(program = ?self.program, %cause, "the verifier could not be run");
            Err("the server could not run its verifier".into())
        })
    }

    fn run(&self, job: &Job) -> io::Result<Outcome> {
        let mut replay = tempfile::Builder::new().suffix(".replay").tempfile()?;
        replay.write_all(&job.replay)?;
        let (replay, output, errors) = (replay.into_temp_path(), tempfile()?, tempfile()?);
        let mut child = (Command::new(&self.program).args(&self.arguments).arg(&replay))
            .env_remove("INSTEP_DIRECTORY")
            .env("INSTEP_MEMBER", job.member.to_string())
            .env("INSTEP_GAME", &job.game)
            .env("INSTEP_GAME_VERSION", &job.game_version)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?)
            .spawn()?;
        let failure = match child.wait_timeout(self.limit)? {
            Some(status) => {
                let code = status.code().and_then(|code| code.try_into().ok());
                if let Some(verdict) = code.and_then(Verdict::from_repr) {
                    let sentence = start_of(output)?.lines().next().unwrap_or_default().into();
                    return Ok(Ok((verdict, sentence)));
                }
                format!("the verifier ended with {status}")
            }
            None => {
                child.kill().and_then(|()| child.wait())?;
                format!("the verifier gave no verdict within {:?}", self.limit)
            }
        };
        warn!(errors = ?start_of(errors)?, "{failure}");
        Ok(Err(failure))
    }
}

fn start_of(mut file: File) -> io::Result<String> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(Ending::MAX_DETAIL_BYTES as u64).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).into())
}
