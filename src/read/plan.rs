//! What detection hands to the pipeline, and what a text format must provide.

use super::batch::Batch;
use super::columns::{Profile, Roles, SAMPLE};
use crate::error::Error;
use crate::finding::{HintCode, InputFormat};
use crate::grid::ByRole;
use crate::lines::count_line_ends;
use crate::text::quoted;

/// A reader of one input's records. Chunks are independent, so each worker has a copy.
pub trait TextFormat: Send + Sync {
    fn fork(&self) -> Box<dyn TextFormat>;

    /// Whether a line's start is nearly always a record's, so that workers can start anywhere.
    fn has_line_records(&self) -> bool;

    /// How many bytes at the start of `text` are whole records, given that more text follows.
    fn cut(&self, text: &[u8]) -> usize;

    /// Adds the records in `chunk` to `batch`, and returns how many bytes they took. That is all
    /// of a chunk that [`TextFormat::cut`] made. `last` says that the input ends with the chunk.
    fn decode(&mut self, chunk: &[u8], last: bool, batch: &mut Batch) -> usize;

    /// Why `text` has no end of a record within the limit.
    fn overflow(&self, _text: &[u8]) -> Error {
        Error::record_too_long()
    }
}

/// How an input was understood, for reports and for the user's eyes.
#[derive(Clone, Debug)]
pub struct Layout {
    pub format: InputFormat,
    /// The format in more detail, such as "comma-separated".
    pub dialect: String,
    pub columns: ByRole<Option<Label>>,
    pub unchecked: Vec<String>,
    pub hints: Vec<(HintCode, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub position: usize,
}

impl Layout {
    pub fn new(format: InputFormat, dialect: impl Into<String>, columns: &[Profile], roles: &Roles) -> Layout {
        let label = |column: usize| Label { name: columns[column].label(), position: columns[column].fields.start };
        Layout {
            format,
            dialect: dialect.into(),
            columns: ByRole::from_fn(|role| roles.grids[role].map(label)),
            unchecked: roles.unchecked.iter().map(|&column| columns[column].label()).collect(),
            hints: roles.hints.clone(),
        }
    }
}

/// What stands before an input's first record.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    pub bytes: usize,
    pub lines: u64,
    /// The header, with its line end.
    pub header: Option<Vec<u8>>,
    /// The other lines that had text, quoted.
    pub titles: Vec<String>,
}

impl Opening {
    pub fn new<'a>(text: &[u8], header: Option<&[u8]>, titles: impl Iterator<Item = &'a [u8]>) -> Opening {
        Opening {
            bytes: text.len(),
            lines: count_line_ends(text),
            header: header.map(<[u8]>::to_vec),
            titles: titles.map(quoted).collect(),
        }
    }
}

pub struct TextPlan {
    pub layout: Layout,
    pub opening: Opening,
    pub format: Box<dyn TextFormat>,
}

/// The start of an input, from which its layout is detected.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub text: &'a [u8],
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// More can be read.
    Partial,
    /// There is more, but it is past the limit or cannot be read.
    Cut,
    Whole,
}

/// Why detection has no plan.
pub enum Setback {
    NeedMore,
    Refused(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Setback {
        Setback::Refused(error)
    }
}

impl<'a> Head<'a> {
    /// The head without a last line that may be unfinished.
    pub fn whole_lines(self) -> &'a [u8] {
        if self.extent == Extent::Whole { self.text } else { crate::lines::whole_lines(self.text) }
    }

    /// The number of the line that has the byte at `offset`.
    pub fn line_of(self, offset: usize) -> u64 {
        count_line_ends(&self.text[..offset]) + 1
    }

    /// Asks for a longer head if there is one and this held too few records.
    pub fn require_sample(self, records: usize) -> Result<(), Setback> {
        if self.extent == Extent::Partial && records < SAMPLE { Err(Setback::NeedMore) } else { Ok(()) }
    }
}
