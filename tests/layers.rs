//! The structure that docs/architecture.md describes holds for the code.

use std::fs;
use std::path::{Path, PathBuf};

// The programs are compiled a second time here, outside the library. Their `crate::` paths then
// lead to this import, so this file compiles only if they use nothing but the public API.
#[cfg(feature = "cli")]
use lifewarp::*;

#[cfg(feature = "cli")]
#[allow(dead_code, unused_imports)]
#[path = "../src/cli/mod.rs"]
mod cli;

/// One file of the product, without its comments and its tests.
struct SourceFile {
    /// The path below `src/`, with `/` between its parts.
    name: String,
    code: String,
}

impl SourceFile {
    fn layer(&self) -> &str {
        self.name.split('/').next().unwrap()
    }

    /// The items of the crate's root that it names.
    fn used_roots(&self) -> Vec<String> {
        let parts = self.name.split('/').filter(|part| *part != "mod.rs");
        used_roots(&self.code, parts.count())
    }
}

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_below(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| files_below(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

fn source_files() -> Vec<SourceFile> {
    let root = project().join("src");
    let mut files = Vec::new();
    for path in files_below(root.clone()) {
        let name = path
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let is_test = name.ends_with("tests.rs") || name.contains("/tests/");
        if name.ends_with(".rs") && name != "lib.rs" && !is_test {
            let code = product_code(&fs::read_to_string(path).unwrap());
            files.push(SourceFile { name, code });
        }
    }
    assert!(files.len() > 100);
    files
}

fn product_code(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The items of the crate's root that some code names. The code is `depth` modules below the root.
fn used_roots(code: &str, depth: usize) -> Vec<String> {
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let first_word = |path: &str| -> String {
        path.trim()
            .chars()
            .take_while(|&c| c.is_alphanumeric() || c == '_')
            .collect()
    };
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(list) => names.extend(list.split(';').next().unwrap().split(',').map(first_word)),
            None => names.push(first_word(path)),
        }
    }
    // A list may end with a comma.
    names.retain(|name| !name.is_empty());
    names
}

/// The names in the first column of the table of layers, from the lowest layer up.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(project().join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer"));
    let mut layers = Vec::new();
    for row in table.take_while(|line| line.starts_with('|')) {
        let first_column = row.split('|').nth(1).unwrap();
        let quoted = first_column.split('`').skip(1).step_by(2);
        layers.extend(quoted.map(|name| name.trim_end_matches('/').to_owned()));
    }
    layers
}

#[test]
fn no_layer_uses_a_later_one() {
    let layers = layers();
    // The programs name the library's public items, which the compiler checks above.
    for file in source_files().iter().filter(|file| file.layer() != "cli") {
        let position = layers.iter().position(|layer| layer == file.layer());
        let position = position.unwrap_or_else(|| panic!("{} is in no layer", file.name));
        for name in file.used_roots() {
            assert!(
                layers[..=position].contains(&name),
                "{} uses {name}",
                file.name
            );
        }
    }
}

#[test]
fn each_hidden_module_serves_only_its_own_commands() {
    let users: [(&str, &[&str]); 2] = [
        ("session", &["cli/watch/", "cli/web/"]),
        ("cluster", &["cli/mpi/"]),
    ];
    for file in source_files().iter().filter(|file| file.layer() == "cli") {
        for (module, folders) in users {
            let is_used = file.used_roots().iter().any(|name| name == module);
            assert!(
                !is_used || folders.iter().any(|folder| file.name.starts_with(folder)),
                "{} uses {module}",
                file.name
            );
        }
    }
}

#[test]
fn the_core_reaches_the_system_only_through_the_platform_layer() {
    let system_words = [
        "memmap2",
        "rustix",
        "std::env",
        "std::fs",
        "std::time::Instant",
        "thread::Builder",
        "thread::spawn",
        "thread::scope",
        "println!",
    ];
    for file in source_files() {
        if ["platform", "cli", "bin"].contains(&file.layer()) {
            continue;
        }
        for word in system_words {
            assert!(!file.code.contains(word), "{} uses {word}", file.name);
        }
    }
}

#[test]
fn every_way_to_name_a_layer_is_seen() {
    let code = "use crate::a::B;\n// crate::z\nuse crate::{c,\n d::E,};\nuse super::y;\n\
                super::super::f::g()\nmod tests {\nuse crate::x;";
    assert_eq!(used_roots(&product_code(code), 2), ["a", "c", "d", "f"]);
}
