//! Taking, turning and placing stamps.

use super::*;

#[test]
fn a_stamp_is_shown_turned_mirrored_and_placed() {
    let mut driver = Driver::editing();
    driver.run([Command::Paste("3o$o!".into()), Command::Draw]);
    driver.run([Command::PointerMove(at(0, 1)), Command::RotateStamp]);
    driver.assert_shows(
        "**......
         .*......
         .*.ooo..
         ...o....
         ........
         ........",
    );
    // The mirrored stamp reaches over the left edge, and wraps round the torus.
    driver.run([Command::MirrorStamp, Command::Draw, Command::Dismiss]);
    driver.assert_shows(
        "o......o
         .......o
         ...ooo.o
         ...o....
         ........
         ........",
    );
}

#[test]
fn dismissing_drops_the_stamp_and_then_the_cursor() {
    let mut driver = Driver::playing(GLIDER);
    driver.run([Command::StampFromGallery(gallery_index("block"))]);
    assert!(!driver.status().is_playing);
    assert_eq!(driver.count_dots('*'), 4);
    driver.run([Command::Dismiss]);
    assert!(!driver.status().cursor.unwrap().has_stamp);
    assert_eq!(driver.notice(Command::RotateStamp), Notice::NoStamp);
    driver.run([Command::Dismiss]);
    assert_eq!(driver.status().cursor, None);
}

#[test]
fn a_stamp_for_another_rule_is_taken_with_a_notice() {
    let mut driver = Driver::editing();
    let paste = Command::Paste("x = 1, y = 1, rule = B36/S23\no!".into());
    let rule = "B36/S23".parse().unwrap();
    assert_eq!(driver.notice(paste), Notice::StampHasOtherRule(rule));
    assert_eq!(driver.count_dots('*'), 1);
}

#[test]
fn unsuitable_stamps_are_refused() {
    let mut driver = Driver::editing();
    for (text, cause) in [
        ("3o$q!", "line 1, column 4"),
        ("x = 1, y = 1\n!", "a stamp has from 1 to"),
        ("x = 2, y = 1, rule = B2/S/C3\nAB!", "found state 2"),
    ] {
        let message = driver.error_message(Command::Paste(text.into()));
        assert!(message.contains(cause), "{message}");
    }
    let problem = driver.problem(Command::StampFromGallery(gallery_index("bays-4555")));
    assert!(matches!(problem, Problem::StampIs3d));
    let message = driver.error_message(Command::StampFromGallery(usize::MAX));
    assert!(message.contains("no pattern"));
    assert!(!driver.status().cursor.unwrap().has_stamp);
}
