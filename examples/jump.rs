//! Takes Bill Gosper's glider gun to generation 2^100: `cargo run --example jump`.

use lifewarp::{Error, Universe};

fn main() -> Result<(), Error> {
    let mut universe = Universe::read(include_str!("gosper-gun.rle").as_bytes())?;
    universe.advance_by(&"2^100".parse()?)?;
    println!(
        "{} cells at generation {}",
        universe.population(),
        universe.generation()
    );
    Ok(())
}
