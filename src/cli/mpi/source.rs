//! A source of which each rank makes or reads only its own rows.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::geometry::BigPoint;
use crate::cli::args::SourceArgs;
use crate::cli::failure::{Failure, Result};
use crate::cli::source;
use crate::format::pbm::Header;
use crate::format::{PatternFile, Text};
use crate::pattern::{self};
use crate::store::Bitmap;
use crate::{Pattern, Seed, Size, Symmetry};

pub(super) enum Rows {
    /// Every rank holds all the cells, which are few.
    Held,
    Soup(Size, f64, Seed),
    /// A raw PBM, and the offset of its first row.
    Image(Size, PathBuf, u64),
}

/// Unless the rows are held, the document's pattern is empty, and only marks where they lie.
pub(super) fn open(args: &SourceArgs, seed: Seed) -> Result<(PatternFile, Rows)> {
    match (&args.words[..], args.soup) {
        ([name], None) if name == "-" => Err(Failure::invalid(
            "only one rank has the standard input; give a file",
        )),
        ([name], None) if is_raw_image(Path::new(name)) => {
            let open = || {
                let mut text = Text::open(File::open(name)?)?;
                let header = Header::read(&mut text)?;
                let rows = Rows::Image(header.size, name.into(), text.offset());
                Ok((header.into_file(Pattern::default())?, rows))
            };
            open().map_err(|error: Failure| error.at(name.display()))
        }
        ([], Some(density))
            if args
                .symmetry
                .is_none_or(|symmetry| symmetry == Symmetry::default()) =>
        {
            source::frame_soup(args)
                .map(|(patch, _, document)| (document, Rows::Soup(patch.size, density, seed)))
        }
        ([], Some(density)) => {
            let (patch, _, mut document) = source::frame_soup(args)?;
            args.tuning().budget.check(
                2 * pattern::bitmap_bytes(patch),
                format_args!("a symmetric {patch} soup, in each rank,"),
            )?;
            document.pattern = pattern::soup_of(
                patch,
                density,
                args.symmetry.unwrap_or_default(),
                seed,
                Some(1),
            )?;
            Ok((document, Rows::Held))
        }
        (_, density) => source::read(args, density.map(|density| (density, seed)))
            .map(|(document, _)| (document, Rows::Held)),
    }
}

fn is_raw_image(name: &Path) -> bool {
    let mut magic = [0; 2];
    name.is_file()
        && File::open(name)
            .and_then(|mut file| file.read_exact(&mut magic))
            .is_ok()
        && magic == *b"P4"
}

impl Rows {
    /// Some rows of a board that is so wide. `placed` is the document's pattern, placed on it.
    pub(super) fn take(
        &self,
        placed: Pattern,
        width: usize,
        rows: Range<usize>,
    ) -> Result<Arc<Bitmap>> {
        let top = placed
            .origin()
            .to_point()
            .map_or(0, |corner| corner.y as usize);
        let own = |size: &Size| {
            rows.start.saturating_sub(top).min(size.height)
                ..rows.end.saturating_sub(top).min(size.height)
        };
        let part = |size: &Size, cells: Bitmap| {
            Pattern::from(cells)
                .shifted(placed.origin())
                .shifted(&BigPoint::new(0, own(size).start))
        };
        let cells = match self {
            Self::Soup(size, density, seed) if !own(size).is_empty() => part(
                size,
                pattern::soup_rows(
                    Size {
                        height: own(size).len(),
                        ..*size
                    },
                    *density,
                    *seed,
                    own(size).start as u64,
                    Some(1),
                )?,
            ),
            Self::Image(size, name, start) if !own(size).is_empty() => {
                let cells = File::open(name)
                    .map_err(Failure::from)
                    .and_then(|file| Header::read_band(*size, file, *start, own(size)));
                part(size, cells.map_err(|error| error.at(name.display()))?)
            }
            _ => placed,
        };
        cells.window(&BigPoint::new(0, rows.start), Size::new(width, rows.len()))
    }
}
