//! What a file says about its pattern, in words.

use super::settings;
use crate::base::budget::Bytes;
use crate::base::error::{Error, Result, printable};

/// The most text in a file's comments, with `LINE_BYTES` counted for each line.
const MAX_BYTES: usize = 64 << 20;
const LINE_BYTES: usize = 64;

/// Counts the comments that are kept, so that a file cannot fill memory with them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quota(usize);

impl Quota {
    pub(super) fn take(&mut self, line: &str) -> Result<()> {
        self.0 += line.len() + LINE_BYTES;
        if self.0 > MAX_BYTES {
            return Err(Error::limit(format!(
                "the comments are above the limit of {}",
                Bytes(MAX_BYTES as u64)
            )));
        }
        Ok(())
    }
}

/// Each is one line, with no control character but tabs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
    quota: Quota,
}

fn cleaned(text: &str) -> String {
    Vec::from_iter(text.trim_end().split('\t').map(printable)).join("\t")
}

/// The letter and the text of a line such as `#N Glider`.
pub(super) fn tagged(line: &str) -> Option<(char, &str)> {
    let mut rest = line.strip_prefix('#')?.chars();
    let (tag, text) = (
        rest.next().filter(char::is_ascii_alphabetic)?,
        rest.as_str(),
    );
    text.chars()
        .next()
        .is_none_or(char::is_whitespace)
        .then_some((tag, text.strip_prefix(' ').unwrap_or(text)))
}

impl Notes {
    /// Takes a line that starts with `#N`, `#O`, `#C`, `#D` or a bare `#`, or any other line as it is.
    pub(super) fn add_tagged(&mut self, line: &str) -> Result<()> {
        match tagged(line) {
            Some(('N', name)) if self.name.is_none() && !name.trim().is_empty() => {
                self.name = Some(cleaned(name.trim()))
            }
            Some(('O', author)) if self.author.is_none() => {
                self.author = Some(cleaned(author.trim()))
            }
            Some(('N' | 'O' | 'C' | 'c' | 'D', text)) => self.add_comment(text)?,
            _ => self.add_comment(
                line.strip_prefix("# ")
                    .or(line.strip_prefix('#'))
                    .unwrap_or(line),
            )?,
        }
        Ok(())
    }

    /// Takes a comment without its mark, in a format that labels the name and author in words.
    pub(super) fn add_labelled(&mut self, text: &str) -> Result<()> {
        let text = text.strip_prefix(' ').unwrap_or(text);
        match text.split_once(':') {
            Some(("Name", name)) if self.name.is_none() => self.name = Some(cleaned(name.trim())),
            Some(("Author", author)) if self.author.is_none() => {
                self.author = Some(cleaned(author.trim()))
            }
            _ => self.add_comment(text)?,
        }
        Ok(())
    }

    fn add_comment(&mut self, text: &str) -> Result<()> {
        let text = cleaned(text);
        self.quota.take(&text)?;
        // Settings belong to the file that they came in.
        if !settings::recognises(&text) {
            self.comments.push(text);
        }
        Ok(())
    }

    /// The lines to write, each with the mark for its kind: for the name, the author and a comment.
    pub(super) fn lines<'a>(
        &'a self,
        marks: [&'a str; 3],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let heads = marks
            .into_iter()
            .zip([&self.name, &self.author])
            .filter_map(|(mark, text)| Some((mark, text.as_ref()?)));
        heads
            .chain(self.comments.iter().map(move |text| (marks[2], text)))
            .map(|(mark, text)| (mark, text.as_str()))
    }

    pub(super) fn write(
        &self,
        marks: [&str; 3],
        sink: &mut impl std::io::Write,
    ) -> std::io::Result<()> {
        self.lines(marks)
            .try_for_each(|(mark, text)| writeln!(sink, "{}", format!("{mark}{text}").trim_end()))
    }
}
