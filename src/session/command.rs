//! Everything that a front end can ask a session to do.

use super::history::Revision;
use super::screen::Position;
use crate::base::count::Count;
use crate::base::geometry::{Point, Size};
use crate::pattern::Seed;
use crate::rule::Rule;
use crate::world::{World, WorldKind};

/// One thing for a [`Session`](super::Session) to do.
#[derive(Clone, Debug)]
pub enum Command {
    /// Pauses if the run is playing or a step is under way, and otherwise plays.
    TogglePlay,
    /// Pauses, and abandons any step that is under way.
    Pause,
    /// Stops playing, and goes one step on. The [`Pace`](super::Pace) gives the step's length.
    StepForward,
    /// Stops playing, and goes one step back.
    StepBack,
    /// Pauses, and goes to a generation. The run cannot go back beyond its start or its last
    /// edit, so generation 0 rewinds it.
    GoTo(Count),
    /// Plays faster.
    SpeedUp,
    /// Plays slower.
    SlowDown,
    /// Switches between steps of a fixed length and steps that grow with the run's age.
    ToggleExponential,
    /// Begins no more steps until [`Command::Release`], although the run still counts as playing.
    /// A front end holds the run while a dialog is open.
    Hold,
    /// Ends a [`Command::Hold`].
    Release,
    /// Abandons any step that is under way, without pausing.
    CancelStep,
    /// Takes in the background work that has finished. A tick does so too. This command lets a
    /// front end put a finished step ahead of the input that came after it.
    CollectResults,

    /// Tells the session the screen's new size.
    Resize(Size),
    /// Shows what the classic animation shows, with cell (0, 0) at the top left.
    ShowClassicView,
    /// Moves the cursor if it is shown, and otherwise the camera.
    Move(Direction),
    /// Zooms in. The cell at `about`, or else the middle one, stays where it is.
    ZoomIn {
        /// The position that stays still.
        about: Option<Position>,
    },
    /// Zooms out. The cell at `about`, or else the middle one, stays where it is.
    ZoomOut {
        /// The position that stays still.
        about: Option<Position>,
    },
    /// Fits the pattern to the screen, and stops following it.
    Fit,
    /// Fits the pattern to the screen, and starts or stops keeping it there.
    ToggleFollow,
    /// Starts or stops colouring cells by their age.
    ToggleAgeColours,
    /// In three dimensions, shows the projection and turns it.
    Turn(Direction),
    /// In three dimensions, switches between the projection and a slice, which is one layer.
    ToggleSlice,
    /// In three dimensions, shows the slice before this one.
    PreviousSlice,
    /// In three dimensions, shows the slice after this one.
    NextSlice,

    /// A button of the pointer has gone down. It draws if the cursor is shown, and otherwise takes
    /// hold of the board.
    PointerDown(Button, Position),
    /// The pointer has moved with a button down.
    PointerDrag(Button, Position),
    /// The pointer has moved with no button down. It carries the stamp, if there is one.
    PointerMove(Position),

    /// Shows the cursor and pauses, or hides the cursor and drops the stamp.
    ToggleCursor,
    /// Drops the stamp if there is one, and otherwise hides the cursor.
    Dismiss,
    /// Places the stamp if there is one, and otherwise turns the cell at the cursor on or off.
    Draw,
    /// Takes the text of a pattern file as the stamp.
    Paste(String),
    /// Takes the pattern with this index in [`gallery::entries`](crate::gallery::entries) as the
    /// stamp.
    StampFromGallery(usize),
    /// Replaces the run with the gallery's pattern of this index, in its own rule and world.
    OpenFromGallery(usize),
    /// Turns the stamp a quarter turn clockwise.
    RotateStamp,
    /// Swaps the stamp's left and right.
    MirrorStamp,
    /// Replaces the cells with random ones.
    FillWithSoup(Seed),
    /// Removes every cell.
    Clear,
    /// Changes the rule, and the world too if one is given.
    SetRule(Rule, Option<World>),
    /// Changes the kind of world, its size, or both.
    SetWorld(Option<WorldKind>, Option<Size>),
    /// Takes back the last edit, and returns to the generation at which it was made.
    Undo,
    /// Tells the session that the cells of this revision are safe in a file.
    MarkSaved(Revision),
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
}

impl Direction {
    pub(super) fn unit_step(self) -> Point {
        match self {
            Self::Left => Point::new(-1, 0),
            Self::Right => Point::new(1, 0),
            Self::Up => Point::new(0, -1),
            Self::Down => Point::new(0, 1),
        }
    }
}

/// A button of the pointer, named by what it does while the cursor is shown. While the cursor is
/// hidden, every button pans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// It draws, unless the stroke starts on a live cell. Then it erases.
    Draw,
    /// It erases.
    Erase,
    /// It drags the board.
    Pan,
}
