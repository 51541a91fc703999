//! RLE3, Golly's format for three dimensions.
//!
//! Its `size` is the side of the cube that Golly holds the pattern in, and says nothing of our world. That,
//! and a position that is outside the cube, go in a comment.

use std::io::Write;

use super::write::{write_runs, write_wrapped};
use super::{Header, read_body};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result, quoted};
use crate::base::geometry::{BigPoint, Point, Rect};
use crate::format::detect::Preamble;
use crate::format::text::Text;
use crate::format::{Anchor, PatternFile, Snapshot, parse_coordinate, settings};
use crate::pattern::Pattern;

/// Golly's usual cube.
const MIN_SIDE: i64 = 30;

pub(in crate::format) fn read(
    text: &mut Text,
    preamble: Preamble,
    budget: Budget,
) -> Result<PatternFile> {
    let mut file = PatternFile::new(Pattern::default(), Anchor::TopLeft);
    let mut header = Header {
        is_3d: true,
        ..Header::default()
    };
    let (start, line) = (text.position(), text.rest_of_line()?);
    let mut corner = Point::default();
    for (key, value) in line
        .split_whitespace()
        .filter_map(|field| field.split_once('='))
    {
        let at_value = |error| start.within(&line, value).error(error);
        match key {
            "version" if value != "1" => {
                return Err(at_value(Error::invalid(format!(
                    "expected version 1, found {}",
                    quoted(value)
                ))));
            }
            "pos" => corner = parse_point(value).map_err(at_value)?,
            "gen" => file.generation = value.parse().map_err(at_value)?,
            _ => {}
        }
    }
    for (position, line) in preamble.lines.iter().chain(&Preamble::read(text)?.lines) {
        header.take_comment(line, *position, &mut file)?;
    }
    if matches!(text.peek()?, Some(b'x' | b'X')) {
        let position = text.position();
        header.take_fields(&text.rest_of_line()?, position, &mut file)?;
    }
    let pattern = read_body(text, &mut header, &mut file, budget)?;
    if let Some((position, comment)) = &header.settings {
        settings::apply(comment, &mut file).map_err(|error| position.error(error))?;
        if let Some(place) = comment
            .split_whitespace()
            .find_map(|field| field.strip_prefix("pos="))
        {
            corner = parse_point(place).map_err(|error| position.error(error))?;
        }
    }
    let too_far = || Error::limit("the place of a layer does not fit 64 bits").at(start);
    file.pattern = pattern
        .raised(corner.z)
        .ok_or_else(too_far)?
        .shifted(&corner.into());
    Ok(file)
}

fn parse_point(text: &str) -> Result<Point> {
    match text
        .split(',')
        .map(parse_coordinate)
        .collect::<Result<Vec<_>>>()?[..]
    {
        [x, y, z] => Ok(Point::new(x, y).with_z(z)),
        _ => Err(Error::invalid(format!(
            "expected a position such as 1,2,3, found {}",
            quoted(text)
        ))),
    }
}

pub(in crate::format) fn write(snapshot: &Snapshot, sink: &mut impl Write) -> Result<()> {
    let Snapshot {
        pattern,
        rule,
        world,
        generation,
        notes,
        ..
    } = snapshot;
    let rect = pattern.bounds().and_then(|bounds| bounds.to_rect());
    let Rect { low, high } = rect.unwrap_or(Rect::new([0, -1], [0, -1]).in_layers([0, -1]));
    let (first, last) = ([low.x, low.y, low.z], [high.x, high.y, high.z]);
    let [width, height, depth] =
        [0, 1, 2].map(|axis| i128::from(last[axis]) - i128::from(first[axis]) + 1);
    let own = world
        .size()
        .map(|volume| volume.width.max(volume.height).max(volume.layers()) as i128);
    let side = own.unwrap_or(width.max(height).max(depth).max(MIN_SIDE.into()));
    let is_inside = (0..3).all(|axis| first[axis] >= 0 && i128::from(last[axis]) < side);
    let [x, y, z] = if is_inside {
        first.map(i128::from)
    } else {
        [width, height, depth].map(|length| (side - length) / 2)
    };
    writeln!(
        sink,
        "3D version=1 size={side} pos={x},{y},{z} gen={generation}"
    )?;
    notes
        .lines(["#N ", "#O ", "#C "])
        .try_for_each(|(mark, text)| write_wrapped(mark, text, sink))?;
    if let Some(volume) = world.size() {
        writeln!(sink, "#C {} size={volume}", settings::world_line(world))?;
    } else if !is_inside {
        writeln!(
            sink,
            "#C {} pos={},{},{}",
            settings::world_line(world),
            low.x,
            low.y,
            low.z
        )?;
    }
    writeln!(sink, "x={width} y={height} z={depth} rule={rule}")?;
    write_runs(snapshot, &BigPoint::from(low), low.z, sink)
}
