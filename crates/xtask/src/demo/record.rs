//! What the players said happened, and whether that is a pass.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::options::Fault;
use crate::players::Player;

pub struct Record {
    players: u8,
    fault: Fault,
    /// Each player's latest note on each topic.
    notes: BTreeMap<(String, Player), String>,
}

impl Record {
    pub fn new(players: u8, fault: Fault) -> Self {
        Self { players, fault, notes: BTreeMap::new() }
    }

    /// Says whether the note is progress. A second repair fails at once, for there may be no last.
    pub fn add(&mut self, player: Player, topic: &str, text: &str) -> Result<bool> {
        let Some(earlier) = self.notes.insert((topic.into(), player), text.into()) else {
            return Ok(true);
        };
        ensure!(topic != "repaired", "{player} needed a second repair");
        Ok(matches!(topic, "action" | "frame" | "transfer") && earlier != text)
    }

    pub fn note(&self, player: Player, topic: &str) -> Option<&str> {
        self.notes.get(&(topic.into(), player)).map(String::as_str)
    }

    fn notes(&self, topic: &str) -> impl Iterator<Item = (Player, &str)> {
        Player::all(self.players).filter_map(|player| Some((player, self.note(player, topic)?)))
    }

    fn survivors(&self) -> impl Iterator<Item = Player> + use<> {
        self.fault.survivors(self.players)
    }

    /// The final version and state hash of each player that finished.
    pub fn results(&self) -> impl Iterator<Item = (Player, &str)> {
        self.notes("finished")
    }

    /// Says who has not finished, and how far each got.
    pub fn unfinished(&self) -> String {
        let players = self.survivors().filter(|&it| self.note(it, "finished").is_none());
        let places = players.map(|player| {
            let at = |step| Some(format!("{player} at {step} {}", self.note(player, step)?));
            at("action").or_else(|| at("frame")).unwrap_or(format!("{player} before the start"))
        });
        format!("not finished: {}", places.collect::<Vec<_>>().join(", "))
    }

    /// Says what the match showed, or fails with what went wrong.
    pub fn verdict(&self) -> Result<String> {
        let has_finished = |player| self.note(player, "finished").is_some();
        ensure!(self.survivors().all(has_finished), "{}", self.unfinished());
        let first = self.fault.narrator();
        for (player, result) in self.results() {
            let agrees = Some(result) == self.note(first, "finished");
            ensure!(agrees, "{player} finished with another state than {first}");
        }
        self.forbid("load differs", "lost something in a load")?;
        for (player, _) in self.notes("repaired") {
            let is_corrupt = (self.fault, player) == (Fault::Desync, Player::VICTIM);
            ensure!(is_corrupt, "{player} had a desync that nobody planted");
        }

        let shown = match self.fault {
            Fault::None => "",
            Fault::Desync => self.judge_desync()?,
            Fault::Stall => self.judge_stall()?,
            Fault::CrashMember => self.judge_member_crash()?,
            Fault::CrashHost => self.judge_host_crash()?,
            Fault::CrashNode => self.judge_node_crash()?,
        };
        Ok(match self.survivors().count() {
            1 => format!("{shown}the lone player finished"),
            count => format!("{shown}all {count} players finished and agree"),
        })
    }

    fn judge_desync(&self) -> Result<&'static str> {
        self.require(Player::VICTIM, "fault", "was never struck by the fault")?;
        self.require(Player::VICTIM, "repaired", "was not repaired")?;
        for player in [Player::HOST, Player::VICTIM] {
            self.require(player, "desync", "was not told of the desync")?;
        }
        self.require(Player::HOST, "report", "got no report that names a record")?;
        Ok("the desync was caught, reported and repaired; ")
    }

    fn judge_stall(&self) -> Result<&'static str> {
        for player in Player::all(self.players.min(2)) {
            self.require(player, "fault", "was never struck by the fault")?;
        }
        for topic in ["timeout", "taken over", "host lost"] {
            self.forbid(topic, "took a stall for a timeout")?;
        }
        Ok("nobody timed out; ")
    }

    fn judge_member_crash(&self) -> Result<&'static str> {
        self.require(Player::VICTIM, "killed", "was never killed")?;
        self.require(Player::HOST, "taken over", "never gave the seat to the AI")?;
        self.require(Player::VICTIM, "rejoined", "never rejoined")?;
        for player in self.survivors() {
            self.require(player, "handed back", "never saw the seat handed back")?;
        }
        Ok("the killed member rejoined and got its seat back; ")
    }

    fn judge_host_crash(&self) -> Result<&'static str> {
        self.require(Player::HOST, "killed", "was never killed")?;
        for player in self.survivors() {
            self.require(player, "host lost", "never missed the host")?;
            self.require(player, "new host", "never had a new host")?;
            let agrees = self.note(player, "new host") == self.note(Player::VICTIM, "new host");
            ensure!(agrees, "{player} followed another host than {}", Player::VICTIM);
        }
        if self.players > 2 {
            return Ok("the host was killed and another took over; ");
        }
        self.require(Player::VICTIM, "alone", "never chose to go on alone")?;
        Ok("the host was killed and the other went on alone; ")
    }

    fn judge_node_crash(&self) -> Result<&'static str> {
        for player in self.survivors() {
            self.require(player, "server lost", "never missed its node")?;
        }
        Ok("the lobby's node was killed and the players met on another; ")
    }

    fn require(&self, player: Player, topic: &str, otherwise: &str) -> Result<()> {
        ensure!(self.note(player, topic).is_some(), "{player} {otherwise}");
        Ok(())
    }

    fn forbid(&self, topic: &str, meaning: &str) -> Result<()> {
        match self.notes(topic).next() {
            Some((player, text)) => bail!("{player} {meaning}: {topic}: {text}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on two players, or three if the third has a say, from notes such as `2 finished=a`.
    fn verdict(fault: Fault, notes: &str) -> String {
        let mut record = Record::new(2 + u8::from(notes.contains("3 ")), fault);
        for note in notes.split(", ") {
            let player = Player::all(note[..1].parse().unwrap()).last().unwrap();
            let (topic, text) = note[2..].split_once('=').unwrap_or((&note[2..], ""));
            record.add(player, topic, text).unwrap();
        }
        record.verdict().unwrap_or_else(|error| format!("error: {error}"))
    }

    #[test]
    fn a_match_that_goes_in_circles_makes_no_progress() {
        let mut record = Record::new(2, Fault::Desync);
        let mut add = |topic, text| record.add(Player::VICTIM, topic, text).ok();
        assert_eq!(["1", "2", "2"].map(|it| add("action", it)), [true, true, false].map(Some));
        assert_eq!(["a", "b"].map(|it| add("timeout", it)), [Some(true), Some(false)]);
        assert_eq!(["1", "2"].map(|it| add("repaired", it)), [Some(true), None]);
    }

    #[test]
    fn everyone_must_finish_with_one_state() {
        let verdict = |notes| verdict(Fault::None, notes);
        assert_eq!(verdict("1 finished=a, 2 finished=a"), "all 2 players finished and agree");
        assert_eq!(
            verdict("1 finished=a, 2 action=7"),
            "error: not finished: player-2 at action 7"
        );
        assert!(verdict("1 finished=a, 2 finished=b").contains("player-2 finished with another"));
        assert!(verdict("1 finished, 2 finished, 2 repaired").contains("nobody planted"));
        assert!(verdict("1 finished, 2 finished, 1 load differs").contains("lost something"));
    }

    #[test]
    fn a_fault_must_strike_and_every_step_of_its_recovery_be_seen() {
        let both = "1 finished, 2 finished";
        for (fault, finished, steps) in [
            (Fault::Desync, both, "2 fault, 1 desync, 2 desync, 1 report, 2 repaired"),
            (Fault::Stall, both, "1 fault, 2 fault"),
            (Fault::CrashNode, both, "1 server lost, 2 server lost"),
            (
                Fault::CrashMember,
                both,
                "2 killed, 1 taken over, 2 rejoined, 1 handed back, 2 handed back",
            ),
            (Fault::CrashHost, "2 finished", "1 killed, 2 host lost, 2 alone, 2 new host"),
            (
                Fault::CrashHost,
                "2 finished, 3 finished",
                "1 killed, 2 host lost, 3 host lost, 2 new host, 3 new host",
            ),
        ] {
            let all = format!("{finished}, {steps}");
            assert!(!verdict(fault, &all).starts_with("error"), "{fault}");
            for step in steps.split(", ") {
                let rest = all.replace(&format!(", {step}"), "");
                assert!(verdict(fault, &rest).starts_with("error"), "{fault} without {step}");
            }
        }
    }

    #[test]
    fn survivors_must_follow_one_host() {
        let notes = "1 killed, 2 host lost, 3 host lost, 2 finished, 3 finished";
        let split = verdict(Fault::CrashHost, &format!("{notes}, 2 new host=a, 3 new host=b"));
        assert_eq!(split, "error: player-3 followed another host than player-2");
    }

    #[test]
    fn a_stall_must_cost_nobody_its_place() {
        for topic in ["timeout", "taken over", "host lost"] {
            let notes = format!("1 finished, 2 finished, 1 fault, 2 fault, 2 {topic}");
            assert!(verdict(Fault::Stall, &notes).contains("took a stall for a timeout"));
        }
    }
}
