//! Says what the pattern in a file is: `cargo run --example identify examples/bays-4555.rle3`.

use std::fs::File;

use lifewarp::{Error, Universe};

fn main() -> Result<(), Error> {
    let universe = match std::env::args_os().nth(1) {
        Some(name) => Universe::read(File::open(name)?)?,
        None => Universe::read("b2o$2o$bo!".as_bytes())?,
    };
    let analysis = universe.analyze(100_000)?;
    println!("{}", analysis.outcome());
    if let Some(lifespan) = analysis.lifespan() {
        println!("from generation {lifespan}");
    }
    if let Some((period, displacement)) = analysis.period().zip(analysis.displacement()) {
        println!("moves by {displacement:?} every {period} generations");
    }
    for (apgcode, count) in analysis.census() {
        println!("{count:6} {apgcode}");
    }
    Ok(())
}
