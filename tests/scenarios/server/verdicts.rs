//! Submitting a replay.

use instep_server::{Job, Settings};

use super::*;

fn answers(player: &Player) -> Vec<Result<(Verdict, String), Ending>> {
    seen!(player, Event::ReplayJudged(answer) => answer)
}

fn refusals(player: &Player) -> Vec<Ending> {
    answers(player).into_iter().filter_map(Result::err).collect()
}

pub fn next_job(table: &mut Table) -> Job {
    let mut job = None;
    table.until(|table| {
        job = table.server().hub().poll_job();
        job.is_some()
    });
    job.unwrap()
}

#[test]
fn a_large_replay_arrives_whole_beside_a_match_and_its_verdict_comes_back() {
    let mut table = crowd(2);
    table.gather();
    let (mut table, replay) = (table.started(), noise(3 << 20));
    table[1].peer().submit_replay(&replay).unwrap();
    assert_refused(table[1].peer().submit_replay(b"another"), Status::Busy, "no verdict yet");
    table.pass_turn();

    let job = next_job(&mut table);
    assert_eq!((job.member, &*job.game, &*job.game_version), (table[1].id, "Tally", "1.0"));
    assert!(job.replay == replay);
    table.server().hub().handle_verdict(job, Ok((Verdict::Diverged, "at 7".into())));
    table.run(secs(1));
    assert_eq!(answers(&table[1]), [Ok((Verdict::Diverged, "at 7".into()))]);
    assert_eq!(metrics(&table).replays, 0);
    table.assert_untroubled(0..2);
}

#[test]
fn a_replay_past_a_limit_is_refused_before_it_is_sent() {
    let mut table = crowd(2);
    table.server().start(|Settings { limits, .. }| {
        (limits.max_replay_bytes, limits.max_replays, limits.max_submissions) = (100, 1, 1);
    });
    let refusal = |table: &mut Table, index: usize, bytes| {
        table.forget();
        table[index].peer().submit_replay(&noise(bytes)).unwrap();
        table.run(secs(1));
        refusals(&table[index])
    };
    assert_ending(
        &refusal(&mut table, 0, 101),
        Reason::NoVerdict,
        "101 bytes, and the server takes 100",
    );
    assert_eq!(refusal(&mut table, 0, 100), []);
    assert_ending(&refusal(&mut table, 1, 100), Reason::ServerBusy, "too many replays waiting");

    let job = next_job(&mut table);
    table.server().hub().handle_verdict(job, Err("it crashed".into()));
    table.run(secs(1));
    assert_ending(&refusals(&table[0]), Reason::NoVerdict, "it crashed");
    assert_ending(&refusal(&mut table, 0, 100), Reason::ServerBusy, "wait a minute");
    table.run(secs(60));
    assert_eq!(refusal(&mut table, 0, 100), []);
}

#[test]
fn an_upload_that_is_cut_off_frees_its_place_and_is_answered() {
    let mut table = crowd(1);
    table[0].peer().submit_replay(&noise(8 << 20)).unwrap();
    table.until(|table| metrics(table).replays == 1);
    table.set_apart(&[0], true);
    table.run(secs(35));
    assert_ending(&refusals(&table[0]), Reason::TimedOut, "the server");
    assert_eq!(metrics(&table).replays, 0);
    assert!(table.server().hub().poll_job().is_none());
}
