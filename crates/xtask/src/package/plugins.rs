//! The three libraries that are shipped.

use std::path::PathBuf;

use anyhow::{Context, Result};
use object::macho::{CPU_SUBTYPE_ARM64_ALL, CPU_SUBTYPE_X86_64_ALL};
use object::macho::{CPU_TYPE_ARM64, CPU_TYPE_X86_64, FAT_MAGIC};

use super::files::read_bytes;
use super::inspect;
use crate::cross::{self, Target};

/// Each part of a universal library starts on a page, which on arm64 has 16 KiB.
const PAGE_BITS: u32 = 14;

pub struct Plugins {
    pub windows: Vec<u8>,
    pub linux: Vec<u8>,
    pub macos: Vec<u8>,
}

/// One of the ways in which [`cross`] builds the library.
type Build = fn(Target) -> Result<PathBuf>;

/// How the library for macOS is built.
pub struct Macos {
    pub targets: &'static [Target],
    pub library: Build,
}

impl Plugins {
    pub fn build(macos: &Macos) -> Result<Self> {
        Ok(Self {
            windows: build(Target::Windows, cross::plugin)?,
            linux: build(Target::Linux, cross::plugin)?,
            macos: macos.build()?,
        })
    }
}

impl Macos {
    pub const SHIPPED: Self =
        Self { targets: &[Target::MacX64, Target::MacArm], library: cross::plugin };

    pub fn build(&self) -> Result<Vec<u8>> {
        let parts = self.targets.iter().map(|&target| Ok((target, build(target, self.library)?)));
        Ok(universal(&parts.collect::<Result<Vec<_>>>()?))
    }
}

fn build(target: Target, library: Build) -> Result<Vec<u8>> {
    let path = library(target)?;
    let library = read_bytes(&path)?;
    inspect::check(target, &library)
        .with_context(|| format!("{} is not fit to ship", path.display()))?;
    Ok(library)
}

/// What `lipo -create` does. Each part keeps its bytes, and so its signature.
fn universal(parts: &[(Target, Vec<u8>)]) -> Vec<u8> {
    let (mut header, mut file) = (vec![FAT_MAGIC, parts.len() as u32], vec![0]);
    for (target, part) in parts {
        let (cpu, subtype) = match target {
            Target::MacArm => (CPU_TYPE_ARM64, CPU_SUBTYPE_ARM64_ALL),
            _ => (CPU_TYPE_X86_64, CPU_SUBTYPE_X86_64_ALL),
        };
        file.resize(file.len().next_multiple_of(1 << PAGE_BITS), 0);
        header.extend([cpu, subtype, file.len() as u32, part.len() as u32, PAGE_BITS]);
        file.extend(part);
    }
    let header: Vec<_> = header.into_iter().flat_map(u32::to_be_bytes).collect();
    file[..header.len()].copy_from_slice(&header);
    file
}

#[cfg(test)]
mod tests {
    use object::Architecture;
    use object::read::macho::{FatArch, MachOFatFile32};

    use super::*;

    #[test]
    fn a_universal_library_holds_each_part_on_a_page() {
        let (x64, arm64) = (vec![1; 20_000], vec![2; 5]);
        let file = universal(&[(Target::MacX64, x64.clone()), (Target::MacArm, arm64.clone())]);
        let parts: Vec<_> = (MachOFatFile32::parse(&*file).unwrap().arches().iter())
            .map(|part| (part.architecture(), part.offset(), part.data(&*file).unwrap()))
            .collect();
        assert_eq!(
            parts,
            [(Architecture::X86_64, 16_384, &*x64), (Architecture::Aarch64, 49_152, &*arm64)]
        );
    }
}
