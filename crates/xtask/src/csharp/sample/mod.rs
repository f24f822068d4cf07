//! The sample game: its own tests, matches between separate processes, and their replays.

mod table;
mod verifier;

use anyhow::{Context, Result, ensure};

use self::table::{ANN, BOB, CEM, State, Table};
use self::verifier::Verifier;
use super::steam::Steam;
use super::{Programs, Runtime};
use crate::{demo, shell};

const TESTS: &str = "Frontier.Tests";
const SEED: u64 = 5;

pub fn test(programs: &Programs) -> Result<()> {
    use Runtime::{Dotnet, Mono, MonoAot, Wine};

    programs.run(&[Dotnet, Mono], TESTS)?;
    test_on_steam(programs)?;
    for runtimes in [[Dotnet; 3], [Mono; 3], [MonoAot; 3], [Mono, Dotnet, Wine]] {
        eprintln!("sample: a match on {runtimes:?}");
        let mut table = Table::new(programs, runtimes)?;
        let chain = play(&mut table).with_context(|| {
            format!("the match on {runtimes:?} failed:\n{}", table.transcript())
        })?;
        // Bob was repaired and Cem killed, and each went on with his replay after the resume.
        let replays = [BOB, CEM].map(|player| table.replay(player, SEED));
        let verifier = Verifier::new(programs, runtimes[0]);
        verifier.check_honest(&replays, &chain)?;
        if runtimes[0] == Dotnet {
            verifier.check_other_verdicts(&replays[0])?;
        }
    }
    Ok(())
}

/// The scene, through the stubs of Unity and Steamworks.NET.
fn test_on_steam(programs: &Programs) -> Result<()> {
    let steam = Steam::start();
    let user = steam.hub.add_user("Ann");
    shell::run(steam.command(programs, Runtime::Mono, TESTS, user)?.arg("steam"))?;
    steam.check_left_clean()
}

/// Three players and an AI. The faults come before any army is strong enough to end a realm.
/// Gives the chain hash at the end.
fn play(table: &mut Table) -> Result<String> {
    for player in [ANN, BOB, CEM] {
        table.start(player)?;
    }
    table.gather(ANN, &[BOB, CEM])?;
    table.tell(ANN, &format!("start {SEED}"))?;
    table.tell(CEM, "say merhaba, 你好")?;
    table.expect(ANN, "chat Cem: merhaba, 你好")?;
    let state = table.play_until(2)?;

    desync(table, &state).context("in the desync")?;
    rejoin(table).context("in the rejoin")?;
    let state = change_host(table).context("in the change of host")?;
    resume(table, &state).context("in the resume")?;

    table.tell_all("play")?;
    let [bob, cem] = [BOB, CEM].map(|player| State::parse(&table.expect(player, "end ")?));
    let (bob, cem) = (bob?, cem?);
    ensure!(bob == cem, "the final states differ:\n{bob:?}\n{cem:?}");
    ensure!(bob.round > state.round, "nothing was played after the resume");
    let chain = table.expect(CEM, "recorded ")?;
    table.check_cultures()?;
    table.quit()?;
    // Under a culture that changed a hash, or with a repair that did not hold, there would be more.
    let desyncs = table.count("desync ");
    ensure!(desyncs == 2, "one desync is told to two players, but {desyncs} lines tell of one");
    Ok(chain)
}

fn desync(table: &mut Table, agreed: &State) -> Result<()> {
    table.tell(BOB, "corrupt")?;
    let corrupted = State::parse(&table.expect(BOB, "corrupted ")?)?;
    ensure!(corrupted.world != agreed.world, "Bob's state is still everyone's");
    table.play_until(3)?;
    table.expect(BOB, "desync Bob")?;
    table.expect(BOB, "loaded Repair")?;
    let records = table.expect(ANN, "report ")?;
    ensure!(records == "realm/0", "the report blames {records}");
    Ok(())
}

fn rejoin(table: &mut Table) -> Result<()> {
    demo::await_opening(&table.replay(CEM, SEED))?;
    table.tell_all("play 5")?;
    table.expect(CEM, "acted 3")?;
    table.kill(CEM)?;
    table.expect(ANN, "seat 2 AI")?;
    table.start(CEM)?;
    table.tell(CEM, "rejoin")?;
    table.expect(CEM, "loaded Join")?;
    table.expect(ANN, "seat 2 player")?;
    table.play_until(6)?;
    table.expect(CEM, "acted 5").map(drop)
}

fn change_host(table: &mut Table) -> Result<State> {
    table.check_cultures()?;
    table.tell_all("play 8")?;
    table.expect(ANN, "acted 6")?;
    table.kill(ANN)?;
    let hosts = [table.expect(BOB, "host ")?, table.expect(CEM, "host ")?];
    ensure!(hosts[0] == hosts[1] && hosts[0] != "Ann", "the new host is {hosts:?}");
    table.expect(CEM, "seat 0 AI")?;
    table.play_until(9)
}

/// A player who never was the first host saves, and hosts the save in new processes.
fn resume(table: &mut Table, saved: &State) -> Result<()> {
    table.tell(CEM, "save")?;
    table.expect(CEM, "saved ")?;
    table.quit()?;
    for player in [BOB, CEM] {
        table.start(player)?;
    }
    table.gather(CEM, &[BOB])?;
    table.tell(CEM, "resume")?;
    let resumed = table.play_until(saved.round)?;
    ensure!(resumed.world == saved.world, "the states differ:\n{saved:?}\n{resumed:?}");
    Ok(())
}

#[test]
fn the_project_installs_the_archive_that_we_write() {
    let manifest = shell::read_file("unity-sample/Packages/manifest.json").unwrap();
    let archive = format!("\"file:../../dist/instep-upm-{}.tgz\"", env!("CARGO_PKG_VERSION"));
    assert!(manifest.contains(&archive), "the sample's manifest lacks {archive}");
}
