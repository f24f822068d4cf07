//! The fuzz targets. Each takes any bytes, and panics if Instep does or gives a wrong result.
//!
//! `cargo xtask fuzz` runs them under libFuzzer. `cargo test` runs each on its seeds, on a few
//! changes to those, and on what is kept in `findings/`.

mod abi;
mod bot;
mod delta;
mod files;
mod input;
mod peers;
mod server;
mod text;
mod wire;

#[expect(dead_code, reason = "the tests of formats use the rest")]
#[path = "../../tests/formats/forge.rs"]
mod forge;
#[expect(dead_code, reason = "the server's tests use the rest")]
#[path = "../../crates/server/tests/hub/rig.rs"]
mod rig;
#[expect(dead_code, reason = "the scenarios use the rest")]
#[path = "../../tests/scenarios/support/tap.rs"]
mod tap;

/// One thing to fuzz.
pub struct Target {
    /// For the command line.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Inputs that get far.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All of them.
pub const TARGETS: &[Target] = &[
    Target { name: "wire", run: wire::run, seeds: wire::seeds },
    Target { name: "peers", run: peers::run, seeds: peers::seeds },
    Target { name: "save", run: files::save, seeds: files::save_seeds },
    Target { name: "replay", run: files::replay, seeds: files::replay_seeds },
    Target { name: "report", run: files::report, seeds: files::report_seeds },
    Target { name: "delta", run: delta::run, seeds: delta::seeds },
    Target { name: "room-code", run: text::room_code, seeds: text::room_code_seeds },
    Target { name: "invite", run: text::invite, seeds: text::invite_seeds },
    Target { name: "steam", run: text::steam, seeds: text::steam_seeds },
    Target { name: "server", run: server::run, seeds: server::seeds },
    Target { name: "abi", run: abi::run, seeds: abi::seeds },
];
