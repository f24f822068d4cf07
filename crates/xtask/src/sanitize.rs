//! `cargo xtask sanitize`: the C harness and the library under a sanitizer, on Linux x64.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::server::Server;
use crate::{cc, cross, harness, shell};

#[derive(clap::Args)]
pub struct Options {
    #[arg(ignore_case = true)]
    sanitizer: Sanitizer,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sanitizer {
    Address,
    Thread,
}

pub fn run(options: &Options) -> Result<()> {
    let (name, runtime, own_threads) = match options.sanitizer {
        Sanitizer::Address => ("address", "asan", 0),
        Sanitizer::Thread => ("thread", "tsan", 1),
    };
    // Rust's own, since the C compiler's may be older than the calls that Rust makes to it.
    let libraries = shell::read(Command::new("rustc").args(["--print", "target-libdir"]))?;
    let runtime = Path::new(libraries.trim_end()).join(format!("librustc-stable_rt.{runtime}.a"));
    ensure!(runtime.exists(), "{} is missing; use a stable Rust from rustup", runtime.display());

    let library = cross::sanitized(name)?;
    let program = library.with_file_name("c-harness");
    let (mut compile, mut link, object) = (cc::c99()?, cc::c99()?, program.with_extension("o"));
    compile.arg(format!("-DSANITIZER_THREADS={own_threads}")).args(["-g", "-r", "-nostdlib"]);
    // This puts guards around the structs and buffers that the harness has on its stack.
    compile.args(matches!(options.sanitizer, Sanitizer::Address).then_some("-fsanitize=address"));
    shell::run(compile.args(cc::sources(harness::FOLDER)?).arg("-o").arg(&object))?;
    link.args(["-pthread", "-rdynamic"]).arg(object);
    link.arg("-Wl,--whole-archive").arg(runtime).arg("-Wl,--no-whole-archive").arg(&library);
    shell::run(link.args(["-lm", "-ldl", "-lstdc++", "-o"]).arg(&program))?;

    let mut harness = Command::new(program);
    harness.env("LSAN_OPTIONS", "suppressions=tests/c/leaks.supp");
    harness.env("TSAN_OPTIONS", "suppressions=tests/c/races.supp");
    let server = Server::for_tests()?;
    harness::run(server.introduce(&mut harness).current_dir(shell::root()))
}
