//! Reads the records of a table whose columns are known.

use std::ops::Range;

use super::record::TableRecord;
use super::template::template_of;
use crate::delimited::{Delimiter, Row, split, unclosed_quote, unquote};
use crate::detect::grids::looks_like_grid;
use crate::detect::layout::{TableLayout, has_nul_run, has_swallowed_record, is_comment, is_filler};
use crate::finding::Malformation;
use crate::grid::tokens::trim;
use crate::grid::{Slot, Value, is_cell};
use crate::kernel::prefetch_past;
use crate::lines::{is_remark, line_at, whole_lines};
use crate::options::Options;
use crate::read::text::format::{ChunkEnd, TextFormat, next_line_start};
use crate::read::text::template::Template;
use crate::records::{Batch, Binding, Frame, Record};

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

impl Table {
    /// Takes its template from `sample`: records with their line ends.
    pub fn new(layout: TableLayout, binding: Binding, sample: &[&[u8]], options: &Options) -> Table {
        let (places, scratch) = (Vec::new(), Vec::new());
        if options.no_fast_paths {
            return Table { layout, binding, template: None, starts_only_records: [false; 256], places, scratch };
        }
        let template = Template::choose(sample, |line| template_of(line, layout.delimiter, layout.width, &binding));
        let initial = layout.header.as_ref().and_then(|header| trim(header.get(0)?).first());
        let starts_only_records = std::array::from_fn(|byte| {
            let byte = byte as u8;
            (byte.is_ascii_alphanumeric() || is_cell(byte))
                && byte != layout.delimiter.byte()
                && initial.is_none_or(|initial| !initial.eq_ignore_ascii_case(&byte))
        });
        Table { layout, binding, template, starts_only_records, places, scratch }
    }

    /// `row` has just been split.
    #[inline(always)]
    fn read(&mut self, row: &Row<'_>, span: Range<usize>, batch: &mut Batch) {
        let spelling = self.binding.spelling();
        let record = TableRecord::new(row, &self.places, self.layout.width, spelling);
        let mut frame = Frame { span, lines: row.lines, ..Frame::default() };
        if let Some(surplus) = record.surplus() {
            frame.is_too_wide = true;
            let is_grid =
                |&field: &usize| looks_like_grid(Value::text(&row.text[self.places[field].clone()]), spelling);
            let grid = (self.layout.width..self.places.len()).find(is_grid).or(self
                .binding
                .others
                .finds_grid(surplus)
                .then_some(self.layout.width));
            frame.malformation = grid.map(|field| Malformation::SurplusGrid(field + 1));
        }
        if row.has_text_after_quote {
            frame.malformation = Some(Malformation::TextAfterQuote);
        } else if row.has_nul && has_nul_run(row.text) {
            frame.malformation = Some(Malformation::Nuls);
        }
        self.binding.read(&record, &frame, batch);
    }

    /// Deals with `row` if it is a filler, a header or a comment. It ends at `at` in `chunk`.
    #[inline(never)]
    fn skip_if_no_record(&mut self, row: &Row<'_>, chunk: &[u8], at: &mut usize, batch: &mut Batch) -> bool {
        if is_filler(row.text) {
            batch.skip_lines(row.lines);
        } else if self.is_header(row) {
            let units = self.units_length(&chunk[*at..]);
            batch.skip_lines(row.lines + u64::from(units > 0));
            *at += units;
        } else if self.is_comment(row) {
            self.binding.others.read_comment(row.text, batch);
            batch.skip_lines(1);
        } else if has_swallowed_record(row.text.trim_ascii_start(), self.binding.spelling()) {
            let (span, malformation) = (*at - row.length..*at, Some(&Malformation::GluedToComment));
            batch.push(&Record { span, malformation, ..Record::default() }, row.lines);
        } else {
            return false;
        }
        true
    }

    /// A line is a comment only if it would not be a record: the `#` may be the start of an id.
    #[inline]
    fn is_comment(&mut self, row: &Row<'_>) -> bool {
        let (line, spelling) = (row.text.trim_ascii_start(), self.binding.spelling());
        if row.lines > 1 || !is_comment(line, spelling) {
            return false;
        }
        let Table { layout, binding, places, scratch, .. } = self;
        let columns = || Slot::ALL.into_iter().filter_map(|slot| binding.fields_of(slot));
        let has_grid = columns().any(|grid| match places.get(grid.end - 1) {
            Some(place) if grid.len() == 1 => {
                looks_like_grid(Value::text(unquote(&row.text[place.clone()], scratch)), spelling)
            }
            last_cell => last_cell.is_some(),
        });
        let fills_the_row = layout.width > 1 && places.len() >= layout.width && layout.delimiter != Delimiter::Spaces;
        let is_record = has_grid || (fills_the_row && !is_remark(line));
        !(is_record && columns().all(|grid| grid.start > 0)) && (is_remark(line) || !row.has_text_after_quote)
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
        let last = memchr::memrchr2(b'\n', b'\r', text.trim_ascii_end()).map_or(0, |end| end + 1);
        let row = split(&text[last..], self.layout.delimiter, &mut self.places);
        if row.is_some_and(|row| last + row.length == text.len() && self.is_header(&row)) { last } else { text.len() }
    }

    fn decode(&mut self, chunk: &[u8], end: ChunkEnd, batch: &mut Batch) -> usize {
        let mut at = 0;
        loop {
            at = self.template.as_ref().map_or(at, |template| template.read_matching_lines(chunk, at, batch));
            if at == chunk.len() || batch.is_full() {
                return at;
            }
            let Some(row) = &split(&chunk[at..], self.layout.delimiter, &mut self.places) else {
                batch.failure = (end == ChunkEnd::Last).then(unclosed_quote);
                return at;
            };
            let start = at;
            at += row.length;
            prefetch_past(chunk, start..at);
            if self.starts_only_records[usize::from(chunk[start])]
                || !self.skip_if_no_record(row, chunk, &mut at, batch)
            {
                self.read(row, start..at, batch);
            }
        }
    }
}
