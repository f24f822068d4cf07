//! Our licences, and those of everything that is linked into the plugins.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::files::{Files, read_bytes};
use crate::cross::{Rust, Target, Zig};
use crate::shell::{self, cargo};

const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";
/// Rust's own list for its standard library and the crates in it.
const RUST_NOTICES: &str = "THIRD-PARTY-NOTICES-RUST.html";
/// A crate that is published with no licence file, and one of the same repository that has them.
const SIBLINGS: [(&str, &str); 1] = [("steamworks-sys", "steamworks")];
/// zstd is under BSD or GPL, and we take BSD.
const NOT_TAKEN: &str = "zstd/COPYING";
/// The licences that ask no more of a game than to keep a notice.
const PERMISSIVE: &str = "Apache-2.0 BSD-2-Clause BSD-3-Clause CC0-1.0 CDLA-Permissive-2.0 ISC \
                          LLVM-exception MIT MIT-0 Unicode-3.0 Unlicense Zlib";

/// Something that is linked in.
struct Part {
    title: String,
    licence: String,
    texts: Vec<String>,
}

pub fn gather() -> Result<Files> {
    let mut files = Files::default();
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        files.add(name, shell::read_file(name)?);
    }
    let rust_docs = Rust::find()?.sysroot.join("share/doc/rust");
    files.add(RUST_NOTICES, read_bytes(&rust_docs.join("COPYRIGHT-library.html"))?);
    let mut parts = crates()?;
    parts.extend(runtimes(&rust_docs)?);
    files.add(NOTICES, render(&parts));
    Ok(files)
}

/// The crates that any plugin links. Macros and build scripts run only while building.
fn crates() -> Result<Vec<Part>> {
    let mut tree = cargo("tree --locked --package instep --edges normal,no-proc-macro");
    tree.args(["--prefix=none", "--format={p}"]);
    let mut metadata = cargo("metadata --locked --format-version 1");
    for triple in Target::ALL.map(Target::triple) {
        tree.args(["--target", triple]);
        metadata.args(["--filter-platform", triple]);
    }
    let tree = shell::read(&mut tree)?;
    let metadata: Value = serde_json::from_str(&shell::read(&mut metadata)?)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;

    // A line is `NAME vVERSION`, and sometimes more.
    let linked: BTreeSet<_> = (tree.lines())
        .filter_map(|line| line.split_once(" v"))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .filter(|&(name, _)| name != "instep")
        .collect();
    let part = |(name, version): (&str, &str)| {
        let package = packages.iter().find(|it| it["name"] == name && it["version"] == version)?;
        let sibling = SIBLINGS.iter().find(|it| it.0 == name);
        let sibling = sibling.and_then(|it| packages.iter().find(|other| other["name"] == it.1));
        let folder = Path::new(sibling.unwrap_or(package)["manifest_path"].as_str()?).parent()?;
        Some(read_crate(format!("{name} {version}"), package["license"].as_str()?, folder))
    };
    (linked.into_iter())
        .map(|id| part(id).with_context(|| format!("cargo gives no licence for {}", id.0))?)
        .collect()
}

fn read_crate(title: String, licence: &str, folder: &Path) -> Result<Part> {
    let is_known = |word: &&str| {
        ["", "AND", "OR", "WITH"].into_iter().chain(PERMISSIVE.split(' ')).any(|it| it == *word)
    };
    if let Some(other) = licence.split([' ', '/', '(', ')']).find(|word| !is_known(word)) {
        bail!("{title} is under {other}; drop it, or if that is permissive, add it in {}", file!());
    }
    let is_wanted = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path).to_uppercase();
        let is_notice = ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start));
        folder.join(path).is_dir() || (is_notice && !name.ends_with(".RS") && path != NOT_TAKEN)
    };
    let files = Files::read(folder, is_wanted)?;
    let texts: Vec<_> = files.iter().map(|(_, it)| String::from_utf8_lossy(it).into()).collect();
    if texts.is_empty() {
        bail!("{title} has no licence file; name a crate that has it in {}", file!());
    }
    Ok(Part { title, licence: licence.into(), texts })
}

/// What the linkers add.
fn runtimes(rust_docs: &Path) -> Result<[Part; 4]> {
    let zig = Zig::find()?.home();
    let part = |title: &str, licence: &str, file: &Path| {
        let texts = vec![shell::read_file(file)?];
        anyhow::Ok(Part { title: title.into(), licence: licence.into(), texts })
    };
    Ok([
        part("Zig's compiler runtime (Linux and macOS)", "MIT", &zig.join("LICENSE"))?,
        part(
            "LLVM's libunwind (Linux)",
            "Apache-2.0 WITH LLVM-exception",
            &zig.join("lib/libunwind/LICENSE.TXT"),
        )?,
        // Zig has a copy of this licence, in a place that is the same on every system.
        part(
            "MinGW-w64's start-up code (Windows)",
            "ZPL-2.1",
            &zig.join("lib/libc/mingw/COPYING"),
        )?,
        part(
            "GCC's runtime library (Windows)",
            "GPL-3.0-or-later WITH GCC-exception-3.1, which puts no terms on the plugin",
            &rust_docs.join("licenses/GCC-exception-3.1.txt"),
        )?,
    ])
}

/// The list of parts, and then each distinct text once.
fn render(parts: &[Part]) -> String {
    let mut notices = format!(
        "Instep's plugins contain the following, and Rust's standard library, whose notices are \
         in\n{RUST_NOTICES}. They contain none of Valve's libraries.\n\n"
    );
    let mut texts = BTreeMap::<_, (&str, BTreeSet<&str>)>::new();
    for Part { title, licence, texts: own } in parts {
        let _ = writeln!(notices, "{title}: {licence}");
        for text in own {
            let words: Vec<_> = text.split_whitespace().collect();
            texts.entry(words).or_insert((text, BTreeSet::new())).1.insert(title);
        }
    }
    let mut texts = Vec::from_iter(texts.into_values());
    texts.sort_by(|a, b| a.1.cmp(&b.1));
    let rule = "=".repeat(80);
    for (text, titles) in texts {
        let (titles, text) = (Vec::from_iter(titles).join("\n"), text.replace('\r', ""));
        let _ = write!(notices, "\n{rule}\n{titles}\n{rule}\n\n{}\n", text.trim_end());
    }
    notices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notices_follow_what_the_plugin_links() {
        let notices = render(&crates().unwrap());
        for words in ["\nring 0.", "\nwindows-sys 0.", "Meta Platforms", "the fiat-crypto authors"]
        {
            assert!(notices.contains(words), "{words} is missing");
        }
        for words in ["\ncbindgen ", "\nserde_derive ", "\nproptest ", "GNU GENERAL PUBLIC"] {
            assert!(!notices.contains(words), "{words} is there");
        }
    }

    #[test]
    fn the_plugin_links_nothing_that_is_the_servers() {
        let linked = crates().unwrap();
        for name in
            "instep-server anyhow clap jsonwebtoken tiny_http tracing-subscriber which".split(' ')
        {
            assert!(!linked.iter().any(|it| it.title.split(' ').next() == Some(name)), "{name}");
        }
    }

    #[test]
    fn a_crate_under_copyleft_or_with_no_text_is_refused() {
        let empty = tempfile::tempdir().unwrap();
        for (licence, words) in [("MIT AND (GPL-3.0)", "under GPL-3.0"), ("MIT", "no licence file")]
        {
            let error = read_crate("a 1.0".into(), licence, empty.path()).err().unwrap();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
