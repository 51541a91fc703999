//! Says what the pattern in a file is: `cargo run --example identify examples/bays-4555.rle3`.
//!
//! Without a file, it analyses the R-pentomino.

use std::fs::File;

use lifewarp::{Error, Universe};

const R_PENTOMINO: &str = "b2o$2o$bo!";
const MAX_GENERATIONS: u64 = 100_000;

fn main() -> Result<(), Error> {
    let universe = match std::env::args_os().nth(1) {
        Some(path) => Universe::read(File::open(path)?)?,
        None => Universe::read(R_PENTOMINO.as_bytes())?,
    };
    let analysis = universe.analyze(MAX_GENERATIONS)?;
    println!("{}", analysis.outcome());
    if let Some(lifespan) = analysis.lifespan() {
        println!("from generation {lifespan}");
    }
    if let Some(period) = analysis.period()
        && let Some(displacement) = analysis.displacement()
    {
        println!("moves by {displacement:?} every {period} generations");
    }
    // The census counts the objects that are left. An apgcode is an object's standard name.
    for (apgcode, count) in analysis.census() {
        println!("{count:6} {apgcode}");
    }
    Ok(())
}
