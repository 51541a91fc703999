//! Runs a thousand random patterns, and lists the commonest objects that they leave behind:
//! `cargo run --release --example search`.

use std::cmp::Reverse;

use lifewarp::{Error, Monitor, Search, Universe, common_name};

fn main() -> Result<(), Error> {
    let soups = 1000;
    let seed = 7;
    let results = Search::new(soups, seed).run(&Universe::builder(), &mut Monitor::new())?;

    let mut census: Vec<(&str, u64)> = results.census().collect();
    census.sort_by_key(|&(_, count)| Reverse(count));
    for (apgcode, count) in census.into_iter().take(10) {
        let name = common_name(apgcode, results.rule()).unwrap_or(apgcode);
        println!("{count:6} {name}");
    }
    Ok(())
}
