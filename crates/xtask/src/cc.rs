//! Compiling C programs that use the library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::plugin::Plugin;
use crate::{cross, shell};

pub const HEADER: &str = "include/instep.h";

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
const INSTALL: &str = if cfg!(target_os = "macos") {
    "xcode-select --install"
} else {
    "sudo apt-get install build-essential"
};

/// Builds the `.c` files in `folder` of the checkout into a program called `name`, beside the
/// plugin. The program finds the plugin by itself, wherever it is started from.
pub fn build(plugin: &Plugin, folder: &str, name: &str) -> Result<PathBuf> {
    build_from(plugin, sources(folder)?, name)
}

/// Like [`build`], from these files.
pub fn build_from(plugin: &Plugin, sources: Vec<PathBuf>, name: &str) -> Result<PathBuf> {
    let plugin_folder = plugin.library.parent().context("the plugin is in no folder")?;
    let program = plugin_folder.join(name).with_extension(env::consts::EXE_EXTENSION);
    let mut compile = c99()?;
    compile.args(["-g", "-pthread"]).args(sources).arg(&plugin.library).arg("-lm");
    // Before glibc 2.34, `dlopen` is in a library of its own.
    compile.args(cfg!(target_os = "linux").then_some("-ldl"));
    compile.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(plugin_folder);
    shell::run(compile.arg("-o").arg(&program))?;
    Ok(program)
}

/// Like [`build`], for Windows and beside `dll`. The program needs no DLL of the compiler's.
pub fn build_for_windows(dll: &Path, folder: &str, name: &str) -> Result<PathBuf> {
    let program = dll.with_file_name(name).with_extension("exe");
    let mut compile = cross::mingw()?;
    compile.current_dir(shell::root()).args(["-std=c99", "-Iinclude"]).args(WARNINGS);
    compile.args(["-static", "-pthread"]).args(sources(folder)?).arg(dll).arg("-lws2_32");
    shell::run(compile.arg("-o").arg(&program))?;
    Ok(program)
}

/// Fails if the `.c` files in `folder` have any warning.
pub fn check(folder: &str) -> Result<()> {
    shell::run(c99()?.arg("-fsyntax-only").args(sources(folder)?))
}

/// Fails unless the header compiles alone, with no warning, as C99 and as C++17.
pub fn check_header() -> Result<()> {
    shell::run(c99()?.args(["-fsyntax-only", "-x", "c", HEADER]))?;
    shell::run(compiler("CXX", "c++", "-std=c++17")?.args(["-fsyntax-only", "-x", "c++", HEADER]))
}

/// The `.c` files in `folder`, as paths from the top of the checkout.
pub fn sources(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(shell::root().join(folder));
    let mut files = Vec::new();
    for entry in entries.with_context(|| format!("cannot list {folder}"))? {
        files.push(Path::new(folder).join(entry?.file_name()));
    }
    files.retain(|file| file.extension().is_some_and(|it| it == "c"));
    files.sort();
    Ok(files)
}

/// The user's C compiler, with our warnings.
pub fn c99() -> Result<Command> {
    compiler("CC", "cc", "-std=c99")
}

/// The compiler that `variable` names, which may have arguments, as in `ccache clang`.
fn compiler(variable: &str, default: &str, standard: &str) -> Result<Command> {
    let line = env::var(variable).unwrap_or_default();
    let mut words = line.split_whitespace();
    let program = words.next().unwrap_or(default);
    let tool = format!("the compiler `{program}` (set {variable} to use another)");
    shell::require(&tool, Command::new(program).args(words.clone()).arg("--version"), INSTALL)?;

    let mut command = Command::new(program);
    command.current_dir(shell::root()).args(words).arg(standard).args(WARNINGS).arg("-Iinclude");
    Ok(command)
}
