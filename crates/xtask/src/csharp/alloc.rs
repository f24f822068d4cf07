//! What the C# layer allocates while a match is played. `Tests~/Alloc` is the other side.

use anyhow::{Context, Result, ensure};

use super::{Programs, Runtime};
use crate::plugin::Plugin;
use crate::shell;

pub fn test(programs: &Programs) -> Result<()> {
    let bytes = worst(programs, &Runtime::ALL)?;
    ensure!(bytes == 0, "the C# layer allocates up to {bytes} B for a frame or an action");
    Ok(())
}

/// The benchmark `managed_alloc`.
pub fn managed_alloc() -> Result<u64> {
    worst(&Programs::build(&Plugin::build("dev")?)?, &[Runtime::Dotnet, Runtime::Mono])
}

/// The most bytes for a frame of any mode or an action, of a host, a member or a replay. Each mean
/// is rounded up, so 0 means none at all.
fn worst(programs: &Programs, runtimes: &[Runtime]) -> Result<u64> {
    let mut worst = None;
    for &runtime in runtimes {
        for line in shell::read(&mut programs.command(runtime, "Alloc")?)?.lines() {
            let (bytes, count, work) =
                parse(line).with_context(|| format!("Alloc printed `{line}`"))?;
            eprintln!("{runtime:?}, {work}: {bytes} B in {count}");
            worst = worst.max(Some(bytes.div_ceil(count)));
        }
    }
    worst.context("Alloc printed nothing")
}

fn parse(line: &str) -> Option<(u64, u64, &str)> {
    let mut words = line.splitn(3, ' ');
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?))
}
