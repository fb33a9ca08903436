//! What a text format must provide: a draft from the start of the text, and a reader of chunks.

use crate::columns::{Profile, Refusal, Request, SAMPLE, Sample};
use crate::error::{Error, RECORD_LIMIT};
use crate::grid::Value;
use crate::io::Stream;
use crate::lines::{count_line_ends, lines};
use crate::records::{Batch, Binding, Counts, Dialect, Layout, Opening, PassedOver, Place, Standing};
use crate::text::quoted;

/// A reader of one input's records. Chunks are independent, so each worker has a copy.
pub trait TextFormat: Send + Sync {
    fn fork(&self) -> Box<dyn TextFormat>;

    /// Where a chunk probably starts in `text`, which begins anywhere and may go on. The start is
    /// at least one byte in. A wrong guess costs time, but is always found out.
    fn guess_start(&mut self, text: &[u8]) -> Option<usize>;

    /// How many bytes at the start of `text` are whole records, given that more text follows.
    fn cut(&mut self, text: &[u8]) -> usize;

    /// Adds the records in `chunk` to `batch`, and returns how many bytes they took. It stops
    /// early if the batch is full, or at a record that a guessed end has cut.
    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize;
}

/// Why a chunk ends where it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChunkEnd {
    /// The input ends there.
    Last,
    /// [`TextFormat::cut`] found the end of a record.
    Cut,
    /// [`TextFormat::guess_start`] thinks that a record ends there.
    Guessed,
}

/// Makes a format's reader, once its columns have their roles.
pub type Finish<'h> = Box<dyn FnOnce(Binding, Request<'_>) -> Box<dyn TextFormat> + 'h>;

/// How a format would read a text.
pub struct Draft<'h> {
    pub dialect: Dialect,
    pub sample: Sample,
    /// Where the records start.
    pub body: usize,
    pub header: Option<&'h [u8]>,
    pub titles: Vec<&'h [u8]>,
    /// What cut the sample short, and so is the true cause if its columns get no roles.
    pub obstacle: Option<Error>,
    pub finish: Finish<'h>,
}

pub struct Plan {
    pub layout: Layout,
    pub body: usize,
    pub format: Box<dyn TextFormat>,
    binding: Binding,
    sample: Sample,
}

impl Plan {
    /// Notes a grid that stands on `line`, outside the records: in a title, or in the `column` of a document.
    pub fn pass_over_above(&mut self, column: Option<String>, value: Value<'_>, line: u64) {
        let standing = self.binding.judge_above(value, &self.sample);
        let place = Place { line: Some(line), record: 1 };
        self.layout.passed_over.push(PassedOver { column, place, is_puzzle: false, standing, file: None });
    }

    /// Notes the grids in `opening`, which is all that stands above the records.
    fn pass_over_opening(&mut self, opening: &[u8], titles: &[&[u8]]) {
        // A grid that was written row by row has no one line.
        let line = lines(opening).position(|line| self.binding.finds_grid(line.text)).unwrap_or(0) as u64 + 1;
        let titles = titles.join(&b'\n');
        if self.binding.finds_grid(&titles) {
            return self.pass_over_above(None, Value::text(&titles), line);
        }
        let (place, standing) = (Place { line: Some(line), record: 1 }, Standing::Named);
        self.layout.passed_over.push(PassedOver { column: None, place, is_puzzle: false, standing, file: None });
    }
}

impl Draft<'_> {
    pub fn plan(self, head: Head<'_>, profiles: &[Profile], request: Request<'_>) -> Result<Plan, Refusal> {
        let Draft { dialect, sample, body, header, titles, obstacle, finish } = self;
        let (binding, mut layout) = Binding::new(&sample, profiles, dialect, request)
            .map_err(|refusal| obstacle.map_or(refusal, Refusal::Failed))?;
        let (opening, skipped) = (&head.text[..body], count_line_ends(&head.text[..body]));
        layout.opening = Opening {
            counts: Counts { records: 0, lines: skipped, skipped },
            header: header.map(<[u8]>::to_vec),
            titles: titles.iter().map(quoted).collect(),
            encoding: None,
        };
        let mut plan = Plan { layout, body, format: finish(binding.clone(), request), binding, sample };
        if plan.binding.finds_grid(opening) {
            plan.pass_over_opening(opening, &titles);
        }
        Ok(plan)
    }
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
    /// More may come, but the run should not wait for it if this is enough.
    Stalled,
    /// There is more, but it is past the limit or cannot be read.
    Cut,
    Whole,
}

impl<'a> Head<'a> {
    /// The first `length` bytes of `stream`.
    pub fn of(stream: &'a mut Stream<'_>, length: usize) -> Head<'a> {
        stream.peek(length + 1);
        let buffered = stream.buffered();
        let extent = match stream.end().filter(|_| buffered.len() <= length) {
            Some(Ok(())) => Extent::Whole,
            None if buffered.len() <= length => Extent::Stalled,
            None if length <= RECORD_LIMIT => Extent::Partial,
            _ => Extent::Cut,
        };
        let text = &buffered[..buffered.len().min(length)];
        Head { text: if extent == Extent::Stalled { crate::lines::whole_lines(text) } else { text }, extent }
    }

    /// A length to try next: enough for the sample, if the records are lines like these.
    pub fn longer(self) -> usize {
        let length = self.text.len();
        let for_sample = length / (count_line_ends(self.text) as usize).max(1) * (SAMPLE + SAMPLE / 8);
        let guess =
            if for_sample > length && for_sample < RECORD_LIMIT { for_sample.max(2 * length) } else { 8 * length };
        guess.min(RECORD_LIMIT + (96 << 10))
    }

    /// The head without a last line that may be unfinished.
    pub fn whole_lines(self) -> &'a [u8] {
        if self.extent == Extent::Whole { self.text } else { crate::lines::whole_lines(self.text) }
    }

    /// The number of the line that has the byte at `offset`.
    pub fn line_of(self, offset: usize) -> u64 {
        count_line_ends(&self.text[..offset]) + 1
    }

    /// Numbers lines for offsets that only grow, in one pass.
    pub fn line_counter(self) -> impl FnMut(usize) -> u64 + use<'a> {
        let (mut counted, mut line) = (0, 1);
        move |offset| {
            line += count_line_ends(&self.text[std::mem::replace(&mut counted, offset)..offset]);
            line
        }
    }

    /// Asks for a longer head if there is one and this held too few records.
    pub fn require_sample(self, records: usize) -> Result<(), Refusal> {
        if self.extent == Extent::Partial && records < SAMPLE { Err(Refusal::NeedMore) } else { Ok(()) }
    }
}

/// The start of the first line after the first byte of `text`, if it is certain.
pub fn next_line_start(text: &[u8]) -> Option<usize> {
    Some(crate::lines::line_at(text, 0).next).filter(|&start| start < text.len())
}
