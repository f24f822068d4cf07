//! Starting the C# programs, on each runtime that a game may run on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};

use super::solution;
use crate::cross::{self, Target};
use crate::dotnet::{self, Dotnet};
use crate::mono::Mono;
use crate::plugin::Plugin;
use crate::shell;
use crate::wine::{self, Wine};

const LIBRARY_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    Dotnet,
    Mono,
    /// Mono with no JIT, which stands in for IL2CPP.
    MonoAot,
    /// The .NET of Windows, with the DLL that is shipped.
    Wine,
}

impl Runtime {
    pub const ALL: [Self; 4] = [Self::Dotnet, Self::Mono, Self::MonoAot, Self::Wine];

    /// Makes a program of this runtime look for its plugin in `folder`.
    pub fn find_plugin_in(self, folder: &Path, command: &mut Command) {
        match self {
            Self::Wine => command.env("WINEPATH", wine::path(folder)),
            _ => command.env(LIBRARY_PATH, folder),
        };
    }
}

/// The built solution. What only some runtimes need is installed or built when first asked for.
pub struct Programs {
    dotnet: Dotnet,
    plugin: Plugin,
    windows: OnceLock<Windows>,
    /// Held while a command is made, since that may fill a cache.
    preparing: Mutex<()>,
}

/// A running Wine, and the DLL that is shipped.
pub struct Windows {
    pub wine: Wine,
    pub plugin: PathBuf,
}

impl Programs {
    pub fn build(plugin: &Plugin) -> Result<Self> {
        let dotnet = Dotnet::find()?;
        solution::build(&dotnet)?;
        let plugin = plugin.clone();
        Ok(Self { dotnet, plugin, windows: OnceLock::new(), preparing: Mutex::new(()) })
    }

    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    /// Where a project was built, with the assemblies that it refers to.
    pub fn folder(&self, project: &str) -> PathBuf {
        solution::output().join("bin").join(project).join("debug")
    }

    /// Runs a project's program on each of `runtimes`, and fails unless it succeeds.
    pub fn run(&self, runtimes: &[Runtime], project: &str) -> Result<()> {
        self.run_with(runtimes, project, |command| command)
    }

    pub fn run_with(
        &self,
        runtimes: &[Runtime],
        project: &str,
        prepare: impl Fn(&mut Command) -> &mut Command,
    ) -> Result<()> {
        runtimes.iter().try_for_each(|&runtime| {
            shell::run(prepare(&mut self.command(runtime, project)?))
                .with_context(|| format!("{project} failed on {runtime:?}"))
        })
    }

    /// A project's program, which finds its plugin and is ready to take arguments.
    pub fn command(&self, runtime: Runtime, project: &str) -> Result<Command> {
        self.command_from(runtime, &self.folder(project), project)
    }

    /// Like [`Self::command`], for a copy of the project's folder.
    pub fn command_from(&self, runtime: Runtime, folder: &Path, project: &str) -> Result<Command> {
        let _preparing = self.preparing.lock();
        let name = format!("{project}.dll");
        let (mut command, program) = match runtime {
            Runtime::Dotnet => (self.dotnet.command(""), folder.join(name)),
            Runtime::Mono => (Mono::find()?.command(), folder.join(name)),
            Runtime::MonoAot => {
                let compiled = solution::output().join("aot").join(project);
                (Mono::find()?.without_jit(&assemblies(folder)?, &compiled)?, compiled.join(name))
            }
            Runtime::Wine => {
                let Windows { wine, plugin } = self.windows()?;
                let mut command = dotnet::for_windows(wine)?;
                runtime.find_plugin_in(folder_of(plugin), &mut command);
                command.arg(wine::path(&folder.join(name)));
                return Ok(command);
            }
        };
        runtime.find_plugin_in(folder_of(&self.plugin.library), command.arg(program));
        Ok(command)
    }

    pub fn windows(&self) -> Result<&Windows> {
        if let Some(windows) = self.windows.get() {
            return Ok(windows);
        }
        let windows = Windows { plugin: cross::plugin(Target::Windows)?, wine: Wine::find()? };
        Ok(self.windows.get_or_init(|| windows))
    }
}

fn folder_of(plugin: &Path) -> &Path {
    plugin.parent().expect("cargo builds into a folder")
}

fn assemblies(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<_> = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|it| it == "dll"));
    files.sort();
    Ok(files)
}
