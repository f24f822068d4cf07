//! Building for other systems: the library as it is shipped, and what tests run there.

mod rust;
mod zig;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

pub use self::rust::Rust;
pub use self::zig::Zig;
use crate::{plugin, shell};

/// The oldest glibc that the Linux plugin loads on.
pub const GLIBC: &str = "2.17";
/// The oldest macOS that the plugin loads on.
pub const MACOS: &str = "11.0";
/// A program that links the macOS plugin looks for it by this name.
pub const INSTALL_NAME: &str = "@rpath/libinstep.dylib";
pub const MINGW: &str = "x86_64-w64-mingw32-gcc";
/// Linux on arm64, for which no plugin is shipped. Tests run on it in the place of an arm64 Mac.
const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";
const ARM_GCC: &str = "aarch64-linux-gnu-gcc";
/// zstd's strategies for the levels above the one that we use. They are half of its code.
const UNUSED_COMPRESSORS: [&str; 7] =
    ["DFAST", "GREEDY", "LAZY", "LAZY2", "BTLAZY2", "BTOPT", "BTULTRA"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Linux,
    Windows,
    MacArm,
    MacX64,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Linux, Self::Windows, Self::MacArm, Self::MacX64];

    pub fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::MacArm => "aarch64-apple-darwin",
            Self::MacX64 => "x86_64-apple-darwin",
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Linux => "libinstep.so",
            Self::Windows => "instep.dll",
            Self::MacArm | Self::MacX64 => "libinstep.dylib",
        }
    }

    /// Keeps the time and the folder of the build out of the library's header.
    fn link_option(self) -> String {
        match self {
            Self::Linux => format!("-soname,{}", self.file_name()),
            Self::Windows => "--no-insert-timestamp".into(),
            // The padding is room for what `codesign` and `install_name_tool` add.
            Self::MacArm | Self::MacX64 => {
                format!("-install_name,{INSTALL_NAME},-headerpad_max_install_names")
            }
        }
    }
}

/// Builds the library as it is shipped.
pub fn plugin(target: Target) -> Result<PathBuf> {
    let profile = if target == Target::Linux { "plugin-linux" } else { "plugin" };
    library(target, profile, &["--features=steam"])
}

/// Builds it unoptimised. That leaves Steam out, because without link-time optimisation Zig's linker
/// keeps a need for Steam's library.
pub fn unoptimised(target: Target) -> Result<PathBuf> {
    library(target, "cross", &[])
}

fn library(target: Target, profile: &str, features: &[&str]) -> Result<PathBuf> {
    // Cargo skips link-time optimisation for a library that is also built as an rlib.
    let mut build = cargo(target, "rustc --package instep --lib --crate-type cdylib", profile)?;
    build.arg("--no-default-features").args(features);
    build.arg("--").arg(format!("-Clink-arg=-Wl,{}", target.link_option()));
    built_file(&mut build, target.file_name())
}

/// Builds the Steam stand-in's libraries for Windows. Returns the new flavour's, and
/// `steam_api_old.dll` is beside it.
pub fn standin_for_windows() -> Result<PathBuf> {
    let mut build =
        cargo(Target::Windows, "build --package steam-standin-client --examples", "plugin")?;
    built_file(&mut build, "steam_api_new.dll")
}

/// Builds the test of the vectors for Linux on arm64, and for Windows. One run of cargo does both,
/// so that they share the build scripts and macros.
pub fn vector_tests() -> Result<[PathBuf; 2]> {
    let install = "sudo apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross";
    shell::require("GCC for arm64", Command::new(ARM_GCC).arg("--version"), install)?;
    mingw()?;
    let triples = [ARM_LINUX, Target::Windows.triple()];
    let rust = Rust::find()?;
    let mut build = shell::like_cargo(rust.cargo());
    build.args("build --package vectors --test vectors --locked --profile=cross".split(' '));
    build.arg("--message-format=json-render-diagnostics");
    build.args(triples.map(|triple| format!("--target={triple}")));
    build.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", ARM_GCC).env_remove("CFLAGS");
    rust.configure(&mut build)?;

    let messages = plugin::parse_messages(&shell::read(&mut build)?)?;
    let [arm, windows] = triples.map(|triple| {
        (messages.iter().filter_map(|it| it["executable"].as_str().map(PathBuf::from)))
            .find(|program| program.iter().any(|folder| folder == triple))
            .with_context(|| format!("cargo did not report building the test for {triple}"))
    });
    Ok([arm?, windows?])
}

/// Builds the library for Linux with a sanitizer in it, and in the standard library too.
#[cfg(target_os = "linux")]
pub fn sanitized(sanitizer: &str) -> Result<PathBuf> {
    let rust = Rust::find()?;
    let mut build = shell::like_cargo(rust.cargo());
    build.args("rustc --package instep --lib --crate-type cdylib --profile=cross".split(' '));
    build.args(["--message-format=json-render-diagnostics", "--target", Target::Linux.triple()]);
    rust.configure(&mut build)?;
    build.env("CARGO_ENCODED_RUSTFLAGS", format!("-Zsanitizer={sanitizer}"));
    built_file(&mut build, Target::Linux.file_name())
}

/// The C compiler and linker for Windows.
pub fn mingw() -> Result<Command> {
    let install = "sudo apt-get install gcc-mingw-w64-x86-64-win32";
    shell::require("MinGW-w64", Command::new(MINGW).arg("--version"), install)?;
    Ok(Command::new(MINGW))
}

fn cargo(target: Target, arguments: &str, profile: &str) -> Result<Command> {
    let rust = Rust::find()?;
    let mut cargo = match target {
        Target::Windows => mingw().map(|_| shell::like_cargo(rust.cargo()))?,
        _ => Zig::find()?.cargo(&rust),
    };
    cargo.args(arguments.split_whitespace());
    cargo.args(["--locked", "--profile", profile, "--message-format=json-render-diagnostics"]);
    cargo.arg(match target {
        Target::Linux => format!("--target={}.{GLIBC}", target.triple()),
        _ => format!("--target={}", target.triple()),
    });
    cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS);
    let flags = UNUSED_COMPRESSORS.map(|name| format!("-DZSTD_EXCLUDE_{name}_BLOCK_COMPRESSOR"));
    cargo.env("CFLAGS", flags.join(" "));
    rust.configure(&mut cargo)?;
    Ok(cargo)
}

fn built_file(build: &mut Command, name: &str) -> Result<PathBuf> {
    let messages = plugin::parse_messages(&shell::read(build)?)?;
    (messages.iter().filter_map(|it| it["filenames"].as_array()).flatten())
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(name))
        .with_context(|| format!("cargo did not report building {name}"))
}
