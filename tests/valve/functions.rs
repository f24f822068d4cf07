//! The functions that we look up exist, and take and return what we think.

use std::fs;

use crate::binding::{self, Function};
use crate::sdk::{self, Packing};

/// Describes a function's type as [`shape`] does.
const SHAPE_IN_CPP: &str = r#"
    template <class T> std::string kind() {
        if constexpr (std::is_void_v<T>) return "void";
        else if constexpr (std::is_same_v<T, bool>) return "bool";
        else if constexpr (std::is_pointer_v<T> || std::is_reference_v<T>) return "pointer";
        else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
            return "int" + std::to_string(8 * sizeof(T));
        else return "other";
    }
    template <class Result, class... Arguments> std::string shape(Result (*)(Arguments...)) {
        return (std::string() + ... + (kind<Arguments>() + " ")) + "-> " + kind<Result>();
    }
"#;

/// What matters to the calling convention: `int32 pointer -> bool`.
fn shape(signature: &str) -> String {
    let kind = |name: &str| match name.trim() {
        "" => "void",
        "bool" => "bool",
        "c_int" | "i32" | "u32" => "int32",
        "i64" | "u64" => "int64",
        "Interface" | "Text" | "In" | "Out" => "pointer",
        name if name.starts_with('*') => "pointer",
        name => panic!("this test does not know the type `{name}`; add it"),
    };
    let (arguments, result) = signature[1..].split_once(')').unwrap();
    let arguments = arguments.split(',').filter(|it| !it.trim().is_empty()).map(kind);
    arguments.chain(["->", kind(&result.replace("->", ""))]).collect::<Vec<_>>().join(" ")
}

/// The function of each group that we would take from a library, which must have one.
///
/// ELF, PE and Mach-O files all keep their exports' names between NULs.
fn found_in(library: &str, prefix: &str) -> Vec<Function> {
    let bytes = fs::read(sdk::library(library)).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    let first = |group: Vec<Function>| {
        let newest = group[0].symbol.clone();
        let found =
            group.into_iter().find(|it| text.contains(&format!("\0{prefix}{}\0", it.symbol)));
        found.unwrap_or_else(|| panic!("{library} has no {newest}, nor an older form of it"))
    };
    binding::functions().into_iter().map(first).collect()
}

#[test]
fn the_windows_and_macos_libraries_have_every_function() {
    for (library, prefix) in
        [("win64/steam_api64.dll", ""), ("steam_api.dll", ""), ("osx/libsteam_api.dylib", "_")]
    {
        assert_eq!(found_in(library, prefix).len(), binding::functions().len(), "{library}");
    }
}

#[test]
fn every_signature_is_that_of_the_headers() {
    let functions = found_in(sdk::LINUX_LIBRARY, "");
    let expressions: Vec<_> =
        functions.iter().map(|it| format!("shape(decltype(&{})())", it.symbol)).collect();
    let theirs = sdk::evaluate(Packing::Small, SHAPE_IN_CPP, &expressions);
    for (Function { symbol, signature }, theirs) in functions.iter().zip(theirs) {
        assert_eq!(shape(signature), theirs, "{symbol}");
    }
}
