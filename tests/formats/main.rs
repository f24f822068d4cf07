//! Saves and desync reports as files, with no peer.

mod crafted;
mod damage;
mod disk;
mod fixtures;
mod forge;
mod text;

use std::fmt::Debug;

use instep::{Limits, Report, Result, Save, Status};

const SAVE: &[u8] = include_bytes!("fixtures/format-1.save");
const REPORT: &[u8] = include_bytes!("fixtures/format-1.report");

fn open_save(bytes: &[u8]) -> Result<Save> {
    Save::open(bytes, "Outposts", &Limits::default())
}

fn open_report(bytes: &[u8]) -> Result<Report> {
    Report::open(bytes, "Outposts", &Limits::default())
}

#[track_caller]
fn assert_refused(result: Result<impl Debug>, status: Status, words: &str) {
    let error = result.expect_err(words);
    assert!(error.status() == status && error.to_string().contains(words), "{error:?}");
}
