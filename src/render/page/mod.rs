//! Writing a solid as a web page that shows it in three dimensions. The page is a single file that
//! holds its script, its style and the cubes.

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::Recorder;
use super::solid::{Cube, Solid, X, Y, Z};
use crate::base::error::Result;
use crate::universe::Universe;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");

/// The modules of the script. Each comes after those that it imports.
const MODULES: [&str; 4] = [
    include_str!("cubes.js"),
    include_str!("camera.js"),
    include_str!("scene.js"),
    include_str!("main.js"),
];

/// The data that the page's script reads, as JSON.
#[derive(Serialize)]
struct RunData<'a> {
    name: Option<&'a str>,
    author: Option<&'a str>,
    comments: &'a [String],
    /// A caption that names the rule and the world.
    setting: String,
    #[serde(rename = "isSpatial")]
    is_3d: bool,
    generations: &'a [String],
    /// The number of cubes in each generation.
    counts: &'a [usize],
    /// The result of [`packed`], in Base64.
    cubes: String,
}

pub(super) struct Page {
    shows_rule: bool,
    solid: Solid,
    /// The number of each recorded generation. It is text, because it may be too large for a
    /// JavaScript number.
    generations: Vec<String>,
}

impl Page {
    pub(super) fn new(shows_rule: bool) -> Self {
        Self {
            shows_rule,
            solid: Solid::default(),
            generations: Vec::new(),
        }
    }

    fn to_json(&self, last: &Universe) -> io::Result<String> {
        let notes = last.notes();
        let setting = if self.shows_rule {
            format!("{}, {}", last.rule(), last.world())
        } else {
            last.world().to_string()
        };
        let data = RunData {
            name: notes.name.as_deref(),
            author: notes.author.as_deref(),
            comments: &notes.comments,
            setting,
            is_3d: last.rule().is_3d(),
            generations: &self.generations,
            counts: &self.solid.counts,
            cubes: STANDARD.encode(packed(&self.solid.cubes)?),
        };
        Ok(serde_json::to_string(&data)?)
    }
}

impl Recorder for Page {
    fn record(&mut self, universe: &Universe, _: &mut dyn Write) -> Result<()> {
        self.generations.push(universe.generation().to_string());
        self.solid.add(universe)
    }

    fn finish(&mut self, last: &Universe, sink: &mut dyn Write) -> Result<()> {
        // A pattern's comment could contain `</script>`, which would end the element early.
        let json = self.to_json(last)?.replace('<', "\\u003c");
        // The data goes in last, so that no text in it is mistaken for a placeholder.
        let page = TEMPLATE
            .replace("/* style */", STYLE)
            .replace("/* script */", &joined_script())
            .replace("\"run\": null", &format!("\"run\": {json}"));
        Ok(sink.write_all(page.as_bytes())?)
    }
}

/// The modules as one script without its imports, because a page cannot import from itself.
fn joined_script() -> String {
    let lines: Vec<&str> = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "))
        .collect();
    lines.join("\n")
}

/// Compresses the cubes. `unpack` in cubes.js undoes this.
///
/// Each cube is written as its difference from the one before. The first number is twice the
/// difference in x, plus 1 if the cube is in another row. Only then do the differences in y and z
/// follow. The result is compressed with zlib.
fn packed(cubes: &[Cube]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut previous = [0; 3];
    for &cube in cubes {
        let dx = zigzag(cube[X] - previous[X]);
        let dy = zigzag(cube[Y] - previous[Y]);
        let dz = zigzag(cube[Z] - previous[Z]);
        if dy == 0 && dz == 0 {
            push_varint(&mut bytes, 2 * dx);
        } else {
            push_varint(&mut bytes, 2 * dx + 1);
            push_varint(&mut bytes, dy);
            push_varint(&mut bytes, dz);
        }
        previous = cube;
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes)?;
    encoder.finish()
}

/// Maps 0, -1, 1, -2 and so on to 0, 1, 2, 3, so that a small number of either sign stays small.
fn zigzag(number: i32) -> u32 {
    ((number << 1) ^ (number >> 31)) as u32
}

/// Appends a number seven bits at a time, from the lowest. A byte's top bit says that more follow.
fn push_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number > 0x7F {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
