//! The two promises: programs written against a release keep working, and files that it saved
//! still open.
//!
//! Each release has a folder here, named after its commit. Nothing in such a folder is ever edited
//! or removed. If one of these tests fails, the library is what has to change.
//!
//! | In a release's folder | Holds |
//! |---|---|
//! | `programs.rs` | Library programs that were written against the release |
//! | `files/` | Pattern files that the release saved |
//! | `expected/` | For each file, the reports that the release gave and the cells that it read |
//! | `search/` | The results of two shards of a search, and their sum |

#[rustfmt::skip]
#[allow(clippy::all, deprecated)]
#[path = "5c12a37/programs.rs"]
mod programs_5c12a37;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use lifewarp::{ErrorKind, Point, Universe};
use serde_json::Value;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat");
    let releases: Vec<PathBuf> = entries(&folder).filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Every saved file, with what is expected of it.
fn saved_files() -> Vec<(PathBuf, Value)> {
    let mut files = Vec::new();
    for release in releases() {
        for expected in entries(&release.join("expected")) {
            let file = release.join("files").join(expected.file_stem().unwrap());
            files.push((file, read_json(&expected)));
        }
    }
    assert!(!files.is_empty());
    files
}

/// A cell is recorded as `[x, y, z, state]`.
fn cell_from_json(cell: &Value) -> (Point, u8) {
    let [x, y, z, state] = [0, 1, 2, 3].map(|index| cell[index].as_i64().unwrap());
    (Point::new(x, y).with_z(z), state as u8)
}

#[test]
fn saved_files_open_with_the_same_cells() {
    for (file, expected) in saved_files() {
        let universe = Universe::read(File::open(&file).unwrap()).unwrap();
        let population = universe.population().to_string();
        assert_eq!(
            population,
            expected["report"]["population"].to_string(),
            "{file:?}"
        );

        let cells = universe.pattern().unwrap().live_cells();
        match expected["cells"].as_array() {
            Some(list) => {
                let expected: Vec<_> = list.iter().map(cell_from_json).collect();
                assert_eq!(cells.unwrap(), expected, "{file:?}");
            }
            // These cells are too many or too far away to list, so their reports stand for them.
            None => assert_eq!(cells.unwrap_err().kind(), ErrorKind::Limit, "{file:?}"),
        }
    }
}

#[cfg(feature = "cli")]
mod command_line {
    use std::process::Command;

    use super::*;

    fn life() -> Command {
        Command::new(env!("CARGO_BIN_EXE_life"))
    }

    /// A later release may add keys to a report, but it may not change the released ones.
    fn assert_reports(command: &mut Command, expected: &Value) {
        let output = command.arg("--json").output().unwrap();
        assert!(output.status.success(), "{command:?}: {output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(report.get(key), Some(value), "{command:?}: {key}");
        }
    }

    #[test]
    fn saved_files_keep_their_rule_world_and_generation() {
        for (file, expected) in saved_files() {
            for (generations, key) in [("0", "report"), ("7", "report_7_generations_later")] {
                assert_reports(
                    life().arg("run").arg(&file).args(["-g", generations]),
                    &expected[key],
                );
            }
        }
    }

    #[test]
    fn saved_shards_merge() {
        for release in releases() {
            let search = release.join("search");
            let shards = ["shard0.json", "shard1.json"].map(|name| search.join(name));
            let expected = read_json(&search.join("merged.json"));
            assert_reports(life().args(["search", "--merge"]).args(shards), &expected);
        }
    }
}
