//! The manual shows only code that the tests run, and links only to what exists.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const CODE: [&str; 5] = [
    "tests/c",
    "examples",
    "bindings-csharp/Tests~",
    "bindings-csharp/Samples~",
    "unity-sample/Assets",
];
const LANGUAGES: [&str; 5] = ["c", "csharp", "json", "lua", "rust"];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn pages() -> Vec<(PathBuf, String)> {
    let all = ["README.md", "docs"].into_iter().flat_map(|it| files(&Path::new(ROOT).join(it)));
    let pages = all.filter(|file| file.extension().is_some_and(|it| it == "md"));
    pages.map(|page| (page.clone(), fs::read_to_string(page).unwrap())).collect()
}

/// Without its comments and its spaces.
fn bare(code: &str) -> String {
    code.lines().flat_map(|line| line.split("//").next().unwrap().split_whitespace()).collect()
}

#[test]
fn each_paragraph_of_code_is_in_a_program_that_runs() {
    let sources = CODE.iter().flat_map(|folder| files(&Path::new(ROOT).join(folder)));
    let code =
        String::from_iter(sources.map(|it| bare(&String::from_utf8_lossy(&fs::read(it).unwrap()))));
    let (mut checked, mut strays) = (0, Vec::new());
    for (page, text) in pages() {
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
        let blocks = blocks.filter(|(language, _)| LANGUAGES.contains(&language.trim()));
        for paragraph in blocks.flat_map(|(_, block)| block.split("\n\n")) {
            checked += 1;
            if !code.contains(&bare(paragraph)) {
                strays.push(format!("only {} has:\n{paragraph}", page.display()));
            }
        }
    }
    assert!(checked > 30 && strays.is_empty(), "{}", strays.join("\n\n"));
}

fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars();
    let kept = kept.filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose = String::from_iter(text.split("```").step_by(2));
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (path, wanted) = link.split_once('#').unwrap_or((link, ""));
            let file = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let target = fs::read_to_string(&file).unwrap_or_default();
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            if !file.exists() || !wanted.is_empty() && !headings.any(|it| anchor(it) == wanted) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
