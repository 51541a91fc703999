//! Draws Gosper's glider gun after 120 generations, as `gun.png` or as the file that is named.

use std::env;
use std::fs::File;
use std::io::{BufWriter, Write};

use lifewarp::render::{Camera, Style, Theme};
use lifewarp::{Error, Universe, gallery};

fn main() -> Result<(), Error> {
    let gun = gallery::find("gosper-gun").expect("the gallery has this gun");
    let builder = Universe::builder();
    let mut universe = builder.open(gun.read(&builder)?)?;
    universe.advance(120)?;

    let style = Style::new().theme(Theme::Dark).scale("10".parse()?);
    let camera = Camera::new(&universe, universe.bounds(), style)?;
    let name = env::args_os().nth(1).unwrap_or("gun.png".into());
    let mut file = BufWriter::new(File::create(&name)?);
    camera.write_png(&universe.pattern()?, &mut file)?;
    file.flush()?;
    println!("wrote {}", name.display());
    Ok(())
}
