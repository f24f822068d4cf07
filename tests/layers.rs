//! Imports go one way: down through the groups of modules in `src/lib.rs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// Each module, with how many groups are above its own.
fn depths() -> BTreeMap<String, usize> {
    let root = fs::read_to_string("src/lib.rs").unwrap().replace('\r', "");
    let groups = root.split("\n\n").enumerate();
    let lines = groups.flat_map(|(depth, group)| group.lines().map(move |line| (line, depth)));
    let modules = lines.filter_map(|(line, depth)| {
        Some((line.trim_start_matches("pub ").strip_prefix("mod ")?.replace(';', ""), depth))
    });
    modules.collect()
}

/// What follows `crate::` in a file's code, before its tests.
fn imports(file: &Path) -> Vec<String> {
    let source = fs::read_to_string(file).unwrap();
    let lines = Vec::from_iter(source.lines().map(str::trim));
    let code = lines.iter().take_while(|&&line| line != "mod tests {");
    let paths =
        code.filter(|line| !line.starts_with("//")).flat_map(|it| it.split("crate::").skip(1));
    paths
        .map(|path| path.chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect())
        .collect()
}

#[test]
fn a_module_imports_only_from_the_groups_below_its_own() {
    let (depths, mut checked) = (depths(), 0);
    for file in sources(Path::new("src")) {
        let own = Path::new(file.iter().nth(1).unwrap()).file_stem().unwrap().to_str().unwrap();
        if own == "lib" || file.ends_with("tests.rs") {
            continue;
        }
        for used in imports(&file).into_iter().filter(|used| used != own) {
            let is_below = depths.get(&used).is_some_and(|&depth| depth > depths[own]);
            assert!(
                is_below,
                "{} imports `crate::{used}`, which is no module below it",
                file.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 500);
}
