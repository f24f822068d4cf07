//! Writes a table of the header's structs, and of all its functions that return a status. The rest
//! are arithmetic, which `tests/math` tries on random values.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const HEADER: &str = "../include/instep.h";

/// `const char *text` gives `("const char *", "text")`.
fn split(declaration: &str) -> (String, String) {
    let at = declaration.rfind([' ', '*']).expect("it has a type and a name") + 1;
    (declaration[..at].trim().replace("struct ", ""), declaration[at..].into())
}

fn rust_type(c_type: &str) -> &'static str {
    match c_type {
        _ if c_type.ends_with('*') => "usize",
        "uint32_t" => "u32",
        "int32_t" => "i32",
        "float" => "f32",
        "int64_t" | "InstepFixed" => "i64",
        _ => "u64",
    }
}

fn main() {
    println!("cargo::rerun-if-changed={HEADER}");
    let header = fs::read_to_string(HEADER).expect("the header is in the checkout");
    let code = header.lines().map(str::trim).filter(|line| !line.starts_with(['/', '#']));
    let code = Vec::from_iter(code).join(" ");

    let mut table = String::from("const FUNCTIONS: &[Function] = &[\n");
    for declaration in code.split("InstepStatus instep_").skip(1) {
        let (name, rest) = declaration.split_once('(').expect("it is a function");
        let list = rest.split_once(')').expect("its parameters end").0;
        let parameters = Vec::from_iter(list.split(", ").filter(|&it| it != "void").map(split));
        let types = Vec::from_iter(parameters.iter().map(|it| format!("_: {}", rust_type(&it.0))));
        let values = Vec::from_iter((0..types.len()).map(|index| format!("_values[{index}] as _")));
        let (types, values) = (types.join(", "), values.join(", "));
        _ = writeln!(
            table,
            "Function {{ name: {name:?}, parameters: &{parameters:?}, call: |_values| {{
                unsafe extern \"C\" {{ fn instep_{name}({types}) -> i32; }}
                // SAFETY: `Arguments` makes each pointer valid for the length that goes with it.
                unsafe {{ instep_{name}({values}) }}
            }} }},"
        );
    }
    table += "];\nconst STRUCTS: &[(&str, &[Declaration])] = &[\n";
    for definition in code.split("typedef struct ").skip(1) {
        let (name, rest) = definition.split_once(" { ").expect("it has a body");
        let fields = rest.split_once("; }").expect("its body ends").0.split("; ").map(split);
        _ = writeln!(table, "({name:?}, &{:?}),", Vec::from_iter(fields));
    }
    table += "];\n";
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("table.rs"), table).expect("cargo's folder is writable");
}
