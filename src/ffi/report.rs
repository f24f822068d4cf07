//! Opening, exporting and reading a desync report, with no peer.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use bytes::Bytes;
use strum::FromRepr;

use super::args::{self, Buffer, Out};
use super::file::{self, Held, InstepOpenOptions};
use super::guard::with_report;
use super::handles::{self, Object};
use super::matches::INSTEP_NO_SEAT;
use crate::codes::{DesyncCause, Evidence, Status};
use crate::error::{Result, error};
use crate::formats::Report;
use crate::store::{ByteRange, Difference};

/// What a desync was. Like a save, it belongs to no peer and never changes.
pub type InstepReport = u64;

/// One of the two stores that a report compares.
#[repr(u32)]
#[derive(Clone, Copy, FromRepr)]
pub enum ReportSide {
    /// The host's. In a development check, the store.
    Host = 0,
    /// The member's. In a development check, what the game wrote.
    Member = 1,
}

/// What a report found.
#[repr(C)]
pub struct InstepReportInfo {
    pub struct_size: u32,
    pub cause: DesyncCause,
    /// The first bad checkpoint, or the entry that failed.
    pub version: u64,
    /// The last checkpoint that both sides agreed on.
    pub agreed: u64,
    /// In a development check, the peer that checked.
    pub host: u64,
    /// Who disagreed. In a development check, the peer that checked.
    pub member: u64,
    /// Who asked for the action at `version`, or 0.
    pub action_member: u64,
    /// The seat that acted, or `INSTEP_NO_SEAT`.
    pub action_seat: u32,
    pub evidence: Evidence,
    pub witness_count: u32,
    /// How many records are listed, at most 1,024.
    pub difference_count: u32,
    /// How many more differ.
    pub unlisted: u64,
    /// 1 if two or more members have a hash, all the same, and it is not the host's.
    pub is_host_alone: u32,
    /// 1 if the entry at `version` is an action, and was still held.
    pub has_action: u32,
}

/// What one peer had at the version of a desync.
#[repr(C)]
pub struct InstepWitness {
    pub struct_size: u32,
    /// 0 if it had not executed that version.
    pub has_hash: u32,
    pub member: u64,
    pub state_hash: [u8; 32],
}

/// A record that differs.
#[repr(C)]
pub struct InstepDifference {
    pub struct_size: u32,
    /// At most 256.
    pub range_count: u32,
    pub id: u64,
    /// 0 if the record does not exist on the host's side.
    pub host_has: u32,
    pub host_len: u32,
    /// 0 if the record does not exist on the member's side.
    pub member_has: u32,
    pub member_len: u32,
}

/// Where a record differs: the host has these bytes where the member has those. An end is one past
/// the last byte, so one side of an insertion is empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InstepByteRange {
    pub host_start: u32,
    pub host_end: u32,
    pub member_start: u32,
    pub member_end: u32,
}

pub(super) fn insert(report: impl Into<Arc<Report>>) -> Result<InstepReport> {
    handles::insert(Object::Report(Held::new(report)))
}

/// Opens a report from its bytes, as `instep_save_open` does a save. The limits apply to each side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_open(
    data: *const c_void,
    data_len: u32,
    options: *const InstepOpenOptions,
    report: *mut InstepReport,
) -> Status {
    file::open(options, ("report", report), |game, limits| {
        insert(Report::open(args::bytes("data", data, data_len)?, game, limits)?)
    })
}

/// Opens a report from a file, as `instep_save_open_file` does a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_open_file(
    path: *const c_char,
    path_len: u32,
    options: *const InstepOpenOptions,
    report: *mut InstepReport,
) -> Status {
    file::open(options, ("report", report), |game, limits| {
        insert(Report::open_file(args::text("path", path, path_len)?, game, limits)?)
    })
}

/// Frees a report.
#[unsafe(no_mangle)]
pub extern "C" fn instep_report_destroy(report: InstepReport) -> Status {
    with_report(report, |_| handles::remove(report))
}

/// Compresses a report into a file's bytes, as `instep_save_export` does a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_export(
    report: InstepReport,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        report.export(&Buffer::new(buffer, capacity, len)?, Report::export)
    })
}

/// Compresses a report into a file, as `instep_save_export_file` does a save. The command
/// `instep inspect` reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_export_file(
    report: InstepReport,
    path: *const c_char,
    path_len: u32,
) -> Status {
    with_report(report, |report| report.export_file(args::text("path", path, path_len)?))
}

/// Reads a report as lines of English, for a log. Long lists and contents are cut short, and
/// players' text is escaped. The wording may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_text(
    report: InstepReport,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        Buffer::new(buffer, capacity, len)?.set(report.to_string().as_bytes())
    })
}

/// Reads what a report found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_info(
    report: InstepReport,
    info: *mut InstepReportInfo,
) -> Status {
    with_report(report, |report| {
        let action = report.action.as_ref();
        Out::sized("info", info)?.set(InstepReportInfo {
            struct_size: 0,
            cause: report.cause,
            version: report.version.0,
            agreed: report.agreed.0,
            host: report.host.0,
            member: report.member.0,
            action_member: action.and_then(|action| action.member).map_or(0, |member| member.0),
            action_seat: action.and_then(|action| action.seat).map_or(INSTEP_NO_SEAT, |it| it.0),
            evidence: report.evidence,
            witness_count: report.witnesses.len() as u32,
            difference_count: report.differences.len() as u32,
            unlisted: report.unlisted,
            is_host_alone: report.is_host_alone().into(),
            has_action: action.is_some().into(),
        });
        Ok(())
    })
}

/// Reads the name of the game that made a report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_game(
    report: InstepReport,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| Buffer::new(buffer, capacity, len)?.set(report.game.as_bytes()))
}

/// Reads the version of the game that made a report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_game_version(
    report: InstepReport,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        Buffer::new(buffer, capacity, len)?.set(report.game_version.as_bytes())
    })
}

/// Reads the bytes of the action at the report's version. Empty if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_action(
    report: InstepReport,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        let buffer = Buffer::new(buffer, capacity, len)?;
        report.action.as_ref().map(|action| buffer.set(&action.bytes)).transpose()
    })
}

/// Reads a witness, counted from 0, with its name in the buffer. Empty past the last. The host and
/// the member are among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_witness(
    report: InstepReport,
    index: u32,
    witness: *mut InstepWitness,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        let (out, buffer) = (Out::sized("witness", witness)?, Buffer::new(buffer, capacity, len)?);
        let Some(witness) = report.witnesses.get(index as usize) else { return Ok(None) };
        buffer.set(witness.name.as_bytes())?;
        out.set(InstepWitness {
            struct_size: 0,
            has_hash: witness.state_hash.is_some().into(),
            member: witness.member.0,
            state_hash: witness.state_hash.unwrap_or_default(),
        });
        Ok(Some(()))
    })
}

/// Reads a record that differs, counted from 0 by table and then by id, with its table's name in
/// the buffer. Empty past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_difference(
    report: InstepReport,
    index: u32,
    difference: *mut InstepDifference,
    buffer: *mut c_char,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        let out = Out::sized("difference", difference)?;
        let buffer = Buffer::new(buffer, capacity, len)?;
        let Some(difference) = report.differences.get(index as usize) else { return Ok(None) };
        buffer.set(difference.table.as_bytes())?;
        let size = |content: &Option<Bytes>| content.as_ref().map_or(0, Bytes::len) as u32;
        out.set(InstepDifference {
            struct_size: 0,
            range_count: difference.ranges.len() as u32,
            id: difference.id,
            host_has: difference.host.is_some().into(),
            host_len: size(&difference.host),
            member_has: difference.member.is_some().into(),
            member_len: size(&difference.member),
        });
        Ok(Some(()))
    })
}

/// Reads where the record of a difference differs, in order; `capacity` and `len` count ranges. If
/// there are 256, the last covers all that is left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_ranges(
    report: InstepReport,
    index: u32,
    buffer: *mut InstepByteRange,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        let buffer = Buffer::of(buffer, capacity, len)?;
        buffer.collect(find(report, index)?.ranges.iter().map(
            |ByteRange { host, member, .. }| InstepByteRange {
                host_start: host.start,
                host_end: host.end,
                member_start: member.start,
                member_end: member.end,
            },
        ))
    })
}

/// Reads the whole record of a difference, as one `InstepReportSide` had it. Empty if that side had
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_report_content(
    report: InstepReport,
    index: u32,
    side: u32,
    buffer: *mut c_void,
    capacity: u32,
    len: *mut u32,
) -> Status {
    with_report(report, |report| {
        let (buffer, difference) = (Buffer::new(buffer, capacity, len)?, find(report, index)?);
        let content = match args::variant("side", side, ReportSide::from_repr)? {
            ReportSide::Host => &difference.host,
            ReportSide::Member => &difference.member,
        };
        content.as_ref().map(|content| buffer.set(content)).transpose()
    })
}

fn find(report: &Report, index: u32) -> Result<&Difference> {
    let count = report.differences.len();
    let found = report.differences.get(index as usize);
    found
        .ok_or_else(|| error!(NotFound, "there is no difference {index}; the report lists {count}"))
}
