//! Generates the C header and the C# imports into `OUT_DIR`. `cargo xtask gen` copies them into the
//! tree, and a test fails when the copies differ.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const CODES: &str = "src/codes.rs";
const FFI: &str = "src/ffi";
const PREAMBLE: &str = "src/ffi/preamble.h";

/// The files that export something, in the order in which a reader needs them.
const SUBJECTS: &[&str] = &[
    "library",
    "config",
    "peer",
    "event",
    "lobby",
    "search",
    "member",
    "talk",
    "matches",
    "request",
    "entry",
    "store",
    "realtime",
    "input",
    "tick",
    "file",
    "save",
    "report",
    "recovery",
    "snapshot",
    "recording",
    "replay",
    "playback",
    "verify",
    "sync_test",
    "fixed",
    "vector",
    "random",
    "clock",
    "timer",
    "smoother",
    "network",
    "steam",
    "server",
];

pub fn generate() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CODES}");
    println!("cargo::rerun-if-changed={FFI}");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let subjects = SUBJECTS.iter().map(|subject| format!("{FFI}/{subject}.rs"));
    let sources: Vec<_> = [CODES.to_owned()].into_iter().chain(subjects).collect();

    // An enum that only comes in as an integer is named by no signature, so each is asked for.
    let mut enums = Vec::new();
    for source in &sources {
        let text = fs::read_to_string(source)?;
        let names =
            text.lines().filter_map(|line| line.strip_prefix("pub enum ")?.strip_suffix(" {"));
        enums.extend(names.map(str::to_owned));
    }

    write_header(&sources, &enums, &out_dir.join("instep.h"))?;
    write_imports(&sources, &enums, &out_dir.join("NativeMethods.g.cs"))
}

fn write_header(sources: &[String], enums: &[String], path: &Path) -> Result<(), Box<dyn Error>> {
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        cpp_compat: true,
        header: Some(fs::read_to_string(PREAMBLE)?.trim_end().into()),
        include_guard: Some("INSTEP_H".into()),
        no_includes: true,
        sys_includes: vec!["stdint.h".into()],
        documentation_style: cbindgen::DocumentationStyle::C99,
        ..Default::default()
    };
    config.enumeration.rename_variants = cbindgen::RenameRule::QualifiedScreamingSnakeCase;
    config.export.rename =
        enums.iter().map(|name| (name.clone(), format!("Instep{name}"))).collect();
    config.export.include = enums.to_vec();

    let builder = sources.iter().fold(cbindgen::Builder::new(), cbindgen::Builder::with_src);
    builder.with_config(config).generate()?.write_to_file(path);
    Ok(())
}

fn write_imports(sources: &[String], enums: &[String], path: &Path) -> Result<(), Box<dyn Error>> {
    let builder =
        sources.iter().fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file);
    builder
        .always_included_types(enums)
        .csharp_namespace("Instep")
        .csharp_dll_name("instep")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("INSTEP_"))
        .generate_csharp_file(path)?;

    // Games name the enums. Whatever has pointers stays internal.
    let mut imports = fs::read_to_string(path)?.replace("internal enum ", "public enum ");
    // .NET writes an abbreviation of two letters in capitals.
    imports = imports.replace("        Ai", "        AI");

    // csbindgen drops a constant that is not a literal, and cannot read one as large as `u64::MAX`.
    imports += "\nnamespace Instep\n{\n    internal static partial class NativeMethods\n    {\n";
    for source in sources {
        for line in fs::read_to_string(source)?.lines() {
            let (name, kind) =
                match line.strip_prefix("pub const ").and_then(|it| it.split_once(": ")) {
                    Some((name, "u32 = u32::MAX;")) => (name, "uint"),
                    Some((name, "u64 = u64::MAX;")) => (name, "ulong"),
                    _ => continue,
                };
            imports += &format!("        internal const {kind} {name} = {kind}.MaxValue;\n");
        }
    }
    Ok(fs::write(path, imports + "    }\n}\n")?)
}
