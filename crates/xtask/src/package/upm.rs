//! The Unity package: the C# sources, the plugins, and a meta for everything that Unity sees.

use anyhow::{Context, Result, ensure};

use super::files::Files;
use super::plugins::Plugins;
use super::{VERSION, readme};
use crate::shell;
use crate::unity::{PACKAGE, is_hidden, meta};

/// The folder that the zip makes in `Assets/`.
pub const ASSETS_FOLDER: &str = "Instep";
const SAMPLES: &str = "Samples~";
/// The ends of the names of files that only `dotnet` reads.
const DOTNET_FILES: [&str; 6] =
    [".csproj", ".props", ".targets", ".sln", "global.json", "nuget.config"];
/// Unity's names for the desktop players.
const PLAYERS: [&str; 4] = ["Linux64", "OSXUniversal", "Win", "Win64"];

/// Where a plugin is, and who loads it, in Unity's words.
pub struct Plugin {
    pub path: &'static str,
    editor_os: &'static str,
    player: &'static str,
    cpu: &'static str,
}

const WINDOWS: Plugin = Plugin {
    path: "Plugins/Windows/instep.dll",
    editor_os: "Windows",
    player: "Win64",
    cpu: "x86_64",
};
pub const LINUX: Plugin = Plugin {
    path: "Plugins/Linux/libinstep.so",
    editor_os: "Linux",
    player: "Linux64",
    cpu: "x86_64",
};
const MACOS: Plugin = Plugin {
    path: "Plugins/macOS/libinstep.dylib",
    editor_os: "OSX",
    player: "OSXUniversal",
    cpu: "AnyCPU",
};

pub fn package(plugins: &Plugins, legal: &Files) -> Result<Files> {
    let mut added = legal.clone();
    added.add_all(readme::with_docs("Unity", "Documentation~")?);
    added.add("Dotnet~/Instep.props", include_str!("Instep.props.xml"));
    for (plugin, library) in
        [(WINDOWS, &plugins.windows), (LINUX, &plugins.linux), (MACOS, &plugins.macos)]
    {
        added.add(plugin.path, &**library);
        added.add(format!("{}.meta", plugin.path), plugin.meta());
    }

    // The sources' metas are committed. One made up here could differ from the next release's.
    let mut files = Files::read(&shell::root().join(PACKAGE), is_shipped)?;
    let missing: Vec<_> = missing_metas(&files).iter().map(|(path, _)| path.to_owned()).collect();
    ensure!(missing.is_empty(), "{PACKAGE} lacks {}; run `cargo xtask gen`", missing.join(", "));
    check_version(&files)?;
    files.add_all(added);
    files.add_all(missing_metas(&files));
    Ok(files)
}

/// The package as a folder of `Assets/`. The GUIDs are the same, so a project can change between
/// the two and keep its references.
pub fn for_assets(package: &Files) -> Files {
    let mut files = package.under(ASSETS_FOLDER);
    files.add(format!("{ASSETS_FOLDER}.meta"), meta::of_folder(PACKAGE));
    files
}

fn is_shipped(path: &str) -> bool {
    let asset = path.strip_suffix(".meta").unwrap_or(path);
    (asset == SAMPLES || !asset.ends_with('~'))
        && !DOTNET_FILES.iter().any(|end| asset.ends_with(end))
}

/// A new meta for each file and folder that Unity sees, and that has none.
fn missing_metas(files: &Files) -> Files {
    let folders = files.folders();
    let assets = files.iter().map(|(path, _)| path).filter(|path| !path.ends_with(".meta"));
    let mut metas = Files::default();
    for asset in assets.chain(folders.iter().copied()) {
        let (name, in_checkout) = (format!("{asset}.meta"), format!("{PACKAGE}/{asset}"));
        if files.get(&name).is_none() && !asset.split('/').any(is_hidden) {
            let make = if folders.contains(asset) { meta::of_folder } else { meta::of_file };
            metas.add(name, make(&in_checkout));
        }
    }
    metas
}

fn check_version(files: &Files) -> Result<()> {
    let manifest = files.get("package.json").context("the package has no package.json")?;
    let version = &serde_json::from_slice::<serde_json::Value>(manifest)?["version"];
    ensure!(version == VERSION, "package.json has version {version}; make it {VERSION:?}");
    Ok(())
}

impl Plugin {
    fn meta(&self) -> String {
        let Self { path, editor_os, player, cpu } = *self;
        let mut settings = String::from(
            "  serializedVersion: 2\n  iconMap: {}\n  executionOrder: {}\n  \
             defineConstraints: []\n  isPreloaded: 0\n  isOverridable: 0\n  \
             isExplicitlyReferenced: 0\n  validateReferences: 1\n  platformData:\n",
        );
        let mut add = |platform: &str, is_enabled: bool, values: &[&str]| {
            let enabled = u8::from(is_enabled);
            settings += &format!("  - first:\n      {platform}\n    second:\n");
            settings += &format!("      enabled: {enabled}\n      settings:");
            settings.extend(values.iter().map(|value| format!("\n        {value}")));
            settings += if values.is_empty() { " {}\n" } else { "\n" };
        };
        let (cpu, os) = (format!("CPU: {cpu}"), format!("OS: {editor_os}"));
        add("Any: ", false, &[]);
        // Without `DefaultValueInitialized`, Unity guesses anew from the folder's name.
        add("Editor: Editor", true, &[&cpu, "DefaultValueInitialized: true", &os]);
        for other in PLAYERS {
            let cpu = if other == player { &cpu } else { "CPU: None" };
            add(&format!("Standalone: {other}"), other == player, &[cpu]);
        }
        meta::text(&format!("{PACKAGE}/{path}"), "PluginImporter", &settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plugins_meta_picks_its_system_and_keeps_its_guid() {
        assert_eq!(WINDOWS.meta(), include_str!("instep.dll.meta"));
    }

    #[test]
    fn samples_are_shipped_and_tests_and_project_files_are_not() {
        for path in ["package.json", "Runtime/Peer.cs.meta", "Samples~", "Samples~/One/Game.cs"] {
            assert!(is_shipped(path), "{path}");
        }
        for path in
            ["Tests~", "Build~", "Samples~/One/Tests~", "A.csproj.meta", "Peer.cs~", "global.json"]
        {
            assert!(!is_shipped(path), "{path}");
        }
    }

    #[test]
    fn only_what_unity_sees_needs_a_meta() {
        let files = Files::from([
            ("Documentation~/steam.md", ""),
            ("Plugins/Linux/libinstep.so", ""),
            ("Plugins/Linux/libinstep.so.meta", ""),
            ("README.md", ""),
        ]);
        let metas = missing_metas(&files);
        let names: Vec<_> = metas.iter().map(|(path, _)| path).collect();
        assert_eq!(names, ["Plugins.meta", "Plugins/Linux.meta", "README.md.meta"]);
    }
}
