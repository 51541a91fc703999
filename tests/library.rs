//! Tests of the public API, as another crate sees it.

use lifewarp::{Edges, ErrorKind, Format, Pattern, Point, Rule, Universe, World};

/// A glider, in reading order. It moves one cell right and one down every four generations.
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const GUN: &str = include_str!("../examples/gosper-gun.rle");

fn glider() -> Pattern {
    Pattern::from_points(GLIDER.map(|(x, y)| Point::new(x, y)))
}

fn glider_on_the_plane() -> Universe {
    Universe::new(glider(), Rule::default(), World::infinite()).unwrap()
}

#[test]
fn a_saved_universe_keeps_its_rule_world_generation_and_cells() {
    let rule = "HighLife".parse().unwrap();
    let world = World::bounded(Edges::Cylinder, 30, 20).unwrap();
    let mut universe = Universe::new(glider(), rule, world.clone()).unwrap();
    universe.advance(8).unwrap();
    let mut file = Vec::new();
    universe.write(Format::Pbm, &mut file).unwrap();

    let mut loaded = Universe::read(file.as_slice()).unwrap();
    loaded.advance_by(&"2^2".parse().unwrap()).unwrap();
    assert_eq!(loaded.rule().to_string(), "B36/S23");
    assert_eq!(loaded.world(), &world);
    assert_eq!(loaded.generation(), 12.into());
    assert_eq!(loaded.population(), 5.into());

    let bounds = loaded.bounds().unwrap();
    assert_eq!(bounds.x().to_i64(), Some(3));
    assert_eq!(bounds.y().to_i64(), Some(3));
    assert_eq!(bounds.width(), 3.into());

    let cells = loaded.pattern().unwrap();
    assert_eq!(cells.state(Point::new(3, 3)), 0);
    assert_eq!(cells.state(Point::new(4, 3)), 1);
}

#[test]
fn cells_are_listed_until_their_positions_outgrow_64_bits() {
    let distance = 1 << 40;
    let mut universe = glider_on_the_plane();
    universe.advance(4 << 40).unwrap();
    let moved = GLIDER.map(|(x, y)| (Point::new(x + distance, y + distance), 1));
    assert_eq!(universe.pattern().unwrap().live_cells().unwrap(), moved);

    universe.advance_by(&"2^70".parse().unwrap()).unwrap();
    let error = universe.pattern().unwrap().live_cells().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn listing_too_many_cells_is_refused() {
    let mut gun = Universe::read(GUN.as_bytes()).unwrap();
    gun.advance(1 << 60).unwrap();
    let error = gun.pattern().unwrap().live_cells().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn cells_are_listed_with_their_states() {
    let brain = Universe::read("x = 2, y = 1, rule = /2/3\nBA!".as_bytes()).unwrap();
    let cells = brain.pattern().unwrap().live_cells().unwrap();
    assert_eq!(cells, [(Point::new(0, 0), 2), (Point::new(1, 0), 1)]);
}

#[test]
fn cells_are_listed_in_3d_and_at_the_extreme_positions() {
    let points = [
        Point::new(7, 7).with_z(-3),
        Point::new(i64::MIN, 0),
        Point::new(i64::MAX, 0),
    ];
    let cells = Pattern::from_points(points).live_cells().unwrap();
    assert_eq!(cells, points.map(|point| (point, 1)));
}

/// Reads `text` and saves it, then checks that `words` survive as a comment with no effect.
fn assert_stays_a_comment(text: &str, format: Format, words: &str) {
    let universe = Universe::read(text.as_bytes()).unwrap();
    let mut file = Vec::new();
    universe.write(format, &mut file).unwrap();

    let loaded = Universe::read(file.as_slice()).unwrap();
    assert_eq!(loaded.generation(), 0.into());
    let saved_text = String::from_utf8_lossy(&file);
    for word in words.split(' ') {
        assert!(saved_text.contains(word), "{word} is not in {saved_text}");
    }
}

/// A comment line that starts with `lifewarp` holds settings. Wrapping a long comment must not
/// create such a line by accident.
#[test]
fn a_comment_stays_text_wherever_its_line_is_broken() {
    for (format, first_line, rule) in [
        (Format::Rle, "", "B3/S23"),
        (Format::Rle3, "3D version=1\n", "3D5..7/6"),
    ] {
        for padding_length in 40..80 {
            let padding = "a".repeat(padding_length);
            for words in ["lifewarp world=none", " lifewarp generation=7"] {
                let text = format!("{first_line}#C {padding} {words}\nx=1 y=1 rule={rule}\no!");
                assert_stays_a_comment(&text, format, words);
            }
        }
    }
}

#[test]
fn a_world_too_small_for_the_pattern_is_invalid() {
    let small = World::bounded(Edges::Torus, 2, 2).unwrap();
    let error = Universe::new(glider(), Rule::default(), small).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
}

#[test]
fn a_truncated_file_is_malformed() {
    let error = Universe::read("P1 2 2 1".as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
}

#[test]
fn a_world_too_large_for_memory_exceeds_a_limit() {
    let huge = World::bounded(Edges::Torus, 1 << 31, 1 << 31).unwrap();
    let error = Universe::new(glider(), Rule::default(), huge).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn values_can_cross_threads() {
    fn through_a_thread<T: Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }

    let pattern = through_a_thread(glider());
    let world = World::bounded(Edges::Flat, 9, 9).unwrap();
    // The whole `Result` crosses, so that the bounds are checked for `Error` too.
    let result = through_a_thread(Universe::new(pattern, Rule::default(), world));
    assert_eq!(result.unwrap().population(), 5.into());
}
