//! Runs a soup under HighLife on a Klein bottle, and prints the top left corner of the result.

use lifewarp::{Edges, Error, Point, Seed, Size, Soup, Universe};

fn main() -> Result<(), Error> {
    let builder = Universe::builder()
        .rule("HighLife".parse()?)
        .world_kind(Edges::Klein)
        .size(Size::new(1000, 1000))
        .threads(2)
        .memory(100 << 20);
    let mut universe = builder.soup(&Soup::new(Seed::new(7, 0)).density(0.35))?;
    universe.advance(500)?;
    println!("{} cells are alive", universe.population());

    let corner = Size::new(60, 20);
    let mut states = vec![0; corner.width() * corner.height()];
    universe
        .pattern()?
        .copy_states(Point::new(0, 0), corner, &mut states)?;
    for row in states.chunks(corner.width()) {
        let symbol = |&state: &u8| if state == 0 { '.' } else { 'O' };
        println!("{}", row.iter().map(symbol).collect::<String>());
    }
    Ok(())
}
