//! Undoing edits, and knowing which are saved.

use super::*;

#[test]
fn undo_returns_to_the_edited_generation_and_its_past() {
    let mut driver = Driver::paused(GLIDER);
    driver.run([
        Command::GoTo(8.into()),
        Command::Clear,
        Command::StepForward,
    ]);
    driver.run([Command::GoTo(0.into())]);
    assert_eq!(driver.generation(), 8);

    driver.run([Command::Undo]);
    assert_eq!(driver.cells(), cells_after(GLIDER, 8));
    driver.run([Command::GoTo(0.into())]);
    assert_eq!(driver.cells(), cells_after(GLIDER, 0));
    let message = driver.error_message(Command::Undo);
    assert_eq!(message, "there is nothing to undo");
}

#[test]
fn only_the_saved_revision_counts_as_saved() {
    let mut driver = Driver::editing();
    driver.run([Command::Draw]);
    let revision = driver.session.export().unwrap().revision;
    driver.run([Command::Draw, Command::MarkSaved(revision)]);
    assert!(driver.status().has_unsaved_edits);
    driver.run([Command::Undo]);
    assert!(!driver.status().has_unsaved_edits);
    // This edit is the first again, but it is not the one that was saved.
    driver.run([Command::Undo, Command::Clear]);
    assert!(driver.status().has_unsaved_edits);
}

#[test]
fn opening_a_gallery_pattern_leaves_edits_as_saved_or_unsaved() {
    let open = Command::OpenFromGallery(gallery_index("block"));
    let mut driver = Driver::editing();
    driver.run([open.clone()]);
    let status = driver.status();
    assert_eq!(status.name.as_deref(), Some("block"));
    assert!(status.is_playing && status.cursor.is_none() && !status.has_unsaved_edits);
    driver.run([Command::Clear, open]);
    assert!(driver.status().has_unsaved_edits);
}
