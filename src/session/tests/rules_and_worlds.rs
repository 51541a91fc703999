//! Changing the rule and the world.

use super::*;

#[test]
fn a_new_rule_runs_the_same_cells_and_can_be_undone() {
    let mut driver = Driver::paused(GLIDER);
    let rule = "B/S/C3".parse().unwrap();
    driver.run([Command::SetRule(rule, None), Command::StepForward]);
    assert_eq!(driver.count_dots('x'), 5);
    driver.run([Command::Undo, Command::StepForward]);
    assert_eq!(driver.cells(), cells_after(GLIDER, 1));
}

#[test]
fn a_new_world_is_shown_whole_with_its_edges() {
    let mut driver = Driver::paused("2o$2o!");
    let flat = Some(WorldKind::from(Edges::Flat));
    let problem = driver.problem(Command::SetWorld(flat, None));
    assert!(matches!(problem, Problem::WorldNeedsSize(_)));
    driver.run([Command::SetWorld(flat, Some(Size::new(2, 2)))]);
    driver.assert_shows(
        "........
         ..####..
         ..#oo#..
         ..#oo#..
         ..####..
         ........",
    );
}

#[test]
fn a_problem_pauses_the_run_and_changes_nothing_else() {
    let mut driver = Driver::playing(GLIDER);
    driver.problem(Command::SetWorld(None, Some(Size::new(2, 2))));
    let status = driver.status();
    assert!(!status.is_playing && !status.has_unsaved_edits);
    assert_eq!(status.world.size(), None);
}
