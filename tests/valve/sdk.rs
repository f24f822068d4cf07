//! Finding Valve's SDK, and asking a C++ compiler what its headers say.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

pub const LINUX_LIBRARY: &str = "linux64/libsteam_api.so";

/// The source of `steamworks-sys`.
pub static CRATE: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"]);
    let metadata = output(cargo.current_dir(env!("CARGO_MANIFEST_DIR")));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|it| it["name"] == "steamworks-sys").unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().into()
});

fn folder() -> PathBuf {
    let chosen = env::var_os("STEAM_SDK_LOCATION");
    chosen.map_or_else(|| CRATE.join("lib/steam"), |it| fs::canonicalize(it).unwrap())
}

pub fn library(name: &str) -> PathBuf {
    folder().join("redistributable_bin").join(name)
}

/// How Valve's headers pack their structs.
#[derive(Clone, Copy)]
pub enum Packing {
    /// Linux and macOS.
    Small,
    /// Windows.
    Large,
}

/// The value of each C++ expression, after Valve's headers and then `definitions`.
pub fn evaluate(packing: Packing, definitions: &str, expressions: &[String]) -> Vec<String> {
    // The headers choose their packing by the system, and have a struct that shows which they
    // chose.
    let (system, sentinel_bytes) = match packing {
        Packing::Small => ("", 24),
        Packing::Large => ("#undef __linux__", 32),
    };
    let prints: String =
        expressions.iter().map(|it| format!("std::cout << ({it}) << '\\n';\n")).collect();
    let program = format!(
        "#define VERSION_SAFE_STEAM_API_INTERFACES // Or some SDKs do not declare InitSafe.
        #include <iostream>
        #include <steam/steamtypes.h>
        {system}
        #include <steam/steam_api_flat.h>
        static_assert(sizeof(ValvePackingSentinel_t) == {sentinel_bytes});
        {definitions}
        int main() {{ {prints} }}"
    );
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-w", "-I"]).arg(folder().join("public"));
    let values = compile_and_run(&mut compiler, "main.cpp", &program);
    assert_eq!(values.len(), expressions.len());
    values
}

/// The lines that a program of one file prints.
pub fn compile_and_run(compiler: &mut Command, file: &str, source: &str) -> Vec<String> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (file, program) = (folder.path().join(file), folder.path().join("program"));
    fs::write(&file, source).unwrap();
    output(compiler.arg(file).arg("-o").arg(&program));
    output(&mut Command::new(program)).lines().map(String::from).collect()
}

/// What a command writes to stdout. It must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?} failed ({}):\n{stdout}{stderr}", output.status);
    stdout.into()
}
