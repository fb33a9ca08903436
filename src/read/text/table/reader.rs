//! Reads the records of a table whose columns are known.

use std::ops::Range;

use super::record::TableRecord;
use super::template::template_of;
use crate::delimited::{Row, split, unclosed_quote, unquote};
use crate::detect::grids::looks_like_grid;
use crate::detect::layout::{
    MarkedRow, Seen, TableLayout, ends_with_small_grid, has_nul_run, has_swallowed_record, is_closing_line, is_filler,
};
use crate::finding::Malformation;
use crate::grid::tokens::trim;
use crate::grid::{Slot, Value, is_cell};
use crate::kernel::prefetch_past;
use crate::lines::{last_line_start, line_at, lines, whole_lines};
use crate::options::Options;
use crate::read::text::entries::{Entries, Entry, Next};
use crate::read::text::format::{ChunkEnd, TextFormat, next_line_start};
use crate::read::text::template::Template;
use crate::records::{Batch, Binding, Fields, Frame, Record};
use crate::text::quoted;

#[derive(Clone)]
pub struct Table {
    layout: TableLayout,
    binding: Binding,
    template: Option<Template>,
    /// For each byte, whether a line that starts with it can be nothing but a record.
    starts_only_records: [bool; 256],
    places: Vec<Range<usize>>,
    scratch: Vec<u8>,
}

/// What a row of the text is.
enum RowKind {
    Record,
    /// A blank line, bare separators, a code fence or a solver's closing line.
    Skipped,
    /// With the length of the row of units under it, or 0.
    Header {
        units: usize,
    },
    Comment,
    GluedToComment,
}

impl Table {
    /// Takes its template from `sample`: records with their line ends.
    pub fn new(layout: TableLayout, binding: Binding, sample: &[&[u8]], options: &Options) -> Table {
        let (places, scratch) = (Vec::new(), Vec::new());
        if options.no_fast_paths {
            return Table { layout, binding, template: None, starts_only_records: [false; 256], places, scratch };
        }
        let template = Template::choose(sample, |line| template_of(line, &layout, &binding));
        let initial = layout.header.as_ref().and_then(|header| trim(header.get(0)?).first());
        let starts_only_records = std::array::from_fn(|byte| {
            let byte = byte as u8;
            (byte.is_ascii_alphanumeric() || is_cell(byte))
                && byte != layout.delimiter.byte()
                && initial.is_none_or(|initial| !initial.eq_ignore_ascii_case(&byte))
        });
        Table { layout, binding, template, starts_only_records, places, scratch }
    }

    /// Reads the rows of `chunk` from `first` on, and at least one. Returns where it stopped.
    ///
    /// It is the only caller of [`Table::read`], which keeps all of a row's work inside this loop.
    #[inline(never)]
    fn read_rows(&mut self, chunk: &[u8], first: usize, end: ChunkEnd, batch: &mut Batch) -> usize {
        let mut at = first;
        loop {
            at = self.template.as_ref().map_or(at, |template| template.read_matching(chunk, at, batch));
            if at == chunk.len() || (batch.is_full() && at > first) {
                return at;
            }
            let Some(row) = &split(&chunk[at..], self.layout.delimiter, &mut self.places) else {
                batch.failure = (end == ChunkEnd::Last).then(unclosed_quote);
                return at;
            };
            let start = at;
            at += row.length;
            prefetch_past(chunk, start..at);
            // A solver's closing line starts with a number, as a record may.
            let is_plainly_record = self.starts_only_records[usize::from(chunk[start])] && !row.text.ends_with(b"s.");
            match if is_plainly_record { RowKind::Record } else { self.classify(row, &chunk[at..]) } {
                RowKind::Record => self.read(row, start..at, batch),
                RowKind::Skipped => batch.skip_lines(row.lines),
                RowKind::Header { units } => {
                    batch.skip_lines(row.lines + u64::from(units > 0));
                    at += units;
                }
                RowKind::Comment => {
                    self.binding.others.read_comment(row.text, batch);
                    batch.skip_lines(1);
                }
                RowKind::GluedToComment => {
                    let malformation = Some(&Malformation::GluedToComment);
                    batch.push(&Record { span: start..at, malformation, ..Record::default() }, row.lines);
                }
            }
        }
    }

    /// `row` has just been split.
    #[inline(always)]
    fn read(&mut self, row: &Row<'_>, span: Range<usize>, batch: &mut Batch) {
        let record = TableRecord::new(row, &self.places, &self.layout, self.binding.spelling());
        let mut frame = Frame { span, lines: row.lines, ..Frame::default() };
        self.find_damage(row, &record, &mut frame);
        self.binding.read(&record, &frame, batch);
    }

    #[inline(always)]
    fn find_damage(&self, row: &Row<'_>, record: &TableRecord<'_>, frame: &mut Frame) {
        if let Some(surplus) = record.surplus() {
            frame.is_too_wide = true;
            frame.malformation = self.grid_in_surplus(row, surplus);
        }
        if row.has_text_after_quote {
            frame.malformation = Some(Malformation::TextAfterQuote);
        } else if row.has_nul && has_nul_run(row.text) {
            frame.malformation = Some(Malformation::Nuls);
        }
    }

    /// What is wrong with a row that has more fields than the table, if a grid hides in it.
    fn grid_in_surplus(&self, row: &Row<'_>, surplus: &[u8]) -> Option<Malformation> {
        let (spelling, width) = (self.binding.spelling(), self.layout.width);
        let field = |field: usize| &row.text[self.places[field].clone()];
        let grid = (width..self.places.len()).find(|&surplus| looks_like_grid(Value::text(field(surplus)), spelling));
        if let Some(grid) = grid.or_else(|| self.binding.others.finds_grid(surplus).then_some(width)) {
            return Some(Malformation::SurplusGrid(grid + 1));
        }
        // A lost newline sticks the next row's first field to the last one. A small grid shows there only by its digits.
        let is_glued = !self.binding.has_role(width - 1) && ends_with_small_grid(field(width - 1), spelling);
        let name = self.layout.header.as_ref().and_then(|header| header.get(width - 1));
        is_glued.then(|| Malformation::GluedGrid(name.map_or_else(|| format!("column {width}"), quoted)))
    }

    /// What `row` is. It has just been split, and `rest` follows it.
    #[inline(never)]
    fn classify(&mut self, row: &Row<'_>, rest: &[u8]) -> RowKind {
        if is_filler(row.text) || is_closing_line(row.text) {
            RowKind::Skipped
        } else if self.is_header(row) {
            RowKind::Header { units: self.units_length(rest) }
        } else if self.is_comment(row) {
            RowKind::Comment
        } else if has_swallowed_record(row.text.trim_ascii_start(), self.binding.spelling()) {
            RowKind::GluedToComment
        } else {
            RowKind::Record
        }
    }

    /// `row` has just been split, and starts at `start`.
    fn entry(&mut self, row: &Row<'_>, start: usize) -> Entry {
        let (spelling, mut frame) = (self.binding.spelling(), Frame::default());
        let record = TableRecord::new(row, &self.places, &self.layout, spelling);
        self.find_damage(row, &record, &mut frame);
        let value = record.value(0, spelling, &mut self.scratch).map(|value| (value.text.to_vec(), value.notation));
        Entry { start, end: start + row.length, copied_from: start, value, malformation: frame.malformation }
    }

    #[inline]
    fn is_comment(&self, row: &Row<'_>) -> bool {
        let grids = Slot::ALL.into_iter().filter_map(|slot| self.binding.fields_of(slot));
        let marked = MarkedRow::of(row, &self.places, self.layout.delimiter, self.binding.spelling());
        marked.is_some_and(|marked| !marked.is_record(self.layout.width, grids))
    }

    #[inline]
    fn is_header(&mut self, row: &Row<'_>) -> bool {
        let Table { layout, places, scratch, .. } = self;
        let Some(header) = &layout.header else { return false };
        if row.has_text_after_quote {
            return false;
        }
        (0..header.len().max(places.len())).all(|field| {
            let name = places.get(field).map_or(&[][..], |place| unquote(&row.text[place.clone()], scratch));
            trim(name).eq_ignore_ascii_case(trim(header.get(field).unwrap_or_default()))
        })
    }

    /// The length of the row of units that starts `text`, or 0.
    fn units_length(&self, text: &[u8]) -> usize {
        let line = line_at(text, 0);
        if self.layout.units.as_deref() == Some(trim(line.text)) { line.next } else { 0 }
    }

    /// Whether `text` starts with a line that has this table's columns, and so is not inside quotes.
    fn starts_record(&mut self, text: &[u8]) -> bool {
        let row = split(text, self.layout.delimiter, &mut self.places);
        let is_filled =
            |field: Range<usize>| self.places[field.start].len() >= self.binding.spelling().shape.cells() / field.len();
        row.is_some_and(|row| !row.has_text_after_quote && row.length < text.len())
            && self.places.len() == self.layout.width
            && Slot::ALL.into_iter().filter_map(|slot| self.binding.fields_of(slot)).any(is_filled)
    }
}

impl TextFormat for Table {
    fn fork(&self) -> Box<dyn TextFormat> {
        Box::new(self.clone())
    }

    fn template(&self) -> Option<&Template> {
        self.template.as_ref()
    }

    fn guess_start(&mut self, text: &[u8]) -> Option<usize> {
        let mut start = next_line_start(text)?;
        while self.layout.has_tall_records && !self.starts_record(&text[start..]) {
            start += next_line_start(&text[start..])?;
        }
        // A repeated header keeps its units.
        while self.layout.units.is_some() {
            // The line must be whole to be compared.
            next_line_start(&text[start..])?;
            match self.units_length(&text[start..]) {
                0 => break,
                length => start += length,
            }
        }
        Some(start)
    }

    /// Only lines with a quote need a look.
    fn cut(&mut self, text: &[u8]) -> usize {
        let (mut text, mut at) = (whole_lines(text), 0);
        while let Some(quote) = memchr::memchr(b'"', &text[at..]) {
            at += whole_lines(&text[at..=at + quote]).len();
            match split(&text[at..], self.layout.delimiter, &mut self.places) {
                Some(row) => at += row.length,
                None => text = &text[..at],
            }
        }
        if self.layout.units.is_none() {
            return text.len();
        }
        // The units of a header on the last line are still to come.
        let last = last_line_start(text.trim_ascii_end());
        let row = split(&text[last..], self.layout.delimiter, &mut self.places);
        if row.is_some_and(|row| last + row.length == text.len() && self.is_header(&row)) { last } else { text.len() }
    }

    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize {
        self.read_rows(chunk, 0, end, batch)
    }
}

impl Entries for Table {
    fn next(&mut self, text: &[u8], mut at: usize, complete: bool) -> Next {
        let (spelling, mut seen, mut leading_remark) = (self.binding.spelling(), Seen::default(), None);
        while at < text.len() {
            let Some(row) = &split(&text[at..], self.layout.delimiter, &mut self.places) else {
                return Next::UnclosedQuote;
            };
            let start = at;
            at += row.length;
            match self.classify(row, &text[at..]) {
                RowKind::Record if self.layout.remarks.skips(row.text, spelling, &mut seen) => {
                    if complete && leading_remark.is_none() && self.layout.remarks.leads(row.text, spelling) {
                        leading_remark = Some(self.entry(row, start));
                    }
                }
                RowKind::Record => return Next::Entry(self.entry(row, start)),
                RowKind::GluedToComment => {
                    let malformation = Some(Malformation::GluedToComment);
                    return Next::Entry(Entry { start, end: at, copied_from: start, value: None, malformation });
                }
                RowKind::Header { units } => at += units,
                RowKind::Skipped | RowKind::Comment => {}
            }
        }
        leading_remark.map_or(Next::Nothing, Next::Entry)
    }

    fn search_skipped(&mut self, text: &[u8]) -> Option<u64> {
        lines(text).position(|line| self.binding.others.finds_grid(line.text)).map(|line| line as u64)
    }

    fn binding(&mut self) -> &mut Binding {
        &mut self.binding
    }

    fn read_alone(&mut self, text: &[u8], entry: &Entry, batch: &mut Batch) {
        self.read_rows(&text[..entry.end], entry.start, ChunkEnd::Cut, batch);
    }
}
