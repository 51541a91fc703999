//! The public API, as another crate sees it.

use lifewarp::{Edges, ErrorKind, Format, Pattern, Point, Rule, Universe, World};

fn glider() -> Pattern {
    Pattern::from_points([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)))
}

#[test]
fn a_universe_survives_a_file() {
    let world = World::bounded(Edges::Cylinder, 30, 20).unwrap();
    let mut universe = Universe::new(glider(), "HighLife".parse().unwrap(), world.clone()).unwrap();
    universe.advance(8).unwrap();
    let mut file = Vec::new();
    universe.write(Format::Pbm, &mut file).unwrap();

    let mut loaded = Universe::read(&file[..]).unwrap();
    loaded.advance_by(&"2^2".parse().unwrap()).unwrap();
    assert_eq!(
        (loaded.rule().to_string(), loaded.world()),
        ("B36/S23".into(), &world)
    );
    assert_eq!(
        (loaded.generation(), loaded.population()),
        (12.into(), 5.into())
    );
    let bounds = loaded.bounds().unwrap();
    assert_eq!(
        (bounds.x().to_i64(), bounds.y().to_i64(), bounds.width()),
        (Some(3), Some(3), 3.into())
    );
    assert_eq!(
        [3, 4].map(|x| loaded.pattern().unwrap().state(Point::new(x, 3))),
        [0, 1]
    );
}

#[test]
fn cells_are_listed_until_their_places_or_their_number_are_too_large() {
    let mut universe = Universe::new(glider(), Rule::default(), World::infinite()).unwrap();
    universe.advance(4 << 40).unwrap();
    let moved = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
        .map(|(x, y)| (Point::new(x + (1 << 40), y + (1 << 40)), 1));
    assert_eq!(universe.pattern().unwrap().live_cells().unwrap(), moved);
    universe.advance_by(&"2^70".parse().unwrap()).unwrap();
    assert_eq!(
        universe.pattern().unwrap().live_cells().unwrap_err().kind(),
        ErrorKind::Limit
    );

    let mut gun = Universe::read(include_str!("../examples/gosper-gun.rle").as_bytes()).unwrap();
    gun.advance(1 << 60).unwrap();
    assert_eq!(
        gun.pattern().unwrap().live_cells().unwrap_err().kind(),
        ErrorKind::Limit
    );

    let brain = Universe::read(&b"x = 2, y = 1, rule = /2/3\nBA!"[..]).unwrap();
    assert_eq!(
        brain.pattern().unwrap().live_cells().unwrap(),
        [(Point::new(0, 0), 2), (Point::new(1, 0), 1)]
    );
    let points = [
        Point::new(7, 7).with_z(-3),
        Point::new(i64::MIN, 0),
        Point::new(i64::MAX, 0),
    ];
    assert_eq!(
        Pattern::from_points(points).live_cells().unwrap(),
        points.map(|point| (point, 1))
    );
}

#[test]
fn a_comment_stays_text_wherever_its_line_is_broken() {
    for (rule, format) in [("B3/S23", Format::Rle), ("3D5..7/6", Format::Rle3)] {
        for (length, words) in
            (40..80).flat_map(|n| [(n, "lifewarp world=none"), (n, " lifewarp generation=7")])
        {
            let start = if format == Format::Rle3 {
                "3D version=1\n"
            } else {
                ""
            };
            let text = format!(
                "{start}#C {} {words}\nx=1 y=1 rule={rule}\no!",
                "a".repeat(length)
            );
            let mut file = Vec::new();
            Universe::read(text.as_bytes())
                .unwrap()
                .write(format, &mut file)
                .unwrap();
            assert_eq!(Universe::read(&file[..]).unwrap().generation(), 0.into());
            assert!(
                words
                    .split(' ')
                    .all(|word| String::from_utf8_lossy(&file).contains(word))
            );
        }
    }
}

#[test]
fn errors_have_kinds() {
    let small = World::bounded(Edges::Torus, 2, 2).unwrap();
    assert_eq!(
        Universe::new(glider(), Rule::default(), small)
            .unwrap_err()
            .kind(),
        ErrorKind::Invalid
    );
    assert_eq!(
        Universe::read(&b"P1 2 2 1"[..]).unwrap_err().kind(),
        ErrorKind::Malformed
    );
    let vast = World::bounded(Edges::Torus, 1 << 31, 1 << 31).unwrap();
    assert_eq!(
        Universe::new(glider(), Rule::default(), vast)
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn values_can_cross_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }
    let universe = Universe::new(
        shared(glider()),
        Rule::default(),
        World::bounded(Edges::Flat, 9, 9).unwrap(),
    );
    assert_eq!(shared(universe).unwrap().population(), 5.into());
}
