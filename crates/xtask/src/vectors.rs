//! Running the Rust test of the vectors on another processor and on another system. The `rust`
//! suite runs it on this machine.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::wine::Wine;
use crate::{cross, shell};

/// Where Debian and Ubuntu keep the C library for arm64.
const ARM_LIBRARIES: &str = "/usr/aarch64-linux-gnu";

pub fn test() -> Result<()> {
    let qemu = || Command::new("qemu-aarch64");
    shell::require("qemu", qemu().arg("--version"), "sudo apt-get install qemu-user")?;
    let wine = Wine::find()?;
    let [arm, windows] = cross::vector_tests()?;
    run(|| {
        let mut qemu = qemu();
        qemu.args(["-L", ARM_LIBRARIES]).arg(&arm);
        qemu
    })?;
    run(|| wine.command(&windows))
}

fn run(program: impl Fn() -> Command) -> Result<()> {
    // A program that has no tests would succeed.
    let list = shell::read(program().arg("--list"))?;
    ensure!(list.contains(": test"), "the program has no tests on this system");
    shell::run(&mut program())
}
