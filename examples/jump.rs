//! Takes Bill Gosper's glider gun to generation 2^100: `cargo run --example jump`.

use lifewarp::{Error, Universe};

const GOSPER_GUN: &str = include_str!("gosper-gun.rle");

fn main() -> Result<(), Error> {
    let mut universe = Universe::read(GOSPER_GUN.as_bytes())?;

    // This count does not fit in 64 bits, so it is parsed from text.
    let generations = "2^100".parse()?;
    universe.advance_by(&generations)?;

    let population = universe.population();
    let generation = universe.generation();
    println!("{population} cells at generation {generation}");
    Ok(())
}
