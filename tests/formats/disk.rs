//! Files on a disk. `tests/c/saves.c` has a write that fails half way.

use std::fs;
use std::path::Path;

use instep::Status::{BadArgument, FileFailed, FileTruncated, NotFound};
use instep::{Limits, Report, Result, Save};
use tempfile::tempdir;

use crate::{REPORT, SAVE, assert_refused, open_report, open_save};

fn read(path: &Path) -> Result<Save> {
    Save::open_file(path, "Outposts", &Limits::default())
}

fn write(path: &Path) -> Result<()> {
    open_save(SAVE)?.export_file(path)
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_file_takes_the_place_of_a_longer_one_and_leaves_no_other() {
    let folder = tempdir().unwrap();
    // As long as a name can be, so that a temporary one cannot be made by adding to it.
    let name = format!("存档 {}", "x".repeat(248));
    let (path, report) = (folder.path().join(&name), open_report(REPORT).unwrap());
    report.export_file(&path).unwrap();
    assert_eq!(Report::open_file(&path, "", &Limits::default()).unwrap(), report);
    write(&path).unwrap();
    assert_eq!(read(&path).unwrap().read("units", 1), Some(&b"scout"[..]));
    assert_eq!(names(folder.path()), [name]);
}

#[test]
fn a_refusal_keeps_its_status_and_names_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("turn 9.save");
    assert_refused(read(&path), NotFound, "turn 9.save");
    fs::write(&path, &SAVE[..100]).unwrap();
    assert_refused(read(&path), FileTruncated, "turn 9.save\": the save is truncated");
    assert_refused(read(folder.path()), FileFailed, "cannot open");
}

#[test]
fn a_path_that_cannot_be_written_changes_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("kept");
    fs::write(&path, "previous").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();

    assert_refused(write(&path), FileFailed, "kept\": it is read-only");
    assert_refused(write(folder.path()), FileFailed, "it is not a plain file");
    assert_refused(write(&folder.path().join("no/such.save")), NotFound, "such.save");
    assert_refused(write(Path::new("")), BadArgument, "cannot write \"\"");
    // Only the last step, the rename, finds fault with this one.
    assert_refused(write(&folder.path().join("x".repeat(300))), BadArgument, "cannot write");
    assert_eq!(names(folder.path()), ["kept"]);
    assert_eq!(fs::read(&path).unwrap(), b"previous");
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_outlast_an_export() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let [file, link, plain, new] =
        ["file", "link", "plain", "new"].map(|it| folder.path().join(it));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&file, "previous").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write(&link).unwrap();
    assert!(link.is_symlink() && read(&file).is_ok());
    assert_eq!(mode(&file), 0o640);

    fs::write(&plain, "").unwrap();
    write(&new).unwrap();
    assert_eq!(mode(&new), mode(&plain));
}
