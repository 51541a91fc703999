//! Three dimensions.

use serde_json::json;

use crate::folder::Folder;

fn with_glider() -> Folder {
    Folder::with("g.rle3", include_str!("../../examples/bays-4555.rle3"))
}

#[test]
fn a_glider_flies_through_space_and_round_a_torus() {
    let folder = with_glider();
    let report = folder.report("g.rle3 -g 4000 -o far.rle3");
    assert_eq!(
        report["bounds"],
        json!({"x": 0, "y": 1000, "z": 1000, "width": 4, "height": 2, "depth": 3})
    );
    assert_eq!(
        folder.cells("far.rle3 --to 4004"),
        folder.cells("g.rle3 -g 4004")
    );

    let report = folder.report("g.rle3 --size 7x8x9 -g 288e30 -o torus.rle3");
    assert_eq!(
        (&report["size"], &report["rule"]),
        (&json!([7, 8, 9]), &json!("3D4,5/5"))
    );
    assert_eq!(
        folder.cells("torus.rle3 -g 288"),
        folder.cells("g.rle3 -g 0")
    );
}

#[test]
fn triples_soups_and_flat_files_are_sources() {
    let folder = Folder::with("row.rle", "3o!");
    assert_eq!(folder.cells("--3d 1 2 -3 0 0 0 -g 0"), "1 2 -3 0 0 0");
    assert_eq!(folder.report("row.rle --3d -g 0")["rule"], "3D5..7/6");
    assert_eq!(
        folder.report("--soup=1 --soup-size 2x3x4 --size 6x7x8 -g 0")["bounds"]["z"],
        2
    );
    assert_eq!(
        folder.life("watch --3d 0 0 5 2 1 -7 --window 3x2 -g 0"),
        "O  \n  O\n"
    );
}

#[test]
fn what_has_no_meaning_in_space_is_refused() {
    let folder = with_glider();
    for (options, cause) in [
        ("-o x.rle", "save it as .rle3"),
        ("-r B36/S23", "rule of two dimensions"),
        ("--size 9x9", "--size WxHxD"),
        ("--size 9x9x9 --world klein", "infinite, torus and flat"),
        ("--size 9x9x2", "4x2x3, too large"),
        ("--engine hashlife", "three dimensions"),
    ] {
        folder.refuses(&format!("run g.rle3 -g 1 {options}"), 2, cause);
    }
    folder.refuses("run --3d 1 2 3 4 -g 1", 2, "X Y Z");
    folder.refuses("run 1 2 9 --size 5x5x5 -g 1", 2, "(1, 2, 9) is outside");
    folder.refuses("run --soup --size 99999x99999x99999 -g 1", 1, "memory");
}

#[test]
fn the_budget_counts_the_pattern_beside_its_bricks() {
    // The bricks of this row take 20 MB, and the row as read and the bricks to visit 12 MB more.
    let folder = Folder::with("row.rle3", "3D version=1\n1000000o!");
    folder.refuses("run row.rle3 -g 0 --memory 28M", 1, "unbounded space needs");
    assert_eq!(
        folder.report("row.rle3 -g 0 --memory 40M")["population"],
        1_000_000
    );
}
