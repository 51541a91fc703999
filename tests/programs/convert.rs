//! `life convert`, and sources of every kind.

use crate::folder::{Folder, GLIDER, LIFE, stderr};

const NOTED: &str = "#CXRLE Pos=-7,3 Gen=12\n#N Glider\n#O Richard Guy\n#C It moves.\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";

#[test]
fn everything_survives_the_formats_that_have_room() {
    let folder = Folder::with("in.rle", NOTED);
    for name in ["x.rle.gz", "x.mc", "x.pbm"] {
        folder.life(&format!("convert in.rle {name}"));
        assert_eq!(folder.life(&format!("convert {name} -")), NOTED, "{name}");
    }
}

#[test]
fn a_format_with_no_room_for_the_rule_says_so() {
    let folder = Folder::with("in.rle", NOTED);
    let output = folder
        .command(LIFE, "convert in.rle x.cells")
        .output()
        .unwrap();
    assert!(output.status.success() && stderr(&output).contains("no room for the rule B36/S23"));
    assert_eq!(
        folder.text("x.cells"),
        "!Name: Glider\n!Author: Richard Guy\n!It moves.\n.O.\n..O\nOOO\n"
    );
}

#[test]
fn every_world_survives_a_save() {
    let folder = Folder::new();
    let own = ["torus", "flat", "cylinder", "klein", "mirror", "reflect"]
        .map(|world| format!("--world {world} --size 9x8"));
    let grids = ["T9+2,8", "T9,0", "P0,8", "K9,8*", "K8*+1,9", "C9,8", "S9"]
        .map(|grid| format!("-r B3/S23:{grid}"));
    for world in own.iter().chain(&grids) {
        let direct = folder.cells(&format!("{GLIDER} {world} -g 60"));
        for name in ["x.rle", "x.mc", "x.pbm"] {
            folder.life(&format!("run {GLIDER} {world} -g 9 -o {name}"));
            assert_eq!(
                folder.cells(&format!("{name} --to 60")),
                direct,
                "{world} {name}"
            );
        }
    }
}

#[test]
fn an_apgcode_is_a_source_unless_a_file_has_its_name() {
    assert_eq!(Folder::new().cells("xq4_153 -g 0"), "0 0 1 0 2 0 2 1 1 2");
    assert_eq!(
        Folder::with("xq4_153", "OO").cells("xq4_153 -g 0"),
        "0 0 1 0"
    );
}

#[test]
fn a_rule_that_does_not_run_is_named_and_can_be_overridden() {
    let folder = Folder::with(
        "bugs.rle",
        "x = 2, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\n2o!",
    );
    folder.refuses(
        "convert bugs.rle x.rle",
        1,
        "bugs.rle: line 1, column 22: the rule 'R5,C0,M1,S34..58,B34..45,NM' is a Larger than Life",
    );
    assert_eq!(folder.cells("bugs.rle -r Life -g 0"), "0 0 1 0");
}

#[test]
fn dying_states_are_kept_or_their_loss_is_told() {
    let folder = Folder::with("brain.rle", "x = 2, y = 2, rule = B2/S/C3\n2A$2B!");
    folder.life("run brain.rle -g 4 -o later.mc");
    assert!(
        folder
            .life("convert later.mc -")
            .ends_with("Pos=0,-4 Gen=4\nx = 2, y = 2, rule = /2/3\n2A$2B!\n")
    );
    let output = folder.shell("$LIFE convert brain.rle brain.pbm");
    assert!(output.status.success() && stderr(&output).contains("no room for dying states"));
    folder.refuses(
        "run brain.rle -g 1 -r Life",
        1,
        "line 2, column 5: expected a state that the rule has",
    );
    folder.refuses(
        "run brain.rle -g 1 --world reflect --size 9x9",
        2,
        "more than two states",
    );
}
