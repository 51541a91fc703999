//! Starts a run that would never end, shows its progress, and cancels it from another thread.

use std::thread;
use std::time::Duration;

use lifewarp::{CancelToken, Count, Error, ErrorKind, Monitor, Seed, Size, Soup, Universe};

fn main() -> Result<(), Error> {
    // A soup never settles under this rule.
    let builder = Universe::builder()
        .rule("B34/S34".parse()?)
        .size(Size::new(2000, 2000));
    let mut universe = builder.soup(&Soup::new(Seed::random()))?;

    let token = CancelToken::new();
    let timer_token = token.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(300));
        timer_token.cancel();
    });

    let show = |generation: &Count| eprint!("\rgeneration {generation}");
    let mut monitor = Monitor::new().cancel_with(&token).on_progress(show);
    match universe.advance_to(&"1e30".parse()?, &mut monitor) {
        Err(error) if error.kind() == ErrorKind::Interrupted => eprintln!(", cancelled"),
        outcome => outcome?,
    }

    // The universe is whole, and could go on from here.
    println!(
        "{} cells at generation {}",
        universe.population(),
        universe.generation()
    );
    Ok(())
}
