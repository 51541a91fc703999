//! Reads the `.mcl` files of MCell (Mirek's Cellebration). Every line starts with a keyword, and
//! the `#L` lines hold the cells in a dialect of RLE.

use super::PatternFile;
use super::draft::{Draft, StateMeaning};
use super::position::Located;
use super::preamble::Preamble;
use super::rle::{Dialect, RunReader};
use super::text::Text;
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::{Result, quoted};
use crate::base::geometry::{BigPoint, Size};
use crate::pattern::Pattern;
use crate::world::{Edges, World};

/// Whether a line starts with one of the keywords that show a file to be MCell's.
pub(super) fn starts_with_keyword(line: &str) -> bool {
    ["#MCell", "#GAME ", "#RULE ", "#BOARD "]
        .iter()
        .any(|keyword| line.starts_with(keyword))
}

/// Whether the bytes start with `#L`, a space and the first character of a run.
pub(super) fn starts_with_cells(bytes: &[u8]) -> bool {
    let first = bytes.strip_prefix(b"#L ").and_then(<[u8]>::first);
    matches!(first, Some(b'.' | b'$' | b'A'..=b'X' | b'0'..=b'9'))
}

/// Whether a line of cells comes next.
pub(super) fn is_at_cells(text: &mut Text) -> Result<bool> {
    Ok(starts_with_cells(text.buffered_at_least("#L A".len())?))
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut draft = Draft::new(StateMeaning::Colours);
    let mut keywords = Keywords::default();
    for line in &preamble.lines {
        keywords.parse_line(line, &mut draft)?;
    }
    // The rule is needed before the cells, because it decides what their states mean.
    keywords.apply_rule(&mut draft)?;

    let mut runs = RunReader::new(Dialect::MCell, budget);
    while text.peek()?.is_some() {
        match text.buffered_at_least("#L ".len())? {
            [b'#', b'L', b' ' | b'\t', ..] => {
                text.skip("#L".len());
                runs.read_line(text, &mut draft)?;
            }
            [b'#', ..] => keywords.parse_line(&text.read_line()?, &mut draft)?,
            _ => return Err(text.expected("a line that starts with #")),
        }
        text.skip_whitespace()?;
    }
    let mut pattern = runs.finish(text)?;

    // Keywords may also come among or after the cells.
    keywords.apply_rule(&mut draft)?;
    if let Some(world) = keywords.world()? {
        draft.file.set_centred_world(&world);
    }
    if let Some(board) = draft.file.size {
        pattern = centre_on_board(pattern, board);
    }
    Ok(draft.finish(pattern))
}

/// The values of the keywords that affect a run.
#[derive(Default)]
struct Keywords {
    /// The family that the rule belongs to.
    game: Option<Located>,
    rule: Option<Located>,
    board: Option<Located>,
    wraps: bool,
}

impl Keywords {
    fn parse_line(&mut self, line: &Located, draft: &mut Draft) -> Result<()> {
        let (keyword, value) = line
            .text
            .split_once(char::is_whitespace)
            .unwrap_or((&line.text, ""));
        let value = Located {
            position: line.position,
            text: value.trim().to_owned(),
        };
        match keyword {
            "#GAME" => self.game = Some(value),
            "#RULE" | "#GOLLY" => self.rule = Some(value),
            "#BOARD" => self.board = Some(value),
            "#WRAP" => self.wraps = value.text != "0",
            "#D" | "#C" | "#N" | "#O" => draft.file.notes.add_tagged(&line.text)?,
            // The other keywords are about speed and colours.
            _ => {}
        }
        Ok(())
    }

    fn apply_rule(&self, draft: &mut Draft) -> Result<()> {
        if let Some(game) = &self.game
            && !is_supported_family(&game.text)
        {
            let rule = self.rule.as_ref().map_or("", |rule| &rule.text);
            draft.file.rule = Some(Err(game.position.error(format_args!(
                "the rule {} is of MCell's family {}, which Lifewarp does not run",
                quoted(rule),
                quoted(&game.text)
            ))));
        } else if let Some(rule) = &self.rule
            && !rule.text.is_empty()
        {
            draft.set_rule(&rule.text, rule.position)?;
        }
        Ok(())
    }

    fn world(&self) -> Result<Option<World>> {
        let Some(Located { position, text }) = &self.board else {
            return Ok(None);
        };
        let Some((width, height)) = parse_sides(text) else {
            return Err(position.error(format_args!(
                "expected a size such as 80x24, found {}",
                quoted(text)
            )));
        };
        let edges = if self.wraps {
            Edges::Torus
        } else {
            Edges::Flat
        };
        let world = World::bounded(edges, width, height).map_err(|error| position.error(error))?;
        Ok(Some(world))
    }
}

fn is_supported_family(game: &str) -> bool {
    game.eq_ignore_ascii_case("Life") || game.eq_ignore_ascii_case("Generations")
}

fn parse_sides(text: &str) -> Option<(u64, u64)> {
    let (width, height) = text.split_once(['x', 'X'])?;
    let width = width.trim().parse().ok()?;
    let height = height.trim().parse().ok()?;
    Some((width, height))
}

/// A file gives no position, and MCell puts the live cells in the middle of its board.
fn centre_on_board(pattern: Pattern, board: Size) -> Pattern {
    let Some(bounds) = pattern.bounds() else {
        return pattern;
    };
    let corner = BigPoint::new(
        centred_start(board.width, &bounds.width),
        centred_start(board.height, &bounds.height),
    );
    pattern.shifted(&corner.minus(&bounds.corner()))
}

/// Returns where a centred pattern starts along one axis, counted from the board's centre.
fn centred_start(board_side: usize, pattern_side: &Count) -> i64 {
    let spare = (board_side as u64).saturating_sub(pattern_side.at_most(u64::MAX));
    let margin = spare.div_ceil(2) as i64;
    margin - board_side as i64 / 2
}
