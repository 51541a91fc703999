//! Files that are wrong, damaged or endless, and the errors that they get.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{RULE, TEXT_GLIDERS, boards, formats_2d, gzip, read_bytes, rules, write_file};
use crate::base::budget::Budget;
use crate::base::error::{Error, ErrorKind, Reason};
use crate::engine::tests::{seeded, soup};
use crate::format::read;
use crate::world::{Edges, World};

/// Checks that an error whose message names a position also gives that position as its reason.
#[track_caller]
fn assert_reason_matches_message(error: &Error) {
    let message = error.to_string();
    match error.reason() {
        Reason::FileContent { line, column } => {
            let position = format!("line {line}, column {column}: ");
            // An error in a rule's definition names only its line.
            let is_in_definition = column == 1 && message.starts_with(&format!("line {line}: "));
            assert!(
                message.starts_with(&position) || is_in_definition,
                "{error:?}"
            );
        }
        Reason::Memory { .. } => {}
        _ => assert!(!message.starts_with("line "), "{error:?}"),
    }
}

#[track_caller]
pub(super) fn assert_refused(bytes: &[u8], message_start: &str) {
    let error = read_bytes(bytes).unwrap_err();
    assert!(error.to_string().starts_with(message_start), "{error}");
    assert!(
        matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Limit),
        "{error:?}"
    );
    assert_reason_matches_message(&error);
}

#[test]
fn a_small_file_cannot_unpack_for_ever() {
    let start = gzip(b"x = 1, y = 1\no");
    let mebibyte_of_blanks = gzip(&vec![b' '; 1 << 20]);
    let error = read_bytes(&[start, mebibyte_of_blanks.repeat(300)].concat()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("unpacks to over"), "{error}");
    assert!(matches!(
        error.reason(),
        Reason::FileContent { line: 2, .. }
    ));
}

#[test]
fn a_comment_cannot_go_on_for_ever() {
    let source = b"\n#C ".chain(io::repeat(b'c'));
    let error = read(source, Budget::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(matches!(
        error.reason(),
        Reason::FileContent { line: 2, .. }
    ));
}

#[test]
fn a_run_beyond_the_budget_keeps_memory_as_its_reason() {
    let error = read_bytes(b"x = 1, y = 1\n4000000000o!").unwrap_err();
    assert!(matches!(error.reason(), Reason::Memory { .. }), "{error:?}");
}

/// Each file is followed by the start of its error message.
const BAD_FILES: &[(&[u8], &str)] = &[
    (b" \r\n", "the file is empty"),
    (
        b"Code: Select all\nx = 3, y = 1\n3o!",
        "line 1, column 1: there is text above the line 'x = ...'",
    ),
    (
        b"P1 3 2\r\n012101",
        "line 2, column 3: expected 0 or 1 for cell 3 of row 1 in a 3x2 image, found '2'",
    ),
    (
        b"P1 3 2\r0101",
        "line 2, column 5: expected 0 or 1 for cell 2 of row 2 in a 3x2 image, \
         found the end of",
    ),
    (b"P1 0 2\n", "line 1, column 4: the width is 0"),
    (
        b"P1 2 -2\n",
        "line 1, column 6: expected the image's height, found '-'",
    ),
    (
        b"P1 2 99999999999999999999999\n",
        "line 1, column 6: the height is above the limit",
    ),
    (
        b"P4\n64 64\n\0\0",
        "the file is cut off in row 1 of a 64x64 image",
    ),
    (
        b"P4\n4000000000 4000000000\n\0",
        "a 4000000000x4000000000 board needs 3.5 EiB of memory",
    ),
    (b"P6 1 1 255 \0", "this is a grey or colour image"),
    (
        b"P1\n# lifewarp generation=1 rule=B9\n1 1 1",
        "line 2, column 2: bad rule 'B9'",
    ),
    (
        b"#Life 1.06\n1 2\n3\n",
        "line 3, column 2: expected y after x",
    ),
    (
        b"1 2\n3 4 5\n",
        "line 2, column 5: expected only x and y, found also '5'",
    ),
    (
        b"x,y\nNaN,0\n3,4\n",
        "line 2, column 1: expected a whole number, found 'NaN'",
    ),
    (
        b"1 2\n3 4.5\n",
        "line 2, column 3: expected a whole number, found '4.5'",
    ),
    (
        b"1 2\n\x1b[2J 4\n",
        "line 2, column 1: expected a whole number, found '\\u{1b}'",
    ),
    (
        b"1 99999999999999999999\n",
        "line 1, column 3: the coordinate '99999999999999999999' does not fit",
    ),
    (
        b"x = 3, y = 3\nbo$\n2bq!",
        "line 3, column 3: expected a count, b (dead), o (alive), $ (next row) or ! (end), \
         found 'q'",
    ),
    (
        b"x = 1, y = 1\nB!",
        "line 2, column 1: expected a state that the rule has, found state 2",
    ),
    (
        b"x = 1, y = 1, rule = 3/2/30\nApF!",
        "line 2, column 2: expected a state that the rule has, found state 30",
    ),
    (
        b"x = 1, y = 1, rule = LifeHistory\nAG!",
        "line 2, column 2: expected a state that the rule has, found state 7",
    ),
    (
        b"x = 1, y = 1\no #CXRLE Pos=a\n!",
        "line 2, column 3: 'a' is not a position",
    ),
    (
        b"x = 1, y = 1\n99999999999999999999o!",
        "line 2, column 20: the count does not fit 64 bits",
    ),
    (
        b"x = 1, y = 1\n4000000000o!",
        "line 2, column 11: the pattern needs",
    ),
    (
        b"x = 1, y = 1, rule = B3/S23:T5*,5\no!",
        "line 1, column 22: bad grid",
    ),
    (
        b"!Name: x\n.O.\n.X.\n",
        "line 3, column 2: expected . (dead) or O (alive), found 'X'",
    ),
    (
        b"[M2]\n*$\n4 1 2 0 0\n",
        "line 3, column 5: expected an earlier node, found 2",
    ),
    (
        b"[M2]\n*$\n5 1 0 0 0\n",
        "line 3, column 3: expected a node of level 4",
    ),
    (
        b"[M2]\n*$\n4 1 0 0 0\n.*$\n",
        "line 5, column 1: the file ends before the root",
    ),
    (
        b"[M2]\n99999 0 0 0 0\n",
        "line 2, column 1: level 99999 is above the limit",
    ),
    (b"xs5_33", "line 1, column 1: the apgcode has 4 cells"),
    (b"PK\x03\x04", "the file is a zip archive"),
    (
        b"Dear diary, nothing happened.\n",
        "line 1, column 1: expected ",
    ),
    (b"xp2_", "line 1, column 5: expected more of the apgcode"),
    (b"xp2_7A", "line 1, column 6: expected 0-9 or a-z"),
    // This UTF-16 is cut off within a character, which is decoded as the replacement character.
    (
        b"\xff\xfe1\0 \x002",
        "line 1, column 3: expected a whole number, found '\u{fffd}'",
    ),
];

#[test]
fn errors_name_the_cause_and_the_position() {
    for (bytes, message_start) in BAD_FILES {
        assert_refused(bytes, message_start);
    }
    let gzipped = gzip(TEXT_GLIDERS[0].as_bytes());
    assert_refused(&gzipped[..gzipped.len() - 3], "the gzip data is cut off");
}

/// Returns small files for each reader of text, and for raw PBM.
fn sample_files() -> Vec<Vec<u8>> {
    const MORE_TEXTS: &[&str] = &[
        "xp15_4r4z4r4",
        "xs8_33y133",
        "3D version=1 pos=1,2,3\n\
         #C lifewarp world=flat size=9x9x9\n\
         x=2 y=2 z=3 rule=4555\n\
         2o$o2/bo!",
        "1 2 3\n4 5 6",
        "xq4_03_3",
        "P2 2 2 255 0 255 255 0",
        "P5 2 1 999 abab",
        "x=5,y=1,rule=LifeHistory:T9,9\nABCDE!",
        rules::FILE_WITH_TABLE,
        "x=3,y=1,rule=/2/99\nA2pB$C!",
        "[M2]\n#R /2/9\n1 1 2 0 8\n2 1 0 0 1\n",
    ];
    let pattern = soup(11, 5, 0).into();
    let rule = RULE.parse().unwrap();
    let mirror = World::bounded(Edges::Mirror, 40, 9).unwrap();
    let mut files = Vec::new();
    for world in [World::infinite(), mirror] {
        for format in formats_2d() {
            files.push(write_file(format, &pattern, &rule, &world));
        }
    }
    for text in TEXT_GLIDERS.iter().chain(MORE_TEXTS).chain(boards::GLIDERS) {
        files.push(text.as_bytes().to_vec());
    }
    files
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    Replace(u8),
    Insert(u8),
    Truncate,
}

fn any_damage() -> impl Strategy<Value = Damage> {
    // Digits and punctuation are favoured, because they are the likeliest to parse.
    let any_byte = || prop_oneof![any::<u8>(), b' '..=b'9'];
    prop_oneof![
        any_byte().prop_map(Damage::Replace),
        any_byte().prop_map(Damage::Insert),
        Just(Damage::Truncate),
    ]
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_damaged_file_is_read_or_refused_in_one_line(
        mut bytes in select(sample_files()),
        edits in prop::collection::vec((any::<Index>(), any_damage()), 1..4),
    ) {
        for (index, damage) in edits {
            let index = index.index(bytes.len());
            match damage {
                Damage::Replace(byte) => bytes[index] = byte,
                Damage::Insert(byte) => bytes.insert(index, byte),
                Damage::Truncate => bytes.truncate(index + 1),
            }
        }
        if let Err(error) = read_bytes(&bytes) {
            let blames_the_file = matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Limit);
            prop_assert!(blames_the_file, "{:?}", error);
            prop_assert!(!error.to_string().contains(char::is_control));
            assert_reason_matches_message(&error);
        }
    }
}
