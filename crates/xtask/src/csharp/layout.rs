//! Checking that C and C# lay out each struct as Rust does, and that C# uses the whole ABI.
//!
//! Each language gives a set of facts, `Struct: size` and `Struct.field: start..end`. Those of C
//! come from every struct in the header, and those of C# by reflection, so none can be left out.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{FOLDER, Programs, Runtime};
use crate::{cc, harness, shell};

/// The compiler has checked this against the structs of each plugin that was built.
const TABLE: &str = "src/ffi/layout.rs";
/// C# does its own maths and counts its own frames, since a native call costs more than the
/// operation. These exports are for the test that compares the two.
const MATH_PREFIXES: [&str; 6] = [
    "instep_fixed_",
    "instep_vec2_",
    "instep_vec3_",
    "instep_clock_",
    "instep_timer_",
    "instep_move",
];
const MATH_COMPARISON: &str = "Tests~/Math/NativeTests.cs";
const C_START: &str = r#"#include <stddef.h>
#include <stdio.h>
#include "instep.h"
#define STRUCT(s) printf(#s ": %d\n", (int)sizeof(s))
#define FIELD(s, f) \
    printf(#s "." #f ": %d..%d\n", (int)offsetof(s, f), (int)(offsetof(s, f) + sizeof ((s *)0)->f))
int main(void) {
"#;

type Facts = BTreeSet<String>;

pub fn test(programs: &Programs) -> Result<()> {
    let header = shell::read_file(cc::HEADER)?;
    check_exports(&header)?;

    let rust = facts_of_table(&shell::read_file(TABLE)?);
    let check = |who: &str, command: &mut Command| {
        compare(&rust, &shell::read(command)?.lines().map(str::to_owned).collect(), who)
    };
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("layout.c"), c_program(&header))?;
    let folder = scratch.path().to_str().context("the temporary folder's name is not UTF-8")?;
    check("C", &mut Command::new(cc::build(programs.plugin(), folder, "c-layout")?))?;
    let windows = programs.windows()?;
    let program = cc::build_for_windows(&windows.plugin, folder, "c-layout")?;
    check("C under Wine", &mut windows.wine.command(program))?;
    for runtime in Runtime::ALL {
        check(&format!("C# on {runtime:?}"), &mut programs.command(runtime, "Layout")?)?;
    }
    Ok(())
}

fn compare(rust: &Facts, other: &Facts, who: &str) -> Result<()> {
    let only = |one: &Facts, other| one.difference(other).cloned().collect::<Vec<_>>().join(", ");
    ensure!(!rust.is_empty(), "{TABLE} has no table");
    ensure!(
        rust == other,
        "only {who} has [{}], and only {TABLE} has [{}]",
        only(other, rust),
        only(rust, other)
    );
    println!("{who} agrees with Rust on {} structs and fields", rust.len());
    Ok(())
}

fn facts_of_table(source: &str) -> Facts {
    let table = source.split_once("\nlayout! {").unwrap_or_default().1;
    let mut facts = Facts::new();
    for (head, fields) in table.split('}').filter_map(|it| it.split_once('{')) {
        let head = head.rsplit("::").next().unwrap_or_default().trim();
        let name = head.split(':').next().unwrap_or_default();
        facts.insert(head.into());
        let fields = fields.split(',').map(str::trim).filter(|field| !field.is_empty());
        facts.extend(fields.map(|field| format!("{name}.{field}")));
    }
    facts
}

/// A program that prints the facts of C.
fn c_program(header: &str) -> String {
    let mut program = String::from(C_START);
    let mut open = None;
    for line in header.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        if let Some(name) =
            line.strip_prefix("typedef struct ").and_then(|it| it.strip_suffix(" {"))
        {
            program += &format!("STRUCT({name});\n");
            open = Some(name);
        } else if line.starts_with('}') {
            open = None;
        } else if let (Some(name), Some((declaration, _))) = (open, line.split_once([';', '['])) {
            let field = declaration.rsplit([' ', '*']).next().unwrap_or_default();
            program += &format!("FIELD({name}, {field});\n");
        }
    }
    program + "return 0;\n}\n"
}

fn check_exports(header: &str) -> Result<()> {
    let written = shell::files(&format!("{FOLDER}/Runtime/*.cs"))?;
    let written = written.iter().filter(|file| !file.ends_with("NativeMethods.g.cs"));
    let api = written.map(shell::read_file).collect::<Result<String>>()?;
    let comparison = shell::read_file(format!("{FOLDER}/{MATH_COMPARISON}"))?;
    let (math, rest): (BTreeSet<_>, _) = (harness::functions(header).into_iter())
        .partition(|name| MATH_PREFIXES.iter().any(|prefix| name.starts_with(prefix)));
    for (exports, place, code) in [(rest, "Runtime", api), (math, MATH_COMPARISON, comparison)] {
        let unused: Vec<_> = exports.difference(&harness::functions(&code)).copied().collect();
        ensure!(unused.is_empty(), "{FOLDER}/{place} never calls {}", unused.join(", "));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_that_moved_and_a_struct_that_the_table_lacks_are_named() {
        let rust = facts_of_table("\nlayout! {\n  seat::Seat: 8 {\n a: 0..4,\n b: 4..8,\n }\n}\n");
        let facts = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
        compare(&rust, &facts(&["Seat: 8", "Seat.a: 0..4", "Seat.b: 4..8"]), "C").unwrap();
        let other = facts(&["New: 4", "Seat: 8", "Seat.a: 0..4", "Seat.b: 6..8"]);
        assert_eq!(
            compare(&rust, &other, "C").unwrap_err().to_string(),
            "only C has [New: 4, Seat.b: 6..8], and only src/ffi/layout.rs has [Seat.b: 4..8]"
        );
    }
}
