//! Steps a glider on a small torus, and draws it: `cargo run --example step`.

use lifewarp::{Edges, Error, Pattern, Point, Rule, Universe, World};

fn main() -> Result<(), Error> {
    let glider = Pattern::from_points(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)),
    );
    let mut universe = Universe::new(
        glider,
        Rule::default(),
        World::bounded(Edges::Torus, 12, 5)?,
    )?;
    for _ in 0..4 {
        let cells = universe.pattern()?;
        println!("generation {}", universe.generation());
        for y in 0..5 {
            println!(
                "{}",
                String::from_iter((0..12).map(|x| if cells.state(Point::new(x, y)) == 1 {
                    'O'
                } else {
                    '.'
                }))
            );
        }
        universe.advance(5)?;
    }
    Ok(())
}
