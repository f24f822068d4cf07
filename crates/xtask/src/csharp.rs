//! Testing and linting the C# layer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::dotnet::Dotnet;
use crate::plugin::Plugin;
use crate::shell;

/// Commands run here, where `global.json` picks the SDK.
const FOLDER: &str = "bindings-csharp";
const LIBRARY_PROJECT: &str = "Instep.Managed.csproj";
const TEST_PROJECT: &str = "Tests~/Instep.Tests.csproj";
const TEST_PROGRAM: &str = "Build~/bin/Instep.Tests/debug/Instep.Tests.dll";

/// Runs the C# tests, with the plugin beside them.
pub fn test(plugin: &Plugin) -> Result<()> {
    let dotnet = Dotnet::find()?;
    build(&dotnet)?;
    let name = plugin.library.file_name().context("the plugin has no name")?;
    let copy = shell::root().join(FOLDER).join(Path::new(TEST_PROGRAM).with_file_name(name));
    fs::copy(&plugin.library, &copy)
        .with_context(|| format!("cannot copy the plugin to {}", copy.display()))?;
    run(&dotnet, TEST_PROGRAM)
}

/// Checks the analyzers and the formatting.
pub fn lint() -> Result<()> {
    let dotnet = Dotnet::find()?;
    build(&dotnet)?;
    for project in [LIBRARY_PROJECT, TEST_PROJECT] {
        run(&dotnet, &format!("format {project} --verify-no-changes --no-restore"))?;
    }
    Ok(())
}

/// Builds both projects, which run the analyzers and treat warnings as errors.
fn build(dotnet: &Dotnet) -> Result<()> {
    run(dotnet, &format!("build {TEST_PROJECT} --verbosity quiet"))
}

fn run(dotnet: &Dotnet, arguments: &str) -> Result<()> {
    shell::run(dotnet.command(arguments).current_dir(shell::root().join(FOLDER)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cc;

    #[test]
    fn the_imports_have_every_constant_of_the_header() {
        let header = shell::read_file(cc::HEADER).unwrap();
        let imports =
            shell::read_file(format!("{FOLDER}/Runtime/Native/NativeMethods.g.cs")).unwrap();
        let constants: Vec<_> = header
            .lines()
            .filter_map(|line| line.strip_prefix("#define ")?.split_once(' '))
            .collect();
        assert!(!constants.is_empty());
        for (name, value) in constants {
            let value = value
                .replace("UINT32_MAX", "uint.MaxValue")
                .replace("UINT64_MAX", "ulong.MaxValue");
            assert!(imports.contains(&format!(" {name} = {value};")), "{name} is not {value}");
        }
    }
}
