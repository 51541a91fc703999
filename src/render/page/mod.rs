//! The 3D view: one page that holds its script, its style and the cubes.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use super::Recorder;
use super::solid::{Cube, Solid};
use crate::base::error::Result;
use crate::universe::Universe;

/// The modules of the script, each after those that it imports.
const SCRIPTS: [&str; 4] = [
    include_str!("cubes.js"),
    include_str!("camera.js"),
    include_str!("scene.js"),
    include_str!("main.js"),
];

#[derive(Default)]
pub(super) struct Page {
    knows_rule: bool,
    solid: Solid,
    generations: Vec<String>,
}

impl Page {
    pub(super) fn new(knows_rule: bool) -> Self {
        Self {
            knows_rule,
            ..Self::default()
        }
    }
}

impl Recorder for Page {
    fn record(&mut self, universe: &Universe, _: &mut dyn Write) -> Result<()> {
        self.generations.push(universe.generation().to_string());
        self.solid.add(universe)
    }

    fn finish(&mut self, last: &Universe, sink: &mut dyn Write) -> Result<()> {
        let notes = last.notes();
        let run = json!({
            "name": notes.name,
            "author": notes.author,
            "comments": notes.comments,
            "setting": if self.knows_rule { format!("{}, {}", last.rule(), last.world()) } else { last.world().to_string() },
            "isSpatial": last.rule().is_3d(),
            "generations": self.generations,
            "counts": self.solid.counts,
            "cubes": STANDARD.encode(packed(&self.solid.cubes)?),
        });
        // A page cannot import from itself, so the modules are joined into one.
        let lines = SCRIPTS
            .iter()
            .flat_map(|script| script.lines())
            .filter(|line| !line.starts_with("import "));
        let page = include_str!("page.html")
            .replace("/* style */", include_str!("style.css"))
            .replace("/* script */", &Vec::from_iter(lines).join("\n"))
            // With no `<` in it, no text can end its element.
            .replace(
                "\"run\": null",
                &format!("\"run\": {}", run.to_string().replace('<', "\\u003c")),
            );
        Ok(sink.write_all(page.as_bytes())?)
    }
}

/// Each cube as its step from the one before, in numbers of seven bits a byte with the sign lowest. The
/// step in x comes first, doubled; if it is odd, the steps in y and z follow.
fn packed(cubes: &[Cube]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut put = |mut number: u32| {
        while number > 0x7F {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    };
    for (cube, before) in cubes.iter().zip([[0; 3]].iter().chain(cubes)) {
        let [z, y, x] = [0, 1, 2]
            .map(|axis| cube[axis] - before[axis])
            .map(|step| (step << 1 ^ step >> 31) as u32);
        put(2 * x + u32::from(y | z != 0));
        if y | z != 0 {
            put(y);
            put(z);
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes)?;
    Ok(encoder.finish()?)
}
