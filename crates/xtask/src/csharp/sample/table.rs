//! Three headless players of the sample, each in a process and a culture of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::csharp::{Programs, Runtime};
use crate::players::{Heard, Player, Players, was_killed};
use crate::wine;

/// Only after a failure are all the players silent for this long.
const PATIENCE: Duration = Duration::from_secs(180);
const LINES_SHOWN: usize = 60;

#[derive(Clone, Copy)]
pub struct Person {
    seat: usize,
    name: &'static str,
    culture: &'static str,
    /// How that culture writes 1234.5, the lower case of I, and January.
    habits: &'static str,
}

pub const ANN: Person =
    Person { seat: 0, name: "Ann", culture: "zh-CN", habits: "1,234.5 i 一月" };
pub const BOB: Person =
    Person { seat: 1, name: "Bob", culture: "de-DE", habits: "1.234,5 i Januar" };
pub const CEM: Person =
    Person { seat: 2, name: "Cem", culture: "tr-TR", habits: "1.234,5 ı Ocak" };

impl Person {
    fn player(self) -> Player {
        Player::all(3).nth(self.seat).expect("there are three seats")
    }
}

/// A match as one player has it in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub round: u32,
    version: u64,
    pub world: String,
}

impl State {
    pub fn parse(text: &str) -> Result<Self> {
        let [round, version, world] = text.split(' ').collect::<Vec<_>>()[..] else {
            bail!("`{text}` is no state");
        };
        Ok(Self { round: round.parse()?, version: version.parse()?, world: world.into() })
    }
}

pub struct Table<'a> {
    programs: &'a Programs,
    runtimes: [Runtime; 3],
    players: Players,
    profiles: TempDir,
    /// Who is running, and where that one's present process begins in `lines`.
    running: BTreeMap<Player, (Person, usize)>,
    lines: Vec<(Player, String)>,
}

impl<'a> Table<'a> {
    pub fn new(programs: &'a Programs, runtimes: [Runtime; 3]) -> Result<Self> {
        let (players, profiles) = (Players::new(), tempfile::tempdir()?);
        Ok(Self {
            programs,
            runtimes,
            players,
            profiles,
            running: BTreeMap::new(),
            lines: Vec::new(),
        })
    }

    /// Starts a person's program, with the profile that it had before, if any.
    pub fn start(&mut self, person: Person) -> Result<()> {
        let runtime = self.runtimes[person.seat];
        let profile = self.profiles.path().join(person.name);
        let mut command = self.programs.command(runtime, "Frontier.Headless")?;
        match runtime {
            Runtime::Wine => command.arg(wine::path(&profile)),
            _ => command.arg(profile),
        };
        command.arg(person.culture);
        self.running.insert(person.player(), (person, self.lines.len()));
        self.players.start(person.player(), command)
    }

    /// Where a person keeps its replay of the match with a seed.
    pub fn replay(&self, person: Person, seed: u64) -> PathBuf {
        self.profiles.path().join(person.name).join(format!("{seed}.replay"))
    }

    /// Opens a lobby. The others join one by one, which fixes their seats.
    pub fn gather(&mut self, host: Person, others: &[Person]) -> Result<()> {
        self.tell(host, "host")?;
        let invite = self.expect(host, "invite ")?;
        others.iter().try_for_each(|&other| {
            self.tell(other, &format!("join {invite}"))?;
            self.expect(other, "joined")?;
            self.expect(host, &format!("member {}", other.name)).map(drop)
        })
    }

    pub fn tell(&mut self, person: Person, command: &str) -> Result<()> {
        self.players.tell(person.player(), command)
    }

    pub fn tell_all(&mut self, command: &str) -> Result<()> {
        self.people().into_iter().try_for_each(|person| self.tell(person, command))
    }

    /// Waits until a person's process has said a line that starts so, and gives the rest of it.
    pub fn expect(&mut self, person: Person, start: &str) -> Result<String> {
        self.wait(|table| Ok(table.latest(person, start).map(String::from)))
            .with_context(|| format!("waiting for {} to say `{start}`", person.name))
    }

    /// Plays up to a round, and gives the state there, which must be the same in every process.
    pub fn play_until(&mut self, round: u32) -> Result<State> {
        self.tell_all(&format!("play {round}"))?;
        let rest = |table: &Self| {
            let lines = table.people().into_iter().map(|person| table.latest(person, "rest "));
            let Some(lines) = lines.collect::<Option<Vec<_>>>() else { return Ok(None) };
            let states = lines.into_iter().map(State::parse).collect::<Result<Vec<_>>>()?;
            let is_there = |it: &State| it.round == round && it.version == states[0].version;
            Ok(states.iter().all(is_there).then_some(states))
        };
        let mut states = self.wait(rest).with_context(|| format!("waiting for round {round}"))?;
        states.dedup();
        ensure!(states.len() == 1, "the states differ: {states:#?}");
        Ok(states.remove(0))
    }

    /// Proves that each player's game thread really has its culture.
    pub fn check_cultures(&mut self) -> Result<()> {
        self.tell_all("culture")?;
        self.people().into_iter().try_for_each(|person| {
            let habits = self.expect(person, "culture ")?;
            ensure!(habits == person.habits, "{} writes `{habits}`", person.culture);
            Ok(())
        })
    }

    pub fn kill(&mut self, person: Person) -> Result<()> {
        self.players.kill(person.player())?;
        let (player, status) = self.next_exit()?;
        let is_dead = player == person.player() && was_killed(status);
        ensure!(is_dead, "{player} ended ({status}) when {} was killed", person.name);
        Ok(())
    }

    /// Lets everyone leave, as they do at the end of their input.
    pub fn quit(&mut self) -> Result<()> {
        self.players.hang_up();
        while self.players.any_running() {
            let (player, status) = self.next_exit()?;
            ensure!(status.success(), "{player} failed on leaving ({status})");
        }
        Ok(())
    }

    /// How many lines of all processes start so.
    pub fn count(&self, start: &str) -> usize {
        self.lines.iter().filter(|(_, line)| line.starts_with(start)).count()
    }

    pub fn transcript(&self) -> String {
        let last = &self.lines[self.lines.len().saturating_sub(LINES_SHOWN)..];
        let lines: Vec<_> =
            last.iter().map(|(player, line)| format!("{player}: {line:.200}")).collect();
        lines.join("\n")
    }

    fn people(&self) -> Vec<Person> {
        self.running.values().map(|&(person, _)| person).collect()
    }

    fn latest(&self, person: Person, start: &str) -> Option<&str> {
        let &(_, first) = self.running.get(&person.player())?;
        let own = self.lines[first..].iter().filter(|(player, _)| *player == person.player());
        own.rev().find_map(|(_, line)| line.strip_prefix(start))
    }

    fn wait<T>(&mut self, look: impl Fn(&Self) -> Result<Option<T>>) -> Result<T> {
        loop {
            if let Some(found) = look(self)? {
                return Ok(found);
            }
            if let Some((player, status)) = self.listen()? {
                bail!("{player} ended ({status})");
            }
        }
    }

    fn next_exit(&mut self) -> Result<(Player, ExitStatus)> {
        loop {
            if let Some(exit) = self.listen()? {
                return Ok(exit);
            }
        }
    }

    /// Takes in one line, or gives an exit.
    fn listen(&mut self) -> Result<Option<(Player, ExitStatus)>> {
        match self.players.listen(PATIENCE)?.context("every player is silent")? {
            (player, Heard::Exit(status)) => {
                self.running.remove(&player);
                Ok(Some((player, status)))
            }
            (player, Heard::Line(line)) => {
                ensure!(!line.starts_with("error "), "{player}: {line}");
                self.lines.push((player, line));
                Ok(None)
            }
        }
    }
}
