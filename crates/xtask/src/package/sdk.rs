//! The C SDK. It has the checkout's layout, with the libraries under `lib`.

use std::fs;

use anyhow::Result;

use super::files::{Files, read_bytes};
use super::plugins::Plugins;
use super::{VERSION, inspect, readme};
use crate::cross::{Target, Zig};
use crate::surface::RELEASES;
use crate::{cc, shell};

/// The folder that the archive unpacks to.
pub fn folder() -> String {
    format!("instep-c-{VERSION}")
}

pub fn gather(plugins: &Plugins, legal: &Files) -> Result<Files> {
    let mut files = legal.clone();
    files.add_all(readme::with_docs("The C SDK", "docs")?);
    files.add(cc::HEADER, shell::read_file(cc::HEADER)?);
    for pattern in ["*.[ch]", "*.lua", "*/CMakeLists.txt"] {
        for file in shell::files(&format!("examples/{pattern}"))? {
            let path = file.strip_prefix(shell::root())?.to_string_lossy().into_owned();
            files.add(path, read_bytes(&file)?);
        }
    }
    files.add("examples/minimal.c", shell::read_file(format!("{RELEASES}/{VERSION}/game.c"))?);
    files.add("lib/windows-x64/instep.dll", &*plugins.windows);
    files.add("lib/windows-x64/instep.lib", import_library()?);
    files.add("lib/linux-x64/libinstep.so", &*plugins.linux);
    files.add("lib/macos/libinstep.dylib", &*plugins.macos);
    Ok(files)
}

/// In Microsoft's format, which MinGW reads too. The one from the build is in MinGW's own.
fn import_library() -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir()?;
    let exports = Vec::from_iter(inspect::declared_functions()?).join("\n");
    let definition = format!("LIBRARY {}\nEXPORTS\n{exports}\n", Target::Windows.file_name());
    fs::write(scratch.path().join("instep.def"), definition)?;
    let arguments = "dlltool -m i386:x86-64 -d instep.def -l instep.lib".split(' ');
    shell::run(Zig::find()?.command().args(arguments).current_dir(&scratch))?;
    read_bytes(&scratch.path().join("instep.lib"))
}
