//! Tests of reading: files as people save them.

mod bad_files;
mod boards;
mod rules;

use std::io::{self, Cursor, Read, Write};

use ::png::{BitDepth, ColorType, Encoder};

use super::{Format, Notes, PatternFile, Snapshot, Text, pbm, read};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::engine::tests::{cells_of, states_of};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::World;

/// The files that the tests write have this rule and generation, unless a test says otherwise.
pub(super) const RULE: &str = "B36/S125";
pub(super) const GENERATION: &str = "2^70";

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Each of these texts holds `GLIDER`, and is read without a warning.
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

/// Reads a file within 64 MiB, and checks its rule against its cells as starting a run would.
pub(super) fn read_bytes(bytes: &[u8]) -> Result<PatternFile> {
    let mut file = read(bytes, Budget::capped(64 << 20))?;
    file.rule = file.take_rule(None)?.map(Ok);
    Ok(file)
}

fn read_cells(bytes: &[u8]) -> Vec<(i64, i64)> {
    cells_of(&read_bytes(bytes).unwrap().pattern)
}

fn read_warnings(bytes: &[u8]) -> Vec<String> {
    read_bytes(bytes).unwrap().warnings
}

pub(super) fn write_file(format: Format, pattern: &Pattern, rule: &Rule, world: &World) -> Vec<u8> {
    let snapshot = Snapshot {
        pattern: pattern.clone(),
        rule,
        world,
        generation: &GENERATION.parse().unwrap(),
        notes: &Notes::default(),
        budget: Budget::default(),
    };
    let mut bytes = Vec::new();
    snapshot.write(format, &mut bytes).unwrap();
    bytes
}

pub(super) fn formats_2d() -> Vec<Format> {
    Format::all()
        .filter(|&format| format != Format::Rle3)
        .collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Returns the text in each Unicode encoding, with and without a byte-order mark, and gzipped.
fn in_every_encoding(text: &str) -> [Vec<u8>; 8] {
    let utf16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    };
    let with_bom = format!("\u{feff}{text}");
    [
        text.as_bytes().to_vec(),
        with_bom.as_bytes().to_vec(),
        utf16(&with_bom, u16::to_le_bytes),
        utf16(&with_bom, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        gzip(text.as_bytes()),
        gzip(&utf16(&with_bom, u16::to_le_bytes)),
    ]
}

/// A source that gives one byte for each call, as a slow pipe may.
struct OneByteReader<'a>(&'a [u8]);

impl Read for OneByteReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

#[test]
fn text_reads_alike_in_every_encoding_and_line_ending() {
    for text in TEXT_GLIDERS.iter().chain(boards::GLIDERS) {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = text.replace('\n', line_end);
            for bytes in in_every_encoding(&text) {
                let file = read(OneByteReader(&bytes), Budget::default());
                let file = file.unwrap_or_else(|error| panic!("{text:?}: {error}"));
                assert_eq!(cells_of(&file.pattern), GLIDER, "{text:?}");
                assert!(file.warnings.is_empty(), "{text:?}: {:?}", file.warnings);
            }
        }
    }
}

#[test]
fn notes_read_alike_in_every_encoding() {
    // In UTF-16 the rocket is a surrogate pair, and in a long comment one straddles two buffers.
    let comment = "a\u{1F680}".repeat(30_000);
    for bytes in in_every_encoding(&format!("#O Jörg\n#C {comment}\nbo$2bo$3o!")) {
        let file = read_bytes(&bytes).unwrap();
        assert_eq!(file.author(), Some("Jörg"));
        assert!(file.comments() == [comment.as_str()]);
    }
}

#[test]
fn latin_1_is_read_even_after_a_utf_8_byte_order_mark() {
    for start in [&b""[..], b"\xef\xbb\xbf"] {
        let file = read_bytes(&[start, b"#O J\xf6rg\nbo$2bo$3o!"].concat()).unwrap();
        assert_eq!(file.author(), Some("Jörg"));
    }
}

#[test]
fn raw_data_may_look_like_anything() {
    for (bytes, cells) in [
        (&b"P4\n3 3\n\x5f\x3f\xff"[..], &GLIDER[..]),
        (b"P4 # J\xf6rg\r\n3 3\r\n\x40\x20\xe0", &GLIDER),
        (b"P4\n3 3# c\n\x40\x20\xe0", &GLIDER),
        (b"\xef\xbb\xbfP4\n3 3\n\x40\x20\xe0", &GLIDER),
        (b"P4\n8 2\n#\n", &[(2, 0), (6, 0), (7, 0), (4, 1), (6, 1)]),
        (b"P4\n8 2\r\n ", &[(4, 0), (6, 0), (2, 1)]),
        (b"P4 8 1 \x1a", &[(3, 0), (4, 0), (6, 0)]),
        (b"P4 1 2 \xff\xfe", &[(0, 0), (0, 1)]),
    ] {
        assert_eq!(read_cells(bytes), cells, "{bytes:?}");
    }
}

#[test]
fn a_band_of_a_raw_image_holds_only_its_own_rows() {
    let image = b"P4\n# c\n3 3\n\x40\x20\xe0";
    let mut text = Text::open(&image[..]).unwrap();
    let size = pbm::Header::read(&mut text).unwrap().size;
    let read_band = |bytes| pbm::Header::read_band(size, Cursor::new(bytes), text.offset(), 1..3);

    let band = read_band(&image[..]).unwrap();
    assert_eq!(cells_of(&band.into()), [(2, 0), (0, 1), (1, 1), (2, 1)]);
    let error = read_band(&image[..image.len() - 1]).err().unwrap();
    assert!(error.to_string().contains("cut off in row 3"), "{error}");
}

#[test]
fn lines_may_be_longer_than_the_buffer() {
    let comment = "c".repeat(200_000);
    let dead_cells = "0 ".repeat(70_000);
    let text = format!("P1 #{comment}\r\n70001 1\r\n{dead_cells}1");
    assert_eq!(read_cells(text.as_bytes()), [(70_000, 0)]);
}

#[test]
fn apgcodes_skip_columns_and_strips() {
    assert_eq!(
        read_cells(b"xp2_1w1x1y11zg"),
        [(0, 0), (3, 0), (7, 0), (13, 0), (0, 9)]
    );
}

#[test]
fn states_are_read_as_each_format_spells_them() {
    for text in [
        "x = 3, y = 1, rule = 3/2/256\nABpAyO!",
        "#r 3/2/256\nA$B$pA$yO!",
        "#r 3/2/256\nABpAyO!",
        "#MCell 4.20\n#GAME Generations\n#RULE 3/2/256\n#L ABaAjO",
        "[M2]\n#R 3/2/256\n1 1 2 0 0\n1 25 255 0 0\n2 1 2 0 0\n",
    ] {
        let cells = states_of(&read_bytes(text.as_bytes()).unwrap().pattern);
        let states: Vec<u8> = cells.iter().map(|&(_, state)| state).collect();
        assert_eq!(states, [1, 2, 25, 255], "{text}");
    }
}

/// Draws `GLIDER` with the given samples for a dark and a light pixel.
fn glider_png(colour: ColorType, dark: &[u8], light: &[u8]) -> Vec<u8> {
    let mut pixels = Vec::new();
    for y in 0..3 {
        for x in 0..3 {
            let is_alive = GLIDER.contains(&(x, y));
            pixels.extend_from_slice(if is_alive { dark } else { light });
        }
    }
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, 3, 3);
    encoder.set_color(colour);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn a_png_in_grey_or_colour_is_a_board_unless_it_is_cut_off() {
    // The last bytes are checksums and the closing chunk, without which the pixels are still whole.
    const TRAILER_BYTES: usize = 24;
    for bytes in [
        glider_png(ColorType::Grayscale, &[10], &[250]),
        glider_png(ColorType::GrayscaleAlpha, &[10, 255], &[10, 0]),
        glider_png(ColorType::Rgb, &[0, 0, 200], &[255, 255, 0]),
        glider_png(ColorType::Rgba, &[0, 0, 0, 255], &[0, 0, 0, 0]),
    ] {
        assert_eq!(read_cells(&bytes), GLIDER);
        for length in b"\x89PNG".len()..bytes.len() - TRAILER_BYTES {
            let error = read_bytes(&bytes[..length]).unwrap_err();
            assert!(error.to_string().contains("cut off"), "{error}");
        }
    }
}

#[test]
fn what_is_ignored_gets_a_warning() {
    assert!(read_warnings(b"n/a,1\n2,2\n")[0].contains("'n/a,1' is passed over"));
    assert!(read_warnings(b"P1 2 1\n1 1\n1 1\n")[0].contains("2x1"));
}
