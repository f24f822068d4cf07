//! What happens to files by accident.

use instep::Status::{
    FileAltered, FileForeign, FileOfOtherGame, FileOfOtherKind, FileTooNew, FileTruncated,
};
use instep::{Limits, Report, Result, Save};

use crate::{REPORT, SAVE, assert_refused, forge, open_report, open_save};

type Open = fn(&[u8]) -> Result<()>;

const BOTH: [(&[u8], Open); 2] =
    [(SAVE, |bytes| open_save(bytes).map(drop)), (REPORT, |bytes| open_report(bytes).map(drop))];

#[test]
fn a_file_cut_at_any_byte_is_truncated() {
    for (file, open) in BOTH {
        assert_refused(open(&[]), FileTruncated, "the file is empty");
        for kept in 1..file.len() {
            let words = format!("is truncated: it ends after {kept} bytes");
            assert_refused(open(&file[..kept]), FileTruncated, &words);
        }
    }
}

#[test]
fn a_file_with_any_bit_flipped_is_altered_and_never_newer_or_truncated() {
    for (file, open) in BOTH {
        for bit in 0..8 * file.len() {
            let mut flipped = file.to_vec();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert_refused(open(&flipped), FileAltered, "is altered");
        }
    }
}

#[test]
fn a_file_with_a_byte_added_anywhere_after_its_signature_is_altered() {
    for (file, open) in BOTH {
        for at in 12..=file.len() {
            let longer = [&file[..at], b"\r", &file[at..]].concat();
            assert_refused(open(&longer), FileAltered, "is altered");
        }
        assert_refused(open(&file.repeat(2)), FileAltered, "it goes on past its end");
    }
}

#[test]
fn a_block_from_another_file_is_noticed() {
    let mut other = open_save(SAVE).unwrap();
    other.seed += 1;
    let (other, head_end) = (other.export().unwrap(), 32 + 8 + forge::blocks(SAVE)[0].len() + 16);
    let spliced = [&other[..head_end], &SAVE[head_end..]].concat();
    assert_refused(open_save(&spliced), FileAltered, &format!("at byte {head_end}"));
}

#[test]
fn a_file_that_was_handled_as_text_says_so() {
    for (file, open) in BOTH {
        let latin: String = file.iter().copied().map(char::from).collect();
        let bytes = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
        let utf16 = || [0xfeff].into_iter().chain(latin.encode_utf16());
        for mangled in [
            bytes(latin.replace('\n', "\r\n")),
            bytes(latin.replace("\r\n", "\n")),
            bytes(latin.replace("\r\n", "\n").replace('\n', "\r\n")),
            bytes(latin.replace("\r\n", "\n").replace('\n', "\r")),
            bytes(latin.replace(|letter: char| !letter.is_ascii(), "?")),
            // Windows stops reading text at this character.
            bytes(latin.replace("\r\n", "\n").split('\x1a').next().unwrap().into()),
            latin.clone().into_bytes(),
            String::from_utf8_lossy(file).into_owned().into_bytes(),
            format!("\u{feff}{}", String::from_utf8_lossy(file)).into_bytes(),
            utf16().flat_map(u16::to_le_bytes).collect(),
            utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_refused(open(&mangled), FileAltered, "it was handled as text");
        }
        let marked = [b"\xef\xbb\xbf", file].concat();
        assert_refused(open(&marked), FileAltered, "a byte order mark was put in front");
    }
}

#[test]
fn a_file_that_is_not_ours_says_how_it_starts() {
    for (other, start) in [
        (&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], r"\x89PNG\r\n\x1a\n"),
        (b"INSTEP\r\nnotes", r"INSTEP\r\n"),
        (b"INSTEPID secret", "INSTEPID\""),
        (b"# INSTEP\n", "# INSTEP"),
        (b"\x1b[2J", r"\x1b[2J"),
        (&[0; 4096], r"\x00\x00"),
    ] {
        let words = format!("not one of Instep's: it starts with \"{start}");
        assert_refused(open_save(other), FileForeign, &words);
    }
}

#[test]
fn a_newer_format_or_kind_is_called_newer() {
    let newer = |kind, format| forge::file(kind, format, &[b"unknown".into()]);
    assert_refused(open_save(&newer(forge::SAVE, 2)), FileTooNew, "the save has format 2");
    assert_refused(open_report(&newer(forge::REPORT, 300)), FileTooNew, "report has format 300");
    assert_refused(open_save(&newer(99, 1)), FileTooNew, "of kind 99");
}

#[test]
fn a_file_of_the_other_kind_is_named() {
    assert_refused(open_save(REPORT), FileOfOtherKind, "is a desync report, and a save is needed");
    assert_refused(open_report(SAVE), FileOfOtherKind, "is a save, and a desync report is needed");
}

#[test]
fn only_the_games_name_must_match() {
    let limits = Limits::default();
    let words = r#"is from the game "Outposts", and this is "Chess""#;
    assert_refused(Save::open(SAVE, "Chess", &limits), FileOfOtherGame, words);
    assert_refused(Report::open(REPORT, "Chess", &limits), FileOfOtherGame, words);

    let mut patched = open_save(SAVE).unwrap();
    patched.game_version = "2.0 beta".into();
    for game in ["Outposts", " Outposts\r\n", ""] {
        let save = Save::open(&patched.export().unwrap(), game, &limits).unwrap();
        assert_eq!(save.game_version, "2.0 beta");
    }
}
