//! Building the native library, and finding what the build left.

use std::env::consts::DLL_SUFFIX;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{self, cargo};

/// A finished build. Cargo reports these paths, so they are right for any target folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Plugin {
    /// `libinstep.so`, `libinstep.dylib` or `instep.dll`.
    pub library: PathBuf,
    /// The build script's `OUT_DIR`.
    pub generated: PathBuf,
}

impl Plugin {
    /// Builds the library with a cargo profile: `dev` or `release`.
    pub fn build(profile: &str) -> Result<Self> {
        Self::from_messages(&build("instep", "--lib", profile)?)
    }

    fn from_messages(lines: &str) -> Result<Self> {
        let messages = parse_messages(lines)?;
        let artifact = messages
            .iter()
            .find(|it| it["reason"] == "compiler-artifact" && it["target"]["name"] == "instep")
            .context("cargo did not report building instep")?;
        let library = (artifact["filenames"].as_array().into_iter().flatten())
            .filter_map(Value::as_str)
            .find(|file| file.ends_with(DLL_SUFFIX))
            .with_context(|| format!("building instep gave no {DLL_SUFFIX} file"))?;
        let generated = messages
            .iter()
            .filter(|it| it["package_id"] == artifact["package_id"])
            .find_map(|it| it["out_dir"].as_str())
            .context("cargo did not report running instep's build script")?;
        Ok(Self { library: library.into(), generated: generated.into() })
    }
}

/// Builds a package's target, and gives cargo's messages.
pub fn build(package: &str, target: &str, profile: &str) -> Result<String> {
    // Alone, a package has dependencies with other features than in the tests, to be built again.
    let scope =
        if profile == "dev" { "--workspace".into() } else { format!("--package {package}") };
    let format = "--message-format json-render-diagnostics";
    shell::read(&mut cargo(&format!("build {scope} {target} --profile {profile} {format}")))
}

/// The program that a build made, from its messages.
pub fn executable(lines: &str) -> Result<PathBuf> {
    let messages = parse_messages(lines)?;
    let built = messages.iter().rev().find_map(|it| it["executable"].as_str());
    built.map(Into::into).context("cargo did not report building a program")
}

/// What cargo writes with `--message-format json`.
pub fn parse_messages(lines: &str) -> Result<Vec<Value>> {
    let messages = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>();
    messages.context("cannot read cargo's messages")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn our_outputs_are_picked_from_among_those_of_dependencies() {
        let library = format!("elsewhere/instep{DLL_SUFFIX}");
        let artifact = |name: &str, files: &[&str]| {
            let (reason, target) = ("compiler-artifact", json!({ "name": name }));
            json!({ "reason": reason, "package_id": name, "target": target, "filenames": files })
        };
        let messages = [
            json!({ "reason": "build-script-executed", "package_id": "ring", "out_dir": "theirs" }),
            artifact("serde_derive", &[&format!("serde_derive{DLL_SUFFIX}")]),
            json!({ "reason": "build-script-executed", "package_id": "instep", "out_dir": "ours" }),
            artifact("instep", &["libinstep.rlib", &library]),
        ];
        assert_eq!(
            Plugin::from_messages(&messages.map(|it| it.to_string()).join("\n")).unwrap(),
            Plugin { library: library.into(), generated: "ours".into() }
        );
    }
}
