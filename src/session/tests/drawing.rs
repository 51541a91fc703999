//! Drawing with the cursor and the pointer.

use super::*;

#[test]
fn drawing_at_the_cursor_turns_a_cell_on_and_off() {
    let mut driver = Driver::editing();
    driver.run([Command::Draw, Command::Move(Direction::Up), Command::Draw]);
    let cells = [Point::new(4, 2), Point::new(4, 3)].map(|point| (point, 1));
    assert_eq!(driver.cells(), cells);
    assert_eq!(driver.session.frame().unwrap().cursor, Some(cells[0].0));
    driver.run([Command::Draw]);
    assert_eq!(driver.cells(), cells[1..]);
}

#[test]
fn a_stroke_draws_lines_and_is_undone_as_a_whole() {
    let mut driver = Driver::editing();
    driver.run([
        Command::Draw,
        Command::PointerDown(Button::Draw, at(0, 3)),
        Command::PointerDrag(Button::Draw, at(3, 0)),
        Command::PointerDrag(Button::Draw, at(6, 0)),
    ]);
    driver.assert_shows(
        "...oooo.
         ..o.....
         .o......
         o...o...
         ........
         ........",
    );
    driver.run([Command::Undo]);
    assert_eq!(driver.cells(), [(Point::new(4, 3), 1)]);
}

#[test]
fn a_stroke_erases_from_a_live_cell_or_with_the_erasing_button() {
    let mut driver = Driver::editing();
    driver.run([
        Command::PointerDown(Button::Draw, at(0, 0)),
        Command::PointerDrag(Button::Draw, at(6, 0)),
        Command::PointerDown(Button::Draw, at(0, 0)),
        Command::PointerDrag(Button::Draw, at(1, 0)),
        Command::PointerDown(Button::Erase, at(7, 0)),
        Command::PointerDrag(Button::Erase, at(5, 0)),
    ]);
    assert_eq!(driver.cells(), [2, 3, 4].map(|x| (Point::new(x, 0), 1)));
}

#[test]
fn a_seed_gives_one_soup_and_clearing_removes_it() {
    let mut driver = Driver::editing();
    let fill = Command::FillWithSoup(Seed::new(1, 0));
    driver.run([fill.clone()]);
    let soup = driver.cells();
    assert!((10..40).contains(&soup.len()));
    driver.run([Command::Clear]);
    assert_eq!(driver.population(), 0);
    driver.run([fill]);
    assert_eq!(driver.cells(), soup);
}

#[test]
fn drawing_needs_a_cursor_inside_the_world() {
    let mut driver = Driver::paused(EMPTY_TORUS);
    assert!(matches!(driver.problem(Command::Draw), Problem::NoCursor));
    driver.run([Command::ToggleCursor]);
    driver.run(vec![Command::Move(Direction::Right); 4]);
    let message = driver.error_message(Command::Draw);
    assert_eq!(message, "that is outside the world");
    assert!(!driver.status().has_unsaved_edits);
}

#[test]
fn a_pattern_too_far_from_the_cursor_cannot_be_edited() {
    let mut driver = Driver::paused(GLIDER);
    let far_future = Command::GoTo("2^70".parse().unwrap());
    driver.run([far_future, Command::ToggleCursor]);
    let problem = driver.problem(Command::Draw);
    assert!(matches!(problem, Problem::TooLargeToEdit));

    driver.run([Command::ToggleCursor, Command::Fit]);
    driver.run([Command::ToggleCursor, Command::Draw]);
    assert_ne!(driver.population(), 5);
}
