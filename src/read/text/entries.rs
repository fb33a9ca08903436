//! Reads a text in which a line's meaning depends on the lines before it: pairs in turn, and a table with remarks.
//!
//! A worker that started in the middle could not know what came before, so such a text is read as a stream.

use super::format::{ChunkEnd, TextFormat};
use crate::delimited::unclosed_quote;
use crate::detect::columns::Name;
use crate::detect::layout::turns::{are_in_turn, has_blanks, is_answer_to, may_be_in_turn};
use crate::detect::{Request, Sample};
use crate::finding::Malformation;
use crate::grid::{Notation, Spelling, Value};
use crate::lines::{count_line_ends, lines, whole_lines};
use crate::records::{Batch, Binding, Fields, Frame, Standing};

/// A row of a table or a block, or the line of words that stands in its place.
pub struct Entry {
    /// Where its own lines start and end.
    pub start: usize,
    pub end: usize,
    /// Where a split starts to copy it. A block takes its title along.
    pub copied_from: usize,
    /// Its first field.
    pub value: Option<(Vec<u8>, Notation)>,
    pub malformation: Option<Malformation>,
}

impl Entry {
    fn value(&self) -> Option<Value<'_>> {
        self.value.as_ref().map(|(text, notation)| Value { text, notation: *notation })
    }
}

/// What follows a place in a text.
pub enum Next {
    Entry(Entry),
    /// Only lines to skip.
    Nothing,
    UnclosedQuote,
}

/// A format whose entries can be taken one at a time.
pub trait Entries: Clone + Send + Sync + 'static {
    /// The first entry from `start` on. Unless `text` is `complete`, only one that no further text could change.
    fn next(&mut self, text: &[u8], start: usize, complete: bool) -> Next;

    /// Searches lines that are skipped. Returns the number of the first with a grid in a comment, from 0.
    fn search_skipped(&mut self, lines: &[u8]) -> Option<u64>;

    fn binding(&mut self) -> &mut Binding;

    /// Adds `entry` to `batch` as a record of its own. A format with more than one field reads them from `text`.
    fn read_alone(&mut self, text: &[u8], entry: &Entry, batch: &mut Batch) {
        let (span, lines) = (entry.copied_from..entry.end, count_line_ends(&text[entry.start..entry.end]));
        let frame = Frame { span, lines, malformation: entry.malformation.clone(), is_too_wide: false };
        self.binding().read(&Values(&[entry.value()]), &frame, batch);
    }
}

/// The sample of a lone column as two columns, if its puzzles and solutions take turns.
pub fn sample_in_turn(lone: &Sample, request: Request<'_>) -> Option<Sample> {
    let spelling = request.spelling();
    let value = |record: usize| lone.field(record, 0).unwrap_or(Value::text(b""));
    let is_unnamed = matches!(&lone.names[..], [name] if !name.is_label() && !name.is_of_predictions());
    if !is_unnamed || !may_be_in_turn(request) || !are_in_turn((0..lone.len()).map(value), spelling) {
        return None;
    }
    let (mut pairs, mut open) = (Sample::new(vec![Name::default(); 2]), None);
    for record in 0..lone.len() {
        if !open.take().is_some_and(|puzzle| is_answer_to(puzzle, value(record), spelling)) {
            pairs.add_record(lone.line(record));
            open = has_blanks(value(record), spelling).then(|| value(record));
        }
        pairs.set(pairs.len() - 1, usize::from(open.is_none()), value(record));
    }
    Some(pairs)
}

#[derive(Clone)]
pub struct EntryReader<E> {
    pub entries: E,
    pub spelling: Spelling,
    pub is_in_turn: bool,
}

/// One record: an entry, and its solution if it is a puzzle that has one.
struct Taken(Entry, Option<Entry>);

impl Taken {
    fn end(&self) -> usize {
        self.1.as_ref().unwrap_or(&self.0).end
    }
}

impl<E: Entries> EntryReader<E> {
    /// `Err` has what stands in place of a record.
    fn take(&mut self, text: &[u8], start: usize, complete: bool) -> Result<Taken, Next> {
        let first = match self.entries.next(text, start, complete) {
            Next::Entry(first) => first,
            other => return Err(other),
        };
        let Some(puzzle) = first.value().filter(|&value| self.is_in_turn && has_blanks(value, self.spelling)) else {
            return Ok(Taken(first, None));
        };
        let second = match self.entries.next(text, first.end, complete) {
            Next::Entry(next) => next.value().is_none_or(|it| is_answer_to(puzzle, it, self.spelling)).then_some(next),
            other if !complete => return Err(other),
            _ => None,
        };
        Ok(Taken(first, second))
    }

    fn skip(&mut self, text: &[u8], batch: &mut Batch) {
        if text.is_empty() {
            return;
        }
        let commented_out = self.entries.search_skipped(text);
        skip_lines(lines(text).count() as u64, commented_out, batch);
    }

    fn read_pair(&mut self, text: &[u8], Taken(first, second): &Taken, batch: &mut Batch) {
        let mut values = [None, first.value()];
        if first.value().is_some_and(|value| has_blanks(value, self.spelling)) {
            values = [first.value(), second.as_ref().and_then(Entry::value)];
        }
        let end = second.as_ref().unwrap_or(first).end;
        if let Some(second) = second.as_ref().filter(|second| second.start > first.end) {
            let commented_out = self.entries.search_skipped(&text[first.end..second.start]);
            skip_lines(0, commented_out.map(|_| 0), batch);
        }
        let frame = Frame {
            span: first.copied_from..end,
            lines: count_line_ends(&text[first.start..end]),
            malformation: first
                .malformation
                .as_ref()
                .or(second.as_ref().and_then(|it| it.malformation.as_ref()))
                .cloned(),
            is_too_wide: false,
        };
        self.entries.binding().read(&Values(&values), &frame, batch);
    }
}

/// Counts `count` lines as skipped. `commented_out` is the first of them that has a grid in a comment, from 0.
#[inline]
pub fn skip_lines(count: u64, commented_out: Option<u64>, batch: &mut Batch) {
    let before = commented_out.unwrap_or(0);
    if commented_out.is_some() {
        batch.skip_lines(before);
        batch.note_other_grid(None, Standing::Named, false);
    }
    batch.skip_lines(count - before);
}

/// The fields of a record, where each is a value already.
pub struct Values<'a>(pub &'a [Option<Value<'a>>]);

impl Fields for Values<'_> {
    fn stored(&self, _: usize) -> Option<&[u8]> {
        None
    }

    fn value<'a>(&'a self, field: usize, _: Spelling, _: &'a mut Vec<u8>) -> Option<Value<'a>> {
        *self.0.get(field)?
    }
}

impl<E: Entries> TextFormat for EntryReader<E> {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn guess_start(&mut self, _: &[u8]) -> Option<usize> {
        None
    }

    fn cut(&mut self, text: &[u8]) -> usize {
        let (text, mut at) = (whole_lines(text), 0);
        while let Ok(taken) = self.take(text, at, false) {
            at = taken.end();
        }
        at
    }

    fn decode(&mut self, chunk: &[u8], _: ChunkEnd, batch: &mut Batch) -> usize {
        let mut at = 0;
        while at < chunk.len() && !batch.is_full() {
            let taken = match self.take(chunk, at, true) {
                Ok(taken) => taken,
                Err(Next::UnclosedQuote) => {
                    batch.failure = Some(unclosed_quote());
                    return at;
                }
                Err(_) => {
                    self.skip(&chunk[at..], batch);
                    return chunk.len();
                }
            };
            self.skip(&chunk[at..taken.0.start], batch);
            if self.is_in_turn {
                self.read_pair(chunk, &taken, batch);
            } else {
                self.entries.read_alone(chunk, &taken.0, batch);
            }
            at = taken.end();
        }
        at
    }
}
