//! Judging a replay by the game's own rules.
//!
//! Only the opening state is taken from the file. Every later one is the game's own work, which the
//! file's hashes and keyframes have to agree with. Even whose turn it is comes from the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Cue;
use super::tape::{self, Next, Tape};
use crate::action_log::{Action, Body, Entry, Frame, Ledger, Turn};
use crate::codes::{LoadCause, MatchEnd, Status, Verdict};
use crate::config::Config;
use crate::error::{Error, Result, ensure};
use crate::event::Events;
use crate::formats::replay::{Cursor, Join, Source};
use crate::ids::Version;
use crate::sequence::{Checkpoint, Replica};

/// What a replay has to be, beyond legal.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// How many entries to go through at most.
    pub max_steps: u64,
    /// The match's seed. Its rolls must then start at the first, unless the chain hash is given too.
    pub seed: Option<u64>,
    /// The digest of its opening state, as from [`crate::Peer::store_digest`].
    pub opening_digest: Option<[u8; 32]>,
    /// The chain hash of its last entry, as a peer that is trusted had it.
    pub chain_hash: Option<[u8; 32]>,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { max_steps: 1_000_000, seed: None, opening_digest: None, chain_hash: None }
    }
}

/// The outcome of verifying a replay. What was never reached is zero.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// What was found.
    pub verdict: Verdict,
    /// The same as a sentence, with the cause.
    pub detail: String,
    /// The entry at fault if it diverged, and otherwise the last that was found good.
    pub version: Version,
    /// How many entries were gone through.
    pub steps: u64,
    /// The match's seed.
    pub seed: u64,
    /// The digest of the opening state, which is the file's word unless it was required.
    pub opening_digest: [u8; 32],
    /// The digest of the final state, if it is verified.
    pub final_digest: [u8; 32],
    /// The chain hash of the last entry, if it is verified.
    pub chain_hash: [u8; 32],
}

pub(crate) struct Verifier {
    /// Until there is a verdict.
    tape: Option<Tape>,
    options: VerifyOptions,
    takes_salts: bool,
    /// The last entry that the game has judged.
    judged: Option<Version>,
    /// The game has found a fault, and the match has yet to be ended for it.
    fault: Option<Fault>,
    /// Incomplete, until there is a verdict.
    outcome: Verification,
}

/// Why a replay is not verified.
struct Fault {
    verdict: Verdict,
    /// The entry at fault, if one is.
    version: Option<Version>,
    cause: String,
}

fn diverged(version: Version, cause: impl Into<String>) -> Fault {
    Fault { verdict: Verdict::Diverged, version: Some(version), cause: cause.into() }
}

fn incomplete(cause: impl Into<String>) -> Fault {
    Fault { verdict: Verdict::Incomplete, version: None, cause: cause.into() }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let verdict = match error.status() {
            Status::FileOfOtherGame | Status::FileOfOtherBuild | Status::FileTooNew => {
                Verdict::OtherBuild
            }
            Status::FileTruncated => Verdict::Incomplete,
            _ => Verdict::Unreadable,
        };
        Self { verdict, version: None, cause: error.to_string() }
    }
}

impl Verifier {
    /// Whatever is wrong with the file is a verdict, and no error.
    pub fn start(
        source: Result<Arc<dyn Source>>,
        options: &VerifyOptions,
        config: &Config,
    ) -> (Self, Cue) {
        let mut verifier = Self {
            tape: None,
            options: options.clone(),
            takes_salts: config.salted_rolls,
            judged: None,
            fault: None,
            outcome: Verification {
                verdict: Verdict::Incomplete,
                detail: "incomplete: it is still being verified".into(),
                version: Version(0),
                steps: 0,
                seed: 0,
                opening_digest: [0; 32],
                final_digest: [0; 32],
                chain_hash: [0; 32],
            },
        };
        let cue = match verifier.open(source, config) {
            Ok(opening) => Cue::Load(opening, LoadCause::Start),
            Err(fault) => verifier.fail(fault),
        };
        (verifier, cue)
    }

    fn open(
        &mut self,
        source: Result<Arc<dyn Source>>,
        config: &Config,
    ) -> Result<Box<Checkpoint>, Fault> {
        // A file that is cut before its first entry is not worth calling incomplete.
        let unreadable = |error: Error| match Fault::from(error) {
            fault if fault.verdict == Verdict::Incomplete => {
                Fault { verdict: Verdict::Unreadable, ..fault }
            }
            fault => fault,
        };
        let opened = source.and_then(|source| Cursor::open(source, config.limits));
        let (head, cursor) = opened.map_err(unreadable)?;
        head.check_build(config)?;
        let tape = self.tape.insert(Tape::new(cursor, config.limits));
        let opening = tape.checkpoint().map_err(unreadable)?;
        let Ledger { version, seed, actions, ref roster, .. } = opening.ledger;
        if !matches!(opening.log.first().entry.body, Body::Start { .. }) {
            return Err(incomplete(format!("it lacks the entries up to version {version}")));
        }
        let digest = opening.records.digest().into();
        (self.outcome.version, self.outcome.seed, self.outcome.opening_digest) =
            (version, seed, digest);

        let required = &self.options;
        let fault = match required.seed {
            _ if head.seats != roster.seats => "its head names other seats than it has".into(),
            Some(wanted) if wanted != seed => {
                format!("its seed is {seed}, and {wanted} is required")
            }
            Some(_) if actions != 0 && required.chain_hash.is_none() => {
                format!("its rolls start after {actions} actions that it does not hold")
            }
            _ if required.opening_digest.is_some_and(|wanted| wanted != digest) => {
                "its opening state is not the one that is required".into()
            }
            _ => return Ok(opening),
        };
        Err(diverged(version, fault))
    }

    /// The verdict, and whether it is final.
    pub fn outcome(&self) -> (&Verification, bool) {
        (&self.outcome, self.tape.is_none())
    }

    /// Takes the game's word on the entry that it is about to execute, and says whether it may.
    pub fn judge(&mut self, replica: &Replica, turn: &Turn, refusal: Option<u32>) -> Result<bool> {
        let (entry, ledger) = (&replica.require_applying()?.entry, replica.applied_ledger());
        let gist = |turn: &Turn| (turn.id, turn.active.iter().copied().collect::<BTreeSet<_>>());
        let describe = |Turn { id, active }: &Turn| {
            let seats: Vec<_> = active.iter().map(|seat| seat.0).take(16).collect();
            format!("turn {id} for the seats {seats:?}")
        };
        self.judged = Some(entry.version);
        self.fault = if gist(turn) != gist(&ledger.turn) {
            let (theirs, ours) = (describe(&ledger.turn), describe(turn));
            Some(diverged(ledger.last_action, format!("it leaves {theirs}, and the game {ours}")))
        } else {
            refusal.map(|code| {
                let what = match entry.body {
                    Body::End => "the end",
                    Body::Frame(_) => "the frame",
                    _ if replica.waivers().turn => "the action, which is out of turn,",
                    _ => "the action",
                };
                diverged(entry.version, format!("the game refuses {what} with code {code}"))
            })
        };
        Ok(self.fault.is_none())
    }

    /// A game that never asked its rules must not end up with a verdict.
    pub fn check_judged(&self, replica: &Replica) -> Result<()> {
        let version = replica.require_applying()?.entry.version;
        ensure!(
            self.judged == Some(version),
            WrongPhase,
            "entry {version} has not been judged; a verifier does that before it executes one"
        );
        Ok(())
    }

    pub(super) fn advance(&mut self, replica: &mut Replica, events: &mut Events) -> Option<Cue> {
        let mut tape = self.tape.take()?;
        let cue =
            self.feed(&mut tape, replica, events).unwrap_or_else(|fault| Some(self.fail(fault)));
        self.tape = Some(tape).filter(|_| !matches!(cue, Some(Cue::End(_))));
        cue
    }

    fn feed(
        &mut self,
        tape: &mut Tape,
        replica: &mut Replica,
        events: &mut Events,
    ) -> Result<Option<Cue>, Fault> {
        self.fault.take().map_or(Ok(()), Err)?;
        if let Some(desync) = replica.desync() {
            let cause = match desync.state {
                Some(_) => "the game's state is not the recorded one",
                None => "the game could not execute the entry",
            };
            return Err(diverged(desync.version, cause));
        }
        loop {
            replica.apply_own_entries(events);
            self.outcome.version = replica.applied_ledger().version;
            if !replica.is_caught_up() {
                return Ok(None);
            }
            match tape.peek()? {
                None => return self.pass(replica).map(Some),
                Some(Next::Entry(recorded)) => {
                    self.check_entry(&recorded.entry, replica.applied_ledger())?;
                    self.feed_entry(tape, replica)?;
                }
                // Whatever a game does at the end could be done again and again.
                Some(Next::Keyframe(keyframe))
                    if keyframe.join != Join::Same && replica.is_finished() =>
                {
                    return Err(diverged(
                        keyframe.entry.version,
                        "it goes on after the match's end",
                    ));
                }
                Some(Next::Keyframe(keyframe)) if keyframe.join == Join::Gap => {
                    let version = keyframe.entry.version;
                    return Err(incomplete(format!(
                        "it lacks the entries up to version {version}"
                    )));
                }
                Some(Next::Keyframe(keyframe)) => {
                    let ours = replica.store.records();
                    let fault =
                        diverged(keyframe.entry.version, "its keyframe is not the game's state");
                    // What is the same size as our own state is safe to spend the time on.
                    if keyframe.summary != ours.totals().summary() {
                        return Err(fault);
                    }
                    let (keyframe, theirs) = tape.unpack()?;
                    if theirs.digest() != ours.digest() {
                        return Err(fault);
                    }
                    if keyframe.join == Join::Resume {
                        self.spend_step()?;
                        let resumed = tape::checkpoint(*keyframe, ours.clone());
                        return Ok(Some(Cue::Load(resumed, LoadCause::Seek)));
                    }
                }
            }
        }
    }

    /// The checks that the library makes on a host.
    fn check_entry(&self, entry: &Entry, ledger: &Ledger) -> Result<(), Fault> {
        let mut seats = entry.frame().into_iter().flat_map(Frame::seats);
        if let Some(seat) = seats.find(|&seat| ledger.roster.is_ai(seat)) {
            return Err(diverged(
                entry.version,
                format!("seat {seat} has a player's input, and the AI plays it"),
            ));
        }
        let Some(&Action { seat, origin, salt, .. }) = entry.action() else { return Ok(()) };
        if salt.is_some() && !self.takes_salts {
            let cause = "it salts its rolls, and `salted_rolls` is off in the verifier's config";
            return Err(diverged(entry.version, cause));
        }
        let Some(origin) = origin else { return Ok(()) };
        let member = origin.member;
        let fault = match seat {
            None => format!("member {member} acts for no seat"),
            Some(seat) if ledger.roster.holder(seat) != Some(member) => {
                format!("member {member} acts for seat {seat}, which it does not hold")
            }
            Some(seat) if ledger.roster.is_ai(seat) => {
                format!("member {member} acts for seat {seat}, which the AI plays")
            }
            Some(seat) if !ledger.turn.active.contains(&seat) && !origin.waivers.turn => {
                format!("seat {seat} acts out of turn")
            }
            Some(_) => return Ok(()),
        };
        Err(diverged(entry.version, fault))
    }

    /// Appends the entry in view, and the library's own that follow it. A save can be made between
    /// checkpoints, so where one is resumed the game has to write its state after all.
    fn feed_entry(&mut self, tape: &mut Tape, replica: &mut Replica) -> Result<(), Fault> {
        self.spend_step()?;
        let log = &mut replica.log;
        tape.feed(log);
        let Entry { version, is_checkpoint, .. } = log.head().entry;
        if is_checkpoint || !log.head().entry.is_for_game() {
            return Ok(());
        }
        loop {
            match tape.peek() {
                Ok(Some(Next::Entry(it)))
                    if !it.entry.is_for_game() && self.spend_step().is_ok() =>
                {
                    tape.feed(log);
                }
                Ok(Some(Next::Keyframe(keyframe))) if keyframe.join == Join::Resume => {
                    log.restate(version, true, None);
                    return Ok(());
                }
                _ => return Ok(()),
            }
        }
    }

    fn spend_step(&mut self) -> Result<(), Fault> {
        let most = self.options.max_steps;
        if self.outcome.steps >= most {
            return Err(incomplete(format!("it goes on past the budget of {most} steps")));
        }
        self.outcome.steps += 1;
        Ok(())
    }

    fn pass(&mut self, replica: &Replica) -> Result<Cue, Fault> {
        let Ledger { version, chain, ended, .. } = *replica.applied_ledger();
        if !ended {
            return Err(incomplete("it stops before the match's end"));
        }
        if self.options.chain_hash.is_some_and(|wanted| chain != wanted) {
            return Err(diverged(version, "its entries are not those of the required chain hash"));
        }
        let (outcome, digest) = (&mut self.outcome, replica.store.records().digest());
        (outcome.verdict, outcome.final_digest, outcome.chain_hash) =
            (Verdict::Verified, digest.into(), chain.into());
        outcome.detail =
            format!("verified up to version {version}, with the state digest {digest}");
        Ok(Cue::End(MatchEnd::Finished))
    }

    fn fail(&mut self, Fault { verdict, version, cause }: Fault) -> Cue {
        let version = version.unwrap_or(self.outcome.version);
        (self.tape, self.outcome.verdict, self.outcome.version) = (None, verdict, version);
        self.outcome.detail = match verdict {
            Verdict::Diverged => format!("diverged at version {version}: {cause}"),
            Verdict::OtherBuild => format!("another build: {cause}"),
            Verdict::Incomplete => format!("incomplete after version {version}: {cause}"),
            _ => format!("unreadable: {cause}"),
        };
        Cue::End(MatchEnd::ReplayEnded)
    }
}
