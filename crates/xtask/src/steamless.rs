//! Checking that the library does without Steam: when it is loaded, and when it is built.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::plugin::Plugin;
use crate::shell::{self, cargo};

/// Tells cargo to leave Steam out and change nothing else, so that no dependency is built again.
pub const SCOPE: &str =
    "--workspace --exclude instep-fuzz --no-default-features --features instep/bindings";
/// One run of the conformance suite for each platform that is left.
const PLATFORMS: [&str; 4] =
    ["offline::", "memory_perfect::", "direct_perfect::", "server_perfect::"];
/// In the names of the stand-in's symbols and of its source files.
const STANDIN_MARKS: [&str; 2] = ["steam_standin", "steam-standin"];

/// This rebuilds the library without Steam, so it comes after everything that uses `plugin`.
pub fn test(plugin: &Plugin) -> Result<()> {
    let readelf = || Command::new("readelf");
    shell::require("readelf", readelf().arg("--version"), "sudo apt-get install binutils")?;
    let options = ["--wide", "--dynamic", "--dyn-syms"];
    check_links(&shell::read(readelf().args(options).arg(&plugin.library))?)?;
    check_contents(&fs::read(&plugin.library).context("cannot read the plugin")?)?;

    // These few tests take less time than optimising the library again would.
    let plain = ["instep", "instep-server"]
        .map(|it| format!("--config=profile.dev.package.{it}.opt-level=0"));
    let conformance = |filters: &[&str]| {
        let mut tests = cargo(&format!("test {SCOPE} --test conformance"));
        tests.args(&plain).arg("--").args(filters);
        tests
    };
    let list = shell::read(&mut conformance(&["--list"]))?;
    ensure!(!list.contains("steam_standin::"), "a package of the workspace turns `steam` on");
    for platform in PLATFORMS {
        ensure!(list.contains(platform), "the conformance suite has no `{platform}`");
    }
    shell::run(&mut conformance(&PLATFORMS))
}

/// Reads `readelf`'s list of the libraries that the plugin needs, and of its imports and exports.
fn check_links(listing: &str) -> Result<()> {
    let names = || listing.split_whitespace();
    ensure!(
        names().any(|it| it == "(NEEDED)") && names().any(|it| it == "instep_abi_version"),
        "readelf did not list the plugin's libraries and symbols"
    );
    let is_steams = |name: &&str| name.starts_with("Steam") || name.contains("libsteam");
    let links: Vec<_> = names().filter(is_steams).collect();
    ensure!(
        links.is_empty(),
        "the plugin links to {}, and so would not load without Steam; look functions up at run time",
        links.join(", ")
    );
    Ok(())
}

fn check_contents(library: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(library);
    for mark in STANDIN_MARKS {
        ensure!(!text.contains(mark), "the plugin holds `{mark}`; only tests may use the stand-in");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "0x01 (NEEDED) Shared library: [libc.so.6]
        7: 0a10 6 FUNC GLOBAL DEFAULT 14 instep_abi_version
        8: 0a20 9 FUNC GLOBAL DEFAULT 14 instep_steam_callback\n";

    #[test]
    fn steams_library_or_any_of_its_symbols_is_named() {
        check_links(CLEAN).unwrap();
        for (line, name) in [
            ("0x01 (NEEDED) Shared library: [libsteam_api.so]", "libsteam_api.so"),
            ("9: 0000 0 NOTYPE GLOBAL DEFAULT UND SteamAPI_Shutdown", "SteamAPI_Shutdown"),
        ] {
            let error = check_links(&format!("{CLEAN}{line}")).unwrap_err().to_string();
            assert!(error.contains(name), "{error}");
        }
        assert!(check_links("").is_err());
    }

    #[test]
    fn a_symbol_of_the_stand_in_is_found_among_other_bytes() {
        check_contents(b"\xff_ZN6instep8platform5steam\0").unwrap();
        assert!(check_contents(b"\xff_ZN13steam_standin3hub\0").is_err());
    }
}
