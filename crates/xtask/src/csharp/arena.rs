//! The sample's real-time arenas: matches on the memory platform, and the scenes through the stubs.

use anyhow::Result;

use super::{Programs, Runtime};
use crate::shell;

const TESTS: &str = "Arena.Tests";
const SERVER_ARGUMENTS: [&str; 5] = ["-batchmode", "-players", "1", "-listen", "127.0.0.1:0"];

pub fn test(programs: &Programs) -> Result<()> {
    programs.run(&[Runtime::Dotnet, Runtime::MonoAot], TESTS)?;
    shell::run(programs.command(Runtime::Mono, TESTS)?.args(SERVER_ARGUMENTS))
}
