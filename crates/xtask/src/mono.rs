//! Mono, the family of Unity's runtimes: with its JIT, and without one, as under IL2CPP.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{shell, tools};

/// Debian's 6.8 throws on `ReadOnlySpan` code that Roslyn built.
const VERSION: &str = "6.12";
/// The class libraries that a program may use when there is no JIT.
const CLASS_LIBRARIES: [&str; 9] = [
    "mscorlib.dll",
    "System.dll",
    "System.Core.dll",
    "System.Configuration.dll",
    "System.Numerics.dll",
    "System.Security.dll",
    "System.Xml.dll",
    "Mono.Security.dll",
    "Facades/netstandard.dll",
];
/// With no JIT no trampoline can be added, and a whole suite needs more than Mono's default.
const AOT: &str = "--aot=full,ntrampolines=32768,nrgctx-trampolines=32768,nimt-trampolines=4096";
/// Holds the hash of what a folder was compiled from. It is written last.
const STAMP: &str = "compiled-from";

pub struct Mono {
    prefix: PathBuf,
}

impl Mono {
    /// The one in the cache folder, which is installed on first use.
    pub fn find() -> Result<Self> {
        let mono = Self { prefix: tools::cache_folder()?.join(format!("mono-{VERSION}")) };
        let advice = format!("Mono {VERSION} is missing; link its prefix into the cache folder");
        let install = || tools::install(&mono.prefix, &format!("mono={VERSION}"), &advice);
        tools::provide(&mono.prefix, || mono.prefix.join("bin/mono").exists(), install)?;
        Ok(mono)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.prefix.join("bin/mono"));
        command.env_remove("MONO_PATH").env_remove("MONO_ENV_OPTIONS");
        command
    }

    /// Compiles a program's `assemblies` into `folder`, unless they are there already. The command
    /// runs a program from that folder, and fails on any method that would need the JIT.
    pub fn without_jit(&self, assemblies: &[PathBuf], folder: &Path) -> Result<Command> {
        let libraries = CLASS_LIBRARIES.map(|name| self.prefix.join("lib/mono/4.5").join(name));
        let compiled = tools::cache_folder()?.join(format!("mono-{VERSION}-aot"));
        let _lock = tools::lock(&compiled)?;
        let stamp = self.compile(&libraries, &compiled, &compiled, "")?;
        self.compile(assemblies, folder, &compiled, &stamp)?;
        let mut command = self.command();
        command.arg("--full-aot").env("MONO_PATH", compiled);
        Ok(command)
    }

    /// Fills `folder` with copies of `assemblies` and their machine code, and returns its stamp.
    /// Such code is tied to the very build of each assembly that it refers to, so a change to one,
    /// or to the stamp of `libraries`, compiles them all again.
    fn compile(
        &self,
        assemblies: &[PathBuf],
        folder: &Path,
        libraries: &Path,
        libraries_stamp: &str,
    ) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(AOT.as_bytes()).update(libraries_stamp.as_bytes());
        for file in assemblies {
            hasher.update(
                &fs::read(file).with_context(|| format!("cannot read {}", file.display()))?,
            );
        }
        let stamp = hasher.finalize().to_string();
        if fs::read_to_string(folder.join(STAMP)).is_ok_and(|old| old == stamp) {
            return Ok(stamp);
        }

        let refill = || {
            if folder.exists() {
                fs::remove_dir_all(folder)?;
            }
            fs::create_dir_all(folder)?;
            let copy = |file: &PathBuf| {
                let copy = folder.join(file.file_name().expect("an assembly has a name"));
                fs::copy(file, &copy).map(|_| copy)
            };
            assemblies.iter().map(copy).collect::<Result<Vec<_>, _>>()
        };
        for copy in refill().with_context(|| format!("cannot fill {}", folder.display()))? {
            let mut compile = self.command();
            compile.env("MONO_PATH", env::join_paths([libraries, folder])?);
            shell::read(compile.arg(AOT).arg(copy))?;
        }
        fs::write(folder.join(STAMP), &stamp)?;
        Ok(stamp)
    }
}
