//! What our binding claims. Its tables are private, so they are read from its source.

use std::fs;
use std::path::{Path, PathBuf};

pub fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/platform/steam").join(file)
}

/// A file of the platform, with one space for each run of white space.
pub fn source(file: &str) -> String {
    fs::read_to_string(path(file)).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What lies between the first `start` and the next `end`.
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let found = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    found.unwrap_or_else(|| panic!("there is no `{start}` ... `{end}` in: {text}")).0
}

pub struct Function {
    pub symbol: String,
    /// In Rust, from the opening bracket: `(i32, Out) -> bool`.
    pub signature: String,
}

/// Everything that we look up. A library must have one function of each group, and we take the
/// first that it has.
pub fn functions() -> Vec<Vec<Function>> {
    let function = |name: &str, signature: &str| Function {
        symbol: format!("SteamAPI_{name}"),
        signature: signature.into(),
    };
    let (table, library) = (source("api/functions.rs"), source("api/library.rs"));

    let flat = between(&table, "} functions! {", "}").split("fn ").skip(1).map(|item| {
        let (name, signature) = item.split_at(item.find('(').unwrap());
        vec![function(name, signature.split_once(';').unwrap().0)]
    });
    // Each name in the first list of `text`.
    let listed = |text: &str, signature: &str| -> Vec<_> {
        let names = between(text, " &[\"", "]").split('"').step_by(2).filter(|it| !it.is_empty());
        names.map(|name| function(name, signature)).collect()
    };
    let accessors = between(&table, "mod accessors {", "}").split("const ").skip(1);
    let accessors = accessors.map(|item| listed(item, "() -> Interface"));
    let init = library.split("find::<unsafe extern \"C\" fn").skip(1);
    let init = init.flat_map(|call| listed(call, call.split_once(">(library").unwrap().0));

    let groups: Vec<Vec<_>> = flat.chain(accessors).chain([init.collect()]).collect();
    assert!(groups.len() > 60 && groups.iter().all(|it| !it.is_empty()), "the tables were misread");
    groups
}
