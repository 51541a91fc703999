//! Run-length encoding, with Golly's extensions.

mod runs;
pub(super) mod space;
mod write;

use super::detect::Preamble;
use super::notes::tagged;
use super::text::{Position, Text};
use super::{Anchor, PatternFile, settings};
use crate::base::budget::Budget;
use crate::base::error::{Result, quoted};
use crate::base::geometry::{BigPoint, Size};
use crate::pattern::Pattern;
use crate::rule::Rule;
pub(super) use runs::Runs;
pub(super) use write::write;

pub(super) fn read(text: &mut Text, preamble: Preamble, budget: Budget) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    let mut header = Header::default();
    for (position, line) in &preamble.lines {
        header.take_comment(line, *position, &mut file)?;
    }
    let start = text
        .look_ahead()?
        .iter()
        .filter(|byte| byte.is_ascii_graphic());
    if matches!(Vec::from_iter(start.take(2))[..], [b'x' | b'X', b'=']) {
        let position = text.position();
        header.take_fields(&text.rest_of_line()?, position, &mut file)?;
    }

    let pattern = read_body(text, &mut header, &mut file, budget)?;
    if let Some((position, comment)) = &header.settings {
        file.apply_own_world(comment, *position)?;
    }
    file.pattern = pattern.shifted(&header.corner(file.size.map(|volume| volume.flat())));
    Ok(file)
}

/// The runs, and the comments among and after them.
fn read_body(
    text: &mut Text,
    header: &mut Header,
    file: &mut PatternFile,
    budget: Budget,
) -> Result<Pattern> {
    let mut runs = Runs::new(b'p'..=b'y', header.is_3d, budget);
    let has_end = loop {
        match runs.read_line(text, file)? {
            Some(b'!') => break true,
            Some(b'#') => {
                header.take_comment(&format!("#{}", text.rest_of_line()?), text.position(), file)?
            }
            Some(_) => {}
            None => break false,
        }
    };
    let (declared, found, unit) = if header.is_3d {
        (header.depth, runs.layers(), "layers")
    } else {
        (header.height, runs.rows(), "rows")
    };
    if !has_end && declared.is_some_and(|declared| found < declared) {
        file.warnings.push(format!(
            "there is no '!', and the {unit} end after number {found}: is it cut off?"
        ));
    }
    let pattern = runs.finish(text)?;
    while text.skip_whitespace().and_then(|()| text.peek())?.is_some() {
        file.notes.add_tagged(&text.rest_of_line()?)?;
    }
    Ok(pattern)
}

#[derive(Default)]
struct Header {
    is_3d: bool,
    /// As declared, which is only a hint.
    width: Option<u64>,
    height: Option<u64>,
    depth: Option<u64>,
    position: Option<BigPoint>,
    settings: Option<(Position, String)>,
}

impl Header {
    fn take_comment(
        &mut self,
        line: &str,
        position: Position,
        file: &mut PatternFile,
    ) -> Result<()> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            let fields = fields
                .replace(" =", "=")
                .replace("= ", "=")
                .replace(", ", ",");
            for (key, value) in fields
                .split_whitespace()
                .filter_map(|field| field.split_once('='))
            {
                match key {
                    "Pos" => {
                        self.position = Some(
                            settings::parse_offset(value).map_err(|error| position.error(error))?,
                        )
                    }
                    "Gen" => {
                        file.generation = value.parse().map_err(|error| position.error(error))?
                    }
                    _ => {}
                }
            }
            return Ok(());
        }
        let as_offset = |text: &str| {
            settings::parse_offset(&Vec::from_iter(text.split_whitespace()).join(",")).ok()
        };
        match tagged(line) {
            Some(('P' | 'R', text)) if as_offset(text).is_some() => {
                self.position = self.position.take().or(as_offset(text))
            }
            Some(('r', rule)) => file.set_rule(rule, position)?,
            Some(('R', rule)) if rule.parse::<Rule>().is_ok() => file.set_rule(rule, position)?,
            Some(('C', text)) if settings::recognises(text) => {
                self.settings = Some((position, text.into()))
            }
            _ => file
                .notes
                .add_tagged(line.strip_prefix('!').unwrap_or(line))?,
        }
        Ok(())
    }

    /// Takes the line `x = 3, y = 3, rule = B3/S23`.
    fn take_fields(&mut self, line: &str, start: Position, file: &mut PatternFile) -> Result<()> {
        let position = |part: &str| start.within(line, part);
        let mut rest = line.trim();
        while let Some((key, after)) = rest.split_once('=') {
            let (key, after) = (
                key.trim_matches(|c: char| c == ',' || c.is_whitespace()),
                after.trim_start(),
            );
            // A rule may hold commas, so it ends only where another key starts.
            let is_rule = key.eq_ignore_ascii_case("rule");
            let next_key = after
                .trim_end_matches('=')
                .find('=')
                .and_then(|equals| after[..equals].rfind(','));
            let end = if is_rule {
                next_key
            } else {
                after.find(|c: char| c == ',' || c.is_whitespace())
            };
            let value;
            (value, rest) = after.split_at(end.unwrap_or(after.len()));
            let side = || match value.trim_start_matches(['-', '+']) {
                digits
                    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
                {
                    Ok(value.parse().ok())
                }
                _ => {
                    Err(position(value)
                        .error(format_args!("expected a size, found {}", quoted(value))))
                }
            };
            match key {
                "x" | "X" => self.width = side()?,
                "y" | "Y" => self.height = side()?,
                "z" | "Z" if self.is_3d => self.depth = side()?,
                "z" | "Z" => {
                    return Err(position(key)
                        .error("expected a line '3D version=1' before a header with z"));
                }
                _ if is_rule && value.is_empty() => {}
                _ if is_rule => {
                    file.set_rule(value.trim_end_matches([',', ';']), position(value))?
                }
                _ if key.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                    file.warnings.push(format!(
                        "{}: the header's {} is ignored",
                        position(key),
                        quoted(key)
                    ));
                }
                _ => {
                    return Err(position(key)
                        .error(format_args!("expected x, y or rule, found {}", quoted(key))));
                }
            }
        }
        match rest.trim_matches(|c: char| c == ',' || c.is_whitespace()) {
            "" => Ok(()),
            extra => Err(position(extra).error(format_args!(
                "expected the header's end, found {}",
                quoted(extra)
            ))),
        }
    }

    /// Where the first cell is, in a grid of this size if there is one.
    fn corner(&self, grid: Option<Size>) -> BigPoint {
        let centring = |width: u64, height: u64| {
            BigPoint::default().minus(&BigPoint::new(width / 2, height / 2))
        };
        let fits = |side: Option<u64>, room: usize| {
            side.filter(|&side| side > 0 && (room == 0 || side <= room as u64))
        };
        match (&self.position, grid) {
            (Some(position), _) => position.clone(),
            (None, None) => BigPoint::default(),
            (None, Some(grid)) => {
                match fits(self.width, grid.width).zip(fits(self.height, grid.height)) {
                    Some((width, height)) => centring(width, height),
                    None => centring(grid.width as u64, grid.height as u64),
                }
            }
        }
    }
}
