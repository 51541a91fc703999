//! What was read: a pattern, and all that its file says about it.

use super::golly::States;
use super::text::Position;
use super::{Notes, apgcode};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::Size;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::world::{Edges, WorldKind};

/// The content of a pattern file. `UniverseBuilder::read` makes one, and `UniverseBuilder::open`
/// starts a run from it.
///
/// ```
/// use lifewarp::Universe;
///
/// let text = "#N Blinker\n#C It turns.\nx = 3, y = 1, rule = LifeHistory\n3A!";
/// let file = Universe::builder().read(text.as_bytes())?;
/// assert_eq!(file.name(), Some("Blinker"));
/// assert_eq!(file.comments(), ["It turns."]);
/// assert!(file.warnings()[0].contains("marks are dropped"));
/// # Ok::<(), lifewarp::Error>(())
/// ```
#[derive(Debug)]
pub struct PatternFile {
    pub(crate) pattern: Pattern,
    pub(crate) anchor: Anchor,
    /// It is an error if the file names a rule that cannot run. That matters only if the caller
    /// does not choose another.
    pub(crate) rule: Option<Result<Rule>>,
    pub(super) states: States,
    /// The highest state, if that is above 1, and where in the file it first appears.
    pub(super) highest_state: Option<(u8, Position)>,
    pub(crate) world: Option<WorldKind>,
    /// The size of the file's world.
    pub(crate) size: Option<Size>,
    pub(crate) generation: Count,
    pub(crate) notes: Notes,
    pub(super) warnings: Vec<String>,
}

/// What a file's coordinates count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    /// The top left cell of the world.
    TopLeft,
    /// The top left cell of a frame of this size, such as an image's edge.
    Frame(Size),
    /// The centre of the world, as in Golly.
    Centre,
}

impl PatternFile {
    /// Cells about which nothing else is said.
    pub(super) fn new(pattern: Pattern, anchor: Anchor) -> Self {
        Self {
            pattern,
            anchor,
            rule: None,
            states: States::default(),
            highest_state: None,
            world: None,
            size: None,
            generation: Count::default(),
            notes: Notes::default(),
            warnings: Vec::new(),
        }
    }

    /// An image stands for a torus of its size.
    pub(super) fn from_image(cells: Pattern, size: Size) -> Self {
        Self {
            world: Some(Edges::Torus.into()),
            size: Some(size),
            ..Self::new(cells, Anchor::Frame(size))
        }
    }

    /// Whether some text starts as an apgcode does, such as `xq4_153`. An apgcode spells out its
    /// cells, so it can be read as if it were a file.
    pub fn is_apgcode(text: &str) -> bool {
        apgcode::recognises(text.as_bytes())
    }

    /// The cells, at the file's own coordinates.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The rule that the file names, if it names one that can run.
    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()?.as_ref().ok()
    }

    /// The size of the image, or of the bounded world that the file names.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// The generation that the cells are at. It is 0 if the file does not say.
    pub fn generation(&self) -> Count {
        self.generation.clone()
    }

    /// The pattern's name.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// Who found or made the pattern.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The lines of comment, without their marks.
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    /// What the user should know about how the file was read, though it is no error.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
