//! Finding or installing the .NET 8 SDK, and the .NET runtime for Windows.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tools;
use crate::wine::Wine;

const ADVICE: &str = "the .NET 8 SDK is missing; install it (`sudo apt-get install dotnet-sdk-8.0` \
                      on Ubuntu, `winget install Microsoft.DotNet.SDK.8` on Windows)";

/// No telemetry, no banner, nothing added to the user's account, and no server left running.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
];

/// A `dotnet` that has SDK 8. Later SDKs do not come with the .NET Standard 2.1 pack.
pub struct Dotnet(PathBuf);

impl Dotnet {
    /// The user's own, or else one in the cache folder, which is installed on first use.
    pub fn find() -> Result<Self> {
        let own = Self("dotnet".into());
        if own.has_sdk() {
            return Ok(own);
        }
        let prefix = tools::cache_folder()?.join("dotnet-8");
        let cached = Self(prefix.join("lib/dotnet/dotnet"));
        let install = || {
            tools::install(&prefix, "dotnet-sdk=8", ADVICE)?;
            let prefix = prefix.display();
            ensure!(
                cached.has_sdk(),
                "the SDK in {prefix} does not run; install your own .NET 8 SDK"
            );
            Ok(())
        };
        tools::provide(&prefix, || cached.has_sdk(), install)?;
        Ok(cached)
    }

    /// `dotnet` with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.0);
        command.args(arguments.split_whitespace()).envs(ENVIRONMENT);
        // `dotnet format` starts further `dotnet` commands, and has to find this one.
        if let Some(folder) = self.0.parent().filter(|folder| folder.is_absolute()) {
            command.env("DOTNET_ROOT", folder);
        }
        command
    }

    fn has_sdk(&self) -> bool {
        self.command("--list-sdks").output().is_ok_and(|output| {
            String::from_utf8_lossy(&output.stdout).lines().any(|sdk| sdk.starts_with("8."))
        })
    }
}

/// The `dotnet` of Windows, which is installed on first use and runs programs under `wine`.
///
/// It is .NET 9. Earlier ones catch managed exceptions through Windows' own unwinding, after which
/// Wine 8 keeps a stale frame, and a later exception can hang the process.
pub fn for_windows(wine: &Wine) -> Result<Command> {
    let prefix = tools::cache_folder()?.join("dotnet-9-windows");
    let program = prefix.join("dotnet/dotnet.exe");
    let advice = format!("unpack the .NET 9 runtime for Windows as {}", program.display());
    let install =
        || tools::install(&prefix, "--platform win-64 --no-deps dotnet-runtime=9", &advice);
    tools::provide(&prefix, || program.exists(), install)?;
    let mut command = wine.command(program);
    command.env("DOTNET_ROLL_FORWARD", "Major").env_remove("DOTNET_ROOT");
    Ok(command)
}
