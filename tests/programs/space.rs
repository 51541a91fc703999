//! Tests of `life` in three dimensions.

use serde_json::json;

use crate::folder::Folder;

/// Returns a folder with a 3D glider in `g.rle3`. It moves one cell along y and one along z every
/// four generations.
fn folder_with_glider() -> Folder {
    Folder::with("g.rle3", include_str!("../../examples/bays-4555.rle3"))
}

#[test]
fn a_glider_flies_through_unbounded_space() {
    let folder = folder_with_glider();
    let report = folder.report("g.rle3 -g 4000 -o far.rle3");
    let bounds = json!({"x": 0, "y": 1000, "z": 1000, "width": 4, "height": 2, "depth": 3});
    assert_eq!(report["bounds"], bounds);

    let resumed = folder.cells("far.rle3 --to 4004");
    let direct = folder.cells("g.rle3 -g 4004");
    assert_eq!(resumed, direct);
}

#[test]
fn a_glider_returns_to_its_start_on_a_torus() {
    let folder = folder_with_glider();
    // On this torus the glider is back at its start every 4 * 8 * 9 = 288 generations.
    let report = folder.report("g.rle3 --size 7x8x9 -g 288e30 -o torus.rle3");
    assert_eq!(report["size"], json!([7, 8, 9]));
    assert_eq!(report["rule"], "3D4,5/5");

    let resumed = folder.cells("torus.rle3 -g 288");
    let start = folder.cells("g.rle3 -g 0");
    assert_eq!(resumed, start);
}

#[test]
fn triples_of_coordinates_are_a_source() {
    let cells = Folder::new().cells("--3d 1 2 -3 0 0 0 -g 0");
    assert_eq!(cells, "1 2 -3 0 0 0");
}

#[test]
fn a_2d_file_gets_the_default_3d_rule() {
    let report = Folder::with("row.rle", "3o!").report("row.rle --3d -g 0");
    assert_eq!(report["rule"], "3D5..7/6");
}

#[test]
fn a_soup_is_centred_in_depth() {
    let report = Folder::new().report("--soup=1 --soup-size 2x3x4 --size 6x7x8 -g 0");
    assert_eq!(report["bounds"]["z"], 2);
}

#[test]
fn the_animation_shows_cells_at_every_depth() {
    let frame = Folder::new().life("watch --3d 0 0 5 2 1 -7 --window 3x2 -g 0");
    assert_eq!(frame, "O  \n  O\n");
}

#[test]
fn options_for_two_dimensions_are_refused() {
    let folder = folder_with_glider();
    for (options, cause) in [
        ("-o x.rle", "save it as .rle3"),
        ("-r B36/S23", "rule of two dimensions"),
        ("--size 9x9", "--size WxHxD"),
        ("--size 9x9x9 --world klein", "infinite, torus and flat"),
        ("--engine hashlife", "three dimensions"),
    ] {
        folder.refuses(&format!("run g.rle3 -g 1 {options}"), 2, cause);
    }
}

#[test]
fn cells_that_cannot_be_placed_are_refused() {
    let folder = folder_with_glider();
    folder.refuses("run g.rle3 -g 1 --size 9x9x2", 2, "4x2x3, too large");
    folder.refuses("run --3d 1 2 3 4 -g 1", 2, "X Y Z");
    folder.refuses("run 1 2 9 --size 5x5x5 -g 1", 2, "(1, 2, 9) is outside");
}

#[test]
fn a_world_too_large_for_memory_is_refused() {
    Folder::new().refuses("run --soup --size 99999x99999x99999 -g 1", 1, "memory");
}

#[test]
fn the_budget_counts_the_pattern_as_well_as_its_bricks() {
    // The engine stores unbounded space in blocks called bricks, which take 20 MB for this row.
    // The pattern as it was read and the list of bricks to visit take 12 MB more.
    let folder = Folder::with("row.rle3", "3D version=1\n1000000o!");
    folder.refuses("run row.rle3 -g 0 --memory 28M", 1, "unbounded space needs");
    let report = folder.report("row.rle3 -g 0 --memory 40M");
    assert_eq!(report["population"], 1_000_000);
}
