//! `life search --merge`, which adds up the saved results of a search's shards.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::json;
use crate::cli::failure::{Failure, Result};
use crate::{MergeError, SearchResults, Shard};

const GZIP_MAGIC: &[u8] = &[0x1F, 0x8B];
const UTF16_LE_MARK: &[u8] = &[0xFF, 0xFE];
const UTF16_BE_MARK: &[u8] = &[0xFE, 0xFF];

/// A compressed file may unpack to this many bytes. That is room for millions of kinds of object,
/// and keeps a small file from filling the memory.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

/// A shard, and the file that it was read from.
struct ShardSource<'a> {
    shard: Shard,
    path: &'a Path,
}

/// Reads and merges the files, of which there must be at least one.
pub(super) fn merge_files(paths: &[PathBuf]) -> Result<SearchResults> {
    let mut sources = Vec::new();
    let mut merged = read_file(&paths[0], &mut sources)?;
    for path in &paths[1..] {
        let results = read_file(path, &mut sources)?;
        if let Err(error) = merged.merge(&results) {
            let message = describe_conflict(&error, &paths[0], &sources);
            return Err(Failure::malformed(message).at(path.display()));
        }
    }
    Ok(merged)
}

/// Reads one file, and adds its shards to `sources`.
fn read_file<'a>(path: &'a Path, sources: &mut Vec<ShardSource<'a>>) -> Result<SearchResults> {
    let read = || json::read(&mut open_as_utf8(path)?);
    let results = read().map_err(|failure| failure.at(path.display()))?;
    for &shard in results.shards() {
        sources.push(ShardSource { shard, path });
    }
    Ok(results)
}

/// Says why a file cannot be merged, and names the earlier file that it conflicts with.
fn describe_conflict(error: &MergeError, first_path: &Path, sources: &[ShardSource]) -> String {
    if let MergeError::DifferentSearches {
        setting,
        existing,
        added,
        ..
    } = error
    {
        let first = first_path.display();
        return format!(
            "it is from another search: its {setting} is {added}, but that of {first} is {existing}"
        );
    }
    if let MergeError::OverlappingShards {
        existing, added, ..
    } = error
        && let Some(source) = sources.iter().find(|source| source.shard == *existing)
    {
        let earlier = source.path.display();
        return format!("its shard {added} overlaps shard {existing} of {earlier}");
    }
    error.to_string()
}

/// Like a pattern file, saved results may be compressed with gzip. They may also be in UTF-16,
/// which is what Windows PowerShell makes of redirected output.
fn open_as_utf8(path: &Path) -> Result<impl Read> {
    let mut source: Box<dyn Read> = Box::new(File::open(path)?);
    let mut start = first_bytes(&mut source)?;
    if start.starts_with(GZIP_MAGIC) {
        source = Box::new(Cursor::new(unpack(Cursor::new(start).chain(source))?));
        start = first_bytes(&mut source)?;
    }
    // The decoder needs a byte-order mark. Without one, UTF-16 shows in the zero half of the ASCII
    // character that JSON starts with.
    let missing_mark = match start[..] {
        [1..=255, 0] => UTF16_LE_MARK,
        [0, 1..=255] => UTF16_BE_MARK,
        _ => &[],
    };
    let bytes = missing_mark.chain(Cursor::new(start)).chain(source);
    Ok(DecodeReaderBytesBuilder::new().build(bytes))
}

fn unpack(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut decoder = MultiGzDecoder::new(source).take(MAX_UNPACKED_BYTES + 1);
    if let Err(error) = decoder.read_to_end(&mut bytes) {
        return Err(match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => {
                Failure::malformed("the gzip data is cut off or damaged")
            }
            _ => error.into(),
        });
    }
    if bytes.len() as u64 > MAX_UNPACKED_BYTES {
        let mebibytes = MAX_UNPACKED_BYTES >> 20;
        return Err(Failure::limit(format!(
            "it unpacks to over {mebibytes} MiB, which is the limit"
        )));
    }
    Ok(bytes)
}

/// Two bytes are enough to tell gzip and UTF-16.
fn first_bytes(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(2).read_to_end(&mut start)?;
    Ok(start)
}
