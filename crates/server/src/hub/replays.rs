//! Takes in the replays that are to be verified, and passes their verdicts back.

use std::time::Duration;

use instep::link::Lane;
use instep::platform::server::protocol::Down;
use instep::quic::LinkId;
use instep::time::Time;
use instep::{Ending, MemberId, Reason, Verdict};
use tracing::info;

use super::{Hub, Timer, bad};

/// An upload has this long, and a second more for every so many bytes that have come.
const UPLOAD_PATIENCE: Duration = Duration::from_secs(15);
const SLOWEST_BYTES_PER_SECOND: u32 = 32 << 10;
const MAX_LABEL_BYTES: usize = 255;

/// A replay to verify. All of it is a stranger's word, but for the member.
pub struct Job {
    link: LinkId,
    /// Who submitted it.
    pub member: MemberId,
    /// The game's name.
    pub game: String,
    /// Its version.
    pub game_version: String,
    /// The file.
    pub replay: Vec<u8>,
}

pub struct Upload {
    job: Job,
    bytes: usize,
    started_at: Time,
}

impl Upload {
    fn deadline(&self) -> Time {
        let earned = Duration::from_secs(self.job.replay.len() as u64) / SLOWEST_BYTES_PER_SECOND;
        self.started_at + UPLOAD_PATIENCE + earned
    }
}

impl Hub {
    pub(super) fn submit(
        &mut self,
        link: LinkId,
        (game, game_version): (String, String),
        bytes: u64,
    ) -> Result<(), Ending> {
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        if self.submitters.contains_key(&link)
            || bytes == 0
            || game.len().max(game_version.len()) > MAX_LABEL_BYTES
        {
            return Err(bad("the submission is a second one, is empty, or has too long a name"));
        }
        let (limits, address) =
            (&self.settings.limits, self.addresses.entry(client.ip).or_default());
        let (reason, detail) = if !self.settings.has_verifier {
            (Reason::NoVerdict, "the server has no verifier".into())
        } else if bytes > limits.max_replay_bytes {
            let limit = limits.max_replay_bytes;
            (
                Reason::NoVerdict,
                format!("the replay has {bytes} bytes, and the server takes {limit}"),
            )
        } else if self.submitters.len() >= limits.max_replays {
            (Reason::ServerBusy, "the server has too many replays waiting; try again later".into())
        } else if self.submitters.values().filter(|&&ip| ip == client.ip).count()
            >= limits.max_replays_per_address
        {
            (
                Reason::ServerBusy,
                "this address has too many replays waiting; try again later".into(),
            )
        } else if !address.submissions.spend(self.now, limits.submissions(), 1) {
            (Reason::ServerBusy, "too many replays came from this address; wait a minute".into())
        } else {
            let job = Job { link, member: client.id, game, game_version, replay: Vec::new() };
            let upload =
                client.upload.insert(Upload { job, bytes: bytes as usize, started_at: self.now });
            self.timers.insert((upload.deadline(), Timer::Upload(link)));
            self.submitters.insert(link, client.ip);
            self.say(link, &Down::Upload);
            return Ok(());
        };
        self.metrics.count_refusal(reason);
        self.say(link, &Down::Judged(Err(Ending::new(reason, detail))));
        Ok(())
    }

    pub(super) fn handle_upload(&mut self, link: LinkId, bytes: &[u8]) -> Result<(), Ending> {
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        let upload =
            client.upload.as_mut().filter(|it| it.job.replay.len() + bytes.len() <= it.bytes);
        upload
            .ok_or_else(|| bad("more of a replay came than was announced"))?
            .job
            .replay
            .extend(bytes);
        self.jobs
            .extend(client.upload.take_if(|it| it.job.replay.len() == it.bytes).map(|it| it.job));
        self.credit_own_circuit(link, Lane::Bulk, bytes.len());
        Ok(())
    }

    /// Pieces of it may be on their way, so only a new link can start another.
    pub(super) fn check_upload(&mut self, link: LinkId) {
        match self.clients.get(&link).and_then(|client| Some(client.upload.as_ref()?.deadline())) {
            Some(deadline) if deadline > self.now => {
                _ = self.timers.insert((deadline, Timer::Upload(link)))
            }
            Some(_) => self
                .doomed
                .push((link, Ending::new(Reason::TimedOut, "the replay came too slowly"))),
            None => {}
        }
    }

    pub(super) fn drop_upload(&mut self, link: LinkId) {
        if self.clients.get_mut(&link).is_some_and(|client| client.upload.take().is_some()) {
            self.submitters.remove(&link);
        }
    }

    /// The next replay that has come whole.
    pub fn poll_job(&mut self) -> Option<Job> {
        self.jobs.pop_front()
    }

    /// Takes a job's verdict and the verifier's sentence, or why there is none.
    pub fn handle_verdict(&mut self, job: Job, result: Result<(Verdict, String), String>) {
        let name = result.as_ref().map_or("None".into(), |(verdict, _)| format!("{verdict:?}"));
        let (Ok((_, sentence)) | Err(sentence)) = &result;
        let ending = Ending::new(Reason::NoVerdict, sentence);
        info!(member = %job.member, game = ?job.game, verdict = name, sentence = ?ending.detail, "judged");
        *self.metrics.verdicts.entry(name).or_default() += 1;
        self.submitters.remove(&job.link);
        let answer = result.map(|(verdict, _)| (verdict as u32, ending.detail.clone()));
        self.say(job.link, &Down::Judged(answer.map_err(|_| ending)));
    }
}
