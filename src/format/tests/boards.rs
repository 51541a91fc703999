//! Tests of boards as people type them: grids, lists and greymaps.

use proptest::prelude::*;
use proptest::sample::select;

use super::bad_files::assert_refused;
use super::{GLIDER, read_bytes, read_cells, read_warnings};
use crate::base::budget::Budget;
use crate::base::geometry::Size;
use crate::engine::tests::{cells_of, seeded, states_of};
use crate::format::{Alternative, Format, InputFormat, PatternFile, ReadOptions, read_with};

/// Each of these holds `GLIDER`, and is read without a warning.
pub(super) const GLIDERS: &[&str] = &[
    "010\n001\n111\n",
    "0100\n0010\n1110\n\n",
    "  0 1 0 0\n  0 0 1 0\n  1 1 1 0\n",
    "0\t1\t0\t0\t\n0\t0\t1\t0\t\n1\t1\t1\t0\t\n",
    "\"0\";\"1,0\";\"0\";\"0\"\n0;0;1,0;0\n1;1;1;0\n;;;\n",
    ",X,,\n,,X,\nX,X,X,\n",
    "\tx\n\t\tx\nx\tx\tx\n",
    "# saved by NumPy\n0.0e+00 1.0e+00 0.0e+00 0.0e+00\n0. 0. 1. 0.\n1.0 1.0 1.0 0.0\n",
    "[[0 1 0 0]\n [0 0 1 0]\n [1 1 1 0]]\n",
    "[\n  [0, 1, 0, 0],\n  [0, 0, 1, 0],\n  [1, 1, 1, 0]\n];\n",
    "```\n\".#.\",\n\"..#\",\n\"###\"\n```\n",
    "[[0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 1, 0]]\n",
    "[ [0,1,0,0],[0,0,1,0],[1,1,1,0] ]",
    "[['.', '#', '.'], ['.', '.', '#'], ['#', '#', '#']]\n",
    "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
    "{(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}\r\n\r\n",
    "3\n0 1 0\n0 0 1\n1 1 1\n",
    "3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "4x3\n_o__\n__o_\nooo_\n",
    "3\n3\n\n.o.\n..o\nooo\n",
    "3\n10\n0100000000\n0010000000\n1110000000\n",
    "10 10\n *\n  *\n***\n",
    ". O .\n. . O\nO O O\n",
    ".1.\n..1\n111\n",
    "0o0\n00o\nooo\n",
    "!Name: Glider\n.X\n..X\nXXX\n",
    "##########\n# Glider #\n##########\n.#.\n..#\n###\n",
    " #\n  #\n###\n",
    "\u{a0}O\n\u{a0}\u{a0}O\nOOO\n",
    "####\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "Live cells as x and y\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "bo$2bo$\nooo",
    "|0|1|0|0|\n|0|0|1|0|\n|1|1|1|0|\n",
    "```\n.O.\n..O\nOOO\n```\n",
    "x = 3, y = 3, rule = B3/S23 bo$2b o$3o!",
    "x=3,y=3 bo$\n2bo$3o!",
    "5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "9 9\n5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "10\n11\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "9 9 5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "9 9\n0 0 0\n1 0 1\n2 1 1\n0 2 1\n1 2 1\n2 2 1\n",
    ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2\n",
    "name,y,x\ncell #1,0,1\n\"b, c\",1,2\n,2,0\nd,2,1\ne,2,2\n",
    "x;y;alive\n0;0;FALSE\n1;0;TRUE\n2;1;1\n0;2;1\n1;2;1\n2;2;1\n",
    "#Life 1.05\n#R23/3\n#P1 0\n*\n.*\n0 2\n#P+1 2\n**\n",
    "! a glider\n2k3h@!\n.O\n2.O\n3O\n",
    "#MCell 4.20\n#D a long\ncomment\n#GAME Life\n#RULE 23/3\n#L .A$2.A$3A\n",
    "x = 3, y = 3\nbx$2by$3z2!",
    "x = 3, y = 3, rule = B3/S23\nbo$2bo$xAo!",
    "bo$2bo$oyA!",
];

fn read_as(text: &str, format: InputFormat) -> PatternFile {
    let options = ReadOptions {
        format: Some(format),
        ..ReadOptions::new(Budget::default())
    };
    read_with(text.as_bytes(), &options).unwrap()
}

#[test]
fn rows_that_start_with_a_hash_are_rows() {
    assert_eq!(read_cells(b"#.\n.#\n"), [(0, 0), (1, 1)]);
    assert_eq!(read_cells(b"##\n##\n"), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    assert_eq!(read_cells(b"\n #\n\n# #\n"), [(1, 1), (0, 3), (2, 3)]);
    assert_eq!(read_cells(b"# . .\n. . #\n"), [(0, 0), (2, 1)]);
    assert_eq!(read_cells(b"2 3\n#..\n...\n"), [(0, 0)]);
    assert_eq!(read_cells(b"4 5\n####\n"), [(4, 5)]);
    assert_eq!(read_cells(b"###\n.O.\n"), [(1, 0)]);
}

#[test]
fn the_live_symbol_may_come_after_the_sample() {
    let dead_rows = format!("{}\n", ".".repeat(99)).repeat(1000);
    for symbol in ['#', 'X', 'O'] {
        let text = format!("{dead_rows}{symbol}.\n");
        assert_eq!(read_cells(text.as_bytes()), [(0, 1000)]);
    }
}

#[test]
fn a_padded_frame_keeps_its_margins() {
    for text in ["    \n OO \n OO \n", "\n OO \n OO \n    \n"] {
        let file = read_bytes(text.as_bytes()).unwrap();
        assert_eq!(cells_of(&file.pattern), [(1, 1), (2, 1), (1, 2), (2, 2)]);
        assert_eq!(file.size.map(Size::width), Some(4));
    }
}

#[test]
fn a_file_that_fits_two_readings_offers_the_other() {
    use InputFormat::{Coordinates, Grid, SizedCoordinates, States};
    for (text, other, population, other_population) in [
        ("1 1\n1 0\n", Grid, 2, 3),
        ("0 1 1\n1 1 0\n", Coordinates, 4, 2),
        ("4 3 1\n4 4 0\n", States, 2, 1),
        ("9 7\n4 3\n4 4\n", SizedCoordinates, 3, 2),
        ("  OO\n", Grid, 2, 2),
    ] {
        let file = read_bytes(text.as_bytes()).unwrap();
        assert_eq!(file.pattern.population(), population.into(), "{text:?}");
        assert_eq!(file.alternatives, [Some(Alternative::Format(other))]);

        let settled = read_as(text, other);
        assert_eq!(settled.pattern.population(), other_population.into());
        assert_ne!(settled.pattern.bounds(), None);
        assert!(settled.warnings.is_empty(), "{:?}", settled.warnings);
    }
}

#[test]
fn nothing_is_passed_over_in_silence() {
    for (text, warning) in [
        ("My board\n0 1 0 0\n", "'My board' is passed over"),
        ("0,1,2,3\n0,1,0,0\n", "'0,1,2,3' is passed over"),
        ("4 4\n0100\n0010\n", "the grid has 2 rows of 4 cells"),
        ("2 4 50\n0100\n0010\n", "the number 50 is passed over"),
        ("0100\n001\n", "line 2, column 1: this row has 3 cells"),
        ("0100\n\n0010\n", "line 3, column 1: the blank line"),
        ("0,1,0,0\n0,,1,0\n", "line 2, column 3: an empty field"),
        (".#.\n# a b\n###\n", "passed over as a comment"),
        (".O.\n#.#\n", "looks like a row"),
        ("#O#\nOOO\n", "looks like a row"),
        ("####\n#.O#\n####\n", "passed over as a comment"),
        ("4 3\n4 4\n-1 -1\n", "if it marks the end"),
        ("6\n1 0\n2 1\n0 2\n1 2\n2 2\n", "the file is cut off"),
        ("o*o\no*o\n", "all read as alive"),
        (
            "9\n4 3\n4 4\n",
            "if it is their number, the file is cut off",
        ),
        ("NaN,NaN\n4,3\n", "passed over as a title"),
    ] {
        let warnings = read_warnings(text.as_bytes());
        let is_said = warnings.iter().any(|said| said.contains(warning));
        assert!(is_said, "{text:?}: {warnings:?}");
    }
}

#[test]
fn a_wrong_cell_is_pointed_at() {
    for (text, message) in [
        (
            "0 1 0 0\n0 2 0 0\n",
            "line 2, column 3: expected 0 (dead) or 1 (alive)",
        ),
        (
            "-X-\n-O-\n",
            "line 2, column 2: expected - (dead) or X (alive)",
        ),
        (
            "0.0 1.0 0.0 0.0\n0.5 0.0 0.0 0.0\n",
            "line 2, column 1: expected 0",
        ),
        (
            ".#.\n#?.\n",
            "line 2, column 2: expected . (dead) or # (alive)",
        ),
        (
            "x,y\n0,0\n#N/A,1\n",
            "line 3, column 1: expected a whole number",
        ),
        (
            "#REF!,1\n4,3\n",
            "line 1, column 1: expected a whole number",
        ),
        ("x,y\n0,#N/A\n", "line 2, column 3: expected a whole number"),
        (
            "x,y,note\n,3,4\n",
            "line 2, column 1: expected x, found an empty field",
        ),
        ("x,y\n5,(3)\n", "line 2, column 3: a number in brackets"),
        (
            "3\n7 8\n9 9\n",
            "line 1, column 1: '3' is neither the number",
        ),
        (
            "x,y,state\n1,1,1\n1,1,0\n",
            "line 3, column 5: the cell (1, 1) has state 0",
        ),
        (
            "x,y,state\n1,1,2\n",
            "line 2, column 5: expected a state that the rule has",
        ),
        (
            "Dear diary\n-----\n",
            "line 1, column 1: expected a pattern",
        ),
        (
            "NaN,1,0,0\n0,0,1,0\n",
            "line 1, column 1: expected 0 (dead)",
        ),
        ("-X?-\n--X-\n", "line 1, column 3: expected - (dead)"),
        ("oxo\noox\n", "line 1, column 2: both o and x"),
        ("P2 3 1 9 0 9 5", "the image has more than two levels"),
        ("P5 2 2 255 abc", "the image has more than two levels"),
        ("P5 2 2 255 aba", "the file is cut off in row 2"),
    ] {
        assert_refused(text.as_bytes(), message);
    }
}

#[test]
fn a_list_may_give_any_state() {
    let file = read_as("0 0 1\n1 0 255\n2 0 0\n1 0 255\n", InputFormat::States);
    let cells = states_of(&file.pattern);
    let states: Vec<u8> = cells.iter().map(|&(_, state)| state).collect();
    assert_eq!(states, [1, 255]);
}

#[test]
fn a_stated_size_is_kept_in_the_order_that_fits() {
    for text in [
        "2 5\n.....\n..X..\n",
        "5 2\n.....\n..X..\n",
        "2 5\n4\n4 1\n0 0\n1 0\n2 0\n",
    ] {
        let file = read_bytes(text.as_bytes()).unwrap();
        assert_eq!(file.size, Some(Size::new(5, 2)), "{text:?}");
        assert_eq!(file.world, None);
    }
}

#[test]
fn a_greymap_says_which_level_is_alive() {
    for bytes in [
        &b"P2 3 3 1\n0 1 0\n0 0 1\n1 1 1\n"[..],
        b"P5\n# c\n3 3\n255\n\0\xff\0\0\0\xff\xff\xff\xff",
        b"P5 3 3 999 \0\x01\x01\0\0\x01\0\x01\0\x01\x01\0\x01\0\x01\0\x01\0",
    ] {
        assert_eq!(read_cells(bytes), GLIDER);
        assert!(read_warnings(bytes)[0].starts_with("the lighter level"));
    }
    let drawing = "P2 5 1 255 255 7 255 255 255";
    assert_eq!(read_cells(drawing.as_bytes()), [(1, 0)]);
    assert!(read_warnings(drawing.as_bytes())[0].starts_with("the darker level, 7,"));
    let inverse = read_as(drawing, InputFormat::PgmLight).pattern;
    assert_eq!(cells_of(&inverse), [(0, 0), (2, 0), (3, 0), (4, 0)]);
    for blank in ["P2 2 1 9 0 0", "P2 2 1 9 9 9"] {
        assert_eq!(read_cells(blank.as_bytes()), []);
    }
}

#[test]
fn each_format_that_is_written_can_be_named_for_reading() {
    for format in Format::all() {
        assert!(
            format.to_string().parse::<InputFormat>().is_ok(),
            "{format}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_grid_is_read_as_it_was_typed(
        dead in select(vec!["0", ".", "-", "_"]),
        alive in select(vec!["1", "O", "o", "*", "X", "x", "#"]),
        separator in select(vec!["", " ", ",", ", ", ";", "\t"]),
        size_line in select(vec!["", "H W\n", "W,H\n", "H\nW\n"]),
        width in 4..13_usize,
        mut cells in prop::collection::vec(any::<bool>(), 36..120),
    ) {
        // Without a dead cell, a separating blank would be one.
        cells[5] = false;
        let rows = cells.chunks_exact(width);
        let mut text = size_line
            .replace('W', &width.to_string())
            .replace('H', &rows.len().to_string());
        let mut expected = Vec::new();
        for (y, row) in rows.enumerate() {
            let symbols: Vec<&str> = row.iter().map(|&is_alive| if is_alive { alive } else { dead }).collect();
            text += &(symbols.join(separator) + "\n");
            expected.extend((0..width).filter(|&x| row[x]).map(|x| (x as i64, y as i64)));
        }
        let file = read_bytes(text.as_bytes());
        prop_assert!(file.is_ok(), "{}{:?}", text, file);
        let file = file.unwrap();
        prop_assert_eq!(cells_of(&file.pattern), expected, "{}", text);
        prop_assert!(file.warnings.is_empty(), "{}{:?}", text, file.warnings);
    }
}

#[test]
fn a_list_of_lists_on_one_line_is_held_to_the_same_rules() {
    assert_refused(
        b"[[0,1,0,0],[0,0,7,0]]",
        "line 2, column 6: expected 0 (dead) or 1 (alive) in the grid, found '7'; each inner list",
    );
    assert_refused(
        b"[[0,1],[1,1]]\n[[1,1],[1,1]]\n",
        "line 2, column 1: expected the end",
    );
}

#[test]
fn runs_without_a_rule_have_the_states_of_the_chosen_one() {
    let rule = "3/2/256".parse().unwrap();
    let options = ReadOptions {
        rule: Some(&rule),
        ..ReadOptions::new(Budget::default())
    };
    let file = read_with("xA!".as_bytes(), &options).unwrap();
    assert_eq!(file.highest_state.unwrap().state, 217);
}
