//! Our sizes and offsets, as each system would build them, are those of Valve's headers.

use std::path::Path;
use std::process::Command;

use crate::binding;
use crate::sdk::{self, Packing};

/// Each size and offset in our table: the C++ expression for it, and our value.
fn ours(system: &str) -> (Vec<String>, Vec<String>) {
    let bindings = sdk::CRATE.join(format!("src/{system}_bindings.rs"));
    let layout = binding::path("api/layout.rs");
    let program = format!(
        r#"#[path = {bindings:?}] mod sys;
        #[path = {layout:?}] mod layout;
        fn main() {{
            for (name, size, fields) in layout::ALL {{
                println!("sizeof({{name}})={{size}}");
                for (field, offset) in *fields {{
                    println!("offsetof({{name}}, {{field}})={{offset}}");
                }}
            }}
        }}"#
    );
    let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args(["--edition=2021", "--cap-lints=allow"]);
    let lines = sdk::compile_and_run(&mut rustc, "main.rs", &program);
    lines.iter().map(|it| it.split_once('=').unwrap()).map(|(a, b)| (a.into(), b.into())).unzip()
}

fn compare(system: &str, packing: Packing) {
    let (expressions, ours) = ours(system);
    assert!(!expressions.is_empty());
    let theirs = sdk::evaluate(packing, "", &expressions);
    let differences: Vec<_> = (expressions.iter().zip(ours).zip(theirs))
        .filter(|((_, ours), theirs)| ours != theirs)
        .map(|((expression, ours), theirs)| format!("{expression} is {theirs}, not {ours}"))
        .collect();
    assert!(differences.is_empty(), "on {system}: {differences:#?}");
}

#[test]
fn linux_has_the_small_packing() {
    compare("linux", Packing::Small);
}

#[test]
fn macos_has_the_small_packing() {
    compare("macos", Packing::Small);
}

#[test]
fn windows_has_the_large_packing() {
    compare("windows", Packing::Large);
}
