//! Building, linting and testing the C# projects.

mod alloc;
mod arena;
#[cfg(target_os = "linux")]
mod fixture;
mod layout;
mod loading;
mod programs;
#[cfg(target_os = "linux")]
mod sample;
mod solution;
#[cfg(target_os = "linux")]
mod steam;
#[cfg(target_os = "linux")]
mod unity;

use anyhow::Result;

pub use self::alloc::managed_alloc;
pub use self::programs::{Programs, Runtime};
pub use self::solution::lint;
use crate::server::Server;

/// Commands run here, where `global.json` picks the SDK.
const FOLDER: &str = "bindings-csharp";

/// A name for `cargo xtask test`, and what it runs.
pub type Suite = (&'static str, fn(&Programs) -> Result<()>);

pub const SUITES: &[Suite] = &[
    ("core", |programs| {
        let server = Server::for_tests()?;
        programs.run_with(&Runtime::ALL, "Core", |core| server.introduce(core))
    }),
    ("math", |programs| programs.run(&Runtime::ALL, "Math")),
    ("quick-start", |programs| programs.run(&Runtime::ALL, "QuickStart")),
    #[cfg(target_os = "linux")]
    ("steam", steam::test),
    #[cfg(target_os = "linux")]
    ("sample", sample::test),
    ("arena", arena::test),
    ("layout", layout::test),
    ("surface", crate::surface::test),
    ("loading", loading::test),
    ("alloc", alloc::test),
    #[cfg(target_os = "linux")]
    ("unity", unity::test),
    #[cfg(target_os = "linux")]
    ("fixture", fixture::test),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{cc, shell};

    #[test]
    fn the_guide_shows_the_quick_starts_whole_integration_in_under_60_lines() {
        let code = shell::read_file(format!("{FOLDER}/Samples~/QuickStart/Netcode.cs")).unwrap();
        assert!(code.lines().count() < 60);
        let guide = shell::read_file("docs/csharp.md").unwrap();
        assert!(guide.contains(&format!("```csharp\n{code}```")), "the guide's copy differs");
    }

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
