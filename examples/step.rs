//! Steps a glider on a small torus, and draws it: `cargo run --example step`.

use lifewarp::{Edges, Error, Pattern, Point, Rule, Universe, World};

const WIDTH: u8 = 12;
const HEIGHT: u8 = 5;
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn main() -> Result<(), Error> {
    let glider = Pattern::from_points(GLIDER.map(|(x, y)| Point::new(x, y)));
    let torus = World::bounded(Edges::Torus, WIDTH.into(), HEIGHT.into())?;
    let mut universe = Universe::new(glider, Rule::default(), torus)?;
    for _ in 0..4 {
        println!("generation {}", universe.generation());
        draw(&universe.pattern()?);
        universe.advance(5)?;
    }
    Ok(())
}

/// Prints the board, with `O` for a live cell and `.` for a dead one.
fn draw(cells: &Pattern) {
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let state = cells.state(Point::new(x.into(), y.into()));
            print!("{}", if state == 1 { 'O' } else { '.' });
        }
        println!();
    }
}
