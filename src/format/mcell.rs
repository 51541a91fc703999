//! Mirek's Cellebration (`.mcl`): keywords, and runs of cells on `#L` lines.

use super::detect::Preamble;
use super::golly::States;
use super::rle::Runs;
use super::text::{Position, Text};
use super::{Anchor, PatternFile};
use crate::base::budget::Budget;
use crate::base::count::Count;
use crate::base::error::{Result, quoted};
use crate::base::geometry::BigPoint;
use crate::pattern::Pattern;
use crate::world::{Edges, World};

#[derive(Default)]
struct Keywords {
    game: Option<(Position, String)>,
    rule: Option<(Position, String)>,
    board: Option<(Position, String)>,
    wraps: bool,
}

impl Keywords {
    fn take(&mut self, line: &str, position: Position, file: &mut PatternFile) -> Result<()> {
        let (keyword, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let value = Some((position, value.trim().to_owned()));
        match keyword {
            "#GAME" => self.game = value,
            "#RULE" | "#GOLLY" => self.rule = value,
            "#BOARD" => self.board = value,
            "#WRAP" => self.wraps = value.is_some_and(|(_, value)| value != "0"),
            "#D" | "#C" | "#N" | "#O" => file.notes.add_tagged(line)?,
            // The rest is about speed and colours.
            _ => {}
        }
        Ok(())
    }

    fn apply_rule(&self, file: &mut PatternFile) -> Result<()> {
        let rule = self.rule.clone().filter(|rule| !rule.1.is_empty());
        match self
            .game
            .clone()
            .filter(|(_, game)| !["life", "generations"].contains(&&*game.to_ascii_lowercase()))
        {
            Some((position, game)) => {
                let (rule, game) = (
                    quoted(&rule.map(|rule| rule.1).unwrap_or_default()),
                    quoted(&game),
                );
                let cause = format!(
                    "the rule {rule} is of MCell's family {game}, which Lifewarp does not run"
                );
                file.rule = Some(Err(position.error(cause)));
            }
            None => rule.map_or(Ok(()), |(position, rule)| file.set_rule(&rule, position))?,
        }
        Ok(())
    }

    fn apply_board(self, file: &mut PatternFile) -> Result<()> {
        if let Some((position, board)) = self.board {
            let sides = board
                .split_once(['x', 'X'])
                .and_then(|(w, h)| w.trim().parse().ok().zip(h.trim().parse().ok()));
            let wrong = || {
                position.error(format_args!(
                    "expected a size such as 80x24, found {}",
                    quoted(&board)
                ))
            };
            let (width, height) = sides.ok_or_else(wrong)?;
            let world = World::bounded(
                if self.wraps {
                    Edges::Torus
                } else {
                    Edges::Flat
                },
                width,
                height,
            );
            file.set_world(&world.map_err(|error| position.error(error))?);
        }
        Ok(())
    }
}

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut file = PatternFile {
        states: States::Colours,
        ..PatternFile::new(Pattern::default(), Anchor::TopLeft)
    };
    let mut keywords = Keywords::default();
    preamble
        .lines
        .iter()
        .try_for_each(|(position, line)| keywords.take(line, *position, &mut file))?;
    keywords.apply_rule(&mut file)?;
    let mut runs = Runs::new(b'a'..=b'j', false, budget);
    while text.peek()?.is_some() {
        let position = text.position();
        match text.ahead(3)? {
            [b'#', b'L', b' ' | b'\t', ..] => {
                text.skip(2);
                runs.read_line(text, &mut file)?;
            }
            [b'#', ..] => keywords.take(&text.rest_of_line()?, position, &mut file)?,
            _ => return Err(text.expected("a line that starts with #")),
        }
        text.skip_whitespace()?;
    }
    file.pattern = runs.finish(text)?;
    keywords.apply_rule(&mut file)?;
    keywords.apply_board(&mut file)?;
    // The file gives no position, and MCell puts the live cells in the middle of its board.
    if let Some((bounds, size)) = file
        .pattern
        .bounds()
        .zip(file.size.map(|volume| volume.flat()))
    {
        let start = |room: usize, length: &Count| {
            (room as u64)
                .saturating_sub(length.at_most(u64::MAX))
                .div_ceil(2) as i64
                - room as i64 / 2
        };
        let corner = BigPoint::new(
            start(size.width, &bounds.width),
            start(size.height, &bounds.height),
        );
        file.pattern = file.pattern.shifted(&corner.minus(&bounds.corner()));
    }
    Ok(file)
}
