//! What the players said happened, and whether that is a pass.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::options::Fault;
use super::players::Player;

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
        Ok(matches!(topic, "action" | "transfer") && earlier != text)
    }

    fn note(&self, player: Player, topic: &str) -> Option<&str> {
        self.notes.get(&(topic.into(), player)).map(String::as_str)
    }

    fn notes(&self, topic: &str) -> impl Iterator<Item = (Player, &str)> {
        Player::all(self.players).filter_map(|player| Some((player, self.note(player, topic)?)))
    }

    /// The final version and state hash of each player that finished.
    pub fn results(&self) -> impl Iterator<Item = (Player, &str)> {
        self.notes("finished")
    }

    /// Says who has not finished, and how far each got.
    pub fn unfinished(&self) -> String {
        let players = Player::all(self.players).filter(|&it| self.note(it, "finished").is_none());
        let places = players.map(|player| match self.note(player, "action") {
            Some(action) => format!("{player} at action {action}"),
            None => format!("{player} before the start"),
        });
        format!("not finished: {}", places.collect::<Vec<_>>().join(", "))
    }

    /// Says what the match showed, or fails with what went wrong.
    pub fn verdict(&self) -> Result<String> {
        ensure!(self.results().count() == usize::from(self.players), "{}", self.unfinished());
        for (player, result) in self.results() {
            let is_the_hosts = Some(result) == self.note(Player::HOST, "finished");
            ensure!(is_the_hosts, "{player} finished with another state than the host's");
        }
        if let Some((player, text)) = self.notes("load differs").next() {
            bail!("{player} lost something in a load: {text}");
        }
        for player in Player::all(self.players) {
            let is_planted = self.fault.planted_in(player, 0).is_some();
            let has_struck = self.note(player, "fault").is_some();
            ensure!(has_struck || !is_planted, "the fault never struck {player}");
            let is_corrupt = is_planted && self.fault == Fault::Desync;
            let is_repaired = self.note(player, "repaired").is_some();
            ensure!(is_repaired || !is_corrupt, "the desync of {player} was not repaired");
            ensure!(is_corrupt || !is_repaired, "{player} had a desync that nobody planted");
        }

        let shown = match self.fault {
            Fault::None => "",
            Fault::Desync => {
                for player in [Player::HOST, Player::VICTIM] {
                    let was_told = self.note(player, "desync").is_some();
                    ensure!(was_told, "{player} was not told of the desync");
                }
                "the desync was caught and repaired; "
            }
            Fault::Stall => {
                if let Some((player, text)) = self.notes("timeout").next() {
                    bail!("a stall caused a timeout; {player} says: {text}");
                }
                "nobody timed out; "
            }
        };
        Ok(match self.players {
            1 => format!("{shown}the lone player finished"),
            count => format!("{shown}all {count} players finished and agree"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on two players, from notes such as `2 finished=a`.
    fn verdict(fault: Fault, notes: &str) -> String {
        let mut record = Record::new(2, fault);
        for note in notes.split(", ") {
            let player = if note.starts_with('1') { Player::HOST } else { Player::VICTIM };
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
    fn a_desync_must_strike_and_be_caught_and_repaired() {
        let steps = ["2 fault", "1 desync", "2 desync", "2 repaired"];
        let all = format!("1 finished, 2 finished, {}", steps.join(", "));
        assert!(verdict(Fault::Desync, &all).starts_with("the desync was caught"));
        for step in steps {
            let rest = all.replace(&format!(", {step}"), "");
            assert!(verdict(Fault::Desync, &rest).starts_with("error"), "without {step}");
        }
    }

    #[test]
    fn a_stall_must_strike_both_and_time_nobody_out() {
        let verdict = |notes| verdict(Fault::Stall, &format!("1 finished, 2 finished, {notes}"));
        assert!(verdict("1 fault, 2 fault").starts_with("nobody timed out"));
        assert!(verdict("2 fault").contains("never struck player-1"));
        assert!(verdict("1 fault, 2 fault, 2 timeout").contains("caused a timeout"));
    }
}
