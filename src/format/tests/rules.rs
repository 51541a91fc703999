//! Tests of what files say about their rules: tables, marks, and Golly's grids.

use super::bad_files::assert_refused;
use super::{read_bytes, read_cells, read_warnings, write_file};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::engine::tests::{cells_of, states_of};
use crate::format::{Alternative, Format, PatternFile, ReadOptions, read_with};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Edges, World};

pub(super) const FILE_WITH_TABLE: &str = "x = 2, y = 1, rule = Fade\nAB!\n\
    @RULE Fade\n\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

const HISTORY_FILE: &str = "x = 5, y = 1, rule = LifeHistory\nABCDE!";

fn read_under(bytes: &[u8], rule: &str) -> Result<PatternFile> {
    let rule = rule.parse().unwrap();
    let options = ReadOptions {
        rule: Some(&rule),
        ..ReadOptions::new(Budget::default())
    };
    read_with(bytes, &options)
}

/// One row that has each of these states.
fn row_of(states: &[u8]) -> Pattern {
    Pattern::from_states(Size::new(states.len(), 1), states).unwrap()
}

#[test]
fn a_saved_file_carries_its_table_even_under_a_built_in_name() {
    let pattern = row_of(&(0..=255).collect::<Vec<u8>>());
    for name in ["Wide", "Life", "LifeHistory", "WireWorld"] {
        let rule = Rule::from_definition(&format!(
            "@RULE {name}\n@TABLE\nn_states:256\nneighborhood:vonNeumann\nsymmetries:none\n\
             255,0,0,0,0,7\n@COLORS\n255 1 2 3\n"
        ))
        .unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let world = World::bounded(Edges::Cylinder, 300, 9).unwrap();
            let file = read_bytes(&write_file(format, &pattern, &rule, &world)).unwrap();
            assert_eq!(file.rule(), Some(&rule));
            assert_eq!(file.world, Some(Edges::Cylinder.into()));
            assert!(file.comments().is_empty() && file.warnings().is_empty());
            let states = states_of(&file.pattern).into_iter().map(|(_, state)| state);
            assert!(states.eq(1..=255), "{name} in {format}");
        }
        assert!(!Format::Pbm.keeps_rule(&rule));
    }
}

#[test]
fn a_mistake_in_a_carried_table_has_the_line_of_the_file() {
    let text = FILE_WITH_TABLE.replace("0,2\n", "0,3\n");
    let error = read_bytes(text.as_bytes()).unwrap_err();
    assert!(error.to_string().starts_with("line 9"), "{error}");
}

#[test]
fn the_table_of_another_rule_is_passed_over() {
    let text = FILE_WITH_TABLE.replace("rule = Fade", "rule = /2/3");
    let file = read_bytes(text.as_bytes()).unwrap();
    assert_eq!(file.rule().unwrap().to_string(), "/2/3");
    assert!(file.warnings[0].contains("'Fade' is passed over"));
}

#[test]
fn history_marks_are_dropped_with_one_warning() {
    for text in [
        HISTORY_FILE,
        "#MCell 4.20\n#GAME Life\n#RULE LifeHistory\n#L ABCDE\n",
    ] {
        let file = read_bytes(text.as_bytes()).unwrap();
        assert_eq!(cells_of(&file.pattern), [(0, 0), (2, 0), (4, 0)]);
        assert_eq!(file.rule(), Some(&Rule::default()));
        let marked = "LifeHistory".parse().unwrap();
        assert_eq!(file.alternatives, [Some(Alternative::Rule(marked))]);
    }
}

#[test]
fn a_vast_tree_loses_its_marks_as_a_tree() {
    let mut text = "[M2]\n#R LifeHistory\n1 2 2 4 0\n1 3 2 0 0\n2 1 1 1 2\n".to_owned();
    for level in 3..=100 {
        text += &format!("{level} {level} {level} {level} {level}\n");
    }
    let file = read_bytes(text.as_bytes()).unwrap();
    assert_eq!(file.pattern.population(), "2^196".parse().unwrap());
    let marked = read_under(text.as_bytes(), "LifeHistory").unwrap();
    let corner = |file: &PatternFile| file.pattern.bounds().unwrap().corner();
    let offset = corner(&file).minus(&corner(&marked));
    assert_eq!((offset.x, offset.y), (2.into(), 2.into()));
}

#[test]
fn history_marks_are_kept_when_something_calls_for_them() {
    let history: Rule = "LifeHistory".parse().unwrap();
    let with_wall = HISTORY_FILE.replace('E', "F");
    let mut files = vec![
        read_under(HISTORY_FILE.as_bytes(), "B36/S23History").unwrap(),
        read_bytes(with_wall.as_bytes()).unwrap(),
    ];
    for format in [Format::Rle, Format::Macrocell] {
        let saved = write_file(
            format,
            &row_of(&[1, 2, 3, 4, 5]),
            &history,
            &World::infinite(),
        );
        files.push(read_bytes(&saved).unwrap());
        assert_eq!(
            cells_of(&read_under(&saved, "Life").unwrap().pattern).len(),
            3
        );
    }
    for file in files {
        assert_eq!(file.rule(), Some(&history));
        assert_eq!(states_of(&file.pattern).len(), 5);
        assert!(file.warnings.is_empty() && file.comments().is_empty());
    }
    let error = read_under(with_wall.as_bytes(), "Life").unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("line 2, column 5: state F kills")
    );
}

#[test]
fn a_format_of_two_states_gets_the_live_cells_and_not_the_marks() {
    let rule = "LifeSuper".parse().unwrap();
    for format in [Format::Life106, Format::Plaintext, Format::Pbm] {
        let saved = write_file(format, &row_of(&[1, 2, 25, 24]), &rule, &World::infinite());
        assert_eq!(read_cells(&saved), [(0, 0), (2, 0)], "{format}");
    }
}

#[test]
fn a_grid_that_was_edited_wins_over_our_comment() {
    for world in ["infinite", "torus"] {
        let text =
            format!("#C lifewarp world={world} marks=kept\nx=1,y=1,rule=LifeHistory:P9,9\nB!");
        assert_eq!(
            read_bytes(text.as_bytes()).unwrap().world,
            Some(Edges::Flat.into())
        );
    }
}

#[test]
fn a_rule_of_long_range_takes_its_grid_as_golly_does() {
    const BUGS: &str = "R5,C0,M1,S34..58,B34..45,NM";
    for (suffix, size) in [
        ("T30,20", Some(Size::new(30, 20))),
        ("P30,", Some(Size::new(30, 30))),
        ("T8,20", Some(Size::new(10, 20))),
        ("T0,20", Some(Size::new(0, 20))),
        ("T", None),
    ] {
        let file = read_bytes(format!("x=1,y=1,rule={BUGS}:{suffix}\no!").as_bytes()).unwrap();
        assert_eq!(file.size, size, "{suffix}");
    }
    let small = World::bounded(Edges::Torus, 8, 20).unwrap();
    let saved = write_file(Format::Rle, &row_of(&[1]), &BUGS.parse().unwrap(), &small);
    assert_eq!(read_bytes(&saved).unwrap().size, small.size());
}

#[test]
fn birth_on_0_on_a_grid_gets_a_warning() {
    assert!(read_warnings(b"x=1,y=1,rule=B03/S23:T8,8\no!")[0].contains("emulates"));
    assert!(read_warnings(b"x=1,y=1,rule=B03/S23\no!").is_empty());
}

#[test]
fn mcell_names_its_rule_by_its_game_unless_golly_has_a_name() {
    for (keywords, rule) in [
        ("#GAME Vote for Life\n#RULE 467\n#RULE 89", "B4678/S35678"),
        ("#GAME Margolus\n#GOLLY WireWorld\n#RULE MS,D0", "WireWorld"),
        (
            "#GAME Larger than Life\n#RULE R1,C0,M0,S2..3,B3..3,NM",
            "B3/S23",
        ),
    ] {
        let file = read_bytes(format!("#MCell 4.20\n{keywords}\n#L A\n").as_bytes()).unwrap();
        assert_eq!(file.rule().unwrap().to_string(), rule);
    }
    assert_refused(
        b"#MCell 4.20\n#GAME Margolus\n#RULE MS,D0\n#L A\n",
        "line 3, column 1: the rule 'MS,D0' is of MCell's game 'Margolus'",
    );
}

#[test]
fn a_layered_apgcode_has_a_layer_for_each_bit_of_a_state() {
    let file = read_under(b"xs3_101_011", "/2/4").unwrap();
    let states = states_of(&file.pattern).into_iter().map(|(_, state)| state);
    assert!(states.eq([1, 2, 3]));
}
