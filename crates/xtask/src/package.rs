//! `cargo xtask package`: the Unity package, the same for `Assets/`, and the C SDK.

mod archive;
mod branch;
mod files;
mod inspect;
mod notices;
mod plugins;
mod readme;
mod sdk;
mod trial;
mod upm;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::files::Files;
use self::plugins::{Macos, Plugins};
pub use self::trial::{prepare_macos, test};
use crate::cross::{self, Target};
use crate::shell;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most that [`plugin_size`] may be.
pub const PLUGIN_SIZE_LIMIT: u64 = 4_000_000;

#[derive(clap::Args)]
pub struct Options {
    /// Also commit the Unity package to this branch, for Unity's install by git URL
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
}

/// What the archives hold.
struct Contents {
    unity: Files,
    sdk: Files,
}

struct Archives {
    upm: PathBuf,
    assets: PathBuf,
    sdk: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    // A branch that cannot be written is refused before the long build.
    let branch = options.branch.as_deref().map(|name| branch::Branch::find(shell::root(), name));
    let branch = branch.transpose()?;

    let contents = Contents::build(&Macos::SHIPPED)?;
    let Archives { upm, assets, sdk } = contents.write(&shell::root().join("dist"))?;
    for archive in [upm, assets, sdk] {
        println!("wrote {}", archive.display());
    }
    if let Some(branch) = branch {
        println!("{}", branch.write(&contents.unity)?);
    }
    Ok(())
}

/// The bytes of the Linux plugin, as it is shipped.
pub fn plugin_size() -> Result<u64> {
    Ok(cross::plugin(Target::Linux)?.metadata()?.len())
}

impl Contents {
    fn build(macos: &Macos) -> Result<Self> {
        let plugins = Plugins::build(macos)?;
        let legal = notices::gather()?;
        Ok(Self { unity: upm::package(&plugins, &legal)?, sdk: sdk::gather(&plugins, &legal)? })
    }

    fn write(&self, folder: &Path) -> Result<Archives> {
        let write = |name: String, bytes: Vec<u8>| {
            let path = folder.join(name);
            files::write_bytes(&path, &bytes).map(|()| path)
        };
        // The Package Manager looks for this name, as npm does.
        let upm = archive::tar_gz(&self.unity.under("package"))?;
        let assets = archive::zip(&upm::for_assets(&self.unity))?;
        let sdk = archive::tar_gz(&self.sdk.under(&sdk::folder()))?;
        Ok(Archives {
            upm: write(format!("instep-upm-{VERSION}.tgz"), upm)?,
            assets: write(format!("instep-assets-{VERSION}.zip"), assets)?,
            sdk: write(format!("{}.tar.gz", sdk::folder()), sdk)?,
        })
    }
}
