//! `cargo xtask test`: every test.

use anyhow::Result;

use crate::shell::{self, cargo};

pub fn run() -> Result<()> {
    shell::run(&mut cargo("test --workspace"))
}
