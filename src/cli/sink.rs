//! An output that is being written.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::destination::Destination;
use super::staged::Staged;

enum Writer {
    Plain(BufWriter<Box<dyn Write>>),
    Gzip(Box<GzEncoder<Box<dyn Write>>>),
}

pub(super) struct Sink {
    writer: Writer,
    /// Absent for a stream.
    staged: Option<Staged>,
}

impl Sink {
    pub(super) fn open(destination: &Destination) -> io::Result<Self> {
        let staged = (!destination.is_stream())
            .then(|| Staged::create(&destination.name))
            .transpose()?;
        let target: Box<dyn Write> = match &staged {
            Some(staged) => Box::new(staged.file()?),
            None if destination.is_stdout() => Box::new(io::stdout()),
            None => Box::new(File::create(&destination.name)?),
        };
        let writer = match destination.gzip {
            true => Writer::Gzip(Box::new(GzEncoder::new(target, Compression::fast()))),
            false => Writer::Plain(BufWriter::with_capacity(1 << 16, target)),
        };
        Ok(Self { writer, staged })
    }

    pub(super) fn writer(&mut self) -> &mut dyn Write {
        match &mut self.writer {
            Writer::Plain(writer) => writer,
            Writer::Gzip(writer) => writer,
        }
    }

    /// A file is then written in full, but does not appear until it is committed.
    pub(super) fn close(self) -> io::Result<Option<Staged>> {
        match self.writer {
            Writer::Plain(mut writer) => writer.flush(),
            Writer::Gzip(writer) => writer.finish()?.flush(),
        }
        .map(|()| self.staged)
    }
}
