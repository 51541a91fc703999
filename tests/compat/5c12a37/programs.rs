//! Programs that were written against commit 5c12a37. Between them they use every public item of
//! that release. This file is never edited.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;

use lifewarp::{
    Analysis, Bounds, Coordinate, Count, Edges, Error, ErrorKind, Format, Outcome, Pattern, Point,
    Rule, Universe, World,
};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const ORIGIN: Point = Point::new(0, 0);

fn glider() -> Pattern {
    Pattern::from_points(GLIDER.map(|(x, y)| Point::new(x, y)))
}

#[test]
fn a_glider_laps_a_torus() -> Result<(), Error> {
    let world = World::bounded(Edges::Torus, 12, 6)?;
    let mut universe = Universe::new(glider(), Rule::default(), world.clone())?;
    universe.advance(48)?;

    assert_eq!(universe.generation(), Count::from(48));
    assert_eq!(universe.population().to_u64(), Some(5));
    assert_eq!(universe.world(), &world);
    assert_eq!(universe.rule().to_string(), "B3/S23");

    let cells: Pattern = universe.pattern()?;
    let expected = GLIDER.map(|(x, y)| (Point::new(x, y), 1u8));
    assert_eq!(cells.live_cells()?, expected);
    assert_eq!(cells.state(ORIGIN), 0);
    assert_eq!(cells.population(), 5.into());
    assert_eq!(cells.bounds(), universe.bounds());
    Ok(())
}

#[test]
fn every_kind_of_edge_runs() -> Result<(), Error> {
    let mut populations = Vec::new();
    for edges in [
        Edges::Torus,
        Edges::Flat,
        Edges::Cylinder,
        Edges::Klein,
        Edges::Mirror,
        Edges::Reflect,
    ] {
        let world = World::bounded(edges, 20, 12)?;
        let mut universe = Universe::new(glider(), "Life".parse()?, world)?;
        universe.advance(100)?;
        populations.push(universe.population().to_string());
    }
    assert_eq!(populations, ["5", "4", "4", "5", "0", "5"]);
    Ok(())
}

#[test]
fn a_glider_leaves_the_range_of_machine_words() -> Result<(), Error> {
    let mut universe = Universe::new(glider(), Rule::default(), World::infinite())?;
    let generations: Count = "2^100".parse()?;
    universe.advance_by(&generations)?;

    let bounds: Bounds = universe.bounds().unwrap();
    let x: Coordinate = bounds.x();
    assert_eq!(x.to_string(), "316912650057057350374175801344");
    assert_eq!(bounds.y().to_i64(), None);
    assert_eq!([bounds.width(), bounds.height()], [3.into(), 3.into()]);
    assert_eq!(universe.generation().to_u64(), None);
    Ok(())
}

#[test]
fn cells_live_in_three_dimensions() -> Result<(), Error> {
    let corners = (0..8).map(|n| Point::new(n % 2, n / 2 % 2).with_z(3 + n / 4));
    let world = World::bounded_3d(Edges::Flat, 8, 8, 8)?;
    let mut universe = Universe::new(Pattern::from_points(corners), "3D5..7/6".parse()?, world)?;
    universe.advance(9)?;

    let bounds = universe.bounds().unwrap();
    assert_eq!(bounds.z().to_i64(), Some(3));
    assert_eq!(bounds.depth(), 2.into());
    assert_eq!(universe.population(), 8.into());
    Ok(())
}

#[test]
fn every_format_is_written_and_read() -> Result<(), Error> {
    for (format, name) in [
        (Format::Pbm, "pbm"),
        (Format::PlainPbm, "pbm-plain"),
        (Format::Life106, "lif"),
        (Format::Rle, "rle"),
        (Format::Macrocell, "mc"),
        (Format::Plaintext, "cells"),
        (Format::Rle3, "rle3"),
    ] {
        assert_eq!(name.parse::<Format>()?, format);
        assert_eq!(format.to_string(), name);

        let rule = if format == Format::Rle3 { "3D5..7/6" } else { "B3/S23" };
        let universe = Universe::new(glider(), rule.parse()?, World::infinite())?;
        let mut file = Vec::new();
        universe.write(format, &mut file)?;
        let loaded = Universe::read(io::Cursor::new(file))?;
        assert_eq!(loaded.pattern()?.live_cells()?, glider().live_cells()?);
    }
    Ok(())
}

#[test]
fn patterns_are_identified() -> Result<(), Error> {
    let analyze = |rle: &str, max_generations| Universe::read(rle.as_bytes())?.analyze(max_generations);

    let ship: Analysis = analyze("bo$2bo$3o!", 100)?;
    assert_eq!(ship.outcome(), Outcome::Periodic);
    assert_eq!(ship.period(), Some(4));
    assert_eq!(ship.displacement(), Some(&[1i64, 1][..]));
    assert_eq!(ship.apgcode(), Some("xq4_153"));

    let methuselah = analyze("b2o$2o$bo!", 100_000)?;
    assert_eq!(methuselah.outcome(), Outcome::Settles);
    assert_eq!(methuselah.outcome().to_string(), "settles");
    assert_eq!(methuselah.lifespan(), Some(1103));
    assert_eq!(methuselah.population(), 116.into());
    let census: BTreeMap<&str, u64> = methuselah.census().collect();
    assert_eq!(census["xs4_33"], 8);

    assert_eq!(analyze("b2o$2o$bo!", 10)?.outcome(), Outcome::Unsettled);
    assert_eq!(analyze("o!", 10)?.outcome(), Outcome::Dies);
    Ok(())
}

#[test]
fn errors_are_told_apart_by_kind() {
    fn name(error: Error) -> &'static str {
        match error.kind() {
            ErrorKind::Invalid => "invalid",
            ErrorKind::Malformed => "malformed",
            ErrorKind::Limit => "limit",
            ErrorKind::Io => "io",
            ErrorKind::ClosedPipe => "closed pipe",
            ErrorKind::Interrupted => "interrupted",
            _ => "other",
        }
    }
    let from_io = |kind: io::ErrorKind| Error::from(io::Error::from(kind));
    let vast = World::bounded(Edges::Torus, 1 << 31, 1 << 31).unwrap();
    let too_large = Universe::new(Pattern::default(), Rule::default(), vast);

    assert_eq!(name("B9/S".parse::<Rule>().unwrap_err()), "invalid");
    assert_eq!(name(Universe::read(&b"P1 2 2 1"[..]).unwrap_err()), "malformed");
    assert_eq!(name(too_large.unwrap_err()), "limit");
    assert_eq!(name(from_io(io::ErrorKind::NotFound)), "io");
    assert_eq!(name(from_io(io::ErrorKind::BrokenPipe)), "closed pipe");
}

/// This test is checked by compiling it, apart from its last line.
#[test]
fn the_types_keep_their_traits() {
    fn shared<T: Debug + Send + Sync + Unpin + 'static>() {}
    fn value<T: Debug + Send + Sync + Clone + Eq>() {}
    fn key<T: Debug + Send + Sync + Copy + Eq + Hash>() {}
    fn number<T: Clone + Ord + Hash + Display>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}

    shared::<Universe>();
    shared::<Pattern>();
    value::<Analysis>();
    value::<Bounds>();
    value::<ErrorKind>();
    value::<Format>();
    value::<Rule>();
    value::<World>();
    key::<Edges>();
    key::<Outcome>();
    key::<Point>();
    number::<Count>();
    number::<Coordinate>();
    error::<Error>();

    let spellings = ["B36/S23", "23/36", "HighLife"];
    let rules: HashSet<Rule> = spellings.iter().map(|text| text.parse().unwrap()).collect();
    assert_eq!(rules.len(), 1);
}
