//! Files as people save them, broken files, and round trips.

use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::base::error::ErrorKind;
use crate::base::geometry::{BigPoint, Point};
use crate::engine::tests::{aged, cells_of, seeded, soup, states_of};
use crate::pattern::Pattern;
use crate::world::{Edges, World, WorldKind};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

const TEXT_GLIDERS: &[&str] = &[
    "P1 3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "P1\n# Created by GIMP\n3 3\n0100\n0111\n1",
    "P1#c\n3#c\n3 ## c\n0 1 0 # 1\n001\t111",
    "\n  P1 3 3 ## Generation 4 of Conway's Game of Life by é\n 010 \n\n 001 111\n\x1a",
    "#Life 1.06\n1 0\n +2\t1\n0 2\n1 2\n2 2\n2 2\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
    "```\nRow,Column,Note\n0,1E+00,a\n1,2,b c\n2,0\n2,1\n2,2\n```\n",
    "sep=;\nMy glider;;\n;;\n\"Y\";\"X\";\n0;1;\n1;2;\n2;0;\n2.0;1.0;\n\"2\";\"2\";\n;;\n",
    "#N Glider\n#C text\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n",
    " X=9,Y=1,Rule = 23/3\n.A$\n#C between\n2\n.x $ y0\n2o! and $ more\n",
    "bo$2bo$3o",
    "#P 0 -2\n#r 23/3\nx = 0, y = 0\n2$bo$bbo$ooo!",
    "!Name: Glider\n.O\n! between\n..o  \n***",
    "#Life 1.05\n#D text\n#N\n#P 1 0\n*\n\n.*\n#P -1 2\n.***\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2\n#L .A$3A\n",
    "(1, 0)\n(2, 1) # nose\n(−0, 2)\n(1, 2)\n(2, 2)\n",
];

fn read_bytes(bytes: &[u8]) -> Result<PatternFile> {
    let mut file = read(bytes, Budget::capped(1 << 26))?;
    file.rule = file.take_rule(None)?.map(Ok);
    Ok(file)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Gives one byte a call, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn text_reads_alike_in_every_encoding_and_line_ending() {
    for text in TEXT_GLIDERS
        .iter()
        .flat_map(|text| ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)))
    {
        let marked = format!("\u{feff}{text}");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            Vec::from_iter(text.encode_utf16().flat_map(bytes))
        };
        for bytes in [
            text.clone().into_bytes(),
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(&text, u16::to_le_bytes),
            gzip(text.as_bytes()),
            gzip(&utf16(&marked, u16::to_le_bytes)),
        ] {
            let file = read(Trickle(&bytes), Budget::default()).unwrap();
            assert_eq!(
                (cells_of(&file.pattern), file.warnings),
                (GLIDER.into(), vec![]),
                "{text:?}"
            );
        }
    }
}

#[test]
fn raw_data_may_look_like_anything() {
    for (bytes, cells) in [
        (&b"P4\n3 3\n\x5f\x3f\xff"[..], &GLIDER[..]),
        (b"P4 # J\xf6rg\r\n3 3\r\n\x40\x20\xe0", &GLIDER),
        (b"P4\n3 3# c\n\x40\x20\xe0", &GLIDER),
        (b"P4\n8 2\n#\n", &[(2, 0), (6, 0), (7, 0), (4, 1), (6, 1)]),
        (b"P4\n8 2\r\n ", &[(4, 0), (6, 0), (2, 1)]),
        (b"P4 8 1 \x1a", &[(3, 0), (4, 0), (6, 0)]),
    ] {
        assert_eq!(
            cells_of(&read_bytes(bytes).unwrap().pattern),
            cells,
            "{bytes:?}"
        );
    }
}

#[test]
fn lines_may_be_longer_than_the_buffer() {
    let text = format!(
        "P1 #{}\r\n70001 1\r\n{}1",
        "c".repeat(200_000),
        "0 ".repeat(70_000)
    );
    assert_eq!(
        cells_of(&read_bytes(text.as_bytes()).unwrap().pattern),
        [(70_000, 0)]
    );
}

#[test]
fn a_tree_of_4_to_the_100_cells_stays_a_tree() {
    let levels = (4..=100).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let text = format!(
        "[M2]\n{}\n{}",
        "********$".repeat(8),
        String::from_iter(levels)
    );
    let bytes = written(
        Format::Macrocell,
        &read_bytes(text.as_bytes()).unwrap().pattern,
        &World::infinite(),
    );
    assert_eq!(
        read_bytes(&bytes).unwrap().pattern.population(),
        "4^100".parse().unwrap()
    );
}

#[test]
fn a_grid_of_digits_is_not_taken_for_triples_in_silence() {
    assert!(read_bytes(b"0 1 0\n0 0 1\n1 1 1\n").unwrap().warnings[0].contains("P1 3 3"));
    assert!(
        read_bytes(b"x y z\n0 1 0\n0 0 1\n")
            .unwrap()
            .warnings
            .is_empty()
    );
    assert!(
        read_bytes(b".X.\n..X\n")
            .unwrap_err()
            .to_string()
            .contains("only . (dead) and O (alive)")
    );
}

#[test]
fn history_marks_are_dropped_with_a_note() {
    let file = read_bytes(b"x = 5, y = 1, rule = LifeHistory\nABCDE!").unwrap();
    assert_eq!(cells_of(&file.pattern), [(0, 0), (2, 0), (4, 0)]);
    assert!(file.warnings[0].contains("odd states are alive"));
}

#[test]
fn apgcodes_skip_columns_and_strips() {
    assert_eq!(
        cells_of(&read_bytes(b"xp2_1w1x1y11zg").unwrap().pattern),
        [(0, 0), (3, 0), (7, 0), (13, 0), (0, 9)]
    );
}

#[test]
fn a_small_file_cannot_unpack_for_ever() {
    let (start, blanks) = (gzip(b"x = 1, y = 1\no"), gzip(&vec![b' '; 1 << 20]));
    let error = read_bytes(&[start, blanks.repeat(300)].concat()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("unpacks to over"),
        "{error}"
    );
}

#[test]
fn what_is_passed_over_gets_a_warning() {
    assert!(read_bytes(b"n/a,1\n2,2\n").unwrap().warnings[0].contains("'n/a,1' is passed over"));
    assert!(read_bytes(b"P1 2 1\n1 1\n1 1\n").unwrap().warnings[0].contains("2x1"));
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let cut_gzip = gzip(TEXT_GLIDERS[0].as_bytes());
    for (bytes, message) in [
        (&b" \r\n"[..], "the file is empty"),
        (
            b"P1 3 2\r\n012101",
            "line 2, column 3: expected 0 or 1 for cell 3 of row 1 in a 3x2 image, found '2'",
        ),
        (
            b"P1 3 2\r0101",
            "line 2, column 5: expected 0 or 1 for cell 2 of row 2 in a 3x2 image, found the end of",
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
        (b"P5 1 1 255 \0", "this is a grey or colour image"),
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
            "line 3, column 3: expected a count, b (dead), o (alive), $ (next row) or ! (end), found 'q'",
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
            b"x = 1, y = 1, rule = LifeHistory\nAF!",
            "line 2, column 2: state F kills",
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
        (
            b"010\n001\n",
            "line 1, column 4: expected y after x, found the end of the line; a grid of 0 and 1 needs",
        ),
        (b"xs5_33", "line 1, column 1: the apgcode has 4 cells"),
        (b"PK\x03\x04", "the file is a zip archive"),
        (
            b"Dear diary, nothing happened.\n",
            "line 1, column 1: expected ",
        ),
        (&cut_gzip[..cut_gzip.len() - 3], "the gzip data is cut off"),
        (b"\xff\xfe1\0 \x002", "the UTF-16 is cut off"),
    ] {
        let error = read_bytes(bytes).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert!(
            matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Limit),
            "{error:?}"
        );
    }
}

fn written(format: Format, pattern: &Pattern, world: &World) -> Vec<u8> {
    written_under(&"B36/S125".parse().unwrap(), format, pattern, world)
}

fn written_under(rule: &Rule, format: Format, pattern: &Pattern, world: &World) -> Vec<u8> {
    let (generation, mut bytes) = (&"2^70".parse().unwrap(), Vec::new());
    let snapshot = Snapshot {
        pattern: pattern.clone(),
        rule,
        world,
        generation,
        notes: &Notes::default(),
        budget: Budget::default(),
    };
    snapshot.write(format, &mut bytes).unwrap();
    bytes
}

/// Files in these forms are out in the world, so they must be read for ever.
#[test]
fn written_files_keep_their_form() {
    let (glider, world) = (
        Pattern::from_points(GLIDER.map(|(x, y)| Point::new(x, y))),
        World::bounded(Edges::Klein, 4, 3),
    );
    let header = "\n# lifewarp generation=1180591620717411303424 rule=B36/S125 world=klein origin=0,0\n4 3\n";
    for (format, bytes) in [
        (Format::Pbm, [b"P4", header.as_bytes(), b"\x40\x20\xe0"].concat()),
        (Format::PlainPbm, format!("P1{header}0 1 0 0\n0 0 1 0\n1 1 1 0\n").into()),
        (Format::Plaintext, ".O.\n..O\nOOO\n".into()),
        (
            Format::Rle,
            "#CXRLE Pos=-2,-1 Gen=1180591620717411303424\nx = 3, y = 3, rule = B36/S125:K4*,3\nbo$2bo$3o!\n".into(),
        ),
        (Format::Life106, "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n".into()),
    ] {
        assert_eq!(written(format, &glider, world.as_ref().unwrap()), bytes, "{format}");
    }
}

fn flat_formats() -> impl Iterator<Item = Format> {
    NAMES
        .into_iter()
        .map(|entry| entry.0)
        .filter(|&format| format != Format::Rle3)
}

fn any_format() -> impl Strategy<Value = Format> {
    prop::sample::select(Vec::from_iter(flat_formats()))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn files_round_trip(
        (width, height) in prop_oneof![(1..200usize, 1..40usize), (65_500..65_600usize, 1..3usize)],
        shift in prop::option::of((-300..300i64, -300..300i64)),
        format in any_format(),
        seed: u64,
    ) {
        let mut pattern = Pattern::from(soup(width, height, seed));
        let mut world = World::bounded(Edges::Cylinder, width as u64, height as u64).unwrap();
        if let Some((x, y)) = shift {
            (pattern, world) = (pattern.shifted(&BigPoint::new(x, y)), World::infinite());
        }
        let file = read_bytes(&written(format, &pattern, &world)).unwrap();
        let shift = match (format, world.board) {
            (Format::Plaintext, _) => pattern.bounds().map_or_else(BigPoint::default, |bounds| bounds.corner()),
            (Format::Rle | Format::Macrocell, Some(board)) => board.golly_centre().into(),
            _ => BigPoint::default(),
        };
        prop_assert_eq!(cells_of(&file.pattern.shifted(&shift)), cells_of(&pattern));
        if format.keeps_settings() {
            prop_assert_eq!(file.rule.unwrap().unwrap().to_string(), "B36/S125");
            prop_assert_eq!(file.generation, "2^70".parse().unwrap());
            prop_assert_eq!(file.world.unwrap_or(WorldKind::INFINITE), world.kind());
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn states_round_trip(states in 3..=256u16, (width, height) in (1..100usize, 1..40usize), is_rle: bool, seed: u64) {
        let (rule, pattern) = (format!("2/2a/{states}").parse().unwrap(), aged(&soup(width, height, seed).into(), states));
        let format = if is_rle { Format::Rle } else { Format::Macrocell };
        let file = read_bytes(&written_under(&rule, format, &pattern, &World::infinite())).unwrap();
        prop_assert_eq!((states_of(&file.pattern), file.rule.unwrap().unwrap()), (states_of(&pattern), rule));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn three_dimensions_round_trip(
        points in prop::collection::vec((0..70i64, 0..5i64, 0..9i64), 1..60),
        shift in prop::option::of(-99..99i64),
        is_rle3: bool,
    ) {
        let by = shift.unwrap_or(0);
        let pattern = Pattern::from_points(points.into_iter().map(|(x, y, z)| Point::new(x + by, y - by).with_z(z + by)));
        let world = if shift.is_some() { World::infinite() } else { World::bounded_3d(Edges::Flat, 70, 5, 9).unwrap() };
        let (rule, format) = ("3D4,7/5,8".parse().unwrap(), if is_rle3 { Format::Rle3 } else { Format::Life106 });
        let file = read_bytes(&written_under(&rule, format, &pattern, &world)).unwrap();
        prop_assert_eq!((states_of(&file.pattern), file.pattern.is_3d()), (states_of(&pattern), true));
        if is_rle3 {
            prop_assert_eq!((file.rule.unwrap().unwrap(), file.size), (rule, world.size()));
        }
    }
}

#[test]
fn a_png_of_any_kind_is_a_board() {
    use ::png::{BitDepth, ColorType, Encoder};
    for (colour, dark, light) in [
        (ColorType::Grayscale, &[10][..], &[250][..]),
        (ColorType::Rgb, &[0, 0, 200], &[255, 255, 0]),
        (ColorType::Rgba, &[0, 0, 0, 255], &[0, 0, 0, 0]),
    ] {
        let pixels = (0..9).flat_map(|n| {
            if GLIDER.contains(&(n % 3, n / 3)) {
                dark
            } else {
                light
            }
        });
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, 3, 3);
        encoder.set_color(colour);
        encoder.set_depth(BitDepth::Eight);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&Vec::from_iter(pixels.copied()))
            .unwrap();
        assert_eq!(cells_of(&read_bytes(&bytes).unwrap().pattern), GLIDER);
        for length in 4..bytes.len() - 24 {
            assert!(
                read_bytes(&bytes[..length])
                    .unwrap_err()
                    .to_string()
                    .contains("cut off")
            );
        }
    }
}

#[test]
fn states_are_read_as_each_format_spells_them() {
    for text in [
        "x = 3, y = 1, rule = 3/2/256\nABpAyO!",
        "#MCell 4.20\n#GAME Generations\n#RULE 3/2/256\n#L ABaAjO",
        "[M2]\n#R 3/2/256\n1 1 2 0 0\n1 25 255 0 0\n2 1 2 0 0\n",
    ] {
        let cells = states_of(&read_bytes(text.as_bytes()).unwrap().pattern);
        assert_eq!(
            Vec::from_iter(cells.iter().map(|cell| cell.1)),
            [1, 2, 25, 255],
            "{text}"
        );
    }
}

/// A small file for each reader.
fn any_sample() -> impl Strategy<Value = Vec<u8>> {
    let worlds = [
        World::infinite(),
        World::bounded(Edges::Mirror, 40, 9).unwrap(),
    ];
    let ours = worlds.iter().flat_map(|world| {
        flat_formats().map(|format| written(format, &soup(11, 5, 0).into(), world))
    });
    let others = TEXT_GLIDERS
        .iter()
        .chain(&[
            "xp15_4r4z4r4",
            "xs8_33y133",
            "3D version=1 pos=1,2,3\n#C lifewarp world=flat size=9x9x9\nx=2 y=2 z=3 rule=4555\n2o$o2/bo!",
            "1 2 3\n4 5 6",
            "x=3,y=1,rule=/2/99\nA2pB$C!",
            "[M2]\n#R /2/9\n1 1 2 0 8\n2 1 0 0 1\n",
        ])
        .map(|text| text.as_bytes().to_vec());
    prop::sample::select(Vec::from_iter(ours.chain(others)))
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn a_damaged_file_is_read_or_refused_in_one_line(
        sample in any_sample(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b' '..=b'9'], 0..3), 1..4),
    ) {
        let mut bytes = sample;
        for (index, byte, kind) in edits {
            let index = index.index(bytes.len());
            match kind {
                0 => bytes[index] = byte,
                1 => bytes.insert(index, byte),
                _ => bytes.truncate(index + 1),
            }
        }
        if let Err(error) = read_bytes(&bytes) {
            prop_assert!(matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Limit), "{:?}", error);
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
