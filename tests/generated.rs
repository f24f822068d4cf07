//! The committed header and C# imports are what `build.rs` makes of the source.

fn assert_current(path: &str, generated: &str) {
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(generated.lines()), "{path} is stale; run `cargo xtask gen`");
}

#[test]
fn the_header_is_current() {
    assert_current("include/instep.h", include_str!(concat!(env!("OUT_DIR"), "/instep.h")));
}

#[test]
fn the_csharp_imports_are_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/NativeMethods.g.cs"));
    assert_current("bindings-csharp/Runtime/Native/NativeMethods.g.cs", generated);
}

#[test]
fn every_export_is_in_the_header_under_a_comment() {
    let header = std::fs::read_to_string("include/instep.h").unwrap();
    let lines: Vec<_> = header.lines().collect();
    let mut exports = 0;
    for file in std::fs::read_dir("src/ffi").unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for rest in source.split("extern \"C\" fn ").skip(1) {
            let call = format!(" {}(", rest.split_once('(').unwrap().0);
            let at = lines.iter().position(|line| line.contains(&call) && !line.starts_with("//"));
            let at = at.unwrap_or_else(|| panic!("the header lacks{call}...)"));
            assert!(lines[at - 1].starts_with("// "), "{call}...) has no comment");
            exports += 1;
        }
    }
    assert!(exports > 0);
}
