//! Generates the bindings, and gives the linker what it needs.

#[cfg(feature = "bindings")]
#[path = "build/bindings.rs"]
mod bindings;

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // Elsewhere the linker drops Steam's library by itself, since we use nothing from it.
    if env::var("CARGO_CFG_TARGET_OS")? == "macos" {
        println!("cargo::rustc-link-arg=-Wl,-dead_strip_dylibs");
    }
    #[cfg(feature = "bindings")]
    bindings::generate()?;
    Ok(())
}
